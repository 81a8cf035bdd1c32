//! The sources that never leave this computer, and which texts may be sent to an embedding server.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kindred_types::{PassageId, SourceId, TextId};

use crate::transaction::json_list;
use crate::{Change, Result, Snapshot, paths};

/// A source, and whether the user has marked it as one that never leaves this computer.
pub(crate) struct SourceMark {
    pub id: SourceId,
    pub path: PathBuf,
    pub marked: bool,
}

/// Those that are marked, and those inside them.
pub(crate) fn local_only_among(sources: &[SourceMark]) -> Vec<SourceId> {
    let marked: HashSet<&Path> = sources.iter().filter(|source| source.marked).map(|source| &*source.path).collect();
    let inside = sources.iter().filter(|source| source.path.ancestors().any(|above| marked.contains(above)));
    inside.map(|source| source.id).collect()
}

impl Snapshot<'_> {
    /// The sources that never leave this computer: those that are marked so, and those inside them.
    pub fn local_only_sources(&self) -> Result<Vec<SourceId>> {
        Ok(local_only_among(&self.source_marks("sources")?))
    }

    pub(crate) fn source_marks(&self, table: &str) -> Result<Vec<SourceMark>> {
        let sql = format!("SELECT id, path, local_only FROM {table} WHERE NOT removed ORDER BY path");
        self.rows(&sql, [], |row| Ok(SourceMark { id: row.get(0)?, path: paths::column(row, 1)?, marked: row.get(2)? }))
    }

    /// Whether it is too early to say what may be sent. Until all is read, a text that is in an open source may yet
    /// turn up in a marked one, and one of a file that is half stored belongs to no source.
    pub fn is_sharing_undecided(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM sources WHERE local_only AND EXISTS (
                       SELECT 1 FROM files f CROSS JOIN sources s ON s.id = f.source_id
                       WHERE queue IS NOT NULL AND NOT s.offline AND NOT s.removed)";
        Ok(self.value::<i64>(sql, [])?.is_some())
    }

    /// Those of these texts that some source holds, and no private file does.
    pub fn shareable(&self, texts: &[TextId]) -> Result<Vec<TextId>> {
        let mut barred = self.local_only_sources()?;
        barred.extend(self.values::<SourceId>("SELECT id FROM sources WHERE removed", [])?);
        let takes_unfinished = barred.is_empty() && !self.is_discarding()?;
        let sql = format!(
            "SELECT t.value FROM json_each(?1) t WHERE (
                 SELECT max(f.id IS NOT NULL OR ?3 AND NOT c.complete AND NOT c.discarded)
                        AND NOT max(c.unlocked OR coalesce(f.source_id, 0) IN (SELECT value FROM json_each(?2)))
                 FROM passages p CROSS JOIN documents d ON d.id = p.id >> {}
                 CROSS JOIN contents c ON c.id = d.content_id LEFT JOIN files f ON f.content_id = c.id
                 WHERE p.text_id = t.value)",
            PassageId::INDEX_BITS
        );
        let barred = json_list(barred.iter().map(|source| source.0));
        self.values(&sql, (json_list(texts.iter().map(|text| text.0)), barred, takes_unfinished))
    }
}

impl Change<'_> {
    pub fn set_local_only(&self, source: SourceId, local_only: bool) -> Result<()> {
        self.execute("UPDATE sources SET local_only = ? WHERE id = ?", (local_only, source))?;
        // Views gain or lose its documents.
        self.next_generation()
    }
}
