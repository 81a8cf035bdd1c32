//! The title and details that an Office file or a book declares in Dublin Core and its kin.

use kindred_types::Field;

use super::element::Element;
use crate::output::Output;

/// When the blank files of Excel, PowerPoint, python-docx and python-pptx were made, which their documents inherit.
const TEMPLATE_DATES: &[&str] =
    &["2006-09-16T00:00:00Z", "2006-08-16T00:00:00Z", "2013-12-23T23:15:00Z", "2013-01-27T09:14:16Z"];

/// From `docProps/core.xml`, or OpenDocument's `meta.xml`, whose `creator` is only the last who saved it.
pub(crate) fn offer_office(metadata: &Element, output: &mut Output) {
    let texts = |name| metadata.all(name).into_iter().map(Element::text);
    output.metadata_title(&texts("title").next().unwrap_or_default());
    let details = output.details();
    let author = if metadata.first("initial-creator").is_some() { "initial-creator" } else { "creator" };
    texts(author).for_each(|names| details.add_list(Field::Author, &names));
    let dates = texts("created").chain(texts("creation-date"));
    dates.filter(|date| !TEMPLATE_DATES.contains(&date.as_str())).for_each(|date| details.add(Field::Date, &date));
    texts("keywords").chain(texts("keyword")).for_each(|tags| details.add_list(Field::Tag, &tags));
    texts("identifier").for_each(|identifier| details.add_identifier(&identifier));
}

/// From the package document of an EPUB.
pub(crate) fn offer_book(book: &Element, output: &mut Output) {
    output.metadata_title(&book.first("title").map(Element::text).unwrap_or_default());
    let details = output.details();
    let refinements = book.all("meta");
    for creator in book.all("creator") {
        let gives_role = |meta: &&&Element| {
            meta.attribute("property") == Some("role")
                && meta.attribute("refines").and_then(|id| id.strip_prefix('#')) == creator.attribute("id")
        };
        let role =
            creator.prefixed("role").map(String::from).or_else(|| Some(refinements.iter().find(gives_role)?.text()));
        if role.is_none_or(|role| matches!(role.trim(), "aut" | "edt")) {
            details.add(Field::Author, &creator.text());
        }
    }
    let dates = book
        .all("date")
        .into_iter()
        .filter(|date| date.prefixed("event").is_none_or(|event| event.contains("publication")));
    dates.for_each(|date| details.add(Field::Date, &date.text()));
    book.all("subject").into_iter().for_each(|subject| details.add(Field::Tag, &subject.text()));
    book.all("identifier").into_iter().for_each(|identifier| details.add_identifier(&identifier.text()));
}
