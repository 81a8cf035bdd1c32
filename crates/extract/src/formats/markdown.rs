//! Markdown, without its markup, and as Obsidian shows it.

use std::ops::Range;
use std::path::Path;

use kindred_types::Field;
use kindred_types::part::{Kind, PageUnit, Part, Place};
use pulldown_cmark::{Event, HeadingLevel, LinkType, OffsetIter, Options, Parser, Tag, TagEnd};

use super::front_matter::FrontMatter;
use super::styles::{self, Run};
use super::{html, obsidian, text};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::style::Spot;
use crate::{Details, Problem, Style, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "markdown",
    version: 5 + html::READER.version,
    extensions: &["md", "markdown", "mdown", "mkd", "mdx", "rmd", "qmd"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read: |path, output| read(path, Text::default(), output),
};
// Files share their text if they have the same bytes and the same reader, so a note in a vault has one of its own.
pub(crate) const IN_VAULT: Reader =
    Reader { name: "obsidian", extensions: &[], read: |path, output| read(path, Text::in_vault(), output), ..READER };

/// The parser needs the whole text. A larger file is a dump rather than a note, and is streamed as plain text.
const PARSED_BYTES: u64 = 32 << 20;

/// The folder that Obsidian has opened, if the file lies in one.
pub fn obsidian_root(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.join(".obsidian").is_dir())
}

fn read(path: &Path, mut text: Text, output: &mut Output) -> Result<(), Problem> {
    if path.metadata()?.len() > PARSED_BYTES {
        return (text::READER.read)(path, output);
    }
    text.add_note(&decode::bytes(&std::fs::read(path)?), output.details());
    let title = text.title.take();
    text.write_note(title.as_deref(), output);
    Ok(())
}

/// Writes Markdown that is part of another format.
pub(crate) fn write(source: &str, place: &Place, output: &mut Output) {
    let mut text = Text::default();
    text.add(source, place, &mut Details::default());
    text.write(output);
}

/// Parts that wait until all the details are known, since a tag may stand anywhere.
#[derive(Default)]
pub(crate) struct Text {
    pub parts: Vec<Part>,
    /// `None` where only the text is wanted.
    pub styles: Option<Vec<(Range<Spot>, Style)>>,
    /// Only Obsidian hides `%%this%%`.
    hides_comments: bool,
    /// The property, or a heading of the first level that comes before all else.
    title: Option<String>,
    /// Of the wiki-links that show a label instead, a line each.
    targets: String,
}

impl Text {
    pub fn in_vault() -> Self {
        Self { hides_comments: true, ..Self::default() }
    }

    pub fn with_styles(self) -> Self {
        Self { styles: Some(Vec::new()), ..self }
    }

    /// Adds a whole file, and gives its properties.
    pub fn add_note(&mut self, note: &str, details: &mut Details) -> Vec<(String, Vec<String>)> {
        let note = note.replace("\r\n", "\n").replace('\r', "\n");
        let front_matter = FrontMatter::of(&note);
        let (head, body) = note.split_at(front_matter.as_ref().map_or(0, |properties| properties.text.len()));
        front_matter.iter().for_each(|properties| properties.add_details(details));
        self.add(body, &Place::on_line(1 + head.matches('\n').count() as u32), details);
        self.title = front_matter.as_ref().and_then(FrontMatter::title).or(self.title.take());
        // What the text does not show comes last and apart, like a page's margin, unless it is all that the note says.
        let (kind, lines) = match self.parts.is_empty() {
            true => (Kind::Data, head.trim_matches(['-', '+', '.', '\n']).into()),
            false => (Kind::Margin, front_matter.as_ref().map(FrontMatter::others).unwrap_or_default() + &self.targets),
        };
        self.add_styled(kind, lines, Place::on_line(2), Style::Properties);
        front_matter.filter(|_| self.styles.is_some()).map(|properties| properties.all()).unwrap_or_default()
    }

    /// Adds `source`, which starts at `start`. Lines are counted only if `start` has one.
    pub fn add(&mut self, source: &str, start: &Place, details: &mut Details) {
        let shown = obsidian::shown(source, self.hides_comments);
        let runs = parse(&shown.text, start, details, self);
        if let Some(all) = &mut self.styles {
            all.extend(styles::placed(&shown, events(&shown.text), &runs));
        }
    }

    /// Adds a part that has one style throughout.
    pub fn add_styled(&mut self, kind: Kind, text: String, place: Place, style: Style) {
        if let Some(styles) = self.styles.as_mut().filter(|_| !text.trim().is_empty()) {
            styles.push(((self.parts.len(), 0)..(self.parts.len(), text.len()), style));
        }
        self.add_part(kind, text, place);
    }

    pub fn add_part(&mut self, kind: Kind, text: String, place: Place) {
        self.parts.extend((!text.trim().is_empty()).then_some(Part { text, kind, place }));
    }

    pub fn write_note(self, title: Option<&str>, output: &mut Output) {
        if !self.parts.is_empty() {
            output.settle_title(title);
        }
        self.write(output);
    }

    fn write(self, output: &mut Output) {
        self.parts.iter().for_each(|part| output.part(part.kind, &part.text, &part.place));
    }
}

fn events(source: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS;
    Parser::new_ext(source, options).into_offset_iter()
}

