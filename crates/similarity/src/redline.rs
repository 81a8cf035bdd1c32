//! A comparison as one text with tracked changes: accepting them all gives B, and rejecting them all gives A.

use kindred_types::{Change, Comparison, Pair};
use similar::DiffOp;

use crate::compare::WordDiff;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Revision {
    Kept,
    Deleted,
    Inserted,
}

/// A paragraph of a redline.
#[derive(Debug)]
pub struct Revised {
    /// What became of the paragraph as a whole.
    pub revision: Revision,
    pub runs: Vec<(Revision, String)>,
}

/// A paragraph that moved is deleted where A has it, and inserted where B has it.
pub fn redline(comparison: &Comparison) -> Vec<Revised> {
    let stays = |pair: &Pair| pair.a.is_some() && pair.b.is_some() && !pair.moved;
    let whole = |revision: Revision, text: &str| Revised { revision, runs: vec![(revision, text.to_owned())] };
    let mut of_a: Vec<&Pair> = comparison.pairs.iter().filter(|pair| pair.a.is_some()).collect();
    of_a.sort_by_key(|pair| pair.a_index);
    let mut gaps = of_a.split(|pair| stays(pair));
    let mut next_gap = || {
        let gone = gaps.next().into_iter().flatten().filter_map(|pair| pair.a.as_deref());
        gone.map(|text| whole(Revision::Deleted, text)).collect::<Vec<Revised>>()
    };

    let mut paragraphs = next_gap();
    for pair in &comparison.pairs {
        let Some(b) = &pair.b else { continue };
        if !stays(pair) {
            paragraphs.push(whole(Revision::Inserted, b));
            continue;
        }
        paragraphs.push(match &pair.a {
            Some(a) if pair.change == Change::Edited => Revised { revision: Revision::Kept, runs: edits(a, b) },
            _ => whole(Revision::Kept, b),
        });
        paragraphs.extend(next_gap());
    }
    paragraphs
}

fn edits(a: &str, b: &str) -> Vec<(Revision, String)> {
    let WordDiff { old, new, steps } = WordDiff::of(a, b);
    // A space between two changes is changed with them, so that a phrase is replaced as one.
    let is_kept = |at: usize, step: &DiffOp| {
        let is_inner_space = at > 0 && at + 1 < steps.len() && new[step.new_range()].concat().trim().is_empty();
        matches!(step, DiffOp::Equal { .. }) && !is_inner_space
    };
    let marked: Vec<(bool, &DiffOp)> = steps.iter().enumerate().map(|(at, step)| (is_kept(at, step), step)).collect();
    let runs = marked.chunk_by(|one, next| one.0 == next.0).flat_map(|run| {
        let before: String = run.iter().map(|(_, step)| old[step.old_range()].concat()).collect();
        let after: String = run.iter().map(|(_, step)| new[step.new_range()].concat()).collect();
        match run[0].0 {
            true => vec![(Revision::Kept, after)],
            false => vec![(Revision::Deleted, before), (Revision::Inserted, after)],
        }
    });
    runs.filter(|(_, text)| !text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::compare::tests::compared;

    #[test]
    fn a_phrase_is_replaced_as_one() {
        let runs = edits("Pay within thirty days.", "Pay within two weeks.");
        let expected = [
            (Revision::Kept, "Pay within "),
            (Revision::Deleted, "thirty days"),
            (Revision::Inserted, "two weeks"),
            (Revision::Kept, "."),
        ];
        assert_eq!(runs, expected.map(|(revision, text)| (revision, text.to_owned())));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn rejecting_all_gives_a_and_accepting_all_gives_b(
            a in prop::collection::vec("(rent|keys|not|9)( (rent|keys|not|9)){0,3}", 0..10),
            b in prop::collection::vec("(rent|keys|not|9)( (rent|keys|not|9)){0,3}", 0..10),
        ) {
            let pairs = compared(&a, &b);
            let paragraphs = redline(&Comparison { a_title: String::new(), b_title: String::new(), pairs, notice: None });
            let without = |dropped: Revision| -> Vec<String> {
                let left = paragraphs.iter().filter(|paragraph| paragraph.revision != dropped);
                left.map(|it| it.runs.iter().filter(|run| run.0 != dropped).map(|run| run.1.as_str()).collect()).collect()
            };
            prop_assert_eq!(without(Revision::Inserted), a);
            prop_assert_eq!(without(Revision::Deleted), b);
        }
    }
}
