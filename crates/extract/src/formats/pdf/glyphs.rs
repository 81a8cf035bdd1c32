//! The characters of a page with their boxes and type, in the order in which the file draws them.

use std::f32::consts::FRAC_PI_2;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use pdfium_render::prelude::*;
use unicode_bidi::BidiClass::{AL, R};
use unicode_bidi::bidi_class;
use unicode_normalization::UnicodeNormalization;

use super::geometry::{Flow, Rect, Viewport};
use super::objects::Objects;
use super::spaces::{Gap, Spaces};
use crate::wrapping::is_unspaced;

/// In font sizes. No space between words is narrower.
pub(super) const NARROW_SPACE: f32 = 0.17;

#[derive(Debug, Clone, Copy)]
pub(super) struct Glyph {
    /// U+FFFD where the font does not say what the glyph means.
    pub char: char,
    pub rect: Rect,
    pub style: Style,
    /// Whether the file, or PDFium, puts white space before it.
    pub spaced: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    pub size: f32,
    pub bold: bool,
    pub monospaced: bool,
    /// Its letters are arrows, boxes and the like, and so no part of a word.
    pub pictorial: bool,
    pub flow: Flow,
    /// A hash of the font's name.
    pub font: u64,
}

impl Style {
    /// For text whose font is not known.
    pub fn plain(size: f32) -> Self {
        Self { size, bold: false, monospaced: false, pictorial: false, flow: Flow::Right, font: 0 }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub text: String,
    /// As displayed.
    pub rect: Rect,
    pub style: Style,
    /// Whether a space comes before it. In Chinese and Japanese each character is a word, without one.
    pub spaced: bool,
}

impl Glyph {
    pub fn upright(&self) -> Rect {
        self.rect.upright(self.style.flow)
    }
}

/// Which glyphs are looked up by their names. PDFium gives the character code of one whose name it does not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LookUp {
    /// Those inside words whose codes are control characters.
    Ligatures,
    All,
}

pub(super) fn of_page(page: &PdfPage, viewport: &Viewport, objects: &Objects, look_up: LookUp) -> Vec<Glyph> {
    let Ok(text) = page.text() else { return Vec::new() };
    let mut glyphs: Vec<Glyph> = Vec::with_capacity(text.len().max(0) as usize);
    let mut spaced = true;
    let mut high_surrogate = None;
    let chars = text.chars();
    let spaces = Spaces::new(page, viewport);
    let mut space = None;
    let mut last_char = None;
    for found in chars.iter() {
        let char = match (found.unicode_value(), high_surrogate.take()) {
            (high @ 0xd800..=0xdbff, _) => {
                high_surrogate = Some(high);
                continue;
            }
            (low @ 0xdc00..=0xdfff, Some(high)) => meaning(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)),
            // PDFium's marks for a hyphen at the end of a line.
            (2 | 0xfffe, _) if found.is_hyphen().unwrap_or(false) => '-',
            (code, _) => meaning(code),
        };
        let spelling = match look_up {
            LookUp::All if !found.is_generated().unwrap_or(false) => {
                objects.spelling(&found.font_name(), found.unicode_value())
            }
            LookUp::Ligatures if !char.is_ascii_graphic() => named_ligature(&found, &chars, objects),
            _ => None,
        };
        if spelling.map_or(char.is_whitespace(), |letters| letters.trim().is_empty()) {
            spaced = true;
            space = Some(found);
            continue;
        }
        let Ok(bounds) = found.loose_bounds() else { continue };
        let rect = viewport.rect(bounds);
        if let (Some(&last), Some(last_char), Some(space)) = (glyphs.last(), &last_char, &space.take()) {
            let gap = Gap { last: &last, last_char, space, next_char: &found, next: rect };
            if let Some((second, is_spaced)) = spaces.dropped_f(&gap) {
                glyphs.push(second);
                spaced = is_spaced;
            } else if look_up == LookUp::All
                && let Some(dropped) = spaces.dropped_code_32(&gap, objects)
            {
                glyphs.push(dropped);
                spaced = false;
            } else {
                spaced = !spaces.is_void(&gap);
            }
        }
        spaced |= glyphs.last().is_some_and(|last| last.style.pictorial);
        // Asking for the style costs more than all the rest, and it seldom changes inside a word.
        let same_run = |last: &&Glyph| {
            let before = last.upright();
            let here = rect.upright(last.style.flow);
            !spaced && (before.top - here.top).abs() + (before.bottom - here.bottom).abs() < 0.1 * before.height()
        };
        let style = glyphs.last().filter(same_run).map_or_else(|| style(&found, rect, viewport), |last| last.style);
        // PDFium adds no space after a glyph with the code 32.
        let room = |last: &Glyph| -last.upright().shared_width(rect.upright(style.flow)) / style.size;
        spaced |= look_up == LookUp::All && glyphs.last().is_some_and(|last| room(last) > NARROW_SPACE);
        for char in spelling.unwrap_or(char.encode_utf8(&mut [0; 4])).chars() {
            glyphs.push(Glyph { char, rect, style, spaced });
            spaced = false;
        }
        last_char = Some(found);
    }
    let mut glyphs = without_shadows(&glyphs);
    mark_vertical_writing(&mut glyphs);
    attach_accents(&mut glyphs);
    mend_ligatures(&mut glyphs);
    glyphs
}

