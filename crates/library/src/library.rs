//! An open library, and what its host tells it about the machine.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindred_models::Folder;
use kindred_store::{Change, Snapshot, Store};
use tokio::sync::watch;
use tokio::task::block_in_place;

use crate::indexing::Signals;
use crate::search::Searcher;
use crate::types::{Activity, Device};
use crate::worker::ReaderSlot;
use crate::{Error, Result};

/// What does not depend on any library.
#[derive(Debug, Clone)]
pub struct Host {
    /// The `kindred` program, which also serves as the workers.
    pub(crate) program: PathBuf,
    pub(crate) models: Folder,
    /// Overrides the library's setting.
    pub device: Option<Device>,
    /// Whether llama.cpp's log goes to standard error.
    pub verbose: bool,
    pub(crate) activity: watch::Sender<Activity>,
}

impl Host {
    /// Reads `KINDRED_MODELS` and `KINDRED_DEVICE`.
    pub fn from_env(program: PathBuf) -> Result<Self> {
        let device = std::env::var("KINDRED_DEVICE").ok().filter(|name| !name.is_empty());
        let device = device.map(|name| {
            let wrong = format!("KINDRED_DEVICE is “{name}”. Set it to auto, cpu or gpu.");
            serde_json::from_value(name.to_lowercase().into()).map_err(|_| Error::new("usage", wrong))
        });
        Ok(Self {
            program,
            models: Folder::from_env(),
            device: device.transpose()?,
            verbose: false,
            activity: watch::Sender::default(),
        })
    }

    /// Follows what this process is doing.
    pub fn activity(&self) -> watch::Receiver<Activity> {
        self.activity.subscribe()
    }

    /// Changes the activity, and wakes its watchers if that made a difference.
    pub(crate) fn report(&self, change: impl FnOnce(&mut Activity)) {
        self.activity.send_if_modified(|activity| {
            let before = activity.clone();
            change(activity);
            *activity != before
        });
    }

    /// Runs `clear` on the activity when the result is dropped, however the work ends.
    pub(crate) fn finally(&self, clear: fn(&mut Activity)) -> impl Drop + use<> {
        struct Finally(Host, fn(&mut Activity));
        impl Drop for Finally {
            fn drop(&mut self) {
                self.0.report(self.1);
            }
        }
        Finally(self.clone(), clear)
    }
}

/// A handle to an open library. Clones share it.
#[derive(Clone)]
pub struct Library(Arc<Open>);

pub struct Open {
    pub(crate) host: Host,
    pub(crate) store: Store,
    pub(crate) signals: Signals,
    pub(crate) searcher: Searcher,
    /// Draws pages for the reader.
    pub(crate) page_reader: ReaderSlot,
}

impl Deref for Library {
    type Target = Open;

    fn deref(&self) -> &Open {
        &self.0
    }
}

impl Library {
    /// `KINDRED_LIBRARY`, if it is set.
    pub fn path_from_env() -> Option<PathBuf> {
        std::env::var_os("KINDRED_LIBRARY").filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    pub fn default_path() -> PathBuf {
        Folder::data_folder().join("library.db")
    }

    /// Opens the library at `path`, or creates an empty one there.
    pub fn open(host: &Host, path: &Path) -> Result<Self> {
        let store = block_in_place(|| Store::open(path)).map_err(Error::store(path))?;
        let (signals, searcher, page_reader) = Default::default();
        let library = Self(Arc::new(Open { host: host.clone(), store, signals, searcher, page_reader }));
        library.update_word_index()?;
        Ok(library)
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        block_in_place(|| self.store.read(look))
    }

    pub(crate) fn write<T>(&self, edit: impl FnOnce(&Change) -> Result<T>) -> Result<T> {
        let value = block_in_place(|| self.store.write(edit))?;
        self.signals.changed.send_replace(());
        Ok(value)
    }
}

/// A path as people and JSON get it. Bytes that are not UTF-8 become U+FFFD, so operations take ids, not this.
pub(crate) fn shown(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub(crate) fn name_of(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}
