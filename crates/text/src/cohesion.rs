//! Tells from their words whether two neighbouring paragraphs have one subject.

use std::collections::HashSet;

/// Shorter words are mostly grammar, in any language. This many letters also stand for a word's stem.
const STEM_LETTERS: usize = 5;
/// The fewest stems that they must share, and what part of the shorter paragraph's stems that must be.
const FEWEST_SHARED: usize = 2;
const SHARED_PART: f32 = 0.15;

pub fn share_subject(a: &str, b: &str) -> bool {
    let a = stems(a);
    let b = stems(b);
    let shared = a.intersection(&b).count();
    shared >= FEWEST_SHARED && shared as f32 >= SHARED_PART * a.len().min(b.len()) as f32
}

fn stems(text: &str) -> HashSet<String> {
    let stem = |word: &str| {
        let (at, last) = word.char_indices().nth(STEM_LETTERS - 1)?;
        Some(word[..at + last.len_utf8()].to_lowercase())
    };
    text.split(|letter: char| !letter.is_alphabetic()).filter_map(stem).collect()
}
