//! The worker that opens documents' files for showing, and which files it may open.

use std::fs::Metadata;
use std::path::PathBuf;

use kindred_store::{Content, Database, File, Stamp};
use kindred_types::{DocumentRef, Error, FileId, Result, Stale};
use kindred_worker::{Launcher, Priority, ReaderWorker};
use tokio::sync::Mutex;

use crate::stored::file_and_document;

pub struct Reader {
    pub(crate) database: Database,
    launcher: Launcher,
    /// Says whether opening a file would make the system download it.
    is_online_only: fn(&Metadata) -> bool,
    /// Started when it is first needed.
    worker: Mutex<Option<ReaderWorker>>,
}

impl Reader {
    pub fn new(database: Database, launcher: Launcher, is_online_only: fn(&Metadata) -> bool) -> Self {
        Self { database, launcher, is_online_only, worker: Mutex::default() }
    }

    pub async fn stop_worker(&self) {
        self.worker.lock().await.take();
    }

    pub fn path_of(&self, file: i64) -> Result<PathBuf> {
        self.database.read(|snapshot| Ok(snapshot.file(FileId(file))?.ok_or_else(Error::gone)?.path))
    }

    /// Why the file on disk may not be the one that was indexed, if it may not.
    pub fn staleness(&self, file: &File) -> Option<Stale> {
        match std::fs::metadata(&file.path) {
            Ok(metadata) if !(self.is_online_only)(&metadata) => {
                (Stamp::from(&metadata) != file.stamp || file.queued).then_some(Stale::Changed)
            }
            _ => Some(Stale::Offline),
        }
    }

    /// The path of a document's file, if that has pages and has not changed since it was indexed.
    pub(crate) fn drawable(&self, id: DocumentRef) -> Result<Option<PathBuf>> {
        let file = self.whole_file(id, |content| kindred_extract::has_pages(&content.reader) && !content.unlocked)?;
        Ok(file.filter(|file| self.staleness(file).is_none()).map(|file| file.path))
    }

    /// The file of a document that is no member, and whose content is of the wanted kind.
    pub(crate) fn whole_file(&self, id: DocumentRef, is_wanted: fn(&Content) -> bool) -> Result<Option<File>> {
        self.database.read(|snapshot| {
            let (file, document) = file_and_document(snapshot, id)?;
            let content = file.content.map(|content| snapshot.content(content)).transpose()?.flatten();
            Ok((document.member.is_none() && content.as_ref().is_some_and(is_wanted)).then_some(file))
        })
    }

    pub(crate) async fn with_worker<T>(&self, work: impl AsyncFnOnce(&mut ReaderWorker) -> Result<T>) -> Result<T> {
        let limits = self.database.settings()?.limits;
        let mut worker = self.worker.lock().await;
        work(worker.get_or_insert_with(|| ReaderWorker::new(&self.launcher, Priority::Waited, limits))).await
    }
}
