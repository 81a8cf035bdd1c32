//! Changes a content in place when its file has changed only in part, so that the rest costs nothing.

use std::collections::{BTreeMap, HashMap, VecDeque};

use kindred_types::{Code, ContentId, DocumentId, FileId};

use crate::transaction::json_list;
use crate::{Branch, Change, Extraction, Result, Snapshot};

/// What decides, besides the [`Extraction`], whether a later reading can build on a content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Provenance {
    pub size: i64,
    /// The hash of the first bytes of a large file, by which it is known after it has moved and grown.
    pub head: Option<[u8; 16]>,
    /// The version of the splitter that cut it.
    pub splitter: u32,
    /// No passage was left without a vector for being one of too many.
    pub embeds_all: bool,
}

/// An earlier content that a file's new reading can build on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Base {
    pub content: ContentId,
    /// Where reading can go on, if the file starts as it did.
    pub checkpoint: Option<String>,
    /// The content's hash when this was read, to tell whether it has changed since.
    hash: [u8; 32],
}

type StoredBranch = (Branch, Vec<DocumentId>);

/// The content `c` may be changed for the file `?1`. Another file that holds it must have been cut to less than half,
/// as a rotated log is, and so be about to lose it.
const FREE: &str = "c.complete AND NOT c.discarded AND NOT EXISTS (
    SELECT 1 FROM files f WHERE f.content_id = c.id AND f.id <> ?1 AND NOT (f.queue IS NOT NULL
    AND 2 * f.size < c.size))";

impl Snapshot<'_> {
    /// A content to build on, which was read and split in the same way. One that starts with the file's first bytes is
    /// preferred to the file's present one.
    pub fn base_for(&self, file: FileId, extraction: &Extraction, provenance: &Provenance) -> Result<Option<Base>> {
        let sql = format!(
            "SELECT id, iif(head = ?2, checkpoint, NULL), hash FROM (
                 SELECT content_id AS id, 1 AS own FROM files WHERE id = ?1 UNION ALL SELECT id, 0 FROM contents
                 WHERE head = ?2
             ) CROSS JOIN contents c USING (id)
             WHERE reader = ?3 AND version = ?4 AND splitter = ?5 AND embeds_all = ?6 AND NOT unlocked AND {FREE}
             ORDER BY head IS ?2 DESC, own DESC, id DESC"
        );
        let Provenance { head, splitter, embeds_all, .. } = provenance;
        self.row(&sql, (file, head, &extraction.reader, extraction.version, splitter, embeds_all), |row| {
            Ok(Base { content: row.get(0)?, checkpoint: row.get(1)?, hash: row.get(2)? })
        })
    }

    /// The key of each branch of a content, but for those in which a document has one of these problems.
    pub fn branch_keys(&self, content: ContentId, except: &[Code]) -> Result<Vec<[u8; 16]>> {
        let sql =
            "SELECT branch_key FROM documents WHERE content_id = ?1 AND branch_key IS NOT NULL AND branch_key NOT IN (
                       SELECT branch_key FROM documents WHERE content_id = ?1 AND branch_key IS NOT NULL
                       AND problem_code IN (SELECT value FROM json_each(?2))
                   ) GROUP BY branch";
        self.values(sql, (content, json_list(except.iter().map(|code| code.as_str()))))
    }

    /// The lowest id of a document whose passages have changed since this generation. Only a file that grows has such.
    pub fn first_revised_since(&self, generation: i64) -> Result<Option<DocumentId>> {
        Ok(self.value("SELECT min(+id) FROM documents WHERE revised > ?", [generation])?.flatten())
    }
}

