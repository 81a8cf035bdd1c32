//! Finds fonts that say wrongly what their glyphs mean, and mends their words from what OCR sees.

use std::collections::{BTreeMap, BTreeSet};

use super::glyphs::Glyph;
use super::paragraphs::Paragraph;

/// A font is judged by its stretches of so many glyphs on a line, which formulas and bullets do not have.
const RUN_GLYPHS: usize = 20;
/// With fewer letters, their frequencies say nothing.
const SAMPLE_LETTERS: usize = 120;
/// These make up half to two thirds of any language in Latin letters, and about a third of it under a wrong map.
const COMMON_LETTERS: &str = "aeinorst";
const MIN_COMMON_SHARE: f32 = 0.41;
/// The index of coincidence survives a wrong map. A language has 0.06 or more, and base64 has 0.04.
const MIN_COINCIDENCE: f32 = 0.052;
/// Tables of codes and gene sequences have fewer different letters.
const MIN_ALPHABET: usize = 17;
const LIGATURES: &[&str] = &["ti", "tt", "tti", "tf", "ttf", "ft", "fft", "fi", "fl", "ff", "ffi", "ffl", "fj", "Th"];
/// What often follows "ti", "tt" or "ft" to a word's end, in English, French and German.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "on", "ons", "onal", "onally", "onen", "ng", "ngs", "ve", "ves", "vely", "vity", "es", "al", "ally", "cal", "cs", "er",
    "ers", "ed", "en", "ge", "gen", "sch", "sche", "schen", "que", "ques",
];
/// Bounds the ways in which two words are matched.
const MAX_WORD_BYTES: usize = 48;

/// What is wrong with the text of a page that is not wholly unreadable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Garbled {
    /// All of a font's text, which was left out.
    Font,
    /// Only ligatures, as in "informaOon".
    Ligatures,
}

/// Takes out the glyphs that cannot be believed.
pub(super) fn screen(glyphs: &mut Vec<Glyph>) -> Option<Garbled> {
    if is_noise(glyphs) {
        glyphs.clear();
        return Some(Garbled::Font);
    }
    let mut samples: BTreeMap<u64, Vec<Glyph>> = BTreeMap::new();
    let runs = glyphs.chunk_by(|a, b| a.style.font == b.style.font && a.upright().shared_height(b.upright()) > 0.0);
    for run in runs.filter(|run| run.len() >= RUN_GLYPHS) {
        samples.entry(run[0].style.font).or_default().extend(run);
    }
    samples.retain(|_, sample| sample.len() >= SAMPLE_LETTERS && (is_noise(sample) || is_cipher(sample)));
    if samples.is_empty() {
        return has_wrong_ligatures(glyphs).then_some(Garbled::Ligatures);
    }
    glyphs.retain(|glyph| !samples.contains_key(&glyph.style.font));
    Some(Garbled::Font)
}

/// A font that does not say what its glyphs mean gives unknown characters, or letters and signs at random.
fn is_noise(glyphs: &[Glyph]) -> bool {
    let count = |test: fn(char) -> bool| glyphs.iter().filter(|glyph| test(glyph.char)).count();
    let unknown = count(|c| c == char::REPLACEMENT_CHARACTER);
    // Not the dots, dashes and brackets of a table of contents, a form or a listing.
    let signs = count(|c| "!\"#$%&'*+<>?@\\^`~".contains(c));
    let kinds_of_sign = "!\"#$%&'*+".chars().filter(|&sign| glyphs.iter().any(|glyph| glyph.char == sign));
    unknown * 3 > glyphs.len() || ((unknown + signs) * 5 > glyphs.len() * 2 && kinds_of_sign.count() >= 7)
}

/// Whether it is a language with each letter put for another, as in "7KLV VWDWHPHQW".
fn is_cipher(glyphs: &[Glyph]) -> bool {
    let mut counts = [0_usize; 26];
    for glyph in glyphs.iter().filter(|glyph| glyph.char.is_ascii_alphabetic()) {
        counts[usize::from(glyph.char.to_ascii_lowercase() as u8 - b'a')] += 1;
    }
    let letters: usize = counts.iter().sum();
    // Most letters with accents are vowels.
    let accented = glyphs.iter().filter(|glyph| !glyph.char.is_ascii() && glyph.char.is_alphabetic()).count();
    let common = accented + COMMON_LETTERS.bytes().map(|letter| counts[usize::from(letter - b'a')]).sum::<usize>();
    let coincidences: usize = counts.iter().map(|count| count * count.saturating_sub(1)).sum();
    letters >= SAMPLE_LETTERS
        && letters * 5 >= glyphs.len() * 3
        && (common as f32) < MIN_COMMON_SHARE * (letters + accented) as f32
        && coincidences as f32 >= MIN_COINCIDENCE * (letters * (letters - 1)) as f32
        && counts.iter().filter(|&&count| count > 0).count() >= MIN_ALPHABET
}

