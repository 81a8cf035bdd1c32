//! Finds running headers, footers and page numbers, by comparing a page with its neighbours.

use std::collections::BTreeMap;

use kindred_types::part::Kind;

use super::geometry::Rect;
use super::lines::HEADING_SIZE;
use super::page::Page;
use super::paragraphs::commonest;

/// How many pages on either side are compared. Books alternate between two headers.
pub(super) const NEIGHBOURS: usize = 2;
/// The share of a page's height, at its top and at its bottom, in which they are looked for.
const BAND: f32 = 0.125;
/// TeX and many books keep them further from the edge. There, only a single line outside all the text counts.
const WIDE_BAND: f32 = 0.2;
const MAX_LINES: usize = 3;
/// In points: how far a header may move from page to page.
const DRIFT: f32 = 4.0;

/// What a page's neighbours need to know of it.
pub(super) struct Outline {
    /// The paragraphs in the wide band, each with its top and its letters.
    edges: Vec<(f32, String)>,
    /// The number that stands alone below all else.
    last_number: Option<u32>,
    /// The sizes of its prose, each with its count of words.
    sizes: Vec<(f32, usize)>,
}

impl Outline {
    pub fn of(page: &Page) -> Self {
        let edges = page.paragraphs.iter().filter(|found| found.lines <= MAX_LINES).map(|found| (found.rect(), found));
        let edges = edges.filter(|(rect, _)| depth(*rect, page) < WIDE_BAND);
        let printed = page.paragraphs.iter().filter(|found| found.style.size > 0.0);
        let lowest = printed.clone().max_by(|a, b| a.rect().bottom.total_cmp(&b.rect().bottom));
        let prose = printed.filter(|found| found.kind == Kind::Prose);
        Self {
            edges: edges.map(|(rect, found)| (rect.top, letters(&found.text()))).collect(),
            last_number: lowest.and_then(|found| found.text().trim().parse().ok()),
            sizes: prose.map(|found| (found.style.size, found.words.len())).collect(),
        }
    }
}

/// Marks the margins of page `number`, and takes back headings that only stand out among a page's small print.
/// Returns the size of the text on the pages around it. `outlines` are of those pages, and of this one.
pub(super) fn mark(page: &mut Page, number: u32, outlines: &BTreeMap<u32, Outline>) -> f32 {
    let body_size = commonest(outlines.values().flat_map(|outline| outline.sizes.iter().copied())).unwrap_or(0.0);
    let others = || outlines.iter().filter(|(other, _)| **other != number);
    // A page that is printed from the web has its number wherever its text ends.
    let counted = outlines.get(&number).and_then(|own| own.last_number).filter(|&own| {
        others().any(|(&other, outline)| {
            outline.last_number.is_some_and(|its| its.wrapping_sub(own) == other.wrapping_sub(number))
        })
    });
    let rects: Vec<Rect> = page.paragraphs.iter().map(|found| found.rect()).collect();
    let mut inwards: Vec<usize> = (0..rects.len()).filter(|&index| page.paragraphs[index].style.size > 0.0).collect();
    inwards.sort_by(|&a, &b| depth(rects[a], page).total_cmp(&depth(rects[b], page)));
    // How far up and down the text is known to reach, and the page's numbers: further ones behind them are a chart's.
    let [mut text_reach, mut number_reach] = [(f32::MAX, f32::MIN); 2];
    let lowest = rects.iter().map(|rect| rect.bottom).fold(f32::MIN, f32::max);
    for index in inwards {
        let (rect, depth, found) = (rects[index], depth(rects[index], page), &page.paragraphs[index]);
        let within = |(top, bottom): (f32, f32)| {
            if rect.top < page.viewport.height / 2.0 { rect.top >= top } else { rect.bottom <= bottom }
        };
        let outside = !within(text_reach);
        let at_edge = found.lines <= MAX_LINES && depth < BAND || found.lines == 1 && depth < WIDE_BAND && outside;
        let is_margin = at_edge && {
            let text = found.text();
            let own = letters(&text);
            let repeats = |outline: &Outline| {
                outline.edges.iter().any(|(top, its)| (top - rect.top).abs() < DRIFT && *its == own)
            };
            // Larger type at the top is a slide's or a chapter's title, until it has been given once.
            let small = found.style.size <= body_size * 1.1;
            let running = others().any(|(&other, outline)| (small || other < number) && repeats(outline));
            running && !own.is_empty() || outside && !within(number_reach) && (running || is_page_number(&text))
        };
        let is_margin = is_margin || rect.bottom == lowest && counted.is_some() && found.words.len() == 1;
        let found = &mut page.paragraphs[index];
        if is_margin {
            found.kind = Kind::Margin;
            if !found.text().contains(char::is_alphabetic) {
                number_reach = (number_reach.0.min(rect.bottom), number_reach.1.max(rect.top));
            }
            continue;
        }
        text_reach = (text_reach.0.min(rect.bottom), text_reach.1.max(rect.top));
        // A first page is often a cover, whose type is its own.
        if found.kind == Kind::Heading && !found.style.bold && number > 1 && found.style.size < HEADING_SIZE * body_size
        {
            found.kind = Kind::Prose;
        }
    }
    body_size
}

/// The share of the page's height that the box needs from the nearer of its top and bottom.
fn depth(rect: Rect, page: &Page) -> f32 {
    let height = page.viewport.height;
    rect.bottom.min(height - rect.top) / height
}

/// Without the page's number, also where that is Roman.
fn letters(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| !word.chars().all(|c| "ivx".contains(c)));
    words.flat_map(|word| word.matches(char::is_alphabetic)).collect()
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
