//! Pairs the paragraphs of two documents: first equal ones, then by shared words, then by meaning.

use std::collections::{HashMap, HashSet, VecDeque};

use kindred_store::dot;
use kindred_text::{is_stop_word, tokens};

use crate::spread;

/// The part of their words, by rarity, that two paragraphs share if one is an edit of the other.
const SHARED_WORDS: f32 = 0.5;
/// How far two paragraphs are from unrelated towards equal in meaning, if one rewords the other.
const SHARED_MEANING: f32 = 0.6;
/// The same for two that share no word but the likes of "on" and "the".
const MEANING_ALONE: f32 = 0.72;
/// Any two clauses of contracts are close in meaning. So a pair must also be this far from the usual towards equal.
const ABOVE_USUAL: f32 = 0.65;
/// The fewest and the most paragraphs of each side that tell what is usual.
const FEWEST_SAMPLED: usize = 3;
const MOST_SAMPLED: usize = 32;
/// A word in more paragraphs than this proposes no pairs, which keeps the work from growing with the square.
const COMMON: usize = 200;

/// For each paragraph of B, its counterpart in A.
pub struct Pairing {
    pub of_b: Vec<Option<usize>>,
    a_taken: Vec<bool>,
}

impl Pairing {
    /// Pairs equal keys. Repeats are paired in their order.
    pub fn of_equals(a: &[String], b: &[String]) -> Self {
        let mut waiting: HashMap<&String, VecDeque<usize>> = HashMap::new();
        a.iter().enumerate().for_each(|(at, key)| waiting.entry(key).or_default().push_back(at));
        let of_b: Vec<Option<usize>> = b.iter().map(|key| waiting.get_mut(key)?.pop_front()).collect();
        let mut a_taken = vec![false; a.len()];
        of_b.iter().flatten().for_each(|&at| a_taken[at] = true);
        Self { of_b, a_taken }
    }

    /// The paragraphs of A and of B that have no counterpart yet.
    pub fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        (
            (0..self.a_taken.len()).filter(|&at| !self.a_taken[at]).collect(),
            (0..self.of_b.len()).filter(|&at| self.of_b[at].is_none()).collect(),
        )
    }

    pub fn add_by_words(&mut self, a: &[String], b: &[String]) {
        let words = |text: &String| -> HashSet<String> { tokens(text).into_iter().map(|token| token.word).collect() };
        let (left, right) = self.unpaired();
        let (left, right): (HashMap<usize, _>, HashMap<usize, _>) = (
            left.into_iter().map(|at| (at, words(&a[at]))).collect(),
            right.into_iter().map(|at| (at, words(&b[at]))).collect(),
        );
        let mut holders: HashMap<&String, Vec<usize>> = HashMap::new();
        left.iter().for_each(|(&at, words)| words.iter().for_each(|word| holders.entry(word).or_default().push(at)));
        let worth = |word: &String| {
            if is_stop_word(word) { 0.2 } else { 1.0 / (holders.get(word).map_or(1, Vec::len) as f32).powf(0.25) }
        };
        let totals: HashMap<usize, f32> = left.iter().map(|(&at, words)| (at, words.iter().map(worth).sum())).collect();

        let mut scored = Vec::new();
        for (&b_at, words) in &right {
            let mut shared: HashMap<usize, f32> = HashMap::new();
            let mut b_total: f32 = 0.0;
            let mut common = Vec::new();
            for word in words {
                b_total += worth(word);
                match holders.get(word) {
                    Some(holders) if holders.len() > COMMON => common.push(word),
                    holders => {
                        holders.into_iter().flatten().for_each(|&a_at| *shared.entry(a_at).or_default() += worth(word))
                    }
                }
            }
            for (a_at, rare) in shared {
                let all = rare
                    + common.iter().filter(|word| left[&a_at].contains(**word)).map(|word| worth(word)).sum::<f32>();
                scored.extend(
                    Some((2.0 * all / (b_total + totals[&a_at]), a_at, b_at))
                        .filter(|(score, ..)| *score >= SHARED_WORDS),
                );
            }
        }
        self.add_best(scored);
    }

    /// `a` and `b` have the text and the vector of what `unpaired` gave. `unrelated` is the model's cosine for texts with
    /// nothing in common.
    pub fn add_by_meaning(&mut self, a: &[(&str, Vec<f32>)], b: &[(&str, Vec<f32>)], unrelated: f32) {
        let (left, right) = self.unpaired();
        let towards_equal = |from: f32, part: f32| from + part * (1.0 - from);
        let above_usual = usual_cosine(a, b).map_or(f32::MIN, |usual| towards_equal(usual, ABOVE_USUAL));
        let least = towards_equal(unrelated, SHARED_MEANING).max(above_usual);
        let least_without_words = towards_equal(unrelated, MEANING_ALONE);
        let mut scored = Vec::new();
        for (&b_at, (b_text, b_vector)) in right.iter().zip(b) {
            for (&a_at, (a_text, a_vector)) in left.iter().zip(a) {
                let cosine = dot(a_vector, b_vector);
                if cosine >= least && (cosine >= least_without_words || share_a_word(a_text, b_text)) {
                    scored.push((cosine, a_at, b_at));
                }
            }
        }
        self.add_best(scored);
    }

    /// Takes the best pairs first, and of equally good ones those that stand nearest to each other.
    fn add_best(&mut self, mut scored: Vec<(f32, usize, usize)>) {
        scored.sort_by_key(|&(score, a, b)| (std::cmp::Reverse((score * 1e4).round() as i32), a.abs_diff(b), a, b));
        for (_, a, b) in scored {
            if !self.a_taken[a] && self.of_b[b].is_none() {
                (self.a_taken[a], self.of_b[b]) = (true, Some(a));
            }
        }
    }
}

