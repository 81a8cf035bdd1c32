//! The library that the window has open, and the tasks that run for it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kindred_library::types::{Failure, Theme};
use kindred_library::{Error, Host, Library};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::{AppHandle, Emitter, Manager};
use tokio::sync::{Notify, watch};

use crate::serving::Serving;

/// How long the page takes from having loaded to its first answer.
const FIRST_DRAWING: Duration = Duration::from_millis(300);

pub type Answer<T> = Result<T, Failure>;

pub struct Opened {
    pub library: Library,
    /// `None` if another window shows this library.
    pub claim: Option<File>,
    /// It starts at once, on the core that is idle while the window is made.
    warming: Option<JoinHandle<()>>,
}

impl Opened {
    pub async fn open(host: &Host, path: &Path) -> Result<Self, Error> {
        let library = Library::open(host, path)?;
        let (claim, warmed) = (library.claim_window().await?, library.clone());
        let warming = claim.is_some().then(|| spawn(async move { warmed.warm_up().await }));
        Ok(Self { library, claim, warming })
    }
}

pub struct Desk {
    pub host: Host,
    /// Stops a download of a model.
    pub cancel: Notify,
    pub serving: Serving,
    /// Whether the page has loaded.
    pub loaded: watch::Sender<bool>,
    themed: AtomicBool,
    current: Mutex<Current>,
}

struct Current {
    path: PathBuf,
    opened: Result<Opened, Error>,
    tasks: Vec<JoinHandle<()>>,
}

impl Desk {
    pub fn new(host: Host) -> Self {
        let current = Current { path: PathBuf::new(), opened: Err(closed()), tasks: Vec::new() };
        Self {
            host,
            cancel: Notify::new(),
            serving: Serving::default(),
            loaded: watch::Sender::new(false),
            themed: AtomicBool::new(false),
            current: Mutex::new(current),
        }
    }

    pub fn library(&self) -> Answer<Library> {
        self.current().opened.as_ref().map(|opened| opened.library.clone()).map_err(|error| error.clone().into())
    }

    pub fn path(&self) -> PathBuf {
        self.current().path.clone()
    }

    /// Stops all work on the library, and lets go of its file.
    pub async fn close(&self) {
        self.cancel.notify_waiters();
        self.serving.stop().await;
        let tasks = {
            let mut current = self.current();
            current.opened = Err(closed());
            std::mem::take(&mut current.tasks)
        };
        for task in tasks {
            task.abort();
            task.await.ok();
        }
    }

    fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn closed() -> Error {
    Error::new("no-library", "No library is open. Open one, or make a new one.")
}

/// Makes the window show a library, or why it could not be opened.
pub fn show(app: &AppHandle, path: PathBuf, mut opened: Result<Opened, Error>) {
    let (mut path, mut tasks) = (path, Vec::new());
    if let Ok(Opened { library, warming, .. }) = &mut opened {
        tasks.extend(warming.take());
        path = library.path().to_owned();
        let [followed, published, wanted, served] = [(); 4].map(|()| library.clone());
        let (page, window) = (app.clone(), app.get_webview_window("main"));
        tasks.push(after_loading(app, async move { followed.follow().await }));
        tasks.push(after_loading(app, async move {
            published.publish_overviews(|overview| drop(page.emit("overview", overview))).await
        }));

        let settings = library.settings().unwrap_or_default();
        set_theme(app, settings.theme);
        if settings.serve {
            let app = app.clone();
            tasks.push(spawn(async move { tell_failure(&app, app.state::<Desk>().serving.start(served).await) }));
        }
        tasks.push(spawn(async move {
            while let Some(window) = &window {
                wanted.window_wanted().await;
                window.unminimize().and_then(|()| window.set_focus()).ok();
            }
        }));
    }
    *app.state::<Desk>().current() = Current { path, opened, tasks };
}

/// On few cores, work that starts before the page has drawn itself delays the first query.
fn after_loading(app: &AppHandle, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
    let mut loaded = app.state::<Desk>().loaded.subscribe();
    spawn(async move {
        if !*loaded.borrow() {
            loaded.wait_for(|&loaded| loaded).await.ok();
            tokio::time::sleep(FIRST_DRAWING).await;
        }
        work.await;
    })
}

/// The page themes itself. This is for the title bar, the menu and the dialogs.
pub fn set_theme(app: &AppHandle, theme: Theme) {
    let chosen = match theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    };
    // Asking for the system's theme when none was chosen before would turn a dark GTK desktop light.
    if app.state::<Desk>().themed.swap(chosen.is_some(), Ordering::Relaxed) || chosen.is_some() {
        app.set_theme(chosen);
    }
}

/// For work that no command of the page waits for.
pub fn tell_failure(app: &AppHandle, result: Answer<()>) {
    if let Err(failure) = result {
        app.emit("failure", failure).ok();
    }
}
