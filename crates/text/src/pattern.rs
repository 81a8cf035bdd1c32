//! What a passage must hold to match, and the patterns that a query's words make.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::analyser::Identifier;
use crate::cursor::Value;
use crate::folding::{fold, spelling};
use crate::limits::MOST_TERMS;
use crate::numbers::values;
use crate::signs::{Sign, SignedNumber, signed_numbers, signs};
use crate::stop_words::is_foreign_stop_word;
use crate::variants::{joined, variant_key};
use crate::{Forms, Token, identifiers, is_stop_word, tokens};

/// The longest run of a script without spaces that is taken for one word.
const LONGEST_UNSPACED_WORD: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pattern {
    /// Any form or spelling of a word. It has its accents, which stemming goes by. All other words are folded.
    /// It is no match in a document whose language has it as a stop word.
    Word(String),
    /// The word under the cursor: the same, or any word that starts so.
    Typed(String),
    /// The words of an identifier that is still being typed.
    TypedRun(Vec<String>),
    /// These very words in a row. With `prefix`, the last need only start so.
    Phrase { words: Vec<String>, prefix: bool },
    /// A phrase in quotation marks, which may also run from one passage into the next.
    Quotation(Vec<String>),
    /// These words, written just as in `text` but for the width of its spaces.
    Verbatim { words: Vec<String>, text: String },
    /// Two characters of a script without spaces.
    Pair(String, String),
    /// Its words in a row, and best with its punctuation too, or else one of the terms of its other spellings. A number
    /// or date with spaces has them in its key, which is then no term. A number with a sign has that at the end of its key.
    Identifier { words: Vec<String>, key: String, variants: BTreeSet<String> },
    /// A sign or an emoji. In quotation marks, also a number with its sign.
    Sign(Forms),
    /// What was written, or else what counts as another spelling of it: the same without its hyphen, or the word where
    /// it is a stop word.
    OrVariant { written: Box<Pattern>, variant: Box<Pattern> },
    /// One pattern of each side, in either order, with at most `distance` words between them.
    Near { sides: [Vec<Pattern>; 2], distance: u32 },
}

impl Pattern {
    /// The word that it asks for in any form, with its accents.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) | Self::Typed(word) => Some(word),
            Self::OrVariant { written, .. } => written.word(),
            _ => None,
        }
    }

    fn or_variant(self, variant: Option<Self>) -> Self {
        match variant {
            Some(variant) => Self::OrVariant { written: self.into(), variant: variant.into() },
            None => self,
        }
    }

    /// Makes a word match also in the documents whose language has it as a stop word.
    pub(crate) fn even_as_stop_word(self) -> Self {
        let as_written = match &self {
            Self::Word(word) | Self::Typed(word) if is_foreign_stop_word(word) => Some(vec![fold(word)]),
            _ => None,
        };
        self.or_variant(as_written.map(|words| Self::Phrase { words, prefix: false }))
    }
}

/// One item of a query, taken apart.
pub struct Analysed<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    identifiers: Vec<Identifier>,
    values: Vec<Value>,
    joined: Vec<Range<usize>>,
    signs: Vec<Sign>,
    signed: Vec<SignedNumber>,
    /// It has more words than a query may have, and only the first were taken.
    pub is_cut: bool,
}

fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl<'a> Analysed<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = tokens(text);
        let is_cut = tokens.len() > MOST_TERMS;
        tokens.truncate(MOST_TERMS);
        let identifiers = identifiers(text, &tokens);
        let all = values(text, &tokens);
        // The digits of INV-2024-0193 are no phone number, and the last groups of a phone number no amount.
        let is_whole = |value: &&Value| {
            let splits = |outer: &Range<usize>| {
                [value.tokens.start, value.tokens.end].iter().any(|edge| outer.start < *edge && *edge < outer.end)
            };
            let is_inside =
                |other: &Value| covers(&other.tokens, &value.tokens) && other.tokens != value.tokens && !other.doubtful;
            !identifiers.iter().any(|identifier| splits(&identifier.tokens)) && !all.iter().any(is_inside)
        };
        let values = all.iter().filter(is_whole).cloned().collect();
        let signs = signs(text);
        let signed = signed_numbers(text, &tokens, &signs);
        let is_cut = is_cut || signs.len() > MOST_TERMS;
        Self { text, joined: joined(text, &tokens), tokens, identifiers, values, signs, signed, is_cut }
    }

    fn signed(&self, run: &Range<usize>) -> Option<&SignedNumber> {
        self.signed.iter().find(|number| number.tokens == *run)
    }

    /// The signs that belong to none of these runs of tokens.
    pub fn signs_beside(&self, runs: &[Range<usize>]) -> Vec<Pattern> {
        let numbers = Vec::from_iter(runs.iter().filter_map(|run| self.signed(run)));
        let is_free = |sign: &&Sign| !numbers.iter().any(|number| covers(&number.bytes, &sign.bytes));
        self.signs.iter().filter(is_free).map(|sign| Pattern::Sign(sign.forms())).collect()
    }

    fn words(&self, run: Range<usize>) -> Vec<String> {
        self.tokens[run].iter().map(|token| token.word.clone()).collect()
    }

    fn spelling(&self, run: Range<usize>) -> String {
        self.tokens[run].iter().map(|token| spelling(&self.text[token.range.clone()])).collect()
    }

    fn identifier(&self, run: Range<usize>) -> Pattern {
        let readings =
            self.values.iter().filter(|value| covers(&value.tokens, &run)).flat_map(|value| value.readings.clone());
        let words = self.words(run.clone());
        let identifier = self.identifiers.iter().find(|identifier| identifier.tokens == run);
        let key = identifier.map_or_else(|| format!("={}", words.join(" ")), |identifier| identifier.key.clone());
        let is_code = words.len() == 1 && !key.ends_with(['+', '#']);
        let plain = readings.chain((is_code || self.joined.contains(&run)).then(|| words.concat()));
        let variants =
            plain.flat_map(|plain| [variant_key(&plain), plain]).filter(|term| words != [term.as_str()]).collect();
        let key = self.signed(&run).map_or(key, |number| number.key.clone());
        Pattern::Identifier { words, key, variants }
    }

    /// Its patterns, each with whether it is only a piece of an identifier.
    pub fn patterns(&self, under_cursor: bool) -> Vec<(Pattern, bool)> {
        let is_typed = |end: usize| under_cursor && self.tokens[end - 1].range.end == self.text.len();
        let mut wholes =
            Vec::from_iter(self.values.iter().filter(|value| !value.doubtful).map(|value| value.tokens.clone()));
        wholes.dedup();
        let is_free = |run: &Range<usize>| !wholes.iter().any(|whole| covers(whole, run));
        wholes.extend(Vec::from_iter(
            self.identifiers.iter().map(|identifier| identifier.tokens.clone()).filter(is_free),
        ));

        let mut all = Vec::new();
        let mut first = 0;
        for whole in &wholes {
            all.extend(is_typed(whole.end).then(|| (Pattern::TypedRun(self.words(whole.clone())), false)));
            all.push((self.identifier(whole.clone()), false));
        }
        let follows =
            |left: &Token, right: &Token| left.unspaced && right.unspaced && left.range.end == right.range.start;
        for run in self.tokens.chunk_by(follows) {
            let span = first..first + run.len();
            first = span.end;
            match wholes.iter().find(|whole| covers(whole, &span)) {
                Some(whole) if whole.len() == 1 || run[0].unspaced => {}
                Some(_) => all.push((Pattern::Word(self.spelling(span)), true)),
                None if run[0].unspaced => {
                    let words = self.words(span);
                    all.extend(words.windows(2).map(|pair| (Pattern::Pair(pair[0].clone(), pair[1].clone()), false)));
                    if words.len() != 2 && words.len() <= LONGEST_UNSPACED_WORD {
                        all.push((Pattern::Phrase { words, prefix: false }, false));
                    }
                }
                None => all.push((self.word(span.start, is_typed(span.end)), false)),
            }
        }
        all.extend(self.signs_beside(&wholes).into_iter().map(|sign| (sign, false)));
        all
    }

    /// Each part of `Wi-Fi` is also found in `wifi`. The `on` of `on-line` stays a stop word.
    fn word(&self, at: usize, is_typed: bool) -> Pattern {
        let tells = |at: usize| !is_stop_word(&self.tokens[at].word);
        let whole =
            self.joined.iter().find(|run| run.contains(&at)).filter(|&run| tells(at) || !run.clone().any(tells));
        let word = if is_typed { Pattern::Typed } else { Pattern::Word };
        word(self.spelling(at..at + 1)).or_variant(whole.map(|run| Pattern::Word(self.spelling(run.clone()))))
    }

    /// All of it as one pattern, for where it is demanded. `None` where it has no word.
    pub fn whole(&self, quoted: bool) -> Option<Pattern> {
        let all = 0..self.tokens.len();
        let prefix = !quoted && self.text.ends_with('*');
        let words = self.words(all.clone());
        let identifier = self.identifiers.iter().find(|found| found.tokens == all);
        let is_value = self.values.iter().any(|value| value.tokens == all);
        Some(match (&self.tokens[..], identifier) {
            ([], _) => return None,
            _ if prefix => Pattern::Phrase { words, prefix },
            _ if quoted && let Some(number) = self.signed(&all) => {
                Pattern::Sign(Forms { typed: [number.key.clone()].into(), ..Forms::default() })
            }
            (_, Some(found)) if quoted => {
                Pattern::Identifier { words, key: found.key.clone(), variants: BTreeSet::new() }
            }
            _ if !quoted && (identifier.is_some() || is_value) => self.identifier(all),
            ([token], _) if !quoted && !token.unspaced => Pattern::Word(self.spelling(all)).even_as_stop_word(),
            // A hyphen at the end of a printed line is lost in reading.
            ([_, _, ..], _) if quoted => Pattern::Quotation(words).or_variant(self.without_hyphens()),
            _ => Pattern::Phrase { words, prefix }
                .or_variant(self.joined.contains(&all).then(|| Pattern::Word(self.spelling(all)))),
        })
    }

    fn without_hyphens(&self) -> Option<Pattern> {
        let is_letters = |token: &Token| !token.unspaced && token.word.chars().all(char::is_alphabetic);
        let joins = |left: &Token, right: &Token| {
            is_letters(left)
                && is_letters(right)
                && matches!(&self.text[left.range.end..right.range.start], "-" | "‐" | "‑")
        };
        let join = |run: &[Token]| String::from_iter(run.iter().map(|token| token.word.as_str()));
        let words = Vec::from_iter(self.tokens.chunk_by(joins).map(join));
        (words.len() < self.tokens.len()).then_some(Pattern::Phrase { words, prefix: false })
    }
}
