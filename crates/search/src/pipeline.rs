//! The steps of a search, in order.

use kindred_store::{Role, Selection};
use kindred_text::{Query, language_of_query};
use kindred_types::{DocumentId, FileId, Mode, QueryVector, Result, Results, SearchRequest, Sort, centroid};

use crate::blend::{Blend, POOL};
use crate::candidates::{Sides, gather};
use crate::exact::Exact;
use crate::meaning::Wanted;
use crate::names::{self, Named, SURE};
use crate::ranking::{Ranked, Ranking};
use crate::scope::Scope;
use crate::steering::{Judgement, steered};
use crate::subject::{NAME_WEIGHT, Subject};
use crate::words::Words;
use crate::{Index, Meaning, notices, selection, spelling, threads, unembedded, unread};

const DEFAULT_LIMIT: u32 = 10;
pub(crate) const DEFAULT_PASSAGES: u32 = 5;

pub struct Search {
    /// Its `query` is the text that was parsed.
    pub request: SearchRequest,
    pub query: Query,
    /// The query stands for a whole document, whose like is wanted.
    pub by_example: bool,
    /// Of the request's marks.
    pub judgements: Vec<Judgement>,
    /// A file, and documents, that are no hits.
    pub except: (Option<FileId>, Vec<DocumentId>),
    /// The one document that is searched, whatever the filters.
    pub only: Option<DocumentId>,
}

impl Search {
    pub fn new(request: SearchRequest) -> Self {
        let query = Query::parse(&request.query, request.typing);
        Self { request, query, by_example: false, judgements: Vec::new(), except: Default::default(), only: None }
    }

    pub(crate) fn limit(&self) -> usize {
        self.request.limit.unwrap_or(DEFAULT_LIMIT) as usize
    }

    pub(crate) fn passages(&self) -> usize {
        self.request.passages.unwrap_or(DEFAULT_PASSAGES).max(1) as usize
    }

    fn wanted(&self) -> Wanted {
        Wanted { pool: POOL.max(self.limit() + 1), least: self.limit() + 1, passages: self.passages() }
    }

    fn scope(&self, index: &Index) -> Result<(Selection, Scope)> {
        let selection = selection(&self.query, &self.request)?;
        let mut unwanted = Vec::new();
        for Judgement { document, .. } in self.judgements.iter().filter(|it| !it.wanted) {
            unwanted.push(*document);
            // Or a reply that quotes the mail would take its place.
            if self.request.threads {
                unwanted.extend(index.library.conversation(*document)?);
            }
        }
        let scope = Scope::new(index, &self.query, &selection)?.without(&self.except.1).without(&unwanted);
        Ok((selection, self.only.into_iter().fold(scope, Scope::only)))
    }
}

/// `None` where the library no longer has the model that made the vector.
pub fn nearest(index: &Index, search: &Search, vector: QueryVector) -> Result<Option<Meaning>> {
    let vector = steered(index.library, vector, &search.judgements)?;
    Meaning::of(index, vector, &search.scope(index)?.1, search.wanted())
}

/// With no `meaning`, it goes by words alone. `None` where a switch of models has completed since the query was embedded.
pub fn rank(index: &Index, search: &Search, meaning: Option<Meaning>) -> Result<Option<Ranking>> {
    let (Search { request, query, .. }, library) = (search, index.library);
    let current = library.model(Role::Current)?.map(|model| model.id);
    if meaning.as_ref().is_some_and(|meaning| Some(meaning.query.model) != current) {
        return Ok(None);
    }
    let (selection, scope) = search.scope(index)?;
    let filtered = selection != Selection::default();
    let mut ranking = Ranking {
        ranked: Vec::new(),
        newest: (request.sort == Sort::Date).then(|| index.newest(&selection)).transpose()?,
        results: Results { unsearched: library.unsearched_in(&selection)?, ..Results::default() },
        language: language_of_query(&query.text, index.languages.iter().map(|language| language.code.as_str())),
        is_lookup: query.text.is_empty(),
        subject: None,
        words: query.clauses.iter().filter(|clause| !clause.piece).count(),
        corrections: Vec::new(),
        selection,
    };
    let unembedded = if meaning.is_some() { unembedded::notice(index, &scope)? } else { None };
    if !query.text.is_empty() {
        ranking.score(index, search, &scope, meaning)?;
    // A query of signs alone is no request to list everything.
    } else if request.query.trim().is_empty() || filtered || !query.demands.is_empty() {
        let mut newest = Vec::clone(&*ranking.newest.insert(index.newest(&ranking.selection)?));
        newest.retain(|&document| scope.allows(document));
        ranking.results.listed = Some(newest.len() as u64);
        newest.truncate(if request.threads { usize::MAX } else { search.limit() + 1 });
        ranking.ranked = newest.into_iter().map(Ranked::unscored).collect();
    }
    let is_empty = ranking.ranked.is_empty() || ranking.results.word_matches == Some(0);
    let notice = notices::notice(index, query, &ranking.selection, is_empty)?.or(ranking.results.notice);
    ranking.results.notice = notice.into_iter().chain(unembedded).reduce(|first, second| format!("{first} {second}"));
    index.go_on()?;
    Ok(Some(ranking))
}

