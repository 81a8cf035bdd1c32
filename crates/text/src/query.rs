//! Parses a query. Nothing is a syntax error: what is no operator is words.

use std::iter::Peekable;
use std::vec::IntoIter;

use kindred_types::Filters;

use crate::items::{Item, Items};
use crate::{identifiers, is_stop_word, tokens};

/// Clauses past this are dropped. A pasted page is found by its meaning and its first words.
const MAX_CLAUSES: usize = 128;
/// The longest run of a script without spaces that is taken for one word.
const LONGEST_UNSPACED_WORD: usize = 8;
/// How much of a text a reranker can take as a query, and still have room for a passage.
const OPENING_BYTES: usize = 400;

/// What a passage must hold to match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pattern {
    /// Any form of a word.
    Word(String),
    /// The word under the cursor: any form of it, or any word that starts so.
    Typed(String),
    /// The words of an identifier that is still being typed.
    TypedRun(Vec<String>),
    /// These very words in a row. With `prefix`, the last need only start so.
    Phrase { words: Vec<String>, prefix: bool },
    /// The same in quotation marks, which may also run from one passage into the next.
    Quotation(Vec<String>),
    /// Two characters of a script without spaces.
    Pair(String, String),
    /// Its words in a row, and best with its punctuation too.
    Identifier { words: Vec<String>, key: String },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clause {
    pub pattern: Pattern,
    /// How often the query has it.
    pub count: f32,
    /// It is a piece of an identifier. It adds to a score, but a document that holds nothing else is no match.
    pub piece: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query {
    /// Without operators and filters: what is embedded.
    pub text: String,
    pub clauses: Vec<Clause>,
    pub demands: Vec<Demand>,
    pub filters: Filters,
    /// The negated filters.
    pub unwanted: Vec<Filters>,
}

/// What a whole document must be to be a hit.
#[derive(Debug, Clone, PartialEq)]
pub enum Demand {
    Holds(Pattern),
    /// Its file has this name.
    Named(String),
    Not(Box<Demand>),
    All(Vec<Demand>),
    Any(Vec<Demand>),
}

/// Reads a query's items. `OR` binds tighter than `AND`, and `NOT` tighter than both.
struct Parser<'a> {
    query: Query,
    items: Peekable<IntoIter<Item<'a>>>,
    /// The query has `AND` or `OR`, so each of its words is demanded.
    is_logical: bool,
    /// The last item is under the cursor.
    typing: bool,
    demands: usize,
}

impl Parser<'_> {
    /// Up to the end of the group. `negations` counts the `NOT`s around it.
    fn all(&mut self, negations: usize) -> Vec<Demand> {
        let mut all = Vec::new();
        while self.items.peek().is_some() && self.items.next_if_eq(&Item::Close).is_none() {
            let mut any = Vec::from_iter(self.one(negations));
            while self.items.next_if_eq(&Item::Or).is_some() {
                any.extend(self.one(negations));
            }
            all.extend(if any.len() > 1 { Some(Demand::Any(any)) } else { any.pop() });
        }
        all
    }

    fn one(&mut self, mut negations: usize) -> Option<Demand> {
        let outer = negations;
        while self.items.next_if_eq(&Item::Not).is_some() {
            negations += 1;
        }
        let demand = match self.items.next_if(|item| *item != Item::Close)? {
            Item::Open => Some(self.all(negations)).filter(|all| !all.is_empty()).map(Demand::All),
            Item::Plain(text) => self.words(text, false, negations),
            Item::Quoted(text) => self.words(text, true, negations),
            _ => None,
        }?;
        Some(if (negations - outer).is_multiple_of(2) { demand } else { Demand::Not(Box::new(demand)) })
    }

    fn words(&mut self, text: &str, quoted: bool, negations: usize) -> Option<Demand> {
        let (query, whole) = (&mut self.query, whole_pattern(text, quoted));
        if negations.is_multiple_of(2) {
            match whole.clone() {
                Some(pattern) if quoted || text.ends_with('*') => query.add(pattern, false),
                _ => query.add_words(text, self.typing && self.items.peek().is_none() && !self.is_logical),
            }
            query.text.extend([if query.text.is_empty() { "" } else { " " }, text.trim_end_matches('*')]);
        }
        let holds = Demand::Holds(
            whole.filter(|_| (quoted || self.is_logical || negations > 0) && self.demands < MAX_CLAUSES)?,
        );
        self.demands += 1;
        Some(if quoted && is_file_name(text) {
            Demand::Any(vec![holds, Demand::Named(text.to_owned())])
        } else {
            holds
        })
    }
}

