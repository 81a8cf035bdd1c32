//! The files that speak of other files: Zotero's database, and bibliographies.

use std::collections::BTreeMap;
use std::path::PathBuf;

use kindred_types::{Field, FileId};

use crate::{Change, Details, Result, Snapshot, paths};

impl Snapshot<'_> {
    /// The `.bib` files that are searched, and the files with this name, though a rule leaves those out.
    pub fn catalogue_files(&self, database: &str) -> Result<Vec<(FileId, PathBuf)>> {
        let sql = "SELECT id, path FROM files WHERE file_type = 'bib' AND rule IS NULL AND problem_code IS NULL
                   OR file_type = 'sqlite'";
        let mut files = self.rows(sql, [], |row| Ok((row.get(0)?, paths::column(row, 1)?)))?;
        files.retain(|(_, path)| paths::file_type(path) == "bib" || path.ends_with(database));
        Ok(files)
    }

    /// The paths of the other files that say something of this one.
    pub fn catalogues_of(&self, file: FileId) -> Result<Vec<PathBuf>> {
        let sql =
            "SELECT path FROM files WHERE id <> ?1 AND id IN (SELECT origin FROM file_details WHERE file_id = ?1)";
        self.rows(sql, [file], |row| paths::column(row, 0))
    }

    /// Ids only rise, so this changes whenever a file is added.
    pub fn newest_file(&self) -> Result<Option<FileId>> {
        Ok(self.value("SELECT max(id) FROM files", [])?.flatten())
    }

    /// All that one file says of files.
    pub fn said_by(&self, origin: FileId) -> Result<BTreeMap<FileId, Details>> {
        let sql = "SELECT file_id, field, value FROM file_details WHERE origin = ? ORDER BY file_id, field, position";
        let mut said: BTreeMap<FileId, Details> = BTreeMap::new();
        for (file, name, value) in self.rows(sql, [origin], |row| <(FileId, String, String)>::try_from(row))? {
            if let Ok(field) = name.parse::<Field>() {
                let details = said.remove(&file).unwrap_or_default();
                said.insert(file, details.with(field, [value]));
            }
        }
        Ok(said)
    }
}

impl Change<'_> {
    /// Passes over a file that has gone meanwhile.
    pub fn replace_said_by(&self, origin: FileId, said: &BTreeMap<FileId, Details>) -> Result<()> {
        self.execute("DELETE FROM file_details WHERE origin = ?", [origin])?;
        for (&file, details) in said {
            if self.file(file)?.and(self.file(origin)?).is_some() {
                self.set_file_details(file, origin, details)?;
            }
        }
        self.next_generation()
    }
}
