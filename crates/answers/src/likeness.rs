//! How like two passages are: by meaning, and by TF-IDF of their words and pairs of words.
//!
//! Both are taken against the candidates of one column, so what all of those share counts for nothing. That also makes
//! the cosines of different models comparable.

use std::collections::HashMap;

use kindred_store::dot;
use kindred_text::{fingerprint, tokens};
use kindred_types::to_unit_length;

/// The part of likeness that goes by wording. Its cosines are smaller than those of meaning.
const WORDING: f32 = 0.75;

/// A passage as it is kept between two lessons.
pub struct Profile {
    pub vector: Option<Vec<f32>>,
    /// The hash of each term, with its damped frequency.
    terms: Vec<(u32, f32)>,
}

impl Profile {
    pub fn new(text: &str, vector: Option<Vec<f32>>) -> Self {
        let words = Vec::from_iter(tokens(text).iter().map(|token| fingerprint(token.word.as_bytes())));
        let pairs = words.windows(2).map(|pair| pair[0].rotate_left(11).wrapping_mul(31) ^ pair[1]);
        let mut all = Vec::from_iter(words.iter().copied().chain(pairs));
        all.sort_unstable();
        let terms = all.chunk_by(|a, b| a == b).map(|same| (same[0], 1.0 + (same.len() as f32).ln())).collect();
        Self { vector, terms }
    }
}

/// A passage among those of a column. The dot product of two is their likeness, which is 1 for equal ones.
pub struct Point {
    /// Empty without a vector.
    meaning: Vec<f32>,
    /// By the terms' numbers in the column.
    wording: Vec<(u32, f32)>,
}

/// One for each profile.
pub fn points(profiles: &[&Profile]) -> Vec<Point> {
    let mut numbers: HashMap<u32, u32> = HashMap::new();
    let mut number = |&(term, frequency): &(u32, f32)| {
        let next = numbers.len() as u32;
        (*numbers.entry(term).or_insert(next), frequency)
    };
    let wordings = Vec::from_iter(profiles.iter().map(|profile| Vec::from_iter(profile.terms.iter().map(&mut number))));
    let mut holders = vec![0.0_f32; numbers.len()];
    wordings.iter().flatten().for_each(|&(term, _)| holders[term as usize] += 1.0);
    let idf = Vec::from_iter(holders.iter().map(|holders| (profiles.len() as f32 / holders).ln_1p()));

    let vectors = Vec::from_iter(profiles.iter().filter_map(|profile| profile.vector.as_ref()));
    let mut centre = Vec::new();
    vectors.iter().for_each(|vector| add(&mut centre, vector, 1.0 / vectors.len() as f32));

    let point = |(profile, mut wording): (&&Profile, Vec<(u32, f32)>)| {
        wording.iter_mut().for_each(|(term, weight)| *weight *= idf[*term as usize]);
        let length = wording.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        wording.iter_mut().for_each(|(_, weight)| *weight /= length);
        let mut meaning =
            Vec::from_iter(profile.vector.iter().flatten().zip(&centre).map(|(value, mean)| value - mean));
        if !to_unit_length(&mut meaning) {
            meaning.clear();
        }
        Point { meaning, wording }
    };
    profiles.iter().zip(wordings).map(point).collect()
}

/// A weighted sum of points, with which a point is compared to all of them at once.
#[derive(Default)]
pub struct Sum {
    meaning: Vec<f32>,
    wording: Vec<f32>,
    pub weight: f32,
}

impl Sum {
    /// A negative weight takes a point out again.
    pub fn add(&mut self, point: &Point, weight: f32) {
        add(&mut self.meaning, &point.meaning, weight);
        for &(term, value) in &point.wording {
            self.wording.resize(self.wording.len().max(term as usize + 1), 0.0);
            self.wording[term as usize] += weight * value;
        }
        self.weight += weight;
    }

    /// The weighted sum of the point's likeness to each.
    pub fn likeness(&self, point: &Point) -> f32 {
        let has_vectors = !point.meaning.is_empty() && !self.meaning.is_empty();
        let meaning = if has_vectors { dot(&self.meaning, &point.meaning) } else { 0.0 };
        let shared = point.wording.iter().filter_map(|&(term, value)| Some(self.wording.get(term as usize)? * value));
        (1.0 - WORDING) * meaning + WORDING * shared.sum::<f32>()
    }
}

fn add(sum: &mut Vec<f32>, vector: &[f32], weight: f32) {
    sum.resize(sum.len().max(vector.len()), 0.0);
    sum.iter_mut().zip(vector).for_each(|(total, value)| *total += weight * value);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn likeness(a: &Point, b: &Point) -> f32 {
        let mut sum = Sum::default();
        sum.add(a, 1.0);
        sum.likeness(b)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn likeness_is_mutual_bounded_and_deaf_to_what_all_vectors_share(
            passages in prop::collection::vec(("[a-d ]{0,20}", prop::option::of([-1.0_f32..1.0, -1.0..1.0, -1.0..1.0])), 2..6),
        ) {
            let placed = |shift: f32| {
                let profile = |(text, vector): &(String, Option<[f32; 3]>)| {
                    Profile::new(text, vector.map(|vector| vector.map(|value| value + shift).to_vec()))
                };
                points(&Vec::from_iter(Vec::from_iter(passages.iter().map(profile)).iter()))
            };
            let plain = placed(0.0);
            let shifted = placed(2.0);
            let between = likeness(&plain[0], &plain[1]);
            prop_assert!(between.abs() <= 1.001);
            prop_assert!((between - likeness(&plain[1], &plain[0])).abs() < 1e-3);
            prop_assert!((between - likeness(&shifted[0], &shifted[1])).abs() < 1e-3);
        }
    }
}
