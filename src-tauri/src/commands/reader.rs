//! Showing a document, in the window or outside it.

use kindred_library::types::{
    Correction, DocumentRef, Focus, Heading, LinkTarget, NoteLinks, Outline, PageWord, TextPassage,
};
use tauri::State;
use tauri::ipc::{InvokeResponseBody, IpcResponse};
use tokio::task::block_in_place;

use super::refused;
use crate::platform;
use crate::state::{AppState, CommandResult};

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
    pub async fn outline(state: State<'_, AppState>, id: DocumentRef, query: String) -> CommandResult<Outline> {
        state.library()?.outline(id, &query).await
    }

    pub async fn passages(
        state: State<'_, AppState>,
        id: DocumentRef,
        from: u32,
        count: u32,
        focus: Focus,
    ) -> CommandResult<Vec<TextPassage>> {
        state.library()?.passages(id, from, count, &focus).await
    }

    pub async fn page_picture(
        state: State<'_, AppState>,
        id: DocumentRef,
        page: u32,
        width: u32,
    ) -> CommandResult<Bytes> {
        Ok(Bytes(state.library()?.page_picture(id, page, width).await?))
    }

    pub async fn page_words(
        state: State<'_, AppState>,
        id: DocumentRef,
        page: u32,
        focus: Focus,
    ) -> CommandResult<Vec<PageWord>> {
        state.library()?.page_words(id, page, &focus).await
    }

    pub async fn headings(state: State<'_, AppState>, id: DocumentRef) -> CommandResult<Vec<Heading>> {
        state.library()?.headings(id).await
    }

    /// `targets` are those of the note's own links.
    pub async fn note_links(
        state: State<'_, AppState>,
        id: DocumentRef,
        targets: Vec<String>,
    ) -> CommandResult<NoteLinks> {
        state.library()?.note_links(id, targets).await
    }

    pub async fn follow_note_link(
        state: State<'_, AppState>,
        id: DocumentRef,
        target: String,
    ) -> CommandResult<LinkTarget> {
        state.library()?.follow_note_link(id, &target).await
    }

    pub async fn correct(state: State<'_, AppState>, id: DocumentRef, correction: Correction) -> CommandResult<()> {
        state.library()?.correct(id, &correction)
    }

    pub async fn undo_corrections(state: State<'_, AppState>, id: DocumentRef) -> CommandResult<()> {
        state.library()?.undo_corrections(id)
    }

    /// In Zotero or Obsidian, whichever keeps the file.
    pub async fn open_in_app(state: State<'_, AppState>, id: DocumentRef, passage: Option<u32>) -> CommandResult<()> {
        let library = state.library()?;
        let address = block_in_place(|| library.app_address(id, passage))?;
        platform::open(address).map_err(refused("open it"))
    }

    pub async fn open_file(state: State<'_, AppState>, file: i64) -> CommandResult<()> {
        platform::open(state.library()?.path_to_open(file)?).map_err(refused("open it"))
    }

    pub async fn reveal_file(state: State<'_, AppState>, file: i64) -> CommandResult<()> {
        let path = state.library()?.path_of(file)?;
        // Not every desktop has a file manager that can point at a file.
        let open_folder = |_| platform::open(path.parent().unwrap_or(&path));
        block_in_place(|| tauri_plugin_opener::reveal_item_in_dir(&path))
            .or_else(open_folder)
            .map_err(refused("show its folder"))
    }
);
