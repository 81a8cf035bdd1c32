//! Takes a quote out of a document, and finds its place again.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use kindred_extract::page_unit;
use kindred_reader::{file_and_document, locate};
use kindred_search::place_of;
use kindred_store as store;
use kindred_store::{Anchor, Filter, Snapshot};
use kindred_text::tokens;
use kindred_types::paths::shown;
use kindred_types::{
    Code, DocumentId, DocumentRef, Error, FileId, Passage, PassageId, PassageKind, QuoteRequest, QuoteSource, Result,
};

use crate::citation::Reference;
use crate::whole_sentences::{unwrapped, whole_sentences};

/// A document is searched in chunks of passages that overlap, so a quote of up to `OVERLAP` passages is found whole.
const CHUNK: u32 = 256;
const OVERLAP: u32 = 32;
/// In a file that has both moved and changed, a quote is looked up by its first words. Fewer could stand anywhere.
const LOOKUP_WORDS: usize = 6;
const MOST_LOOKED_UP: usize = 20;
/// The fewest letters that a selection must share with the stored text to be matched without its middle.
const BRIDGE_LETTERS: usize = 20;
/// A footer and the next header have at most this much text. A longer aside is a list of references or contents.
const MARGIN_BYTES: usize = 240;
const PAGE_BREAK: char = '\u{c}';

/// Where words stand in a document.
pub struct Found {
    index: u32,
    /// The passage that holds most of the words, and any other that is mostly made of them.
    pub passages: Vec<u32>,
    /// Whether all the words were found, and not only some.
    whole: bool,
    /// The words as the document spells them.
    text: String,
}

/// The quote as it would be stored in `collection`.
pub fn quote_of(snapshot: &Snapshot, request: &QuoteRequest, collection: i64) -> Result<(store::Quote, Reference)> {
    let (file, document) = file_and_document(snapshot, request.id)?;
    let reference = Reference::of(snapshot, request.id)?;
    let id = DocumentId(request.id.document);
    let extension = || file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let file_type = document.file_type.unwrap_or_else(extension);
    let selection = request.selection.as_deref().map(str::trim).filter(|selection| !selection.is_empty());
    let (text, passages) = match (selection, request.passage) {
        (Some(selection), _) => selected(snapshot, request, selection)?,
        (None, Some(index)) => whole_sentences(snapshot, PassageId::new(id, index), file_type == "pdf")?,
        (None, None) => return Err(Error::new(Code::Usage, "Select some text, or a passage, to quote.")),
    };
    let [start, end] =
        [passages.first(), passages.last()].map(|passage| place_of(passage?).describe(page_unit(&file_type)));
    let pages = [&start, &end].map(|place| place.as_deref()?.strip_prefix("p. "));
    let place = match pages {
        [Some(first), Some(last)] if first != last => Some(format!("pp. {first}–{last}")),
        _ => start,
    };
    let quote = store::Quote {
        collection,
        path: shown(&file.path),
        member: document.member,
        hash: snapshot.hash_of(file.id)?,
        page: passages.first().and_then(|first| first.page),
        title: reference.title.clone(),
        place: place.filter(|place| *place != reference.title),
        text,
        note: None,
        reference: Some(serde_json::json!(reference).to_string()),
    };
    Ok((quote, reference))
}

