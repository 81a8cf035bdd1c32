//! Why files and their members are not searched, gathered from where each kind is recorded.

use std::path::PathBuf;

use kindred_types::{Code, FileId, TextId};

use crate::{Result, Snapshot, paths};

/// A file's own problem, those of its documents, and passages that the model failed on.
const ALL: &str = "
    SELECT id, path, NULL AS member, file_type, problem_code AS code, problem_facts AS facts
    FROM files WHERE problem_code IS NOT NULL
    UNION ALL
    SELECT f.id, f.path, d.member, coalesce(d.file_type, f.file_type), d.problem_code, d.problem_facts
    FROM documents d CROSS JOIN files f USING (content_id) WHERE d.problem_code IS NOT NULL AND f.problem_code IS NULL
    UNION ALL
    SELECT DISTINCT f.id, f.path, d.member, coalesce(d.file_type, f.file_type), 'damaged', q.failure
    FROM pending q CROSS JOIN passages p USING (text_id) CROSS JOIN documents d ON d.id = p.id >> 24
    CROSS JOIN files f USING (content_id) WHERE q.failure IS NOT NULL";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cause {
    pub code: Code,
    /// As JSON. Format 1 stored a sentence.
    pub facts: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub file: FileId,
    pub path: PathBuf,
    pub member: Option<String>,
    pub file_type: String,
    pub cause: Cause,
}

fn problem(row: &rusqlite::Row) -> rusqlite::Result<Problem> {
    Ok(Problem {
        file: row.get(0)?,
        path: paths::column(row, 1)?,
        member: row.get(2)?,
        file_type: row.get(3)?,
        cause: Cause { code: row.get(4)?, facts: row.get(5)? },
    })
}

impl Snapshot<'_> {
    pub fn problems(&self) -> Result<Vec<Problem>> {
        self.rows(&format!("SELECT * FROM ({ALL}) ORDER BY path, member"), [], problem)
    }

    pub fn problems_of(&self, file: FileId) -> Result<Vec<Problem>> {
        self.rows(&format!("SELECT * FROM ({ALL}) WHERE id = ? ORDER BY member"), [file], problem)
    }

    pub fn problem_count(&self) -> Result<u64> {
        self.count(&format!("SELECT count(*) FROM ({ALL})"), [])
    }

    /// How many files and members of these types have a problem with this code.
    pub fn problem_count_among(&self, code: Code, file_types: &[&str]) -> Result<u64> {
        let sql = format!("SELECT count(*) FROM ({ALL}) WHERE code = ? AND instr(?, ' ' || file_type || ' ')");
        self.count(&sql, (code, format!(" {} ", file_types.join(" "))))
    }

    /// The different facts of the problems with this code, and how many problems have each.
    pub fn problem_counts_by_facts(&self, code: Code) -> Result<Vec<(String, u32)>> {
        let sql = format!("SELECT facts, count(*) FROM ({ALL}) WHERE code = ? GROUP BY facts");
        self.rows(&sql, [code], |row| row.try_into())
    }

    /// A file that holds the text, to name in a message.
    pub fn path_with(&self, text: TextId) -> Result<Option<PathBuf>> {
        let sql = "SELECT f.path FROM passages p CROSS JOIN documents d ON d.id = p.id >> 24
                   CROSS JOIN files f USING (content_id)
                   WHERE p.text_id = ?";
        self.row(sql, [text], |row| paths::column(row, 0))
    }
}
