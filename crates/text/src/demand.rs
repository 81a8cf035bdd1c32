//! What a whole document must be to be a hit.

use std::collections::HashSet;
use std::hash::Hash;

use kindred_types::{FilterKind, Filters};

use crate::Pattern;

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
    pub(crate) fn filter(kind: FilterKind, value: &str) -> Self {
        let mut filters = Filters::default();
        filters.values_mut(kind).push(value.to_owned());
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
                if next.kinds().count() == 1 && next.kinds().eq(kept.kinds()) && overlap(next, kept) =>
            {
                kept.merge(next.clone());
                true
            }
            _ => false,
        });
        if demands.len() > 1 { Some(Self::Any(demands)) } else { demands.pop() }
    }

    pub(crate) fn negated(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }

    /// This demand, split into as many as possible that must all hold.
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

/// Whether both have a list of choices of one kind, so that merging them would widen them.
pub fn overlap(first: &Filters, second: &Filters) -> bool {
    first.kinds().any(|kind| kind.is_any_of() && !second.values(kind).is_empty())
}
