//! Markdown, without its markup, and as Obsidian shows it.

use std::path::Path;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::front_matter::FrontMatter;
use super::{html, obsidian, text};
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Details, Field, Kind, Part, Place, Problem, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "markdown",
    version: 4 + html::READER.version,
    extensions: &["md", "markdown", "mdown", "mkd", "mdx", "rmd", "qmd"],
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

/// The parser needs the whole text. A larger file is a dump rather than a note, and is streamed as plain text.
const PARSED_BYTES: u64 = 32 << 20;

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    if path.metadata()?.len() > PARSED_BYTES {
        return (text::READER.read)(path, reading);
    }
    let note = decode::bytes(&std::fs::read(path)?).replace("\r\n", "\n").replace('\r', "\n");
    let front_matter = FrontMatter::of(&note);
    let (head, body) = note.split_at(front_matter.as_ref().map_or(0, |properties| properties.text.len()));
    front_matter.iter().for_each(|properties| properties.add_details(reading.details()));
    let mut text = Text::default();
    text.add(body, &Place::on_line(1 + head.matches('\n').count() as u32), reading.details());
    let title = front_matter.as_ref().and_then(FrontMatter::title).or(text.opening_title.take());
    if let Some(properties) = front_matter {
        // They come last and apart, like a page's margin, unless they are all that the note says.
        let (kind, lines) = match text.parts.is_empty() {
            true => (Kind::Data, head.trim_matches(['-', '+', '.', '\n']).into()),
            false => (Kind::Margin, properties.others()),
        };
        text.add_part(kind, lines, Place::on_line(2));
    }
    text.write_note(title.as_deref(), reading);
    Ok(())
}

/// Writes Markdown that is part of another format.
pub(crate) fn write(source: &str, place: &Place, reading: &mut Reading) {
    let mut text = Text::default();
    text.add(source, place, &mut Details::default());
    text.write(reading);
}

/// Parts that wait until all the details are known, since a tag may stand anywhere.
#[derive(Default)]
pub(super) struct Text {
    parts: Vec<Part>,
    /// A heading of the first level that comes before all else.
    opening_title: Option<String>,
}

impl Text {
    /// Adds `source`, which starts at `start`. Lines are counted only if `start` has one.
    pub fn add(&mut self, source: &str, start: &Place, details: &mut Details) {
        parse(&obsidian::shown(source), start, details, self);
    }

    pub fn add_part(&mut self, kind: Kind, text: String, place: Place) {
        self.parts.extend((!text.trim().is_empty()).then_some(Part { text, kind, place }));
    }

    pub fn write_note(self, title: Option<&str>, reading: &mut Reading) {
        if !self.parts.is_empty() {
            reading.settle_title(title);
        }
        self.write(reading);
    }

    fn write(self, reading: &mut Reading) {
        self.parts.iter().for_each(|part| reading.part(part.kind, &part.text, &part.place));
    }
}

fn parse(source: &str, start: &Place, details: &mut Details, parsed: &mut Text) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS;
    let mut block = Block { text: String::new(), addresses: Vec::new(), place: start.clone(), counted: 0, source };
    // The next number of each open list, or `None` for one with bullets.
    let mut lists: Vec<Option<u64>> = Vec::new();
    // Of the open link.
    let mut address = None;
    let mut in_code = false;
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        match &event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => in_code = !in_code,
            Event::Text(_) if !in_code => {
                obsidian::tags(source, range.clone()).for_each(|tag| details.add(Field::Tag, tag))
            }
            Event::Start(
                Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }
                | Tag::Image { link_type: LinkType::WikiLink { .. }, dest_url, .. },
            ) => details.add(Field::Link, dest_url),
            Event::Start(Tag::Link { link_type, dest_url, .. })
                if *link_type != LinkType::Email && !dest_url.contains(':') =>
            {
                details.add(Field::Link, &percent_decode_str(dest_url).decode_utf8_lossy());
            }
            _ => {}
        }
        if let Event::Html(markup) | Event::InlineHtml(markup) = &event {
            let quoted = markup.split(" href=").skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
            block.addresses.extend(quoted.filter(|address| leads_elsewhere(address)).map(String::from));
        }
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => block.push(&text, range.start),
            Event::InlineHtml(tag) => match tag.to_ascii_lowercase().as_str() {
                "<sup>" => block.push(&superscript::START.to_string(), range.start),
                "</sup>" => block.push(&superscript::END.to_string(), range.start),
                _ => block.push(inline_html(&tag), range.start),
            },
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let is_spelled_out = matches!(
                    link_type,
                    LinkType::Autolink | LinkType::Email | LinkType::WikiLink { has_pothole: false }
                );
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
                    parsed.opening_title = Some(block.text.clone());
                }
                block.end(Kind::Heading, parsed);
            }
            Event::End(TagEnd::CodeBlock) => block.end(Kind::Code, parsed),
            Event::End(TagEnd::Table) => block.end(Kind::Table, parsed),
            Event::End(TagEnd::HtmlBlock) => {
                for html::Block { kind, text, level, .. } in html::parse(&std::mem::take(&mut block.text)).blocks {
                    if level == Some(1) && parsed.parts.is_empty() {
                        parsed.opening_title = Some(text.clone());
                    }
                    parsed.add_part(kind, text, block.place.clone());
                }
                block.end(Kind::Prose, parsed);
            }
            _ => {}
        }
    }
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
        parsed.add_part(Kind::Prose, std::mem::take(&mut self.addresses).join(" "), self.place.clone());
    }
}
