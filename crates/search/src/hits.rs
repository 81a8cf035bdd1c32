//! Loads the text and the places of a ranked document.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::Instant;

use kindred_store::{Document, Location, Selection, Snapshot};
use kindred_types::paths::{name_of, shown};
use kindred_types::{DocumentId, DocumentRef, Field, Hit, Passage, PassageHit, PassageId, Place, Result, Results};

use crate::highlight::{Highlighter, snippet};
use crate::ranking::{Ranked, Ranking, Relation};
use crate::{Search, detail_index, presence, threads};

/// Among how many identical files the one that fits a query best is looked for.
const COMPARED_COPIES: usize = 16;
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
    pub fn results(&self, snapshot: &Snapshot, search: &Search) -> Result<Results> {
        let mut ranked = Vec::from_iter(&self.ranked);
        // A list with no query is in order of date already.
        if self.results.listed.is_none()
            && let Some(newest) = &self.newest
        {
            sort_by_date(&mut ranked, newest);
        }
        let by_date = self.newest.is_some();
        let wanted = search.limit() + 1;
        let top = match search.request.threads {
            true => threads::collapsed(snapshot, &ranked, wanted)?,
            false => ranked.into_iter().take(wanted).map(|ranked| (ranked, None)).collect(),
        };
        let more = top.len() > search.limit();
        let deadline = Instant::now() + presence::PATIENCE;
        let last_match = top.iter().rposition(|(ranked, _)| ranked.relation == Relation::Match);
        let mut results = Vec::new();
        for (at, (ranked, messages)) in top.into_iter().enumerate().take(search.limit()) {
            let Some(hit) = hit(snapshot, ranked, search, &self.selection, by_date, deadline)? else { continue };
            let is_match = hit.is_match || !by_date && last_match.is_some_and(|last| at < last);
            results.push(Hit { messages, is_match, ..hit });
        }
        if !by_date {
            keep_scores_in_order(&mut results);
        }
        let notice = self.fallback.clone().or_else(|| self.results.notice.clone());
        Ok(Results { results, more, notice, ..self.results.clone() })
    }
}

/// A hit that its tier has put before a better one gets that one's score, so that callers can sort by it.
fn keep_scores_in_order(hits: &mut [Hit]) {
    for at in (1..hits.len()).rev() {
        hits[at - 1].score = hits[at - 1].score.max(hits[at].score);
    }
}

/// A hit's document and first passage as they are stored, unless they have gone since.
pub fn best_passage(snapshot: &Snapshot, hit: &Hit) -> Result<Option<(Document, Passage)>> {
    let id = DocumentId(hit.id.document);
    let Some(best) = hit.passages.first() else { return Ok(None) };
    Ok(snapshot.document(id)?.zip(snapshot.passage(PassageId::new(id, best.index))?))
}

/// Weak hits come last, and keep their order.
fn sort_by_date(ranked: &mut [&Ranked], newest: &[DocumentId]) {
    let mut places: HashMap<DocumentId, usize> =
        ranked.iter().filter(|hit| hit.relation != Relation::Weak).map(|hit| (hit.document, usize::MAX)).collect();
    for (place, document) in newest.iter().enumerate() {
        places.entry(*document).and_modify(|slot| *slot = place);
    }
    ranked.sort_by_key(|hit| places.get(&hit.document).copied().unwrap_or(usize::MAX));
}

/// The library learns of an unplugged drive or a deleted file only at its next scan.
fn put_gone_copies_last(copies: &mut [Location], deadline: Instant) {
    let rivals = copies.iter().take(COMPARED_COPIES).take_while(|copy| copy.passes && copy.can_be_opened);
    let paths = Vec::from_iter(rivals.map(|copy| copy.path.clone()));
    if paths.len() < 2 {
        return;
    }
    let gone = presence::are_gone(paths, deadline.saturating_duration_since(Instant::now())).unwrap_or_default();
    for (copy, is_gone) in copies.iter_mut().zip(gone) {
        copy.can_be_opened = !is_gone;
    }
    copies.sort_by_key(|copy| Reverse((copy.passes, copy.can_be_opened)));
}

/// Chooses which of several identical files a hit shows. Copies that pass the filters and can be opened come first.
/// Among those it is the newest in a list by date, or else the one whose name or details best fit the query.
fn best_copy(
    snapshot: &Snapshot,
    document: DocumentId,
    copies: &[Location],
    query: &str,
    by_date: bool,
) -> Result<usize> {
    let standing = |copy: &Location| (copy.passes, copy.can_be_opened);
    let copies = &copies[..copies.partition_point(|copy| standing(copy) == standing(&copies[0]))];
    if by_date {
        return Ok((0..copies.len()).min_by_key(|&at| Reverse(copies[at].dates.sort_key())).unwrap_or(0));
    }
    if let Some(named) = copies.iter().position(|copy| name_of(&copy.path).eq_ignore_ascii_case(query)) {
        return Ok(named);
    }
    let wanted = detail_index::words(query);
    let mut best = (0, 0);
    for (at, copy) in copies.iter().enumerate().take(COMPARED_COPIES) {
        let details = snapshot.details(copy.file, document)?;
        let values = Field::ALL.iter().copied().flat_map(|field| details.get(field));
        let held =
            BTreeSet::from_iter(values.flat_map(|value| detail_index::words(value))).intersection(&wanted).count();
        best = if held > best.0 { (held, at) } else { best };
    }
    Ok(best.1)
}

fn hit(
    snapshot: &Snapshot,
    ranked: &Ranked,
    search: &Search,
    selection: &Selection,
    by_date: bool,
    deadline: Instant,
) -> Result<Option<Hit>> {
    let query = &search.query;
    let without = search.except.0;
    let mut locations = snapshot.locations(ranked.document, selection)?;
    locations.retain(|location| Some(location.file) != without);
    if locations.len() > 1 {
        put_gone_copies_last(&mut locations, deadline);
        let best = best_copy(snapshot, ranked.document, &locations, &query.text, by_date)?;
        locations[..=best].rotate_right(1);
    }
    let (Some(document), Some((location, copies))) = (snapshot.document(ranked.document)?, locations.split_first())
    else {
        return Ok(None);
    };

    let highlighter = Highlighter::new(query, &document.language);
    let mut passages = Vec::new();
    for scored in ranked.passages.iter().take(search.passages()) {
        if let Some(passage) = snapshot.passage(scored.id)? {
            let snippet = snippet(&passage, &highlighter.words(&passage.text), &None);
            passages.push(PassageHit {
                index: scored.id.index(),
                place: place_of(&passage),
                text: passage.text,
                snippet,
                like: None,
                explanation: search.request.explain.then(|| scored.explanation()),
            });
        }
    }
    let details = snapshot.some_details(location.file, ranked.document, &SHOWN_DETAILS)?;
    Ok(Some(Hit {
        id: DocumentRef { file: location.file.0, document: ranked.document.0 },
        path: shown(&location.path),
        title: title_or_name(&details.first(Field::Title), &document.member, &location.path),
        member: document.member,
        file_type: location.file_type.clone(),
        date: location.dates.seconds(),
        modified: location.dates.modified,
        sender: document.sender,
        authors: details.get(Field::Author).to_vec(),
        tags: details.get(Field::Tag).to_vec(),
        year: details.year(),
        own_date: details.first(Field::Date),
        score: ranked.score(),
        answer: None,
        is_match: ranked.relation == Relation::Match,
        weak: ranked.relation == Relation::Weak,
        messages: None,
        offline: location.offline,
        copies: copies.iter().map(|copy| shown(&copy.path)).collect(),
        passages,
    }))
}
