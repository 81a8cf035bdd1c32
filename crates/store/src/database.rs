//! The library's file, for tasks of tokio's multi-threaded runtime.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Bounds, Change, Journal, Snapshot, Store, View};
use kindred_types::paths::resolve;
use kindred_types::{Code, Error, Result, Settings, read_settings};
use tokio::sync::watch;
use tokio::task::block_in_place;

/// The key under which the library keeps the user's settings.
pub const SETTINGS: &str = "settings";

/// Clones share the file.
#[derive(Clone)]
pub struct Database {
    pub store: Arc<Store>,
    /// Where it is set, reads see only this, and writes are refused.
    view: Option<Arc<View>>,
    changed: watch::Sender<()>,
}

impl Database {
    pub fn open(path: &Path, journal: Journal) -> Result<Self> {
        let store = block_in_place(|| Store::open_with_journal(path, journal)).map_err(|cause| cause.of_file(path))?;
        Ok(Self { store: Arc::new(store), view: None, changed: watch::Sender::default() })
    }

    /// The same file, of which only the part within these bounds can be read.
    pub fn narrowed(&self, bounds: Bounds) -> Self {
        Self { view: Some(Arc::new(View::new(self.store.clone(), bounds))), ..self.clone() }
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    pub fn read<T>(&self, look: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        block_in_place(|| match &self.view {
            Some(view) => view.read(look),
            None => self.store.read(look),
        })
    }

    pub fn write<T>(&self, edit: impl FnOnce(&Change) -> Result<T>) -> Result<T> {
        if self.view.is_some() {
            return Err(Error::new(Code::Internal, "Another program cannot change the library."));
        }
        let value = block_in_place(|| self.store.write(edit))?;
        self.announce_change();
        Ok(value)
    }

    /// For what is only worth noting. It is dropped where the library is read-only or its disk is full.
    pub fn write_if_possible(&self, edit: impl FnOnce(&Change) -> crate::Result<()>) -> Result<()> {
        if self.view.is_some() {
            return Ok(());
        }
        match block_in_place(|| self.store.write(edit)) {
            Err(crate::Error::ReadOnly | crate::Error::Disk(_)) => Ok(()),
            other => Ok(other.map(|()| self.announce_change())?),
        }
    }

    /// Fires whenever the library has changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// For a change that did not come through `write`, such as another process's.
    pub fn announce_change(&self) {
        self.changed.send_replace(());
    }

    pub fn settings(&self) -> Result<Settings> {
        self.read(settings_in)
    }
}

pub fn settings_in(snapshot: &Snapshot) -> Result<Settings> {
    Ok(snapshot.setting(SETTINGS)?.map(|json| read_settings(&json)).unwrap_or_default())
}

/// The path under which the library knows a file: a link inside a source by its own path, anything else by its real
/// one.
pub fn known_path(snapshot: &Snapshot, path: &Path) -> Result<PathBuf> {
    let literal = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    Ok(if snapshot.file_at(&literal)?.is_some() { literal } else { resolve(path) })
}
