//! Finds the words of a query that choose a document. In "Costco's staff in 2021", "Costco" and "2021" pick the report,
//! which says "we" of itself, and "staff" must pick the passage.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;

use kindred_store::{Document, Snapshot};
use kindred_text::{Names, Pattern, Phrase, Query, When, is_stop_word, tokens};
use kindred_types::{DocumentId, PassageId, Result};

use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::postings::Postings;
use crate::scope::Scope;

/// How many of the best documents for the whole query are looked at, and how many for each word of it that starts a
/// word of their file's name. A longer query is not looked up in the names at all.
pub const BEST_DOCUMENTS: usize = 30;
const DOCUMENTS_A_WORD: usize = 100;
const MOST_WORDS: usize = 64;
/// How many of a file's folders can name it.
const FOLDERS: usize = 3;
/// Words name the documents that are called by them as far as those hold most of their mentions in the library.
/// "Boeing" does, and the "bank" of `Bank hours.txt` does not. These shares count as not at all, and as fully.
const MENTIONS: Range<f32> = 0.3..0.7;
/// A name in a document's first few passages is one that it is called by.
const OPENING_PASSAGES: u32 = 3;
/// In a shorter document there is little to choose from, and its name is its subject.
const LONG_DOCUMENT: u32 = 12;
/// What naming words keep of their weight in the choice of a passage, as they may also be the subject.
pub const NAME_WEIGHT: f32 = 0.3;

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}

#[derive(Clone)]
pub struct Naming {
    /// How fully the query names each document, up to 1.
    named: HashMap<DocumentId, f32>,
    when: When,
    /// The documents that fit the name or the time best, whose passages get a search of their own.
    pub chosen: DocumentSet,
    /// The words that choose a document and not a passage, and the query's text without them.
    words: BTreeSet<String>,
    pub rest: Option<String>,
    pub name: String,
}

/// What a document is known by.
struct Label {
    document: Document,
    by_place: Names,
    by_title: Names,
    when: When,
}

impl Label {
    fn of(snapshot: &Snapshot, id: DocumentId) -> Result<Option<Self>> {
        let Some(document) = snapshot.document(id)? else { return Ok(None) };
        let places = places(snapshot, id, &document)?;
        let mut by_place = Names::default();
        places.iter().for_each(|place| by_place.add(place));
        let mut by_title = Names::default();
        document.title.iter().for_each(|title| by_title.add(title));
        Ok(Some(Self { when: time_of(&document, &places), document, by_place, by_title }))
    }
}

/// The names of a document's files, without their extensions, and then those of their folders.
fn places(snapshot: &Snapshot, id: DocumentId, document: &Document) -> Result<Vec<String>> {
    let paths = snapshot.some_paths(id)?;
    // A mail's name as a member is its subject, which is its title too.
    let member = document.member.as_deref().filter(|_| document.sender.is_none()).map(Path::new);
    let files = member.into_iter().chain(paths.iter().map(|path| path.as_path())).filter_map(Path::file_stem);
    let folders = paths.iter().flat_map(|path| path.ancestors().skip(1).take(FOLDERS)).filter_map(Path::file_name);
    Ok(files.chain(folders).map(|name| name.to_string_lossy().into_owned()).collect())
}

/// When a mail was sent, or the time that a file's name, its title or a folder gives.
fn time_of(document: &Document, places: &[String]) -> When {
    let names = places.iter().take(1).chain(&document.title).chain(places.iter().skip(1));
    let mut given = names.map(|name| When::in_text(name)).filter(|when| !when.is_empty());
    document.sent.and_then(When::of_moment).or_else(|| given.next()).unwrap_or_default()
}

/// A phrase of the query that names documents.
struct Name {
    phrase: Phrase,
    documents: Vec<DocumentId>,
    /// How surely it is their name, up to 1.
    confidence: f32,
    /// It is what a long document is called, and not what that is about.
    is_apart: bool,
}

impl Name {
    fn of(index: &Index, query: &str, phrase: Phrase, labels: &BTreeMap<DocumentId, Label>) -> Result<Option<Self>> {
        let is_capitalised = phrase.range.start > 0 && query[phrase.range.clone()].starts_with(char::is_uppercase);
        let is_listed = |label: &Label| {
            label.by_place.start_with(&phrase) || label.by_place.has(&phrase) || label.by_title.has(&phrase)
        };
        if !is_capitalised && phrase.words.len() > 1 && !labels.values().any(is_listed) {
            return Ok(None);
        }
        let mentions = match &phrase.words[..] {
            [word] => index.find(&Pattern::Word(word.clone()))?,
            words => index.find(&Pattern::Phrase { words: words.to_vec(), prefix: false })?,
        };
        let authored = if is_capitalised { index.detail_index()?.by_author(&phrase.words) } else { Vec::new() };
        let mut documents = Vec::new();
        let mut is_apart = false;
        let mut share = share_in(&mentions, labels.keys());
        for (&id, label) in labels {
            let is_mentioned = mentions.documents.contains(id);
            let by_place = label.by_place.has(&phrase)
                || is_mentioned && label.by_place.start_with(&phrase)
                || authored.contains(&id);
            let by_opening =
                is_mentioned && share > MENTIONS.start && opens_with(index, id, &label.document, &phrase, &mentions)?;
            let by_title = label.by_title.has(&phrase) && knob("K_TITLE", 1.0) > 0.0;
            if by_place || by_title || by_opening {
                documents.push(id);
                let apart = by_place
                    || by_opening && knob("K_OPEN_APART", 1.0) > 0.0
                    || by_title && knob("K_TITLE_APART", 0.0) > 0.0;
                is_apart |= apart && label.document.passages >= LONG_DOCUMENT;
            }
        }
        // An author is mentioned most where they are cited.
        share = if authored.is_empty() { share_in(&mentions, &documents) } else { 1.0 };
        let confidence = ((share - MENTIONS.start) / (MENTIONS.end - MENTIONS.start)).min(1.0);
        Ok((confidence > 0.0 && !documents.is_empty()).then_some(Self { phrase, documents, confidence, is_apart }))
    }
}

