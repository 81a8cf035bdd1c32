//! Recognises text that belongs with what follows it: a list's lead-in, a question, a caption, a speaker's name.

use crate::cutting::{BUDGET, last_sentence, weight};

/// The most that an item repeats of its lead-in.
pub const LEAD_IN: u32 = BUDGET / 4;
const TABLE_WORDS: &[&str] = &["table", "tab.", "tabelle", "tableau", "tabla", "tabella", "tabel", "таблица", "表"];
const SPEAKER_BYTES: usize = 48;
const SPEAKER_WORDS: usize = 5;

pub fn ends_in_colon(text: &str) -> bool {
    text.ends_with([':', '：']) || [":-", ": -", ":–", ":—"].iter().any(|end| text.ends_with(end))
}

/// The last sentence of `text`, if it introduces a list. A long one loses its middle: its start has the subject, and
/// its end is what the items go on from.
pub fn lead_in_of(text: &str) -> Option<String> {
    if !ends_in_colon(text) {
        return None;
    }
    let words = Vec::from_iter(last_sentence(text).split_whitespace());
    if fitting(words.iter(), LEAD_IN) == words.len() {
        return Some(words.join(" "));
    }
    let half = (LEAD_IN - weight(" … ")) / 2;
    let start = &words[..fitting(words.iter(), half)];
    let end = &words[words.len() - fitting(words.iter().rev(), half)..];
    (!end.is_empty()).then(|| [start, &["…"], end].concat().join(" "))
}

/// How many of the words fit into `room`.
fn fitting<'a>(words: impl Iterator<Item = &'a &'a str>, room: u32) -> usize {
    let left = words.scan(room, |left, word| {
        *left = left.checked_sub(weight(word).saturating_add(weight(" ")))?;
        Some(())
    });
    left.count()
}

/// "Table 3: Yields by field", and not "Table 3 shows the yields".
pub fn is_caption(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some_and(|first| first.len() < 16 && TABLE_WORDS.contains(&first.to_lowercase().as_str()))
        && words
            .next()
            .is_some_and(|number| number.contains(|sign: char| sign.is_ascii_digit() || "IVX".contains(sign)))
        && words.next().is_none_or(|word| !word.starts_with(char::is_lowercase))
}

/// "Ada" of "Ada: I agree", or of "[00:12:03] Ada: I agree".
pub fn speaker_of(text: &str) -> Option<&str> {
    let start = &text[..text.floor_char_boundary(SPEAKER_BYTES)];
    let (label, _) = start.split_once(": ").or_else(|| start.split_once('：'))?;
    let name = label.trim_start_matches(|sign: char| !sign.is_alphabetic());
    let name = name.split(['(', '[']).next()?.trim_end();
    let is_name = name.split(' ').count() <= SPEAKER_WORDS
        && !name.contains(['\n', ','])
        && name.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word.len() <= 3);
    (is_name && !name.is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_in_is_the_last_sentence_or_its_end() {
        assert_eq!(lead_in_of("Pets cost extra. The tenant\nmay keep:").as_deref(), Some("The tenant may keep:"));
        assert_eq!(lead_in_of("The tenant may keep a cat."), None);
        let long = lead_in_of(&format!("The tenant, {}may keep:", "whoever that is, ".repeat(40))).unwrap();
        assert!(long.starts_with("The tenant, ") && long.ends_with("may keep:") && weight(&long) <= LEAD_IN);
    }

    #[test]
    fn captions_and_speakers_are_told_from_sentences() {
        assert!(is_caption("Table 3: Yields by field") && is_caption("TABLE IV"));
        assert!(!is_caption("Table 3 shows the yields.") && !is_caption("Table salt is cheap."));
        assert_eq!(speaker_of("[00:12:03] Ada van Berg: Yes."), Some("Ada van Berg"));
        assert_eq!(speaker_of("Mr. Lind (Chair): Order."), Some("Mr. Lind"));
        assert_eq!(speaker_of("The reason is simple: it rained."), None);
    }
}
