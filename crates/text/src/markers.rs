//! Reads the number, letter or bullet with which a clause or a list's item starts.

use serde::{Deserialize, Serialize};

/// What contracts, statutes and reports call their numbered divisions, in lower case.
#[rustfmt::skip]
const DIVISIONS: &[&str] = &[
    "§", "article", "section", "clause", "chapter", "part", "item", "schedule", "appendix", "annex", "exhibit", "art.",
    "artikel", "abschnitt", "kapitel", "anlage", "chapitre", "artículo", "cláusula", "articolo", "статья",
];
const BULLETS: &str = "•◦▪‣●○■□·*-–—";
/// No marker's word is longer, so the rest of a long word need not be read.
const LONGEST_WORD_BYTES: usize = 20;

/// Markers of one style are siblings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// "Article 4", with the word's index in `DIVISIONS`.
    Division(usize),
    /// "4." has a depth of 1, and "4.2" of 2.
    Number(usize),
    /// "(4)" or "4)".
    Bracketed,
    Letter,
    Roman,
    Capital,
    CapitalRoman,
    Bullet,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub style: Style,
    /// Its place among its siblings, from 1.
    pub value: u32,
    /// Its length.
    pub bytes: usize,
    /// Running text starts like this too, as "3 people" and "Section 2 applies" do. It counts only before a title.
    pub needs_title: bool,
}

impl Marker {
    /// The marker at the start of `text`.
    pub fn of(text: &str) -> Option<Self> {
        let word = first_word(text)?;
        let marker = |(style, value), needs_title| Self { style, value, bytes: word.len(), needs_title };
        if is_bullet(word) {
            return Some(marker((Style::Bullet, 0), false));
        }
        if let Some(label) = word.strip_suffix(')') {
            let label = label.strip_prefix('(').unwrap_or(label);
            let counted = small_number(label).map(|value| (Style::Bracketed, value)).or_else(|| lettered(label))?;
            return Some(marker(counted, false));
        }
        let label = word.strip_suffix('.').unwrap_or(word);
        let has_stop = label.len() < word.len();
        if let Some((depth, value)) = numbered(label) {
            return Some(marker((Style::Number(depth), value), depth == 1 && !has_stop));
        }
        match lettered(label) {
            Some(counted) => has_stop.then(|| marker(counted, false)),
            None => division(text, word),
        }
    }

    pub fn follows(&self, earlier: &Self) -> bool {
        self.style == earlier.style && (self.style == Style::Bullet || self.value == earlier.value + 1)
    }

    /// "i" is read as a Roman numeral, but after "h" it is a letter. So are "v" and "x".
    pub fn as_letter(&self) -> Option<Self> {
        let style = match self.style {
            Style::Roman => Style::Letter,
            Style::CapitalRoman => Style::Capital,
            _ => return None,
        };
        let (_, value) = [(1, 9), (5, 22), (10, 24)].into_iter().find(|(numeral, _)| *numeral == self.value)?;
        Some(Self { style, value, ..*self })
    }

    /// Whether it is of a style that numbers sections, and not only the items of a list.
    pub fn numbers_sections(&self) -> bool {
        matches!(self.style, Style::Division(_) | Style::Number(_) | Style::Capital | Style::CapitalRoman)
    }
}

fn first_word(text: &str) -> Option<&str> {
    let start = &text[..text.floor_char_boundary(LONGEST_WORD_BYTES)];
    start.split(char::is_whitespace).next().filter(|word| word.len() < start.len() || word.len() == text.len())
}

/// Symbol fonts put their bullets in the private use area.
fn is_bullet(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(|sign| BULLETS.contains(sign) || ('\u{F000}'..='\u{F0FF}').contains(&sign))
        && letters.next().is_none()
}

/// With more digits it is a year or an amount.
fn small_number(digits: &str) -> Option<u32> {
    let is_small = digits.len() <= 2 && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_small.then(|| digits.parse().ok()).flatten()
}

/// The depth of "4.2.1", and its last step.
fn numbered(label: &str) -> Option<(usize, u32)> {
    let mut steps = label.split('.').map(small_number);
    let first = steps.next()?.filter(|&first| first > 0)?;
    steps.try_fold((1, first), |(depth, _), step| Some((depth + 1, step?)))
}

fn lettered(label: &str) -> Option<(Style, u32)> {
    match (roman(label), label.as_bytes()) {
        (Some(value), [b'a'..=b'z', ..]) => Some((Style::Roman, value)),
        (Some(value), _) => Some((Style::CapitalRoman, value)),
        (None, [letter @ b'a'..=b'z']) => Some((Style::Letter, u32::from(letter - b'a') + 1)),
        (None, [letter @ b'A'..=b'Z']) => Some((Style::Capital, u32::from(letter - b'A') + 1)),
        _ => None,
    }
}

fn roman(label: &str) -> Option<u32> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let rest = label.trim_start_matches(['x', 'X']);
    let units = UNITS.iter().position(|units| units.eq_ignore_ascii_case(rest))?;
    let value = 10 * (label.len() - rest.len()) + units;
    (1..40).contains(&value).then_some(value as u32)
}

/// "Article IV", "Section 2.1", "Item 1A." or "Annex B".
fn division(text: &str, word: &str) -> Option<Marker> {
    if !word.starts_with(|first: char| first.is_uppercase() || first == '§') {
        return None;
    }
    let name = word.to_lowercase();
    let index = DIVISIONS.iter().position(|division| *division == name)?;
    let rest = text[word.len()..].trim_start_matches([' ', '\u{A0}']);
    let number = first_word(rest)?;
    let label = number.trim_end_matches(['.', ':', '-', '–', '—']);
    let digits = label.strip_suffix(|last: char| last.is_ascii_alphabetic()).unwrap_or(label);
    let value = match numbered(digits) {
        Some((_, value)) => value,
        None => digits.parse().ok().or(lettered(label).map(|(_, value)| value)).filter(|&value| value < 10_000)?,
    };
    let bytes = text.len() - rest.len() + number.len();
    Some(Marker { style: Style::Division(index), value, bytes, needs_title: true })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_have_a_style_and_a_value() {
        for (text, style, value) in [
            ("15.6 Governing Law", Style::Number(2), 6),
            ("3. Rent", Style::Number(1), 3),
            ("(c) is public", Style::Letter, 3),
            ("xiv) keys", Style::Roman, 14),
            ("B. Costs", Style::Capital, 2),
            ("(2) Der Mieter", Style::Bracketed, 2),
            ("ARTICLE IV - TERM", Style::Division(1), 4),
            ("§ 535 Miete", Style::Division(0), 535),
            ("• boots", Style::Bullet, 0),
        ] {
            assert_eq!(Marker::of(text).map(|marker| (marker.style, marker.value)), Some((style, value)), "{text}");
        }
    }

    #[test]
    fn years_amounts_and_words_are_no_markers() {
        for text in ["2019. Tides", "1.500 boats", "0.5 mm", "I think", "A boat", "e.g. this", "Part of it", "-5", ""] {
            assert_eq!(Marker::of(text), None, "{text}");
        }
    }
}
