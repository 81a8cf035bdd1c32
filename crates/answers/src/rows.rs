//! Which documents are a table's rows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use alphanumeric_sort::{compare_path, compare_str};
use kindred_search::{Search, Searcher, Stages, selection};
use kindred_store::{Database, Role, RowDocument, Snapshot};
use kindred_text::Query;
use kindred_types::{DocumentId, DocumentRef, Filters, ModelId, Result, SearchRequest, TableSearch};
use quick_cache::sync::Cache;

/// A search with words ranks the whole library, so it needs an end.
const MOST_HITS: u32 = 1000;
/// The window asks for a table's rows again at every change of a cell.
const KEPT_SEARCHES: usize = 32;

/// What a table's search finds.
#[derive(Default)]
pub struct Found {
    /// In the order of their paths.
    pub documents: Vec<RowDocument>,
    pub unsearched: u64,
    pub notice: Option<String>,
}

/// The library's generation, and for a search with words its model and how many vectors that has.
type LibraryState = (i64, Option<(ModelId, i64)>);

pub struct RowFinder {
    database: Database,
    searcher: Arc<Searcher>,
    known: Cache<(String, Filters), (LibraryState, Arc<Found>)>,
}

impl RowFinder {
    pub fn new(database: Database, searcher: Arc<Searcher>) -> Self {
        Self { database, searcher, known: Cache::new(KEPT_SEARCHES) }
    }

    pub async fn found_by(&self, search: Option<&TableSearch>) -> Result<Arc<Found>> {
        let Some(TableSearch { query, filters }) = search else { return Ok(Arc::default()) };
        let has_query = !query.trim().is_empty();
        let state = self.database.read(|snapshot| {
            let model = if has_query { snapshot.model(Role::Current)? } else { None };
            Ok((snapshot.generation()?, model.map(|model| (model.id, model.vectors))))
        })?;
        let key = (query.clone(), filters.clone());
        if let Some((_, found)) = self.known.get(&key).filter(|(known, _)| *known == state) {
            return Ok(found);
        }
        let request = SearchRequest { query: query.clone(), filters: filters.clone(), ..SearchRequest::default() };
        let mut found = if has_query { self.hits(request).await? } else { self.passing(&request)? };
        put_in_order(&mut found.documents);
        let found = Arc::new(found);
        self.known.insert(key, (state, found.clone()));
        Ok(found)
    }

    fn passing(&self, request: &SearchRequest) -> Result<Found> {
        let selection = selection(&Query::default(), request)?;
        self.database.read(|snapshot| {
            let documents = snapshot.row_documents_in(&selection)?;
            Ok(Found { documents, unsearched: snapshot.unsearched_in(&selection)?, notice: None })
        })
    }

    async fn hits(&self, request: SearchRequest) -> Result<Found> {
        let request = SearchRequest { limit: Some(MOST_HITS), passages: Some(1), ..request };
        let results = self.searcher.run(Search::new(request), Stages::FINAL_ONLY).await?;
        let hits: HashSet<(i64, i64)> =
            results.results.iter().filter(|hit| !hit.weak).map(|hit| (hit.id.file, hit.id.document)).collect();
        let ids = hits.iter().map(|&(_, document)| DocumentId(document));
        let mut documents = self.database.read(|snapshot| Ok(snapshot.row_documents(ids)?))?;
        documents.retain(|row| hits.contains(&(row.file.0, row.document.0)));
        let is_cut = results.more && results.results.last().is_some_and(|last| !last.weak);
        let notice = is_cut.then(|| format!("The table has only the first {MOST_HITS} hits of its search."));
        Ok(Found { documents, unsearched: results.unsearched, notice })
    }
}

/// What the search finds, and what the user has `chosen` to put in or take out.
pub fn rows_of(snapshot: &Snapshot, found: &Found, chosen: &HashMap<DocumentId, bool>) -> Result<Vec<RowDocument>> {
    let mut rows = found.documents.clone();
    rows.retain(|row| chosen.get(&row.document) != Some(&false));
    let present: HashSet<DocumentId> = rows.iter().map(|row| row.document).collect();
    let added = chosen.iter().filter(|&(document, &included)| included && !present.contains(document));
    rows.extend(snapshot.row_documents(added.map(|(&document, _)| document))?);
    put_in_order(&mut rows);
    Ok(rows)
}

/// Identical files are one row, under the first of their paths.
fn put_in_order(rows: &mut Vec<RowDocument>) {
    let member = |row: &RowDocument| row.member.clone().unwrap_or_default();
    rows.sort_by(|a, b| compare_path(&a.path, &b.path).then_with(|| compare_str(member(a), member(b))));
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(row.document));
}

pub fn id_of(row: &RowDocument) -> DocumentRef {
    DocumentRef { file: row.file.0, document: row.document.0 }
}
