//! Showing a document, in the window or outside it.

use kindred_library::Result;
use kindred_library::types::{
    Correction, DocumentRef, Focus, Heading, LinkTarget, NoteLinks, Outline, PageWord, TextPassage,
};
use tauri::State;
use tauri::ipc::{InvokeResponseBody, IpcResponse};
use tokio::task::block_in_place;

use crate::failure::refused;
use crate::platform;
use crate::state::AppState;

/// Crosses to the page as it is, and not as JSON.
#[derive(ts_rs::TS)]
#[ts(export, type = "ArrayBuffer")]
pub struct Bytes(Vec<u8>);

impl IpcResponse for Bytes {
    fn body(self) -> tauri::Result<InvokeResponseBody> {
        Ok(self.0.into())
    }
}

commands!(
    pub async fn outline(state: State<'_, AppState>, id: DocumentRef, query: String) -> Result<Outline> {
        state.library()?.outline(id, &query).await
    }

    pub async fn passages(
        state: State<'_, AppState>,
        id: DocumentRef,
        from: u32,
        count: u32,
        focus: Focus,
    ) -> Result<Vec<TextPassage>> {
        state.library()?.passages(id, from, count, &focus).await
    }

    pub async fn page_picture(state: State<'_, AppState>, id: DocumentRef, page: u32, width: u32) -> Result<Bytes> {
        Ok(Bytes(state.library()?.reader.page_picture(id, page, width).await?))
    }

    pub async fn page_words(
        state: State<'_, AppState>,
        id: DocumentRef,
        page: u32,
        focus: Focus,
    ) -> Result<Vec<PageWord>> {
        state.library()?.page_words(id, page, &focus).await
    }

    pub async fn headings(state: State<'_, AppState>, id: DocumentRef) -> Result<Vec<Heading>> {
        state.library()?.reader.headings(id).await
    }

    /// `targets` are those of the note's own links.
    pub async fn note_links(state: State<'_, AppState>, id: DocumentRef, targets: Vec<String>) -> Result<NoteLinks> {
        state.library()?.reader.note_links(id, targets).await
    }

    pub async fn follow_note_link(state: State<'_, AppState>, id: DocumentRef, target: String) -> Result<LinkTarget> {
        state.library()?.reader.follow_note_link(id, &target).await
    }

    pub async fn correct(state: State<'_, AppState>, id: DocumentRef, correction: Correction) -> Result<()> {
        state.library()?.correct(id, &correction)
    }

    pub async fn undo_corrections(state: State<'_, AppState>, id: DocumentRef) -> Result<()> {
        state.library()?.undo_corrections(id)
    }

    /// Opens a document in Zotero or Obsidian, whichever keeps its file.
    pub async fn open_in_app(state: State<'_, AppState>, id: DocumentRef, passage: Option<u32>) -> Result<()> {
        let library = state.library()?;
        let address = block_in_place(|| library.app_address(id, passage))?;
        platform::open(address).map_err(refused("open it"))
    }

    pub async fn open_file(state: State<'_, AppState>, file: i64) -> Result<()> {
        platform::open(state.library()?.path_to_open(file)?).map_err(refused("open it"))
    }

    pub async fn reveal_file(state: State<'_, AppState>, file: i64) -> Result<()> {
        let path = state.library()?.path_of(file)?;
        // Not every desktop has a file manager that can point at a file.
        let open_folder = |_| platform::open(path.parent().unwrap_or(&path));
        block_in_place(|| tauri_plugin_opener::reveal_item_in_dir(&path))
            .or_else(open_folder)
            .map_err(refused("show its folder"))
    }
);
