//! The library as another program sees it: private and out-of-bounds files are absent, with all that was read from
//! them.
//!
//! A [`View`] has connections of its own, on which temporary SQL views take the names of the tables. So every query of
//! this crate is narrowed without knowing it. SQL views cannot cover the word index and the vectors, so `terms` and
//! `ann` narrow those with [`Visible`].

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fixedbitset::FixedBitSet;
use kindred_types::{DocumentId, PassageId, SourceId, TextId};
use rusqlite::Connection;

use crate::local_only::{SourceMark, local_only_among};
use crate::tables::TABLES;
use crate::{Error, Language, Result, Snapshot, Store, paths};

/// What a [`View`] holds. The default is all that is not private.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bounds {
    /// Also the sources that never leave this computer or whose folder is empty, and the files that were unlocked.
    pub include_private: bool,
    /// Only what lies at or below these absolute paths. Empty is anywhere.
    pub within: Vec<PathBuf>,
}

/// A part of a library, which can only be read.
pub struct View {
    store: Arc<Store>,
    bounds: Bounds,
    idle_readers: Mutex<Vec<Reader>>,
    latest: Mutex<Option<Arc<Visible>>>,
}

struct Reader {
    connection: Connection,
    reusable: bool,
    /// The generation of the library for which its table `visible_sources` was filled.
    generation: Option<i64>,
    /// Whether its table `hides_nothing` has a row.
    hides_nothing: bool,
}

/// What a view holds in one generation of the library.
pub(crate) struct Visible {
    generation: i64,
    documents: FixedBitSet,
    pub languages: Vec<Language>,
    /// The library has no document besides these.
    is_everything: bool,
    texts: OnceLock<Vec<TextId>>,
}

impl View {
    pub fn new(store: Arc<Store>, bounds: Bounds) -> Self {
        Self { store, bounds, idle_readers: Mutex::default(), latest: Mutex::default() }
    }

    /// Runs `look` on one state of the view, as [`Store::read`] does on the whole library.
    pub fn read<T, E: From<Error>>(
        &self,
        look: impl FnOnce(&Snapshot) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let idle = self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut reader = match idle {
            Some(reader) if !self.store.has_journal_file() => reader,
            _ => self.new_reader()?,
        };
        let transaction = reader.connection.transaction().map_err(Error::from)?;
        let snapshot = Snapshot { view: Some(self), ..Snapshot::new(&transaction) };
        let generation = snapshot.generation()?;
        if reader.generation != Some(generation) {
            self.list_visible_sources(&snapshot)?;
        }
        let hides_nothing = self.hides_nothing(&snapshot)?;
        if hides_nothing != reader.hides_nothing {
            let sql = if hides_nothing { "INSERT INTO hides_nothing VALUES (1)" } else { "DELETE FROM hides_nothing" };
            transaction.execute(sql, []).map_err(Error::from)?;
        }
        let result = look(&snapshot);
        drop(snapshot);
        // Only the temporary tables have changed.
        transaction.commit().map_err(Error::from)?;
        if reader.reusable {
            let reader = Reader { generation: Some(generation), hides_nothing, ..reader };
            self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner).push(reader);
        }
        result
    }

    fn new_reader(&self) -> Result<Reader> {
        let (connection, reusable) = self.store.new_reader()?;
        connection.execute_batch(
            "PRAGMA temp_store = MEMORY;
             CREATE TEMP TABLE visible_sources (id INTEGER PRIMARY KEY);
             CREATE TEMP TABLE hides_nothing (one INTEGER)",
        )?;
        for (table, condition) in self.conditions() {
            narrow(&connection, table, &condition)?;
        }
        // A table's name and questions tell of its documents too, so other programs see none.
        TABLES.iter().try_for_each(|table| narrow(&connection, table, "0"))?;
        connection.execute_batch(
            "CREATE TEMP VIEW languages AS
             SELECT language, sum(passages > 0) AS documents, sum(passages) AS passages, sum(length) AS length
             FROM documents GROUP BY language",
        )?;
        Ok(Reader { connection, reusable, generation: None, hides_nothing: false })
    }

    /// Each table that tells of files or their text, with the condition on its row `r`. All follow from that of
    /// `files`.
    fn conditions(&self) -> [(&'static str, String); 9] {
        // The `+` keeps SQLite from choosing an index for these in place of the one that a query needs.
        let mut file = "+r.source_id IN visible_sources".to_owned();
        if !self.bounds.include_private {
            file += " AND NOT EXISTS (SELECT 1 FROM main.contents INDEXED BY contents_unlocked
                                      WHERE id = r.content_id AND unlocked)";
        }
        if !self.bounds.within.is_empty() {
            let below = |root: &PathBuf| {
                let (low, high) = paths::below(root);
                let [root, low, high] = [paths::bytes(root), &low, &high].map(blob_literal);
                format!("+r.path = {root} OR +r.path > {low} AND +r.path < {high}")
            };
            file += &format!(" AND ({})", Vec::from_iter(self.bounds.within.iter().map(below)).join(" OR "));
        }
        // A scalar subquery is never turned into a join, so it leaves the query's own plan alone.
        let has = |table: &str, link: &str| format!("(SELECT 1 FROM {table} WHERE {link})");
        // A query looks at `hides_nothing` once, which then spares it several lookups for each row.
        let unless_all = |condition: String| format!("iif(EXISTS (SELECT 1 FROM hides_nothing), 1, {condition})");
        [
            ("sources", "+r.id IN visible_sources".to_owned()),
            ("files", unless_all(file)),
            ("contents", unless_all(has("files", "content_id = r.id"))),
            ("documents", unless_all(has("files", "content_id = r.content_id"))),
            ("details", unless_all(has("documents", "id = r.document_id"))),
            ("file_details", format!("{} AND {}", has("files", "id = r.file_id"), has("files", "id = r.origin"))),
            ("passages", has("documents", &format!("id = r.id >> {}", PassageId::INDEX_BITS))),
            ("texts", has("passages", "text_id = r.id")),
            ("pending", has("passages", "text_id = r.text_id")),
        ]
    }

    /// Whether every file is in the view, and every content in a file.
    fn hides_nothing(&self, snapshot: &Snapshot) -> Result<bool> {
        let sql = "SELECT 1 FROM all_sources WHERE id NOT IN visible_sources
                   UNION ALL SELECT 1 FROM all_contents WHERE unlocked
                   UNION ALL SELECT 1 FROM all_contents WHERE files = 0";
        Ok(self.bounds.within.is_empty() && snapshot.value::<i64>(sql, [])?.is_none())
    }

    fn list_visible_sources(&self, snapshot: &Snapshot) -> Result<()> {
        let sources = snapshot.source_marks("all_sources")?;
        let mut private = Vec::new();
        if !self.bounds.include_private {
            private = local_only_among(&sources);
            // The user may have deleted these files. They stay in the library only in case a drive is unplugged.
            private.extend(snapshot.values::<SourceId>("SELECT id FROM all_sources WHERE emptied", [])?);
        }
        let is_in_bounds = |SourceMark { path, .. }: &SourceMark| {
            let roots = &self.bounds.within;
            roots.is_empty() || roots.iter().any(|root| path.starts_with(root) || root.starts_with(path))
        };
        snapshot.connection.prepare_cached("DELETE FROM visible_sources")?.execute([])?;
        for source in sources.iter().filter(|source| is_in_bounds(source) && !private.contains(&source.id)) {
            snapshot.connection.prepare_cached("INSERT INTO visible_sources VALUES (?)")?.execute([source.id])?;
        }
        Ok(())
    }
}

