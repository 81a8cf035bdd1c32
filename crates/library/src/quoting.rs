//! Takes a quote out of a document, and finds its place again.

use std::collections::BTreeSet;
use std::path::Path;

use kindred_search::place_of;
use kindred_store::{self as store, Anchor, DocumentId, FileId, Filter, Kind, Passage, PassageId, Snapshot};
use kindred_text::{ends_sentence, sentences, tokens};
use kindred_types::paths::shown;

use crate::citation::Reference;
use crate::reader::{locate, open};
use crate::types::{DocumentRef, QuoteRequest, QuoteSource};
use crate::{Code, Error, Result};

/// How many passages are looked through at a time, and how many of those again with the next, so a quote of up to that
/// many is found whole.
const CHUNK: u32 = 256;
const OVERLAP: u32 = 32;
/// In a file that has both moved and changed, a quote is looked up by its first words. Fewer could stand anywhere.
const LOOKUP_WORDS: usize = 6;
const MOST_LOOKED_UP: usize = 20;

/// Where words stand in a document.
struct Found {
    index: u32,
    /// They are there letter for letter, and not only their start.
    whole: bool,
    /// As the document has them.
    text: String,
}

/// The quote as it would be stored in `collection`.
pub fn quote_of(library: &Snapshot, request: &QuoteRequest, collection: i64) -> Result<(store::Quote, Reference)> {
    let ((file, document), reference) = (open(library, request.id)?, Reference::of(library, request.id)?);
    let id = DocumentId(request.id.document);
    let passage_at = |index: u32| library.passage(PassageId::new(id, index))?.ok_or_else(Error::gone);
    let selection = request.selection.as_deref().map(str::trim).filter(|selection| !selection.is_empty());
    let (passage, text) = match (selection, request.passage) {
        (Some(selection), from) => {
            match find(library, id, selection, from.unwrap_or(0), request.page)?.filter(|found| found.whole) {
                // A page breaks and hyphenates its lines, and the stored text does not.
                Some(found) => (passage_at(found.index)?, with_marks_of(selection, &found.text)),
                None => (
                    from.map_or(Ok(Passage { page: request.page, ..Passage::default() }), passage_at)?,
                    selection.to_owned(),
                ),
            }
        }
        (None, Some(index)) => (passage_at(index)?, whole_sentences(library, PassageId::new(id, index))?),
        (None, None) => return Err(Error::new(Code::Usage, "Select some text, or a passage, to quote.")),
    };
    let extension = || file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let place = place_of(&passage).describe(&document.file_type.unwrap_or_else(extension));
    let quote = store::Quote {
        source: file.source,
        collection,
        path: shown(&file.path),
        member: document.member,
        hash: library.hash_of(file.id)?,
        page: passage.page,
        title: reference.title.clone(),
        place: place.filter(|place| *place != reference.title),
        text,
        note: None,
        reference: Some(serde_json::json!(reference).to_string()),
    };
    Ok((quote, reference))
}

/// `words` between the punctuation with which `selection` starts and ends.
fn with_marks_of(selection: &str, words: &str) -> String {
    let all = tokens(selection);
    let (start, end) = all.first().zip(all.last()).map_or((0, 0), |(first, last)| (first.range.start, last.range.end));
    [&selection[..start], words, &selection[end..]].concat()
}

/// A passage without its headings, and with the rest of any sentence that it shares with a neighbour.
fn whole_sentences(library: &Snapshot, id: PassageId) -> Result<String> {
    let body = |passage: &Passage| {
        let body = passage.text.get(passage.heading_bytes as usize..).map(str::trim);
        body.filter(|body| !body.is_empty()).unwrap_or(&passage.text).to_owned()
    };
    let passage = library.passage(id)?.ok_or_else(Error::gone)?;
    let mut text = body(&passage);
    if passage.kind == Kind::Preformatted {
        return Ok(text);
    }
    if passage.continues && id.index() > 0 {
        let before = library.passage(PassageId(id.0 - 1))?.unwrap_or_default();
        let own = body(&before);
        if let Some(last) = sentences(&own).pop().filter(|_| !ends_sentence(&own)) {
            let starts_earlier = last.start == 0 && before.continues;
            text = format!("{}{} {text}", if starts_earlier { "… " } else { "" }, &own[last]);
        }
    }
    if let Some(after) = library.passage(PassageId(id.0 + 1))?.filter(|after| after.continues && !ends_sentence(&text))
    {
        let own = body(&after);
        let first = sentences(&own).first().map_or(&*own, |first| &own[first.clone()]);
        text = format!("{text} {first}{}", if ends_sentence(first) { "" } else { " …" });
    }
    Ok(text)
}

