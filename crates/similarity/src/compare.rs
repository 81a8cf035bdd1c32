//! Sets two documents side by side, paragraph by paragraph.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use kindred_store::dot;
use kindred_types::{Change, Code, Comparison, Error, Pair, Result, Span, Subject};
use similar::{Algorithm, DiffOp};
use unicode_segmentation::UnicodeSegmentation;

use crate::Similarity;
use crate::pairing::Pairing;
use crate::paragraphs::{Paragraph, paragraphs, plain_type};
use crate::subject::Loaded;

/// The most text of each side: both are in memory several times over.
const MOST_MIB: usize = 64;
/// With more unpaired paragraphs than this, the stored vectors of their passages stand in for their own.
const EMBEDDED_AFRESH: usize = 24;
/// What a model makes of these tells what a cosine of its means.
const UNRELATED: [&str; 2] =
    ["The glacier retreated during the warm summer.", "Please send the invoice to our accounts office."];

impl Similarity {
    pub async fn compare(&self, a: &Subject, b: &Subject) -> Result<Comparison> {
        let a = self.load_whole(a).await?;
        let b = self.load_whole(b).await?;
        let left = paragraphs(&a.passages);
        let right = paragraphs(&b.passages);
        let keys = |paragraphs: &[Paragraph]| paragraphs.iter().map(Paragraph::key).collect::<Vec<String>>();
        let left_keys = keys(&left);
        let right_keys = keys(&right);
        let mut pairing = Pairing::of_equals(&left_keys, &right_keys);
        pairing.add_by_words(&left_keys, &right_keys);
        let by_meaning = self.pair_by_meaning(&mut pairing, &left, &right).await;
        let gap = |side: &Loaded, ordinal: &str, shown_as: &str| {
            let cause = side.gap.as_ref()?;
            let title = &side.title;
            Some(format!(
                "The {ordinal} document, {title}, was read only in part, so the rest shows as {shown_as}. {cause}"
            ))
        };
        let unpaired = by_meaning.err().map(|error| format!("Reworded paragraphs show as removed and added. {error}"));
        let notices = [gap(&a, "first", "added"), gap(&b, "second", "removed"), unpaired];
        let notice = notices.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        Ok(Comparison { a_title: a.title, b_title: b.title, pairs: in_order(&pairing, &left, &right), notice })
    }

    async fn load_whole(&self, subject: &Subject) -> Result<Loaded> {
        let loaded = self.load(subject, MOST_MIB << 20).await?;
        let refusal =
            format!("{} has over {MOST_MIB} MiB of text, too much to compare. Compare a part of it.", loaded.title);
        if loaded.cut_short { Err(Error::new(Code::TooLarge, refusal)) } else { Ok(loaded) }
    }

    async fn pair_by_meaning(&self, pairing: &mut Pairing, left: &[Paragraph], right: &[Paragraph]) -> Result<()> {
        let (a, b) = pairing.unpaired();
        if a.is_empty() || b.is_empty() {
            return Ok(());
        }
        let unpaired = Vec::from_iter(a.iter().map(|&at| &left[at]).chain(b.iter().map(|&at| &right[at])));
        let texts = unpaired
            .iter()
            .map(|paragraph| (paragraph.text.as_str(), paragraph.stored.filter(|_| unpaired.len() > EMBEDDED_AFRESH)));
        let texts = UNRELATED.map(|text| (text, None)).into_iter().chain(texts).collect();
        let mut unrelated = self.vectors_for(self.models.current_or_default()?, texts).await?;
        let vectors = unrelated.split_off(UNRELATED.len());
        let embedded = Vec::from_iter(unpaired.iter().map(|paragraph| paragraph.text.as_str()).zip(vectors));
        let (a, b) = embedded.split_at(a.len());
        tokio::task::block_in_place(|| pairing.add_by_meaning(a, b, dot(&unrelated[0], &unrelated[1])));
        Ok(())
    }
}

fn in_order(pairing: &Pairing, left: &[Paragraph], right: &[Paragraph]) -> Vec<Pair> {
    // What is not part of the longest run that both have in the same order has moved.
    let by_b: Vec<usize> = pairing.of_b.iter().flatten().copied().collect();
    let mut by_a = by_b.clone();
    by_a.sort_unstable();
    let kept = similar::capture_diff_slices(Algorithm::Myers, &by_a, &by_b)
        .into_iter()
        .filter(|step| matches!(step, DiffOp::Equal { .. }));
    let in_place: HashSet<usize> = kept.flat_map(|step| &by_a[step.old_range()]).copied().collect();

    let (mut removed_after, mut before): (HashMap<Option<usize>, Vec<Pair>>, Option<usize>) = Default::default();
    for (at, paragraph) in left.iter().enumerate() {
        match by_a.binary_search(&at) {
            Ok(_) => before = Some(at),
            Err(_) => removed_after
                .entry(before)
                .or_default()
                .push(Pair { a_index: Some(at), ..pair(Some(paragraph), None, false) }),
        }
    }
    let mut pairs = removed_after.remove(&None).unwrap_or_default();
    for (paragraph, &counterpart) in right.iter().zip(&pairing.of_b) {
        let moved = counterpart.is_some_and(|at| !in_place.contains(&at));
        pairs.push(Pair { a_index: counterpart, ..pair(counterpart.map(|at| &left[at]), Some(paragraph), moved) });
        pairs.extend(removed_after.remove(&counterpart).into_iter().flatten());
    }
    pairs
}

