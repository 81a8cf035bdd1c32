//! Ranks the passages of one snapshot, for a query and its vector.
//!
//! [`nearest`] may run on another snapshot than [`rank`]: it only proposes passages.

use kindred_store::{Role, Selection};
use kindred_text::{QuestionKind, language_of_query, question_kind};
use kindred_types::{DocumentId, Mode, QueryVector, Result, Results, Sort, centroid};

use crate::candidates::{DEFAULT_PASSAGES, Sides, gather};
use crate::exact::Exact;
use crate::features::Scorer;
use crate::meaning::{Meaning, Wanted};
use crate::naming::{BEST_DOCUMENTS, NAME_WEIGHT, Naming};
use crate::ranking::{Ranked, Ranking};
use crate::scope::Scope;
use crate::steering::steered;
use crate::words::Words;
use crate::{Index, Search, names, notices, spelling, threads};

/// When misspelt words are looked for. In a large library that would hold up the hits at each key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Always,
    IfQuick,
}

/// `None` where the library no longer has the model that made the vector.
pub fn nearest(index: &Index, search: &Search, vector: QueryVector) -> Result<Option<Meaning>> {
    let vector = steered(index.snapshot, vector, &search.judgements)?;
    Meaning::of(index, vector, &search.scope(index)?.1, search.wanted())
}

/// With no `meaning`, it goes by words alone. `None` where the library has switched models since that was found.
pub fn rank(index: &Index, search: &Search, meaning: Option<Meaning>, spelling: Spelling) -> Result<Option<Ranking>> {
    let Search { request, query, .. } = search;
    let snapshot = index.snapshot;
    let current = snapshot.model(Role::Current)?.map(|model| model.id);
    if meaning.as_ref().is_some_and(|meaning| Some(meaning.query.model) != current) {
        return Ok(None);
    }
    let (selection, scope) = search.scope(index)?;
    let filtered = selection != Selection::default();
    let mut ranking = Ranking {
        ranked: Vec::new(),
        newest: (request.sort == Sort::Date).then(|| index.newest(&selection)).transpose()?,
        results: Results {
            unsearched: snapshot.unsearched_in(&selection)?,
            is_question: question_kind(&query.text) == QuestionKind::Open,
            ..Results::default()
        },
        language: language_of_query(&query.text, index.languages.iter().map(|language| language.code.as_str())),
        is_lookup: query.text.is_empty(),
        naming: None,
        corrections: Vec::new(),
        skipped_spelling: false,
        fallback: None,
        selection,
    };
    let unembedded = if meaning.is_some() { notices::partly_embedded(index, &scope)? } else { None };
    if !query.text.is_empty() {
        ranking.score(index, search, &scope, meaning, spelling)?;
    } else if request.query.trim().is_empty() || filtered || !query.demands.is_empty() {
        // A query of punctuation alone lists nothing.
        let mut newest = Vec::clone(&*ranking.newest.insert(index.newest(&ranking.selection)?));
        newest.retain(|&document| scope.allows(document));
        ranking.results.listed = Some(newest.len() as u64);
        newest.truncate(if request.threads { usize::MAX } else { search.limit() + 1 });
        ranking.ranked = newest.into_iter().map(Ranked::unscored).collect();
    }
    let is_empty = ranking.ranked.is_empty() || ranking.results.word_matches == Some(0);
    let notice = notices::notice(index, query, &ranking.selection, is_empty)?.or(ranking.results.notice);
    ranking.results.notice = notice.into_iter().chain(unembedded).reduce(|first, second| format!("{first} {second}"));
    index.check_cancelled()?;
    Ok(Some(ranking))
}

impl Ranking {
    fn score(
        &mut self,
        index: &Index,
        search: &Search,
        scope: &Scope,
        meaning: Option<Meaning>,
        spelling: Spelling,
    ) -> Result<()> {
        let Search { request, query, by_example, judgements, .. } = search;
        let english_only = meaning.as_ref().is_some_and(|meaning| !meaning.query.multilingual);
        let words = match request.mode {
            Mode::Meaning => None,
            mode => {
                let named = names::named(index, query, scope, mode)?;
                if named.is_empty() {
                    self.correct(index, search, spelling)?;
                }
                Some((Words::new(index, query, &self.corrections, named, scope)?, Exact::new(index, query, None)?))
            }
        };
        if let Some((words, exact)) = &words {
            self.results.word_matches = Some(words.documents());
            self.is_lookup = exact.is_lookup || words.named.values().any(|described| described.is_certain());
        }
        let newest = words.as_ref().map_or(Ok(Vec::new()), |(words, _)| self.newest_matches(index, search, words))?;
        self.ranked = self.blend(index, search, words.as_ref(), meaning, &newest)?;
        if english_only {
            self.results.notice = notices::unreadable_language(index, self);
        }
        let is_plain_query = !by_example && judgements.is_empty() && !self.is_lookup && words.is_some();
        if is_plain_query {
            let best = Vec::from_iter(self.ranked.iter().take(BEST_DOCUMENTS).map(|hit| hit.document));
            self.naming = Naming::of(index, query, scope, &best)?;
        }
        Ok(())
    }

