//! What a whole document must be to be a hit.

use kindred_types::{DetailFilter, SearchRequest};

use crate::Pattern;
use crate::items::Field;

/// The filters of a query or a request, with those on details.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filters {
    pub within: Vec<String>,
    pub types: Vec<String>,
    pub after: Option<String>,
    pub before: Option<String>,
    pub sender: Option<String>,
    pub details: Vec<DetailFilter>,
}

impl From<&SearchRequest> for Filters {
    fn from(request: &SearchRequest) -> Self {
        let kindred_types::Filters { within, types, after, before, sender } = request.filters.clone();
        Self { within, types, after, before, sender, details: request.details.clone() }
    }
}

#[derive(Debug, Clone, PartialEq)]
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
            Field::After => filters.after = Some(value),
            Field::Before => filters.before = Some(value),
            Field::Sender => filters.sender = Some(value),
            Field::Author => filters.details.push(DetailFilter::Author(value)),
            Field::Title => filters.details.push(DetailFilter::Title(value)),
            Field::Tag => filters.details.push(DetailFilter::Tag(value)),
            Field::Year => filters.details.push(DetailFilter::Year(value)),
            Field::To => filters.details.push(DetailFilter::To(value)),
        }
        Self::Passes(filters)
    }

    pub(crate) fn all(mut demands: Vec<Self>) -> Option<Self> {
        if demands.len() > 1 { Some(Self::All(demands)) } else { demands.pop() }
    }

    /// Several types, or several folders, are one filter.
    pub(crate) fn any(mut demands: Vec<Self>) -> Option<Self> {
        let lists = |filters: &Filters| match filters {
            Filters { after: None, before: None, sender: None, types, within, details } if details.is_empty() => {
                [!types.is_empty(), !within.is_empty()]
            }
            _ => [true; 2],
        };
        demands.dedup_by(|next, kept| match (next, kept) {
            (Self::Passes(next), Self::Passes(kept)) if lists(next) == lists(kept) && lists(next) != [true; 2] => {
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

/// Filters that stand side by side: any of their types and folders will do, all of their details must hold, and of
/// the rest the last counts.
pub fn merge(filters: &mut Filters, more: Filters) {
    filters.types.extend(more.types);
    filters.within.extend(more.within);
    filters.details.extend(more.details);
    filters.after = more.after.or(filters.after.take());
    filters.before = more.before.or(filters.before.take());
    filters.sender = more.sender.or(filters.sender.take());
}

/// Whether both have a filter of one kind.
pub fn overlap(first: &Filters, second: &Filters) -> bool {
    let kinds = |Filters { types, within, after, before, sender, .. }: &Filters| {
        [!types.is_empty(), !within.is_empty(), after.is_some(), before.is_some(), sender.is_some()]
    };
    kinds(first).into_iter().zip(kinds(second)).any(|(first, second)| first && second)
}