/// What share of the mentions these documents hold. A name that no text mentions is wholly theirs.
fn share_in<'a>(mentions: &Postings, documents: impl IntoIterator<Item = &'a DocumentId>) -> f32 {
    let held: usize = documents.into_iter().map(|&document| mentions.in_document(document).len()).sum();
    if mentions.list.is_empty() { 1.0 } else { held as f32 / mentions.list.len() as f32 }
}

/// Whether a long document's opening has the phrase as a proper name, as a contract's has its parties.
fn opens_with(
    index: &Index,
    id: DocumentId,
    document: &Document,
    phrase: &Phrase,
    mentions: &Postings,
) -> Result<bool> {
    if document.passages < LONG_DOCUMENT || knob("K_OPEN", 1.0) == 0.0 || document.language == "deu" {
        return Ok(false);
    }
    let first: PassageId = mentions.in_document(id)[0].passage();
    if first.index() >= OPENING_PASSAGES {
        return Ok(false);
    }
    Ok(index.snapshot.passage(first)?.is_some_and(|passage| phrase.is_proper_name_in(passage.own_text())))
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
                names.extend(Name::of(index, text, phrase, &labels)?);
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

        let fit = |id: &DocumentId| named.get(id).unwrap_or(&0.0) + when.fit(&labels[id].when) / 2.0;
        let best_fit = labels.keys().map(fit).fold(0.0, f32::max);
        let mut chosen = DocumentSet::from_iter(labels.keys().copied().filter(|id| fit(id) > 0.8 * best_fit));
        if labels.values().any(|label| label.document.sent.is_some()) {
            chosen.add(&index.documents_from(&when)?);
        }

        let apart = names.iter().filter(|name| name.is_apart && name.confidence >= 0.5);
        let mut places = Vec::from_iter(apart.map(|name| name.phrase.range.clone()));
        let name = Vec::from_iter(places.iter().map(|place| &text[place.clone()])).join(" ");
        if knob("K_WHEN_APART", 1.0) > 0.0 {
            places.extend(when.places.iter().cloned());
        }
        let rest = rest_of(text, &places);
        let words = places.iter().filter(|_| rest.is_some()).flat_map(|place| words_around(text, place)).collect();
        Ok(Some(Self { named, when, chosen: scope.among(chosen), words, rest, name }))
    }

    pub fn name_fit(&self, document: DocumentId) -> f32 {
        self.named.get(&document).copied().unwrap_or(0.0)
    }

    pub fn time_fit(&self, snapshot: &Snapshot, id: DocumentId, document: &Document) -> Result<f32> {
        if self.when.is_empty() {
            return Ok(0.0);
        }
        Ok(self.when.fit(&time_of(document, &places(snapshot, id, document)?)))
    }

    /// Whether a clause of the query has only words that choose a document.
    pub fn covers(&self, pattern: &Pattern) -> bool {
        match pattern {
            Pattern::Word(word) | Pattern::Typed(word) => self.words.contains(&kindred_text::fold(word)),
            Pattern::Identifier { words, .. } | Pattern::TypedRun(words) => {
                words.iter().all(|word| self.words.contains(word))
            }
            Pattern::OrVariant { written, .. } => self.covers(written),
            _ => false,
        }
    }

    /// The query with less weight on the words that choose a document.
    pub fn reweighted(&self, query: &Query) -> Query {
        let mut query = query.clone();
        for clause in query.clauses.iter_mut().filter(|clause| self.covers(&clause.pattern)) {
            clause.count *= knob("K_NAME_WEIGHT", NAME_WEIGHT);
        }
        query
    }
}

/// The labels of the best documents, and of those whose file's name or authors have a word of the query.
fn labels(
    index: &Index,
    phrases: &[Phrase],
    scope: &Scope,
    best: &[DocumentId],
) -> Result<BTreeMap<DocumentId, Label>> {
    let mut documents = BTreeSet::from_iter(best.iter().copied());
    for phrase in phrases.iter().filter(|phrase| phrase.words.len() == 1) {
        let mut found = index.snapshot.documents_with_name_from(&phrase.words[0], DOCUMENTS_A_WORD + 1)?;
        found.extend(index.detail_index()?.by_author(&phrase.words));
        if found.len() <= DOCUMENTS_A_WORD {
            documents.extend(found.into_iter().filter(|&document| scope.allows(document)));
        }
    }
    let mut labels = BTreeMap::new();
    for id in documents {
        labels.extend(Label::of(index.snapshot, id)?.map(|label| (id, label)));
    }
    Ok(labels)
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
