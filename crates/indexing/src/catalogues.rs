//! Gives files the details that Zotero, a bibliography or their own names have for them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kindred_bibliography::{Catalogue, Record, bibtex, of_file_name, zotero};
use kindred_error::Result;
use kindred_state::known_path;
use kindred_store::{Details, Field, FileId, Stamp};

use crate::Indexer;
use crate::details::stored;

/// The catalogues as they were last read, by their paths.
#[derive(Default)]
pub struct Catalogues(Mutex<HashMap<PathBuf, Known>>);

struct Known {
    stamps: Vec<Option<Stamp>>,
    /// `None` where it could not be read, so that what it said before stays.
    catalogue: Option<Arc<Catalogue>>,
    /// The newest file that the library had when it was last applied.
    applied_up_to: Option<FileId>,
}

impl Catalogues {
    /// Reads it unless it is as it was.
    pub fn get(&self, path: &Path) -> Option<Arc<Catalogue>> {
        let is_zotero = zotero::is_database(path);
        let files = if is_zotero { zotero::files(path).to_vec() } else { vec![path.to_owned()] };
        let stamps = Vec::from_iter(files.iter().map(|file| file.metadata().ok().map(|file| Stamp::from(&file))));
        stamps[0]?;
        let mut all = self.known();
        if all.get(path).is_none_or(|known| known.stamps != stamps) {
            let read = if is_zotero { zotero::read(path) } else { bibtex::read(path) };
            let read =
                read.inspect_err(|cause| tracing::warn!("{} gives its files no details: {cause}.", path.display()));
            all.insert(path.to_owned(), Known { stamps, catalogue: read.ok().map(Arc::new), applied_up_to: None });
        }
        all.get(path)?.catalogue.clone()
    }

    fn known(&self) -> MutexGuard<'_, HashMap<PathBuf, Known>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn details_of(record: &Record) -> Details {
    let details = stored(&record.details).with(Field::Title, record.title.clone());
    details.with(Field::Venue, record.venue.clone()).with(Field::Note, record.notes.clone())
}

impl Indexer {
    /// After a scan, which may have found a changed catalogue or a file that one names.
    pub(crate) fn apply_catalogues(&self) -> Result<()> {
        let (origins, newest) =
            self.database.read(|library| Ok((library.catalogue_files(zotero::DATABASE)?, library.newest_file()?)))?;
        for (origin, path) in origins {
            let Some(catalogue) = self.catalogues.get(&path) else { continue };
            if self.catalogues.known().get(&path).is_some_and(|known| known.applied_up_to == newest) {
                continue;
            }
            let said = self.database.read(|library| {
                let mut said = BTreeMap::new();
                for (file, record) in &catalogue.records {
                    said.extend(
                        library.file_at(&known_path(library, file)?)?.map(|file| (file.id, details_of(record))),
                    );
                }
                said.retain(|_, details| *details != Details::default());
                Ok((library.said_by(origin)? != said).then_some(said))
            })?;
            if let Some(said) = said {
                self.database.write(|library| Ok(library.replace_said_by(origin, &said)?))?;
            }
            self.catalogues.known().entry(path).and_modify(|known| known.applied_up_to = newest);
        }
        Ok(())
    }

    /// For those of these files whose names say something that the library does not have yet.
    pub(crate) fn apply_names(&self, paths: &[PathBuf]) -> Result<()> {
        let named = Vec::from_iter(paths.iter().filter_map(|path| Some((path, details_of(&of_file_name(path)?)))));
        let mut new = Vec::new();
        self.database.read(|library| {
            for (path, details) in named {
                if let Some(file) = library.file_at(path)?.filter(|file| file.rule.is_none())
                    && library.said_by(file.id)?.get(&file.id) != Some(&details)
                {
                    new.push((file.id, details));
                }
            }
            Ok(())
        })?;
        if new.is_empty() {
            return Ok(());
        }
        self.database.write(|library| {
            Ok(new.iter().try_for_each(|(file, details)| library.set_file_details(*file, *file, details))?)
        })
    }
}