/// Whether a word has an unknown glyph inside, or several words have the same stray character before an ending.
fn has_wrong_ligatures(glyphs: &[Glyph]) -> bool {
    let mut strays: BTreeMap<char, BTreeSet<String>> = BTreeMap::new();
    for word in glyphs.chunk_by(|a, b| !b.spaced && a.style.font == b.style.font) {
        for at in 2..word.len().saturating_sub(1) {
            let stray = word[at].char;
            let is_inside = word[at - 1].char.is_lowercase() && word[at + 1].char.is_lowercase();
            if !is_inside || stray.is_lowercase() || matches!(stray, '-' | '_') || word[at].style.monospaced {
                continue;
            }
            let ending: String =
                word[at + 1..].iter().map(|glyph| glyph.char).take_while(|c| c.is_alphabetic()).collect();
            if stray == char::REPLACEMENT_CHARACTER && word[at - 2].char.is_alphabetic() {
                return true;
            }
            if ENDINGS.contains(&ending.as_str()) {
                strays
                    .entry(stray)
                    .or_default()
                    .insert(word[..at].iter().map(|glyph| glyph.char).filter(|c| c.is_alphabetic()).collect());
            }
        }
    }
    strays.values().any(|stems| stems.len() > 1)
}

/// Puts the ligatures that OCR has `seen` into the page's words. All else stays, since OCR errs too.
pub(super) fn mend_ligatures(paragraphs: &mut [Paragraph], seen: &[Paragraph]) {
    let core = |text: &str| text.trim_end().trim_end_matches(['.', ',', ';', ':']).len();
    let seen = seen.iter().flat_map(|paragraph| &paragraph.words);
    let seen = Vec::from_iter(seen.filter(|word| LIGATURES.iter().any(|ligature| word.text.contains(ligature))));
    for word in paragraphs.iter_mut().flat_map(|paragraph| &mut paragraph.words) {
        let end = core(&word.text);
        let there = seen.iter().filter(|other| other.rect.overlaps(word.rect));
        let mut spellings = there.map(|other| &other.text[..core(&other.text)]);
        let fits =
            |right: &&str| end > 0 && right.len() <= MAX_WORD_BYTES && differs_by_ligatures(&word.text[..end], right);
        if let Some(right) = spellings.find(fits) {
            word.text.replace_range(..end, right);
        }
    }
}

/// Whether `stored` is `right` with a stray character, or nothing, for some of its ligatures.
fn differs_by_ligatures(stored: &str, right: &str) -> bool {
    let mut rest = stored.chars();
    let first = rest.next();
    let as_ligature = |ligature: &&str| {
        right.strip_prefix(ligature).is_some_and(|right| {
            first.is_some_and(|stray| !ligature.contains(stray)) && differs_by_ligatures(rest.as_str(), right)
                || differs_by_ligatures(stored, right)
        })
    };
    let as_letter =
        || first.and_then(|c| right.strip_prefix(c)).is_some_and(|right| differs_by_ligatures(rest.as_str(), right));
    stored == right || as_letter() || LIGATURES.iter().any(as_ligature)
}

/// What OCR has `seen` where the page has no words.
pub(super) fn left_out(paragraphs: &[Paragraph], mut seen: Vec<Paragraph>) -> Vec<Paragraph> {
    let own = Vec::from_iter(paragraphs.iter().flat_map(|paragraph| &paragraph.words).map(|word| word.rect));
    for paragraph in &mut seen {
        paragraph.words.retain(|word| !own.iter().any(|rect| rect.overlaps(word.rect)));
        if let Some(last) = paragraph.words.last_mut() {
            last.text = format!("{}\n", last.text.trim_end());
        }
    }
    seen.retain(|paragraph| !paragraph.words.is_empty());
    seen
}
