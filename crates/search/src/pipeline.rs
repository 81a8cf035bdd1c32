//! The steps of a search, in order.

use kindred_error::Result;
use kindred_store::{DocumentId, FileId, Role, Selection};
use kindred_text::Query;
use kindred_types::{Mode, Results, SearchRequest};

use crate::blend::{self, Ranked};
use crate::candidates::Candidates;
use crate::scope::Scope;
use crate::words::Words;
use crate::{Index, Meaning, QueryVector, hits, selection, spelling};

pub struct Search {
    /// All of it counts but its `limit`. Its `query` is the text that was parsed.
    pub request: SearchRequest,
    pub query: Query,
    /// How many hits to load.
    pub limit: usize,
    /// A file, and documents, that are no hits.
    pub except: (Option<FileId>, Vec<DocumentId>),
}

impl Search {
    fn scope(&self, index: &Index) -> Result<(Selection, Scope)> {
        let selection = selection(&self.query, &self.request.filters)?;
        let scope = Scope::new(index, &self.query, &selection)?.without(&self.except.1);
        Ok((selection, scope))
    }
}

/// `None` where the library no longer has the model that made the vector.
pub fn nearest(index: &Index, search: &Search, vector: QueryVector) -> Result<Option<Meaning>> {
    let Some(model) = index.library.model(Role::Current)?.filter(|model| model.id == vector.model) else {
        return Ok(None);
    };
    Meaning::new(index, &model, vector, &search.scope(index)?.1, blend::pool(search.limit)).map(Some)
}

/// With no `meaning`, it goes by words alone. `None` where a switch of models has completed since the query was embedded.
pub fn search(index: &Index, search: &Search, meaning: Option<Meaning>) -> Result<Option<Results>> {
    let (Search { request, query, limit, except }, library) = (search, index.library);
    let current = library.model(Role::Current)?.map(|model| model.id);
    if meaning.as_ref().is_some_and(|meaning| Some(meaning.query.model) != current) {
        return Ok(None);
    }
    let (selection, scope) = search.scope(index)?;
    let mut results = Results { unsearched: library.unsearched_in(&selection)?, ..Results::default() };
    let filtered = selection != Selection::default();
    let ranked = if !query.text.is_empty() {
        rank(index, search, &scope, meaning, &mut results)?
    // A query of signs alone is no request to list everything.
    } else if request.query.trim().is_empty() || filtered || !query.demands.is_empty() {
        let newest = library.newest_documents(&selection)?.into_iter();
        newest.filter(|&document| scope.allows(document)).take(limit + 1).map(Ranked::unscored).collect()
    } else {
        Vec::new()
    };
    if ranked.is_empty() && filtered && index.documents_in(&selection)?.len() == 0 {
        results.notice.get_or_insert_with(|| "No document passes the filters.".to_owned());
    }
    index.go_on()?;
    (results.results, results.more) = hits::load(library, &ranked, *limit, query, &selection, except.0)?;
    Ok(Some(results))
}

/// Also notes in `results` what else the words have to say.
fn rank(
    index: &Index,
    Search { request, query, limit, .. }: &Search,
    scope: &Scope,
    meaning: Option<Meaning>,
    results: &mut Results,
) -> Result<Vec<Ranked>> {
    let (vector, nearest) = meaning.map(|Meaning { query, nearest }| (query, nearest)).unzip();
    let words = (request.mode != Mode::Meaning).then(|| Words::new(index, query, scope, request.mode)).transpose()?;
    let mut candidates = Candidates::new(index.library, words.as_ref(), vector.as_ref().map(|vector| vector.model));
    if let Some(words) = &words {
        results.word_matches = Some(words.documents());
        let wanted = blend::pool(*limit).pool * 3 / 2;
        words.candidates(wanted).into_iter().try_for_each(|id| candidates.add(id, Vec::new()))?;
        // A word that is still being typed is not misspelt yet.
        if !request.typing || request.explain {
            results.suggestion = spelling::suggest(index, &request.query, &words.unknown(query))?;
        }
    }
    nearest.into_iter().flatten().try_for_each(|(id, near)| candidates.add(id, near))?;
    Ok(blend::rank(&candidates.finish(), words.is_some(), vector.as_ref()))
}
