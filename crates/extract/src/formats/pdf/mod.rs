//! PDF, page by page. PDFium gives glyphs, which become lines, columns and paragraphs; scanned pages go to OCR.

mod annotations;
mod attachments;
mod bidi;
mod breaks;
mod byline;
mod cells;
mod columns;
mod cover;
mod description;
mod drop_caps;
mod garbled;
mod geometry;
mod glyphs;
mod imprint;
mod letter_spacing;
mod line_numbers;
mod lines;
mod margins;
mod metadata;
mod note_marks;
mod objects;
mod page;
mod paragraphs;
mod pdfium;
mod pictures;
mod recognised;
mod rows;
mod scans;
mod spaces;
mod tables;
pub(crate) mod view;
mod xfa;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use pdfium_render::prelude::*;

use self::attachments::Attached;
use self::margins::Outline;
use self::metadata::Metadata;
use self::objects::Objects;
use self::page::Page;
pub use self::pdfium::pdfium_available;
use kindred_types::part::{Kind, PageUnit, Place};

use self::scans::Scans;
use crate::facts::runs;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::wrapping::Vocabulary;
use crate::{Facts, Problem, clean};

pub(crate) const READER: Reader = Reader {
    name: "pdf",
    version: 5,
    extensions: &["pdf"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Certain(|head| head.trim_ascii_start().starts_with(b"%PDF-")),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut attached = Vec::new();
    let outcome = pdfium::with_document(path, output.options, |document| {
        attached.extend((0..document.attachments().len()).map(Attached::ToFile));
        let metadata = Metadata::of(path, document);
        let objects = Objects::new(path, output.options.password.as_deref());
        let form_type = document.form().map(PdfForm::form_type);
        let has_xfa = matches!(form_type, Some(PdfFormType::XfaFull | PdfFormType::XfaForeground));
        let form = has_xfa.then(|| objects.xfa()).flatten().map(|xml| xfa::items(&xml)).unwrap_or_default();
        // The one page of a form that its viewer lays out only says to wait, or to get another viewer.
        if form_type == Some(PdfFormType::XfaFull) && document.pages().len() == 1 && !form.is_empty() {
            description::offer(document, &metadata, None, output);
            form.iter().for_each(|item| output.part(Kind::Prose, &item.text(), &Place::default()));
            return Ok(());
        }
        read_pages(document, &metadata, &objects, form, &mut attached, output)
    });
    attachments::read(path, &attached, output);
    outcome
}

fn read_pages(
    document: &PdfDocument,
    metadata: &Metadata,
    objects: &Objects,
    mut form: Vec<xfa::Item>,
    attached: &mut Vec<Attached>,
    output: &mut Output,
) -> Result<(), Problem> {
    let count = u32::try_from(document.pages().len()).unwrap_or(0);
    let reach = margins::NEIGHBOURS as u32;
    let mut vocabulary = Vocabulary::default();
    // The pages that are opened, but whose margins are not known yet. `None` for one that cannot be opened.
    let mut ahead: BTreeMap<u32, Option<Page>> = BTreeMap::new();
    let mut outlines: BTreeMap<u32, Outline> = BTreeMap::new();
    // It waits for the next page, on which its last sentence may end.
    let mut unwritten: Option<(u32, Page)> = None;
    let mut scans = Scans::default();
    let mut broken = Vec::new();
    // The values of form fields, which an XFA form holds a second time.
    let mut filled_in = HashSet::new();
    for number in 1..=count {
        outlines.retain(|&other, _| other + reach >= number);
        for next in number..=count.min(number + scans::PAGES_AHEAD.max(reach)) {
            let open = || Some(Page::of(&view::load(document, next).ok()?, objects, &mut vocabulary));
            if let Some(page) = ahead.entry(next).or_insert_with(open)
                && next <= number + reach
            {
                outlines.entry(next).or_insert_with(|| Outline::of(page));
            }
        }
        scans.read_ahead(document, &ahead, output);
        let mut current = ahead.remove(&number).flatten().map(|page| (number, page));
        if let Some((_, page)) = &mut current {
            attached.extend(page.pinned_files.iter().map(|&index| Attached::ToPage(number, index)));
            let typed = page.paragraphs.iter().filter(|found| found.style.size == 0.0 && !form.is_empty());
            filled_in.extend(typed.map(|found| clean::one_line(&found.text())));
            let body_size = margins::mark(page, number, &outlines);
            broken.extend(scans.read(document, number, page, output).err().map(|_| number));
            if let Some((_, last)) = &mut unwritten {
                breaks::join_pages(&mut last.paragraphs, &mut page.paragraphs, body_size, &vocabulary);
            }
        } else {
            broken.push(number);
        }
        if number == 1 {
            description::offer(document, metadata, current.as_ref().map(|(_, page)| page), output);
        }
        if let Some((number, page)) = std::mem::replace(&mut unwritten, current) {
            write_page(&page, number, output);
        }
        // A file that fails at once does so without an event.
        if number > 1 {
            output.progress();
        }
    }
    if let Some((number, page)) = unwritten {
        write_page(&page, number, output);
    }
    form.retain(|item| item.value.as_ref().is_some_and(|value| !filled_in.contains(value)));
    form.iter().for_each(|item| output.part(Kind::Prose, &item.text(), &Place::default()));
    if let Some(problem) = scans.unread(count) {
        output.incomplete(problem)?;
    }
    if !broken.is_empty() {
        output.incomplete(Facts::DamagedPages { pages: runs(&broken), count }.into())?;
    }
    Ok(())
}

fn write_page(page: &Page, number: u32, output: &mut Output) {
    let page_label = page.label.clone().filter(|label| !label.is_empty() && *label != number.to_string());
    let place = Place { page_label, ..Place::on_page(number) };
    page.paragraphs.iter().for_each(|paragraph| output.part(paragraph.kind, &paragraph.text(), &place));
}
