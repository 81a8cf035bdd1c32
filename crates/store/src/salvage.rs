//! Takes over from a damaged library what cannot be made again from the sources, as far as it can still be read.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::types::Value;
use rusqlite::{ErrorCode, OpenFlags, params_from_iter};

use crate::connection::{SIDECARS, connect, with_suffix};
use crate::{Change, Error, Result, Snapshot, Stamp, Store};

/// The user's own tables, each after those that it points to.
const KEPT: [&str; 11] = [
    "sources",
    "private_places",
    "collections",
    "quotes",
    "tracked_documents",
    "corrected_fields",
    "searches",
    "question_tables",
    "table_columns",
    "chosen_rows",
    "cell_work",
];
/// The settings that are the user's choices, or that other programs rely on. The rest describe the old file's indexes.
/// The list of servers is left behind, because a source's mark against them may be among what is lost.
const KEPT_SETTINGS: [&str; 4] = ["settings", "api_key", "declined_models", "declined_sources"];
/// A damaged library is moved to its name with this and a number.
const DAMAGED_SUFFIX: &str = ".damaged-";
/// The setting with the [`signature`] of the damaged file, if all of the user's work was taken over from it.
const WHOLLY_SALVAGED: &str = "wholly_salvaged";

pub struct Salvaged {
    /// How the model was named, with its profile.
    pub model: Option<(String, String)>,
    /// Whether all of the user's own tables could be read.
    pub is_complete: bool,
}

/// The rows of a table that could be read, and whether that was all.
struct Rows(Vec<Vec<Value>>, bool);

impl Store {
    /// Moves a library that is not open out of the way, and returns where it now is.
    pub fn set_aside(path: &Path) -> std::io::Result<PathBuf> {
        let mut names = (1..).map(|number: u32| with_suffix(path, &format!("{DAMAGED_SUFFIX}{number}")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        for suffix in SIDECARS.into_iter().chain([""]) {
            if with_suffix(path, suffix).exists() {
                fs::rename(with_suffix(path, suffix), with_suffix(&kept, suffix))?;
            }
        }
        Ok(kept)
    }

    /// This library must be new.
    pub fn salvage(&self, damaged: &Path) -> Result<Salvaged> {
        let connection = connect(damaged, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // This makes SQLite read a file that is shorter than its header says, or has a broken schema.
        connection.execute_batch("PRAGMA writable_schema = ON").ok();
        let has_format_2_corrections = connection.table_exists(None, "corrections").unwrap_or(false);
        let old = Snapshot::new(&connection);
        let is_complete = self.write(|new| {
            let mut is_complete = true;
            for table in KEPT {
                is_complete &= new.restore_table(&old, table)?;
            }
            if has_format_2_corrections {
                let Rows(rows, are_all) = old.readable_rows("SELECT path, member, hash, field, value FROM corrections");
                for row in &rows {
                    is_complete &= new.restore_format_2_correction(row)?;
                }
                is_complete &= are_all;
            }
            // The new library numbers its files and contents afresh.
            new.execute("UPDATE tracked_documents SET copies = '[]', compared = NULL, content = NULL", [])?;
            for key in KEPT_SETTINGS {
                let value = old.setting(key);
                is_complete &= value.is_ok();
                value.ok().flatten().map_or(Ok(()), |value| new.set_setting(key, &value))?;
            }
            if is_complete {
                new.set_setting(WHOLLY_SALVAGED, &signature(damaged))?;
            }
            Ok::<bool, Error>(is_complete)
        })?;
        let model = old.models().unwrap_or_default().pop().map(|model| (model.file.spec, model.file.profile));
        Ok(Salvaged { model, is_complete })
    }

    /// Deletes the damaged file that this library was made from, unless it may hold work that is nowhere else.
    pub fn delete_salvaged_file(&self) -> Result<()> {
        let Some(salvaged) = self.read(|snapshot| snapshot.setting(WHOLLY_SALVAGED))? else { return Ok(()) };
        if let Some(damaged) = self.damaged_files().into_iter().find(|damaged| signature(damaged) == salvaged) {
            for suffix in SIDECARS.into_iter().chain([""]) {
                match fs::remove_file(with_suffix(&damaged, suffix)) {
                    Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => return Err(cause.into()),
                    _ => {}
                }
            }
        }
        self.write(|change| change.remove_setting(WHOLLY_SALVAGED))
    }

    /// The files that `set_aside` made. They hold the text that the library had, whatever has left it since.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        let prefix = with_suffix(self.path(), DAMAGED_SUFFIX);
        let is_damaged = |path: &PathBuf| {
            let rest = path.as_os_str().as_encoded_bytes().strip_prefix(prefix.as_os_str().as_encoded_bytes());
            String::from_utf8_lossy(rest.unwrap_or_default()).parse::<u32>().is_ok()
        };
        let beside = self.path().parent().and_then(|folder| fs::read_dir(folder).ok());
        beside.into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_damaged).collect()
    }
}

/// Tells a damaged file from a later one that has got its name, as a restored backup of the library may meet.
fn signature(damaged: &Path) -> String {
    let Stamp { size, modified } = damaged.metadata().map(|metadata| Stamp::from(&metadata)).unwrap_or_default();
    format!("{} {size} {modified}", damaged.extension().unwrap_or_default().display())
}

impl Snapshot<'_> {
    fn columns(&self, table: &str) -> Result<Vec<String>> {
        self.values("SELECT name FROM pragma_table_info(?)", [table])
    }

