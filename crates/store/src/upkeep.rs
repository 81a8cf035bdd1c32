//! Work on the file as a whole: checking and copying.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use kindred_types::files::{Access, IfExists, write_whole};
use kindred_types::paths::resolve;
use rusqlite::OpenFlags;
use rusqlite::backup::Backup;

use crate::connection::{SIDECARS, connect, create_private_folder, with_suffix};
use crate::{Error, Journal, Result, Snapshot, Store};

/// Queries that count the rows on which two parts of the library disagree.
const AGREEMENTS: [(&str, &str); 7] = [
    ("rows point to a row that is gone", "SELECT count(*) FROM pragma_foreign_key_check"),
    ("passages have no document", "SELECT count(*) FROM passages WHERE id >> 24 NOT IN (SELECT id FROM documents)"),
    (
        "documents miscount their passages",
        "SELECT count(*) FROM documents d WHERE passages <> (SELECT count(*) FROM passages WHERE id >= d.id << 24 AND id < (d.id + 1) << 24)",
    ),
    ("texts belong to no passage", "SELECT count(*) FROM texts WHERE id NOT IN (SELECT text_id FROM passages)"),
    (
        "contents miscount their files",
        "SELECT count(*) FROM contents c WHERE files <> (SELECT count(*) FROM files WHERE content_id = c.id)",
    ),
    ("files point to a content that is not complete", "SELECT count(*) FROM contents WHERE files > 0 AND NOT complete"),
    (
        "languages miscount their passages",
        "SELECT count(*) FROM languages l WHERE passages <> (SELECT total(passages) FROM documents WHERE language = l.language)",
    ),
];

impl Store {
    /// Everything that is wrong with the file or between its indexes.
    pub fn check(&self) -> Result<Vec<String>> {
        // FTS5 checks itself only on a connection that could write.
        let checked = self.write(|library| {
            let mut faults: Vec<String> = library.values("PRAGMA integrity_check(20)", [])?;
            faults.retain(|fault| fault != "ok");
            for (fault, sql) in library.agreements()? {
                faults.extend(
                    Some(library.count(&sql, [])?).filter(|&count| count > 0).map(|count| format!("{count} {fault}")),
                );
            }
            Ok(faults)
        });
        match checked {
            Err(Error::Damaged(fault)) => Ok(vec![fault]),
            other => other,
        }
    }

    /// Copies one state of the library to another file, while work on it goes on. The copy holds no word of any text
    /// that has left the library.
    pub fn backup(&self, to: &Path, if_exists: IfExists) -> Result<()> {
        if resolve(to) == self.path() {
            return Err(io::Error::new(ErrorKind::AlreadyExists, "it exists already, and is the library itself").into());
        }
        // SQLite would apply the old file's log to the new one.
        if if_exists == IfExists::Replace && SIDECARS.iter().any(|suffix| with_suffix(&resolve(to), suffix).exists()) {
            return Err(io::Error::other("it is a library that is in use. Choose a new name").into());
        }
        to.parent().map_or(Ok(()), create_private_folder)?;
        write_whole(to, if_exists, Access::Owner, |draft| {
            self.copy_pages(draft)?;
            let copy = Store::open_with_journal(draft, Journal::InMemory)?;
            copy.write(|change| change.begin_forgetting())?;
            copy.reclaim()
        })
    }

    fn copy_pages(&self, to: &Path) -> Result<()> {
        let mut copy = connect(to, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        self.read(|library| {
            Ok::<(), Error>(Backup::new(library.connection, &mut copy)?.run_to_completion(
                i32::MAX,
                Duration::ZERO,
                None,
            )?)
        })?;
        drop(copy);
        // The pages say that the file has a write-ahead log. In this locking mode, leaving that makes no shared memory.
        let copy = connect(to, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        Ok(copy.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY")?)
    }
}

impl Snapshot<'_> {
    fn agreements(&self) -> Result<Vec<(&'static str, String)>> {
        let mut all: Vec<(&str, String)> = AGREEMENTS.iter().map(|&(fault, sql)| (fault, sql.to_owned())).collect();
        let (wanted, indexed) =
            (format!("SELECT {} FROM passages", self.tiers()?.row_in_sql()), "SELECT rowid FROM passage_terms");
        all.extend([
            ("passages are missing from the word index", format!("SELECT count(*) FROM ({wanted} EXCEPT {indexed})")),
            ("entries of the word index have no passage", format!("SELECT count(*) FROM ({indexed} EXCEPT {wanted})")),
        ]);
        for model in self.models()? {
            let tables = self.forms(model.id)?.iter().map(|form| format!("SELECT rowid FROM {}", form.table(model.id)));
            let (id, embedded) =
                (model.id.0, format!("SELECT * FROM ({})", Vec::from_iter(tables).join(" UNION ALL ")));
            let wanted = format!(
                "SELECT id FROM texts WHERE priority IS NOT NULL AND id NOT IN (SELECT text_id FROM pending WHERE model_id = {id})"
            );
            let sketched = format!("SELECT text_id FROM sketches WHERE model_id = {id}");
            all.extend([
                ("texts have no vector and await none", format!("SELECT count(*) FROM ({wanted} EXCEPT {embedded})")),
                ("vectors have no text, or one that is still pending", format!("SELECT count(*) FROM ({embedded} EXCEPT {wanted})")),
                (
                    "vectors have no sketch",
                    format!("SELECT count(*) FROM ({embedded} EXCEPT {sketched}), models WHERE id = {id} AND centre IS NOT NULL"),
                ),
            ]);
        }
        Ok(all)
    }
}