/// The best place of `words` from the passage `from` on: whole before in part, and on `page` before on another.
fn find(library: &Snapshot, document: DocumentId, words: &str, from: u32, page: Option<u32>) -> Result<Option<Found>> {
    let letters = |text: &str| String::from_iter(tokens(text).into_iter().map(|token| token.word));
    let (wanted, mut best) = (letters(words), None::<((bool, bool), Found)>);
    for first in (from..).step_by((CHUNK - OVERLAP) as usize) {
        let passages = library.passages(PassageId::new(document, first), CHUNK)?;
        let (mut text, mut starts) = (String::new(), Vec::new());
        for passage in &passages {
            let is_table = passage.kind == Kind::Preformatted;
            text.push_str(if !passage.continues {
                "\n\n"
            } else if is_table {
                "\n"
            } else {
                " "
            });
            starts.push(text.len());
            text.push_str(passage.own_text());
        }
        let page_start =
            passages.iter().position(|passage| page.is_some() && passage.page == page).map(|at| starts[at]);
        for offset in page_start.into_iter().chain([0]) {
            let Some(range) = locate(&text[offset..], words) else { continue };
            let at = starts.partition_point(|&start| start <= offset + range.start).saturating_sub(1);
            let own = &text[offset..][range];
            let rank = (letters(own) == wanted, page.is_none() || passages[at].page == page);
            if best.as_ref().is_none_or(|(known, _)| rank > *known) {
                best = Some((rank, Found { index: first + at as u32, whole: rank.0, text: own.to_owned() }));
            }
        }
        if passages.len() < CHUNK as usize || best.as_ref().is_some_and(|(rank, _)| *rank == (true, true)) {
            break;
        }
    }
    Ok(best.map(|(_, found)| found))
}

/// The quote's document in the file at its path, and then in those that have the bytes that it was taken from.
pub fn documents_of(library: &Snapshot, quote: &store::Quote) -> Result<Vec<DocumentRef>> {
    let moved = quote.hash.map(|hash| library.files_with_hash(hash)).transpose()?.unwrap_or_default();
    let mut found = Vec::new();
    for file in library.file_at(Path::new(&quote.path))?.map(|file| file.id).into_iter().chain(moved) {
        let document = library.member_of(file, quote.member.as_deref())?;
        found.extend(document.map(|document| DocumentRef { file: file.0, document: document.0 }));
    }
    found.dedup();
    Ok(found)
}

/// Where the quote stands now. `None` if neither it nor its document is in the library.
pub fn source_of(library: &Snapshot, quote: &store::Quote) -> Result<Option<QuoteSource>> {
    let (mut own, look) =
        (None, |id: DocumentRef, from: u32| find(library, DocumentId(id.document), &quote.text, from, quote.page));
    for id in documents_of(library, quote)? {
        match look(id, 0)? {
            Some(Found { index, whole: true, .. }) => return Ok(Some(QuoteSource { id, passage: Some(index) })),
            part => own = own.or(Some(QuoteSource { id, passage: part.map(|found| found.index) })),
        }
    }
    if own.is_some_and(|own| own.passage.is_some()) {
        return Ok(own);
    }

    let words = Vec::from_iter(tokens(&quote.text).into_iter().map(|token| token.word));
    let mut holders = BTreeSet::new();
    // The first words may lie across two passages.
    for start in words.chunks_exact(LOOKUP_WORDS).take(2) {
        library.postings_from(PassageId(0), start, Anchor::Anywhere, |passage, _| _ = holders.insert(passage))?;
    }
    for passage in holders.into_iter().take(MOST_LOOKED_UP) {
        let home: Option<FileId> =
            library.locations(passage.document(), &Filter::default())?.first().map(|home| home.file);
        if let Some(id) = home.map(|file| DocumentRef { file: file.0, document: passage.document().0 })
            && let Some(Found { index, whole: true, .. }) = look(id, passage.index().saturating_sub(1))?
        {
            return Ok(Some(QuoteSource { id, passage: Some(index) }));
        }
    }
    Ok(own)
}
