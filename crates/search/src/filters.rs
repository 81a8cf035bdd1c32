//! Turns filters as people write them into the library's.

use std::path::PathBuf;

use kindred_error::{Code, Error, Result};
use kindred_store::{Filter, Selection};
use kindred_text::{Query, start_of};
use kindred_types::Filters;
use kindred_types::paths::resolve;

/// The filters of the query together with those of the request.
pub fn selection(query: &Query, given: &Filters) -> Result<Selection> {
    let except = query.unwanted.iter().map(|filters| filter_of(&[filters]));
    Ok(Selection { filter: filter_of(&[given, &query.filters])?, except: except.collect::<Result<_>>()? })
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
    Ok(Filter {
        within: within.filter(|places: &Vec<PathBuf>| !places.is_empty()).collect(),
        types: types.filter(|types| !types.is_empty()).collect(),
        from: days(|filters| &filters.after)?.into_iter().max(),
        until: days(|filters| &filters.before)?.into_iter().min(),
        sender: all.iter().rev().find_map(|filters| filters.sender.clone()).filter(|sender| !sender.is_empty()),
    })
}

/// A link inside a source is known by its own path, and one that leads to a source by the real one.
fn places(text: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let at_home = text.strip_prefix("~/").zip(std::env::home_dir());
    let path = at_home.map_or_else(|| PathBuf::from(text), |(rest, home)| home.join(rest));
    path.is_absolute().then(|| resolve(&path)).filter(|real| *real != path).into_iter().chain([path])
}

fn extensions(types: &[String]) -> Vec<String> {
    let names = types.iter().flat_map(|types| types.split(','));
    names.map(|name| name.trim_start_matches(['*', '.']).to_lowercase()).collect()
}
