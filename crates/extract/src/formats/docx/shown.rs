//! Rewrites what Word shows by other means than plain runs of text, since the parser would drop it.
//!
//! Symbols, hyphens that do not break, the values of old form fields and WordArt become text. A drop cap joins its
//! word. An element that the parser does not know loses its tags, so that the text inside it is read.

use std::borrow::Cow;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use crate::office::element::resolve;
use crate::office::markup::{self, attribute};
use crate::office::symbols::{self, SymbolFont};

/// The elements that hold paragraphs, wherever they stand.
const STORIES: &[&str] = &["body", "hdr", "ftr", "footnote", "endnote", "comment", "txbxContent"];
/// What the parser looks into for more paragraphs and runs.
const CONTAINERS: &[&str] = &["p", "tbl", "tr", "tc", "hyperlink", "fldSimple"];
/// What else stays as it is among those, besides properties: deleted text, formulas, and files shown in place.
const BESIDE_RUNS: &[&str] = &["tblGrid", "tblPrEx", "del", "moveFrom", "oMath", "oMathPara", "altChunk"];
#[rustfmt::skip]
const INSIDE_RUNS: &[&str] = &[
    "rPr", "tab", "ptab", "br", "cr", "fldChar", "instrText", "delInstrText", "delText", "footnoteReference",
    "endnoteReference",
];

/// What an element holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Paragraphs, rows, cells or runs.
    Flow,
    Run,
    Text,
    Drawing,
    /// The text of a shape that is no text box.
    Lettering,
    /// The reading that is printed above a Japanese word.
    Dropped,
    Other,
}

#[derive(Default)]
struct Rewriter {
    /// Each open element's content, and whether it keeps its tags.
    open: Vec<(Content, bool)>,
    /// That of Word's own elements, with its colon.
    prefix: String,
    font: Option<SymbolFont>,
    field: Option<FormField>,
    /// A drop cap is a paragraph of its own.
    in_drop_cap: bool,
    /// Waits for the next paragraph's first text.
    drop_cap: String,
    /// Waits for the end of its drawing.
    lettering: String,
}

#[derive(Default)]
struct FormField {
    /// Those of a drop-down, or the two states of a check box.
    values: Vec<String>,
    chosen: Option<usize>,
    default: usize,
}

/// `xml` must be well-formed.
pub(super) fn plain(xml: &str) -> Cow<'_, str> {
    let mut rewriter = Rewriter::default();
    markup::edited(xml, |event| match event {
        Event::Start(tag) => rewriter.start(tag),
        Event::Empty(tag) => rewriter.empty(tag),
        Event::End(tag) => rewriter.end(tag.name().0),
        Event::Text(text) => rewriter.text(text),
        Event::CData(text) => rewriter.text(text),
        Event::GeneralRef(entity) => rewriter.text(&resolve(entity)),
        _ => None,
    })
}

impl Rewriter {
    fn content(&self) -> Content {
        self.open.last().map_or(Content::Other, |(content, _)| *content)
    }

    fn start(&mut self, tag: &BytesStart) -> Option<String> {
        use Content::*;
        let name = tag.local_name().into_inner();
        if self.open.is_empty() {
            self.prefix = tag.name().0.strip_suffix(name).unwrap_or_default().into();
        }
        let before = self.shown_for(tag);
        let (content, keeps_tags) = match (self.content(), name) {
            (Dropped, _) | (Run, "rt") => (Dropped, false),
            _ if STORIES.contains(&name) => (Flow, true),
            (around, "AlternateContent" | "Choice" | "Fallback") => (around, true),
            (Flow, "r") => {
                self.font = None;
                (Run, true)
            }
            (Flow, _) if CONTAINERS.contains(&name) => (Flow, true),
            (Flow, _) if BESIDE_RUNS.contains(&name) || name.ends_with("Pr") => (Other, true),
            (Run, "t") => (Text, true),
            (Run, "drawing" | "pict" | "object") => (Drawing, true),
            (Run, _) if INSIDE_RUNS.contains(&name) => (Other, true),
            (around @ (Flow | Run), _) => (around, false),
            (Drawing, "t") => (Lettering, true),
            (Drawing, _) => (Drawing, true),
            _ => (Other, true),
        };
        self.open.push((content, keeps_tags));
        match keeps_tags {
            true => before.map(|before| format!("{before}<{}>", &**tag)),
            false => Some(before.unwrap_or_default()),
        }
    }