impl Ranking {
    fn score(&mut self, index: &Index, search: &Search, scope: &Scope, meaning: Option<Meaning>) -> Result<()> {
        let Search { request, query, by_example, judgements, .. } = search;
        let english_only = meaning.as_ref().is_some_and(|meaning| !meaning.query.multilingual);
        let words = match request.mode {
            Mode::Meaning => None,
            mode => {
                let named = names::named(index, query, scope, mode)?;
                if named.is_empty() {
                    self.correct(index, search)?;
                }
                Some((Words::new(index, query, &self.corrections, named, scope)?, Exact::new(index, query)?))
            }
        };
        if let Some((words, exact)) = &words {
            self.results.word_matches = Some(words.documents());
            self.is_lookup = exact.is_lookup || words.named.values().any(|&sureness| sureness >= SURE);
        }
        let newest = words.as_ref().map_or(Ok(Vec::new()), |(words, _)| self.newest_matches(index, search, words))?;
        self.ranked = self.blend(index, search, words.as_ref(), meaning, &newest)?;
        if english_only {
            self.results.notice = unread::notice(index, self);
        }
        if let Some(first) =
            self.ranked.first().filter(|_| !by_example && judgements.is_empty() && !self.is_lookup && words.is_some())
        {
            self.subject = Subject::of(index, query, first.document)?;
        }
        Ok(())
    }

    /// Where the hits go by date: enough of the newest documents with the words to fill the page, however poor their scores.
    fn newest_matches(&self, index: &Index, search: &Search, words: &Words) -> Result<Vec<DocumentId>> {
        let matches = self.newest.iter().flat_map(|all| all.iter().copied()).filter(|&own| words.matches(own));
        match search.request.threads {
            true => threads::first_of_each(index.library, matches, search.limit() + 1),
            false => Ok(matches.take(search.limit() + 1).collect()),
        }
    }

    /// Notes a suggestion for misspelt words, and the corrections that are searched as well.
    fn correct(&mut self, index: &Index, Search { request, query, .. }: &Search) -> Result<()> {
        // In a large library, the search among all its words would hold up the hits at each key.
        let can_wait = !request.typing || request.explain || request.rerank || request.rerank_if_able;
        let wanted = can_wait || request.mode == Mode::Hybrid && !index.is_large();
        let suggestion = if wanted { spelling::suggest(index, &request.query, query)? } else { None };
        let Some(spelling::Suggestion { query: suggested, mut corrections }) = suggestion else { return Ok(()) };
        corrections.retain(|_| request.mode == Mode::Hybrid);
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
            also,
        };
        let candidates = &gather(index.library, sides, search.wanted().pool * 3 / 2, search.passages())?;
        let (words, query) = (words.map(|(words, _)| words), vector.as_ref());
        Ok(Blend {
            candidates,
            words,
            query,
            language: self.language,
            by_document: search.by_example,
            keeps_matches: search.passages() > DEFAULT_PASSAGES as usize,
            steered: !search.judgements.is_empty(),
        }
        .rank())
    }

    /// Chooses the passages of the `subject` again, by the rest of the query. `vectors` are of the query and of that rest.
    pub fn focus(&mut self, index: &Index, search: &Search, vectors: Option<(QueryVector, QueryVector)>) -> Result<()> {
        let Some(Subject { document, query, .. }) = &self.subject else { return Ok(()) };
        let scope = search.scope(index)?.1.only(*document);
        let mixed = vectors.and_then(|(whole, rest)| {
            let vector =
                centroid([(&whole.vector[..], NAME_WEIGHT), (&rest.vector[..], 1.0 - NAME_WEIGHT)].into_iter())?;
            Some(QueryVector { vector, ..whole })
        });
        let wanted = Wanted { pool: POOL, least: 1, passages: search.passages() };
        let meaning = mixed.map(|vector| Meaning::of(index, vector, &scope, wanted)).transpose()?.flatten();
        let words =
            (Words::new(index, query, &self.corrections, Named::new(), &scope)?, Exact::new(index, &search.query)?);
        let Some(mut focused) =
            self.blend(index, search, Some(&words), meaning, &[])?.pop().filter(|hit| hit.score() > 0.0)
        else {
            return Ok(());
        };
        // The document keeps its score, and so its place.
        let factor = self.ranked[0].score() / focused.score();
        for score in focused.passages.iter_mut().map(|passage| &mut passage.score) {
            (score.words, score.meaning, score.exact) =
                (factor * score.words, factor * score.meaning, factor * score.exact);
        }
        self.ranked[0].passages = focused.passages;
        Ok(())
    }
}
