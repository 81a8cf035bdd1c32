//! The library that the window has open, and the tasks that run for it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arboard::Clipboard;
use kindred_library::types::Theme;
use kindred_library::{Code, Error, Host, Library, Result};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Manager};
use tokio::sync::{Notify, watch};

use crate::generations::Generations;
use crate::second_start::{self, Claim};
use crate::serving::Serving;

/// How long the page takes from having loaded to its first answer.
const FIRST_DRAWING: Duration = Duration::from_millis(300);

pub struct Opened {
    pub library: Library,
    /// `None` if another window shows this library.
    pub claim: Option<Claim>,
}

impl Opened {
    pub async fn open(host: &Host, path: &Path) -> Result<Self> {
        Self::claim(Library::open(host, path)?).await
    }

    pub async fn claim(library: Library) -> Result<Self> {
        Ok(Self { claim: second_start::claim(library.path()).await?, library })
    }
}

pub struct AppState {
    pub host: Host,
    /// Stops a download of a model.
    pub cancel: Notify,
    pub searches: Generations,
    pub serving: Serving,
    /// Under X11 a text is on the clipboard only as long as its owner lives.
    pub clipboard: Mutex<Option<Clipboard>>,
    start: watch::Sender<Start>,
    themed: AtomicBool,
    current: Mutex<Current>,
}

/// How far the window's start has come. On few cores, work that begins too soon delays the first query.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Start {
    /// The web view's processes keep two cores busy.
    Launching,
    /// The page keeps one busy.
    Loading,
    Drawn,
}

struct Current {
    path: PathBuf,
    opened: Result<Opened>,
    tasks: Vec<JoinHandle<()>>,
}

impl AppState {
    pub fn new(host: Host) -> Self {
        let current = Current { path: PathBuf::new(), opened: Err(closed()), tasks: Vec::new() };
        Self {
            host,
            cancel: Notify::new(),
            searches: Generations::default(),
            serving: Serving::default(),
            clipboard: Mutex::default(),
            start: watch::Sender::new(Start::Launching),
            themed: AtomicBool::new(false),
            current: Mutex::new(current),
        }
    }

    pub fn library(&self) -> Result<Library> {
        self.current().opened.as_ref().map(|opened| opened.library.clone()).map_err(|error| error.clone())
    }

    pub fn path(&self) -> PathBuf {
        self.current().path.clone()
    }

    /// `tasks` run until the library is closed.
    pub fn set_library(&self, path: PathBuf, opened: Result<Opened>, tasks: Vec<JoinHandle<()>>) {
        *self.current() = Current { path, opened, tasks };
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
    Error::new(Code::NoLibrary, "No library is open. Open one, or make a new one.")
}

/// Runs `work` once the start has come this far.
fn at(app: &AppHandle, stage: Start, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
    let mut start = app.state::<AppState>().start.subscribe();
    spawn(async move {
        start.wait_for(|&now| now >= stage).await.ok();
        work.await;
    })
}

pub fn once_loading(app: &AppHandle, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
    at(app, Start::Loading, work)
}

pub fn once_drawn(app: &AppHandle, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
    at(app, Start::Drawn, work)
}

pub fn on_page_load(app: &AppHandle, event: PageLoadEvent) {
    let start = app.state::<AppState>().start.clone();
    match event {
        PageLoadEvent::Started => {
            app.state::<AppState>().searches.reset();
            start.send_replace(Start::Loading);
        }
        PageLoadEvent::Finished => drop(spawn(async move {
            tokio::time::sleep(FIRST_DRAWING).await;
            start.send_replace(Start::Drawn);
        })),
    }
}

/// The page themes itself. This is for the title bar, the menu and the dialogs.
pub fn set_theme(app: &AppHandle, theme: Theme) {
    let chosen = match theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    };
    // Asking for the system's theme when none was chosen before would turn a dark GTK desktop light.
    if app.state::<AppState>().themed.swap(chosen.is_some(), Ordering::Relaxed) || chosen.is_some() {
        app.set_theme(chosen);
    }
}
