//! Every file that a scan saw: read, waiting, left out, or with a problem.

use std::fs::Metadata;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::UNIX_EPOCH;

use kindred_types::{Code, ContentId, FileId, SourceId};
use rusqlite::Row;

use crate::transaction::json_list;
use crate::{Cause, Change, Result, Snapshot, paths};

/// What tells whether a file needs another look.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    pub size: i64,
    /// Nanoseconds since 1970.
    pub modified: i64,
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, |time| match time.duration_since(UNIX_EPOCH) {
            Ok(after) => i64::try_from(after.as_nanos()).unwrap_or(i64::MAX),
            Err(before) => i64::try_from(before.duration().as_nanos()).map_or(i64::MIN, |nanoseconds| -nanoseconds),
        });
        Self { size: metadata.len() as i64, modified }
    }
}

/// The two queues in which a file can wait to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Queue {
    First = 1,
    /// Its reader hung or crashed once. It is tried again with nothing beside it.
    Alone = 2,
}

/// The queued files that share workers. A file may belong to several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// Tiny, and saved a moment ago. The latest goes first.
    Note,
    /// Small but no note, and saved a moment ago. The latest goes first, and in the lanes below the smallest.
    Fresh,
    Small,
    /// Large, but read before, so that perhaps little of it is new.
    Changed,
    Large,
    Alone,
}

/// Text of this size is read in about a third of a second.
const SMALL_BYTES: i64 = 1 << 20;
/// A small archive can take seconds to read, but nothing of this size does.
pub const NOTE_BYTES: i64 = 32 << 10;
const FRESH_SECONDS: i64 = 60;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub id: FileId,
    pub source: SourceId,
    pub path: PathBuf,
    pub stamp: Stamp,
    pub queued: bool,
    pub content: Option<ContentId>,
    /// The rule that leaves it out.
    pub rule: Option<String>,
    pub problem_code: Option<Code>,
    /// The user wants a vector for each of its passages, however many they are.
    pub embeds_all: bool,
    pub is_mount: bool,
    /// The user wants its keys and passwords read too.
    pub reads_secrets: bool,
}

/// What a scan found at a path that is new or has changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Seen {
    /// It is queued, and keeps its old content until it is read.
    ToRead(Stamp),
    /// It keeps its content and its stamp.
    OutOfReach(Cause),
    /// It keeps its content, and takes the stamp of the file in the cloud, which a download will give it.
    InCloud(Cause, Stamp),
    /// A folder on which a drive is mounted.
    Mount,
    LeftOut {
        rule: String,
    },
}

pub(crate) const COLUMNS: &str = "\
    f.id, f.source_id, f.path, f.size, f.modified, f.queue IS NOT NULL, f.content_id, f.rule, f.problem_code, \
    f.embeds_all, f.is_mount, f.reads_secrets";

/// The condition that the file `f` of the source `s` is on a drive that is not there.
pub(crate) fn offline() -> String {
    format!(
        "(s.offline OR EXISTS (SELECT 1 FROM files m WHERE m.problem_code = 'offline'
                               AND substr(f.path, 1, length(m.path) + 1) = CAST(m.path || '{MAIN_SEPARATOR}' AS BLOB)))"
    )
}

pub(crate) fn file(row: &Row) -> rusqlite::Result<File> {
    Ok(File {
        id: row.get(0)?,
        source: row.get(1)?,
        path: paths::column(row, 2)?,
        stamp: Stamp { size: row.get(3)?, modified: row.get(4)? },
        queued: row.get(5)?,
        content: row.get(6)?,
        rule: row.get(7)?,
        problem_code: row.get(8)?,
        embeds_all: row.get(9)?,
        is_mount: row.get(10)?,
        reads_secrets: row.get(11)?,
    })
}

