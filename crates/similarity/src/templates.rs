//! Tells the versions of one document from different documents that were filled in from one template.
//!
//! An author who revises a text replaces ordinary words. One who fills in a template replaces names, places and
//! amounts.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use kindred_text::{fingerprint, is_stop_word};
use unicode_segmentation::UnicodeSegmentation;

/// How many names must have been replaced, or else how many names and numbers. A new rent and date make a version.
const FEWEST_NAMES: usize = 2;
const FEWEST_PARTICULARS: usize = 4;
/// A text is set against this many of the documents before it, which keeps a template of thousands linear in time.
const MOST_COMPARED: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Plain,
    Capitalised,
    Number,
}

/// The hash of a word in lower case, and how it was written.
type Word = (u32, Shape);
/// How much more often one text has each word than another, where that is not zero, in the order of the words.
type Difference = Vec<(Word, i32)>;

/// Texts that share most of their words. Each is kept only as its difference from the first, which is short.
#[derive(Default)]
pub struct Related {
    first: Option<Difference>,
    /// With each text, the set of those that could be its versions.
    texts: Vec<(Difference, usize)>,
    /// A word that is also written in lower case is no name, though it may open a sentence.
    in_lower_case: HashSet<u32>,
}

/// Texts by their indexes.
#[derive(Debug, PartialEq, Eq)]
pub struct Sorted {
    /// The versions of each document.
    pub documents: Vec<Vec<usize>>,
    /// The texts of those documents that differ from another mainly in names, places and amounts.
    pub alike: Vec<usize>,
}

impl Related {
    /// Only texts with the same `family` can be versions of each other.
    pub fn add<'a>(&mut self, passages: impl Iterator<Item = &'a str>, family: usize) {
        let mut counts: BTreeMap<Word, i32> = BTreeMap::new();
        for written in passages.flat_map(str::unicode_words) {
            let lower = written.to_lowercase();
            let hash = fingerprint(lower.as_bytes());
            let shape = if written.contains(char::is_numeric) {
                Shape::Number
            } else if written.starts_with(char::is_uppercase) && !is_stop_word(&lower) {
                Shape::Capitalised
            } else {
                self.in_lower_case.insert(hash);
                Shape::Plain
            };
            *counts.entry((hash, shape)).or_default() += 1;
        }
        let counts = Vec::from_iter(counts);
        let first = self.first.get_or_insert_with(|| counts.clone());
        self.texts.push((subtract(&counts, first), family));
    }

    /// Each text joins the nearest document that it could be a version of, or else starts one.
    pub fn sort(&self) -> Sorted {
        let mut documents: Vec<Vec<usize>> = Vec::new();
        let mut is_alike: Vec<bool> = Vec::new();
        for (at, (text, family)) in self.texts.iter().enumerate() {
            let mut nearest = None;
            let mut alike = Vec::new();
            for (document, versions) in documents.iter().enumerate().rev().take(MOST_COMPARED) {
                let (other, other_family) = &self.texts[versions[0]];
                let difference = subtract(text, other);
                if self.is_in_particulars(&difference) {
                    alike.push(document);
                } else if family == other_family && nearest.is_none_or(|(distance, _)| difference.len() < distance) {
                    nearest = Some((difference.len(), document));
                }
            }
            if let Some((_, document)) = nearest {
                documents[document].push(at);
                continue;
            }
            documents.push(vec![at]);
            is_alike.push(!alike.is_empty());
            alike.into_iter().for_each(|document| is_alike[document] = true);
        }
        let alike = documents.iter().zip(is_alike).filter(|(_, is_alike)| *is_alike).flat_map(|(versions, _)| versions);
        Sorted { alike: alike.copied().collect(), documents }
    }

    /// Only what was replaced counts: a clause that one side merely adds fits a version and a template alike.
    fn is_in_particulars(&self, difference: &Difference) -> bool {
        let shape = |&(hash, shape): &Word| match shape {
            Shape::Capitalised if self.in_lower_case.contains(&hash) => Shape::Plain,
            shape => shape,
        };
        let replaced = |wanted: Shape| {
            let of_shape = difference.iter().filter(|(word, _)| shape(word) == wanted);
            let gained = of_shape.clone().filter(|(_, count)| *count > 0).count();
            gained.min(of_shape.count() - gained)
        };
        let names = replaced(Shape::Capitalised);
        let particulars = names + replaced(Shape::Number);
        (names >= FEWEST_NAMES || particulars >= FEWEST_PARTICULARS) && particulars > replaced(Shape::Plain)
    }
}

fn subtract(mut a: &[(Word, i32)], mut b: &[(Word, i32)]) -> Difference {
    let mut difference = Vec::new();
    while let (Some(&(left, more)), Some(&(right, less))) = (a.first(), b.first()) {
        let order = left.cmp(&right);
        match order {
            Ordering::Less => difference.push((left, more)),
            Ordering::Greater => difference.push((right, -less)),
            Ordering::Equal => difference.extend((more != less).then_some((left, more - less))),
        }
        a = &a[usize::from(order.is_le())..];
        b = &b[usize::from(order.is_ge())..];
    }
    difference.extend(a.iter().copied().chain(b.iter().map(|&(word, count)| (word, -count))));
    difference
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lease(tenant: &str, street: &str, rent: u32, clause: &str) -> String {
        format!("{tenant} rents the flat at {street} for {rent} euros a month. {clause} Signed by {tenant}.")
    }

    fn sorted(texts: &[String]) -> Sorted {
        let mut related = Related::default();
        texts.iter().for_each(|text| related.add([text.as_str()].into_iter(), 0));
        related.sort()
    }

    #[test]
    fn other_tenants_are_alike_and_a_draft_stays_with_its_own() {
        let texts = [
            lease("Ada Byron", "4 Elm Road", 900, "Pets are allowed."),
            lease("Tomas Berg", "17 Quay Street", 1150, "Pets are allowed."),
            lease("Ines Moreau", "9 Mill Lane", 780, "Pets are allowed. The garden is shared with the flat above."),
            lease("Tomas Berg", "17 Quay Street", 1200, "No animals may be kept."),
        ];
        assert_eq!(sorted(&texts), Sorted { documents: vec![vec![0], vec![1, 3], vec![2]], alike: vec![0, 1, 3, 2] });
    }

    #[test]
    fn a_new_amount_and_date_or_a_rewritten_clause_make_a_version() {
        let texts = [
            lease("Ada Byron", "4 Elm Road", 900, "It starts on 1 March. Disputes go before a court in Leeds."),
            lease("Ada Byron", "4 Elm Road", 950, "It starts on 15 April. Disputes go before a court in Leeds."),
            lease("Ada Byron", "4 Elm Road", 900, "It starts on 1 March. Both sides accept mediation at York."),
        ];
        assert_eq!(sorted(&texts), Sorted { documents: vec![vec![0, 1, 2]], alike: Vec::new() });
    }
}
