//! Keeps track of the documents that the user has worked on, while their files move, change, leave and return.
//!
//! A tracked document stays with the file at its path while that is an edit of it. Otherwise it follows its bytes, or
//! is detached and waits for them to come back. It also follows them when a like file is moved to its path.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use kindred_types::{ContentId, DocumentId, PassageId, TrackedId};

use crate::details::MEMBER;
use crate::text_sample::WordPairs;
use crate::{Change, Result, Snapshot};

/// A document is known by this many passages from its start, so a long log costs no more than a report.
const SAMPLED_PASSAGES: u32 = 512;
/// Joins the files `f` to their contents `c`. Those of a removed source are as good as gone.
pub(crate) const LIVE_FILES: &str =
    "files f JOIN contents c ON c.id = f.content_id AND f.source_id NOT IN (SELECT id FROM sources WHERE removed)";
/// Among how many members of an archive one that has moved is looked for.
const SEARCHED_MEMBERS: usize = 256;
/// The setting with the highest id that a content had when all was last read.
const NEWEST_CONTENT: &str = "newest_tracked_content";
/// Changes whenever the text of the content `c` may have.
const REVISION: &str = "format('%d %s %s', c.id, hex(c.hash), c.ocr)";

/// The documents of the contents that were looked into, by their names as members.
type Members = HashMap<ContentId, HashMap<String, DocumentId>>;

/// The condition that the file at the path of the tracked document `t` has its bytes.
fn in_place() -> String {
    format!("EXISTS (SELECT 1 FROM {LIVE_FILES} WHERE f.path = t.path AND c.hash = t.hash)")
}

/// The condition that the file at the path of the tracked document `t` was edited. One that has another document's
/// bytes, or bytes that the library had before, was moved there, however like it is.
fn edited_in_place() -> String {
    format!(
        "t.attached AND EXISTS (
             SELECT 1 FROM {LIVE_FILES} WHERE f.path = t.path
               AND (c.id IS t.content
                    OR c.id > coalesce((SELECT CAST(value AS INTEGER) FROM settings WHERE key = '{NEWEST_CONTENT}'), 0))
               AND NOT EXISTS (SELECT 1 FROM tracked_documents o WHERE o.hash = c.hash AND o.path <> t.path))"
    )
}

impl Snapshot<'_> {
    fn members<'a>(&self, content: ContentId, known: &'a mut Members) -> Result<&'a HashMap<String, DocumentId>> {
        Ok(match known.entry(content) {
            Entry::Occupied(members) => members.into_mut(),
            Entry::Vacant(place) => {
                let sql = format!("SELECT {MEMBER}, id FROM documents d WHERE content_id = ?");
                place.insert(self.rows(&sql, [content], |row| row.try_into())?.into_iter().collect())
            }
        })
    }

    /// `None` if the content has no such member.
    fn word_pairs(&self, content: ContentId, member: &str, known: &mut Members) -> Result<Option<WordPairs>> {
        self.members(content, known)?.get(member).map(|&document| self.word_pairs_of(document)).transpose()
    }

    /// The name that a sampled document has in a content: its own if that is an edit, or else that of an unchanged member.
    fn find_member(
        &self,
        content: ContentId,
        member: &str,
        sample: &[u8],
        known: &mut Members,
    ) -> Result<Option<String>> {
        if self.word_pairs(content, member, known)?.is_some_and(|pairs| pairs.is_edit_of(sample)) {
            return Ok(Some(member.to_owned()));
        }
        if member.is_empty() || sample.is_empty() {
            return Ok(None);
        }
        let mut others = Vec::from_iter(self.members(content, known)?.iter().filter(|(name, _)| !name.is_empty()));
        others.sort_unstable_by_key(|&(name, _)| (name.rsplit('/').next() != member.rsplit('/').next(), name));
        for (name, &document) in others.into_iter().take(SEARCHED_MEMBERS) {
            if self.word_pairs_of(document)?.sample() == sample {
                return Ok(Some(name.clone()));
            }
        }
        Ok(None)
    }

    fn word_pairs_of(&self, document: DocumentId) -> Result<WordPairs> {
        let passages = self.passages(PassageId::new(document, 0), SAMPLED_PASSAGES)?;
        let texts = Vec::from_iter(passages.iter().map(|passage| passage.own_text()));
        Ok(WordPairs::of(&texts.join(" ")))
    }

    /// The document's tracked rows: one for each of its files, and those of copies that have left the library. Those
    /// would otherwise bring back what the user has since changed or undone.
    pub(crate) fn tracked(&self, document: DocumentId) -> Result<Vec<TrackedId>> {
        let sql = format!(
            "SELECT t.id FROM documents d CROSS JOIN files f USING (content_id)
             CROSS JOIN tracked_documents t ON t.path = f.path AND t.member = {MEMBER} WHERE d.id = ?1 AND attached
             UNION SELECT t.id FROM documents d CROSS JOIN contents c ON c.id = d.content_id
             CROSS JOIN tracked_documents t ON t.hash = c.hash AND t.member = {MEMBER} WHERE d.id = ?1"
        );
        self.values(&sql, [document])
    }
}

