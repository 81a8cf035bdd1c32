//! Divides a paragraph where a clause, an item or a footer starts, also in text that has lost its line breaks.

use std::ops::Range;

use crate::asides::is_footer;
use crate::cutting::{ends_item, ends_sentence, is_abbreviation};
use crate::markers::{Marker, Style};
use crate::titles::{marker_and_title, title_line};

/// A shorter line was ended by its author, and not by wrapping.
const UNWRAPPED_BYTES: usize = 40;

/// The stretches of `text`, which has no white space at its ends. Only white space lies between them.
pub fn divisions(text: &str) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut scan = Scan { text, start: 0, title_end: None, latest: Vec::new() };
    scan.begin(0);
    let mut previous = 0..0;
    for word in text.split_whitespace() {
        let at = word.as_ptr().addr() - text.as_ptr().addr();
        if at > 0 && scan.starts_division(previous.clone(), at) {
            all.push(scan.start..previous.end);
            if is_footer(&text[at..]) {
                scan.start = at;
                break;
            }
            scan.begin(at);
        }
        previous = at..at + word.len();
    }
    all.push(scan.start..text.len());
    all
}

struct Scan<'a> {
    text: &'a str,
    /// Of the open division.
    start: usize,
    /// The end of its title, or else of its marker.
    title_end: Option<usize>,
    /// The last marker of each style.
    latest: Vec<Marker>,
}

impl Scan<'_> {
    fn begin(&mut self, at: usize) {
        self.start = at;
        let found = marker_and_title(&self.text[at..]);
        self.title_end = found.map(|(marker, title)| at + title.unwrap_or(marker.bytes));
        if let Some((marker, _)) = found {
            self.latest.retain(|earlier| earlier.style != marker.style);
            self.latest.push(marker);
        }
    }

    /// `previous` is the word before the one `at`.
    fn starts_division(&self, previous: Range<usize>, at: usize) -> bool {
        let before = &self.text[self.start..previous.end];
        let last_word = &self.text[previous.clone()];
        let rest = &self.text[at..];
        let starts_line = self.text[previous.end..at].contains('\n');
        let after_sentence = ends_sentence(last_word) && !is_abbreviation(last_word);
        let after_item = ends_item(before) || last_word.ends_with(':');
        let after_title = self.title_end == Some(previous.end);
        let is_number = rest.starts_with(|first: char| first.is_ascii_digit());
        if self.title_end.is_some_and(|end| at < end)
            || !(starts_line || after_sentence || after_item || after_title || is_number)
        {
            return false;
        }
        if starts_line && is_footer(rest) {
            return true;
        }
        let Some((marker, title)) = marker_and_title(rest) else {
            return starts_line && after_sentence && title_line(rest).is_some() && rest.contains('\n');
        };
        let is_next = self.latest.iter().any(|earlier| marker.follows(earlier));
        let is_in_order = is_next || marker.value == 1;
        let is_subclause = matches!(marker.style, Style::Number(2..));
        let is_capitalised =
            rest[marker.bytes..].trim_start().starts_with(|first: char| first.is_uppercase() || "\"“„".contains(first));
        if starts_line {
            let after_short_line = || before.rsplit('\n').next().is_some_and(|line| line.len() < UNWRAPPED_BYTES);
            let is_sure =
                is_in_order || is_capitalised && marker.style != Style::Capital || marker.style == Style::Bullet;
            return is_next || is_sure && (after_sentence || after_item || after_short_line());
        }
        let is_set_off = after_sentence || after_title || last_word.ends_with([':', ';']);
        match marker.style {
            Style::Bullet => !rest.starts_with(['-', '–', '—', '*', '·']),
            Style::Division(_) => is_set_off,
            Style::Number(_) if marker.needs_title => false,
            Style::Number(_) if is_set_off => is_capitalised && (is_subclause || is_in_order || title.is_some()),
            // A page's number or footer may stand between two clauses, but "see Section 4.2 Notices." is a reference.
            Style::Number(_) => is_next && title.is_some() && !last_word.contains(char::is_lowercase),
            Style::Capital | Style::CapitalRoman => is_set_off && is_in_order && title.is_some(),
            _ => is_in_order && (is_set_off || after_item && is_next),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divided(text: &str) -> Vec<&str> {
        divisions(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn clauses_and_items_are_found_without_line_breaks() {
        let expected = [
            "4. KEYS",
            "4.1 Copies. None are made.",
            "4.2 Loss. The tenant shall:",
            "(a) tell the landlord; and",
            "(b) pay for a lock. Page 3",
            "4.3 Return. Keys go back.",
        ];
        assert_eq!(divided(&expected.join(" ")), expected);
    }

    #[test]
    fn references_dates_and_amounts_divide_nothing() {
        for text in [
            "It is set out in Section 4.2 Notices. See Fig. 1. The rent rose. 2.5 percent was agreed.",
            "Das gilt nach Abs. 1. Die Frist endet am 2. April.",
            "The written notice to quit is given under clause\n12. The tenant then leaves.",
            "It was measured by N. Okafor. A. Lind agreed - as did others.",
        ] {
            assert_eq!(divided(text), [text]);
        }
    }

    #[test]
    fn lines_start_items_headings_and_footers() {
        let expected = ["Bring these:", "• boots", "• a map.", "Getting There\nTake the bus.", "-- \nAda\n• Marsh Ltd"];
        assert_eq!(divided(&expected.join("\n")), expected);
    }
}
