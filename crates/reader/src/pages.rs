//! A document's real pages: their sizes, pictures and words, and where a passage stands on one.

use std::ops::Range;

use kindred_extract::{Recognition, Word};
use kindred_search::Highlighter;
use kindred_text::tokens;
use kindred_types::{DocumentId, DocumentRef, PageSize, PageWord, Quotation, Result};

use crate::{QuotationRanges, Reader};

const MAX_PAGE_WIDTH: u32 = 4096;
/// How many letters of each end of a passage are looked for where the page does not hold it letter for letter.
const ANCHOR_LETTERS: usize = 24;

impl Reader {
    /// Empty where the pages cannot be drawn. The stored text is then shown instead.
    pub async fn page_sizes(&self, id: DocumentRef) -> Result<Vec<PageSize>> {
        let Some(path) = self.drawable(id)? else { return Ok(Vec::new()) };
        let sizes = self.with_worker(async |worker| Ok(worker.page_sizes(&path).await.unwrap_or_default())).await?;
        Ok(sizes.into_iter().map(|(width, height)| PageSize { width, height }).collect())
    }

    /// A PNG or JPEG of a page, which counts from 1.
    pub async fn page_picture(&self, id: DocumentRef, page: u32, width: u32) -> Result<Vec<u8>> {
        let path = self.path_of(id.file)?;
        let width = width.clamp(16, MAX_PAGE_WIDTH);
        self.with_worker(async |worker| {
            worker.page_picture(&path, page, width).await.map_err(|fault| fault.into_error(&path))
        })
        .await
    }

    /// The words of a page with their boxes, including those that OCR found.
    pub async fn words_on(&self, id: DocumentRef, page: u32) -> Result<Vec<Word>> {
        let path = self.path_of(id.file)?;
        let stored = self.database.read(|snapshot| Ok(snapshot.pictures_on(DocumentId(id.document), page)?))?;
        let pictures = stored.iter().filter_map(|stored| Recognition::from_stored(stored)).collect();
        self.with_worker(async |worker| {
            worker.page_words(&path, page, pictures).await.map_err(|fault| fault.into_error(&path))
        })
        .await
    }
}

/// Marks on a page the words of the query, a passage, the quotation that answers in that passage, and collected quotes.
pub fn marked_words(
    words: Vec<Word>,
    highlighter: &Highlighter,
    passage: Option<&str>,
    quotation: Option<&Quotation>,
    quotes: &[String],
) -> Vec<PageWord> {
    let text: String = words.iter().map(|word| word.text.as_str()).collect();
    let in_query = highlighter.words(&text);
    let in_passage = passage.and_then(|passage| locate(&text, passage));
    let start = in_passage.as_ref().map_or(0, |range| range.start);
    let quoted = quotation.map(|quotation| QuotationRanges::find(quotation, &text, start)).unwrap_or_default();
    let in_quotes = Vec::from_iter(quotes.iter().filter_map(|quote| locate(&text, quote)));

    let mut end = 0;
    let mark = |Word { text, left, top, width, height }: Word| {
        let bytes = end..end + text.trim_end().len();
        end += text.len();
        let overlaps = |range: &Range<usize>| range.start < bytes.end && bytes.start < range.end;
        let word = in_query.iter().any(overlaps);
        let passage = in_passage.iter().any(overlaps);
        let collected = in_quotes.iter().any(overlaps);
        let meaning = quoted.sentence.iter().any(overlaps);
        let answer = quoted.answer.iter().any(overlaps);
        PageWord { word, passage, meaning, answer, collected, text, left, top, width, height }
    };
    words.into_iter().map(mark).collect()
}

/// Where `piece` stands in `text`, going by their letters alone: a page breaks and hyphenates its lines, and the stored
/// text does not.
pub fn locate(text: &str, piece: &str) -> Option<Range<usize>> {
    let page = tokens(text);
    let letters: String = page.iter().map(|token| token.word.as_str()).collect();
    let wanted: String = tokens(piece).into_iter().map(|token| token.word).collect();
    let whole = letters.find(&wanted).map(|start| (start, start + wanted.len()));
    // Either end may be printed on the next page or the one before, so anchors are tried from the ends inwards.
    let (start, end) = whole.or_else(|| {
        let starts: Vec<usize> = wanted.char_indices().map(|(at, _)| at).chain([wanted.len()]).collect();
        let mut anchors = starts.windows(ANCHOR_LETTERS + 1).map(|anchor| &wanted[anchor[0]..anchor[ANCHOR_LETTERS]]);
        let (start, head) = anchors.find_map(|anchor| Some((letters.find(anchor)?, anchor)))?;
        let end = anchors.rev().find_map(|anchor| Some(letters[start..].find(anchor)? + anchor.len()));
        Some((start, start + end.unwrap_or(head.len())))
    })?;

    let mut at = 0;
    let mut inside = page.iter().filter(|token| {
        at += token.word.len();
        at > start && at - token.word.len() < end
    });
    let first = inside.next()?.range.clone();
    Some(first.start..inside.last().map_or(first.end, |token| token.range.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_found_on_its_page_across_hyphens_and_ligatures() {
        let page = "Keys.\nEither party may termi-\nnate by certiﬁed mail.\nPets.";
        assert_eq!(
            &page[locate(page, "Either party may terminate by certified mail.").unwrap()],
            "Either party may termi-\nnate by certiﬁed mail"
        );
        assert_eq!(locate(page, "The rent is due monthly."), None);
    }

    #[test]
    fn a_passage_that_reaches_over_a_page_break_is_found_as_far_as_it_is_on_the_page() {
        let on_page = "should be saved and offered to the school as a workshop";
        let rest = "The council voted that the mill";
        let page = format!("Minutes\n{on_page}\nSeen in May.");
        for passage in [format!("{rest} {on_page}."), format!("{on_page}. {rest}")] {
            assert_eq!(&page[locate(&page, &passage).unwrap()], on_page);
        }
    }
}