fn pair(a: Option<&Paragraph>, b: Option<&Paragraph>, moved: bool) -> Pair {
    let (change, (a_spans, b_spans)) = match (a, b) {
        (Some(a), Some(b)) if a.key() == b.key() => (Change::Same, Default::default()),
        (Some(a), Some(b)) => (Change::Edited, changed_words(&a.text, &b.text)),
        (None, _) => (Change::Added, Default::default()),
        (_, None) => (Change::Removed, Default::default()),
    };
    let text = |side: Option<&Paragraph>| side.map(|it| it.text.clone());
    let page = |side: Option<&Paragraph>| side?.page;
    Pair { a: text(a), b: text(b), change, moved, a_spans, b_spans, a_page: page(a), b_page: page(b), a_index: None }
}

/// The words of two texts, and the steps that turn the old ones into the new.
pub struct WordDiff<'a> {
    pub old: Vec<&'a str>,
    pub new: Vec<&'a str>,
    pub steps: Vec<DiffOp>,
}

impl<'a> WordDiff<'a> {
    pub fn of(a: &'a str, b: &'a str) -> Self {
        let old: Vec<&str> = a.split_word_bounds().collect();
        let new: Vec<&str> = b.split_word_bounds().collect();
        let [old_keys, new_keys] =
            [&old, &new].map(|words| words.iter().map(|word| plain_type(word)).collect::<Vec<String>>());
        let deadline = Instant::now() + Duration::from_millis(200);
        let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, Some(deadline));
        Self { old, new, steps }
    }
}

fn changed_words(a: &str, b: &str) -> (Vec<Span>, Vec<Span>) {
    let WordDiff { old, new, steps } = WordDiff::of(a, b);
    let side = |pieces: &[&str], range: fn(&DiffOp) -> Range<usize>| {
        let of_step = |step: &DiffOp| range(step).zip(std::iter::repeat(!matches!(step, DiffOp::Equal { .. })));
        let words: Vec<(&str, bool)> =
            steps.iter().flat_map(of_step).map(|(at, changed)| (pieces[at], changed)).collect();
        // A space is marked only between two changed words, where it joins their marks.
        let is_changed = |at: usize| words.get(at).is_some_and(|&(text, changed)| changed && !text.trim().is_empty());
        let marked: Vec<(&str, bool)> = (0..words.len())
            .map(|at| {
                (
                    words[at].0,
                    is_changed(at)
                        || words[at].0.trim().is_empty() && is_changed(at.wrapping_sub(1)) && is_changed(at + 1),
                )
            })
            .collect();
        marked
            .chunk_by(|a, b| a.1 == b.1)
            .map(|run| Span { text: run.iter().map(|(text, _)| *text).collect(), word: run[0].1, ..Span::default() })
            .collect()
    };
    (side(&old, DiffOp::old_range), side(&new, DiffOp::new_range))
}

#[cfg(test)]
pub mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub fn compared(a: &[String], b: &[String]) -> Vec<Pair> {
        let paragraphs = |texts: &[String]| {
            texts.iter().map(|text| Paragraph { text: text.clone(), page: None, stored: None }).collect::<Vec<_>>()
        };
        let mut pairing = Pairing::of_equals(a, b);
        pairing.add_by_words(a, b);
        in_order(&pairing, &paragraphs(a), &paragraphs(b))
    }

    #[test]
    fn a_changed_amount_or_a_new_not_is_marked() {
        let a = ["Pets may be kept.", "The rent is 1,900.50 euros."];
        let b = ["The rent is 1,900.05 euros.", "Pets may not be kept."];
        let pairs = compared(&a.map(String::from), &b.map(String::from));
        let marked =
            |spans: &[Span]| spans.iter().filter(|span| span.word).map(|span| span.text.clone()).collect::<Vec<_>>();
        assert_eq!(
            (marked(&pairs[0].a_spans), marked(&pairs[0].b_spans)),
            (vec!["1,900.50".into()], vec!["1,900.05".into()])
        );
        assert_eq!((pairs[1].change, marked(&pairs[1].b_spans)), (Change::Edited, vec!["not".into()]));
        assert!(pairs[0].moved != pairs[1].moved);
    }

    proptest! {
            #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
            #[test]
            fn every_paragraph_is_in_one_pair_and_only_equals_are_the_same(
                a in prop::collection::vec("(rent|keys|not|9|90)( (rent|keys|not|9|90)){0,3}", 0..10),
                b in prop::collection::vec("(rent|keys|not|9|90)( (rent|keys|not|9|90)){0,3}", 0..10),
            ) {
                let pairs = compared(&a, &b);
                let mut left = pairs.iter().filter_map(|pair| pair.a.clone()).collect::<Vec<_>>();
    let mut sorted = a.clone();
                left.sort();
                sorted.sort();
                prop_assert_eq!(left, sorted);
                prop_assert_eq!(pairs.iter().filter_map(|pair| pair.b.clone()).collect::<Vec<_>>(), b);
                for pair in pairs {
                    prop_assert_eq!(pair.change == Change::Same, pair.a == pair.b);
                    let joined: String = pair.b_spans.iter().map(|span| span.text.as_str()).collect();
                    prop_assert!(pair.change != Change::Edited || Some(joined) == pair.b);
                }
            }
        }
}