/// The selection as the document has it, and the passages whose places it starts and ends at.
fn selected(snapshot: &Snapshot, request: &QuoteRequest, selection: &str) -> Result<(String, Vec<Passage>)> {
    let id = DocumentId(request.id.document);
    let found = find(snapshot, id, selection, request.passage.unwrap_or(0), request.page)?.filter(|found| found.whole);
    let last_page = request.page.map(|page| page.saturating_add(selection.matches(PAGE_BREAK).count() as u32));
    let on_pages =
        request.page.zip(last_page).map_or(Ok(Vec::new()), |(first, last)| on_pages(snapshot, id, first, last))?;
    // A page breaks and hyphenates its lines, and the stored text does not.
    let whole = found.as_ref().map(|found| found.text.clone());
    let bridge = || bridged(&joined(&without_margins(&on_pages), true).0, selection);
    let stored = if selection.contains(PAGE_BREAK) { bridge().or(whole) } else { whole.or_else(bridge) };
    let text = match stored {
        _ if !selection.contains(['\n', PAGE_BREAK]) => selection.to_owned(),
        Some(stored) => with_marks_of(selection, &unwrapped(&stored)),
        None if request.page.is_some() => Vec::from_iter(selection.split_whitespace()).join(" "),
        None => selection.to_owned(),
    };
    // A sentence over a page's end is stored on one page, but is cited by those that it is printed on.
    let printed_on = |page: u32| {
        let there = on_pages.iter().find(|passage| passage.page == Some(page));
        there.cloned().unwrap_or_else(|| Passage { page: Some(page), ..Passage::default() })
    };
    let index = found.map(|found| found.index).or(request.passage);
    let start = index.map(|index| snapshot.passage(PassageId::new(id, index))).transpose()?.flatten();
    let is_paged = start.as_ref().is_none_or(|start| start.page.is_some());
    Ok(match request.page.zip(last_page) {
        Some((first, last)) if is_paged => (text, vec![printed_on(first), printed_on(last)]),
        _ => (text, Vec::from_iter(start)),
    })
}

/// The passage in which some words start, whatever their spacing, and those words as the document has them. Where it has
/// them more than once, `passage` or `page` tells which are meant.
pub fn place_of_words(
    snapshot: &Snapshot,
    document: DocumentId,
    words: &str,
    passage: Option<u32>,
    page: Option<u32>,
) -> Result<Option<(u32, String)>> {
    let whole = |words: &str| -> Result<Option<(u32, String)>> {
        let found = find(snapshot, document, words, passage.unwrap_or(0), page)?;
        Ok(found.filter(|found| found.whole).map(|found| (found.index, found.text)))
    };
    match (whole(words)?, page) {
        (None, Some(first)) => {
            let last = first.saturating_add(words.matches(PAGE_BREAK).count() as u32);
            let text = joined(&without_margins(&on_pages(snapshot, document, first, last)?), true).0;
            bridged(&text, words).map_or(Ok(None), |stored| whole(&stored))
        }
        (found, _) => Ok(found),
    }
}

/// The passages of these pages, and of the one before and after, to which a sentence may have been moved.
fn on_pages(snapshot: &Snapshot, document: DocumentId, first: u32, last: u32) -> Result<Vec<Passage>> {
    let pages = first.saturating_sub(1)..=last.saturating_add(1);
    let mut found = Vec::new();
    for from in (0..).step_by(CHUNK as usize) {
        let passages = snapshot.passages(PassageId::new(document, from), CHUNK)?;
        let is_past = passages.last().is_none_or(|passage| passage.page.is_none_or(|page| page > *pages.end()));
        found.extend(passages.into_iter().filter(|passage| passage.page.is_some_and(|page| pages.contains(&page))));
        if is_past {
            break;
        }
    }
    Ok(found)
}

/// A header or footer is stored the first time that it appears, and not always where it is printed.
fn without_margins(passages: &[Passage]) -> Vec<Passage> {
    let is_margin = |run: &[Passage]| {
        run[0].kind == PassageKind::Aside && run.iter().map(|passage| passage.text.len()).sum::<usize>() <= MARGIN_BYTES
    };
    passages.chunk_by(|a, b| a.kind == b.kind).filter(|run| !is_margin(run)).flatten().cloned().collect()
}