impl Query {
    pub fn parse(input: &str, typing: bool) -> Self {
        let Items { items, filters, unwanted } = Items::of(input);
        let mut parser = Parser {
            query: Self { filters, unwanted, ..Self::default() },
            is_logical: items.iter().any(|item| matches!(item, Item::And | Item::Or)),
            typing: typing && matches!(items.last(), Some(Item::Plain(last)) if input.ends_with(last)),
            items: items.into_iter().peekable(),
            demands: 0,
        };
        let demands = parser.all(0);
        let mut query = Self { demands, ..parser.query };
        query.drop_stop_words();
        if query.clauses.is_empty() && query.text.is_ascii() {
            query.text.clear();
        }
        query
    }

    /// A passage's opening, to stand for it before a model. It has no words to look up yet.
    pub fn of_opening(passage: &str) -> Self {
        Self { text: passage[..passage.floor_char_boundary(OPENING_BYTES)].to_owned(), ..Self::default() }
    }

    /// Adds prose: all of it is words, and none an operator.
    pub fn with_words_of<'a>(mut self, passages: impl IntoIterator<Item = &'a str>) -> Self {
        for passage in passages {
            passage.split_whitespace().for_each(|word| self.add_words(word, false));
            self.drop_stop_words();
        }
        self
    }

    fn add_words(&mut self, text: &str, under_cursor: bool) {
        let tokens = tokens(text);
        let (identifiers, word) = (identifiers(text, &tokens), |at: usize| tokens[at].word.clone());
        let is_typed = |end: usize| under_cursor && tokens[end - 1].range.end == text.len();
        for identifier in &identifiers {
            let words: Vec<String> = identifier.tokens.clone().map(word).collect();
            if is_typed(identifier.tokens.end) {
                self.add(Pattern::TypedRun(words.clone()), false);
            }
            self.add(Pattern::Identifier { words, key: identifier.key.clone() }, false);
        }

        let mut first = 0;
        for run in tokens.chunk_by(|left, right| left.unspaced && right.unspaced && left.range.end == right.range.start)
        {
            let (words, end): (Vec<String>, usize) =
                (run.iter().map(|token| token.word.clone()).collect(), first + run.len());
            match identifiers.iter().find(|identifier| identifier.tokens.contains(&first)) {
                _ if run[0].unspaced => {
                    words.windows(2).for_each(|pair| self.add(Pattern::Pair(pair[0].clone(), pair[1].clone()), false));
                    if words.len() != 2 && words.len() <= LONGEST_UNSPACED_WORD {
                        self.add(Pattern::Phrase { words, prefix: false }, false);
                    }
                }
                Some(identifier) if identifier.tokens.len() == 1 => {}
                Some(_) => self.add(Pattern::Word(word(first)), true),
                None if is_typed(end) => self.add(Pattern::Typed(word(first)), false),
                None => self.add(Pattern::Word(word(first)), false),
            }
            first = end;
        }
    }

    fn add(&mut self, pattern: Pattern, piece: bool) {
        let full = self.clauses.len() == MAX_CLAUSES;
        match self.clauses.iter_mut().find(|clause| clause.pattern == pattern) {
            Some(known) => (known.count, known.piece) = (known.count + 1.0, known.piece && piece),
            None if full => {}
            None => self.clauses.push(Clause { pattern, count: 1.0, piece }),
        }
    }

    /// Stop words count only in a query that has nothing else.
    fn drop_stop_words(&mut self) {
        let tells = |clause: &Clause| !matches!(&clause.pattern, Pattern::Word(word) | Pattern::Typed(word) if is_stop_word(word));
        if self.clauses.iter().any(tells) {
            self.clauses.retain(tells);
        }
    }
}

/// Whether it ends with an extension.
pub fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(name, end)| {
        !name.is_empty() && (1..=5).contains(&end.len()) && end.starts_with(|letter: char| letter.is_ascii_alphabetic())
    })
}