/// The median cosine between paragraphs of the two sides, most of which are no pairs.
fn usual_cosine(a: &[(&str, Vec<f32>)], b: &[(&str, Vec<f32>)]) -> Option<f32> {
    if a.len().min(b.len()) < FEWEST_SAMPLED {
        return None;
    }
    let with_b = |left: usize| spread(b.len(), MOST_SAMPLED).map(move |right| dot(&a[left].1, &b[right].1));
    let mut cosines = Vec::from_iter(spread(a.len(), MOST_SAMPLED).flat_map(with_b));
    cosines.sort_unstable_by(f32::total_cmp);
    Some(cosines[cosines.len() / 2])
}

fn share_a_word(a: &str, b: &str) -> bool {
    let words = |text| tokens(text).into_iter().map(|token| token.word).filter(|word| !is_stop_word(word));
    let of_a: HashSet<String> = words(a).collect();
    words(b).any(|word| of_a.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each side's paragraph `n` has the cosine `paired[n]` with the other side's, and `usual` with the rest.
    fn pairs(texts: [&'static str; 2], paired: &[f32], usual: f32) -> Vec<Option<usize>> {
        let count = paired.len();
        let side = |side: usize| {
            let vector = |at: usize| {
                let mut vector = vec![0.0; 1 + 3 * count];
                vector[0] = usual.sqrt();
                vector[1 + 3 * at] = (paired[at] - usual).sqrt();
                vector[2 + 3 * at + side] = (1.0 - paired[at]).sqrt();
                (texts[side], vector)
            };
            Vec::from_iter((0..count).map(vector))
        };
        let mut pairing = Pairing { of_b: vec![None; count], a_taken: vec![false; count] };
        pairing.add_by_meaning(&side(0), &side(1), 0.0);
        pairing.of_b
    }

    #[test]
    fn paragraphs_that_share_only_small_words_must_be_closer_in_meaning() {
        let apart = ["Rent is due on the first of May.", "Bins go on the left of the gate."];
        assert_eq!(pairs(apart, &[0.65, 0.8], 0.0), [None, Some(1)]);
        assert_eq!(pairs(["Rent is due monthly.", "Pay the rent by the first."], &[0.65], 0.0), [Some(0)]);
    }

    #[test]
    fn a_pair_stands_out_from_paragraphs_that_are_all_alike() {
        let texts = ["The parties agree.", "The parties part."];
        assert_eq!(pairs(texts, &[0.7, 0.9, 0.7], 0.62), [None, Some(1), None]);
    }
}
