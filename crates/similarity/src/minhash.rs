//! Finds the versions of one text among many, without comparing all pairs.
//!
//! A text's signature is a bottom-k MinHash: the smallest hashes of its runs of five words. The part of those that two
//! signatures share estimates the part of their runs that the texts share.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use kindred_text::{fingerprint, tokens};

const RUN_WORDS: usize = 5;
const HASHES: usize = 128;
/// What versions share at least, of all their runs and of those that few other documents have.
const VERSION: f32 = 0.6;
const OWN_RUNS: f32 = 0.5;
/// A run in this many documents is a template's, and says nothing of any two of them...
const TEMPLATE: usize = 5;
/// ...unless they share this much, as the many drafts of one text do.
const DRAFT: f32 = 0.9;
/// Drafts are found by the few smallest hashes of each of several classes, with which they are likely to agree once.
const BANDS: u32 = 8;
const BAND_HASHES: usize = 4;

#[derive(Default)]
pub struct MinHash {
    run: [u32; RUN_WORDS],
    words: usize,
    /// The smallest hashes, and others that are dropped from time to time.
    hashes: Vec<u32>,
    /// No hash above this is among the smallest.
    limit: Option<u32>,
    /// Reused, since allocating each word would take most of the time.
    lower_case: Vec<u8>,
}

impl MinHash {
    pub fn add(&mut self, text: &str) {
        for written in text.split_ascii_whitespace() {
            if !written.is_ascii() {
                tokens(written).iter().for_each(|token| self.add_word(fingerprint(token.word.as_bytes())));
                continue;
            }
            for word in written.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
                self.lower_case.clear();
                self.lower_case.extend(word.iter().map(u8::to_ascii_lowercase));
                self.add_word(fingerprint(&self.lower_case));
            }
        }
    }

    /// In rising order.
    pub fn finish(mut self) -> Vec<u32> {
        if (1..RUN_WORDS).contains(&self.words) {
            self.keep_run();
        }
        self.keep_smallest();
        self.hashes.shrink_to_fit();
        self.hashes
    }

    fn add_word(&mut self, hash: u32) {
        self.run.copy_within(1.., 0);
        self.run[RUN_WORDS - 1] = hash;
        self.words += 1;
        if self.words >= RUN_WORDS {
            self.keep_run();
        }
    }

    fn keep_run(&mut self) {
        let mixed = self
            .run
            .iter()
            .fold(0, |hash: u64, &word| (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let hash = (mixed >> 32) as u32;
        if self.limit.is_none_or(|limit| hash < limit) {
            self.hashes.push(hash);
            if self.hashes.len() >= 3 * HASHES {
                self.keep_smallest();
            }
        }
    }

    fn keep_smallest(&mut self) {
        self.hashes.sort_unstable();
        self.hashes.dedup();
        self.hashes.truncate(HASHES);
        self.limit = self.hashes.get(HASHES - 1).copied();
    }
}

/// Where a text belongs. Each number is the index of the first text of a set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Family {
    /// The texts that share most of their runs with it, though those may be a template's.
    pub related: usize,
    /// Those of them that could be its versions.
    pub versions: usize,
}

pub fn families(signatures: &[Vec<u32>]) -> Vec<Family> {
    let owned = |(signature, owner): (&Vec<u32>, u32)| signature.clone().into_iter().map(move |hash| (hash, owner));
    let (mut template, mut candidates): (HashSet<u32>, HashSet<(u32, u32)>) = Default::default();
    let mut propose = |same: &[(u32, u32)]| {
        candidates.extend((1..TEMPLATE).flat_map(|gap| same.iter().zip(same.iter().skip(gap)).map(|(a, b)| (a.1, b.1))))
    };

    let mut hashes: Vec<(u32, u32)> = signatures.iter().zip(0..).flat_map(owned).collect();
    hashes.sort_unstable();
    for same in hashes.chunk_by(|a, b| a.0 == b.0) {
        if same.len() >= TEMPLATE { template.extend([same[0].0]) } else { propose(same) }
    }
    hashes = signatures
        .iter()
        .zip(0..)
        .flat_map(|(signature, owner)| bands(signature).map(move |band| (band, owner)))
        .collect();
    hashes.sort_unstable();
    hashes.chunk_by(|a, b| a.0 == b.0).for_each(propose);

    let mut versions: Vec<usize> = (0..signatures.len()).collect();
    let mut related = versions.clone();
    for (a, b) in candidates.into_iter().map(|(a, b)| (a as usize, b as usize)) {
        if root(&mut versions, a) == root(&mut versions, b) {
            continue;
        }
        let share = shared(&signatures[a], &signatures[b], |_| true);
        if share < VERSION {
            continue;
        }
        join(&mut related, a, b);
        if share >= DRAFT || shared(&signatures[a], &signatures[b], |hash| !template.contains(hash)) >= OWN_RUNS {
            join(&mut versions, a, b);
        }
    }
    (0..signatures.len())
        .map(|at| Family { related: root(&mut related, at), versions: root(&mut versions, at) })
        .collect()
}

