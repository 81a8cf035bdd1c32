//! Parses a query. Nothing is a syntax error: what is no operator is words. Nothing is dropped either: a query that is
//! too large to be searched whole has an [`Excess`].

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::ops::Range;
use std::vec::IntoIter;

use crate::demand::overlap;
use crate::items::{Item, Items, is_like_filter};
use crate::limits::{DEEPEST, MOST_CLAUSES, MOST_TERMS};
use crate::pattern::Analysed;
use crate::stop_words::is_foreign_stop_word;
use crate::{Demand, Excess, Pattern, Unknown, fold, is_stop_word, tokens};

use kindred_types::Filters;

/// How many different words stand for a text whose like is looked for.
const SAMPLED_WORDS: usize = 128;
/// How much of a text a reranker can take as a query, and still have room for a passage.
const OPENING_BYTES: usize = 400;
/// A document that has this many words of the query letter for letter, with their minus or `NOT`, is where they were
/// copied from. `rm -rf build` does not exclude it.
const COPIED_WORDS: usize = 3;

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
    /// All must hold.
    pub demands: Vec<Demand>,
    /// For each demand, the part of the query that it comes from.
    pub written: Vec<String>,
    /// The filters that hold for the whole query. Others are among the demands.
    pub filters: Filters,
    /// The negated filters that hold for the whole query.
    pub unwanted: Vec<Filters>,
    pub unknown: Vec<Unknown>,
    /// Where this is set, the query is otherwise empty, and must be refused.
    pub excess: Option<Excess>,
}

/// Collects clauses, each pattern once.
#[derive(Default)]
struct Clauses {
    list: Vec<Clause>,
    places: HashMap<Pattern, usize>,
}

impl Clauses {
    fn add_words(&mut self, words: &Analysed, under_cursor: bool) {
        words.patterns(under_cursor).into_iter().for_each(|(pattern, piece)| self.add(pattern, piece));
    }

    fn add(&mut self, pattern: Pattern, piece: bool) {
        let place = *self.places.entry(pattern.clone()).or_insert(self.list.len());
        match self.list.get_mut(place) {
            Some(known) => {
                known.count += 1.0;
                known.piece &= piece;
            }
            None => self.list.push(Clause { pattern, count: 1.0, piece }),
        }
    }

    /// Stop words count only in a query that has nothing else.
    fn without_stop_words(mut self) -> Vec<Clause> {
        let tells = |clause: &Clause| match &clause.pattern {
            Pattern::Word(word) | Pattern::Typed(word) => !is_stop_word(&fold(word)),
            _ => true,
        };
        if self.list.iter().any(tells) {
            self.list.retain(tells);
        }
        let may_be_stop_word = |word: &str| is_stop_word(word) || is_foreign_stop_word(word);
        if self.list.iter().all(|clause| clause.pattern.word().is_some_and(may_be_stop_word)) {
            let counted = |clause: Clause| Clause { pattern: clause.pattern.even_as_stop_word(), ..clause };
            return self.list.into_iter().map(counted).collect();
        }
        self.list
    }
}

