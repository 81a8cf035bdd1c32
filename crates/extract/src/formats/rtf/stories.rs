//! Rewrites RTF for the parser, which skips comments and headers, takes tracked deletions for text, and knows no
//! superscripts, symbols, drop caps or form fields.

use std::collections::HashMap;

use super::tokens::{control_word, text_byte, tokens};
use crate::office::symbols::{self, SymbolFont};

/// The groups whose bytes are no text that is shown, besides those that start with `\*`.
const UNSHOWN: &[&str] = &["colortbl", "stylesheet", "info", "pict", "object", "sp"];
/// The groups inside such groups that are shown all the same.
const SHOWN: &[&str] = &["shptxt", "footnote", "fldrslt", "result"];
const MARGINS: &[&str] = &["header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"];
/// The choice of a form field that is left at its default.
const AS_DEFAULT: i32 = 25;

/// Each is a whole RTF file.
pub(super) struct Stories {
    pub body: Vec<u8>,
    pub comments: Vec<u8>,
    pub margins: Vec<u8>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Story {
    #[default]
    Body,
    Comments,
    Margins,
}

/// What the bytes of a group are.
#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Text,
    Fonts,
    FieldCode,
    /// An entry of a drop-down.
    Choice,
    Unshown,
}

/// What lasts until its group ends.
#[derive(Clone, Copy, Default)]
struct Group {
    story: Story,
    destination: Destination,
    font: i32,
    /// How many characters follow a `\u` for programs that do not know it.
    stand_ins: Option<i32>,
    is_deleted: bool,
}

#[derive(Default)]
struct Field {
    /// How many groups are open around it.
    depth: usize,
    code: String,
    /// The RTF of a drop-down's entries, or of the two states of a check box.
    values: Vec<Vec<u8>>,
    chosen: Option<i32>,
    default: i32,
    has_result: bool,
}

#[derive(Default)]
struct Rewriter {
    /// By `Story`.
    stories: [Vec<u8>; 3],
    /// The code page and the fonts, which the other stories need too.
    prelude: Vec<u8>,
    group: Group,
    outer: Vec<Group>,
    fields: Vec<Field>,
    /// How many groups are open around the table of fonts, while that is read.
    font_table_depth: Option<usize>,
    default_font: i32,
    font_name: String,
    symbol_fonts: HashMap<i32, SymbolFont>,
    stand_ins_left: i32,
    /// A drop cap is a paragraph of its own.
    in_drop_cap: bool,
}

impl Stories {
    pub fn of(rtf: &[u8]) -> Self {
        let mut rewriter = Rewriter::default();
        tokens(rtf).for_each(|token| rewriter.take(token));
        let Rewriter { stories: [body, comments, margins], prelude, .. } = rewriter;
        let whole = |story: Vec<u8>| [br"{\rtf1 ", &prelude[..], &story, b"}"].concat();
        Self { body, comments: whole(comments), margins: whole(margins) }
    }
}

impl Rewriter {
    fn take(&mut self, token: &[u8]) {
        if self.font_table_depth.is_some() {
            self.prelude.extend(token);
        }
        match (token, control_word(token)) {
            (b"{", _) => {
                self.outer.push(self.group);
                self.write(token);
            }
            (b"}", _) => self.close_group(),
            (br"\*", _) => {
                self.group.destination = Destination::Unshown;
                self.write(token);
            }
            (_, Some((name, number))) => self.word(token, name, number),
            _ => self.text(token),
        }
    }

    fn write(&mut self, rtf: &[u8]) {
        self.stories[self.group.story as usize].extend(rtf);
    }

    fn close_group(&mut self) {
        if let Some(field) = self.fields.pop_if(|field| field.depth >= self.outer.len())
            && !field.has_result
            && !self.group.is_deleted
        {
            self.write(&field.value().unwrap_or_default());
        }
        self.font_table_depth.take_if(|depth| *depth >= self.outer.len());
        let outer = self.outer.pop().unwrap_or_default();
        if outer.story != self.group.story {
            self.write(br"\par}");
        }
        self.group = outer;
        self.stand_ins_left = 0;
        self.write(b"}");
    }

