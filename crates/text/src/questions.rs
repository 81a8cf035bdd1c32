//! Tells an English question from other queries, with or without its question mark.

use crate::tokens;

const QUESTION_WORDS: [&str; 9] = ["how", "what", "when", "where", "which", "who", "whom", "whose", "why"];
const AUXILIARIES: [&str; 20] = [
    "am", "are", "can", "could", "did", "do", "does", "had", "has", "have", "is", "may", "might", "must", "shall",
    "should", "was", "were", "will", "would",
];
/// A question word can follow one of these, as in "under which law".
const PREPOSITIONS: [&str; 17] = [
    "about", "after", "against", "at", "before", "by", "during", "for", "from", "in", "of", "on", "since", "to",
    "under", "until", "with",
];
const FEWEST_WORDS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestionKind {
    /// A few words can answer it.
    Open,
    YesOrNo,
    None,
}

pub fn question_kind(text: &str) -> QuestionKind {
    if tokens(text).len() < FEWEST_WORDS {
        return QuestionKind::None;
    }
    // Without a question mark, only the start can make it a question. With one, so can a later clause.
    let is_marked = text.trim_end().ends_with('?');
    let clauses = text.split([',', ':', ';', '.']).take(if is_marked { usize::MAX } else { 1 });
    let by_opening = clauses.map(kind_of_clause).find(|&kind| kind != QuestionKind::None);
    let has_question_word = || tokens(text).iter().any(|token| QUESTION_WORDS.contains(&token.word.as_str()));
    match by_opening {
        Some(kind) => kind,
        None if is_marked && has_question_word() => QuestionKind::Open,
        None => QuestionKind::None,
    }
}

fn kind_of_clause(clause: &str) -> QuestionKind {
    let tokens = tokens(clause);
    let word = |at: usize| tokens.get(at).map_or("", |token| token.word.as_str());
    if QUESTION_WORDS.contains(&word(0)) || PREPOSITIONS.contains(&word(0)) && QUESTION_WORDS.contains(&word(1)) {
        QuestionKind::Open
    } else if AUXILIARIES.contains(&word(0)) && !word(1).starts_with(|first: char| first.is_ascii_digit()) {
        QuestionKind::YesOrNo
    } else {
        QuestionKind::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_told_by_its_opening_or_its_mark() {
        for open in ["how long does it last", "Under which law is it made?", "In 2022, who led?", "The rent is what?"] {
            assert_eq!(question_kind(open), QuestionKind::Open, "{open}");
        }
        for closed in ["is reverse engineering forbidden", "If we leave, must we say why?", "Does it say who pays?"] {
            assert_eq!(question_kind(closed), QuestionKind::YesOrNo, "{closed}");
        }
        for other in
            ["notice period of the lease", "May 2024 invoices", "the man who came", "Wer zahlt die Miete?", "who"]
        {
            assert_eq!(question_kind(other), QuestionKind::None, "{other}");
        }
    }
}
