//! Marks the query's words in a text, and cuts a snippet around them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use kindred_text::{Demand, Language, Query, tokens, weight};
use kindred_types::{Passage, Span};

use crate::matching::{Matcher, Text};

/// The weight of a snippet, which fills about three lines of the list, and of what it shows before its first mark.
const SNIPPET_WEIGHT: u32 = 5200;
const LEAD_WEIGHT: u32 = 900;
/// How much of a snippet goes to a marked word that is far from the telling sentence.
const WORD_WEIGHT: u32 = 1500;
/// At how many of the marked words a snippet may start.
const COMPARED_WORDS: usize = 24;

pub struct Highlighter<'a> {
    matchers: Vec<Matcher<'a>>,
    language: Language,
    has_choice: bool,
}

impl<'a> Highlighter<'a> {
    pub fn new(query: &'a Query, language: &str) -> Self {
        let language = Language::of(language);
        let clauses = query.clauses.iter().filter(|clause| !clause.piece);
        let matchers = clauses.map(|clause| Matcher::new(&clause.pattern, &language));
        let matchers = matchers.filter(|matcher| !matcher.is_stop_word).collect();
        Self { matchers, language, has_choice: query.demands.iter().any(is_choice) }
    }

    /// Where the query's words stand in `text`, in order and apart from each other.
    pub fn words(&self, text: &str) -> Vec<Range<usize>> {
        merged(self.by_pattern(text).concat())
    }

    /// Whether `text` holds every word of the query, or one where that is a choice, and so needs no other explanation.
    pub fn has_all(&self, text: &str) -> bool {
        let held = self.by_pattern(text).into_iter().filter(|ranges| !ranges.is_empty()).count();
        held == self.matchers.len() || self.has_choice && held > 0
    }

    /// How many of the query's words `text` holds, from 0 to 1.
    pub fn share_in(&self, text: &str) -> f32 {
        let held = self.by_pattern(text).iter().filter(|ranges| !ranges.is_empty()).count();
        held as f32 / self.matchers.len().max(1) as f32
    }

    fn by_pattern(&self, text: &str) -> Vec<Vec<Range<usize>>> {
        if self.matchers.is_empty() {
            return Vec::new();
        }
        let text = Text::new(text, &self.language);
        self.matchers.iter().map(|matcher| matcher.find(&text)).collect()
    }
}

/// In order, with those that touch made one.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touch = next.start <= kept.end;
        kept.end = if touch { kept.end.max(next.end) } else { kept.end };
        touch
    });
    ranges
}

/// Whether it asks for any of several words, as `cat OR dog` does.
fn is_choice(demand: &Demand) -> bool {
    matches!(demand, Demand::Any(any) if any.iter().all(|one| matches!(one, Demand::Holds(_) | Demand::All(_))))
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
        answer: false,
    };
    edges.windows(2).map(span).collect()
}

/// A few lines of a passage: from its telling sentence, or else from where its marked words lie thickest. Where the
/// sentence's lines have none of the words, an excerpt with one is shown as well.
pub fn snippet(passage: &Passage, words: &[Range<usize>], sentence: &Option<Range<usize>>) -> Vec<Span> {
    let excerpts = Excerpts::of(passage, words);
    let shown = match sentence {
        Some(sentence) => excerpts.with_sentence(sentence),
        None => vec![excerpts.thickest(SNIPPET_WEIGHT, LEAD_WEIGHT)],
    };
    let text = &passage.text;
    let ellipsis = |text: &str| Span { text: text.to_owned(), ..Span::default() };
    let mut all = Vec::new();
    for (at, range) in shown.iter().enumerate() {
        if at > 0 {
            all.push(ellipsis(" … "));
        } else if range.start > excerpts.opening {
            all.push(ellipsis("…"));
        }
        all.extend(spans(text, range.start..range.start + text[range.clone()].trim_end().len(), words, sentence));
    }
    all.extend(shown.last().is_some_and(|last| last.end < text.len()).then(|| ellipsis("…")));
    all
}

/// Cuts excerpts from a passage, between its words.
struct Excerpts<'a> {
    text: &'a str,
    words: &'a [Range<usize>],
    breaks: Vec<usize>,
    /// Where the text under its heading starts. A heading is usually the hit's title as well, so that says more.
    opening: usize,
}

impl<'a> Excerpts<'a> {
    fn of(passage: &'a Passage, words: &'a [Range<usize>]) -> Self {
        let text = &passage.text;
        let starts = tokens(text).into_iter().map(|token| token.range.start);
        let breaks = [0].into_iter().chain(starts.filter(|&at| is_break(text, at))).collect();
        let body = text.len() - text.get(passage.heading_bytes as usize..).unwrap_or(text).trim_start().len();
        Self { text, words, breaks, opening: if body < text.len() { body } else { 0 } }
    }

