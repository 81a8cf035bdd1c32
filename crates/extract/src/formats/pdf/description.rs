//! Settles a PDF's title and details, between what its metadata declares and what its first pages print.

use std::cell::LazyCell;

use jiff::civil::Date;
use kindred_types::Field;
use pdfium_render::prelude::PdfDocument;

use super::geometry::Flow;
use super::metadata::Metadata;
use super::paragraphs::Paragraph;
use super::{byline, cover, view};
use crate::Details;
use crate::output::Output;

/// A file of fewer pages that prints an ISBN is more likely a review or an order than the book.
const BOOK_PAGES: u32 = 24;
/// A book's imprint is within these.
const IMPRINT_PAGES: u32 = 6;

/// `paragraphs` are those of the first of `pages`.
pub(super) fn offer(
    document: &PdfDocument,
    metadata: &Metadata,
    paragraphs: &[Paragraph],
    pages: u32,
    output: &mut Output,
) {
    let text: String = paragraphs.iter().map(Paragraph::text).collect();
    let printed = cover::title(paragraphs, pages);
    let declared = metadata.title.as_deref().filter(|title| printed.is_none() || cover::bears_out(&text, title));
    output.final_title(declared.or(printed.as_ref().map(|printed| printed.text.as_str())));

    let details = output.details();
    add_arxiv_stamp(paragraphs, details);
    let is_paper = details.values(Field::Arxiv).next().is_some() || paragraphs.iter().any(byline::is_abstract);
    if let Some(printed) = printed.filter(|_| is_paper) {
        byline::authors(&paragraphs[printed.end..]).iter().for_each(|name| details.add(Field::Author, name));
    }
    // Metadata often has only the author who made the file, but a list of names may be longer than what was made out.
    if details.values(Field::Author).count() < metadata.details.values(Field::Author).count() {
        details.clear(Field::Author);
    }
    let has_byline = details.values(Field::Author).next().is_some();
    let rows = metadata.details.rows().filter(|(field, _)| *field != Field::Author || !has_byline);
    rows.for_each(|(field, value)| details.add(field, value));
    let imprint = LazyCell::new(|| {
        Vec::from_iter(
            (1..=IMPRINT_PAGES).filter_map(|number| Some(view::load(document, number).ok()?.text().ok()?.all())),
        )
    });
    // A cover often has no year. The pages after it also speak of the past, so there only the latest counts.
    let printed_year = || {
        let own = years(&text);
        own.get(own.len() / 2).copied().or_else(|| imprint.iter().flat_map(|text| years(text)).max())
    };
    if let Some(created) = &metadata.created
        && (is_paper || pages <= cover::SHORT_PAGES || !is_later_copy(created, printed_year()))
    {
        details.add(Field::Date, created);
    }
    if details.values(Field::Doi).next().is_none() {
        add_sole_doi(&text, details);
    }
    if pages >= BOOK_PAGES {
        imprint.iter().for_each(|text| add_isbns(text, details));
    }
}

/// "arXiv:1901.01234v2 [cs.IR] 4 Mar 2019" runs up the margin. An id in the text is that of another paper.
fn add_arxiv_stamp(paragraphs: &[Paragraph], details: &mut Details) {
    let sideways: String =
        paragraphs.iter().filter(|found| found.style.flow != Flow::Right).map(Paragraph::text).collect();
    let words: Vec<&str> = sideways.split_whitespace().skip_while(|word| !word.starts_with("arXiv:")).take(5).collect();
    words.iter().take(1).for_each(|id| details.add(Field::Arxiv, id));
    if let Some(date) = words.windows(3).find_map(|date| Date::strptime("%d %b %Y", date.join(" ")).ok()) {
        details.add(Field::Date, &date.to_string());
    }
}

/// Whether the file was made years after the one that it prints, as a scan or a reprint is.
fn is_later_copy(created: &str, printed: Option<u16>) -> bool {
    printed.zip(years(created).first()).is_some_and(|(printed, &created)| created > printed + 1)
}

/// In rising order.
fn years(text: &str) -> Vec<u16> {
    let year = |word: &str| word.parse::<u16>().ok().filter(|year| (1900..2100).contains(year));
    let mut years: Vec<u16> = text.split(|c: char| !c.is_alphanumeric()).filter_map(year).collect();
    years.sort_unstable();
    years
}

/// A page with several cites them.
fn add_sole_doi(text: &str, details: &mut Details) {
    let mut found = Details::default();
    for after in text.to_ascii_lowercase().split("doi").skip(1) {
        let after = after.trim_start_matches(".org/").trim_start_matches([':', ' ']);
        let doi = after.split_whitespace().next().filter(|word| word.starts_with("10."));
        found.add(Field::Doi, doi.unwrap_or_default());
    }
    if let [doi] = found.values(Field::Doi).collect::<Vec<_>>()[..] {
        details.add(Field::Doi, doi);
    }
}

fn add_isbns(text: &str, details: &mut Details) {
    for after in text.split("ISBN").skip(1) {
        let line = after.lines().next().unwrap_or_default().trim_start_matches("-13").trim_start_matches("-10");
        let numbers = line.split(|c: char| !c.is_ascii_digit() && !"-–‐ X".contains(c));
        numbers.for_each(|number| details.add(Field::Isbn, &number.replace(['–', '‐'], "-")));
    }
}
