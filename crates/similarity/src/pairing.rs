//! Pairs the paragraphs of two documents: first equal ones, then by shared words, then by meaning.

use std::collections::{HashMap, HashSet, VecDeque};

use kindred_store::dot;
use kindred_text::{is_stop_word, tokens};

/// The part of their words, by rarity, that two paragraphs share if one is an edit of the other.
const SHARED_WORDS: f32 = 0.5;
/// How far two paragraphs are from unrelated towards equal in meaning, if one rewords the other.
const SHARED_MEANING: f32 = 0.6;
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

    /// `a` and `b` are vectors for what `unpaired` gave. `unrelated` is the model's cosine for texts with nothing in
    /// common.
    pub fn add_by_meaning(&mut self, a: &[Vec<f32>], b: &[Vec<f32>], unrelated: f32) {
        let (left, right) = self.unpaired();
        let least = unrelated + SHARED_MEANING * (1.0 - unrelated);
        let mut scored = Vec::new();
        for (&b_at, b_vector) in right.iter().zip(b) {
            let near = left.iter().zip(a).map(|(&a_at, a_vector)| (dot(a_vector, b_vector), a_at, b_at));
            scored.extend(near.filter(|(cosine, ..)| *cosine >= least));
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