/// An item as one pattern, for where it is demanded.
fn whole_pattern(text: &str, quoted: bool) -> Option<Pattern> {
    let tokens = tokens(text);
    let (words, prefix): (Vec<String>, bool) =
        (tokens.iter().map(|token| token.word.clone()).collect(), !quoted && text.ends_with('*'));
    let identifier = identifiers(text, &tokens).into_iter().find(|identifier| identifier.tokens.len() == words.len());
    match (&tokens[..], identifier) {
        ([], _) => None,
        (_, Some(identifier)) if !prefix => Some(Pattern::Identifier { words, key: identifier.key }),
        ([token], _) if !quoted && !prefix && !token.unspaced => Some(Pattern::Word(token.word.clone())),
        ([_, _, ..], _) if quoted => Some(Pattern::Quotation(words)),
        _ => Some(Pattern::Phrase { words, prefix }),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn word(text: &str) -> Pattern {
        Pattern::Word(text.into())
    }

    /// All in round brackets, and any in square ones.
    fn demands(input: &str) -> String {
        fn shown(demands: &[Demand]) -> String {
            let one = |demand: &Demand| match demand {
                Demand::Holds(Pattern::Word(word)) => word.clone(),
                Demand::Holds(Pattern::Identifier { key, .. }) => key.clone(),
                Demand::Holds(Pattern::Phrase { words, prefix: true }) => words.join(" ") + "*",
                Demand::Holds(Pattern::Phrase { words, .. } | Pattern::Quotation(words)) => {
                    format!("'{}'", words.join(" "))
                }
                Demand::Not(inner) => format!("-{}", shown(std::slice::from_ref(inner))),
                Demand::All(all) => format!("({})", shown(all)),
                Demand::Any(any) => format!("[{}]", shown(any)),
                other => format!("{other:?}"),
            };
            Vec::from_iter(demands.iter().map(one)).join(" ")
        }
        shown(&Query::parse(input, false).demands)
    }

    fn patterns(input: &str, typing: bool) -> Vec<Pattern> {
        Query::parse(input, typing).clauses.into_iter().map(|clause| clause.pattern).collect()
    }

    #[test]
    fn operators_and_filters_leave_the_text() {
        let query = Query::parse("the “notice period” -pets Type:.PDF in:\"My Home\" after:2024-02 lease", false);
        assert_eq!(query.text, "the notice period lease");
        assert_eq!(demands("the “notice period” -pets lease"), "'notice period' -pets");
        let Filters { types, within, after, .. } = query.filters;
        assert_eq!((types, within, after), (vec![".PDF".into()], vec!["My Home".into()], Some("2024-02".into())));
    }

    #[test]
    fn or_binds_tighter_than_and() {
        assert_eq!(demands("lease AND cat OR dog* AND NOT bird"), "lease [cat dog*] -bird");
        assert_eq!(demands("cat OR NOT dog"), "[cat -dog]");
        assert_eq!(demands("C++ NOT C#"), "-=c#");
    }

    #[test]
    fn parentheses_group_only_beside_an_operator() {
        for (input, wanted) in [
            ("lease NOT (cat OR dog)", "lease -([cat dog])"),
            ("(lease AND cat) OR bark", "[(lease cat) bark]"),
            ("lease AND (NOT cat)", "lease (-cat)"),
            ("(\"a b\" OR f(x)) AND (c OR d", "(['a b' 'f x']) ([c d])"),
            ("lease -(cat dog)", "-(cat dog)"),
            ("a lease (with pets)", ""),
            ("more risk (OR 1.5) in smokers", ""),
        ] {
            assert_eq!(demands(input), wanted);
        }
        assert_eq!(Query::parse("lease NOT (cat OR dog)", false).text, "lease");
    }

    #[test]
    fn what_only_looks_like_an_operator_is_words() {
        for input in ["say \"hello", "after:soon", "-5 degrees", "DO NOT DISTURB", "cats AND", "NOT AND OR", "a - b"] {
            let query = Query::parse(input, false);
            assert_eq!((query.text.as_str(), query.demands.len()), (input, 0));
        }
    }

    #[test]
    fn only_the_word_under_the_cursor_is_a_prefix() {
        assert_eq!(patterns("notice per", true), [word("notice"), Pattern::Typed("per".into())]);
        assert_eq!(patterns("notice per ", true), [word("notice"), word("per")]);
        assert_eq!(patterns("notice per", false), [word("notice"), word("per")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]
        #[test]
        fn no_query_is_refused(input in "( AND | OR | NOT |AND|OR|NOT|in:|type:|after:|2024|-01|[-\"“*:+#.é合約 ()]|[a-c1]{1,3}|\\PC){0,12}", typing: bool) {
            let query = Query::parse(&input, typing);

            prop_assert!(query.clauses.is_empty() || !query.text.is_empty());
        }
    }
}
