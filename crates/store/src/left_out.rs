//! What the rules leave out: files and folders, and the secrets inside files.

use std::path::{Path, PathBuf};

use kindred_types::{DocumentId, FileId};

use crate::{Change, File, Result, Snapshot, paths};

/// The entries that a rule leaves out whole, and the documents that are secrets or hold one.
const ALL: &str = "SELECT id, path, NULL AS member, rule, 0 AS in_part FROM files WHERE rule IS NOT NULL
    UNION ALL
    SELECT f.id, f.path, d.member, d.secret_rule, d.passages > 0
    FROM documents d CROSS JOIN files f USING (content_id) WHERE d.secret_rule IS NOT NULL";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    pub file: FileId,
    pub path: PathBuf,
    pub member: Option<String>,
    /// As the indexer stored it.
    pub rule: String,
    /// The rest of the document is searched.
    pub in_part: bool,
}

fn left_out(row: &rusqlite::Row) -> rusqlite::Result<LeftOut> {
    Ok(LeftOut {
        file: row.get(0)?,
        path: paths::column(row, 1)?,
        member: row.get(2)?,
        rule: row.get(3)?,
        in_part: row.get(4)?,
    })
}

impl Snapshot<'_> {
    /// Each rule with the number of entries that it leaves out, the largest first.
    pub fn rules_in_force(&self) -> Result<Vec<(String, u32)>> {
        let sql = format!("SELECT rule, count(*) FROM ({ALL}) GROUP BY rule ORDER BY 2 DESC, 1");
        self.rows(&sql, [], |row| row.try_into())
    }

    pub fn left_out_by(&self, rule: &str, limit: u32) -> Result<Vec<LeftOut>> {
        self.rows(
            &format!("SELECT * FROM ({ALL}) WHERE rule = ? ORDER BY path, member LIMIT ?"),
            (rule, limit),
            left_out,
        )
    }

    /// What is left out of one file, or the file itself.
    pub fn left_out_of(&self, file: FileId) -> Result<Vec<LeftOut>> {
        self.rows(&format!("SELECT * FROM ({ALL}) WHERE id = ? ORDER BY member"), [file], left_out)
    }
}

impl Change<'_> {
    /// Takes a file out of the queue as a secret, unless a scan has seen it change since. It keeps its stamp.
    pub fn settle_secret(&self, file: &File, rule: &str) -> Result<()> {
        let sql =
            "UPDATE files SET queue = NULL, content_id = NULL, problem_code = NULL, problem_facts = NULL, rule = ?
                   WHERE id = ? AND size = ? AND modified = ? AND NOT reads_secrets AND rule IS NULL";
        self.execute(sql, (rule, file.id, file.stamp.size, file.stamp.modified)).map(drop)
    }

    pub fn set_secret_rule(&self, document: DocumentId, rule: Option<&str>) -> Result<()> {
        self.execute("UPDATE documents SET secret_rule = ? WHERE id = ?", (rule, document)).map(drop)
    }

    /// Says whether a file's secrets are wanted. What was read of it under the other choice is of no use after that.
    pub fn set_reads_secrets(&self, path: &Path, wanted: bool) -> Result<()> {
        let sql = "UPDATE files SET reads_secrets = ?1 WHERE path = ?2 AND reads_secrets <> ?1 RETURNING id";
        self.value(sql, (wanted, paths::bytes(path)))?.map_or(Ok(()), |file| self.retry_file(file))
    }

    /// Has the next scan take the files for changed that are left out by a rule that starts so.
    pub fn retry_rules(&self, start: &str) -> Result<()> {
        let sql = "UPDATE files SET size = -1 WHERE rule IS NOT NULL AND instr(rule, ?) = 1";
        self.execute(sql, [start]).map(drop)
    }
}
