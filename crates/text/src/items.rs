//! Splits a query into operators and what they join, and takes its filters out.

use kindred_types::Filters;

use crate::start_of;

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const FILTERS: [&str; 5] = ["type:", "in:", "after:", "before:", "from:"];
/// Filters of one kind, and levels of parentheses, past this many are dropped.
const MOST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Item<'a> {
    /// A run between spaces.
    Plain(&'a str),
    Quoted(&'a str),
    And,
    Or,
    Not,
    Open,
    Close,
}

#[derive(Default)]
pub struct Items<'a> {
    pub items: Vec<Item<'a>>,
    pub filters: Filters,
    /// The negated filters.
    pub unwanted: Vec<Filters>,
}

impl<'a> Items<'a> {
    pub fn of(input: &'a str) -> Self {
        let mut all = Self::default();
        // In prose, parentheses are punctuation.
        let groups = input
            .split_whitespace()
            .any(|word| operator(word).is_some() || word.ends_with("(NOT") || word.starts_with("-("));
        let (mut rest, mut depth) = (input.trim_start(), 0_usize);
        while !rest.is_empty() {
            // A minus before a number is its sign.
            let negates = |next: char| next.is_alphabetic() || QUOTES.contains(&next) || groups && next == '(';
            let (sign, after) = rest.split_at(rest.ceil_char_boundary(1));
            match sign {
                "-" if after.starts_with(negates) => all.items.push(Item::Not),
                "(" if groups => {
                    all.items.extend((depth < MOST).then_some(Item::Open));
                    depth += 1;
                }
                ")" if depth > 0 => {
                    depth -= 1;
                    all.items.extend((depth < MOST).then_some(Item::Close));
                }
                _ => {
                    rest = all.take(rest, depth).trim_start();
                    continue;
                }
            }
            rest = after.trim_start();
        }
        all.find_operators(input.contains(char::is_lowercase));
        all.filters.types.truncate(MOST);
        all.filters.within.truncate(MOST);
        all.unwanted.truncate(MOST);
        all
    }

    /// Takes one run, quotation or filter, and returns what follows it.
    fn take(&mut self, input: &'a str, depth: usize) -> &'a str {
        let name = FILTERS
            .into_iter()
            .find(|name| input.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)));
        let body = &input[name.map_or(0, str::len)..];
        let quotation = body.strip_prefix(QUOTES).and_then(|inside| inside.split_once(QUOTES));
        let (text, after) = quotation.unwrap_or_else(|| {
            let run = &body[..body.find(char::is_whitespace).unwrap_or(body.len())];
            // The parenthesis of `f(x)` closes no group.
            let unpaired = run.matches(')').count().saturating_sub(run.matches('(').count());
            body.split_at(run.len() - (run.len() - run.trim_end_matches(')').len()).min(unpaired).min(depth))
        });

        let negated = matches!(self.items.last(), Some(Item::Not | Item::Plain("NOT")));
        let mut unwanted = Filters::default();
        let filters = if negated { &mut unwanted } else { &mut self.filters };
        match (name, text.to_owned()) {
            (None, _) => self.items.push(if quotation.is_some() { Item::Quoted(text) } else { Item::Plain(text) }),
            // Its value is still to be typed.
            (Some(_), value) if value.is_empty() && after.trim().is_empty() => {}
            (Some("type:"), value) if !value.is_empty() => filters.types.push(value),
            (Some("in:"), value) if !value.is_empty() => filters.within.push(value),
            (Some("from:"), value) if !value.is_empty() => filters.sender = Some(value),
            (Some("after:"), value) if start_of(text).is_some() => filters.after = Some(value),
            (Some("before:"), value) if start_of(text).is_some() => filters.before = Some(value),
            _ => self.items.push(Item::Plain(&input[..input.len() - after.len()])),
        }
        if unwanted != Filters::default() {
            self.items.pop();
            self.items.pop_if(|item| *item == Item::Plain("AND"));
            self.unwanted.push(unwanted);
        }
        after
    }

    /// `AND`, `OR` and `NOT` are operators only where they have something to join.
    fn find_operators(&mut self, has_lower_case: bool) {
        let written = self.items.clone();
        let named = |item: &Item| if let Item::Plain(text) = item { operator(text) } else { None };
        if written.iter().all(|item| named(item).is_some()) {
            return;
        }
        let joiner = |at: usize| {
            let goes_on = written.get(at + 1).is_some_and(|next| matches!(named(next), None | Some(Item::Not)));
            named(&written[at]).filter(|&own| goes_on && (at > 0 && written[at - 1] != Item::Open || own == Item::Not))
        };
        let is_logical = (0..written.len()).any(|at| matches!(joiner(at), Some(Item::And | Item::Or)));
        for (at, item) in self.items.iter_mut().enumerate() {
            // FILE NOT FOUND shouts its NOT, and does not mean it as an operator.
            let before_word = matches!(written.get(at + 1), Some(Item::Plain(next)) if next.trim_end_matches(['.', '!']).chars().all(char::is_alphabetic));
            if has_lower_case || is_logical || !before_word {
                *item = joiner(at).unwrap_or(*item);
            }
        }
    }
}

fn operator(word: &str) -> Option<Item<'static>> {
    match word {
        "AND" => Some(Item::And),
        "OR" => Some(Item::Or),
        "NOT" => Some(Item::Not),
        _ => None,
    }
}
