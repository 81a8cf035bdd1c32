//! Where to cut a paragraph that is too long for one passage.

use crate::is_unspaced;

/// Weights are in hundredths of a token. They estimate what tokenizers do, so that passages depend on no model.
pub const TOKEN: u32 = 100;
/// The most that a passage weighs. With its context it then fits the 256 tokens of the smallest models.
pub const BUDGET: u32 = 200 * TOKEN;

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

/// How good a cut before the byte `at` is.
fn quality(text: &str, at: usize, lines: bool) -> u8 {
    let (before, after) = text.split_at(at);
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else { return 0 };
    match last {
        '\n' if lines => 7,
        _ if next.is_whitespace() || unicode_normalization::char::is_combining_mark(next) => 0,
        '。' | '！' | '？' => 6,
        _ if last.is_whitespace() && ends_sentence(before) => 5 + u8::from(!next.is_lowercase() && !next.is_numeric()),
        '\n' => 4,
        _ if last.is_whitespace() => 3,
        ',' | ';' | '}' | '，' | '、' => 2,
        _ => u8::from(!last.is_alphanumeric() || is_unspaced(last) || is_unspaced(next)),
    }
}