impl Snapshot<'_> {
    pub fn file(&self, id: FileId) -> Result<Option<File>> {
        self.row(&format!("SELECT {COLUMNS} FROM files f WHERE id = ?"), [id], file)
    }

    pub fn file_at(&self, path: &Path) -> Result<Option<File>> {
        self.row(&format!("SELECT {COLUMNS} FROM files f WHERE path = ?"), [paths::bytes(path)], file)
    }

    pub fn has_files(&self, source: SourceId) -> Result<bool> {
        Ok(self.value::<i64>("SELECT 1 FROM files WHERE source_id = ? AND rule IS NULL", [source])?.is_some())
    }

    /// The source's files at or below `path`.
    pub fn files_in(&self, source: SourceId, path: &Path) -> Result<Vec<FileId>> {
        if self.value("SELECT path = ? FROM sources WHERE id = ?", (paths::bytes(path), source))? == Some(true) {
            return self.values("SELECT id FROM files WHERE source_id = ?", [source]);
        }
        let (low, high) = paths::below(path);
        self.values(
            "SELECT id FROM files WHERE +source_id = ? AND (path = ? OR path > ? AND path < ?)",
            (source, paths::bytes(path), low, high),
        )
    }

    /// The next files to read in a lane.
    pub fn queued_files(&self, lane: Lane, limit: u32) -> Result<Vec<File>> {
        // A date in the future must not keep a file at the front.
        let fresh = |bytes: i64| {
            format!(
                "INDEXED BY files_fresh WHERE queue = 1 AND size <= {bytes}
                 AND modified BETWEEN (unixepoch() - {FRESH_SECONDS}) * 1000000000 AND (unixepoch() + 2) * 1000000000
                 ORDER BY modified DESC"
            )
        };
        let which = match lane {
            Lane::Note => fresh(NOTE_BYTES),
            Lane::Fresh => fresh(SMALL_BYTES),
            Lane::Small => format!("WHERE queue = 1 AND size <= {SMALL_BYTES} ORDER BY size"),
            Lane::Changed => {
                format!("WHERE queue = 1 AND size > {SMALL_BYTES} AND +content_id IS NOT NULL ORDER BY size")
            }
            Lane::Large => format!("WHERE queue = 1 AND size > {SMALL_BYTES} ORDER BY size"),
            Lane::Alone => "WHERE queue = 2 ORDER BY size".to_owned(),
        };
        let mut files = self.rows(&format!("SELECT {COLUMNS} FROM files f {which} LIMIT ?"), [limit], file)?;
        // Notes have their own worker. Filtering in SQL would scan every queued note at each call.
        files.retain(|file| lane != Lane::Fresh || file.stamp.size > NOTE_BYTES);
        Ok(files)
    }

    /// The folders inside the sources on which drives were seen mounted.
    pub fn mounts(&self) -> Result<Vec<File>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM files f WHERE is_mount AND source_id NOT IN (SELECT id FROM sources WHERE removed)"
        );
        self.rows(&sql, [], file)
    }

    pub fn queued_count(&self) -> Result<u64> {
        self.count("SELECT count(*) FROM files WHERE queue IS NOT NULL", [])
    }
}

