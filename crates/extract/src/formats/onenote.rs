//! A section of a OneNote notebook, page by page. Each attached file is a document of its own.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit};
use onenote_parser::Parser;
use onenote_parser::contents::{Content, EmbeddedFile, Image, OutlineElement, OutlineItem, RichText};
use onenote_parser::page::PageContent;
use typed_path::TypedPath;

use super::letter::Attachments;
use crate::office::blocks;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::row;
use crate::{Problem, clean, superscript};

pub(crate) const READER: Reader = Reader {
    name: "onenote",
    version: 1,
    extensions: &["one"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Certain(|head| {
        head.starts_with(b"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d\xae\xb1\x53\x78\xd0\x29\x96\xd3")
    }),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let section = Parser::new().parse_section_buffer(&blocks::load(path)?, TypedPath::unix("section.one"));
    let section = section.map_err(Problem::damaged)?;
    let mut walk = Walk::default();
    for page in section.page_series().iter().flat_map(|series| series.pages()) {
        page.title().into_iter().flat_map(|title| title.contents()).for_each(|title| walk.items(title.items()));
        walk.parts.first_mut().into_iter().for_each(|(kind, _)| *kind = Kind::Heading);
        for content in page.contents() {
            match content {
                PageContent::Outline(outline) => walk.items(outline.items()),
                PageContent::Image(picture) => walk.picture(picture),
                PageContent::EmbeddedFile(file) => walk.files.push(file),
                _ => {}
            }
        }
        let place = clean::section(page.title_text().unwrap_or_default());
        walk.parts.drain(..).for_each(|(kind, text)| output.part(kind, &text, &place));
    }
    let mut attachments = Attachments::default();
    walk.files.iter().for_each(|file| attachments.file(file.filename(), false, file.size(), &mut file.read(), output));
    Ok(())
}

#[derive(Default)]
struct Walk<'a> {
    parts: Vec<(Kind, String)>,
    files: Vec<&'a EmbeddedFile>,
}

impl<'a> Walk<'a> {
    fn items(&mut self, items: &'a [OutlineItem]) {
        for item in items {
            match item {
                OutlineItem::Group(group) => self.items(group.outlines()),
                OutlineItem::Element(element) => self.element(element),
            }
        }
    }

    fn element(&mut self, element: &'a OutlineElement) {
        for content in element.contents() {
            match content {
                Content::RichText(text) => self.parts.push((Kind::Prose, shown(text))),
                Content::Table(table) => {
                    let rows = table
                        .contents()
                        .iter()
                        .map(|cells| row(cells.contents().iter().map(|cell| self.on_one_line(cell.contents()))) + "\n");
                    let rows = rows.collect();
                    self.parts.push((Kind::Table, rows));
                }
                Content::Image(picture) => self.picture(picture),
                Content::EmbeddedFile(file) => self.files.push(file),
                _ => {}
            }
        }
        self.items(element.children());
    }

    /// OneNote keeps the text that it recognised in a picture or a printout.
    fn picture(&mut self, picture: &Image) {
        self.parts.extend(picture.text().map(|text| (Kind::Prose, text.into())));
    }

    fn on_one_line(&mut self, elements: &'a [OutlineElement]) -> String {
        let start = self.parts.len();
        elements.iter().for_each(|element| self.element(element));
        self.parts.drain(start..).map(|(_, text)| text + " ").collect()
    }
}

/// Without the hidden runs that hold the codes of links.
fn shown(text: &RichText) -> String {
    let units: Vec<u16> = text.text().encode_utf16().collect();
    let ends = text.text_run_indices().iter().map(|&end| end as usize).chain([units.len()]);
    let mut shown = String::new();
    let mut start = 0;
    for (index, end) in ends.enumerate() {
        let run = String::from_utf16_lossy(units.get(start..end).unwrap_or_default());
        match text.text_run_formatting().get(index) {
            Some(style) if style.hidden() => {}
            Some(style) if style.superscript() => shown.push_str(&superscript::marked(&run)),
            _ => shown.push_str(&run),
        }
        start = end;
    }
    shown
}
