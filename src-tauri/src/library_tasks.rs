//! Starts the tasks that run for the library that the window shows.

use std::path::PathBuf;

use kindred_library::{Library, Result};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::{AppHandle, Emitter, Manager};

use crate::desktop::launch::Request;
use crate::failure::tell_failure;
use crate::state::{AppState, Opened, once_drawn, once_loading, set_theme};
use crate::{desktop, second_start};

/// Makes the window show a library, or why it could not be opened.
pub fn show(app: &AppHandle, path: PathBuf, opened: Result<Opened>) {
    let (path, tasks) = match &opened {
        Ok(Opened { library, .. }) => (library.path().to_owned(), start(app, library)),
        Err(_) => (path, Vec::new()),
    };
    app.state::<AppState>().set_library(path, opened, tasks);
}

fn start(app: &AppHandle, library: &Library) -> Vec<JoinHandle<()>> {
    let settings = library.settings().unwrap_or_default();
    set_theme(app, settings.theme);
    let mut tasks = vec![
        once_loading(app, warm_up(library.clone())),
        once_drawn(app, follow(library.clone())),
        once_drawn(app, publish_overviews(app.clone(), library.clone())),
        once_drawn(app, fill_tables(library.clone())),
        once_drawn(app, publish_tables(app.clone(), library.clone())),
        spawn(answer_second_starts(app.clone(), library.clone())),
    ];
    if settings.serve {
        tasks.push(spawn(serve(app.clone(), library.clone())));
    }
    tasks
}

async fn warm_up(library: Library) {
    library.warm_up().await;
}

async fn follow(library: Library) {
    library.follow().await;
}

async fn publish_overviews(app: AppHandle, library: Library) {
    library.publish_overviews(|overview| drop(app.emit("overview", overview))).await;
}

async fn fill_tables(library: Library) {
    library.tables.follow().await;
}

async fn publish_tables(app: AppHandle, library: Library) {
    library.tables.publish_changes(|| drop(app.emit("tables", ()))).await;
}

async fn answer_second_starts(app: AppHandle, library: Library) {
    second_start::answer_requests(library.path(), |request| desktop::answer(&app, Request::parse(request))).await;
}

async fn serve(app: AppHandle, library: Library) {
    tell_failure(&app, app.state::<AppState>().serving.start(library).await);
}