/// Reads a query's items. From tight to loose, the operators bind in the order `NEAR`, `NOT`, `OR`, `AND`.
struct Parser<'a> {
    query: Query,
    clauses: Clauses,
    input: &'a str,
    items: Peekable<IntoIter<(Item<'a>, Range<usize>)>>,
    /// Where the last item that was taken ends.
    end: usize,
    /// The query has `AND`, `OR` or `NEAR`, so each of its words is demanded.
    is_logical: bool,
    /// Where the cursor is, while the user types.
    cursor: Option<usize>,
    /// How many groups and negations are open.
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take_if(&mut self, wanted: impl FnOnce(Item) -> bool) -> Option<Item<'a>> {
        let (item, span) = self.items.next_if(|(item, _)| wanted(*item))?;
        self.end = span.end;
        Some(item)
    }

    fn takes(&mut self, wanted: Item) -> bool {
        self.take_if(|item| item == wanted).is_some()
    }

    /// Ends the parsing.
    fn give_up(&mut self, excess: Excess) -> Option<Demand> {
        self.query.excess = Some(excess);
        self.items = Vec::new().into_iter().peekable();
        None
    }

    /// Up to the end of the group, each demand with how it was written. `negations` counts the `NOT`s around it.
    fn all(&mut self, negations: usize) -> Vec<(Demand, String)> {
        let mut all: Vec<(Demand, String)> = Vec::new();
        loop {
            let follows_and = self.takes(Item::And);
            let Some(start) = self.items.peek().map(|(_, span)| span.start).filter(|_| !self.takes(Item::Close)) else {
                return all;
            };
            let mut any = Vec::from_iter(self.one(negations));
            while self.takes(Item::Or) {
                any.extend(self.one(negations));
            }
            let Some(demand) = Demand::any(any) else { continue };
            let written = &self.input[start..self.end];
            let is_filter = |demand: &Demand| matches!(demand, Demand::Passes(_));
            let merges = is_filter(&demand) && !follows_and;
            match (demand, merges.then(|| all.iter_mut().rfind(|(earlier, _)| is_filter(earlier))).flatten()) {
                (Demand::Passes(more), Some((Demand::Passes(filters), earlier))) => {
                    filters.merge(more);
                    earlier.extend([" ", written]);
                }
                (demand, _) => all.push((demand, written.to_owned())),
            }
        }
    }

    fn one(&mut self, mut negations: usize) -> Option<Demand> {
        let outer = negations;
        while self.takes(Item::Not) {
            negations += 1;
        }
        let may_be_copied = outer == 0;
        let word = self
            .items
            .peek()
            .filter(|(item, _)| may_be_copied && matches!(item, Item::Plain(_)))
            .map(|(_, span)| span.end);
        if self.depth > DEEPEST {
            return self.give_up(Excess::Depth);
        }
        self.depth += 1;
        let demand = self.near(negations);
        self.depth -= 1;
        let demand = demand?;
        if (negations - outer).is_multiple_of(2) {
            return Some(demand);
        }
        let source = word.and_then(|end| self.words_around(end));
        Demand::any([demand.negated()].into_iter().chain(source.map(Demand::Holds)).collect())
    }

    /// The query's own text up to `end`, or past it where too little stands before.
    fn words_around(&self, end: usize) -> Option<Pattern> {
        let mut runs = Vec::from_iter(self.input[..end].split_whitespace().rev().take(COPIED_WORDS));
        runs.reverse();
        runs.extend(self.input[end..].split_whitespace().take(COPIED_WORDS - runs.len()));
        let text = runs.join(" ");
        let words = Vec::from_iter(tokens(&text).into_iter().map(|token| token.word));
        (words.len() >= COPIED_WORDS).then_some(Pattern::Verbatim { words, text })
    }

    /// In a chain, each is near the one before. What is more than a choice of words is only demanded.
    fn near(&mut self, negations: usize) -> Option<Demand> {
        let mut left = self.operand(negations)?;
        let mut all = Vec::new();
        let mut is_used = false;
        while let Some(span) = self.items.peek().map(|(_, span)| span.clone())
            && let Some(Item::Near(distance)) = self.take_if(|item| matches!(item, Item::Near(_)))
        {
            let is_negated = matches!(self.items.peek(), Some((Item::Not, _)));
            let Some(right) = (if is_negated { self.one(negations) } else { self.operand(negations) }) else {
                continue;
            };
            let sides = left.alternatives().zip(right.alternatives());
            let was_used = std::mem::replace(&mut is_used, sides.is_some());
            match sides {
                Some(sides) => all.push(Demand::Holds(Pattern::Near { sides: sides.into(), distance })),
                None => {
                    self.query.unknown.push(Unknown::Distance(self.input[span].to_owned()));
                    all.extend((!was_used).then_some(left));
                }
            }
            left = right;
        }
        all.extend((!is_used).then_some(left));
        Demand::all(all)
    }

    fn operand(&mut self, negations: usize) -> Option<Demand> {
        match self.take_if(|item| item != Item::Close)? {
            Item::Open => Demand::all(self.all(negations).into_iter().map(|(demand, _)| demand).collect()),
            Item::Plain(text) => self.words(text, false, negations),
            Item::Quoted(text) => self.words(text, true, negations),
            Item::Filter(field, value) => Some(Demand::filter(field, value)),
            _ => None,
        }
    }

    fn words(&mut self, text: &str, quoted: bool, negations: usize) -> Option<Demand> {
        let analysed = Analysed::new(text);
        if analysed.is_cut || self.clauses.list.len() > MOST_CLAUSES {
            return self.give_up(Excess::Terms);
        }
        let whole = analysed.whole(quoted);
        if negations.is_multiple_of(2) {
            match whole.clone() {
                Some(pattern) if quoted || text.ends_with('*') => self.clauses.add(pattern, false),
                _ => self.clauses.add_words(&analysed, self.cursor == Some(self.end) && !self.is_logical && !quoted),
            }
            // The value of a filter that is not known is a word to look for, and no piece of an identifier.
            if let Some((_, value)) = text.split_once(':').filter(|_| !quoted && is_like_filter(text)) {
                self.clauses.add_words(&Analysed::new(value), false);
            }
            self.query.text.extend([if self.query.text.is_empty() { "" } else { " " }, text.trim_end_matches('*')]);
        }
        if !quoted && !self.is_logical && negations == 0 {
            return None;
        }
        let Some(holds) = whole.map(Demand::Holds) else {
            return Demand::all(analysed.signs_beside(&[]).into_iter().map(Demand::Holds).collect());
        };
        Some(if quoted && is_file_name(text) {
            Demand::Any(vec![holds, Demand::Named(text.to_owned())])
        } else {
            holds
        })
    }
}

