//! What the page can ask for. `ui/src/api/commands.ts` is the other side.

mod collection;
pub mod libraries;
mod likeness;
mod models;
mod problems;
mod reader;
mod search;
pub mod sources;

use kindred_library::types::Failure;

pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        collection::copy_text,
        collection::quote,
        collection::collect,
        collection::quotes,
        collection::collected_quote,
        collection::remove_quote,
        collection::export_quotes,
        collection::export_results,
        collection::export_similar,
        libraries::overview,
        libraries::settings,
        libraries::save_settings,
        libraries::about,
        libraries::check_library,
        libraries::libraries,
        libraries::new_library,
        libraries::open_library,
        libraries::backup_library,
        libraries::rebuild_library,
        libraries::connections,
        likeness::similar,
        likeness::set_query_zone,
        likeness::compare,
        likeness::pick_document,
        likeness::duplicates,
        likeness::map,
        models::models,
        models::fetch_model,
        models::use_model,
        models::pick_model,
        models::get_model,
        models::cancel_switch,
        models::remove_model,
        problems::unsearched,
        problems::retry,
        problems::retry_group,
        problems::unlock,
        problems::exclude,
        problems::download_file,
        reader::outline,
        reader::passages,
        reader::page_picture,
        reader::page_words,
        reader::open_file,
        reader::reveal_file,
        search::search,
        search::file_types,
        search::searches,
        search::keep_search,
        search::forget_search,
        sources::pick_sources,
        sources::remove_source,
        sources::relocate_source,
        sources::set_exclusions,
        sources::sync_now,
        sources::pause,
        sources::resume,
    ]
}

/// For what the desktop would not do.
fn refused<Cause: std::fmt::Display>(action: &str) -> impl Fn(Cause) -> Failure {
    move |cause| Failure { code: "desktop".to_owned(), message: format!("The desktop could not {action}: {cause}.") }
}
