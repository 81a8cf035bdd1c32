//! Work on the file as a whole: checking and copying.

use std::io::{self, ErrorKind};
use std::path::Path;

use kindred_types::files::{Access, IfExists, write_whole};
use kindred_types::paths::resolve;

use crate::connection::{SIDECARS, copy_pages, create_private_folder, with_suffix};
use crate::{Error, Journal, Result, Snapshot, Store, tiers};

/// Queries that count the rows on which two parts of the library disagree.
const AGREEMENTS: [(&str, &str); 7] = [
    ("rows point to a row that is gone", "SELECT count(*) FROM pragma_foreign_key_check"),
    ("passages have no document", "SELECT count(*) FROM passages WHERE id >> 24 NOT IN (SELECT id FROM documents)"),
    (
        "documents miscount their passages",
        "SELECT count(*) FROM documents d WHERE passages <> (SELECT count(*) FROM passages
         WHERE id >= d.id << 24 AND id < (d.id + 1) << 24)",
    ),
    ("texts belong to no passage", "SELECT count(*) FROM texts WHERE id NOT IN (SELECT text_id FROM passages)"),
    (
        "contents miscount their files",
        "SELECT count(*) FROM contents c WHERE files <> (SELECT count(*) FROM files WHERE content_id = c.id)",
    ),
    ("files point to a content that is not complete", "SELECT count(*) FROM contents WHERE files > 0 AND NOT complete"),
    (
        "languages miscount their passages",
        "SELECT count(*) FROM languages l WHERE passages <> (SELECT total(passages) FROM documents
         WHERE language = l.language)",
    ),
];

impl Store {
    /// Everything that is wrong with the file or between its indexes.
    pub fn check(&self) -> Result<Vec<String>> {
        // FTS5 checks itself only on a connection that could write.
        let checked = self.write(|change| {
            let mut faults: Vec<String> = change.values("PRAGMA integrity_check(20)", [])?;
            faults.retain(|fault| fault != "ok");
            for (fault, sql) in change.agreements()? {
                faults.extend(
                    Some(change.count(&sql, [])?).filter(|&count| count > 0).map(|count| format!("{count} {fault}")),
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
            self.read(|snapshot| copy_pages(snapshot.connection, draft))?;
            let copy = Store::open_with_journal(draft, Journal::InMemory)?;
            copy.write(|change| change.begin_forgetting())?;
            copy.reclaim()
        })
    }
}

impl Snapshot<'_> {
    fn agreements(&self) -> Result<Vec<(&'static str, String)>> {
        let mut all: Vec<(&str, String)> = AGREEMENTS.iter().map(|&(fault, sql)| (fault, sql.to_owned())).collect();
        let wanted = format!("SELECT {} FROM passages", tiers::row_in_sql());
        let indexed = "SELECT rowid FROM passage_terms";
        all.extend([
            ("passages are missing from the word index", format!("SELECT count(*) FROM ({wanted} EXCEPT {indexed})")),
            ("entries of the word index have no passage", format!("SELECT count(*) FROM ({indexed} EXCEPT {wanted})")),
        ]);
        for model in self.models()? {
            let tables = self.forms(model.id)?.iter().map(|form| format!("SELECT rowid FROM {}", form.table(model.id)));
            let id = model.id.0;
            let embedded = format!("SELECT * FROM ({})", Vec::from_iter(tables).join(" UNION ALL "));
            let wanted = format!(
                "SELECT id FROM texts WHERE priority IS NOT NULL AND id NOT IN (SELECT text_id FROM pending
                 WHERE model_id = {id})"
            );
            let sketched = format!("SELECT text_id FROM sketches WHERE model_id = {id}");
            let without_vector = format!("SELECT count(*) FROM ({wanted} EXCEPT {embedded})");
            let without_text = format!("SELECT count(*) FROM ({embedded} EXCEPT {wanted})");
            let without_sketch = format!(
                "SELECT count(*) FROM ({embedded} EXCEPT {sketched}), models WHERE id = {id} AND centre IS NOT NULL"
            );
            all.extend([
                ("texts have no vector and await none", without_vector),
                ("vectors have no text, or one that is still pending", without_text),
                ("vectors have no sketch", without_sketch),
            ]);
        }
        Ok(all)
    }
}