impl Query {
    pub fn parse(input: &str, typing: bool) -> Self {
        let items = Items::of(input);
        let cursor = typing.then_some(input.len());
        if items.distinct_terms() > MOST_TERMS {
            return Self { excess: Some(Excess::Terms), ..Self::default() };
        }
        let mut parser = Parser {
            clauses: Clauses::default(),
            query: Self { unknown: items.unknown(cursor), ..Self::default() },
            input,
            is_logical: items.is_logical(),
            items: items.items.into_iter().peekable(),
            end: 0,
            cursor,
            depth: 0,
        };
        let demands = parser.all(0);
        let mut query = parser.query;
        if query.excess.is_some() {
            return Self { excess: query.excess, ..Self::default() };
        }
        let mut seen = HashSet::new();
        for (demand, written) in demands {
            let new = demand.conjuncts().into_iter().filter(|demand| seen.insert(demand.clone()));
            new.for_each(|demand| query.demand(demand, &written));
        }
        query.clauses = parser.clauses.without_stop_words();
        if query.clauses.is_empty() && query.text.is_ascii() {
            query.text.clear();
        }
        query
    }

    /// A filter on the whole query also chooses among identical files, so it is kept apart where it can be.
    fn demand(&mut self, demand: Demand, written: &str) {
        match demand {
            Demand::Passes(filters) if !overlap(&self.filters, &filters) => self.filters.merge(filters),
            Demand::Not(ref inner) if let Demand::Passes(filters) = &**inner => self.unwanted.push(filters.clone()),
            other => {
                self.demands.push(other);
                self.written.push(written.to_owned());
            }
        }
    }

    /// A passage's opening, to stand for it before a model. It has no words to look up yet.
    pub fn of_opening(passage: &str) -> Self {
        Self { text: passage[..passage.floor_char_boundary(OPENING_BYTES)].to_owned(), ..Self::default() }
    }

