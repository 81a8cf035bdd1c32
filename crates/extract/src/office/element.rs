//! A small XML tree. Elements go by their local names, since no format here gives one name two meanings in one place.

use std::borrow::Cow;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::symbols::{self, SymbolFont};
use crate::{Problem, superscript};

/// Bounds the recursion of all that walks a tree. Real files stay under 50.
const MAX_DEPTH: usize = 200;
/// Copies, deleted text, field codes, formatting, positions, and readings printed above Japanese words.
#[rustfmt::skip]
const UNSHOWN: &[&str] = &[
    "Fallback", "del", "moveFrom", "instrText", "pPr", "positionH", "positionV", "rPh", "ruby-text", "page-number",
];

#[derive(Default)]
pub(crate) struct Element {
    pub name: String,
    /// With their prefixes.
    attributes: Vec<(String, String)>,
    nodes: Vec<Node>,
    /// Its text is a superscript.
    raised: bool,
}

enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    /// An unnamed element that holds the document's root.
    pub fn parse(xml: &str) -> Result<Self, Problem> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let mut parents = Vec::new();
        let mut open = Self::default();
        loop {
            match reader.read_event().map_err(Problem::damaged)? {
                Event::Start(_) if parents.len() >= MAX_DEPTH => {
                    return Err(Problem::damaged("its XML nests too deep"));
                }
                Event::Start(tag) => parents.push(std::mem::replace(&mut open, Self::start(&tag))),
                Event::End(_) => {
                    let mut closed = std::mem::replace(&mut open, parents.pop().unwrap_or_default());
                    closed.raised = closed.is_raised_run();
                    closed.show_symbols_of_run();
                    open.nodes.push(Node::Element(closed));
                }
                Event::Text(text) => open.nodes.push(Node::Text(text.into_inner().into())),
                Event::CData(text) => open.nodes.push(Node::Text(text.into_inner().into())),
                Event::GeneralRef(entity) => open.nodes.push(Node::Text(resolve(&entity).into())),
                Event::Eof if parents.is_empty() => return Ok(open),
                Event::Eof => return Err(Problem::damaged("its XML breaks off")),
                _ => {}
            }
        }
    }

    fn start(tag: &BytesStart) -> Self {
        let attributes = tag.attributes().flatten().filter_map(|attribute| {
            Some((attribute.key.0.to_owned(), attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned()))
        });
        Self { name: tag.local_name().into_inner().into(), attributes: attributes.collect(), ..Self::default() }
    }

    /// In Office Open XML, whose slides raise text by thousandths of a percent.
    fn is_raised_run(&self) -> bool {
        let Some(format) = self.children().next().filter(|first| self.name == "r" && first.name == "rPr") else {
            return false;
        };
        let alignment = format.first("vertAlign").and_then(|how| how.prefixed("val").or(how.attribute("val")));
        alignment == Some("superscript")
            || format.attribute("baseline").is_some_and(|height| height.starts_with(|c| matches!(c, '1'..='9')))
    }

    /// Makes superscripts of the inner elements for which `is_raised` holds.
    pub fn raise(&mut self, is_raised: &dyn Fn(&Element) -> bool) {
        for node in &mut self.nodes {
            if let Node::Element(child) = node {
                child.raised |= is_raised(child);
                child.raise(is_raised);
            }
        }
    }

    /// A run of a slide or a shape names one font for its letters, and one for the symbols that were inserted.
    fn show_symbols_of_run(&mut self) {
        let Some(format) = self.children().next().filter(|first| self.name == "r" && first.name == "rPr") else {
            return;
        };
        let font = |name| SymbolFont::named(format.first(name)?.attribute("typeface")?);
        match (font("latin"), font("sym")) {
            (Some(font), _) => self.map_text(&|c| font.shown(c)),
            (None, Some(font)) => self.map_text(&|c| if symbols::is_private(c) { font.shown(c) } else { c }),
            (None, None) => {}
        }
    }

    /// Turns the text of the inner elements that `font_of` gives a font into what that shows.
    pub fn show_symbols(&mut self, font_of: &dyn Fn(&Element) -> Option<SymbolFont>) {
        for node in &mut self.nodes {
            if let Node::Element(child) = node {
                match font_of(child) {
                    Some(font) => child.map_text(&|c| font.shown(c)),
                    None => child.show_symbols(font_of),
                }
            }
        }
    }

    fn map_text(&mut self, map: &dyn Fn(char) -> char) {
        for node in &mut self.nodes {
            match node {
                Node::Element(child) => child.map_text(map),
                Node::Text(text) => *text = text.chars().map(map).collect(),
            }
        }
    }

    /// An attribute without a prefix.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// An attribute with any prefix, such as `r:id`.
    pub fn prefixed(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key.split_once(':').is_some_and(|(_, local)| local == name));
        found.map(|(_, value)| value.as_str())
    }

    /// Without the copies that Office keeps for older programs.
    pub fn children(&self) -> impl Iterator<Item = &Element> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(child) if child.name != "Fallback" => Some(child),
            _ => None,
        })
    }

    /// The outermost elements of this name, at any depth.
    pub fn all(&self, name: &str) -> Vec<&Element> {
        self.children().flat_map(|child| if child.name == name { vec![child] } else { child.all(name) }).collect()
    }

    pub fn first(&self, name: &str) -> Option<&Element> {
        self.children().find_map(|child| if child.name == name { Some(child) } else { child.first(name) })
    }

    /// The text as it is shown, in Office Open XML and in OpenDocument: a line for each paragraph.
    pub fn text(&self) -> String {
        self.text_without(&mut |_| false)
    }

    /// The text, less that of the inner elements for which `left_out` holds.
    pub fn text_without<'a>(&'a self, left_out: &mut dyn FnMut(&'a Element) -> bool) -> String {
        // In Office Open XML only `t` holds text, and white space between other tags is the file's indentation.
        let holds_text = !self.children().any(|child| matches!(child.name.as_str(), "r" | "t" | "p"));
        let mut text = String::new();
        for node in &self.nodes {
            match node {
                Node::Text(own) if holds_text => text.extend(own.chars().map(|c| if c == '\n' { ' ' } else { c })),
                Node::Text(_) => {}
                Node::Element(child) => match child.name.as_str() {
                    name if UNSHOWN.contains(&name) || left_out(child) => {}
                    "br" | "line-break" => text.push('\n'),
                    "s" | "tab" | "ptab" => text.push(' '),
                    "fieldmark" | "fieldmark-start" => text.extend(child.value_of_field()),
                    "p" => text.extend([&child.text_without(left_out), "\n"]),
                    _ if child.raised => text.push_str(&superscript::marked(&child.text_without(left_out))),
                    _ => text.push_str(&child.text_without(left_out)),
                },
            }
        }
        text
    }

    /// What an OpenDocument drop-down or check box shows that came from Word.
    fn value_of_field(&self) -> Option<String> {
        let values = |name| {
            let named = self.children().filter(move |parameter| parameter.prefixed("name") == Some(name));
            named.filter_map(|parameter| parameter.prefixed("value"))
        };
        if self.prefixed("type")?.ends_with("FORMCHECKBOX") {
            return Some(symbols::check_box(values("Checkbox_Checked").any(|value| value == "true")).into());
        }
        let chosen = values("Dropdown_Selected").next()?.parse().ok()?;
        values("Dropdown_ListEntry").nth(chosen).map(String::from)
    }
}

/// The text of `&amp;` or `&#8364;`. An entity that only a DTD declares gives a space: none is ever loaded.
pub(crate) fn resolve(entity: &BytesRef) -> Cow<'static, str> {
    match entity.resolve_char_ref() {
        Ok(Some(c)) => c.to_string().into(),
        _ => resolve_predefined_entity(entity).unwrap_or(" ").into(),
    }
}
