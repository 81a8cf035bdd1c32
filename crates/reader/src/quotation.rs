//! Where a quotation and its short answer stand, in a passage or on its page.

use std::ops::Range;

use kindred_search::spans;
use kindred_types::{Quotation, Span};

use crate::locate;

/// In bytes. Either is absent where the text does not have it.
#[derive(Debug, Default, PartialEq)]
pub struct QuotationRanges {
    pub sentence: Option<Range<usize>>,
    pub answer: Option<Range<usize>>,
}

impl QuotationRanges {
    /// Looks in `text` from the byte `start` on.
    pub fn find(quotation: &Quotation, text: &str, start: usize) -> Self {
        let Quotation { before, answer, after } = quotation;
        let sentence = find_in(text, start..text.len(), &format!("{before}{answer}{after}"));
        // A short answer may stand twice in its sentence, and what follows it tells which is meant.
        let from_answer = sentence.clone().and_then(|sentence| find_in(text, sentence, &format!("{answer}{after}")));
        let answer = from_answer.and_then(|range| find_in(text, range, answer));
        Self { sentence, answer }
    }

    /// A range of `text`, with the quotation and the query's `words` marked.
    pub fn spans(&self, text: &str, range: Range<usize>, words: &[Range<usize>]) -> Vec<Span> {
        let answer = self.answer.clone().unwrap_or_default();
        let [start, end] = [answer.start, answer.end].map(|edge| edge.clamp(range.start, range.end));
        let parts = [(range.start..start, false), (start..end, true), (end..range.end, false)];
        let marked = |(part, answer)| {
            spans(text, part, words, &self.sentence).into_iter().map(move |span| Span { answer, ..span })
        };
        parts.into_iter().flat_map(marked).collect()
    }
}

/// Letter for letter where that can be, since [`locate`] leaves out the signs at either end.
fn find_in(text: &str, range: Range<usize>, piece: &str) -> Option<Range<usize>> {
    if piece.is_empty() {
        return None;
    }
    let within = &text[range.clone()];
    let found = within.find(piece).map(|start| start..start + piece.len()).or_else(|| locate(within, piece))?;
    Some(range.start + found.start..range.start + found.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(text: &str, [before, answer, after]: [&str; 3]) -> QuotationRanges {
        let quotation = Quotation { before: before.into(), answer: answer.into(), after: after.into() };
        QuotationRanges::find(&quotation, text, 0)
    }

    #[test]
    fn an_answer_that_stands_twice_is_marked_where_it_was_read() {
        let text = "It has two parts. Notice is two months, and the term is two years.";
        let found = find(text, ["Notice is two months, and the term is ", "two", " years."]);
        let spans = found.spans(text, 0..text.len(), &[]);
        let marks = Vec::from_iter(spans.iter().map(|span| (span.text.as_str(), span.meaning, span.answer)));
        let before = [("It has two parts. ", false, false), ("Notice is two months, and the term is ", true, false)];
        assert_eq!(marks, [before, [("two", true, true), (" years.", true, false)]].concat());
    }

    #[test]
    fn an_answer_is_found_on_a_page_that_breaks_its_lines() {
        let page = "12. Law\nIt is governed by the law of Eng-\nland and\nWales alone.\n13. Notices";
        let found = find(page, ["It is governed by the law of ", "England and Wales", " alone."]);
        assert_eq!(&page[found.answer.unwrap()], "Eng-\nland and\nWales");
    }

    #[test]
    fn a_sentence_needs_no_answer_and_nothing_is_marked_outside_it() {
        let text = "The fee is £500. No pets.";
        assert_eq!(find(text, ["No pets.", "", ""]), QuotationRanges { sentence: Some(18..26), answer: None });
        assert_eq!(find(text, ["The deposit is ", "£500", "."]), QuotationRanges::default());
    }
}
