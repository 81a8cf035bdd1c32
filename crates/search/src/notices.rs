//! Tells the user what a search did not understand, left out, or could not read.

use kindred_store::Selection;
use kindred_text::{Demand, ENGLISH, Pattern, Query, Unknown, language_name};
use kindred_types::Result;

use crate::document_set::DocumentSet;
use crate::index::Index;
use crate::ranking::{Ranked, Ranking, Relation};
use crate::scope::{Scope, meeting};

/// A longer part of a query is cut in a notice.
const QUOTED_LETTERS: usize = 60;
/// A hit with this score, which is one side's at its best, is taken to be what was meant.
const FOUND: f32 = 0.35;

/// Names the part of a query that was not understood, and the part that left nothing to show.
/// `is_empty` tells that there is no hit, or none that holds the words.
pub fn notice(index: &Index, query: &Query, selection: &Selection, is_empty: bool) -> Result<Option<String>> {
    let emptied = if is_empty { emptied_by(index, query, selection)? } else { None };
    let mut unknown = None;
    for part in &query.unknown {
        if unknown.is_none() && !is_identifier(index, part)? {
            unknown = Some(not_understood(part));
        }
    }
    Ok(unknown.into_iter().chain(emptied).reduce(|first, second| format!("{first} {second}")))
}

/// Says that a search by meaning passes over the rest of long logs, tables of figures and programs.
pub fn partly_embedded(index: &Index, scope: &Scope) -> Result<Option<String>> {
    let documents = index.snapshot.words_only_documents()?;
    let which = match documents.into_iter().filter(|&document| scope.allows(document)).count() {
        0 => return Ok(None),
        1 => "One long log, table or program is".to_owned(),
        count => format!("{count} long logs, tables or programs are"),
    };
    Ok(Some(format!("{which} only partly searched by meaning. The rest is found by its words.")))
}

/// Says that a model which reads only English may have missed what was meant.
pub fn unreadable_language(index: &Index, ranking: &Ranking) -> Option<String> {
    let is_found =
        |hit: &Ranked| hit.relation != Relation::Weak && hit.passages.iter().any(|it| it.features.meaning >= FOUND);
    if ranking.ranked.first().is_some_and(is_found) {
        return None;
    }
    let of_documents = index.languages.iter().map(|language| language.code.as_str());
    let language = ranking.language.into_iter().chain(of_documents).find(|&code| code != ENGLISH)?;
    Some(format!(
        "The model cannot read {}, so text in it matches only by its words. \
         A model for many languages would find it by meaning too.",
        language_name(language)
    ))
}

/// `doi:10.1000/182` looks like a filter, and is plainly none where a document has it.
fn is_identifier(index: &Index, unknown: &Unknown) -> Result<bool> {
    let Unknown::Filter(text) = unknown else { return Ok(false) };
    let Some(clause) = Query::parse(text, false).clauses.into_iter().next() else { return Ok(false) };
    Ok(index.find(&clause.pattern)?.literal.as_ref().is_some_and(|documents| documents.len() > 0))
}

fn not_understood(unknown: &Unknown) -> String {
    match unknown {
        Unknown::Filter(text) => format!(
            "{} is no filter, so it was searched as words. \
             The filters are type:, in:, author:, title:, tag:, year:, from:, to:, after:, before: and modified:.",
            quoted(text)
        ),
        Unknown::Operator(text) => format!(
            "{} is no operator, so it was searched as words. The operators are AND, OR, NOT and NEAR/5.",
            quoted(text)
        ),
        Unknown::Date(text) => format!(
            "{} has no clear date, so it was searched as words. Write it as 2024-01-31, 2024-01 or 2024.",
            quoted(text)
        ),
        Unknown::Distance(text) => {
            format!("{} joins only words, phrases and choices of them with OR, so it counted as AND.", quoted(text))
        }
    }
}

/// Narrows the documents that hold the words by one part of the query after another, and names the one that left none.
fn emptied_by(index: &Index, query: &Query, selection: &Selection) -> Result<Option<String>> {
    let all = (*index.documents()?).clone().without(&index.snapshot.hidden_documents()?.into_iter().collect());
    let passing = (*selection != Selection::default()).then(|| index.documents_in(selection)).transpose()?;
    if passing.as_ref().is_some_and(|passing| passing.len() == 0) {
        return Ok(Some("No document passes the filters.".to_owned()));
    }
    let demands = || query.demands.iter().zip(query.written.iter().map(|written| quoted(written)));
    for (demand, written) in demands() {
        if let Demand::Holds(pattern) = demand
            && meeting(index, demand, all.clone())?.len() == 0
        {
            let verb = if matches!(pattern, Pattern::Near { .. }) { "matches" } else { "holds" };
            return Ok(Some(format!("No document {verb} {written}.")));
        }
    }

    let mut left = if query.clauses.is_empty() { all.clone() } else { DocumentSet::default() };
    for clause in query.clauses.iter().filter(|clause| !clause.piece) {
        left.add(&index.find(&clause.pattern)?.documents.clone().intersection(&all));
    }
    let rest = |count: usize| match count {
        1 => "the one document that would match without".to_owned(),
        count => format!("all {count} documents that would match without"),
    };
    for (demand, written) in demands() {
        let count = left.len();
        left = meeting(index, demand, left)?;
        if count > 0 && left.len() == 0 {
            let is_last = query.demands.last() == Some(demand) && passing.is_none();
            let hint = if written.starts_with("“-") { " To search for it, put it in quotation marks." } else { "" };
            let whom = if is_last { format!("{} it", rest(count)) } else { "every document that is left".to_owned() };
            return Ok(Some(format!("{written} leaves out {whom}.{hint}")));
        }
    }
    let count = left.len();
    let is_filtered_out = count > 0 && passing.is_some_and(|passing| left.intersection(&passing).len() == 0);
    Ok(is_filtered_out.then(|| format!("The filters leave out {} them.", rest(count))))
}

fn quoted(text: &str) -> String {
    let marks = ['"', '“', '”'];
    let text = text
        .strip_prefix(marks)
        .and_then(|text| text.strip_suffix(marks))
        .filter(|inside| !inside.contains(marks))
        .unwrap_or(text);
    match text.char_indices().nth(QUOTED_LETTERS) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