fn named_ligature<'a>(found: &PdfPageTextChar, chars: &PdfPageTextChars, objects: &'a Objects) -> Option<&'a str> {
    let code = found.unicode_value();
    if !matches!(code, 1 | 3..=8 | 11 | 12 | 14..=31 | 127..=159) {
        return None;
    }
    // Looking it up parses the file anew, which the signs of a formula are not worth.
    let font = found.font_name();
    let mut neighbours =
        [found.index().wrapping_sub(1), found.index() + 1].into_iter().filter_map(|at| chars.get(at).ok());
    let is_in_word =
        neighbours.any(|other| other.unicode_char().is_some_and(char::is_lowercase) && other.font_name() == font);
    if is_in_word { objects.spelling(&font, code) } else { None }
}

/// Type with a shadow has each letter twice, one over the other. So has the ligature "ff", but not a whole word.
fn without_shadows(glyphs: &[Glyph]) -> Vec<Glyph> {
    let is_twice = |pair: &[Glyph]| match pair {
        [a, b] => a.char == b.char && a.upright().shared_width(b.upright()) > 0.6 * a.upright().width(),
        _ => false,
    };
    let words = glyphs.chunk_by(|_, next| !next.spaced);
    words
        .flat_map(|word| word.iter().step_by(if word.len() > 2 && word.chunks(2).all(is_twice) { 2 } else { 1 }))
        .copied()
        .collect()
}

fn meaning(code: u32) -> char {
    match char::from_u32(code) {
        // The bullets of Word's lists, in the fonts Symbol and Wingdings.
        Some('\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' | '\u{f076}' | '\u{f0fc}') => '•',
        Some('\u{e000}'..='\u{f8ff}') | None => char::REPLACEMENT_CHARACTER,
        Some(c) if c.is_control() && !c.is_whitespace() => char::REPLACEMENT_CHARACTER,
        // Fonts share a glyph between a Kangxi radical and its ideograph, and files often name the radical.
        Some(c @ '\u{2f00}'..='\u{2fd5}') => c.nfkc().next().unwrap_or(c),
        Some(c) => c,
    }
}

