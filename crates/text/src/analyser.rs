//! The one analyser, which turns documents, file names and queries into terms.
//!
//! A term is a word (`lease`), or a key: a stem (`eng~leas`), two characters of a script without spaces (`~合約`), an
//! identifier with its punctuation (`=adr-0054`), a sign (`=€`, `=50%`), another spelling (`+wifi`, `+2024-03-15`), or a
//! shortcut (`~of_the`).

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use kindred_types::Terms;
use unicode_normalization::UnicodeNormalization;

use crate::folding::spelling;
use crate::numbers::values;
use crate::shortcuts::shortcut_keys;
use crate::signs::sign_keys;
use crate::tokeniser::{MAX_TERM_BYTES, Token, tokens};
use crate::variants::{has_stem, is_variant_key, joined, variant_key, word_keys};
use crate::{Language, is_stop_word};

/// Raise this whenever any text would get other terms. The word index is then built again from the stored text.
pub const ANALYSER_VERSION: u32 = 3;

/// Words that punctuation joins into one name: `ADR-0054`, `rotate_keys`, `2026.4.10`, `ada@example.org`, `C++`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identifier {
    /// Which of the tokens it is made of.
    pub tokens: Range<usize>,
    pub key: String,
}

/// The identifiers among the tokens of `text`. Plain words with a hyphen or slash between them are none.
pub fn identifiers(text: &str, tokens: &[Token]) -> Vec<Identifier> {
    let has_digit = |token: &Token| token.word.contains(|letter: char| letter.is_ascii_digit());
    let is_number = |token: &Token| token.word.bytes().all(|byte| byte.is_ascii_digit());
    let joint = |left: &Token, right: &Token| {
        let between = &text[left.range.end..right.range.start];
        if between == " " || between.len() > 3 || left.unspaced || right.unspaced {
            return None;
        }
        match between.nfkc().collect::<String>().as_str() {
            "-" | "‐" | "–" | "−" => Some("-"),
            // A separator of thousands is left out, so that 1,250 is 1250.
            "," if is_number(left) && is_number(right) && right.word.len() == 3 => Some(""),
            "," if is_number(left) && is_number(right) => Some("."),
            other => [".", "_", "__", "/", "@", ":", "::", "://"].into_iter().find(|&joint| joint == other),
        }
    };

    let mut found = Vec::new();
    let mut first = 0;
    while first < tokens.len() {
        let mut end = first + 1;
        let mut tail = String::new();
        let mut special = has_digit(&tokens[first]);
        while let Some(joint) = tokens.get(end).and_then(|next| joint(&tokens[end - 1], next)) {
            special |= has_digit(&tokens[end]) || !matches!(joint, "-" | "/");
            tail.extend([joint, &tokens[end].word]);
            end += 1;
        }
        let rest = &text[tokens[end - 1].range.end..];
        let suffix = ["++", "+", "#"]
            .into_iter()
            .find(|suffix| rest.strip_prefix(suffix).is_some_and(|after| !after.starts_with(char::is_alphabetic)));
        let suffix = if tokens[first].unspaced { "" } else { suffix.unwrap_or_default() };
        let joined = special && !tail.is_empty() || !suffix.is_empty();
        // A lone number or code is one as well: 1250, A4.
        if (joined || has_digit(&tokens[first]) && tail.is_empty()) && tail.len() <= MAX_TERM_BYTES {
            found.push(Identifier { tokens: first..end, key: format!("={}{tail}{suffix}", tokens[first].word) });
        }
        first = end;
    }
    found
}

pub fn pair_key(first: &str, second: &str) -> String {
    format!("~{first}{second}")
}

/// Gives `take` each key of a text, with the tokens that it stands for.
pub fn keys(text: &str, tokens: &[Token], language: &Language, mut take: impl FnMut(Range<usize>, String)) {
    for (at, token) in tokens.iter().enumerate() {
        if let Some(next) = paired_with(text, tokens, at) {
            take(at..at + 2, pair_key(&token.word, &next.word));
        } else if !token.unspaced && has_stem(&token.word) {
            word_keys(&spelling_of(text, token), &token.word, language, |key| take(at..at + 1, key));
        }
    }
    identifiers(text, tokens).into_iter().for_each(|identifier| take(identifier.tokens, identifier.key));
    for run in joined(text, tokens) {
        let whole = String::from_iter(tokens[run.clone()].iter().map(|token| token.word.as_str()));
        // A code is asked for as an identifier, which has no stem.
        let is_code = whole.contains(|letter: char| letter.is_ascii_digit());
        take(run, variant_key(&if is_code { whole } else { language.stem(&whole) }));
    }
    for value in values(text, tokens) {
        let is_other = |plain: &&String| value.tokens.len() > 1 || **plain != tokens[value.tokens.start].word;
        let others = value.readings.iter().chain(&value.parts).filter(is_other);
        others.for_each(|plain| take(value.tokens.clone(), variant_key(plain)));
    }
}

fn spelling_of<'a>(text: &str, token: &'a Token) -> Cow<'a, str> {
    let written = &text[token.range.clone()];
    if written.is_ascii() { Cow::Borrowed(&token.word) } else { Cow::Owned(spelling(written)) }
}

/// The character after the one `at`, if they are of a script without spaces and nothing stands between them.
fn paired_with<'a>(text: &str, tokens: &'a [Token], at: usize) -> Option<&'a Token> {
    let follows = |next: &&Token| text[tokens[at].range.end..next.range.start].trim_matches('\n').is_empty();
    tokens.get(at + 1).filter(|next| tokens[at].unspaced && next.unspaced).filter(follows)
}

