//! Gives files the details that Zotero, a bibliography or their own names have for them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kindred_bibliography::{Catalogue, Error, Record, bibtex, of_file_name, zotero};
use kindred_extract::Facts;
use kindred_store::{Details, Snapshot, Stamp, known_path};
use kindred_types::{Field, FileId, Result};

use crate::read::zotero_notes;
use crate::{Indexer, stored};

/// Where it could not be read, what it said before stays.
pub type Read = std::result::Result<Arc<Catalogue>, Facts>;

/// The catalogues as they were last read, by their paths.
#[derive(Default)]
pub struct Catalogues(Mutex<HashMap<PathBuf, Known>>);

struct Known {
    stamps: Vec<Option<Stamp>>,
    read: Read,
    /// The newest file that the library had when it was last applied.
    applied_up_to: Option<FileId>,
}

impl Catalogues {
    /// Reads it unless it is as it was. `None` if it is not there.
    pub fn get(&self, path: &Path) -> Option<Read> {
        let is_zotero = zotero::is_database(path);
        let files = if is_zotero { zotero::files(path).to_vec() } else { vec![path.to_owned()] };
        let stamps = Vec::from_iter(files.iter().map(|file| file.metadata().ok().map(|file| Stamp::from(&file))));
        stamps[0]?;
        let mut all = self.known();
        // Mending a file's permissions does not change its stamp.
        let is_current = |known: &Known| known.stamps == stamps && !matches!(known.read, Err(Facts::CannotRead { .. }));
        if !all.get(path).is_some_and(is_current) {
            let read = if is_zotero { zotero::read(path) } else { bibtex::read(path) };
            all.insert(path.to_owned(), Known { stamps, read: read.map(Arc::new).map_err(facts), applied_up_to: None });
        }
        Some(all.get(path)?.read.clone())
    }

    /// Why a file that is a bibliography gives no details.
    pub fn fault_of(&self, path: &Path) -> Option<Facts> {
        path.extension().filter(|extension| extension.eq_ignore_ascii_case("bib")).and_then(|_| self.get(path)?.err())
    }

    fn known(&self) -> MutexGuard<'_, HashMap<PathBuf, Known>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn facts(error: Error) -> Facts {
    let detail = error.to_string();
    match error {
        Error::Io(_) => Facts::CannotRead { detail },
        Error::Zotero(_) => Facts::DamagedZotero { detail },
        Error::Bibtex { .. } => Facts::DamagedBibliography { detail },
        Error::TooLarge(limit_mib) => Facts::LargeBibliography { limit_mib },
    }
}

/// Whether the library lacks a catalogue's problem or its notes. Zotero's log changes them while its file stays as it
/// is.
fn is_behind(snapshot: &Snapshot, origin: FileId, read: &Read) -> Result<bool> {
    let Some(file) = snapshot.file(origin)?.filter(|file| file.rule.is_none() && !file.queued) else {
        return Ok(false);
    };
    Ok(match read {
        Err(_) => snapshot.problems_of(origin)?.is_empty(),
        Ok(_) if !zotero::is_database(&file.path) => false,
        Ok(zotero) => {
            file.problem_code.is_some()
                || snapshot.hash_of(origin)? != Some(zotero_notes::extraction(&zotero.notes).hash)
        }
    })
}

fn details_of(record: &Record) -> Details {
    let details = stored::details(&record.details).with(Field::Title, record.title.clone());
    details.with(Field::Venue, record.venue.clone()).with(Field::Note, record.notes.clone())
}

impl Indexer {
    /// After a scan, which may have found a changed catalogue or a file that one names.
    pub(crate) fn apply_catalogues(&self) -> Result<()> {
        let (origins, newest) = self
            .database
            .read(|snapshot| Ok((snapshot.catalogue_files(zotero::DATABASE)?, snapshot.newest_file()?)))?;
        for (origin, path) in origins {
            let Some(read) = self.catalogues.get(&path) else { continue };
            if self.catalogues.known().get(&path).is_some_and(|known| known.applied_up_to == newest) {
                continue;
            }
            if self.database.read(|snapshot| is_behind(snapshot, origin, &read))? {
                self.database.write(|change| Ok(change.retry_file(origin)?))?;
            }
            let Ok(catalogue) = read else { continue };
            let said = self.database.read(|snapshot| {
                let mut said = BTreeMap::new();
                for (file, record) in &catalogue.records {
                    said.extend(
                        snapshot.file_at(&known_path(snapshot, file)?)?.map(|file| (file.id, details_of(record))),
                    );
                }
                said.retain(|_, details| *details != Details::default());
                Ok((snapshot.said_by(origin)? != said).then_some(said))
            })?;
            if let Some(said) = said {
                self.database.write(|change| Ok(change.replace_said_by(origin, &said)?))?;
            }
            self.catalogues.known().entry(path).and_modify(|known| known.applied_up_to = newest);
        }
        Ok(())
    }

    /// For those of these files whose names say something that the library does not have yet.
    pub(crate) fn apply_names(&self, paths: &[PathBuf]) -> Result<()> {
        let named = Vec::from_iter(paths.iter().filter_map(|path| Some((path, details_of(&of_file_name(path)?)))));
        let mut new = Vec::new();
        self.database.read(|snapshot| {
            for (path, details) in named {
                if let Some(file) = snapshot.file_at(path)?.filter(|file| file.rule.is_none())
                    && snapshot.said_by(file.id)?.get(&file.id) != Some(&details)
                {
                    new.push((file.id, details));
                }
            }
            Ok(())
        })?;
        if new.is_empty() {
            return Ok(());
        }
        self.database.write(|change| {
            Ok(new.iter().try_for_each(|(file, details)| change.set_file_details(*file, *file, details))?)
        })
    }
}
