//! Splits a query into operators, filters and what they join.

use std::collections::HashSet;
use std::ops::Range;

use crate::numbers::values;
use crate::signs::{signed_numbers, signs};
use crate::{first_day, period, tokens, years};

use kindred_types::FilterKind;

pub const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
/// How many words `NEAR` without a number allows between its two, and the most that it takes.
const NEAR: u32 = 10;
const FARTHEST: u32 = 100;
/// A query of this many words was pasted, or is a sentence.
const PROSE: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Item<'a> {
    /// A run between spaces, or a number or date with its spaces.
    Plain(&'a str),
    Quoted(&'a str),
    Filter(FilterKind, &'a str),
    And,
    Or,
    Not,
    Near(u32),
    Open,
    Close,
}

/// What looks like syntax, and was searched as words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unknown {
    Filter(String),
    Operator(String),
    /// `after:`, `before:`, `modified:` or `year:` with something else than a date.
    Date(String),
    /// `NEAR` beside something that has no place in a text. It counts as `AND`.
    Distance(String),
}

pub struct Items<'a> {
    input: &'a str,
    /// Each with where it stands in the query.
    pub items: Vec<(Item<'a>, Range<usize>)>,
}

impl<'a> Items<'a> {
    pub fn of(input: &'a str) -> Self {
        let mut all = Self { input, items: Vec::new() };
        // In prose, parentheses are punctuation.
        let groups = input
            .split_whitespace()
            .any(|word| operator(word).is_some() || word.ends_with("(NOT") || word.starts_with("-("));
        let mut rest = input.trim_start();
        let mut depth = 0_usize;
        while !rest.is_empty() {
            // A minus before a number is its sign.
            let negates = |next: char| next.is_alphabetic() || QUOTES.contains(&next) || groups && next == '(';
            let (sign, after) = rest.split_at(rest.ceil_char_boundary(1));
            let (item, after) = match sign {
                "-" if after.starts_with(negates) => (Some(Item::Not), after),
                "(" if groups => {
                    depth += 1;
                    (Some(Item::Open), after)
                }
                ")" if depth > 0 => {
                    depth -= 1;
                    (Some(Item::Close), after)
                }
                _ => Self::take(rest, depth),
            };
            all.items.extend(item.map(|item| (item, input.len() - rest.len()..input.len() - after.len())));
            rest = after.trim_start();
        }
        all.find_operators();
        all.keep_pasted_dashes();
        all.join_values();
        all
    }

    /// Takes one run, quotation or filter, and returns it with what follows it.
    fn take(input: &'a str, depth: usize) -> (Option<Item<'a>>, &'a str) {
        let filter = filter_at(input);
        let body = &input[filter.map_or(0, |(name, _)| name.len())..];
        // A filter's value may still lack its closing mark.
        let quotation =
            body.strip_prefix(QUOTES).and_then(|inside| inside.split_once(QUOTES).or(filter.map(|_| (inside, ""))));
        let (text, after) = quotation.unwrap_or_else(|| {
            let run = &body[..body.find(char::is_whitespace).unwrap_or(body.len())];
            // The parenthesis of `f(x)` closes no group.
            let unpaired = run.matches(')').count().saturating_sub(run.matches('(').count());
            body.split_at(run.len() - (run.len() - run.trim_end_matches(')').len()).min(unpaired).min(depth))
        });
        let fits = |field: FilterKind| match field {
            FilterKind::After | FilterKind::Before => first_day(text).is_some(),
            FilterKind::Modified => period(text).is_some(),
            FilterKind::Year => years(text).is_some(),
            _ => true,
        };
        let item = match filter {
            None if quotation.is_some() => Some(Item::Quoted(text)),
            // Its value is still to be typed.
            Some(_) if text.is_empty() && after.trim().is_empty() => None,
            Some((_, field)) if !text.is_empty() && fits(field) => Some(Item::Filter(field, text)),
            _ => Some(Item::Plain(&input[..input.len() - after.len()])),
        };
        (item, after)
    }

    /// `AND`, `OR`, `NOT` and `NEAR` are operators only where they have something to join.
    fn find_operators(&mut self) {
        let written = Vec::from_iter(self.items.iter().map(|(item, _)| *item));
        let named = |item: &Item| if let Item::Plain(text) = item { operator(text) } else { None };
        if written.iter().all(|item| named(item).is_some()) {
            return;
        }
        let joiner = |at: usize| {
            let operator = named(&written[at])?;
            let next = written.get(at + 1)?;
            let before = at.checked_sub(1).map(|before| written[before]).filter(|before| *before != Item::Open);
            let fits = match operator {
                Item::Not => matches!(named(next), None | Some(Item::Not)),
                // `4 /5` is a fraction.
                Item::Near(_) if matches!(before, Some(Item::Plain(text)) if text.parse::<u32>().is_ok()) => {
                    named(next).is_none() && !matches!(written[at], Item::Plain(text) if text.starts_with('/'))
                }
                Item::Near(_) => before.is_some_and(|before| named(&before).is_none()) && named(next).is_none(),
                _ => before.is_some() && matches!(named(next), None | Some(Item::Not)),
            };
            fits.then_some(operator)
        };
        let is_sure = |at: usize| joiner(at).is_some() && !matches!(written[at], Item::Plain("NOT" | "NEAR"));
        let is_meant = self.input.contains(char::is_lowercase) || (0..written.len()).any(is_sure);
        for (at, (item, _)) in self.items.iter_mut().enumerate() {
            // FILE NOT FOUND shouts its NOT, and does not mean it as an operator.
            let is_word = |text: &str| text.trim_end_matches(['.', '!']).chars().all(char::is_alphabetic);
            let before_word = matches!(written.get(at + 1), Some(Item::Plain(next)) if is_word(next));
            if is_meant || !before_word {
                *item = joiner(at).unwrap_or(*item);
            }
        }
    }

    /// How many different words, phrases and filters it has.
    pub fn distinct_terms(&self) -> usize {
        let term = |(item, _): &(Item, Range<usize>)| match *item {
            Item::Plain(text) | Item::Quoted(text) => Some((None, text.to_lowercase())),
            Item::Filter(field, value) => Some((Some(field), value.to_lowercase())),
            _ => None,
        };
        self.items.iter().filter_map(term).collect::<HashSet<_>>().len()
    }

    pub fn is_logical(&self) -> bool {
        self.items.iter().any(|(item, _)| matches!(item, Item::And | Item::Or | Item::Near(_)))
    }

    fn is_prose(&self) -> bool {
        let words = self.items.iter().filter(|(item, _)| matches!(item, Item::Plain(_))).count();
        (words >= PROSE || self.input.trim().contains('\n')) && !self.is_logical()
    }

    /// Inside prose, a minus is a bullet or a command's flag. Before or after one line of it, it still excludes.
    fn keep_pasted_dashes(&mut self) {
        if !self.is_prose() {
            return;
        }
        let items = &self.items;
        let is_word = |at: usize| matches!(items.get(at), Some((Item::Plain(_), _)));
        let is_text = |&at: &usize| is_word(at) && (at == 0 || items[at - 1].0 != Item::Not);
        let first = (0..items.len()).find(is_text);
        let last = (0..items.len()).rfind(is_text);
        let opens_list = last.is_some_and(|last| self.input[..items[last].1.end].ends_with(':'));
        let has_lines = self.input.trim().contains('\n');
        let is_dash = |at: usize| {
            let is_inside = has_lines || Some(at) > first && (Some(at) < last || opens_list);
            &self.input[items[at].1.clone()] == "-" && is_word(at + 1) && is_inside
        };
        self.items = Vec::from_iter((0..items.len()).filter(|&at| !is_dash(at)).map(|at| items[at].clone()));
    }

    /// Makes one item of `5 March 2024`, of `07700 900 461` and of `§ 4.2`.
    fn join_values(&mut self) {
        let tokens = tokens(self.input);
        let spans = values(self.input, &tokens).into_iter().map(|value| {
            (tokens[value.tokens.start].range.start..tokens[value.tokens.end - 1].range.end, value.doubtful)
        });
        let signed = signed_numbers(self.input, &tokens, &signs(self.input));
        let mut spans = Vec::from_iter(spans.chain(signed.into_iter().map(|number| (number.bytes, false))));
        spans.sort_by_key(|(span, _)| span.start);
        let mut spans = spans.into_iter().peekable();
        let mut joined = Vec::<(Item, Range<usize>)>::new();
        for (item, range) in std::mem::take(&mut self.items) {
            while spans.next_if(|(span, _)| span.end <= range.start).is_some() {}
            let is_negated = matches!(joined[..], [.., (Item::Not, _), _]);
            let goes_on =
                spans.peek().is_some_and(|(span, doubtful)| span.start < range.start && !(*doubtful && is_negated));
            match (joined.last_mut(), item) {
                (Some((Item::Plain(text), before)), Item::Plain(_)) if goes_on => {
                    before.end = range.end;
                    *text = &self.input[before.clone()];
                }
                _ => joined.push((item, range)),
            }
        }
        self.items = joined;
    }

    /// Prose is full of colons and signs, and means nothing by them. What ends at `cursor` is still being typed.
    pub fn unknown(&self, cursor: Option<usize>) -> Vec<Unknown> {
        let unknown = |(item, span): &(Item, Range<usize>)| match *item {
            Item::Plain(text) if Some(span.end) != cursor => match filter_at(text) {
                Some((name, FilterKind::After | FilterKind::Before | FilterKind::Modified | FilterKind::Year))
                    if text.len() > name.len() =>
                {
                    Some(Unknown::Date(text.to_owned()))
                }
                _ if is_like_filter(text) => Some(Unknown::Filter(text.to_owned())),
                _ => is_like_operator(text, self.items.len() > 2).then(|| Unknown::Operator(text.to_owned())),
            },
            _ => None,
        };
        if self.is_prose() { Vec::new() } else { self.items.iter().filter_map(unknown).collect() }
    }
}

/// The filter that a text starts with, and its name as written there, with the colon.
pub fn filter_at(text: &str) -> Option<(&str, FilterKind)> {
    FilterKind::all().find_map(|kind| {
        let written = text.get(..=kind.name().len())?;
        written.strip_suffix(':')?.eq_ignore_ascii_case(kind.name()).then_some((written, kind))
    })
}

fn operator(word: &str) -> Option<Item<'static>> {
    match word {
        "AND" => Some(Item::And),
        "OR" => Some(Item::Or),
        "NOT" => Some(Item::Not),
        "NEAR" => Some(Item::Near(NEAR)),
        _ => {
            let (name, distance) = word.split_once('/')?;
            let is_near = ["near", "w", ""].iter().any(|known| known.eq_ignore_ascii_case(name));
            distance.parse().ok().filter(|&distance| is_near && distance <= FARTHEST).map(Item::Near)
        }
    }
}

pub fn is_like_filter(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, value)| {
        let starts_value =
            |first: char| first.is_alphanumeric() || QUOTES.contains(&first) || matches!(first, '<' | '>' | '#');
        name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic()) && value.starts_with(starts_value)
    })
}

/// The operators of other search tools: `XOR`, `PRE/3`, `w/s`, `NEAR(a b)`, `&&`, `colour~2`.
fn is_like_operator(text: &str, can_join: bool) -> bool {
    let (name, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(text.len()));
    let is_weighted = text
        .rsplit_once('~')
        .is_some_and(|(_, slips)| slips.len() <= 2 && slips.bytes().all(|byte| byte.is_ascii_digit()));
    match name {
        "NEAR" | "AROUND" | "ONEAR" | "PRE" | "WITHIN" if rest.starts_with(['/', '(', ':']) => true,
        "XOR" | "ADJ" | "ONEAR" | "ANDNOT" => can_join,
        "" | "w" | "W" if matches!(rest, "/s" | "/p" | "/S" | "/P" | "&&" | "||") => can_join,
        _ => is_weighted && !name.is_empty(),
    }
}