fn style(found: &PdfPageTextChar, rect: Rect, viewport: &Viewport) -> Style {
    let (a, b, c, d) = found.matrix().map_or((1.0, 0.0, 0.0, 1.0), |m| (m.a(), m.b(), m.c(), m.d()));
    let flow = Flow::clockwise(viewport.quarter_turns - (b.atan2(a) / FRAC_PI_2).round() as i32);
    let height = rect.upright(flow).height();
    // A Type 3 font may have any nominal size.
    let nominal = found.unscaled_font_size().value.abs() * c.hypot(d);
    let size = if nominal > height / 4.0 && nominal < height * 4.0 { nominal } else { height.max(1.0) };
    let font = found.font_name().to_ascii_lowercase();
    // URW's Times and TeX's Computer Modern have names of their own for bold.
    let bold = ["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx"].iter().any(|mark| font.contains(mark));
    let monospaced = ["mono", "courier", "consol", "menlo", "nimbusmon", "cmtt", "sftt", "xtt", "xbtt"];
    let monospaced = monospaced.iter().any(|mark| font.contains(mark)) && !font.contains("monotype");
    let pictorial = ["wingdings", "webdings", "dingbats"].iter().any(|mark| font.contains(mark));
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(font.rsplit('+').next());
    Style { size, bold: bold && !font.contains("medium"), monospaced, pictorial, flow, font: hash }
}

/// Chinese and Japanese in columns keep their glyphs upright, so only the way from one to the next shows the flow.
fn mark_vertical_writing(glyphs: &mut [Glyph]) {
    let below = |a: &Glyph, b: &Glyph| {
        let step = b.rect.top - a.rect.top;
        (a.rect.centre() - b.rect.centre()).abs() < 0.6 * a.style.size && step > 0.3 * a.style.size
    };
    let pairs = || glyphs.windows(2).filter(|pair| is_unspaced(pair[0].char) && is_unspaced(pair[1].char));
    if pairs().filter(|pair| below(&pair[0], &pair[1])).count() * 2 <= pairs().count() {
        return;
    }
    for index in 1..glyphs.len() {
        if below(&glyphs[index - 1], &glyphs[index]) {
            glyphs[index - 1].style.flow = Flow::Down;
            glyphs[index].style.flow = Flow::Down;
        }
    }
}

/// TeX draws "é" as an accent and an "e" on the same spot, and PDFium may move the accent to the end of the word.
fn attach_accents(glyphs: &mut Vec<Glyph>) {
    const REACH: usize = 24;
    let mut index = 0;
    while let Some(&accent) = glyphs.get(index) {
        let carries = |base: &Glyph| {
            let (over, under) = (accent.upright(), base.upright());
            base.char.is_alphabetic()
                && combining(base.char).is_none()
                && over.shared_height(under) > 0.5 * over.height().min(under.height())
                && over.shared_width(under) > 0.5 * over.width().min(under.width())
        };
        let mut near = index.saturating_sub(REACH)..glyphs.len().min(index + REACH);
        let found = combining(accent.char).and_then(|mark| Some((mark, near.find(|&at| carries(&glyphs[at]))?)));
        if let Some((mark, at)) = found {
            let base = &mut glyphs[at];
            base.char = if base.char == 'ı' { 'i' } else { base.char };
            base.spaced = if at == index + 1 { accent.spaced } else { base.spaced };
            let mark = Glyph { char: mark, spaced: false, ..*base };
            glyphs.insert(at + 1, mark);
            glyphs.remove(if at < index { index + 1 } else { index });
        }
        index += 1;
    }
}

fn combining(accent: char) -> Option<char> {
    Some(match accent {
        '`' => '\u{300}',
        '´' => '\u{301}',
        '^' | 'ˆ' => '\u{302}',
        '~' | '˜' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    })
}

pub(super) fn is_right_to_left(c: char) -> bool {
    c >= '\u{590}' && matches!(bidi_class(c), R | AL)
}

/// PDFium turns a run of Arabic around letter by letter, and so also the letters of each ligature in it.
///
/// The file may have foreseen that. Lam with alef tells: it is on every page, and no ligature starts with alef.
fn mend_ligatures(glyphs: &mut [Glyph]) {
    let turned = |pair: &[Glyph]| pair[0].rect == pair[1].rect && "اأإآ".contains(pair[0].char) && pair[1].char == 'ل';
    if glyphs.chunk_by(|a, b| a.rect == b.rect).any(|ligature| ligature.len() == 2 && turned(ligature)) {
        let ligatures = glyphs.chunk_by_mut(|a, b| a.rect == b.rect);
        ligatures.filter(|ligature| is_right_to_left(ligature[0].char)).for_each(<[Glyph]>::reverse);
    }
}
