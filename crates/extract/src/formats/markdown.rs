//! Markdown, without its markup.

use std::path::Path;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{html, text};
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Kind, Place, Problem, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "markdown",
    version: 3 + html::READER.version,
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
    write(&decode::bytes(&std::fs::read(path)?), &Place::on_line(1), reading);
    Ok(())
}

/// Writes `source`, which starts at `start`. Lines are counted only if `start` has one.
pub(crate) fn write(source: &str, start: &Place, reading: &mut Reading) {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let mut block =
        Block { text: String::new(), addresses: Vec::new(), place: start.clone(), counted: 0, source: &source };
    // The next number of each open list, or `None` for one with bullets.
    let mut lists: Vec<Option<u64>> = Vec::new();
    // Of the open link.
    let mut address = None;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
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
                block.end(Kind::Prose, reading);
            }
            Event::End(TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) => block.end_line(),
            Event::End(TagEnd::TableCell) => block.push("\t", range.start),
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                if lists.is_empty() {
                    block.end(Kind::Prose, reading);
                }
            }
            Event::End(TagEnd::Paragraph) => block.end(Kind::Prose, reading),
            Event::End(TagEnd::Heading(_)) => block.end(Kind::Heading, reading),
            Event::End(TagEnd::CodeBlock) => block.end(Kind::Code, reading),
            Event::End(TagEnd::Table) => block.end(Kind::Table, reading),
            Event::End(TagEnd::HtmlBlock) => {
                html::parse(&std::mem::take(&mut block.text)).write(&block.place, reading);
                block.end(Kind::Prose, reading);
            }
            Event::End(TagEnd::MetadataBlock(_)) => {
                if let Some(title) = block.text.lines().find_map(front_matter_title) {
                    reading.metadata_title(title);
                }
                block.end(Kind::Data, reading);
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

fn front_matter_title(line: &str) -> Option<&str> {
    let value = line.strip_prefix("title")?.trim_start().strip_prefix([':', '='])?;
    Some(value.trim().trim_matches(['"', '\'']))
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

    fn end(&mut self, kind: Kind, reading: &mut Reading) {
        reading.part(kind, &std::mem::take(&mut self.text), &self.place);
        reading.part(Kind::Prose, &std::mem::take(&mut self.addresses).join(" "), &self.place);
    }
}
