//! Finds the sentences of a passage.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// A shorter run, such as an initial or a number, goes with the sentence after it.
const SHORTEST_SENTENCE_BYTES: usize = 24;

pub fn sentences(text: &str) -> Vec<Range<usize>> {
    // A single line end in prose is only where the line was wrapped.
    let unwrapped =
        text.split("\n\n").map(|paragraph| paragraph.replace('\n', " ")).collect::<Vec<String>>().join("\n\n");
    let mut found = Vec::new();
    let mut start = 0;
    for (at, sentence) in unwrapped.split_sentence_bound_indices() {
        let end = at + sentence.trim_end().len();
        let ends_paragraph = sentence.ends_with('\n') || at + sentence.len() == text.len();
        if end - start.min(end) >= SHORTEST_SENTENCE_BYTES || ends_paragraph {
            found.extend((end > start && !text[start..end].trim().is_empty()).then_some(start..end));
            start = at + sentence.len();
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_run_across_wrapped_lines_and_initials() {
        let text = "Keys\n\nDr. J. Okafor hands over\nthe two keys. They are returned on the last day.";
        let found: Vec<&str> = sentences(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["Keys", "Dr. J. Okafor hands over\nthe two keys.", "They are returned on the last day."]);
    }
}