impl Change<'_> {
    /// Records what a scan saw, unless the source was removed meanwhile. `name_words` are the terms of its name.
    pub fn see_file(&self, source: SourceId, path: &Path, name_words: String, seen: &Seen) -> Result<()> {
        let sql = "INSERT INTO files (source_id, path, file_type, size, modified) SELECT id, ?, ?, -1, 0 FROM sources
                   WHERE id = ?
                   ON CONFLICT (path) DO UPDATE SET source_id = excluded.source_id RETURNING id";
        let Some(id) = self.value::<FileId>(sql, (paths::bytes(path), paths::file_type(path), source))? else {
            return Ok(());
        };
        self.index_name(id, name_words);
        match seen {
            Seen::ToRead(stamp) => self.execute(
                "UPDATE files SET size = ?, modified = ?, queue = 1, rule = NULL, problem_code = NULL,
                 problem_facts = NULL, is_mount = 0
                 WHERE id = ?",
                (stamp.size, stamp.modified, id),
            ),
            Seen::OutOfReach(cause) => self.execute(
                "UPDATE files SET queue = NULL, rule = NULL, problem_code = ?, problem_facts = ? WHERE id = ?",
                (&cause.code, &cause.facts, id),
            ),
            Seen::InCloud(cause, stamp) => self.execute(
                "UPDATE files SET size = ?, modified = ?, queue = NULL, rule = NULL, problem_code = ?, problem_facts = ?
                 WHERE id = ?",
                (stamp.size, stamp.modified, &cause.code, &cause.facts, id),
            ),
            Seen::Mount => self.execute(
                "UPDATE files SET queue = NULL, rule = NULL, content_id = NULL, problem_code = NULL,
                 problem_facts = NULL, is_mount = 1
                 WHERE id = ?",
                [id],
            ),
            Seen::LeftOut { rule } => self.execute(
                "UPDATE files SET queue = NULL, rule = ?, content_id = NULL, problem_code = NULL, problem_facts = NULL,
                 is_mount = 0
                 WHERE id = ?",
                (rule, id),
            ),
        }
        .map(drop)
    }

    /// Returns how many of them were searched or had a problem, as against being left out.
    pub fn remove_files(&self, files: &[FileId]) -> Result<u64> {
        self.flush_terms()?;
        let ids = json_list(files.iter().map(|id| id.0));
        self.execute("DELETE FROM name_terms WHERE rowid IN (SELECT value FROM json_each(?))", [&ids])?;
        let sql =
            "DELETE FROM files WHERE id IN (SELECT value FROM json_each(?)) RETURNING rule IS NULL AND NOT is_mount";
        let removed = self.values::<bool>(sql, [&ids])?;
        if !removed.is_empty() {
            self.note_traces()?;
            self.follow_tracked_documents()?;
        }
        Ok(removed.into_iter().filter(|&counts| counts).count() as u64)
    }

    /// Takes a file out of the queue with what reading it gave, unless a scan has seen it change since.
    pub fn settle_file(&self, file: &File, content: Option<ContentId>, problem: Option<&Cause>) -> Result<()> {
        self.execute(
            "UPDATE files SET queue = NULL, content_id = ?, problem_code = ?, problem_facts = ?
             WHERE id = ? AND size = ? AND modified = ? AND reads_secrets = ? AND rule IS NULL",
            (
                content,
                problem.map(|cause| &cause.code),
                problem.map(|cause| &cause.facts),
                file.id,
                file.stamp.size,
                file.stamp.modified,
                file.reads_secrets,
            ),
        )
        .map(drop)
    }

    /// Gives a file a content, and leaves it in the queue.
    pub fn link_queued_file(&self, file: FileId, content: ContentId) -> Result<()> {
        self.execute("UPDATE files SET content_id = ? WHERE id = ? AND queue IS NOT NULL", (content, file)).map(drop)
    }

    pub fn queue_file(&self, file: FileId, queue: Queue) -> Result<()> {
        self.execute("UPDATE files SET queue = ? WHERE id = ? AND rule IS NULL AND NOT is_mount", (queue as i64, file))
            .map(drop)
    }

    /// Has a file read and embedded afresh, though it has not changed.
    pub fn retry_file(&self, file: FileId) -> Result<()> {
        let content = "(SELECT content_id FROM files WHERE id = ?)";
        self.execute(&format!("UPDATE contents SET version = 0 WHERE id = {content} AND NOT unlocked"), [file])?;
        self.execute("UPDATE pending SET failure = NULL WHERE failure IS NOT NULL", [])?;
        self.queue_file(file, Queue::First)
    }

    /// Has every file with one of these problems, its own or a member's, read afresh.
    pub fn retry_problems(&self, codes: &[Code]) -> Result<()> {
        let sql = "SELECT id FROM files WHERE problem_code IN (SELECT value FROM json_each(?1))
                   UNION SELECT f.id FROM documents d JOIN files f USING (content_id)
                   WHERE d.problem_code IN (SELECT value FROM json_each(?1))";
        self.values(sql, [json_list(codes.iter().map(|code| code.as_str()))])?
            .into_iter()
            .try_for_each(|file| self.retry_file(file))
    }

    /// Queues the reachable files of this reader that an older version of it read, or an older splitter cut. A password
    /// is not kept, so unlocked files stay.
    pub fn queue_outdated(&self, reader: &str, version: u32, splitter: u32) -> Result<()> {
        let sql = format!(
            "UPDATE files AS f SET queue = 1 FROM sources s WHERE s.id = f.source_id AND NOT s.removed AND NOT {}
             AND content_id IN (SELECT id FROM contents
             WHERE reader = ? AND (version < ? OR splitter < ?) AND NOT unlocked)",
            offline()
        );
        self.execute(&sql, (reader, version, splitter)).map(drop)
    }
}