    /// The excerpt of about this weight that starts here.
    fn starting_at(&self, start: usize, most: u32) -> Range<usize> {
        let mut total = 0;
        let over = self.text[start..].char_indices().find(|(_, letter)| {
            total += weight(letter.encode_utf8(&mut [0; 4]));
            total > most
        });
        let Some((length, _)) = over else { return start..self.text.len() };
        let last_break = self.breaks.iter().copied().rfind(|&edge| edge > start + length / 2 && edge <= start + length);
        start..last_break.unwrap_or(start + length)
    }

    /// Where an excerpt starts that shows at most `lead` before a word.
    fn start_before(&self, word: usize, lead: u32) -> usize {
        let earlier = self.breaks.iter().copied().rev().filter(|&edge| edge <= word);
        let start = earlier.take_while(|&edge| weight(&self.text[edge..word]) <= lead).last().unwrap_or(word);
        if word >= self.opening { start.max(self.opening) } else { start }
    }

    /// How many different marked words an excerpt shows whole, and how many it shows at all.
    fn variety(&self, shown: &Range<usize>) -> (usize, usize) {
        let inside = self.words.iter().filter(|word| shown.contains(&word.start));
        let spelling = |word: &Range<usize>| self.text[word.clone()].to_lowercase();
        let whole = HashSet::<String>::from_iter(inside.clone().filter(|word| word.end <= shown.end).map(spelling));
        (whole.len(), inside.count().min(1))
    }

    /// The first of the excerpts with the most different marked words.
    fn thickest(&self, most: u32, lead: u32) -> Range<usize> {
        let at_words = self.words.iter().take(COMPARED_WORDS).map(|word| self.start_before(word.start, lead));
        let excerpts = [self.opening].into_iter().chain(at_words).map(|start| self.starting_at(start, most));
        excerpts.min_by_key(|excerpt| Reverse(self.variety(excerpt))).unwrap_or_default()
    }

    /// One excerpt or two, in order, that show the sentence and a marked word.
    fn with_sentence(&self, sentence: &Range<usize>) -> Vec<Range<usize>> {
        let opening = self.starting_at(self.opening, SNIPPET_WEIGHT);
        let is_in_opening = opening.start <= sentence.start && sentence.end <= opening.end;
        let whole = if is_in_opening { opening } else { self.starting_at(sentence.start, SNIPPET_WEIGHT) };
        if self.words.is_empty() || self.words.iter().any(|word| whole.contains(&word.start)) {
            return vec![whole];
        }
        let with_word = self.thickest(WORD_WEIGHT, WORD_WEIGHT / 3);
        merged(vec![self.starting_at(sentence.start, SNIPPET_WEIGHT - WORD_WEIGHT), with_word])
    }
}

/// Whether a snippet may start or end before the word at `at`.
fn is_break(text: &str, at: usize) -> bool {
    text[..at].ends_with(|last: char| last.is_whitespace() || !last.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked_with(query: &str, text: &str, sentence: Option<&str>) -> String {
        let query = Query::parse(query, true);
        let words = Highlighter::new(&query, "eng").words(text);
        let sentence = sentence.and_then(|sentence| text.find(sentence).map(|start| start..start + sentence.len()));
        let snippet = snippet(&Passage { text: text.into(), ..Passage::default() }, &words, &sentence);
        snippet.into_iter().map(|span| if span.word { format!("[{}]", span.text) } else { span.text }).collect()
    }

    fn marked(query: &str, text: &str) -> String {
        marked_with(query, text, None)
    }

    #[test]
    fn a_snippet_shows_its_sentence_and_a_word_that_matched() {
        let filler = "Nothing of note happens in this part of the text. ".repeat(8);
        let sentence = "Neither party may hire the other's staff.";
        let matched = "Nor may it solicit their customers.";
        for text in [format!("{sentence} {filler}{matched}"), format!("{matched} {filler}{sentence} {filler}")] {
            let shown = marked_with("solicit* OR entice", &text, Some(sentence));
            assert!(shown.contains(sentence) && shown.contains("it [solicit] their"), "{shown}");
            assert!(weight(&shown) < SNIPPET_WEIGHT + LEAD_WEIGHT, "{shown}");
        }
    }

    #[test]
    fn one_word_of_a_choice_explains_a_match() {
        let has_all = |query: &str| Highlighter::new(&Query::parse(query, false), "eng").has_all("It may solicit.");
        assert!(has_all("solicit* OR entice") && !has_all("solicit entice") && !has_all("solicit entice -staff"));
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
