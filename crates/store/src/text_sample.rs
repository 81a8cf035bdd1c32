//! A small sample of a document's text, which tells whether another text is an edit of it.
//!
//! It is a bottom-k MinHash of the pairs of neighbouring words. Libraries store it, so the hash must never change.

use std::collections::BTreeSet;

const SAMPLE_SIZE: usize = 128;
/// An edit keeps at least this share of the old text, or is made of it to this share.
const EDIT_SHARE: f64 = 0.5;
/// Fewer pairs than this could be part of any longer text by chance.
const FEWEST_TELLING_PAIRS: usize = 8;
/// From here on Unicode has the scripts of East Asia, in which each letter counts as a word.
const FIRST_UNSPACED_LETTER: char = '\u{2E80}';

pub(crate) struct WordPairs {
    /// The hashes of all pairs of neighbouring words in a text.
    pairs: BTreeSet<u32>,
    /// The hash of its first word. A text of one word has this for its only pair.
    first: Option<u32>,
}

impl WordPairs {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase();
        let words = text
            .split(|letter: char| !letter.is_alphanumeric())
            .flat_map(|run| run.split_inclusive(|letter| letter >= FIRST_UNSPACED_LETTER));
        let words = Vec::from_iter(words);
        let first = words.first().map(|word| hash(word, ""));
        let mut pairs = BTreeSet::from_iter(words.windows(2).map(|pair| hash(pair[0], pair[1])));
        pairs.extend(first.filter(|_| words.len() == 1));
        Self { pairs, first }
    }

    /// The smallest hashes, in rising order.
    pub fn sample(&self) -> Vec<u8> {
        self.pairs.iter().take(SAMPLE_SIZE).flat_map(|hash| hash.to_le_bytes()).collect()
    }

    /// Whether this text is the sampled one after an edit, which may have added or cut most of it.
    pub fn is_edit_of(&self, sample: &[u8]) -> bool {
        let old = Vec::from_iter(sample.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        if self.first.is_some_and(|first| old == [first]) {
            return true;
        }
        let shared = old.iter().filter(|hash| self.pairs.contains(hash)).count();
        // A full sample says nothing of the hashes above its last.
        let last = old.get(SAMPLE_SIZE - 1).copied().unwrap_or(u32::MAX);
        let new = self.pairs.range(..=last).count();
        let is_most_of = |all: usize| shared as f64 >= all as f64 * EDIT_SHARE;
        shared > 0 && is_most_of(old.len()) || shared >= FEWEST_TELLING_PAIRS && is_most_of(new)
    }
}

/// FNV-1a, with a last multiplication that spreads short words over the high bits.
fn hash(first: &str, second: &str) -> u32 {
    let bytes = first.bytes().chain([b' ']).chain(second.bytes());
    let hash =
        bytes.fold(0xCBF2_9CE4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_edit(old: &str, new: &str) -> bool {
        WordPairs::of(new).is_edit_of(&WordPairs::of(old).sample())
    }

    fn text(topic: &str, words: std::ops::Range<u32>) -> String {
        words.map(|word| format!("{topic}{word} ")).collect()
    }

    #[test]
    fn changing_growing_and_cutting_are_edits() {
        let note = "A readme about the tide tables of the harbour.";
        assert!(is_edit(note, "A readme about the new tide tables of the port!"));
        assert!(is_edit(note, &format!("{note} {}", text("more", 0..5000))));
        assert!(is_edit("Thesis", &format!("Thesis\n{note}")) && !is_edit("Tide", note));
        assert!(is_edit(&text("a", 0..5000), &text("a", 1000..2000)));
        assert!(is_edit(&text("a", 0..5000), &(text("a", 0..3500) + &text("b", 0..1500))));
        assert!(is_edit("租约在三月底结束，押金两周内退还。", "租约在四月底结束，押金两周内退还。"));
    }

    #[test]
    fn another_text_is_no_edit_though_it_shares_phrases_or_a_letterhead() {
        assert!(!is_edit("A readme about the tide tables of the harbour.", "Notes about the bees of the garden."));
        assert!(!is_edit(&text("a", 0..1000), &(text("a", 0..200) + &text("b", 0..800))));
        assert!(!is_edit(&text("a", 0..100), "a1 a2"));
        assert!(!is_edit("", "Bees swarm in May."));
    }

    #[test]
    fn a_stored_sample_stays_valid() {
        assert_eq!(WordPairs::of("Tide tables").sample(), [184, 161, 198, 236]);
    }
}
