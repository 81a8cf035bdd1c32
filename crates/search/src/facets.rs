//! Counts what each further filter would leave of a search.

use std::cmp::Ordering;
use std::path::Path;

use kindred_types::{FacetCount, Facets, Filters, Mode, Result, SearchRequest};

use crate::column::ColumnKind;
use crate::document_set::DocumentSet;
use crate::scope::Scope;
use crate::{Index, Search, Searcher, names, selection};

/// Of authors, tags and folders. The rest are reached by typing.
const MOST_VALUES: usize = 40;

/// The columns that are counted.
const COLUMNS: [ColumnKind; 5] =
    [ColumnKind::Folder, ColumnKind::Type, ColumnKind::Author, ColumnKind::Year, ColumnKind::Tag];

impl Searcher {
    pub async fn facets(&self, search: Search) -> Result<Facets> {
        self.read_counted_columns().await?;
        self.with_index(move |index| facets(index, &search)).await
    }

    pub(crate) async fn read_counted_columns(&self) -> Result<()> {
        self.on_all_cores(COLUMNS.to_vec(), |index, &kind| index.column(kind).map(drop)).await.map(drop)
    }
}

fn facets(index: &Index, search: &Search) -> Result<Facets> {
    let Search { request, query, .. } = search;
    let scope_of = |request: &SearchRequest| Scope::new(index, query, &selection(query, request)?);
    let scope = scope_of(request)?;
    let mut holders = DocumentSet::default();
    if !query.text.is_empty() {
        holders.extend(names::named(index, query, &scope, request.mode)?.into_keys());
    }
    for clause in query.clauses.iter().filter(|clause| !clause.piece) {
        holders.add(&index.find(&clause.pattern)?.documents);
    }
    // By meaning alone, every document is a hit.
    let by_words = match request.mode {
        Mode::Words => !query.text.is_empty(),
        Mode::Hybrid => holders.len() > 0,
        Mode::Meaning => false,
    };
    let hits = if by_words { holders } else { DocumentSet::clone(&*index.searchable_documents()?) };
    let counts = |kind: ColumnKind, request: &SearchRequest| {
        let documents = scope_of(request)?.among(hits.clone());
        let column = index.column(kind)?;
        let counts = column.values.iter().map(|value| (value, value.count_in(&documents)));
        let counts = counts.filter(|(_, documents)| *documents > 0);
        let mut counts =
            Vec::from_iter(counts.map(|(value, documents)| FacetCount { value: value.text.clone(), documents }));
        counts.sort_by(by_count);
        Result::Ok(counts)
    };
    let commonest = |counts: Vec<FacetCount>| Vec::from_iter(counts.into_iter().take(MOST_VALUES));
    let with = |filters: Filters| SearchRequest { filters, ..request.clone() };

    let mut years = counts(ColumnKind::Year, &with(Filters { year: Vec::new(), ..request.filters.clone() }))?;
    years.sort_by(|a, b| b.value.cmp(&a.value));

    let known = Vec::from_iter(index.snapshot.sources()?.into_iter().map(|source| source.path));
    let is_source = |path: &Path| known.iter().any(|source| source == path);
    let leads_to_chosen = |path: &Path| request.filters.within.iter().any(|chosen| Path::new(chosen).starts_with(path));
    let is_open = |path: &Path| is_source(path) || leads_to_chosen(path);
    let (sources, mut folders): (Vec<FacetCount>, Vec<FacetCount>) =
        counts(ColumnKind::Folder, &with(Filters { within: Vec::new(), ..request.filters.clone() }))?
            .into_iter()
            .partition(|count| is_source(Path::new(&count.value)));
    folders.retain(|count| Path::new(&count.value).parent().is_some_and(is_open));
    // The way to a chosen folder must not be among those that are cut off.
    folders.sort_by_key(|count| !leads_to_chosen(Path::new(&count.value)));
    let mut folders = commonest(folders);
    folders.sort_by(by_count);

    Ok(Facets {
        by_words,
        types: counts(ColumnKind::Type, &with(Filters { types: Vec::new(), ..request.filters.clone() }))?,
        authors: commonest(counts(ColumnKind::Author, request)?),
        years,
        tags: commonest(counts(ColumnKind::Tag, request)?),
        sources,
        folders,
    })
}

fn by_count(a: &FacetCount, b: &FacetCount) -> Ordering {
    b.documents.cmp(&a.documents).then_with(|| a.value.cmp(&b.value))
}
