//! What a whole document must be to be a hit.

use std::collections::HashSet;
use std::hash::Hash;

use kindred_types::{DetailFilter, SearchRequest};

use crate::Pattern;
use crate::items::Field;

/// The filters of a query or a request. Any of the folders, of the types and of the senders will do, and all of the rest
/// must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Filters {
    pub within: Vec<String>,
    pub types: Vec<String>,
    pub senders: Vec<String>,
    pub after: Vec<String>,
    pub before: Vec<String>,
    pub details: Vec<DetailFilter>,
}

impl Filters {
    /// Which of the lists of choices it has.
    fn choices(&self) -> [bool; 3] {
        [!self.within.is_empty(), !self.types.is_empty(), !self.senders.is_empty()]
    }

    /// Whether it is one list of choices, and nothing else.
    fn is_one_choice(&self) -> bool {
        let lists = self.choices().into_iter().filter(|&has| has).count();
        lists == 1 && self.after.is_empty() && self.before.is_empty() && self.details.is_empty()
    }
}

impl From<&SearchRequest> for Filters {
    fn from(request: &SearchRequest) -> Self {
        let kindred_types::Filters { within, types, after, before, sender } = request.filters.clone();
        let [senders, after, before] = [sender, after, before].map(Vec::from_iter);
        Self { within, types, senders, after, before, details: request.details.clone() }
    }
}

/// Each item once, in the order in which they first come.
pub fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Demand {
    Holds(Pattern),
    /// Its file has this name.
    Named(String),
    Passes(Filters),
    Not(Box<Demand>),
    All(Vec<Demand>),
    Any(Vec<Demand>),
}

impl Demand {
    pub(crate) fn filter(field: Field, value: &str) -> Self {
        let (mut filters, value) = (Filters::default(), value.to_owned());
        match field {
            Field::Type => filters.types.push(value),
            Field::Within => filters.within.push(value),
            Field::After => filters.after.push(value),
            Field::Before => filters.before.push(value),
            Field::Sender => filters.senders.push(value),
            Field::Author => filters.details.push(DetailFilter::Author(value)),
            Field::Title => filters.details.push(DetailFilter::Title(value)),
            Field::Tag => filters.details.push(DetailFilter::Tag(value)),
            Field::Year => filters.details.push(DetailFilter::Year(value)),
            Field::To => filters.details.push(DetailFilter::To(value)),
            Field::Modified => filters.details.push(DetailFilter::Modified(value)),
        }
        Self::Passes(filters)
    }

    pub(crate) fn all(demands: Vec<Self>) -> Option<Self> {
        let mut demands = distinct(demands);
        if demands.len() > 1 { Some(Self::All(demands)) } else { demands.pop() }
    }

    /// Several types, several folders or several senders are one filter.
    pub(crate) fn any(demands: Vec<Self>) -> Option<Self> {
        let mut demands = distinct(demands);
        demands.dedup_by(|next, kept| match (next, kept) {
            (Self::Passes(next), Self::Passes(kept))
                if next.is_one_choice() && kept.is_one_choice() && next.choices() == kept.choices() =>
            {
                merge(kept, next.clone());
                true
            }
            _ => false,
        });
        if demands.len() > 1 { Some(Self::Any(demands)) } else { demands.pop() }
    }

    pub(crate) fn negated(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }

    /// The same as a list of demands that must all hold, as long as it can be made.
    pub(crate) fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(all) => all.into_iter().flat_map(Self::conjuncts).collect(),
            Self::Not(inner) => match *inner {
                Self::Any(any) => any.into_iter().map(Self::negated).flat_map(Self::conjuncts).collect(),
                other => vec![other.negated()],
            },
            other => vec![other],
        }
    }

    /// Its patterns, if it asks for no more than one of them.
    pub(crate) fn alternatives(&self) -> Option<Vec<Pattern>> {
        match self {
            Self::Holds(Pattern::Near { .. }) => None,
            Self::Holds(Pattern::Quotation(words)) => {
                Some(vec![Pattern::Phrase { words: words.clone(), prefix: false }])
            }
            Self::Holds(pattern) => Some(vec![pattern.clone()]),
            Self::Named(_) => Some(Vec::new()),
            Self::Any(any) => Some(any.iter().map(Self::alternatives).collect::<Option<Vec<_>>>()?.concat()),
            _ => None,
        }
    }
}

/// Joins filters that stand side by side.
pub fn merge(filters: &mut Filters, more: Filters) {
    filters.within.extend(more.within);
    filters.types.extend(more.types);
    filters.senders.extend(more.senders);
    filters.after.extend(more.after);
    filters.before.extend(more.before);
    filters.details.extend(more.details);
}

/// Whether both have a list of choices of one kind, so that merging them would widen them.
pub fn overlap(first: &Filters, second: &Filters) -> bool {
    first.choices().into_iter().zip(second.choices()).any(|(first, second)| first && second)
}
