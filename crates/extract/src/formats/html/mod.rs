//! HTML as a browser shows it, without scripts and styles.

mod tree;

use std::borrow::Cow;
use std::path::Path;

use kindred_types::Field;
use kindred_types::part::{Kind, PageUnit, Place};
use scraper::{ElementRef, Html, Node};

use super::chat;
use crate::office::blocks::CELL_BYTES;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::row;
use crate::{Problem, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "html",
    version: 5,
    extensions: &["html", "htm", "xhtml", "shtml"],
    safe_to_open: Safe::Only(&["html", "htm", "xhtml"]),
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::Likely(starts_like_html),
    read,
};

#[rustfmt::skip]
const UNSHOWN: &[&str] = &[
    "script", "style", "template", "noscript", "noframes", "noembed", "iframe", "svg", "select", "datalist", "rt", "rp",
    "annotation", "xml", "title", "en-crypt",
];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "legend",
    "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
];

/// The names under which pages give each field. The first that a page has counts.
const METADATA: &[(Field, &[&str])] = &[
    (Field::Author, &["citation_author", "dc.creator", "author", "article:author"]),
    (Field::Date, &["citation_publication_date", "citation_date", "dc.date", "article:published_time", "date"]),
    (Field::Tag, &["citation_keywords", "article:tag", "keywords"]),
    (Field::Doi, &["citation_doi"]),
    (Field::Arxiv, &["citation_arxiv_id"]),
    (Field::Isbn, &["citation_isbn"]),
];

fn starts_like_html(head: &[u8]) -> bool {
    let head = decode::bytes(head).to_ascii_lowercase();
    head.trim_start().starts_with('<')
        && ["<!doctype html", "<html", "<body", "<table>", "<table "].iter().any(|tag| head.contains(tag))
        && !head.contains("<?mso-application")
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let document = document(&decode::markup(&decode::load(path, decode::IN_MEMORY_BYTES)?));
    if let Some(chat) = chat::of_page(&document) {
        chat.write(output);
        return Ok(());
    }
    let page = shown(document.root_element());
    page.offer_metadata(output);
    page.write(&Place::default(), output);
    Ok(())
}

#[derive(Default)]
pub(crate) struct Page {
    title: String,
    /// The name of each `meta` in lower case, and its content.
    metadata: Vec<(String, String)>,
    pub blocks: Vec<Block>,
}

pub(crate) struct Block {
    pub kind: Kind,
    pub text: String,
    /// Of a heading, from 1.
    pub level: Option<u8>,
    /// It lies in a `blockquote`.
    pub quoted: bool,
}

impl Page {
    pub fn offer_metadata(&self, output: &mut Output) {
        let named =
            |wanted: &'static str| self.metadata.iter().filter(move |(name, _)| name == wanted).map(|(_, text)| text);
        // Sites put their own name after the page's.
        let own = self.title.rsplit_once(" | ").filter(|(page, site)| page.len() > site.len());
        named("citation_title").for_each(|title| output.metadata_title(title));
        output.metadata_title(own.map_or(&self.title, |(page, _)| page));
        let details = output.details();
        for (field, names) in METADATA {
            for name in *names {
                match field {
                    _ if details.values(*field).next().is_some() => {}
                    Field::Author | Field::Tag => named(name).for_each(|list| details.add_list(*field, list)),
                    _ => named(name).for_each(|value| details.add(*field, value)),
                }
            }
        }
        named("dc.identifier").for_each(|identifier| details.add_identifier(identifier));
    }

    pub fn write(&self, place: &Place, output: &mut Output) {
        self.blocks.iter().for_each(|block| output.part(block.kind, &block.text, place));
    }
}

pub(crate) fn parse(markup: &str) -> Page {
    shown(document(markup).root_element())
}

fn document(markup: &str) -> Html {
    tree::parse(&without_self_closed(markup))
}

/// What an element and all inside it show.
pub(super) fn shown(root: ElementRef) -> Page {
    let mut walk = Walk::default();
    // A loop, since pages nest deeper than a stack allows.
    let mut next = Some(*root);
    while let Some(mut node) = next {
        let entered = match node.value() {
            Node::Text(text) => {
                walk.text(text);
                false
            }
            _ => ElementRef::wrap(node).is_none_or(|element| walk.enter(element)),
        };
        next = node.first_child().filter(|_| entered);
        while next.is_none() {
            ElementRef::wrap(node).into_iter().for_each(|element| walk.leave(element));
            if node == *root {
                break;
            }
            next = node.next_sibling();
            match node.parent() {
                Some(parent) => node = parent,
                None => break,
            }
        }
    }
    walk.end_block();
    walk.page
}

/// XHTML may close `<script/>` or `<title/>` in one tag, after which an HTML parser takes all the rest for its content.
fn without_self_closed(markup: &str) -> Cow<'_, str> {
    let unclosed = |tag: &str| {
        let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        let end = tag.find('>').filter(|&end| tag[..end].ends_with('/'))?;
        (UNSHOWN.contains(&name) || name == "textarea").then_some(end)
    };
    if !markup.split('<').any(|tag| unclosed(tag).is_some()) {
        return markup.into();
    }
    let tags = markup.split('<').map(|tag| unclosed(tag).map_or(tag.into(), |end| format!("wbr{}", &tag[end..])));
    tags.collect::<Vec<String>>().join("<").into()
}