    fn empty(&mut self, tag: &BytesStart) -> Option<String> {
        self.shown_for(tag).map(|before| format!("{before}<{}/>", &**tag))
    }

    fn end(&mut self, full_name: &str) -> Option<String> {
        let (content, keeps_tags) = self.open.pop()?;
        match (content, self.content()) {
            _ if !keeps_tags => return Some(String::new()),
            (Content::Drawing, Content::Run) if !self.lettering.trim().is_empty() => {
                let lettering = format!(" {} ", std::mem::take(&mut self.lettering).trim());
                return Some(format!("</{full_name}>{}", self.run_text(&lettering)));
            }
            (Content::Drawing, _) if full_name.ends_with(":p") => self.lettering.push(' '),
            (Content::Flow, _) if full_name.strip_prefix(&self.prefix) == Some("p") => self.in_drop_cap = false,
            _ => {}
        }
        None
    }

    fn text(&mut self, text: &str) -> Option<String> {
        match self.content() {
            Content::Dropped => return Some(String::new()),
            Content::Lettering => self.lettering.push_str(text),
            Content::Text => {
                // A field that has a result shows that.
                if !text.trim().is_empty() {
                    self.field = None;
                }
                if self.font.is_some() || self.in_drop_cap || !self.drop_cap.is_empty() {
                    let shown = self.font.map_or_else(|| text.into(), |font| font.text(text));
                    self.drop_cap.push_str(&shown);
                    let written = if self.in_drop_cap { String::new() } else { std::mem::take(&mut self.drop_cap) };
                    return Some(escape(written).into());
                }
            }
            _ => {}
        }
        None
    }

    /// Notes what a tag says, and gives the XML of any text that it stands for.
    fn shown_for(&mut self, tag: &BytesStart) -> Option<String> {
        let value = || attribute(tag, "val");
        // A check box has "1" or "true" or no value at all, and a drop-down has a number.
        let number = || match value().as_deref() {
            None | Some("true" | "on") => 1,
            Some(number) => number.parse().unwrap_or(0),
        };
        match (self.content(), tag.local_name().into_inner()) {
            (Content::Run, "noBreakHyphen") => return Some(self.run_text("-")),
            (Content::Run, "sym") => {
                let code = u32::from_str_radix(&attribute(tag, "char")?, 16).ok()?;
                let shown = symbols::inserted(&attribute(tag, "font").unwrap_or_default(), code)?;
                return Some(self.run_text(&shown.to_string()));
            }
            (Content::Run, "fldChar") if attribute(tag, "fldCharType")? == "end" => {
                let FormField { values, chosen, default } = self.field.take()?;
                let w = &self.prefix;
                let result = self.run_text(values.get(chosen.unwrap_or(default))?);
                return Some(format!(r#"<{w}fldChar {w}fldCharType="separate"/>{result}"#));
            }
            (Content::Drawing, "textpath") => self.lettering.extend([&attribute(tag, "string")?, " "]),
            (Content::Other, "rFonts") => self.font = SymbolFont::named(&attribute(tag, "ascii")?),
            (Content::Other, "framePr") => self.in_drop_cap = attribute(tag, "dropCap")? != "none",
            (Content::Other, "ddList") => self.field = Some(FormField::default()),
            (Content::Other, "checkBox") => {
                let values = [false, true].map(|state| symbols::check_box(state).into()).into();
                self.field = Some(FormField { values, ..FormField::default() });
            }
            (Content::Other, "listEntry") => self.field.as_mut()?.values.push(value().unwrap_or_default()),
            (Content::Other, "result" | "checked") => self.field.as_mut()?.chosen = Some(number()),
            (Content::Other, "default") => self.field.as_mut()?.default = number(),
            _ => {}
        }
        None
    }

    fn run_text(&self, text: &str) -> String {
        let w = &self.prefix;
        format!("<{w}t>{}</{w}t>", escape(text))
    }
}
