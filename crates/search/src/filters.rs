//! Turns filters as people write them into the library's.

use std::path::{Path, PathBuf};

use kindred_store::{Filter, LONGEST_PATTERN, Selection, Wanted};
use kindred_text::{Query, distinct, first_day, period, years};
use kindred_types::paths::resolve;
use kindred_types::{Code, Error, Field, Result, SearchRequest};
use kindred_types::{FilterKind, Filters};

/// The kinds of filter that look at a document's details or its file's time.
const DETAILS: [FilterKind; 6] =
    [FilterKind::To, FilterKind::Author, FilterKind::Title, FilterKind::Tag, FilterKind::Year, FilterKind::Modified];
/// How many filters on details can have to hold together. Each is a subquery for every document.
const MOST_DETAILS: usize = 128;

/// The filters of the query together with those of the request. A query that is too large to search whole is refused.
pub fn selection(query: &Query, request: &SearchRequest) -> Result<Selection> {
    if let Some(excess) = query.excess {
        return Err(Error::new(Code::Usage, excess.to_string()));
    }
    let except = query.unwanted.iter().map(|filters| filter_of(&[filters]));
    Ok(Selection { filter: filter_of(&[&request.filters, &query.filters])?, except: except.collect::<Result<_>>()? })
}

/// What passes all of these.
pub fn filter_of(all: &[&Filters]) -> Result<Filter> {
    let day = |text: &String| {
        let wrong = || format!("“{text}” is not a date. Write it as 2024-01-31, 2024-01 or 2024.");
        first_day(text).ok_or_else(|| Error::new(Code::Usage, wrong()))
    };
    let mut filter = Filter::default();
    for filters in all {
        let within = distinct(filters.within.iter().flat_map(|text| places(text)));
        for name in within.iter().filter(|path| !path.is_absolute()) {
            check_length(&Path::to_string_lossy(name))?;
        }
        let senders = distinct(filters.sender.iter().filter(|sender| !sender.is_empty()).cloned());
        senders.iter().try_for_each(|sender| check_length(sender))?;
        filter.within.extend(unless_empty(within));
        filter.types.extend(unless_empty(extensions(&filters.types)));
        filter.senders.extend(unless_empty(senders));
        for text in &filters.after {
            filter.from = filter.from.max(Some(day(text)?));
        }
        for text in &filters.before {
            filter.until = filter.until.into_iter().chain([day(text)?]).min();
        }
    }
    let values = |kind: FilterKind| all.iter().flat_map(move |filters| filters.values(kind));
    let details = distinct(DETAILS.into_iter().flat_map(|kind| values(kind).map(move |value| (kind, value))));
    if details.len() > MOST_DETAILS {
        let message = format!("At most {MOST_DETAILS} filters on details can hold together. Use fewer.");
        return Err(Error::new(Code::Usage, message));
    }
    details.into_iter().try_for_each(|(kind, value)| add_detail(&mut filter, kind, value))?;
    Ok(filter)
}

fn unless_empty<T>(choices: Vec<T>) -> Option<Vec<T>> {
    (!choices.is_empty()).then_some(choices)
}

fn check_length(value: &str) -> Result<()> {
    if value.chars().count() > LONGEST_PATTERN {
        let message = format!("A filter takes a name or word of at most {LONGEST_PATTERN} letters. Shorten it.");
        return Err(Error::new(Code::Usage, message));
    }
    Ok(())
}

fn add_detail(filter: &mut Filter, kind: FilterKind, value: &str) -> Result<()> {
    let holding = || value.split([' ', ',']).try_for_each(check_length).map(|()| Wanted::Holding(value.to_owned()));
    let wrong = |what: &str, examples: &str| {
        Error::new(Code::Usage, format!("“{value}” is not a {what}. Write it as {examples}."))
    };
    match kind {
        FilterKind::Author => filter.details.push((Field::Author, holding()?)),
        FilterKind::Title => filter.details.push((Field::Title, holding()?)),
        FilterKind::To => filter.details.push((Field::To, holding()?)),
        FilterKind::Tag => {
            check_length(value)?;
            filter.details.push((Field::Tag, Wanted::Under(value.trim_matches(['#', '/']).to_owned())));
        }
        FilterKind::Year => {
            let (first, last) = years(value).ok_or_else(|| wrong("year", "2019 or 2020..2024"))?;
            filter.details.push((Field::Date, Wanted::Years(first, last)));
        }
        FilterKind::Modified => {
            let period = period(value).ok_or_else(|| wrong("date", "2024, 2024-01-31 or 2024-01..2024-03"))?;
            filter.modified.push(period);
        }
        // `filter_of` has read these.
        FilterKind::Within | FilterKind::Type | FilterKind::After | FilterKind::Before | FilterKind::Sender => {}
    }
    Ok(())
}

/// A link inside a source is known by its own path, and one that leads to a source by the real one.
fn places(text: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let at_home = text.strip_prefix("~/").zip(std::env::home_dir());
    let path = at_home.map_or_else(|| PathBuf::from(text), |(rest, home)| home.join(rest));
    // On Windows people write either slash.
    let path = PathBuf::from_iter(path.components());
    path.is_absolute().then(|| resolve(&path)).filter(|real| *real != path).into_iter().chain([path])
}

fn extensions(types: &[String]) -> Vec<String> {
    let names = types.iter().flat_map(|types| types.split(','));
    names.map(|name| name.trim_start_matches(['*', '.']).to_lowercase()).collect()
}
