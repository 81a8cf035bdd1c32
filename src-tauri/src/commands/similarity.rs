//! Documents as queries.

use kindred_library::Result;
use kindred_library::types::files::IfExists;
use kindred_library::types::{Comparison, ComparisonFormat, Duplicates, LibraryMap, Subject};
use tauri::{AppHandle, Manager, State};

use crate::dialogs;
use crate::drops::QueryZone;
use crate::state::AppState;

commands!(
    /// The zone is the search box's left, top, width and height, in CSS pixels.
    pub async fn set_query_zone(kept: State<'_, QueryZone>, zone: Option<[f64; 4]>) -> Result<()> {
        kept.set(zone);
        Ok(())
    }

    pub async fn compare(state: State<'_, AppState>, a: Subject, b: Subject) -> Result<Comparison> {
        state.library()?.compare(&a, &b).await
    }

    pub async fn export_comparison(app: AppHandle, a: Subject, b: Subject, format: ComparisonFormat) -> Result<bool> {
        let kind = match format {
            ComparisonFormat::Html => ("Web page", "html"),
            ComparisonFormat::Docx => ("Word document", "docx"),
        };
        let Some(to) = dialogs::save(&app, "Export", "Comparison", kind) else { return Ok(false) };
        // The dialog has asked before it gives the name of a file that exists.
        app.state::<AppState>().library()?.export_comparison(&a, &b, format, &to, IfExists::Replace).await?;
        Ok(true)
    }

    pub async fn pick_document(app: AppHandle) -> Result<Option<String>> {
        Ok(dialogs::pick_file(&app, "Choose a document", None).map(|path| path.to_string_lossy().into_owned()))
    }

    pub async fn duplicates(state: State<'_, AppState>) -> Result<Duplicates> {
        state.library()?.duplicates()
    }

    pub async fn map(state: State<'_, AppState>, afresh: bool) -> Result<LibraryMap> {
        state.library()?.map(afresh)
    }
);
