//! Finds the words of a query that choose a document. In "Costco's staff in 2021", "Costco" and "2021" pick the report,
//! which says "we" of itself, and "staff" must pick the passage.

mod label;
mod name;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use kindred_store::{Document, Snapshot};
use kindred_text::{Pattern, Phrase, Query, When, fold, is_stop_word, tokens};
use kindred_types::{DocumentId, Result};

use self::label::{Places, labels, time_of};
use self::name::Name;
use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::scope::Scope;

/// How many of the best documents for the whole query are looked at, beside those that are found by their names.
pub const BEST_DOCUMENTS: usize = 30;
/// A longer query is a pasted text, and names nothing.
const MOST_WORDS: usize = 64;
/// A document that fits this well, as a share of the best fit, counts as one of the best.
const NEARLY_BEST: f32 = 0.8;
/// What naming words keep of their weight in the choice of a passage, as they may also be the subject.
pub const NAME_WEIGHT: f32 = 0.3;

#[derive(Clone)]
pub struct Naming {
    /// How fully the query names each document, up to 1.
    named: HashMap<DocumentId, f32>,
    /// Those that it names best, if that is by a name that is surely theirs.
    surely_named: HashSet<DocumentId>,
    when: When,
    /// The documents that fit the name or the time best, whose passages get a search of their own.
    pub chosen: DocumentSet,
    /// The words that choose a document and not a passage, and the query's text without them.
    words: BTreeSet<String>,
    pub rest: Option<String>,
    /// The words that give a time, unless the query has no others.
    time_words: BTreeSet<String>,
}

impl Naming {
    /// `best` are the best documents for the whole query. `None` where the query names no document and no time.
    pub fn of(index: &Index, query: &Query, scope: &Scope, best: &[DocumentId]) -> Result<Option<Self>> {
        let text = &query.text;
        if tokens(text).len() > MOST_WORDS {
            return Ok(None);
        }
        let mut when = When::in_text(text);
        let mut phrases = Phrase::all_in(text);
        phrases.retain(|phrase| !when.places.iter().any(|place| phrase.overlaps(place)));
        let labels = labels(index, &phrases, scope, best)?;
        if labels.values().all(|label| when.fit(&label.when) == 0.0 && label.document.sent.is_none()) {
            when = When::default();
        }

        let mut names: Vec<Name> = Vec::new();
        for phrase in phrases {
            if !names.iter().any(|name| name.phrase.overlaps(&phrase.range)) {
                names.extend(Name::of(index, phrase, &labels)?);
            }
        }
        if names.is_empty() && when.is_empty() {
            return Ok(None);
        }

        let mut named: HashMap<DocumentId, f32> = HashMap::new();
        for name in &names {
            name.documents.iter().for_each(|&document| *named.entry(document).or_default() += name.confidence);
        }
        let most = named.values().copied().fold(1.0, f32::max);
        named.values_mut().for_each(|fit| *fit /= most);

        let sure = names.iter().filter(|name| name.is_apart && name.confidence >= 1.0);
        let surely_named =
            sure.flat_map(|name| &name.documents).copied().filter(|id| named[id] >= NEARLY_BEST).collect();

        let fit = |id: &DocumentId| named.get(id).unwrap_or(&0.0) + when.fit(&labels[id].when) / 2.0;
        let best_fit = labels.keys().map(fit).fold(0.0, f32::max);
        let mut chosen = DocumentSet::from_iter(labels.keys().copied().filter(|id| fit(id) > NEARLY_BEST * best_fit));
        if labels.values().any(|label| label.document.sent.is_some()) {
            chosen.add(&index.documents_from(&when)?);
        }

        let apart = names.iter().filter(|name| name.is_apart && name.confidence >= 0.5);
        let places = Vec::from_iter(apart.map(|name| name.phrase.range.clone()));
        let rest = rest_of(text, &places);
        let words_at = |places: &[Range<usize>]| places.iter().flat_map(|place| words_around(text, place)).collect();
        let words = if rest.is_some() { words_at(&places) } else { BTreeSet::new() };
        let time_words = if rest_of(text, &when.places).is_some() { words_at(&when.places) } else { BTreeSet::new() };
        Ok(Some(Self { named, surely_named, when, chosen: scope.among(chosen), words, time_words, rest }))
    }

    pub fn name_fit(&self, document: DocumentId) -> f32 {
        self.named.get(&document).copied().unwrap_or(0.0)
    }

    pub fn surely_names(&self, document: DocumentId) -> bool {
        self.surely_named.contains(&document)
    }

    pub fn time_fit(&self, snapshot: &Snapshot, id: DocumentId, document: &Document) -> Result<f32> {
        if self.when.is_empty() {
            return Ok(0.0);
        }
        Ok(self.when.fit(&time_of(document, &Places::of(snapshot, id, document)?)))
    }

    /// Whether a clause of the query gives a document's name or time.
    pub fn covers(&self, pattern: &Pattern) -> bool {
        is_among(pattern, &self.words) || is_among(pattern, &self.time_words)
    }

    /// The query with less weight on the words that choose a document.
    pub fn reweighted(&self, query: &Query) -> Query {
        let mut query = query.clone();
        for clause in query.clauses.iter_mut().filter(|clause| is_among(&clause.pattern, &self.words)) {
            clause.count *= NAME_WEIGHT;
        }
        query
    }
}

fn is_among(pattern: &Pattern, among: &BTreeSet<String>) -> bool {
    match pattern {
        Pattern::Word(word) | Pattern::Typed(word) => among.contains(&fold(word)),
        Pattern::Identifier { words, .. } | Pattern::TypedRun(words) => words.iter().all(|word| among.contains(word)),
        Pattern::OrVariant { written, .. } => is_among(written, among),
        _ => false,
    }
}

/// The whole words that overlap a place.
fn words_around(text: &str, place: &Range<usize>) -> Vec<String> {
    let overlapping = tokens(text).into_iter().filter(|it| it.range.start < place.end && place.start < it.range.end);
    overlapping.map(|token| token.word).collect()
}

/// The text without the words at these places. `None` where that is all of it, or asks for nothing.
fn rest_of(text: &str, places: &[Range<usize>]) -> Option<String> {
    let mut kept = Vec::new();
    let mut start = 0;
    for word in text.split_inclusive(char::is_whitespace) {
        let end = start + word.len();
        if !places.iter().any(|place| place.start < end && start < place.end) {
            kept.push(word.trim_end());
        }
        start = end;
    }
    let rest = kept.join(" ");
    let asks_more = tokens(&rest).iter().any(|token| !is_stop_word(&token.word));
    (!places.is_empty() && asks_more).then_some(rest)
}