    /// For hits in order of date: a page of the newest documents that hold the words, however poor their scores.
    fn newest_matches(&self, index: &Index, search: &Search, words: &Words) -> Result<Vec<DocumentId>> {
        let matches =
            self.newest.iter().flat_map(|all| all.iter().copied()).filter(|&document| words.matches(document));
        match search.request.threads {
            true => threads::first_of_each(index.snapshot, matches, search.limit() + 1),
            false => Ok(matches.take(search.limit() + 1).collect()),
        }
    }

    /// Notes a suggestion for misspelt words, and the corrections that are searched as well.
    fn correct(&mut self, index: &Index, search: &Search, spelling: Spelling) -> Result<()> {
        let Search { request, query, .. } = search;
        if spelling == Spelling::IfQuick && (request.mode != Mode::Hybrid || index.is_large()) {
            self.skipped_spelling = true;
            return Ok(());
        }
        let suggestion = spelling::suggest(index, &request.query, query)?;
        let Some(spelling::Suggestion { query: suggested, mut corrections }) = suggestion else { return Ok(()) };
        if request.mode != Mode::Hybrid {
            corrections.clear();
        }
        self.results.corrected = (!corrections.is_empty()).then(|| suggested.clone());
        self.results.suggestion = Some(suggested);
        self.corrections = corrections;
        Ok(())
    }

    fn blend(
        &self,
        index: &Index,
        search: &Search,
        words: Option<&(Words, Exact)>,
        meaning: Option<Meaning>,
        also: &[DocumentId],
    ) -> Result<Vec<Ranked>> {
        let (vector, nearest) = meaning.map(|Meaning { query, nearest }| (query, nearest)).unzip();
        let sides = Sides {
            words: words.map(|(words, exact)| (words, exact)),
            meaning: vector.as_ref().map(|vector| vector.model).zip(nearest),
            naming: self.naming.as_ref(),
            also,
        };
        let candidates = &gather(index.snapshot, sides, search.wanted().pool * 3 / 2, search.wanted().passages)?;
        let words = words.map(|(words, _)| words);
        let query = vector.as_ref();
        Ok(Scorer {
            words,
            query,
            language: self.language,
            by_document: search.by_example,
            keeps_matches: search.passages() > DEFAULT_PASSAGES,
            steered: !search.judgements.is_empty(),
        }
        .rank(candidates))
    }

    /// Ranks again, now that some words are known to choose documents. `vectors` are the query's and its rest's.
    pub fn rank_named(&mut self, index: &Index, search: &Search, vectors: Option<[QueryVector; 2]>) -> Result<()> {
        let Some(naming) = &self.naming else { return Ok(()) };
        let (_, scope) = search.scope(index)?;
        let mut meaning = None;
        if let Some([whole, rest]) = vectors {
            let mixed = centroid([(&whole.vector[..], NAME_WEIGHT), (&rest.vector[..], 1.0 - NAME_WEIGHT)].into_iter());
            let vector = QueryVector { vector: mixed.unwrap_or(rest.vector), ..whole };
            let chosen = scope.clone().within(naming.chosen.clone());
            let of_chosen = Meaning::of(index, vector.clone(), &chosen, Wanted { least: 0, ..search.wanted() })?;
            // If the library has switched models meanwhile, the first ranking stands.
            let Some((mut of_all, of_chosen)) = Meaning::of(index, vector, &scope, search.wanted())?.zip(of_chosen)
            else {
                return Ok(());
            };
            of_all.merge(of_chosen);
            meaning = Some(of_all);
        }
        let named = names::named(index, &search.query, &scope, search.request.mode)?;
        let words = Words::new(index, &naming.reweighted(&search.query), &self.corrections, named, &scope)?;
        let exact = Exact::new(index, &search.query, Some(naming))?;
        let newest = self.newest_matches(index, search, &words)?;
        self.ranked = self.blend(index, search, Some(&(words, exact)), meaning, &newest)?;
        Ok(())
    }
}