    /// The rows before the first that is damaged, and those after the last. The first column must be their key.
    fn readable_rows(&self, sql: &str) -> Rows {
        let Rows(mut rows, are_all) = self.rows_before_damage(sql);
        if !are_all {
            rows.extend(self.rows_before_damage(&format!("{sql} ORDER BY 1 DESC")).0);
        }
        Rows(rows, are_all)
    }

    fn rows_before_damage(&self, sql: &str) -> Rows {
        let mut rows = Vec::new();
        let read = self.connection.prepare(sql).and_then(|mut statement| {
            let columns = statement.column_count();
            for row in statement.query_map([], |row| (0..columns).map(|column| row.get(column)).collect())? {
                rows.push(row?);
            }
            Ok(())
        });
        Rows(rows, read.is_ok())
    }
}

impl Change<'_> {
    /// Takes over the columns that `old` has too, whatever its format. Returns whether it took every row.
    fn restore_table(&self, old: &Snapshot, table: &str) -> Result<bool> {
        let mut columns = self.columns(table)?;
        if let Ok(old_columns) = old.columns(table) {
            columns.retain(|column| old_columns.contains(column));
        }
        if columns.is_empty() {
            return Ok(true);
        }
        let names = columns.join(", ");
        let wanted = if columns.iter().any(|column| column == "removed") { "NOT removed" } else { "1" };
        let Rows(rows, mut are_all) = old.readable_rows(&format!("SELECT {names} FROM {table} WHERE {wanted}"));
        let sql = format!("INSERT OR REPLACE INTO {table} ({names}) VALUES ({})", vec!["?"; columns.len()].join(", "));
        for row in &rows {
            are_all &= self.restore(&sql, row)?;
        }
        Ok(are_all)
    }

    /// The row has a path, a member, a hash, a field and a value.
    fn restore_format_2_correction(&self, row: &[Value]) -> Result<bool> {
        let tracked = "FROM tracked_documents WHERE path = ?1 AND member = ?2";
        let track = format!(
            "INSERT INTO tracked_documents (path, member, hash) SELECT ?1, ?2, ?3 WHERE NOT EXISTS (SELECT 1 {tracked})"
        );
        self.restore(&track, &row[..3])?;
        self.restore(&format!("INSERT OR REPLACE INTO corrected_fields SELECT id, ?4, ?5 {tracked}"), row)
    }

    /// Leaves out a row that damage has made unfit, or that points to one that is lost, and then returns false.
    fn restore(&self, sql: &str, row: &[Value]) -> Result<bool> {
        match self.connection.execute(sql, params_from_iter(row)) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => Ok(false),
            other => Ok(other.map(|_| true)?),
        }
    }
}
