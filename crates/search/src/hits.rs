//! Loads the text and the places of a ranked document.

use std::path::Path;

use kindred_error::Result;
use kindred_store::{Document, FileId, Passage, Selection, Snapshot};
use kindred_text::{Query, is_title_block};
use kindred_types::paths::{name_of, shown};
use kindred_types::{DocumentRef, Hit, PassageHit, Place};

use crate::blend::Ranked;
use crate::highlight::{Highlighter, snippet};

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

/// The hits of the first `limit` documents, and whether there are more. The file `without` is not shown.
pub fn load(
    library: &Snapshot,
    ranked: &[Ranked],
    limit: usize,
    query: &Query,
    selection: &Selection,
    without: Option<FileId>,
) -> Result<(Vec<Hit>, bool)> {
    let hits = ranked.iter().take(limit).map(|ranked| hit(library, ranked, query, selection, without));
    Ok((hits.filter_map(Result::transpose).collect::<Result<_>>()?, ranked.len() > limit))
}

fn hit(
    library: &Snapshot,
    ranked: &Ranked,
    query: &Query,
    selection: &Selection,
    without: Option<FileId>,
) -> Result<Option<Hit>> {
    let mut locations = library.locations(ranked.document, selection)?;
    locations.retain(|location| Some(location.file) != without);
    // Of identical files, the one that the query names comes first.
    let named = locations.iter().position(|location| {
        *selection == Selection::default() && name_of(&location.path).eq_ignore_ascii_case(&query.text)
    });
    locations.rotate_left(named.unwrap_or(0));
    let (Some(document), Some((location, copies))) = (library.document(ranked.document)?, locations.split_first())
    else {
        return Ok(None);
    };

    let (highlighter, mut passages) = (Highlighter::new(query, &document.language), Vec::new());
    for &id in &ranked.passages {
        if let Some(passage) = library.passage(id)? {
            let snippet = snippet(&passage, &highlighter.words(&passage.text), &None);
            passages.push(PassageHit {
                index: id.index(),
                place: place_of(&passage),
                text: passage.text,
                snippet,
                like: None,
            });
        }
    }
    if passages.first().is_some_and(|best| (best.index, best.place.page) == (0, Some(1)) && is_title_block(&best.text))
    {
        passages.rotate_left(1);
    }
    Ok(Some(Hit {
        id: DocumentRef { file: location.file.0, document: ranked.document.0 },
        path: shown(&location.path),
        title: title_of(&document, &location.path),
        member: document.member,
        file_type: location.file_type.clone(),
        date: location.date,
        sender: document.sender,
        score: ranked.score,
        weak: ranked.weak,
        offline: location.offline,
        copies: copies.iter().map(|copy| shown(&copy.path)).collect(),
        passages,
    }))
}
