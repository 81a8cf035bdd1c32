//! What people typed onto a page: the values of form fields, text boxes and notes.

use kindred_types::part::Kind;
use pdfium_render::prelude::*;

use super::geometry::Viewport;
use super::glyphs::{Style, Word};
use super::paragraphs::Paragraph;
use crate::formats::html;

/// One paragraph for each, as a single word that fills its box.
pub(super) fn of_page(page: &PdfPage, viewport: &Viewport) -> Vec<Paragraph> {
    let paragraph = |annotation: PdfPageAnnotation| {
        let text = text(&annotation).filter(|text| !text.trim().is_empty() && !annotation.is_hidden())?;
        let word = Word {
            text: format!("{}\n", text.trim()),
            rect: viewport.rect(annotation.bounds().ok()?),
            style: Style::plain(0.0),
            spaced: true,
        };
        Some(Paragraph { kind: Kind::Prose, style: word.style, words: vec![word], lines: 1, ends_full: false })
    };
    page.annotations().iter().filter_map(paragraph).collect()
}

/// The indices of those that pin a file to the page.
pub(super) fn with_files(page: &PdfPage) -> Vec<usize> {
    let all = page.annotations().iter().enumerate();
    all.filter(|(_, found)| found.annotation_type() == PdfPageAnnotationType::FileAttachment)
        .map(|(index, _)| index)
        .collect()
}

fn text(annotation: &PdfPageAnnotation) -> Option<String> {
    use PdfPageAnnotationType::{Link, Popup};
    match annotation.as_form_field() {
        Some(PdfFormField::Text(field)) if field.is_password() => None,
        Some(PdfFormField::Text(field)) if field.is_rich_text() => {
            Some(html::parse(&field.value()?).blocks.into_iter().map(|block| block.text + "\n").collect())
        }
        Some(PdfFormField::Text(field)) => field.value(),
        Some(PdfFormField::ComboBox(field)) => field.value(),
        Some(PdfFormField::ListBox(field)) => field.value(),
        Some(_) => None,
        // A pop-up repeats the note that it belongs to.
        None if matches!(annotation.annotation_type(), Link | Popup) => None,
        None => annotation.contents(),
    }
}