/// The longest stretch of `text` that is `selection`, whole or without its middle. A selection over the end of a page
/// or a column sweeps up the notes and margins that lie between, and the stored text runs on past them.
fn bridged(text: &str, selection: &str) -> Option<String> {
    let words = tokens(text);
    let wanted = letters(selection);
    let letters = String::from_iter(words.iter().map(|token| token.word.as_str()));
    let edges = Vec::from_iter([0].into_iter().chain(words.iter().scan(0, |at, token| {
        *at += token.word.len();
        Some(*at)
    })));
    let letters = letters.as_bytes();
    let wanted = wanted.as_bytes();
    // The length in letters, the first token and the last.
    let mut best: Option<(usize, usize, usize)> = None;
    for (first, &start) in edges.iter().enumerate().take(words.len()) {
        let head = letters[start..].iter().zip(wanted).take_while(|(a, b)| a == b).count();
        if start + head < edges[first + 1] {
            continue;
        }
        let ends = edges.iter().enumerate().skip(first + 1).take_while(|&(_, &end)| end - start <= wanted.len());
        let ends = ends.filter(|&(_, &end)| {
            letters[start..end] == *wanted || end > start + head && wanted.ends_with(&letters[start + head..end])
        });
        best = best.max(ends.last().map(|(last, end)| (end - start, first, last - 1)));
    }
    let (_, first, last) = best.filter(|(length, ..)| *length >= BRIDGE_LETTERS)?;
    Some(text[words[first].range.start..words[last].range.end].to_owned())
}

fn letters(text: &str) -> String {
    String::from_iter(tokens(text).into_iter().map(|token| token.word))
}

/// The passages as one text, and the offset of each in it. With `flows`, a page's end does not end a paragraph.
fn joined(passages: &[Passage], flows: bool) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut starts = Vec::new();
    for (at, passage) in passages.iter().enumerate() {
        let turns_page =
            passages[..at].last().is_some_and(|last| last.kind == PassageKind::Prose && last.page != passage.page);
        text.push_str(match passage.kind {
            PassageKind::Prose if flows && turns_page && passage.heading_bytes == 0 => " ",
            _ if !passage.continues_paragraph() => "\n\n",
            PassageKind::Preformatted => "\n",
            _ => " ",
        });
        starts.push(text.len());
        text.push_str(passage.own_text());
    }
    (text, starts)
}

/// `words` between the punctuation with which `selection` starts and ends.
fn with_marks_of(selection: &str, words: &str) -> String {
    let all = tokens(selection);
    let (start, end) = all.first().zip(all.last()).map_or((0, 0), |(first, last)| (first.range.start, last.range.end));
    [&selection[..start], words, &selection[end..]].concat()
}

/// The best place of `words` from the passage `from` on: whole before in part, and on `page` before on another.
pub fn find(
    snapshot: &Snapshot,
    document: DocumentId,
    words: &str,
    from: u32,
    page: Option<u32>,
) -> Result<Option<Found>> {
    let wanted = letters(words);
    let mut best = None::<((bool, bool), Found)>;
    for first in (from..).step_by((CHUNK - OVERLAP) as usize) {
        let passages = snapshot.passages(PassageId::new(document, first), CHUNK)?;
        let (text, starts) = joined(&passages, page.is_some());
        let page_start =
            passages.iter().position(|passage| page.is_some() && passage.page == page).map(|at| starts[at]);
        for offset in page_start.into_iter().chain([0]) {
            let Some(range) = locate(&text[offset..], words) else { continue };
            let at = starts.partition_point(|&start| start <= offset + range.start).saturating_sub(1);
            let range = offset + range.start..offset + range.end;
            let found = &text[range.clone()];
            let rank = (letters(found) == wanted, page.is_none() || passages[at].page == page);
            if best.as_ref().is_none_or(|(known, _)| rank > *known) {
                let passages = covered(&starts, text.len(), &range).into_iter().map(|at| first + at as u32).collect();
                best =
                    Some((rank, Found { index: first + at as u32, passages, whole: rank.0, text: found.to_owned() }));
            }
        }
        if passages.len() < CHUNK as usize || best.as_ref().is_some_and(|(rank, _)| *rank == (true, true)) {
            break;
        }
    }
    Ok(best.map(|(_, found)| found))
}

/// Of the pieces of a text that begin at `starts`, the one with most of `range`, and those that lie mostly within it.
fn covered(starts: &[usize], length: usize, range: &Range<usize>) -> Vec<usize> {
    let piece = |at: usize| starts[at]..starts.get(at + 1).copied().unwrap_or(length);
    let shared = |at: usize| piece(at).end.min(range.end).saturating_sub(piece(at).start.max(range.start));
    let main = (0..starts.len()).max_by_key(|&at| shared(at));
    (0..starts.len()).filter(|&at| Some(at) == main || 2 * shared(at) > piece(at).len()).collect()
}

