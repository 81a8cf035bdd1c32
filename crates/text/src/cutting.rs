//! Where to cut a paragraph that is too long for one passage.

use crate::is_unspaced;
use crate::lead_ins::speaker_of;

/// Weights are in hundredths of a token. They estimate what tokenizers do, so that passages depend on no model.
pub const TOKEN: u32 = 100;
/// The most that a passage weighs. With its context it then fits the 256 tokens of the smallest models.
pub const BUDGET: u32 = 200 * TOKEN;
/// About the weight of a short sentence.
pub const SENTENCE: u32 = 16 * TOKEN;

/// Words whose full stop seldom ends a sentence, in lower case.
#[rustfmt::skip]
const ABBREVIATIONS: &[&str] = &[
    "al", "approx", "art", "ca", "cf", "ch", "dr", "eq", "eqs", "fig", "figs", "mr", "mrs", "ms", "no", "nos", "para",
    "pp", "prof", "ref", "sec", "st", "tab", "vol", "vs",
    "abb", "abs", "aufl", "az", "bd", "buchst", "bzw", "ff", "gem", "ggf", "nr", "rn", "rz", "sog", "vgl", "ziff",
];

fn letter_weight(letter: char) -> u32 {
    match letter {
        'a'..='z' | 'A'..='Z' => 22,
        '0'..='9' => 50,
        _ if letter.is_whitespace() => 5,
        _ if letter.is_alphabetic() && !is_unspaced(letter) => 35,
        _ => TOKEN,
    }
}

pub fn weight(text: &str) -> u32 {
    text.chars().map(letter_weight).fold(0, u32::saturating_add)
}

/// A number that depends only on the text. It breaks ties between cuts, so that they fall in the same places again
/// soon after an edit. Passages follow from it, so it must not change.
pub fn fingerprint(text: &[u8]) -> u32 {
    let fnv = text.iter().fold(0x811C_9DC5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    fnv ^ fnv >> 15
}

pub fn ends_sentence(text: &str) -> bool {
    let bare = text.trim_end().trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '」']);
    bare.ends_with(['.', '!', '?', '…', '。', '！', '？', '।', '؟'])
}

/// Whether it ends as an item does that another follows: in a semicolon or comma, perhaps with "and" or "or".
pub fn ends_item(text: &str) -> bool {
    let bare =
        [" and", " or", " and/or", " und", " oder", " et", " ou"].iter().find_map(|word| text.strip_suffix(word));
    bare.unwrap_or(text).ends_with([';', ',', '；'])
}

/// An initial, "e.g." or "Fig.", with or without its last full stop.
pub fn is_abbreviation(word: &str) -> bool {
    let word = word.trim_start_matches(['(', '[']);
    let word = word.strip_suffix('.').unwrap_or(word);
    let is_initial = |letters: &str| letters.chars().count() == 1 && letters.chars().all(char::is_alphabetic);
    word.len() <= 8
        && (word.split('.').all(is_initial) || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

pub fn last_sentence(text: &str) -> &str {
    let mut starts = text.char_indices().rev().map(|(at, _)| at);
    let start = starts.find(|&at| quality(text, at, false) >= Quality::Sentence);
    &text[start.unwrap_or(0)..]
}

/// How many bytes of `text` go into a passage that has `room` left. In `lines`, a line end is the best place to cut.
pub fn first_cut(text: &str, room: u32, lines: bool) -> usize {
    // Each place where a cut could fall, with the weight before it. Two budgets ahead is all that matters.
    let mut total = 0;
    let place = |(at, letter): (usize, char)| {
        let before = total;
        total += letter_weight(letter);
        (before <= room + BUDGET).then_some((at, before))
    };
    let places: Vec<(usize, u32)> = text.char_indices().map_while(place).collect();
    if total <= room {
        return text.len();
    }
    // Neither this passage nor, if it can be helped, the last one is left very short.
    let last_but_one = total <= room + BUDGET;
    let most = if last_but_one { room.min(total - total / 4) } else { room };
    let least = most / 2;
    let rank = |&&(at, before): &&(usize, u32)| {
        let leaves_one_passage = last_but_one && total - before <= BUDGET;
        (quality(text, at, lines), leaves_one_passage, fingerprint(&text.as_bytes()[at.saturating_sub(24)..at]))
    };
    let best = places.iter().filter(|(at, before)| *at > 0 && (least..=most).contains(before)).max_by_key(rank);
    best.map_or_else(|| text.ceil_char_boundary(1), |&(at, _)| at)
}

/// What a cut falls after, from the worst place to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    Letter,
    Sign,
    Comma,
    Word,
    WrappedLine,
    Semicolon,
    /// A full stop that may not end a sentence.
    Stop,
    Sentence,
    /// A row, a line of code, or a speaker's turn.
    Line,
}

/// How good a cut before the byte `at` is.
fn quality(text: &str, at: usize, lines: bool) -> Quality {
    let (before, after) = text.split_at(at);
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else { return Quality::Letter };
    match last {
        '\n' if lines => Quality::Line,
        _ if next.is_whitespace() || unicode_normalization::char::is_combining_mark(next) => Quality::Letter,
        // A question stays with its answer.
        '\n' if speaker_of(after).is_some() && !before.trim_end().ends_with('?') => Quality::Line,
        '。' | '！' | '？' => Quality::Sentence,
        _ if last.is_whitespace() => {
            let word = before.split_whitespace().next_back().unwrap_or_default();
            // "am 2. April", or the number of a clause.
            let is_ordinal = word.len() <= 3 && word.starts_with(|first: char| first.is_ascii_digit());
            match ends_sentence(word) {
                true if is_ordinal || is_abbreviation(word) => Quality::Word,
                true if next.is_lowercase() || next.is_numeric() => Quality::Stop,
                true => Quality::Sentence,
                false if word.ends_with(';') => Quality::Semicolon,
                false if last == '\n' => Quality::WrappedLine,
                false => Quality::Word,
            }
        }
        ',' | ';' | '}' | '，' | '、' => Quality::Comma,
        _ if !last.is_alphanumeric() || is_unspaced(last) || is_unspaced(next) => Quality::Sign,
        _ => Quality::Letter,
    }
}
