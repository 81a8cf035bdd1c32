//! Marks the query's words in a text, and cuts a snippet around them.

use std::ops::Range;

use kindred_text::{Language, Query, tokens, weight};
use kindred_types::{Passage, Span};

use crate::matching::{Matcher, Text};

/// The weight of a snippet, which fills about three lines of the list, and of what it shows before its first mark.
const SNIPPET_WEIGHT: u32 = 5200;
const LEAD_WEIGHT: u32 = 900;

pub struct Highlighter<'a> {
    matchers: Vec<Matcher<'a>>,
    language: Language,
}

impl<'a> Highlighter<'a> {
    pub fn new(query: &'a Query, language: &str) -> Self {
        let language = Language::of(language);
        let clauses = query.clauses.iter().filter(|clause| !clause.piece);
        Self { matchers: clauses.map(|clause| Matcher::new(&clause.pattern, &language)).collect(), language }
    }

    /// Where the query's words stand in `text`, in order and apart from each other.
    pub fn words(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = self.by_pattern(text).concat();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touch = next.start <= kept.end;
            kept.end = if touch { kept.end.max(next.end) } else { kept.end };
            touch
        });
        ranges
    }

    /// Whether `text` holds every word of the query, and so needs no other explanation.
    pub fn has_all(&self, text: &str) -> bool {
        self.by_pattern(text).iter().all(|ranges| !ranges.is_empty())
    }

    fn by_pattern(&self, text: &str) -> Vec<Vec<Range<usize>>> {
        if self.matchers.is_empty() {
            return Vec::new();
        }
        let text = Text::new(text, &self.language);
        self.matchers.iter().map(|matcher| matcher.find(&text)).collect()
    }
}

/// The part of `text` in `range`, cut wherever a mark starts or ends.
pub fn spans(text: &str, range: Range<usize>, words: &[Range<usize>], sentence: &Option<Range<usize>>) -> Vec<Span> {
    let edges =
        words.iter().chain(sentence).flat_map(|mark| [mark.start, mark.end]).filter(|edge| range.contains(edge));
    let edges: Vec<usize> =
        Vec::from_iter(edges.chain([range.start, range.end]).collect::<std::collections::BTreeSet<usize>>());
    let span = |pair: &[usize]| Span {
        text: text[pair[0]..pair[1]].to_owned(),
        word: words.iter().any(|word| word.contains(&pair[0])),
        meaning: sentence.as_ref().is_some_and(|sentence| sentence.contains(&pair[0])),
    };
    edges.windows(2).map(span).collect()
}

/// A few lines of a passage: from its telling sentence, or else from where its marked words lie thickest.
pub fn snippet(passage: &Passage, words: &[Range<usize>], sentence: &Option<Range<usize>>) -> Vec<Span> {
    let text = &passage.text;
    let breaks: Vec<usize> = [0]
        .into_iter()
        .chain(tokens(text).iter().map(|token| token.range.start).filter(|&at| is_break(text, at)))
        .collect();
    let end_from = |start: usize| {
        let mut total = 0;
        let over = text[start..].char_indices().find(|(_, letter)| {
            total += weight(letter.encode_utf8(&mut [0; 4]));
            total > SNIPPET_WEIGHT
        });
        over.map_or(text.len(), |(at, _)| {
            breaks.iter().copied().rfind(|&edge| edge > start + at / 2 && edge <= start + at).unwrap_or(start + at)
        })
    };
    let start_for = |at: usize| {
        breaks
            .iter()
            .copied()
            .rev()
            .filter(|&edge| edge <= at)
            .take_while(|&edge| weight(&text[edge..at]) <= LEAD_WEIGHT)
            .last()
            .unwrap_or(at)
    };
    let variety = |start: &usize| {
        let shown = *start..end_from(*start);
        let inside =
            words.iter().filter(|word| shown.contains(&word.start)).map(|word| text[word.clone()].to_lowercase());
        inside.collect::<std::collections::HashSet<String>>().len()
    };
    // A heading is usually the hit's title as well, so the text under it says more.
    let body = text.len() - text.get(passage.heading_bytes as usize..).unwrap_or(text).trim_start().len();
    let opening = if body < text.len() { body } else { 0 };
    let starts = [opening].into_iter().chain(
        words.iter().take(24).map(|word| start_for(word.start).max(if word.start >= opening { opening } else { 0 })),
    );
    let start = match sentence {
        Some(sentence) if sentence.end > end_from(opening) || sentence.start < opening => sentence.start,
        Some(_) => opening,
        None => starts.collect::<Vec<usize>>().into_iter().rev().max_by_key(variety).unwrap_or(0),
    };

    let end = end_from(start);
    let plain = |text: &str| Span { text: text.to_owned(), word: false, meaning: false };
    let before = (start > opening).then(|| plain("…"));
    let after = (end < text.len()).then(|| plain("…"));
    before
        .into_iter()
        .chain(spans(text, start..start + text[start..end].trim_end().len(), words, sentence))
        .chain(after)
        .collect()
}

/// Whether a snippet may start or end before the word at `at`.
fn is_break(text: &str, at: usize) -> bool {
    text[..at].ends_with(|last: char| last.is_whitespace() || !last.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(query: &str, text: &str) -> String {
        let query = Query::parse(query, true);
        let words = Highlighter::new(&query, "eng").words(text);
        let snippet = snippet(&Passage { text: text.into(), ..Passage::default() }, &words, &None);
        snippet.into_iter().map(|span| if span.word { format!("[{}]", span.text) } else { span.text }).collect()
    }

    #[test]
    fn every_form_that_matches_is_marked() {
        assert_eq!(
            marked("the leases C++ 合約 termin", "The leasing of C, C++ and 中文合約 terminates."),
            "The [leasing] of C, [C++] and 中文[合約] [terminates]."
        );
        assert_eq!(marked("\"don't reply\" ", "Please don’t reply, Don."), "Please [don’t reply], Don.");
    }

    #[test]
    fn a_snippet_shows_where_the_most_different_words_are() {
        let filler = "Nothing of note happens in this part of the text. ".repeat(8);
        let shown =
            marked("heron marsh ", &format!("A heron, a heron, a heron. {filler}The heron left the marsh. {filler}"));
        assert!(
            shown.starts_with('…') && shown.ends_with('…') && shown.contains("The [heron] left the [marsh]."),
            "{shown}"
        );
    }
}