/// The quote's document in the files that have the bytes that it was taken from, and then in the file at its path.
pub fn documents_of(snapshot: &Snapshot, quote: &store::Quote) -> Result<Vec<DocumentRef>> {
    let mut files = quote.hash.map(|hash| snapshot.files_with_hash(hash)).transpose()?.unwrap_or_default();
    if let Some(at_path) = snapshot.file_at(Path::new(&quote.path))? {
        match files.iter().position(|&file| file == at_path.id) {
            Some(index) => files[..=index].rotate_right(1),
            None => files.push(at_path.id),
        }
    }
    let mut found = Vec::new();
    for file in files {
        let document = snapshot.member_of(file, quote.member.as_deref())?;
        found.extend(document.map(|document| DocumentRef { file: file.0, document: document.0 }));
    }
    Ok(found)
}

/// Where the quote stands now. `None` if neither it nor its document is in the library.
pub fn source_of(snapshot: &Snapshot, quote: &store::Quote) -> Result<Option<QuoteSource>> {
    let mut partial = None;
    let look = |id: DocumentRef, from: u32| find(snapshot, DocumentId(id.document), &quote.text, from, quote.page);
    for id in documents_of(snapshot, quote)? {
        match look(id, 0)? {
            Some(Found { index, whole: true, .. }) => return Ok(Some(QuoteSource { id, passage: Some(index) })),
            part => partial = partial.or(Some(QuoteSource { id, passage: part.map(|found| found.index) })),
        }
    }
    if partial.is_some_and(|partial| partial.passage.is_some()) {
        return Ok(partial);
    }

    let words = Vec::from_iter(tokens(&quote.text).into_iter().map(|token| token.word));
    let mut holders = BTreeSet::new();
    // The first words may lie across two passages.
    for start in words.chunks_exact(LOOKUP_WORDS).take(2) {
        snapshot.postings_from(PassageId(0), start, Anchor::Anywhere, |passage, _| _ = holders.insert(passage))?;
    }
    for passage in holders.into_iter().take(MOST_LOOKED_UP) {
        let location: Option<FileId> =
            snapshot.locations(passage.document(), &Filter::default())?.first().map(|location| location.file);
        if let Some(id) = location.map(|file| DocumentRef { file: file.0, document: passage.document().0 })
            && let Some(Found { index, whole: true, .. }) = look(id, passage.index().saturating_sub(1))?
        {
            return Ok(Some(QuoteSource { id, passage: Some(index) }));
        }
    }
    Ok(partial)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_that_only_lends_a_few_words_is_not_the_quote_s() {
        let covered = |range: Range<usize>| covered(&[0, 100, 200], 300, &range);
        assert_eq!([covered(80..220), covered(110..120), covered(10..290)], [vec![1], vec![1], vec![0, 1, 2]]);
    }

    #[test]
    fn a_selection_over_a_page_s_end_loses_the_margins_and_nothing_else() {
        let on =
            |page, kind, text: &str| Passage { text: text.to_owned(), kind, page: Some(page), ..Passage::default() };
        let quote = |between: &str, selection: &str| {
            let pages = [
                on(1, PassageKind::Prose, "The lock is shut at night."),
                on(1, PassageKind::Aside, between),
                on(2, PassageKind::Prose, "The keeper opens it again at dawn."),
            ];
            bridged(&joined(&without_margins(&pages), true).0, selection).unwrap()
        };
        let wanted = "The lock is shut at night. The keeper opens it again";
        assert_eq!(quote("Rules 1", "The lock is shut at night.\nRules 1\u{c}The keeper opens it again"), wanted);
        assert_eq!(quote("Rules 1", "The lock is shut at night. The kee-\nRules 1\u{c}per opens it again"), wanted);
        assert_eq!(quote("Rules 1", "The lock is shut at night.\u{c}The keeper opens it again"), wanted);
        let references = "Moreau, I. (2019). Locks and weirs. Port Ellen. ".repeat(6);
        assert!(quote(&references, &format!("at night.\n{references}\u{c}The keeper")).contains(&references));
    }
}
