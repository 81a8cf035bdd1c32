//! The characters of a page with their boxes and type, in the order in which the file draws them.

use std::f32::consts::FRAC_PI_2;

use pdfium_render::prelude::*;
use unicode_bidi::BidiClass::{AL, R};
use unicode_bidi::bidi_class;
use unicode_normalization::UnicodeNormalization;

use super::geometry::{Flow, Rect, Viewport};
use crate::wrapping::is_unspaced;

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
    pub flow: Flow,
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

pub(super) fn of_page(page: &PdfPage, viewport: &Viewport) -> Vec<Glyph> {
    let Ok(text) = page.text() else { return Vec::new() };
    let mut glyphs: Vec<Glyph> = Vec::with_capacity(text.len().max(0) as usize);
    let mut spaced = true;
    let mut high_surrogate = None;
    for found in text.chars().iter() {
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
        if char.is_whitespace() {
            spaced = true;
            continue;
        }
        let Ok(bounds) = found.loose_bounds() else { continue };
        let rect = viewport.rect(bounds);
        // Asking for the style costs more than all the rest, and it seldom changes inside a word.
        let same_run = |last: &&Glyph| {
            let (before, here) = (last.upright(), rect.upright(last.style.flow));
            !spaced && (before.top - here.top).abs() + (before.bottom - here.bottom).abs() < 0.1 * before.height()
        };
        let style = glyphs.last().filter(same_run).map_or_else(|| style(&found, rect, viewport), |last| last.style);
        glyphs.push(Glyph { char, rect, style, spaced });
        spaced = false;
    }
    let mut glyphs = without_shadows(&glyphs);
    mark_vertical_writing(&mut glyphs);
    attach_accents(&mut glyphs);
    mend_ligatures(&mut glyphs);
    glyphs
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
    Style { size, bold: bold && !font.contains("medium"), monospaced, flow }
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
