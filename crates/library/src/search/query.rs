//! Parses a query. Nothing is a syntax error: what is no operator is words.

use std::path::PathBuf;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use kindred_store::Filter;

use crate::sources::resolve;
use crate::text::{identifiers, is_stop_word, tokens};
use crate::types::Filters;
use crate::{Error, Result};

/// Clauses past this are dropped. A pasted page is found by its meaning and its first words.
const MAX_CLAUSES: usize = 128;
/// The longest run of a script without spaces that is taken for one word.
const LONGEST_UNSPACED_WORD: usize = 8;

/// What a passage must hold to match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pattern {
    /// Any form of a word.
    Word(String),
    /// The word under the cursor: any form of it, or any word that starts so.
    Typed(String),
    /// These very words in a row. With `prefix`, the last need only start so.
    Phrase { words: Vec<String>, prefix: bool },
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
    /// A document must match one pattern of each group, anywhere in it.
    pub required: Vec<Vec<Pattern>>,
    pub excluded: Vec<Pattern>,
    filters: Filters,
}

/// A run of the query between spaces, or between quotation marks.
struct Item<'a> {
    text: &'a str,
    quoted: bool,
    negated: bool,
}

impl Query {
    pub fn parse(input: &str, typing: bool) -> Self {
        let mut query = Self::default();
        let items = query.items(input);
        let is_joiner = |at: usize| {
            let operator = |item: &Item| !item.quoted && matches!(item.text, "AND" | "OR" | "NOT");
            let between = (at > 0 || items[at].text == "NOT")
                && items.get(at + 1).is_some_and(|next| !operator(next) || next.text == "NOT");
            operator(&items[at]) && between && items.iter().any(|item| !operator(item))
        };
        let is_logical = (0..items.len()).any(|at| is_joiner(at) && items[at].text != "NOT");
        // A query in capitals throughout shouts its NOT, and does not mean it as an operator.
        let shouts = !input.contains(char::is_lowercase) && !is_logical;

        let mut joiner = "";
        for (at, item) in items.iter().enumerate() {
            if is_joiner(at) && !shouts {
                joiner = item.text;
                continue;
            }
            let (before, whole) = (std::mem::take(&mut joiner), whole_pattern(item));
            if item.negated || before == "NOT" {
                query.excluded.extend(whole);
                continue;
            }
            match (whole.clone(), query.required.last_mut()) {
                (Some(pattern), Some(group)) if before == "OR" => group.push(pattern),
                (Some(pattern), _) if item.quoted || is_logical => query.required.push(vec![pattern]),
                _ => {}
            }
            let under_cursor = typing && at + 1 == items.len() && !is_logical && input.ends_with(item.text);
            match whole {
                Some(pattern) if item.quoted || item.text.ends_with('*') => query.add(pattern, false),
                _ => query.add_words(item.text, under_cursor),
            }
            query.text.extend([if query.text.is_empty() { "" } else { " " }, item.text.trim_end_matches('*')]);
        }
        query.drop_stop_words();
        query.required.truncate(MAX_CLAUSES);
        query.excluded.truncate(MAX_CLAUSES);
        if query.clauses.is_empty() && query.text.is_ascii() {
            query.text.clear();
        }
        query
    }

    /// The filters of the query together with those of the request.
    pub fn filter(&self, given: &Filters) -> Result<Filter> {
        let both = [given, &self.filters];
        let days = |pick: fn(&Filters) -> &Option<String>| {
            let wrong = |text: &str| {
                Error::new("usage", format!("“{text}” is not a date. Write it as 2024-01-31, 2024-01 or 2024."))
            };
            both.iter()
                .filter_map(|filters| pick(filters).as_deref())
                .map(|text| start_of(text).ok_or_else(|| wrong(text)))
                .collect::<Result<Vec<i64>>>()
        };
        // A link inside a source is known by its own path, and one that leads to a source by the real one.
        let place = |text: &String| {
            let path = text
                .strip_prefix("~/")
                .zip(std::env::home_dir())
                .map_or_else(|| PathBuf::from(text), |(rest, home)| home.join(rest));
            path.is_absolute().then(|| resolve(&path)).filter(|real| *real != path).into_iter().chain([path])
        };
        let kinds = |types: &[String]| {
            let names = types.iter().flat_map(|types| types.split(','));
            names.map(|name| name.trim_start_matches(['*', '.']).to_lowercase()).collect::<Vec<String>>()
        };
        Ok(Filter {
            within: both
                .iter()
                .filter(|filters| !filters.within.is_empty())
                .map(|filters| filters.within.iter().flat_map(place).collect())
                .collect(),
            types: both
                .iter()
                .filter(|filters| !filters.types.is_empty())
                .map(|filters| kinds(&filters.types))
                .collect(),
            from: days(|filters| &filters.after)?.into_iter().max(),
            until: days(|filters| &filters.before)?.into_iter().min(),
            sender: self.filters.sender.clone().or(given.sender.clone()).filter(|sender| !sender.is_empty()),
        })
    }

