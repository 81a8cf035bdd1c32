//! The files and folders that the user added. A file belongs to the innermost source that holds it.

use std::path::{Path, PathBuf};

use kindred_types::{FileId, SourceId};

use crate::{Change, Result, Snapshot, paths};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub id: SourceId,
    pub path: PathBuf,
    pub is_folder: bool,
    pub offline: bool,
    pub exclusions: Vec<String>,
}

impl Snapshot<'_> {
    /// In the order of their paths, so a source comes after those that hold it.
    pub fn sources(&self) -> Result<Vec<Source>> {
        self.rows(
            "SELECT id, path, is_folder, offline, exclusions FROM sources WHERE NOT removed ORDER BY path",
            [],
            |row| {
                Ok(Source {
                    id: row.get(0)?,
                    path: paths::column(row, 1)?,
                    is_folder: row.get(2)?,
                    offline: row.get(3)?,
                    exclusions: row.get::<_, String>(4)?.lines().map(str::to_owned).collect(),
                })
            },
        )
    }

    /// Whether it is offline with its folder in place. That is an empty mount point, or its last file was deleted.
    pub fn is_emptied(&self, source: SourceId) -> Result<bool> {
        Ok(self.value("SELECT emptied FROM sources WHERE id = ?", [source])?.unwrap_or(false))
    }

    /// The innermost source that holds `path`, other than one at that very path.
    pub fn source_around(&self, path: &Path) -> Result<Option<Source>> {
        Ok(self.sources()?.into_iter().rfind(|source| source.path != path && path.starts_with(&source.path)))
    }
}

impl Change<'_> {
    /// Adds a source unless it is there. It takes over its files from a source around it, and the mark of a removed one.
    pub fn add_source(&self, path: &Path, is_folder: bool) -> Result<SourceId> {
        if let Some(id) = self.value("SELECT id FROM sources WHERE path = ?", [paths::bytes(path)])? {
            return Ok(id);
        }
        let sql = "INSERT INTO sources (path, is_folder, local_only) VALUES (?, ?, ?)";
        let id = SourceId(self.insert(sql, (paths::bytes(path), is_folder, self.was_private(path)?))?);
        if let Some(outer) = self.source_around(path)? {
            let (low, high) = paths::below(path);
            self.execute(
                "UPDATE files SET source_id = ? WHERE source_id = ? AND (path = ? OR path >= ? AND path < ?)",
                (id, outer.id, paths::bytes(path), low, high),
            )?;
        }
        Ok(id)
    }

    /// Takes a source out of the list and out of search, and returns the number of its files. [`crate::Reclaimer`]
    /// deletes those and their text, and leaves no trace of them. The user's work on them stays.
    pub fn remove_source(&self, source: &Source) -> Result<u64> {
        let sql = "SELECT count(*) FROM sources s JOIN files ON source_id = s.id
                   WHERE s.id = ? AND NOT removed AND rule IS NULL AND NOT is_mount";
        let files = self.count(sql, [source.id])?;
        // The sources inside it stay on this computer if it did.
        let private = self.local_only_sources()?;
        for &inner in &private {
            self.set_local_only(inner, true)?;
        }
        if private.contains(&source.id) {
            self.note_private_place(&source.path, "")?;
        }
        // The path is free for a new source at once.
        self.execute("UPDATE sources SET removed = 1, path = CAST(id AS BLOB) WHERE id = ?", [source.id])?;
        self.next_generation()?;
        self.begin_forgetting().map(|()| files)
    }

    /// Points the sources at or below `from` to the same places below `to`, unless those are sources already.
    pub fn move_sources(&self, from: &Path, to: &Path) -> Result<()> {
        for source in self.sources()? {
            let Ok(rest) = source.path.strip_prefix(from) else { continue };
            let place = PathBuf::from_iter(to.components().chain(rest.components()));
            let sql = "SELECT id FROM sources WHERE path = ? AND id <> ?";
            if self.value::<SourceId>(sql, (paths::bytes(&place), source.id))?.is_none() {
                self.move_source(&source, &place)?;
            }
        }
        Ok(())
    }

    /// Points a source to its new place. Its files keep their contents, and are looked at again by the next scan.
    pub fn move_source(&self, source: &Source, to: &Path) -> Result<()> {
        self.move_work(&source.path, to)?;
        self.execute("UPDATE sources SET path = ?, offline = 0 WHERE id = ?", (paths::bytes(to), source.id))?;
        let sql = "SELECT id, path FROM files WHERE source_id = ?";
        for (file, path) in self.rows(sql, [source.id], |row| Ok((row.get::<_, FileId>(0)?, paths::column(row, 1)?)))? {
            // A path from another system's library does not split here. The scan then finds the file by its content.
            if let Ok(rest) = path.strip_prefix(&source.path) {
                let moved: PathBuf = to.components().chain(rest.components()).collect();
                self.execute("UPDATE OR IGNORE files SET path = ? WHERE id = ?", (paths::bytes(&moved), file))?;
            }
        }
        Ok(())
    }

    pub fn set_offline(&self, source: SourceId, offline: bool) -> Result<()> {
        self.execute("UPDATE sources SET offline = ? WHERE id = ?", (offline, source)).map(drop)
    }

    pub fn set_emptied(&self, source: SourceId, emptied: bool) -> Result<()> {
        self.execute("UPDATE sources SET emptied = ? WHERE id = ?", (emptied, source))?;
        self.next_generation()
    }

    pub fn set_exclusions(&self, source: SourceId, patterns: &[String]) -> Result<()> {
        self.execute("UPDATE sources SET exclusions = ? WHERE id = ?", (patterns.join("\n"), source)).map(drop)
    }
}
