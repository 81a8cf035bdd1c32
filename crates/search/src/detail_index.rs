//! Finds documents by their details, which their text need not hold: "Karpukhin 2020", a note's alias, a DOI.

use std::collections::{BTreeSet, HashMap};

use kindred_store::Snapshot;
use kindred_text::{is_stop_word, tokens};
use kindred_types::{DocumentId, Field, Result};

use crate::names::Described;

/// A longer query is no description of a document.
const MOST_WORDS: usize = 32;

/// One value of a field, by its words.
struct Value {
    document: DocumentId,
    field: Field,
    words: usize,
    is_first: bool,
}

/// An inverted index of the library's details.
#[derive(Default)]
pub struct DetailIndex {
    values: Vec<Value>,
    by_word: HashMap<String, Vec<usize>>,
}

/// The words of a text, without those that any citation has.
pub fn words(text: &str) -> BTreeSet<String> {
    let words = tokens(text).into_iter().map(|token| token.word);
    words.filter(|word| !is_stop_word(word) && !["et", "al", "doi"].contains(&word.as_str())).collect()
}

impl DetailIndex {
    pub fn read(snapshot: &Snapshot) -> Result<Self> {
        let mut all = Self::default();
        for (document, field, text, is_first) in snapshot.descriptions()? {
            let words = words(if field == Field::Date { text.get(..4).unwrap_or(&text) } else { &text });
            all.add(Value { document, field, words: words.len(), is_first }, words);
            // A preprint is cited by the year that it came out, whichever version the file is.
            if field == Field::Arxiv
                && text.find('.') == Some(4)
                && let Some(year) = text.get(..2)
            {
                all.add(Value { document, field: Field::Date, words: 1, is_first }, [format!("20{year}")].into());
            }
        }
        Ok(all)
    }

    fn add(&mut self, value: Value, words: BTreeSet<String>) {
        words.into_iter().for_each(|word| self.by_word.entry(word).or_default().push(self.values.len()));
        self.values.push(value);
    }

    /// The documents that have an author with all of these words in the name.
    pub fn by_author(&self, words: &[String]) -> Vec<DocumentId> {
        let holders = |word: &String| self.by_word.get(word).map_or(&[][..], |values| values);
        let has_all = |value: &&usize| words.iter().all(|word| holders(word).binary_search(value).is_ok());
        let values = words.first().map_or(&[][..], holders).iter().filter(has_all).map(|&value| &self.values[value]);
        values.filter(|value| value.field == Field::Author).map(|value| value.document).collect()
    }

    /// The documents that the query describes, with how surely each is what the user means.
    pub fn find(&self, query: &str) -> Vec<(DocumentId, Described)> {
        let wanted = Vec::from_iter(words(query));
        if wanted.len() > MOST_WORDS {
            return Vec::new();
        }
        // For each value, one bit for each word of the query that it holds.
        let mut held: HashMap<usize, u32> = HashMap::new();
        for (word, bit) in wanted.iter().zip(0..) {
            self.by_word.get(word).into_iter().flatten().for_each(|&value| *held.entry(value).or_default() |= 1 << bit);
        }
        let mut by_document: HashMap<DocumentId, Vec<(&Value, u32)>> = HashMap::new();
        for (value, bits) in held.into_iter().map(|(value, bits)| (&self.values[value], bits)) {
            by_document.entry(value.document).or_default().push((value, bits));
        }

        let confidence = |values: &[(&Value, u32)]| {
            let count = |field: Field| values.iter().filter(|(value, _)| value.field == field).count();
            let is_all = |bits: u32| bits.count_ones() as usize == wanted.len();
            let has_all = is_all(values.iter().fold(0, |all, (_, bits)| all | bits));
            let is_cited = count(Field::Author) > 0 && count(Field::Date) > 0;
            let is_its_name = |&(value, bits): &(&Value, u32)| {
                let names =
                    matches!(value.field, Field::Alias | Field::Title | Field::Doi | Field::Arxiv | Field::Isbn);
                names && is_all(bits) && value.words == wanted.len()
            };
            let leads = values.iter().any(|(value, _)| value.field == Field::Author && value.is_first);
            match has_all {
                _ if count(Field::Date) == values.len() => None,
                true if is_cited && leads => Some(Described::Citation),
                true if is_cited || values.iter().any(is_its_name) => Some(Described::Name),
                true => Some(if wanted.len() == 1 { Described::OneWord } else { Described::Details }),
                false => is_cited.then_some(Described::Details),
            }
        };
        let mut found = Vec::from_iter(by_document.iter().filter_map(|(&id, values)| Some((id, confidence(values)?))));
        found.sort_by(|a, b| b.1.cmp(&a.1).then(b.0.cmp(&a.0)));
        found
    }
}