    /// Splits the input, and takes the filters out of it.
    fn items<'a>(&mut self, input: &'a str) -> Vec<Item<'a>> {
        const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
        let (mut items, mut rest) = (Vec::new(), input.trim_start());
        while !rest.is_empty() {
            let name = ["type:", "in:", "after:", "before:", "from:"]
                .into_iter()
                .find(|name| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)));
            // A minus before a number is its sign.
            let negated = rest
                .strip_prefix('-')
                .is_some_and(|after| after.starts_with(|next: char| next.is_alphabetic() || QUOTES.contains(&next)));
            let (start, body) = (rest, &rest[name.map_or(usize::from(negated), str::len)..]);
            let quotation = body.strip_prefix(QUOTES).and_then(|inside| inside.split_once(QUOTES));
            let (text, after) =
                quotation.unwrap_or_else(|| body.split_at(body.find(char::is_whitespace).unwrap_or(body.len())));
            rest = after.trim_start();
            match (name, text.to_owned()) {
                (None, _) => items.push(Item { text, quoted: quotation.is_some(), negated }),
                // Its value is still to be typed.
                (Some(_), value) if value.is_empty() && rest.is_empty() => {}
                (Some("type:"), value) if !value.is_empty() => self.filters.types.push(value),
                (Some("in:"), value) if !value.is_empty() => self.filters.within.push(value),
                (Some("from:"), value) if !value.is_empty() => self.filters.sender = Some(value),
                (Some("after:"), value) if start_of(text).is_some() => self.filters.after = Some(value),
                (Some("before:"), value) if start_of(text).is_some() => self.filters.before = Some(value),
                _ => items.push(Item { text: &start[..start.len() - after.len()], quoted: false, negated: false }),
            }
        }
        items
    }

    fn add_words(&mut self, text: &str, under_cursor: bool) {
        let tokens = tokens(text);
        let (identifiers, word) = (identifiers(text, &tokens), |at: usize| tokens[at].word.clone());
        let is_typed = |end: usize| under_cursor && tokens[end - 1].range.end == text.len();
        for identifier in &identifiers {
            let words: Vec<String> = identifier.tokens.clone().map(word).collect();
            if is_typed(identifier.tokens.end) {
                self.add(Pattern::Phrase { words: words.clone(), prefix: true }, false);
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

/// An item as one pattern, for where it is required or excluded.
fn whole_pattern(item: &Item) -> Option<Pattern> {
    let tokens = tokens(item.text);
    let (words, prefix): (Vec<String>, bool) =
        (tokens.iter().map(|token| token.word.clone()).collect(), !item.quoted && item.text.ends_with('*'));
    let identifier =
        identifiers(item.text, &tokens).into_iter().find(|identifier| identifier.tokens.len() == words.len());
    match (&tokens[..], identifier) {
        ([], _) => None,
        (_, Some(identifier)) if !prefix => Some(Pattern::Identifier { words, key: identifier.key }),
        ([token], _) if !item.quoted && !prefix && !token.unspaced => Some(Pattern::Word(token.word.clone())),
        _ => Some(Pattern::Phrase { words, prefix }),
    }
}

/// The first second, in local time, of a day, month or year.
fn start_of(text: &str) -> Option<i64> {
    let date: Date = [text, &"0000-01-01"[text.len().min(10)..]]
        .concat()
        .parse()
        .ok()
        .filter(|_| matches!(text.len(), 4 | 7 | 10))?;
    Some(date.to_zoned_datetime(TimeZone::system()).ok()?.timestamp().as_second())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn word(text: &str) -> Pattern {
        Pattern::Word(text.into())
    }

    fn phrase(text: &str, prefix: bool) -> Pattern {
        Pattern::Phrase { words: text.split(' ').map(Into::into).collect(), prefix }
    }

    fn patterns(input: &str, typing: bool) -> Vec<Pattern> {
        Query::parse(input, typing).clauses.into_iter().map(|clause| clause.pattern).collect()
    }

    #[test]
    fn operators_and_filters_leave_the_text() {
        let query = Query::parse("the “notice period” -pets Type:.PDF in:\"My Home\" after:2024-02 lease", false);
        assert_eq!(query.text, "the notice period lease");
        assert_eq!(
            (&query.required, &query.excluded),
            (&vec![vec![phrase("notice period", false)]], &vec![word("pets")])
        );
        let filter = query.filter(&Filters::default()).unwrap();
        assert_eq!(
            (filter.types, filter.within, filter.from),
            (vec![vec!["pdf".into()]], vec![vec!["My Home".into()]], start_of("2024-02-01"))
        );
    }

    #[test]
    fn or_binds_tighter_than_and() {
        let query = Query::parse("lease AND cat OR dog* AND NOT bird", false);
        assert_eq!(query.required, [vec![word("lease")], vec![word("cat"), phrase("dog", true)]]);
        assert_eq!(query.excluded, [word("bird")]);
    }

    #[test]
    fn what_only_looks_like_an_operator_is_words() {
        for input in ["say \"hello", "after:soon", "-5 degrees", "DO NOT DISTURB", "cats AND", "NOT AND OR", "a - b"] {
            let query = Query::parse(input, false);
            assert_eq!((query.text.as_str(), query.required.len(), query.excluded.len()), (input, 0, 0));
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
        fn no_query_is_refused(input in "(AND|OR|NOT|in:|type:|after:|2024|-01|[-\"“*:+#.é合約 ]|[a-c1]{1,3}|\\PC){0,12}", typing: bool) {
            let query = Query::parse(&input, typing);
            prop_assert!(query.filter(&Filters::default()).is_ok());
            prop_assert!(query.clauses.is_empty() || !query.text.is_empty());
        }
    }
}