    fn word(&mut self, token: &[u8], name: &str, number: Option<i32>) {
        let is_on = number != Some(0);
        let field = self.fields.last_mut();
        match (name, field) {
            _ if MARGINS.contains(&name) => return self.start_story(Story::Margins, token),
            ("annotation", _) => return self.start_story(Story::Comments, token),
            ("ansicpg", _) if self.prelude.is_empty() => self.prelude.extend(token),
            ("fonttbl", _) if self.font_table_depth.is_none() => {
                self.font_table_depth = Some(self.outer.len());
                self.prelude.extend(b"{".iter().chain(token));
                self.group.destination = Destination::Fonts;
            }
            ("deff", _) => {
                self.default_font = number.unwrap_or(0);
                self.group.font = self.default_font;
            }
            ("f", _) => self.group.font = number.unwrap_or(0),
            ("plain", _) => self.group = Group { font: self.default_font, is_deleted: false, ..self.group },
            ("deleted", _) => self.group.is_deleted = is_on,
            ("uc", _) => self.group.stand_ins = number,
            ("dropcapli", _) => self.in_drop_cap = is_on && self.group.destination == Destination::Text,
            ("par", _) if std::mem::take(&mut self.in_drop_cap) => return,
            ("field", _) => self.fields.push(Field { depth: self.outer.len(), ..Field::default() }),
            ("fldinst", _) => self.group.destination = Destination::FieldCode,
            ("fftype", Some(field)) if number == Some(1) => {
                field.values = [false, true].map(|state| character(symbols::check_box(state))).into();
            }
            ("ffres", Some(field)) => field.chosen = number.filter(|&chosen| chosen != AS_DEFAULT),
            ("ffdefres", Some(field)) => field.default = number.unwrap_or(0),
            ("ffl", Some(field)) => {
                field.values.push(Vec::new());
                self.group.destination = Destination::Choice;
            }
            ("u", _) => return self.unicode(token, number.unwrap_or(0)),
            _ if SHOWN.contains(&name) => self.group.destination = Destination::Text,
            _ if UNSHOWN.contains(&name) => self.group.destination = Destination::Unshown,
            _ => {}
        }
        if !self.group.is_deleted {
            // Superscripts become struck text, as `blocks` wants them.
            self.write(match (name, number) {
                ("super", None) | ("up", Some(1..)) => br"\strike ",
                ("nosupersub" | "sub", _) | ("super" | "up", Some(0)) => br"\strike0 ",
                // Outlined text, which the parser ignores.
                ("strike" | "striked", _) => br"\outl ",
                _ => token,
            });
        }
    }

    fn start_story(&mut self, story: Story, token: &[u8]) {
        // The parser skips the group that stays behind.
        self.write(token);
        if self.group.story == Story::Body {
            self.group = Group { story, destination: Destination::Text, ..self.group };
            self.write(format!(r"{{\pard\f{}\uc{} ", self.group.font, self.group.stand_ins.unwrap_or(1)).as_bytes());
        }
    }

    fn unicode(&mut self, token: &[u8], number: i32) {
        self.stand_ins_left = self.group.stand_ins.unwrap_or(1);
        let shown = self.symbol_font().zip(char::from_u32((number as u16).into())).map(|(font, c)| font.shown(c));
        match shown {
            Some(shown) => self.write_text(format!(r"\u{} ", u32::from(shown)).as_bytes(), true),
            None => self.write_text(token, true),
        }
    }

    fn text(&mut self, token: &[u8]) {
        let Some(byte) = text_byte(token) else { return self.write_text(token, false) };
        if self.stand_ins_left > 0 {
            self.stand_ins_left -= 1;
            return self.write_text(token, false);
        }
        match (self.group.destination, self.fields.last_mut()) {
            (Destination::Fonts, _) if byte == b';' => {
                let font = SymbolFont::named(&std::mem::take(&mut self.font_name));
                self.symbol_fonts.extend(font.map(|font| (self.group.font, font)));
            }
            (Destination::Fonts, _) => self.font_name.push(byte.into()),
            (Destination::FieldCode, Some(field)) => field.code.push(byte.into()),
            _ => {}
        }
        match self.symbol_font() {
            Some(font) => self.write_text(&character(font.shown(byte.into())), byte != b' '),
            None => self.write_text(token, byte != b' '),
        }
    }

    fn write_text(&mut self, rtf: &[u8], is_visible: bool) {
        match (self.group.destination, self.fields.last_mut()) {
            (Destination::Choice, Some(field)) => {
                field.values.last_mut().into_iter().for_each(|value| value.extend(rtf))
            }
            (Destination::Text, Some(field)) => field.has_result |= is_visible,
            _ => {}
        }
        if !self.group.is_deleted {
            self.write(rtf);
        }
    }

    fn symbol_font(&self) -> Option<SymbolFont> {
        if self.symbol_fonts.is_empty() || self.group.destination != Destination::Text {
            return None;
        }
        self.symbol_fonts.get(&self.group.font).copied()
    }
}

impl Field {
    /// The RTF of what it shows. Word writes an inserted symbol as `SYMBOL 109 \f "Symbol"`.
    fn value(&self) -> Option<Vec<u8>> {
        if let Some(arguments) = self.code.trim_start().strip_prefix("SYMBOL ") {
            let code = arguments.split_whitespace().next()?.parse().ok()?;
            return symbols::inserted(arguments.split('"').nth(1).unwrap_or_default(), code).map(character);
        }
        let value = self.values.get(usize::try_from(self.chosen.unwrap_or(self.default)).ok()?)?;
        Some([b"{", &value[..], b"}"].concat())
    }
}

fn character(c: char) -> Vec<u8> {
    format!(r"{{\uc0\u{} }}", u32::from(c)).into()
}
