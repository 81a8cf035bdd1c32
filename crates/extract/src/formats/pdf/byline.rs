//! Reads the names under a paper's title, and stops where their institutions begin.

use std::ops::RangeInclusive;

use super::geometry::Flow;
use super::glyphs::Word;
use super::paragraphs::{Paragraph, same_size};
use crate::title;

/// In font sizes. A wider gap parts two names.
const NAME_GAP: f32 = 0.8;
const NAME_WORDS: RangeInclusive<usize> = 2..=5;
/// Those that TeX draws apart from their letters.
const ACCENTS: RangeInclusive<char> = '\u{2c6}'..='\u{36f}';
const ABSTRACTS: &[&str] = &["abstract", "résumé", "resumen", "resumo", "zusammenfassung"];
const PARTICLES: &[&str] =
    &["van", "von", "der", "den", "de", "del", "della", "da", "di", "dos", "du", "la", "le", "bin"];
/// Besides the words for public bodies and firms, these show that a line names no person.
#[rustfmt::skip]
const NOT_NAMES: &[&str] = &[
    "research", "lab", "labs", "laboratory", "science", "sciences", "engineering", "technology", "group", "team", "ai",
    "google", "microsoft", "anonymous", "author", "authors", "paper", "report", "article", "member", "the",
];

pub(super) fn is_abstract(paragraph: &Paragraph) -> bool {
    let letters = paragraph.words.iter().flat_map(|word| word.text.chars()).filter(|c| c.is_alphabetic());
    let opening = String::from_iter(letters.take(20)).to_lowercase();
    ABSTRACTS.iter().any(|word| opening.starts_with(word))
}

/// `paragraphs` are those after the title.
pub(super) fn authors(paragraphs: &[Paragraph]) -> Vec<String> {
    let byline = paragraphs.iter().take_while(|found| !is_abstract(found));
    let words: Vec<&Word> =
        byline.filter(|found| found.style.flow == Flow::Right).flat_map(|found| &found.words).collect();
    let has_letters = |word: &Word| word.text.matches(char::is_alphabetic).count() > 1;
    let Some(style) = words.iter().find(|word| has_letters(word)).map(|word| word.style) else { return Vec::new() };
    let adjoins = |last: &&Word, word: &&Word| {
        last.rect.shared_height(word.rect) > 0.0 && (word.rect.left - last.rect.right).abs() < NAME_GAP * style.size
    };
    let mut authors = Vec::new();
    let mut expects_name = true;
    for run in words.chunk_by(adjoins) {
        let Some(first) = run.iter().find(|word| has_letters(word)) else { continue };
        // Smaller type is the mark of an institution or a note, which ends a name as a comma does.
        let in_type = |word: &Word| word.style.size > style.size || same_size(word.style.size, style.size);
        let text: String = run.iter().map(|word| if in_type(word) { word.text.as_str() } else { ", " }).collect();
        if run.iter().any(|word| word.text.contains('@')) {
            // Where each author has a column, the next name follows the address.
            expects_name = true;
        } else if expects_name {
            let names = names(&text).filter(|_| in_type(first) && first.style.bold == style.bold);
            expects_name = names.is_some();
            authors.extend(names.into_iter().flatten());
        }
    }
    authors
}

/// `None` unless all of `text` is names.
fn names(text: &str) -> Option<Vec<String>> {
    let is_in_name = |c: char| c.is_alphabetic() || c.is_whitespace() || ".-'’´¨`".contains(c) || ACCENTS.contains(&c);
    let mut names = Vec::new();
    for piece in text.split(|c| !is_in_name(c)) {
        let words: Vec<&str> = piece.split_whitespace().collect();
        for name in words.split(|word| word.eq_ignore_ascii_case("and")).filter(|name| !name.is_empty()) {
            let fits = |word: &&str| {
                let lower = word.trim_end_matches('.').to_lowercase();
                (word.starts_with(char::is_uppercase) || PARTICLES.contains(word))
                    && !NOT_NAMES.contains(&lower.as_str())
                    && !title::is_body(&lower)
            };
            if !NAME_WORDS.contains(&name.len()) || !name.iter().all(fits) {
                return None;
            }
            names.push(name.join(" "));
        }
    }
    Some(names)
}
