//! Work on the file as a whole: checking and copying.

use std::path::Path;

use rusqlite::OpenFlags;

use crate::connection::{connect, create_private};
use crate::{Error, Result, Snapshot, Store};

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

    /// Copies one state of the library to a new file, while work on it goes on.
    pub fn backup(&self, to: &Path) -> Result<()> {
        if !create_private(to)? {
            return Err(
                std::io::Error::new(std::io::ErrorKind::AlreadyExists, "it exists already. Choose a new name").into()
            );
        }
        let copy = self.read(|library| {
            let mut copy = connect(to, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            rusqlite::backup::Backup::new(library.connection, &mut copy)?.run_to_completion(
                i32::MAX,
                std::time::Duration::ZERO,
                None,
            )?;
            Ok(())
        });
        copy.inspect_err(|_: &Error| drop(std::fs::remove_file(to)))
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
