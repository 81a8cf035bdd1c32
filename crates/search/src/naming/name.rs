//! Judges whether a few words of a query are the name of some documents.

use std::collections::BTreeMap;
use std::ops::Range;

use kindred_store::Document;
use kindred_text::{Pattern, Phrase, is_stop_word};
use kindred_types::{DocumentId, Passage, PassageId, Result};

use super::label::Label;
use crate::index::Index;
use crate::postings::Postings;

/// Words name the documents that are called by them as far as those hold most of their mentions in the library.
/// "Boeing" does, and the "bank" of `Bank hours.txt` does not. These shares count as not at all, and as fully.
const MENTIONS: Range<f32> = 0.3..0.7;
/// A title or an opening also tells a document's subject, which others share. So more of the mentions must be there.
const MENTIONS_OF_A_TITLE: Range<f32> = 0.6..0.9;
/// What is left of their weight where words are a document's subject: they are in its title alone, or are no proper name.
const SUBJECT: f32 = 0.3;
/// How many passages tell whether words are written with capitals.
const SAMPLED_MENTIONS: usize = 8;
/// A name in a document's first few passages is one that it is called by.
const OPENING_PASSAGES: u32 = 3;
/// The language in which a capital letter does not tell a name.
const CAPITALISES_NOUNS: &str = "deu";
/// In a shorter document there is little to choose from, and its name is its subject.
const LONG_DOCUMENT: u32 = 12;

/// A phrase of the query that names documents.
pub struct Name {
    pub phrase: Phrase,
    pub documents: Vec<DocumentId>,
    /// How surely it is their name, up to 1.
    pub confidence: f32,
    /// It is what a long document is called, and not what that is about.
    pub is_apart: bool,
}

impl Name {
    pub fn of(index: &Index, phrase: Phrase, labels: &BTreeMap<DocumentId, Label>) -> Result<Option<Self>> {
        let authored = if phrase.is_capitalised { index.detail_index()?.by_author(&phrase.words) } else { Vec::new() };
        if phrase.words.len() > 1 && authored.is_empty() && !may_name_any(index, &phrase, labels)? {
            return Ok(None);
        }
        let mentions = match &phrase.words[..] {
            [word] => index.find(&Pattern::Word(word.clone()))?,
            words => index.find(&Pattern::Phrase { words: words.to_vec(), prefix: false })?,
        };
        let mut by_place = Vec::new();
        let mut by_opening = Vec::new();
        let mut by_title = Vec::new();
        let may_open = share_in(&mentions, labels.keys()) > MENTIONS_OF_A_TITLE.start;
        for (&id, label) in labels {
            let is_mentioned = mentions.documents.contains(id);
            if label.by_place.has(&phrase)
                || is_mentioned && label.by_place.start_with(&phrase)
                || authored.contains(&id)
            {
                by_place.push(id);
            } else if is_mentioned && may_open && opens_with(index, id, &label.document, &phrase, &mentions)? {
                by_opening.push(id);
            } else if is_mentioned && label.document.passages >= LONG_DOCUMENT && label.by_title.has(&phrase) {
                by_title.push(id);
            }
        }
        let needed = if by_place.is_empty() { MENTIONS_OF_A_TITLE } else { MENTIONS };
        let called_so = [by_place, by_opening].concat();
        let documents = [&called_so[..], &by_title].concat();
        // An author is mentioned most where they are cited.
        let share = if authored.is_empty() { share_in(&mentions, &documents) } else { 1.0 };
        let confidence = ((share - needed.start) / (needed.end - needed.start)).min(1.0);
        if confidence <= 0.0 || documents.is_empty() {
            return Ok(None);
        }
        let Some(first) = called_so.first().map(|id| &labels[id].document) else {
            return Ok(Some(Self { phrase, documents, confidence: SUBJECT * confidence, is_apart: false }));
        };
        let is_proper = !authored.is_empty() || is_proper_name(index, &phrase, &mentions, &first.language)?;
        let is_apart = is_proper && called_so.iter().any(|id| labels[id].document.passages >= LONG_DOCUMENT);
        Ok(Some(Self {
            phrase,
            documents,
            confidence: if is_proper { confidence } else { SUBJECT * confidence },
            is_apart,
        }))
    }
}

/// Whether the asker or most of the library's texts write it with capitals. One that no text mentions is a name.
fn is_proper_name(index: &Index, phrase: &Phrase, mentions: &Postings, language: &str) -> Result<bool> {
    if language == CAPITALISES_NOUNS && phrase.words.len() == 1 {
        return Ok(mentions.list.is_empty());
    }
    if phrase.is_capitalised {
        return Ok(true);
    }
    let mut capitalised = Vec::new();
    for mention in mentions.list.iter().step_by(mentions.list.len().div_ceil(SAMPLED_MENTIONS).max(1)) {
        let text = index.snapshot.passage(mention.passage())?.map(|passage| passage.text).unwrap_or_default();
        capitalised.extend(phrase.capitals_in(&text));
    }
    let small = capitalised.iter().filter(|&&has_capitals| !has_capitals).count();
    Ok(mentions.list.is_empty() || 2 * small < capitalised.len())
}

/// Whether any document could be called by a phrase of several words. Where none could, the phrase's own lookup is
/// spared, which in a large library costs more than those of its words.
fn may_name_any(index: &Index, phrase: &Phrase, labels: &BTreeMap<DocumentId, Label>) -> Result<bool> {
    if labels.values().any(|label| label.by_place.start_with(phrase) || label.by_place.has(phrase)) {
        return Ok(true);
    }
    let mut long = Vec::from_iter(labels.iter().filter(|(_, label)| label.document.passages >= LONG_DOCUMENT));
    if phrase.is_capitalised {
        return Ok(!long.is_empty());
    }
    for word in phrase.words.iter().filter(|word| !is_stop_word(word)) {
        let mentions = index.find(&Pattern::Word(word.clone()))?;
        long.retain(|&(&id, _)| first_in_opening(&mentions, id).is_some());
    }
    for (&id, label) in long {
        let opening = index.snapshot.passages(PassageId::new(id, 0), OPENING_PASSAGES)?;
        if label.by_title.has(phrase) || opening.iter().any(|passage| has_as_proper_name(passage, phrase)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_as_proper_name(passage: &Passage, phrase: &Phrase) -> bool {
    phrase.capitals_in(passage.own_text()).contains(&true)
}

fn first_in_opening(mentions: &Postings, document: DocumentId) -> Option<PassageId> {
    mentions.in_document(document).first().map(|first| first.passage()).filter(|first| first.index() < OPENING_PASSAGES)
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
    if document.passages < LONG_DOCUMENT || document.language == CAPITALISES_NOUNS {
        return Ok(false);
    }
    let Some(first) = first_in_opening(mentions, id) else { return Ok(false) };
    if phrase.is_capitalised && phrase.words.len() > 1 {
        return Ok(true);
    }
    Ok(index.snapshot.passage(first)?.is_some_and(|passage| has_as_proper_name(&passage, phrase)))
}