/// The terms of a passage. `title` is ranked as part of it, but has no words for a phrase to run into.
pub fn terms(text: &str, title: Option<&str>, language: &Language) -> Terms {
    let words = tokens(text);
    let mut placed = Vec::from_iter(shortcut_keys(&words).into_iter().map(|key| (0, key)));
    placed.extend(placed_keys(text, &words, language));
    placed.sort_by_key(|(position, _)| *position);
    let mut placed = placed.into_iter().peekable();
    let mut terms = Terms { length: length(text, &words, language), ..Terms::default() };
    for (position, token) in words.iter().enumerate() {
        terms.words.push_str(&token.word);
        while let Some((_, key)) = placed.next_if(|(at, _)| *at == position) {
            terms.words.push(Terms::SAME_POSITION);
            terms.words.push_str(&key);
        }
        terms.words.push(' ');
    }
    // Only a text of nothing but signs has keys left.
    placed.for_each(|(_, key)| terms.keys.extend([&key, " "]));
    if let Some(title) = title {
        let words = tokens(title);
        placed_keys(title, &words, language).iter().for_each(|(_, key)| terms.keys.extend([key, " "]));
        terms.length += length(title, &words, language);
    }
    terms
}

/// Each key with the word at which it stands.
fn placed_keys(text: &str, tokens: &[Token], language: &Language) -> Vec<(usize, String)> {
    let mut placed = Vec::new();
    keys(text, tokens, language, |run, key| {
        // `NEAR` measures from either end of another spelling, whose count does not matter.
        if run.len() > 1 && is_variant_key(&key) {
            placed.push((run.end - 1, key.clone()));
        }
        placed.push((run.start, key));
    });
    for (bytes, key) in sign_keys(text, tokens) {
        let next = tokens.partition_point(|token| token.range.start < bytes.start);
        placed.push((next.min(tokens.len().saturating_sub(1)), key));
    }
    placed
}

/// A text's length as ranking counts it.
fn length(text: &str, tokens: &[Token], language: &Language) -> u32 {
    let counts = |&at: &usize| match tokens[at].unspaced {
        true => paired_with(text, tokens, at).is_some(),
        false => !is_stop_word(&tokens[at].word) && !language.has_stop_word(&spelling_of(text, &tokens[at])),
    };
    (0..tokens.len()).filter(counts).count() as u32
}

/// The words of a file's name, with its extension.
pub fn name_words(path: &Path) -> String {
    tokens(&path.file_name().unwrap_or_default().to_string_lossy()).into_iter().map(|token| token.word + " ").collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::fold;

    fn words(text: &str) -> String {
        tokens(text).into_iter().map(|token| token.word).collect::<Vec<_>>().join(" ")
    }

    fn keys(text: &str) -> Vec<String> {
        identifiers(text, &tokens(text)).into_iter().map(|identifier| identifier.key).collect()
    }

    #[test]
    fn how_a_word_is_printed_does_not_matter() {
        assert_eq!(
            words("Señor MUÑOZ’s certiﬁed ＡＢＣ１ co\u{AD}operate Straße Ångström¹"),
            "senor munoz s certified abc1 cooperate strasse angstrom 1"
        );
        assert_eq!(words("¹Quellmont¹² and Tarn³said① H₂O"), "1 quellmont 12 and tarn 3 said 1 h2o");
        assert_eq!(words("مصطفى مدرسة كتاب ١٢"), words("مصطفی مدرسه کتاب ۱2"));
        assert_eq!(words("ｶﾞｽ"), words("ガス"));
        assert_eq!(words("كَتَبَ"), words("كتب"));
        assert_ne!(words("कुल"), words("कल"));
    }

    #[test]
    fn identifiers_keep_their_punctuation() {
        assert_eq!(
            keys(
                "See ADR‑0054, rotate_keys (v2026.4.10), C++ and C#. \
                 A well-known ada@example.org owes $1,250.50 or 1250."
            ),
            ["=adr-0054", "=rotate_keys", "=v2026.4.10", "=c++", "=c#", "=ada@example.org", "=1250.50", "=1250"]
        );
    }

    #[test]
    fn a_script_without_spaces_is_indexed_in_pairs() {
        let terms = terms("中文合約。ok", None, &Language::of("cmn"));
        assert_eq!(terms.words, "中|~o|~中文 文|~文合 合|~合約 約 ok|eng~ok ");
    }

    #[test]
    fn a_key_stands_at_its_word_and_a_title_nowhere() {
        let terms = terms("Fees of 5%", Some("Rates"), &Language::of("eng"));
        assert_eq!(terms.words, "fees|~5|~f|~o|eng~fee of 5|=5|=%|=5% ");
        assert_eq!((terms.keys.as_str(), terms.length), ("eng~rate ", 3));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_token_is_one_term_to_the_index_and_maps_back_to_its_text(text in "\\PC{0,80}") {
            let mut end = 0;
            for token in tokens(&text) {
                prop_assert!(token.range.start >= end);
                prop_assert_eq!(&fold(&text[token.range.clone()]), &token.word);
                prop_assert!(token.word.chars().all(|letter| !letter.is_ascii() || letter.is_ascii_alphanumeric()));
                end = token.range.end;
            }
        }
    }
}
