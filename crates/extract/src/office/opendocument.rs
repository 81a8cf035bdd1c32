//! The paragraphs, lists, tables and shapes of OpenDocument, which its texts and its slides share.

use std::collections::{HashMap, HashSet};

use anydoc::model::MarkerKind;
use kindred_types::part::Kind;

use super::blocks::CELL_BYTES;
use super::element::Element;
use super::links::Addresses;
use super::package::Package;
use super::symbols::SymbolFont;
use crate::Problem;
use crate::run::row;

/// What stands in a paragraph without being part of its sentences. Anything that holds paragraphs does, too.
pub(crate) const ASIDES: &[&str] = &["note", "annotation", "frame"];
/// Deleted text, the patterns of an index, and the descriptions of shapes.
const UNSHOWN: &[&str] = &["tracked-changes", "index-title-template", "title", "desc", "creator", "date"];

/// A file's content and its styles, with their superscripts and symbols known.
pub(crate) fn entries(package: &mut Package) -> Result<(Element, Element), Problem> {
    let mut content = package.xml("content.xml")?;
    let mut styles = package.xml("styles.xml").unwrap_or_default();
    let named = styles.first("styles").map(|source| TextStyles::default().with(source)).unwrap_or_default();
    // Each entry has automatic styles of its own, under the same names.
    for entry in [&mut content, &mut styles] {
        named.clone().with(entry).apply(entry);
    }
    Ok((content, styles))
}

/// The styles that change how text reads, by their names.
#[derive(Clone, Default)]
pub(crate) struct TextStyles {
    raising: HashSet<String>,
    symbolic: HashMap<String, SymbolFont>,
}

impl TextStyles {
    /// These and the ones that `source` defines.
    pub fn with(mut self, source: &Element) -> Self {
        for style in source.all("style") {
            let Some((name, text)) = style.prefixed("name").zip(style.first("text-properties")) else { continue };
            let height = text.prefixed("text-position").unwrap_or_default();
            if height.starts_with("super") || height.starts_with(|c| matches!(c, '1'..='9')) {
                self.raising.insert(name.into());
            }
            let font = text.prefixed("font-name").or(text.prefixed("font-family")).and_then(SymbolFont::named);
            self.symbolic.extend(font.map(|font| (name.into(), font)));
        }
        self
    }

    pub fn apply(&self, element: &mut Element) {
        fn style_of(inner: &Element) -> Option<&str> {
            if inner.name == "span" { inner.prefixed("style-name") } else { None }
        }
        if !self.raising.is_empty() {
            element.raise(&|inner| style_of(inner).is_some_and(|name| self.raising.contains(name)));
        }
        if !self.symbolic.is_empty() {
            element.show_symbols(&|inner| self.symbolic.get(style_of(inner)?).copied());
        }
    }
}

pub(crate) struct Walk<'a> {
    list_styles: HashMap<&'a str, &'a Element>,
    /// The paragraph style "Title", and those that are derived from it.
    title_styles: Vec<&'a str>,
    /// The last number of each list style and level.
    counters: HashMap<(&'a str, usize), u64>,
    /// The label of a list's item, until its first paragraph.
    label: Option<String>,
    /// Of the open paragraph or table.
    addresses: Addresses,
    parts: Vec<(Kind, String)>,
}

/// What an element inherits from those around it.
#[derive(Clone, Copy)]
struct Scope<'a> {
    kind: Kind,
    list_style: &'a str,
    list_level: usize,
    in_table: bool,
}

