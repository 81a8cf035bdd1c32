//! Takes out of a subject what many documents share word for word: a template, a signature, a disclaimer.

use kindred_search::Index;
use kindred_text::{is_stop_word, tokens, weight};
use kindred_types::Result;

/// A line that this many documents have is a template's.
const TEMPLATE: usize = 5;
/// How many of a line's words are looked up, and how many lines of a subject: its first and its last.
const WORDS: usize = 8;
const LINES_AT_EACH_END: usize = 48;
/// So much shared text, of which under a tenth is the subject's own, is one of many drafts and no template.
const DRAFT_WEIGHT: u32 = 100_000;

/// Each text without its boilerplate. `None` where there is none, or nothing else.
pub fn without_boilerplate(index: &Index, texts: &[&str]) -> Result<Option<Vec<String>>> {
    let count = texts.iter().map(|text| text.lines().count()).sum::<usize>();
    let mut kept = Vec::new();
    let mut at = 0;
    let mut shared = 0;
    let mut unique = 0;
    for text in texts {
        let mut lines = Vec::new();
        for line in text.lines() {
            let words = Vec::from_iter(tokens(line).into_iter().map(|token| token.word));
            let is_looked_up = at < LINES_AT_EACH_END || at + LINES_AT_EACH_END >= count;
            at += 1;
            // A line that only starts as a template's does, such as a filled-in field, has something of its own.
            let is_common = |words: &[String]| match words.iter().all(|word| is_stop_word(word)) {
                true => Ok(true),
                false => index.documents_with(words).map(|documents| documents >= TEMPLATE),
            };
            let start = &words[..words.len().min(WORDS)];
            let end = &words[words.len().saturating_sub(WORDS)..];
            if is_looked_up && is_common(start)? && is_common(end)? {
                shared += weight(line);
            } else {
                unique += weight(line);
                lines.push(line);
            }
        }
        kept.push(lines.join("\n"));
    }
    let is_draft = shared > DRAFT_WEIGHT && unique < shared / 10;
    Ok((shared > 0 && unique > 0 && !is_draft).then_some(kept))
}