/// Gives what became of the source, where `parsed` wants styles.
fn parse(source: &str, start: &Place, details: &mut Details, parsed: &mut Text) -> Vec<Run> {
    let mut block = Block { text: String::new(), addresses: Vec::new(), place: start.clone(), counted: 0, source };
    let mut runs = Vec::new();
    // The next number of each open list, or `None` for one with bullets.
    let mut lists: Vec<Option<u64>> = Vec::new();
    // Of the open link.
    let mut address = None;
    let mut in_code = false;
    for (event, range) in events(source) {
        match &event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => in_code = !in_code,
            Event::Text(_) if !in_code => {
                obsidian::tags(source, range.clone()).for_each(|(_, tag)| details.add(Field::Tag, tag))
            }
            Event::Start(tag) => styles::link_target(tag).iter().for_each(|target| details.add(Field::Link, target)),
            _ => {}
        }
        if let Event::Html(markup) | Event::InlineHtml(markup) = &event {
            let quoted = markup.split(" href=").skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
            block.addresses.extend(quoted.filter(|address| leads_elsewhere(address)).map(String::from));
        }
        let stretch = match event {
            Event::Text(_) | Event::Code(_) | Event::InlineHtml(_) => Some(range.clone()),
            // An item's range holds all its text, of which its bullet stands for the first byte.
            Event::Start(Tag::Item) => Some(range.start..range.start + 1),
            _ => None,
        };
        let start = (parsed.parts.len(), block.text.len());
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => block.push(&text, range.start),
            Event::InlineHtml(tag) => match tag.to_ascii_lowercase().as_str() {
                "<sup>" => block.push(&superscript::START.to_string(), range.start),
                "</sup>" => block.push(&superscript::END.to_string(), range.start),
                _ => block.push(inline_html(&tag), range.start),
            },
            Event::Start(Tag::Link { link_type: LinkType::WikiLink { has_pothole }, dest_url, .. }) => {
                parsed.targets.extend((has_pothole && leads_elsewhere(&dest_url)).then(|| format!("→ {dest_url}\n")));
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let is_spelled_out = matches!(link_type, LinkType::Autolink | LinkType::Email);
                address = (leads_elsewhere(&dest_url) && !is_spelled_out).then_some(dest_url);
            }
            Event::End(TagEnd::Link) => block.addresses.extend(
                address.take().filter(|address| !block.text.ends_with(&**address)).map(|address| address.to_string()),
            ),
            Event::SoftBreak => block.push(" ", range.start),
            Event::HardBreak => block.push("\n", range.start),
            Event::Start(Tag::List(first)) => {
                block.end_line();
                lists.push(first);
            }
            Event::Start(Tag::Item) => match lists.last_mut() {
                Some(Some(number)) => {
                    block.push(&format!("{number}. "), range.start);
                    *number += 1;
                }
                _ => block.push("• ", range.start),
            },
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_) | Tag::HtmlBlock) => {
                block.end(Kind::Prose, parsed);
            }
            Event::End(TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) => block.end_line(),
            Event::End(TagEnd::TableCell) => block.push("\t", range.start),
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                if lists.is_empty() {
                    block.end(Kind::Prose, parsed);
                }
            }
            Event::End(TagEnd::Paragraph) => block.end(Kind::Prose, parsed),
            Event::End(TagEnd::Heading(level)) => {
                if level == HeadingLevel::H1 && parsed.parts.is_empty() {
                    parsed.title = Some(block.text.clone());
                }
                block.end(Kind::Heading, parsed);
            }
            Event::End(TagEnd::CodeBlock) => block.end(Kind::Code, parsed),
            Event::End(TagEnd::Table) => block.end(Kind::Table, parsed),
            Event::End(TagEnd::HtmlBlock) => {
                for html::Block { kind, text, level, .. } in html::parse(&std::mem::take(&mut block.text)).blocks {
                    if level == Some(1) && parsed.parts.is_empty() {
                        parsed.title = Some(text.clone());
                    }
                    parsed.add_part(kind, text, block.place.clone());
                }
                block.end(Kind::Prose, parsed);
            }
            _ => {}
        }
        if let Some(source) = stretch.filter(|_| parsed.styles.is_some() && !block.text[start.1..].trim().is_empty()) {
            runs.push(Run { source, start, length: block.text.len() - start.1 });
        }
    }
    runs
}

fn leads_elsewhere(address: &str) -> bool {
    !address.is_empty() && !address.starts_with('#') && !address.starts_with("data:")
}

/// What remains of a tag inside a paragraph. Notes are full of `Vec<Item>` and `<your name>`, which are text.
fn inline_html(tag: &str) -> &str {
    #[rustfmt::skip]
    const MARKUP: &[&str] = &[
        "a", "abbr", "b", "big", "center", "cite", "code", "del", "details", "div", "em", "font", "i", "img", "ins",
        "kbd", "li", "mark", "ol", "p", "picture", "s", "samp", "small", "source", "span", "strike", "strong", "sub",
        "summary", "sup", "tt", "u", "ul", "var", "wbr",
    ];
    let name = tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
    match name {
        "br" | "BR" => " ",
        _ if name.is_empty() || MARKUP.contains(&name) => "",
        _ => tag,
    }
}

/// The block that is being gathered.
struct Block<'a> {
    source: &'a str,
    text: String,
    /// Of its links. They follow it, so that its sentences stay whole.
    addresses: Vec<String>,
    place: Place,
    /// How far into `source` the line of `place` is counted.
    counted: usize,
}

impl Block<'_> {
    fn push(&mut self, text: &str, offset: usize) {
        if let (true, Some(passed)) = (self.text.is_empty(), self.source.get(self.counted..offset)) {
            self.place.line = self.place.line.map(|line| line + passed.matches('\n').count() as u32);
            self.counted = offset;
        }
        self.text.push_str(text);
    }

    fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    fn end(&mut self, kind: Kind, parsed: &mut Text) {
        parsed.add_part(kind, std::mem::take(&mut self.text), self.place.clone());
        let addresses = std::mem::take(&mut self.addresses).join(" ");
        parsed.add_styled(Kind::Prose, addresses, self.place.clone(), Style::Addresses);
    }
}
