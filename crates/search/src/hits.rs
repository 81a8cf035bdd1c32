//! Loads the text and the places of a ranked document.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use kindred_error::Result;
use kindred_store::{Document, DocumentId, Field, Location, Passage, Selection, Snapshot};
use kindred_text::{is_title_block, start_of};
use kindred_types::paths::{name_of, shown};
use kindred_types::{DocumentRef, Hit, PassageHit, Place, Results, Sort};

use crate::highlight::{Highlighter, snippet};
use crate::ranking::{Ranked, Ranking, Scored};
use crate::{Search, described, threads};

/// Among how many identical files the one that fits a query best is looked for.
const COMPARED_COPIES: usize = 16;
/// How many of the best hits are sorted by date.
const SORTED: usize = 100;
/// The details that a hit has.
pub const SHOWN_DETAILS: [Field; 4] = [Field::Title, Field::Author, Field::Tag, Field::Date];

pub fn title_of(document: &Document, path: &Path) -> String {
    title_or_name(&document.title, &document.member, path)
}

pub fn title_or_name(title: &Option<String>, member: &Option<String>, path: &Path) -> String {
    title.clone().unwrap_or_else(|| name_of(member.as_ref().map_or(path, Path::new)))
}

pub fn place_of(passage: &Passage) -> Place {
    let Passage { page, page_label, section, heading, line, .. } = passage.clone();
    Place { page, page_label, section, heading, line }
}

impl Ranking {
    /// Loads the text of the top hits. One whose document has gone since it was ranked is left out.
    pub fn results(self, library: &Snapshot, search: &Search) -> Result<Results> {
        // A list with no query is in that order already.
        let by_date = search.request.sort == Sort::Date && self.results.listed.is_none();
        let wanted = if by_date { SORTED.max(search.limit()) } else { search.limit() } + 1;
        let mut top = match search.request.threads {
            true => threads::collapsed(library, &self.ranked, wanted)?,
            false => self.ranked.iter().take(wanted).map(|ranked| (ranked, None)).collect(),
        };
        if by_date {
            let dated = top.into_iter().map(|hit| Ok((date_of(library, hit.0.document, &self.selection)?, hit)));
            let mut dated = dated.collect::<Result<Vec<_>>>()?;
            dated.sort_by_key(|(date, (ranked, _))| (ranked.weak, Reverse(date.filter(|_| !ranked.weak))));
            top = dated.into_iter().map(|(_, hit)| hit).collect();
        }
        let more = top.len() > search.limit();
        top.truncate(search.limit());
        let load =
            |(ranked, messages)| Ok(hit(library, ranked, search, &self.selection)?.map(|hit| Hit { messages, ..hit }));
        let results = top.into_iter().map(load).filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(Results { results, more, ..self.results })
    }
}

/// A document's own date, or else its file's, in seconds since 1970.
fn date_of(library: &Snapshot, document: DocumentId, selection: &Selection) -> Result<Option<i64>> {
    let Some(location) = library.locations(document, selection)?.into_iter().next() else { return Ok(None) };
    let own = library
        .some_details(location.file, document, &[Field::Date])?
        .first(Field::Date)
        .and_then(|day| start_of(&day));
    // A mail's own date is only the day of its time.
    Ok(own.filter(|day| day.abs_diff(location.date) > 2 * 86_400).or(Some(location.date)))
}

/// Of identical files, the one that the query names, or else whose details hold most of its words.
fn best_copy(library: &Snapshot, document: DocumentId, copies: &[Location], query: &str) -> Result<usize> {
    if let Some(named) = copies.iter().position(|copy| name_of(&copy.path).eq_ignore_ascii_case(query)) {
        return Ok(named);
    }
    let (wanted, mut best) = (described::words(query), (0, 0));
    for (at, copy) in copies.iter().enumerate().take(COMPARED_COPIES) {
        let details = library.details(copy.file, document)?;
        let values = Field::ALL.into_iter().flat_map(|field| details.get(field));
        let held = BTreeSet::from_iter(values.flat_map(|value| described::words(value))).intersection(&wanted).count();
        best = if held > best.0 { (held, at) } else { best };
    }
    Ok(best.1)
}

fn hit(library: &Snapshot, ranked: &Ranked, search: &Search, selection: &Selection) -> Result<Option<Hit>> {
    let (query, without) = (&search.query, search.except.0);
    let mut locations = library.locations(ranked.document, selection)?;
    locations.retain(|location| Some(location.file) != without);
    if locations.len() > 1 && *selection == Selection::default() {
        let best = best_copy(library, ranked.document, &locations, &query.text)?;
        locations.rotate_left(best);
    }
    let (Some(document), Some((location, copies))) = (library.document(ranked.document)?, locations.split_first())
    else {
        return Ok(None);
    };

    let (highlighter, mut passages) = (Highlighter::new(query, &document.language), Vec::new());
    for &Scored { id, score, .. } in ranked.passages.iter().take(search.passages()) {
        if let Some(passage) = library.passage(id)? {
            let snippet = snippet(&passage, &highlighter.words(&passage.text), &None);
            passages.push(PassageHit {
                index: id.index(),
                place: place_of(&passage),
                text: passage.text,
                snippet,
                like: None,
                explanation: search.request.explain.then_some(score),
            });
        }
    }
    // A paper's title and authors rank it, but its text is shown before them, unless they are what was asked for.
    let is_asked = ranked.passages.first().is_some_and(|best| best.pins > 0 || best.score.exact > 0.0);
    let is_title = |best: &PassageHit| (best.index, best.place.page) == (0, Some(1)) && is_title_block(&best.text);
    if !is_asked && passages.first().is_some_and(is_title) {
        passages.rotate_left(1);
    }
    let details = library.some_details(location.file, ranked.document, &SHOWN_DETAILS)?;
    Ok(Some(Hit {
        id: DocumentRef { file: location.file.0, document: ranked.document.0 },
        path: shown(&location.path),
        title: title_or_name(&details.first(Field::Title), &document.member, &location.path),
        member: document.member,
        file_type: location.file_type.clone(),
        date: location.date,
        sender: document.sender,
        authors: details.get(Field::Author).to_vec(),
        tags: details.get(Field::Tag).to_vec(),
        year: details.year(),
        own_date: details.first(Field::Date),
        score: ranked.score(),
        weak: ranked.weak,
        messages: None,
        offline: location.offline,
        copies: copies.iter().map(|copy| shown(&copy.path)).collect(),
        passages,
    }))
}
