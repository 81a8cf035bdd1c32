//! Settles a PDF's title and details, between what its metadata declares and what its first pages print.

use std::cell::LazyCell;

use jiff::civil::Date;
use kindred_types::Field;
use pdfium_render::prelude::PdfDocument;

use super::geometry::Flow;
use super::imprint::{self, Imprint};
use super::metadata::Metadata;
use super::page::Page;
use super::paragraphs::Paragraph;
use super::{byline, cover, view};
use crate::output::Output;
use crate::{Details, clean};

/// A file of fewer pages that prints an ISBN is more likely a review or an order than the book.
const BOOK_PAGES: u32 = 24;
/// A book's imprint is within these.
const IMPRINT_PAGES: u32 = 6;
/// A paper is seldom printed more years than this from the version of it that arXiv stamped.
const PREPRINT_YEARS: u16 = 3;

/// `first` is the first page, if that can be read.
pub(super) fn offer(document: &PdfDocument, metadata: &Metadata, first: Option<&Page>, output: &mut Output) {
    let pages = u32::try_from(document.pages().len()).unwrap_or(0);
    let paragraphs = first.map_or(&[][..], |page| &page.paragraphs);
    let text = clean::text(&paragraphs.iter().map(Paragraph::text).collect::<String>());
    let printed = cover::title(paragraphs, pages);
    let title_box = printed.as_ref().map(|printed| printed.rect);
    let imprint = first.map(|page| Imprint::of(page, title_box)).unwrap_or_default();
    let stamp = arxiv_stamp(paragraphs);
    let doi = imprint::sole_doi(paragraphs);
    // A curriculum vitae may have "Résumé" for its title.
    let has_abstract = paragraphs.iter().any(|found| byline::is_abstract(found) && Some(found.rect()) != title_box);
    let is_paper =
        has_abstract || stamp.values(Field::Arxiv).next().is_some() || imprint.venue.is_some() && doi.is_some();

    // A magazine's article has no abstract, and what is under its title may be anything. Its imprint is sure, though.
    let is_published = is_paper || imprint.venue.is_some() || doi.is_some() && imprint.year.is_some();

    let is_borne_out = |title: &&str| match (&printed, is_paper) {
        (None, false) => true,
        (Some(_), true) => letters(&text).contains(&letters(title)),
        _ => cover::bears_out(&text, title),
    };
    let declared = metadata.title.as_deref().filter(is_borne_out);
    output.final_title(declared.or(printed.as_ref().map(|printed| printed.text.as_str())));

    let details = output.details();
    if is_published {
        add_publication(&stamp, imprint, &metadata.details, details);
    }
    if is_paper {
        let byline = title_box.map(|title| byline::authors(paragraphs, title)).unwrap_or_default();
        authors(byline, &metadata.details, &text).iter().for_each(|name| details.add(Field::Author, name));
    }
    let rows = metadata.details.rows().filter(|(field, _)| !is_paper || *field != Field::Author);
    rows.for_each(|(field, value)| details.add(field, value));
    let front_matter = LazyCell::new(|| {
        Vec::from_iter(
            (1..=IMPRINT_PAGES).filter_map(|number| Some(view::load(document, number).ok()?.text().ok()?.all())),
        )
    });
    // A cover often has no year. The pages after it also speak of the past, so there only the latest counts.
    let printed_year = || {
        let own = years(&text);
        own.get(own.len() / 2).copied().or_else(|| front_matter.iter().flat_map(|text| years(text)).max())
    };
    // A publisher makes a paper's file anew when it likes, so that day says nothing.
    if let Some(created) = &metadata.created
        && !is_published
        && (pages <= cover::SHORT_PAGES || !is_later_copy(created, printed_year()))
    {
        details.add(Field::Date, created);
    }
    if details.values(Field::Doi).next().is_none() {
        details.add(Field::Doi, &doi.unwrap_or_default());
    }
    if pages >= BOOK_PAGES {
        front_matter.iter().for_each(|text| add_isbns(text, details));
    }
}

/// A paper is cited by where it appeared, and else as the preprint that it is.
fn add_publication(stamp: &Details, mut imprint: Imprint, declared: &Details, details: &mut Details) {
    stamp.values(Field::Arxiv).for_each(|id| details.add(Field::Arxiv, id));
    let stamped = stamp.values(Field::Date).next();
    if let Some(stamped) = stamped.and_then(|date| years(date).pop())
        && (imprint.venue.is_none() || imprint.year.is_some_and(|year| year.abs_diff(stamped) > PREPRINT_YEARS))
    {
        imprint = Imprint::default();
    }
    let year = imprint.year.map(|year| year.to_string()).unwrap_or_default();
    let stamped = stamped.filter(|date| date.starts_with(&year));
    details.add(Field::Date, declared.values(Field::Date).next().or(stamped).unwrap_or(&year));
    details.add(Field::Venue, declared.values(Field::Venue).next().or(imprint.venue.as_deref()).unwrap_or_default());
}

/// Metadata often names whoever made the file. It counts where the page bears it out, and has more names than were
/// made out there.
fn authors(byline: Vec<String>, declared: &Details, page: &str) -> Vec<String> {
    let page = letters(page);
    let is_printed = |name: &str| name.split([' ', ',']).all(|word| page.contains(&letters(word)));
    let declared = Vec::from_iter(declared.values(Field::Author).map(String::from));
    let is_better = declared.len() > byline.len() && declared.iter().all(|name| is_printed(name));
    if is_better { declared } else { byline }
}

/// In lower case, and without all that line breaks and typesetting change.
fn letters(text: &str) -> String {
    text.matches(char::is_alphabetic).collect::<String>().to_lowercase()
}

/// "arXiv:1901.01234v2 [cs.IR] 4 Mar 2019" runs up the margin. An id in the text is that of another paper.
fn arxiv_stamp(paragraphs: &[Paragraph]) -> Details {
    let mut details = Details::default();
    let sideways: String =
        paragraphs.iter().filter(|found| found.style.flow != Flow::Right).map(Paragraph::text).collect();
    let words: Vec<&str> = sideways.split_whitespace().skip_while(|word| !word.starts_with("arXiv:")).take(5).collect();
    words.iter().take(1).for_each(|id| details.add(Field::Arxiv, id));
    if let Some(date) = words.windows(3).find_map(|date| Date::strptime("%d %b %Y", date.join(" ")).ok()) {
        details.add(Field::Date, &date.to_string());
    }
    details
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

fn add_isbns(text: &str, details: &mut Details) {
    for after in text.split("ISBN").skip(1) {
        let line = after.lines().next().unwrap_or_default().trim_start_matches("-13").trim_start_matches("-10");
        let numbers = line.split(|c: char| !c.is_ascii_digit() && !"-–‐ X".contains(c));
        numbers.for_each(|number| details.add(Field::Isbn, &number.replace(['–', '‐'], "-")));
    }
}