impl Change<'_> {
    /// Starts to track a document in every file that holds it, and returns its rows.
    pub(crate) fn track(&self, document: DocumentId) -> Result<Vec<TrackedId>> {
        let sql = format!(
            "INSERT INTO tracked_documents (path, member, hash, sample)
             SELECT f.path, {MEMBER}, c.hash, ? FROM {LIVE_FILES} JOIN documents d ON d.content_id = c.id
             WHERE d.id = ? AND NOT EXISTS (
                 SELECT 1 FROM tracked_documents t WHERE t.path = f.path AND t.member = {MEMBER} AND attached)"
        );
        self.execute(&sql, (self.word_pairs_of(document)?.sample(), document))?;
        self.tracked(document)
    }

    /// Stops tracking the documents on which no work is left.
    pub(crate) fn untrack_unused(&self) -> Result<()> {
        let sql = "DELETE FROM tracked_documents AS t
                   WHERE NOT EXISTS (SELECT 1 FROM corrected_fields WHERE tracked_id = t.id)
                     AND NOT EXISTS (SELECT 1 FROM cell_work WHERE tracked_id = t.id)
                     AND NOT EXISTS (SELECT 1 FROM chosen_rows WHERE tracked_id = t.id)";
        self.execute(sql, []).map(drop)
    }

    /// Brings the tracked documents up to date, after files have been read or removed.
    pub fn follow_tracked_documents(&self) -> Result<()> {
        if self.value::<i64>("SELECT 1 FROM tracked_documents", [])?.is_none() {
            return Ok(());
        }
        // A queued file may yet turn out to be the new place of some bytes, so nothing is final until there is none.
        let all_read = self.value::<i64>("SELECT 1 FROM files WHERE queue IS NOT NULL", [])?.is_none();
        let mut members = Members::new();
        self.sample_new(&mut members)?;
        let mut changed = self.compare_with_files_at_paths(&mut members)?;
        changed |= self.follow_bytes(all_read)?;
        if all_read {
            self.accept_edits()?;
            self.sample_new(&mut members)?;
            self.note_copies()?;
        }
        if changed { self.next_generation() } else { Ok(()) }
    }

    fn sample_new(&self, members: &mut Members) -> Result<()> {
        let sql = format!(
            "SELECT t.id, t.member, c.id FROM tracked_documents t CROSS JOIN {LIVE_FILES}
             WHERE t.sample IS NULL AND f.path = t.path AND c.hash = t.hash"
        );
        for (id, member, content) in self.rows(&sql, [], |row| <(TrackedId, String, ContentId)>::try_from(row))? {
            let sample = self.word_pairs(content, &member, members)?.map(|pairs| pairs.sample()).unwrap_or_default();
            self.execute("UPDATE tracked_documents SET sample = ? WHERE id = ?", (sample, id))?;
        }
        Ok(())
    }

    /// Attaches or detaches each document at whose path there are other bytes now. Returns whether there was any.
    fn compare_with_files_at_paths(&self, members: &mut Members) -> Result<bool> {
        let sql = format!(
            "SELECT t.id, t.member, coalesce(t.sample, x''), c.id, {REVISION}
             FROM tracked_documents t CROSS JOIN {LIVE_FILES}
             WHERE f.path = t.path AND c.hash <> t.hash AND t.compared IS NOT {REVISION} ORDER BY t.attached DESC, t.id"
        );
        let changed = self.rows(&sql, [], |row| <(TrackedId, String, Vec<u8>, ContentId, String)>::try_from(row))?;
        let mut found = Vec::new();
        for (id, member, sample, content, revision) in &changed {
            self.execute("UPDATE tracked_documents SET compared = ?, attached = 0 WHERE id = ?", (revision, id))?;
            let name = self.find_member(*content, member, sample, members)?;
            found.extend(name.map(|name| (name != *member, name, id)));
        }
        // A document that has stayed comes before one that has moved to its name.
        found.sort_by_key(|(has_moved, ..)| *has_moved);
        for (_, member, id) in found {
            self.execute(
                "UPDATE tracked_documents AS t SET member = ?1, attached = 1 WHERE id = ?2 AND NOT EXISTS (
                     SELECT 1 FROM tracked_documents o WHERE o.path = t.path AND o.member = ?1 AND o.attached)",
                (member, id),
            )?;
        }
        Ok(!changed.is_empty())
    }

    /// Moves each document that is neither in place nor edited there to a file with its bytes. Returns whether any moved.
    fn follow_bytes(&self, all_read: bool) -> Result<bool> {
        // A file that was a copy all along takes it only when it would be lost, and not when its own file is edited.
        let is_lost = format!("(NOT t.attached OR NOT EXISTS (SELECT 1 FROM {LIVE_FILES} WHERE f.path = t.path))");
        let is_copy = "f.id IN (SELECT value FROM json_each(t.copies))";
        let in_place = in_place();
        let edited_in_place = edited_in_place();
        let sql = format!(
            "SELECT t.id, t.member, f.path FROM tracked_documents t CROSS JOIN {LIVE_FILES}
             WHERE c.hash = t.hash AND NOT (t.attached AND {in_place}) AND NOT ({edited_in_place})
               AND (f.path = t.path OR NOT {is_copy} OR ? AND {is_lost})
               AND NOT EXISTS (SELECT 1 FROM tracked_documents o
                               WHERE o.path = f.path AND o.member = t.member AND o.hash = t.hash AND o.attached)
             ORDER BY t.id, f.path = t.path DESC, {is_copy}, f.id DESC"
        );
        let places = self.rows(&sql, [all_read], |row| <(TrackedId, String, Vec<u8>)>::try_from(row))?;
        let mut taken = std::collections::HashSet::new();
        for own_places in places.chunk_by(|a, b| a.0 == b.0) {
            let free = own_places.iter().find(|(_, member, path)| taken.insert((member, path)));
            let Some((id, member, path)) = free else { continue };
            // Whatever was attached there had only the path for it.
            self.execute("UPDATE tracked_documents SET attached = 0 WHERE path = ? AND member = ?", (path, member))?;
            self.execute(
                "UPDATE tracked_documents SET path = ?, attached = 1, compared = NULL WHERE id = ?",
                (path, id),
            )?;
        }
        Ok(!taken.is_empty())
    }

    /// Makes the bytes of an edited file those that its document is known by.
    fn accept_edits(&self) -> Result<()> {
        let new_hash = format!("(SELECT c.hash FROM {LIVE_FILES} WHERE f.path = t.path)");
        let sql = format!(
            "UPDATE tracked_documents AS t SET hash = {new_hash}, sample = NULL, compared = NULL
             WHERE attached AND t.hash <> {new_hash}"
        );
        self.execute(&sql, []).map(drop)
    }

    /// Notes what the library has while the documents are in place, to tell later what is new.
    pub(crate) fn note_copies(&self) -> Result<()> {
        self.set_setting(NEWEST_CONTENT, &self.count("SELECT max(id) FROM contents", [])?.to_string())?;
        let copies =
            format!("(SELECT json_group_array(f.id) FROM {LIVE_FILES} WHERE c.hash = t.hash AND f.path <> t.path)");
        let content = "(SELECT content_id FROM files WHERE path = t.path)";
        let sql = format!(
            "UPDATE tracked_documents AS t SET copies = {copies}, content = {content}
             WHERE attached AND (copies <> {copies} OR content IS NOT {content}) AND {}",
            in_place()
        );
        self.execute(&sql, []).map(drop)
    }
}