    /// Has the first words of some prose looked up. All of it is words, and none an operator.
    pub fn with_words_of<'a>(self, passages: impl IntoIterator<Item = &'a str>) -> Self {
        let mut clauses = Clauses::default();
        for word in passages.into_iter().flat_map(str::split_whitespace) {
            clauses.add_words(&Analysed::new(word), false);
        }
        let mut clauses = clauses.without_stop_words();
        clauses.truncate(SAMPLED_WORDS);
        Self { clauses, ..self }
    }
}

/// Whether it ends with an extension.
pub fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(name, end)| {
        !name.is_empty() && (1..=5).contains(&end.len()) && end.starts_with(|letter: char| letter.is_ascii_alphabetic())
    })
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
                Demand::Holds(pattern) if let Some(word) = pattern.word() => word.to_owned(),
                Demand::Holds(Pattern::Identifier { key, .. }) => key.clone(),
                Demand::Holds(Pattern::Near { sides, distance }) => {
                    let side = |side: &Vec<Pattern>| shown(&Vec::from_iter(side.iter().cloned().map(Demand::Holds)));
                    format!("<{}/{distance}/{}>", side(&sides[0]), side(&sides[1]))
                }
                Demand::Passes(filters) => format!("type:{}", filters.types.join(",")),
                Demand::Holds(Pattern::Phrase { words, prefix: true }) => words.join(" ") + "*",
                Demand::Holds(Pattern::Phrase { words, .. } | Pattern::Quotation(words)) => {
                    format!("'{}'", words.join(" "))
                }
                Demand::Not(inner) => format!("-{}", shown(std::slice::from_ref(inner))),
                Demand::Any(any) if matches!(any[..], [_, Demand::Holds(Pattern::Verbatim { .. })]) => shown(&any[..1]),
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
        assert_eq!((types, within, after), (vec![".PDF".into()], vec!["My Home".into()], vec!["2024-02".into()]));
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
            ("lease NOT (cat OR dog)", "lease -cat -dog"),
            ("(lease AND cat) OR bark", "[(lease cat) bark]"),
            ("lease AND (NOT cat)", "lease -cat"),
            ("(\"a b\" OR f(x)) AND (c OR d", "['a b' 'f x'] [c d]"),
            ("lease -(cat dog)", "-(cat dog)"),
            ("a lease (with pets)", ""),
            ("more risk (OR 1.5) in smokers", ""),
        ] {
            assert_eq!(demands(input), wanted);
        }
        assert_eq!(Query::parse("lease NOT (cat OR dog)", false).text, "lease");
    }

    #[test]
    fn a_filter_in_a_group_is_part_of_its_logic() {
        let query = Query::parse("lease NOT (type:pdf OR from:ada) (in:a OR in:b)", false);
        assert_eq!((query.demands.len(), query.unwanted.len(), query.filters.within.len()), (1, 2, 2));
        assert_eq!(demands("(cat type:pdf) OR (dog NOT type:eml)"), "[(cat type:pdf) (dog -type:eml)]");
    }

    #[test]
    fn near_joins_words_phrases_and_choices_of_them() {
        for (input, wanted) in [
            ("notice NEAR/5 terminate", "<notice/5/terminate>"),
            ("notice w/3 termin* /2 lease", "<notice/3/termin*> <termin*/2/lease>"),
            ("\"notice period\" NEAR (cat OR dog)", "<'notice period'/10/cat dog>"),
            ("NOT cat near/1 dog", "-<cat/1/dog>"),
            ("(cat AND dog) NEAR/5 bark", "cat dog bark"),
            ("HOTELS NEAR ME", ""),
            ("rated 4 /5 stars", ""),
        ] {
            assert_eq!(demands(input), wanted);
        }
    }

    #[test]
    fn a_minus_inside_prose_is_no_operator_and_one_beside_it_is() {
        let prose = "things to fetch from the market before the guests come on Sunday";
        for input in [format!("{prose}: -milk -eggs"), format!("{prose} -milk and more"), "Fetch\n-milk".to_owned()] {
            let query = Query::parse(&input, false);
            assert!(query.demands.is_empty() && query.text.contains("milk"), "{input}");
        }
        assert_eq!(demands(&format!("{prose} -milk")), "-milk");
        assert_eq!(demands(&format!("-milk {prose}")), "-milk");
    }

    #[test]
    fn the_syntax_of_other_tools_is_noted() {
        let unknown = |input: &str, typing: bool| Query::parse(input, typing).unknown;
        assert_eq!(unknown("ext:pdf lease", false), [Unknown::Filter("ext:pdf".into())]);
        assert_eq!(unknown("after:soon", false), [Unknown::Date("after:soon".into())]);
        for operator in ["XOR", "PRE/3", "w/s", "&&", "NEAR/x", "colour~2"] {
            assert_eq!(unknown(&format!("cat {operator} dog"), false), [Unknown::Operator(operator.into())]);
        }
        for input in ["https://example.org", "std::fs", "at 10:30", "Note: call", "XOR gate", "about ~5", "after:202"] {
            assert_eq!(unknown(input, true), [], "{input}");
        }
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

    #[test]
    fn every_term_counts_up_to_the_limit_and_past_it_none() {
        let names = |count: usize| Vec::from_iter((0..count).map(|number| format!("name{number}x")));
        let query = Query::parse(&format!("lease NOT ({})", names(MOST_TERMS - 1).join(" OR ")), false);
        assert_eq!((query.excess, query.demands.len()), (None, MOST_TERMS));
        let query = Query::parse(&names(MOST_TERMS).join(" "), false);
        assert_eq!(query.clauses.iter().filter(|clause| !clause.piece).count(), MOST_TERMS);
        let query = Query::parse(&format!("-from:{}", names(MOST_TERMS).join(" -from:")), false);
        assert_eq!(query.unwanted.len(), MOST_TERMS);

        let too_many = names(MOST_TERMS + 1);
        for input in [too_many.join(" "), too_many.join(","), format!("\"{}\"", too_many.join(" "))] {
            assert_eq!(Query::parse(&input, false), Query { excess: Some(Excess::Terms), ..Query::default() });
        }
    }

    #[test]
    fn repeats_count_once() {
        assert_eq!(demands(&format!("{}dog", "cat OR ".repeat(3 * MOST_TERMS))), "[cat dog]");
        assert_eq!(demands(&format!("{}dog", "cat AND ".repeat(3 * MOST_TERMS))), "cat dog");
        assert_eq!(patterns(&format!("{}dog", "cat ".repeat(3 * MOST_TERMS)), false), [word("cat"), word("dog")]);
    }

    #[test]
    fn groups_nest_up_to_the_limit() {
        let nested = |depth: usize| format!("{}cat OR dog{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(demands(&nested(DEEPEST)), "[cat dog]");
        for input in [nested(DEEPEST + 1), nested(50_000), "cat NEAR -".repeat(5000) + "dog"] {
            assert_eq!(Query::parse(&input, false).excess, Some(Excess::Depth));
        }
    }

    #[test]
    fn no_filter_takes_the_place_of_another() {
        let query = Query::parse("from:ada after:2022 from:bob after:2020", false);
        assert_eq!((query.filters.sender, query.filters.after.len()), (vec!["ada".into(), "bob".into()], 2));
        assert_eq!(Query::parse("from:ada OR from:bob", false).filters.sender.len(), 2);
        let query = Query::parse("from:ada AND from:bob", false);
        assert_eq!((query.filters.sender.len(), query.demands.len()), (1, 1));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]
        #[test]
        fn no_query_is_refused(input in "( AND | OR | NOT | NEAR/2 | May 5 |07 |AND|OR|NOT|in:|type:|after:|2024|-01|[-\"“*:+#.é合約 ()%§€👍]|[a-c1]{1,3}|\\PC){0,12}", typing: bool) {
            let query = Query::parse(&input, typing);

            prop_assert!(query.clauses.is_empty() || !query.text.is_empty());
        }
    }
}
