//! Turns filters as people write them into the library's.

use std::path::PathBuf;

use kindred_error::{Code, Error, Result};
use kindred_store::{Field, Filter, Selection, Wanted};
use kindred_text::{Filters, Query, start_of, years};
use kindred_types::paths::resolve;
use kindred_types::{DetailFilter, SearchRequest};

/// Twice what a query can have. Each is a subquery.
const MOST_DETAILS: usize = 128;

/// The filters of the query together with those of the request.
pub fn selection(query: &Query, request: &SearchRequest) -> Result<Selection> {
    let except = query.unwanted.iter().map(|filters| filter_of(&[filters]));
    Ok(Selection { filter: filter_of(&[&request.into(), &query.filters])?, except: except.collect::<Result<_>>()? })
}

/// What passes all of these. Of several senders, the last counts.
pub fn filter_of(all: &[&Filters]) -> Result<Filter> {
    let days = |pick: fn(&Filters) -> &Option<String>| {
        let wrong = |text: &str| {
            Error::new(Code::Usage, format!("“{text}” is not a date. Write it as 2024-01-31, 2024-01 or 2024."))
        };
        all.iter()
            .filter_map(|filters| pick(filters).as_deref())
            .map(|text| start_of(text).ok_or_else(|| wrong(text)))
            .collect::<Result<Vec<i64>>>()
    };
    let within = all.iter().map(|filters| filters.within.iter().flat_map(|text| places(text)).collect());
    let types = all.iter().map(|filters| extensions(&filters.types));
    let details = all.iter().flat_map(|filters| &filters.details).map(detail).collect::<Result<Vec<_>>>()?;
    if details.len() > MOST_DETAILS {
        return Err(Error::new(
            Code::Usage,
            format!("A search takes at most {MOST_DETAILS} filters on details. Use fewer."),
        ));
    }
    Ok(Filter {
        details,
        within: within.filter(|places: &Vec<PathBuf>| !places.is_empty()).collect(),
        types: types.filter(|types| !types.is_empty()).collect(),
        from: days(|filters| &filters.after)?.into_iter().max(),
        until: days(|filters| &filters.before)?.into_iter().min(),
        sender: all.iter().rev().find_map(|filters| filters.sender.clone()).filter(|sender| !sender.is_empty()),
    })
}

fn detail(filter: &DetailFilter) -> Result<(Field, Wanted)> {
    Ok(match filter {
        DetailFilter::Author(name) => (Field::Author, Wanted::Holding(name.clone())),
        DetailFilter::Title(words) => (Field::Title, Wanted::Holding(words.clone())),
        DetailFilter::To(name) => (Field::To, Wanted::Holding(name.clone())),
        DetailFilter::Tag(tag) => (Field::Tag, Wanted::Under(tag.trim_matches(['#', '/']).to_owned())),
        DetailFilter::Year(text) => {
            let wrong = || Error::new(Code::Usage, format!("“{text}” is not a year. Write it as 2019 or 2020..2024."));
            years(text).map(|(first, last)| (Field::Date, Wanted::Years(first, last))).ok_or_else(wrong)?
        }
    })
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