#[derive(Default)]
struct Walk {
    page: Page,
    text: String,
    /// The marker of a list's item, until the item has text.
    marker: Option<String>,
    /// The last number of each open list, or `None` for one with bullets.
    lists: Vec<Option<i64>>,
    /// The cells of the open row, inside a table of data.
    row: Option<Vec<String>>,
    rows: String,
    heading: Option<u8>,
    /// How many `pre` are open.
    preformatted: u32,
    /// How many `nav` and `footer` are open.
    margins: u32,
    /// How many `blockquote` are open.
    quotations: u32,
}

impl Walk {
    fn text(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.text.extend(self.marker.take());
        }
        for c in text.chars() {
            if self.preformatted > 0 || !c.is_whitespace() {
                self.text.push(c);
            } else if !self.text.is_empty() && !self.text.ends_with([' ', '\n']) {
                self.text.push(' ');
            }
        }
    }

    /// Whether the element's content is shown.
    fn enter(&mut self, element: ElementRef) -> bool {
        let name = element.value().name();
        if BLOCKS.contains(&name) {
            self.end_block();
        }
        match name {
            "title" if self.page.title.is_empty() => self.page.title = element.text().collect(),
            "br" if self.text.ends_with('\n') && self.preformatted == 0 && self.heading.is_none() => self.end_block(),
            "br" => self.text.push('\n'),
            "button" | "label" | "input" | "textarea" => self.text(" "),
            // Only their styles keep the links of a menu apart.
            "a" if element.prev_sibling().and_then(ElementRef::wrap).is_some_and(|last| last.value().name() == "a") => {
                self.text(" ");
            }
            "sup" => self.text.push(superscript::START),
            "meta" => {
                let entry = element.attr("name").or(element.attr("property")).zip(element.attr("content"));
                self.page.metadata.extend(entry.map(|(name, content)| (name.to_lowercase(), content.into())));
            }
            "blockquote" => self.quotations += 1,
            "pre" => self.preformatted += 1,
            "nav" | "footer" => self.margins += 1,
            "ul" => self.lists.push(None),
            "ol" => {
                let start = element.attr("start").and_then(|start| start.parse::<i32>().ok());
                self.lists.push(Some(i64::from(start.unwrap_or(1)) - 1));
            }
            "li" => {
                self.marker = Some(match self.lists.last_mut() {
                    Some(Some(number)) => {
                        *number += 1;
                        format!("{number}. ")
                    }
                    _ => "• ".into(),
                });
            }
            "table" if holds_data(element) => self.row = Some(Vec::new()),
            _ => self.heading = heading_level(name).or(self.heading),
        }
        !UNSHOWN.contains(&name)
    }

    fn leave(&mut self, element: ElementRef) {
        let name = element.value().name();
        if BLOCKS.contains(&name) {
            self.end_block();
        }
        match (name, &mut self.row) {
            ("td" | "th", Some(cells)) => cells.push(std::mem::take(&mut self.text)),
            ("caption", Some(_)) => self.rows += &(row([std::mem::take(&mut self.text)]) + "\n"),
            ("tr", Some(cells)) => {
                let row = row(cells.drain(..));
                self.rows.extend((!row.is_empty()).then(|| row + "\n"));
            }
            ("table", Some(_)) => {
                self.row = None;
                let text = std::mem::take(&mut self.rows);
                self.page.blocks.push(Block { kind: Kind::Table, text, level: None, quoted: self.quotations > 0 });
            }
            ("sup", _) => self.text.push(superscript::END),
            ("blockquote", _) => self.quotations -= 1,
            ("pre", _) => self.preformatted -= 1,
            ("nav" | "footer", _) => self.margins -= 1,
            ("ul" | "ol", _) => drop(self.lists.pop()),
            ("li", _) => self.marker = None,
            _ if heading_level(name).is_some() => self.heading = None,
            _ => {}
        }
    }

    fn end_block(&mut self) {
        if self.row.is_some() {
            return self.text.push(' ');
        }
        let kind = match self.heading {
            _ if self.margins > 0 => Kind::Margin,
            Some(_) => Kind::Heading,
            None if self.preformatted > 0 => Kind::Code,
            None => Kind::Prose,
        };
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.page.blocks.push(Block {
                kind,
                text,
                level: self.heading.filter(|_| kind == Kind::Heading),
                quoted: self.quotations > 0,
            });
        }
    }
}

fn heading_level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok()
}

/// Mails and old pages lay out their prose with tables.
fn holds_data(table: ElementRef) -> bool {
    let mut side_by_side = false;
    let plain = table.descendent_elements().skip(1).all(|inner| match inner.value().name() {
        "tr" => {
            side_by_side |= inner.child_elements().count() > 1;
            true
        }
        "td" => inner.text().try_fold(CELL_BYTES, |room, text| room.checked_sub(text.trim().len())).is_some(),
        name => name != "table" && heading_level(name).is_none(),
    });
    plain && side_by_side && table.attr("role") != Some("presentation")
}
