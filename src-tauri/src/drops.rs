//! Files that are dragged onto the window, or opened with the app.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use kindred_library::Sharing;
use tauri::async_runtime::spawn;
use tauri::{AppHandle, DragDropEvent, Emitter, Manager, PhysicalPosition};

use crate::failure::tell_failure;
use crate::platform;
use crate::state::AppState;

/// Where the search box is: left, top, width and height in the page's pixels. A file dropped there is a query.
#[derive(Default)]
pub struct QueryZone(Mutex<Option<[f64; 4]>>);

impl QueryZone {
    pub fn set(&self, zone: Option<[f64; 4]>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = zone;
    }
}

fn is_over_query(app: &AppHandle, position: PhysicalPosition<f64>) -> bool {
    let scale = platform::drag_scale(app);
    let zone = *app.state::<QueryZone>().0.lock().unwrap_or_else(PoisonError::into_inner);
    zone.is_some_and(|[left, top, width, height]| {
        (left..left + width).contains(&(position.x / scale)) && (top..top + height).contains(&(position.y / scale))
    })
}

pub fn on_drag(app: &AppHandle, drag: DragDropEvent) -> tauri::Result<()> {
    match drag {
        DragDropEvent::Enter { .. } => return app.emit("drag", true),
        DragDropEvent::Over { position } => return app.emit("drag-query", is_over_query(app, position)),
        DragDropEvent::Drop { paths, position } => match &paths[..] {
            [file] if file.is_file() && is_over_query(app, position) => {
                app.emit("query-file", file.to_string_lossy())?
            }
            _ => take(app, paths),
        },
        _ => {}
    }
    app.emit("drag-query", false)?;
    app.emit("drag", false)
}

/// Switches to a model among the paths, and adds the rest as sources.
pub fn take(app: &AppHandle, paths: Vec<PathBuf>) {
    let app = app.clone();
    let is_model = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gguf"))
    };
    let (models, sources): (Vec<PathBuf>, Vec<PathBuf>) = paths.into_iter().partition(is_model);
    spawn(async move {
        let state = app.state::<AppState>();
        let taken = async {
            if !sources.is_empty() {
                state.library()?.add_sources(&sources, Sharing::Default)?;
            }
            match models.last() {
                Some(model) => Ok(state.library()?.use_model(&model.to_string_lossy(), &Default::default()).await?),
                None => Ok(()),
            }
        };
        tell_failure(&app, taken.await);
    });
}
