//! Finds the words of a question that a file's name has too, however either runs them together.

use std::collections::HashSet;
use std::ops::Range;

use crate::stop_words::is_foreign_stop_word;
use crate::{Token, fold, is_stop_word, tokens};

/// The most pieces that one name is run together from.
const LONGEST_NAME: usize = 4;
/// A shorter word is not taken for the start of a name, nor a shorter number for a name.
const SHORTEST: usize = 3;

/// A text's words, cut again where digits meet letters and where a capital follows small letters.
pub(crate) fn pieces(text: &str) -> Vec<Token> {
    let mut pieces = Vec::new();
    for token in tokens(text) {
        let letters = Vec::from_iter(text[token.range.clone()].char_indices());
        let is_edge = |pair: &&[(usize, char)]| {
            let [(_, left), (_, right)] = [pair[0], pair[1]];
            left.is_ascii_digit() != right.is_ascii_digit() || left.is_lowercase() && right.is_uppercase()
        };
        let edges = letters.windows(2).filter(is_edge).map(|pair| token.range.start + pair[1].0);
        let mut start = token.range.start;
        for end in edges.chain([token.range.end]) {
            pieces.push(Token { range: start..end, word: fold(&text[start..end]), unspaced: token.unspaced });
            start = end;
        }
    }
    pieces
}

fn has_capitals(text: &str, words: &[Token]) -> bool {
    words.iter().all(|token| text[token.range.clone()].contains(char::is_uppercase) || is_stop_word(&token.word))
}

/// A few words of a question in a row, which may be a name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    pub range: Range<usize>,
    pub words: Vec<String>,
    /// Its letters, if it is written as initials are: `MoD`, `J&J`.
    initials: Option<String>,
    /// Its words have capitals, and it does not start the question.
    pub is_capitalised: bool,
}

impl Phrase {
    /// Longer ones come first. None starts or ends with a stop word.
    pub fn all_in(text: &str) -> Vec<Self> {
        let tokens = tokens(text);
        let runs = (1..=LONGEST_NAME).rev().flat_map(|length| tokens.windows(length));
        let is_initial = |token: &Token| token.word.len() == 1 && text[..token.range.start].ends_with('&');
        // Another language's small word, such as "mit" or "ben", is a name where it has a capital.
        let is_small = |token: &Token| {
            let has_capital = text[token.range.clone()].contains(char::is_uppercase);
            is_stop_word(&token.word) || is_foreign_stop_word(&token.word) && !has_capital
        };
        let tells = |token: &Token| is_initial(token) || !is_small(token);
        let is_number = |run: &[Token]| run.iter().all(|token| token.word.parse::<u32>().is_ok());
        let can_name = |run: &&[Token]| {
            tells(&run[0]) && tells(&run[run.len() - 1]) && (!is_number(run) || run[0].word.len() >= SHORTEST)
        };
        let phrase = |run: &[Token]| {
            let range = run[0].range.start..run[run.len() - 1].range.end;
            let written = &text[range.clone()];
            let capitals = String::from_iter(written.chars().filter(|letter| letter.is_uppercase()));
            let is_initials = capitals.chars().count() >= 2 && !written.contains(char::is_whitespace);
            let words = run.iter().map(|token| token.word.clone()).collect();
            let is_capitalised = range.start > 0 && has_capitals(text, run);
            Self { range, words, is_capitalised, initials: is_initials.then(|| fold(&capitals)) }
        };
        runs.filter(can_name).map(phrase).collect()
    }

    pub fn run_together(&self) -> String {
        self.words.concat()
    }

    /// Whether it has capitals, at each place where the text has it. Where any word would have them, as at the start
    /// of a sentence or in a heading, they tell nothing, and the place is left out.
    pub fn capitals_in(&self, text: &str) -> Vec<bool> {
        let tokens = tokens(text);
        let at_place = |run: &[Token]| {
            let (before, name) =
                run.split_first().filter(|(_, name)| name.iter().map(|it| &it.word).eq(&self.words))?;
            let goes_on = !text[before.range.end..name[0].range.start].contains(['.', '\n']);
            let follows_small =
                !text[before.range.clone()].starts_with(char::is_uppercase) || is_stop_word(&before.word);
            (goes_on && follows_small).then(|| has_capitals(text, name))
        };
        tokens.windows(self.words.len() + 1).filter_map(at_place).collect()
    }

    pub fn overlaps(&self, range: &Range<usize>) -> bool {
        self.range.start < range.end && range.start < self.range.end
    }
}

/// What a document is called: its file's name, its folders or its title.
#[derive(Debug, Default)]
pub struct Names {
    /// Each few pieces in a row, run together, and their initials.
    runs: HashSet<String>,
    initials: HashSet<String>,
}

impl Names {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.add(name));
        all
    }

    fn add(&mut self, name: &str) {
        let pieces = pieces(name);
        for run in (1..=LONGEST_NAME).flat_map(|length| pieces.windows(length)) {
            let words = run.iter().map(|piece| piece.word.as_str());
            self.runs.insert(words.clone().collect());
            self.initials
                .insert(words.filter(|word| !is_stop_word(word)).flat_map(|word| word.chars().next()).collect());
        }
    }

    pub fn has(&self, phrase: &Phrase) -> bool {
        self.runs.contains(&phrase.run_together())
            || phrase.initials.as_ref().is_some_and(|initials| self.initials.contains(initials))
    }

    /// As `JPM` starts `JPMORGAN`. Alone, that can be chance.
    pub fn start_with(&self, phrase: &Phrase) -> bool {
        let start = phrase.run_together();
        start.len() >= SHORTEST && self.runs.iter().any(|run| run.starts_with(&start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(question: &str, name: &str) -> Option<String> {
        let mut names = Names::default();
        names.add(name);
        Phrase::all_in(question)
            .into_iter()
            .find(|phrase| names.has(phrase))
            .map(|phrase| question[phrase.range].into())
    }

    #[test]
    fn a_name_is_found_whichever_side_runs_it_together() {
        assert_eq!(found("the staff of Blue Harbour's shops", "BLUEHARBOUR_2023").unwrap(), "Blue Harbour");
        assert_eq!(found("blueharbour staff", "Blue Harbour report").unwrap(), "blueharbour");
        assert_eq!(found("harbour staff", "BlueHarbour2023").unwrap(), "harbour");
        assert_eq!(found("sales of 7K", "7K_annual").unwrap(), "7K");
        assert_eq!(found("the staff of the harbour", "The story of the town"), None);
    }

    #[test]
    fn initials_count_only_where_they_are_written_as_such() {
        for initials in ["M&S", "MnS", "MS"] {
            assert_eq!(found(&format!("{initials} sales"), "Miller and Sons").unwrap(), initials);
        }
        assert_eq!(found("ms sales", "Miller and Sons"), None);
    }

    #[test]
    fn capitals_tell_only_inside_a_sentence() {
        let phrase = &Phrase::all_in("harbour")[0];
        assert_eq!(phrase.capitals_in("It rained. Harbour dues rose at the harbour, said the Harbour."), [false, true]);
    }
}