impl Change<'_> {
    /// Reserves a base for changing in place. Returns false if it has changed or another file needs it. It gets a
    /// random hash, so that no other file is linked to it until it is complete again.
    pub fn claim(&self, file: FileId, base: &mut Base) -> Result<bool> {
        let sql = format!(
            "UPDATE contents AS c SET hash = randomblob(32) WHERE id = ?2 AND hash = ?3 AND {FREE} RETURNING hash"
        );
        let Some(hash) = self.value(&sql, (file, base.content, base.hash))? else { return Ok(false) };
        base.hash = hash;
        self.execute("UPDATE files SET content_id = NULL WHERE content_id = ? AND id <> ?", (base.content, file))?;
        self.link_queued_file(file, base.content).map(|()| true)
    }

    /// Leaves in `base` the branches that are `kept`, under their new names, and the documents of `draft`. What it had
    /// besides goes to the draft, which no file will hold. If a kept branch is not there, nothing is done.
    pub fn merge_branches(&self, base: ContentId, draft: ContentId, kept: &[Branch]) -> Result<bool> {
        let mut branches: BTreeMap<u32, StoredBranch> = BTreeMap::new();
        let sql = "SELECT id, branch, coalesce(substr(member, 1, branch_chars), ''), branch_key FROM documents
                   WHERE content_id = ?";
        for (id, number, name, key) in self.rows(sql, [base], |row| row.try_into())? {
            branches.entry(number).or_insert((Branch { number, name, key }, Vec::new())).1.push(id);
        }
        let mut by_key: HashMap<Option<[u8; 16]>, VecDeque<StoredBranch>> = HashMap::new();
        branches.into_values().for_each(|stored| by_key.entry(stored.0.key).or_default().push_back(stored));
        let matched = kept.iter().map(|branch| Some((branch, by_key.get_mut(&branch.key)?.pop_front()?)));
        let Some(matched) = matched.collect::<Option<Vec<_>>>() else { return Ok(false) };

        let rename = "UPDATE documents SET branch = ?1, member = ?2 || substr(member, branch_chars + 1),
                      branch_chars = length(?2)
                      WHERE id = ?3";
        for (new, (_, documents)) in matched.into_iter().filter(|(new, (old, _))| *new != old) {
            documents.into_iter().try_for_each(|id| self.execute(rename, (new.number, &new.name, id)).map(drop))?;
        }
        self.execute("UPDATE documents SET content_id = ? WHERE content_id = ?", (base, draft))?;
        let dropped = by_key.into_values().flatten().flat_map(|(_, documents)| documents).map(|document| document.0);
        let sql = "UPDATE documents SET content_id = ? WHERE id IN (SELECT value FROM json_each(?))";
        self.execute(sql, (draft, json_list(dropped)))?;
        // It is not discarded yet: a message that has left one mailbox may be about to be found in another.
        let sql = "UPDATE contents SET complete = 1, hash = zeroblob(32), splitter = (SELECT splitter FROM contents
                   WHERE id = ?)
                   WHERE id = ?";
        self.execute(sql, (base, draft)).map(|_| true)
    }

    pub fn set_provenance(&self, content: ContentId, provenance: &Provenance) -> Result<()> {
        let Provenance { size, head, splitter, embeds_all } = provenance;
        let sql = "UPDATE contents SET size = ?, head = ?, splitter = ?, embeds_all = ? WHERE id = ?";
        self.execute(sql, (size, head, splitter, embeds_all, content)).map(drop)
    }

    pub fn set_checkpoint(&self, content: ContentId, checkpoint: Option<&str>) -> Result<()> {
        self.execute("UPDATE contents SET checkpoint = ? WHERE id = ?", (checkpoint, content)).map(drop)
    }

    /// Says that the passages of a complete content have changed, and drops what was worked out from them.
    pub fn mark_revised(&self, content: ContentId) -> Result<()> {
        self.execute(
            "UPDATE documents SET revised = (SELECT number + 1 FROM generation) WHERE content_id = ?",
            [content],
        )?;
        let sql = "DELETE FROM signatures WHERE document_id IN (SELECT id FROM documents WHERE content_id = ?)";
        self.execute(sql, [content]).map(drop)
    }

    /// Discards a content that no file holds, unless its file is now less than half its size: the rest may have moved.
    pub fn discard_superseded(&self, content: ContentId, size: i64) -> Result<()> {
        self.execute("UPDATE contents SET discarded = 1 WHERE id = ? AND files = 0 AND size <= 2 * ?", (content, size))
            .map(drop)
    }
}