fn bands(signature: &[u32]) -> impl Iterator<Item = u32> {
    (0..BANDS).filter_map(move |band| {
        let members = Vec::from_iter(signature.iter().filter(|&hash| hash % BANDS == band).take(BAND_HASHES));
        let mut hasher = DefaultHasher::new();
        members.hash(&mut hasher);
        (!members.is_empty()).then(|| hasher.finish() as u32)
    })
}

fn root(first: &mut [usize], mut at: usize) -> usize {
    while first[at] != at {
        first[at] = first[first[at]];
        at = first[at];
    }
    at
}

fn join(first: &mut [usize], a: usize, b: usize) {
    let [a, b] = [a, b].map(|at| root(first, at));
    first[a.max(b)] = a.min(b);
}

/// The part of their runs that two texts share, among those that count.
fn shared(a: &[u32], b: &[u32], counts: impl Fn(&u32) -> bool) -> f32 {
    // A full signature says nothing of the hashes above its last.
    let known = [a, b].into_iter().filter_map(|signature| signature.get(HASHES - 1)).min().copied().unwrap_or(u32::MAX);
    let [a_count, b_count] = [a, b].map(|side| side.iter().filter(|&hash| *hash <= known && counts(hash)).count());
    let both = a.iter().filter(|&hash| b.binary_search(hash).is_ok() && counts(hash)).count();
    both as f32 / (a_count + b_count - both).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(topic: usize, words: usize) -> String {
        (0..words).map(|word| format!("t{topic}w{word} ")).collect()
    }

    fn families_of(texts: &[String]) -> Vec<usize> {
        let signature = |text: &String| {
            let mut signature = MinHash::default();
            signature.add(text);
            signature.finish()
        };
        families(&texts.iter().map(signature).collect::<Vec<_>>()).into_iter().map(|family| family.versions).collect()
    }

    #[test]
    fn a_signature_has_the_smallest_hashes_however_words_are_written_or_divided() {
        let signature = |pieces: &[&str]| {
            let mut signature = MinHash::default();
            pieces.iter().for_each(|piece| signature.add(piece));
            signature.finish()
        };
        assert_eq!(signature(&["The café’s ﬁrst-floor", "ROOM"]), signature(&["the cafe's first floor room."]));

        let whole = text(1, 3000);
        let words = Vec::from_iter(whole.split_whitespace());
        let mut all = Vec::from_iter(words.windows(RUN_WORDS).flat_map(signature));
        all.sort_unstable();
        assert_eq!(signature(&[&whole]), all[..HASHES]);
    }

    #[test]
    fn an_edit_is_a_version_and_a_shared_half_is_not() {
        let texts = [
            text(1, 800),
            text(2, 800),
            text(1, 700) + &text(3, 60),
            text(2, 400) + &text(4, 400),
            "Hello".into(),
            "hello!".into(),
        ];
        assert_eq!(families_of(&texts), [0, 1, 0, 3, 4, 4]);
    }

    #[test]
    fn a_template_makes_no_family_but_many_drafts_do() {
        let forms: Vec<String> = (1..=12).map(|form| text(0, 300) + &text(form, 45)).collect();
        assert_eq!(families_of(&forms), (0..12).collect::<Vec<_>>());
        let drafts: Vec<String> = (1..=12).map(|draft| text(0, 900) + &text(draft, 8)).collect();
        assert_eq!(families_of(&drafts), [0; 12]);
    }
}
