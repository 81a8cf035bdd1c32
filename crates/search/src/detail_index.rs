//! Finds documents by their details, which their text need not hold: "Karpukhin 2020", a note's alias, a DOI.

use std::collections::{BTreeSet, HashMap};

use kindred_store::Snapshot;
use kindred_text::{is_stop_word, tokens};
use kindred_types::{DocumentId, Field, Result};

use crate::names::Described;

/// A longer query is no description of a document.
const MOST_WORDS: usize = 32;

/// One value of a field, with the number of its words.
struct Value {
    field: Field,
    words: usize,
    /// The documents that have it, and whether it is their first of the field.
    holders: Vec<(DocumentId, bool)>,
}

/// A document's value that holds words of a query, with one bit for each of those.
struct Match<'a> {
    document: DocumentId,
    value: &'a Value,
    is_first: bool,
    bits: u32,
}

/// An inverted index of the library's details.
#[derive(Default)]
pub struct DetailIndex {
    values: Vec<Value>,
    by_word: HashMap<String, Vec<usize>>,
    /// The text of the last value, which the next document often has too.
    last_text: String,
}

/// The words of a text, without those that any citation has.
pub fn words(text: &str) -> BTreeSet<String> {
    let words = tokens(text).into_iter().map(|token| token.word);
    words.filter(|word| !is_stop_word(word) && !["et", "al", "doi"].contains(&word.as_str())).collect()
}

impl DetailIndex {
    pub fn read(snapshot: &Snapshot) -> Result<Self> {
        let mut all = Self::default();
        snapshot.descriptions(|document, field, text, is_first| {
            let holder = (document, is_first);
            all.add(field, if field == Field::Date { text.get(..4).unwrap_or(text) } else { text }, holder);
            // A preprint is cited by the year that it came out, whichever version the file is.
            if field == Field::Arxiv
                && text.find('.') == Some(4)
                && let Some(year) = text.get(..2)
            {
                all.add(Field::Date, &format!("20{year}"), holder);
            }
        })?;
        Ok(all)
    }

    fn add(&mut self, field: Field, text: &str, holder: (DocumentId, bool)) {
        if let Some(last) = self.values.last_mut().filter(|last| last.field == field && self.last_text == text) {
            return last.holders.push(holder);
        }
        text.clone_into(&mut self.last_text);
        let words = words(text);
        let place = self.values.len();
        self.values.push(Value { field, words: words.len(), holders: vec![holder] });
        words.into_iter().for_each(|word| self.by_word.entry(word).or_default().push(place));
    }

    /// The places of the values that hold a word, in order.
    fn values_with(&self, word: &str) -> &[usize] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    /// The documents that have an author with all of these words in the name.
    pub fn by_author(&self, words: &[String]) -> Vec<DocumentId> {
        let has_all = |place: &&usize| words.iter().all(|word| self.values_with(word).binary_search(place).is_ok());
        let places = words.first().map_or(&[][..], |word| self.values_with(word)).iter().filter(has_all);
        let authors = places.map(|&place| &self.values[place]).filter(|value| value.field == Field::Author);
        authors.flat_map(|value| &value.holders).map(|&(document, _)| document).collect()
    }

    /// The documents that the query describes, with how surely each is what the user means.
    pub fn find(&self, query: &str) -> Vec<(DocumentId, Described)> {
        let wanted = words(query);
        if wanted.len() > MOST_WORDS {
            return Vec::new();
        }
        let mut held: HashMap<usize, u32> = HashMap::new();
        for (word, bit) in wanted.iter().zip(0..) {
            self.values_with(word).iter().for_each(|&place| *held.entry(place).or_default() |= 1 << bit);
        }
        let mut matches = Vec::new();
        for (value, bits) in held.into_iter().map(|(place, bits)| (&self.values[place], bits)) {
            matches.extend(value.holders.iter().map(|&(document, is_first)| Match { document, value, is_first, bits }));
        }
        matches.sort_unstable_by_key(|found| found.document);
        let by_document = matches.chunk_by(|a, b| a.document == b.document);
        let mut found =
            Vec::from_iter(by_document.filter_map(|own| Some((own[0].document, described(own, wanted.len())?))));
        found.sort_by(|a, b| b.1.cmp(&a.1).then(b.0.cmp(&a.0)));
        found
    }
}

/// How a query of so many words describes the document that has these matches.
fn described(matches: &[Match], words: usize) -> Option<Described> {
    let count = |field: Field| matches.iter().filter(|found| found.value.field == field).count();
    let is_all = |bits: u32| bits.count_ones() as usize == words;
    let has_all = is_all(matches.iter().fold(0, |all, found| all | found.bits));
    let is_cited = count(Field::Author) > 0 && count(Field::Date) > 0;
    let is_its_name = |Match { value, bits, .. }: &Match| {
        let names = matches!(value.field, Field::Alias | Field::Title | Field::Doi | Field::Arxiv | Field::Isbn);
        names && is_all(*bits) && value.words == words
    };
    let leads = matches.iter().any(|found| found.value.field == Field::Author && found.is_first);
    match has_all {
        _ if count(Field::Date) == matches.len() => None,
        true if is_cited && leads => Some(Described::Citation),
        true if is_cited || matches.iter().any(is_its_name) => Some(Described::Name),
        true => Some(if words == 1 { Described::OneWord } else { Described::Details }),
        false => is_cited.then_some(Described::Details),
    }
}