/// Gives a table's name to those of its rows that meet a condition. The whole table is then `all_<table>`.
fn narrow(connection: &Connection, table: &str, condition: &str) -> Result<()> {
    Ok(connection.execute_batch(&format!(
        "CREATE TEMP VIEW all_{table} AS SELECT * FROM main.{table};
         CREATE TEMP VIEW {table} AS SELECT * FROM all_{table} r WHERE {condition}"
    ))?)
}

fn blob_literal(bytes: &[u8]) -> String {
    format!("x'{}'", String::from_iter(bytes.iter().map(|byte| format!("{byte:02X}"))))
}

impl Visible {
    fn read(snapshot: &Snapshot, generation: i64) -> Result<Self> {
        let ids = snapshot.document_ids()?;
        Ok(Self {
            generation,
            documents: ids.iter().map(|document| document.0 as usize).collect(),
            languages: snapshot.count_languages()?,
            is_everything: snapshot.count("SELECT count(*) FROM all_documents", [])? == ids.len() as u64,
            texts: OnceLock::new(),
        })
    }

    pub fn contains(&self, document: DocumentId) -> bool {
        self.documents.contains(document.0 as usize)
    }

    /// The texts of its documents, in order and once each. `None` where those are all of the library's.
    pub fn texts(&self, snapshot: &Snapshot) -> Result<Option<&[TextId]>> {
        if self.is_everything {
            return Ok(None);
        }
        if let Some(texts) = self.texts.get() {
            return Ok(Some(texts));
        }
        let mut texts = Vec::new();
        for document in self.documents.ones().map(|id| DocumentId(id as i64)) {
            let sql = "SELECT text_id FROM all_passages WHERE id BETWEEN ? AND ?";
            texts.extend(snapshot.values::<TextId>(sql, document.passages())?);
        }
        texts.sort_unstable();
        texts.dedup();
        Ok(Some(self.texts.get_or_init(|| texts)))
    }
}

impl Snapshot<'_> {
    /// Whether it comes from a [`View`]. There, a document that is old can appear, as when its source stops being
    /// private.
    pub fn is_narrowed(&self) -> bool {
        self.view.is_some()
    }

    /// `None` for the whole library.
    pub(crate) fn visible(&self) -> Result<Option<Arc<Visible>>> {
        let Some(view) = self.view else { return Ok(None) };
        let generation = self.generation()?;
        let mut latest = view.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.as_ref().is_none_or(|visible| visible.generation != generation) {
            *latest = Some(Arc::new(Visible::read(self, generation)?));
        }
        Ok(latest.clone())
    }
}
