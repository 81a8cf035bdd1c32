//! Runs the two sides of a search at once: words in the caller's state of the library, and meaning in a task of its own.

use std::sync::PoisonError;

use kindred_store::{DocumentId, FileId, Role, Selection, Snapshot};
use rayon::prelude::*;
use tokio::runtime::Handle;

use super::blend::{self, Ranked};
use super::candidates::Candidates;
use super::index::Index;
use super::meaning::{Meaning, Wanted};
use super::scope::Scope;
use super::words::Words;
use super::{Query, QueryVector, hits, spelling};
use crate::types::{Mode, Results, SearchRequest};
use crate::{Error, Library, Result};

/// What a search looks for.
#[derive(Default)]
pub struct Sought {
    pub query: Query,
    /// Stands for the query's text by meaning.
    pub vector: Option<QueryVector>,
    /// A file, and documents, that are no hits.
    pub except: (Option<FileId>, Vec<DocumentId>),
}

impl Library {
    /// It blocks. `None` where a switch of models completed meanwhile, and the search must start again.
    pub(super) fn find(
        &self,
        library: &Snapshot,
        request: &SearchRequest,
        sought: &Sought,
        limit: usize,
    ) -> Result<Option<Results>> {
        let (query, selection) = (&sought.query, sought.query.selection(&request.filters)?);
        let index = self.index(library)?;
        let scope = Scope::new(&index, query, &selection)?.without(&sought.except.1);
        let mut results = Results { unsearched: library.unsearched_in(&selection)?, ..Results::default() };
        let filtered = selection != Selection::default();
        let ranked = if !query.text.is_empty() {
            let Some(ranked) = self.rank(&index, request, sought, &scope, limit, &mut results)? else {
                return Ok(None);
            };
            ranked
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
        (results.results, results.more) = hits::load(library, &ranked, limit, query, &selection, sought.except.0)?;
        Ok(Some(results))
    }

    /// Also notes in `results` what else the two sides have to say.
    fn rank(
        &self,
        index: &Index,
        request: &SearchRequest,
        Sought { query, vector, .. }: &Sought,
        scope: &Scope,
        limit: usize,
        results: &mut Results,
    ) -> Result<Option<Vec<Ranked>>> {
        let (library, wanted) = (index.library, blend::pool(limit));
        let model = library.model(Role::Current)?.map(|model| model.id).filter(|_| request.mode != Mode::Words);
        let by_meaning = (request.mode != Mode::Words)
            .then(|| tokio::spawn(self.clone().meaning(query.text.clone(), vector.clone(), scope.clone(), wanted)));

        let words =
            (request.mode != Mode::Meaning).then(|| self.words(index, query, scope, request.mode)).transpose()?;
        let mut candidates = Candidates::new(library, words.as_ref(), model);
        if let Some(words) = &words {
            results.word_matches = Some(words.documents());
            words.candidates(wanted.pool * 3 / 2).into_iter().try_for_each(|id| candidates.add(id, Vec::new()))?;
            // A word that is still being typed is not misspelt yet.
            if !request.typing || request.explain {
                results.suggestion = spelling::suggest(index, &request.query, &words.unknown(query))?;
            }
        }

        let meaning = match by_meaning.map(|task| Handle::current().block_on(task)).transpose()? {
            None => None,
            Some(Ok(meaning)) if meaning.as_ref().map(|meaning| meaning.query.model) == model => meaning,
            Some(Ok(_)) if vector.is_some() => return Err(Error::gone()),
            Some(Ok(_)) => return Ok(None),
            Some(Err(error)) if request.mode == Mode::Meaning || error.code == "no-device" => return Err(error),
            Some(Err(error)) => {
                results.notice = Some(format!("Searched by words alone. {error}"));
                None
            }
        };
        let (vector, nearest) = meaning.map(|Meaning { query, nearest }| (query, nearest)).unzip();
        nearest.into_iter().flatten().try_for_each(|(id, near)| candidates.add(id, near))?;
        Ok(Some(blend::rank(&candidates.finish(), words.is_some(), vector.as_ref())))
    }

    fn words(&self, index: &Index, query: &Query, scope: &Scope, mode: Mode) -> Result<Words> {
        if index.is_large() {
            // The postings are read on all cores, and are then found remembered.
            let remember = |pattern| self.read(|library| self.index(library)?.find(pattern).map(drop));
            query.clauses.par_iter().with_max_len(1).try_for_each(|clause| remember(&clause.pattern))?;
        }
        Words::new(index, query, scope, mode)
    }

    /// `None` where the library has no model, or no longer the one that made the vector.
    async fn meaning(
        self,
        text: String,
        vector: Option<QueryVector>,
        scope: Scope,
        wanted: Wanted,
    ) -> Result<Option<Meaning>> {
        let vector = if vector.is_some() { vector } else { self.query_vector(&text).await? };
        self.read(|library| {
            let current = library.model(Role::Current)?;
            let Some((query, model)) = vector.zip(current).filter(|(query, model)| query.model == model.id) else {
                return Ok(None);
            };
            let mut sketches = self.searcher.sketches.lock().unwrap_or_else(PoisonError::into_inner);
            Meaning::new(&self.index(library)?, &mut sketches, &model, query, &scope, wanted).map(Some)
        })
    }
}