impl<'a> Walk<'a> {
    /// `sources` are the entries that define styles.
    pub fn new(sources: [&'a Element; 2]) -> Self {
        let styles = sources.into_iter().flat_map(|source| source.all("list-style"));
        let list_styles = styles.filter_map(|style| Some((style.prefixed("name")?, style))).collect();
        let derived = sources.into_iter().flat_map(|source| source.all("style"));
        let derived = derived.filter(|style| style.prefixed("parent-style-name") == Some("Title"));
        let title_styles = derived.filter_map(|style| style.prefixed("name")).chain(["Title"]).collect();
        Self {
            list_styles,
            title_styles,
            counters: HashMap::new(),
            label: None,
            addresses: Addresses::default(),
            parts: Vec::new(),
        }
    }

    /// The parts inside `parent`. Notes, comments and text boxes follow the paragraph that anchors them.
    pub fn parts(&mut self, parent: &'a Element, kind: Kind) -> Vec<(Kind, String)> {
        self.children(parent, Scope { kind, list_style: "", list_level: 0, in_table: false });
        std::mem::take(&mut self.parts)
    }

    fn children(&mut self, parent: &'a Element, scope: Scope<'a>) {
        parent.children().for_each(|child| self.element(child, scope));
    }

    fn element(&mut self, element: &'a Element, scope: Scope<'a>) {
        let kind = match element.prefixed("class") {
            Some("title") => Kind::Heading,
            Some("header" | "footer" | "date-time" | "page-number") => Kind::Margin,
            _ => scope.kind,
        };
        match element.name.as_str() {
            name if UNSHOWN.contains(&name) => {}
            "p" | "h" => self.paragraph(element, scope),
            "list" => self.list(element, scope),
            "table" => self.table(element, scope),
            _ => self.children(element, Scope { kind, ..scope }),
        }
    }

    fn paragraph(&mut self, paragraph: &'a Element, scope: Scope<'a>) {
        let mut asides = Vec::new();
        let text = paragraph.text_without(&mut |inner| {
            let aside = ASIDES.contains(&inner.name.as_str())
                || inner.children().any(|child| matches!(child.name.as_str(), "p" | "h" | "list" | "frame"))
                || inner.name == "g";
            asides.extend(aside.then_some(inner));
            self.addresses.add_element(inner);
            aside
        });
        let is_heading = paragraph.name == "h"
            || paragraph.prefixed("style-name").is_some_and(|style| self.title_styles.contains(&style));
        let kind = if is_heading && scope.kind == Kind::Prose { Kind::Heading } else { scope.kind };
        let label = self.label.take().filter(|label| kind != Kind::Heading || label != "• ").unwrap_or_default();
        if !text.trim().is_empty() {
            self.parts.push((kind, label + text.trim()));
        }
        self.add_addresses(scope);
        asides.into_iter().for_each(|aside| self.element(aside, Scope { list_level: 0, ..scope }));
    }

    fn add_addresses(&mut self, scope: Scope<'a>) {
        if !scope.in_table {
            let kind = if scope.kind == Kind::Margin { Kind::Margin } else { Kind::Prose };
            self.parts.extend(Some((kind, self.addresses.take())).filter(|(_, text)| !text.is_empty()));
        }
    }

    fn list(&mut self, list: &'a Element, scope: Scope<'a>) {
        let list_style = list.prefixed("style-name").unwrap_or(scope.list_style);
        let scope = Scope { list_style, list_level: scope.list_level + 1, ..scope };
        let level = self.list_styles.get(list_style).and_then(|style| style.children().nth(scope.list_level - 1));
        let marker = match level.and_then(|level| level.prefixed("num-format")) {
            Some("1") => MarkerKind::Decimal,
            Some("a") => MarkerKind::LowerAlpha,
            Some("A") => MarkerKind::UpperAlpha,
            Some("i") => MarkerKind::LowerRoman,
            Some("I") => MarkerKind::UpperRoman,
            _ => MarkerKind::Bullet,
        };
        let start = |element: &Element| element.prefixed("start-value")?.parse::<u32>().ok().map(u64::from);
        let continues = list.prefixed("continue-numbering") == Some("true") || list.prefixed("continue-list").is_some();
        let key = (list_style, scope.list_level);
        let mut last = self.counters.get(&key).copied().filter(|_| continues);
        for item in list.children() {
            if item.name == "list-item" && item.children().next().is_some_and(|first| first.name != "list") {
                let number = start(item).or(last.map(|last| last + 1)).or(level.and_then(start)).unwrap_or(1);
                last = Some(number);
                self.counters.insert(key, number);
                self.label = Some(if marker.ordered() { marker.label(number) + " " } else { "• ".into() });
            }
            self.children(item, scope);
        }
    }

    fn table(&mut self, table: &'a Element, scope: Scope<'a>) {
        let mut before = std::mem::take(&mut self.parts);
        let mut cell = |cell| {
            self.children(cell, Scope { in_table: true, ..scope });
            std::mem::take(&mut self.parts)
        };
        let rows: Vec<Vec<_>> =
            table.all("table-row").into_iter().map(|row| row.children().map(&mut cell).collect()).collect();
        let joined = |cell: &Vec<(Kind, String)>| cell.iter().flat_map(|(_, text)| [text, " "]).collect::<String>();
        if scope.kind == Kind::Margin || rows.iter().flatten().any(|cell| joined(cell).len() > CELL_BYTES) {
            before.extend(rows.into_iter().flatten().flatten());
        } else {
            let lines = rows.iter().map(|cells| row(cells.iter().map(joined))).filter(|line| !line.is_empty());
            before.push((Kind::Table, lines.collect::<Vec<_>>().join("\n")));
        }
        self.parts = before;
        self.add_addresses(scope);
    }
}
