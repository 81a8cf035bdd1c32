//! Widens a few quoted words so that they do not end inside a pair of brackets, as "10) days" does.

use std::ops::Range;

const PAIRS: [(char, char); 2] = [('(', ')'), ('[', ']')];
/// How far beyond the words a bracket's partner is looked for.
const REACH_BYTES: usize = 24;

/// `span` is in `text`. A bracket whose partner is far away, or that has none, is left as it is.
pub fn with_whole_brackets(text: &str, mut span: Range<usize>) -> Range<usize> {
    for (open, close) in PAIRS {
        let words = &text[span.clone()];
        let surplus = words.matches(open).count() as isize - words.matches(close).count() as isize;
        if surplus < 0
            && let Some(at) = text[..span.start].rfind([open, close])
            && text[at..].starts_with(open)
            && span.start - at <= REACH_BYTES
        {
            span.start = at;
        } else if surplus > 0
            && let Some(ahead) = text[span.end..].find([open, close])
            && text[span.end + ahead..].starts_with(close)
            && ahead < REACH_BYTES
        {
            span.end += ahead + close.len_utf8();
        }
    }
    span
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widened<'a>(text: &'a str, words: &str) -> &'a str {
        let start = text.find(words).unwrap();
        &text[with_whole_brackets(text, start..start + words.len())]
    }

    #[test]
    fn a_near_partner_is_taken_in() {
        assert_eq!(widened("within ten (10) days of", "10) days"), "(10) days");
        assert_eq!(widened("for [five (5)] years", "5)] years"), "[five (5)] years");
        assert_eq!(widened("by Acme (the “Buyer”) and", "Acme (the “Buyer"), "Acme (the “Buyer”)");
    }

    #[test]
    fn whole_brackets_the_number_of_an_item_and_a_far_partner_change_nothing() {
        assert_eq!(widened("for (at most three (3) years)", "three (3) years"), "three (3) years");
        assert_eq!(widened("(see below) b) two years", "b) two years"), "b) two years");
        assert_eq!(widened("Acme (which is a company that was founded in 1901)", "Acme (which"), "Acme (which");
    }
}
