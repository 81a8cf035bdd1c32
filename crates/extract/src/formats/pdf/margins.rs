//! Finds running headers, footers and page numbers.

use super::page::Page;
use super::paragraphs::Paragraph;
use crate::Kind;

/// How many pages on either side are compared. Books alternate between two headers.
pub(super) const NEIGHBOURS: usize = 2;
/// The share of a page's height, at its top and at its bottom, in which they are looked for.
const BAND: f32 = 0.125;
/// TeX and many books keep them further from the edge. There, only a single line outside all others counts.
const WIDE_BAND: f32 = 0.2;
const MAX_LINES: usize = 3;
/// In points: how far a header may move from page to page.
const DRIFT: f32 = 4.0;

/// The kind of each paragraph of `page`, with `Kind::Margin` for those that are.
pub(super) fn kinds(page: &Page, neighbours: &[&Page]) -> Vec<Kind> {
    let body = || page.paragraphs.iter().filter(|paragraph| !at_edge(paragraph, page));
    let body_size = body().max_by_key(|paragraph| paragraph.words.len()).map(|paragraph| paragraph.size);
    let kind = |paragraph: &Paragraph| {
        // Larger type at the top of each page is a slide's or a chapter's title.
        let running = at_edge(paragraph, page)
            && body_size.is_some_and(|size| paragraph.size <= size * 1.1)
            && neighbours.iter().any(|other| repeats(paragraph, other));
        let number = at_edge(paragraph, page) && is_page_number(&paragraph.text());
        if running || number { Kind::Margin } else { paragraph.kind }
    };
    page.paragraphs.iter().map(kind).collect()
}

fn at_edge(paragraph: &Paragraph, page: &Page) -> bool {
    in_band(paragraph, page, BAND)
        || (paragraph.lines == 1 && in_band(paragraph, page, WIDE_BAND) && is_outermost(paragraph, page))
}

fn in_band(paragraph: &Paragraph, page: &Page, band: f32) -> bool {
    let height = page.viewport.height;
    // A form's values and notes have no type size, and are never margins.
    paragraph.lines <= MAX_LINES && paragraph.size > 0.0 && {
        let rect = paragraph.rect();
        rect.bottom < band * height || rect.top > (1.0 - band) * height
    }
}

fn is_outermost(paragraph: &Paragraph, page: &Page) -> bool {
    let rect = paragraph.rect();
    let others = || page.paragraphs.iter().map(Paragraph::rect);
    others().all(|other| other.bottom > rect.top) || others().all(|other| other.top < rect.bottom)
}

fn repeats(paragraph: &Paragraph, other: &Page) -> bool {
    let letters = |paragraph: &Paragraph| paragraph.text().matches(char::is_alphabetic).collect::<String>();
    let (top, own) = (paragraph.rect().top, letters(paragraph));
    let mut candidates = other.paragraphs.iter().filter(|twin| in_band(twin, other, WIDE_BAND));
    candidates.any(|twin| (twin.rect().top - top).abs() < DRIFT && letters(twin) == own)
}

/// Such as "7", "- 7 -", "vii", "7 / 22" and "Page 7 of 22".
fn is_page_number(text: &str) -> bool {
    const WORDS: &[&str] = &["page", "p", "of", "seite", "von", "sur", "página", "pagina", "de", "di", "стр", "из"];
    let text = text.to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || "-–—/|.()[]".contains(c));
    let rest: Vec<&str> = words.filter(|word| !word.is_empty() && !WORDS.contains(word)).collect();
    let is_number = |word: &&str| {
        word.chars().count() <= 4 && (word.chars().all(char::is_numeric) || word.chars().all(|c| "ivx".contains(c)))
    };
    (1..=2).contains(&rest.len()) && rest.iter().all(is_number)
}
