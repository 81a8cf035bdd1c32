//! Reads the names under a paper's title, in lines or in columns, and tells them from their institutions.

use std::ops::RangeInclusive;

use super::geometry::{Flow, Rect};
use super::glyphs::{Style, Word};
use super::note_marks;
use super::paragraphs::{Paragraph, same_size};
use crate::title;

/// In font sizes. A wider gap parts two names.
const NAME_GAP: f32 = 0.8;
/// In font sizes. A wider gap above a line starts a new row of authors.
const ROW_GAP: f32 = 0.9;
/// So many words in a paragraph, most of them in small letters, are prose and end the byline.
const PROSE_WORDS: usize = 30;
const NAME_WORDS: RangeInclusive<usize> = 2..=5;
/// Those that TeX draws apart from their letters.
const ACCENTS: RangeInclusive<char> = '\u{2c6}'..='\u{36f}';
const ABSTRACTS: &[&str] =
    &["abstract", "résumé", "resumen", "resumo", "zusammenfassung", "摘要", "keywords", "indexterms"];
#[rustfmt::skip]
const PARTICLES: &[&str] = &[
    "van", "von", "der", "den", "de", "del", "della", "da", "di", "dos", "du", "la", "le", "bin", "ten", "ter", "al", "el",
];
/// What follows a name after a comma.
#[rustfmt::skip]
const HONOURS: &[&str] = &[
    "member", "senior", "student", "graduate", "life", "fellow", "ieee", "phd", "md", "msc", "mph", "bsc", "jr", "sr",
];
/// Besides the words for public bodies and firms, these show that a line names no person.
#[rustfmt::skip]
const NOT_NAMES: &[&str] = &[
    "research", "lab", "labs", "laboratory", "laboratories", "science", "sciences", "engineering", "technology", "group",
    "team", "google", "microsoft", "facebook", "anonymous", "author", "authors", "paper", "report", "article", "the",
    "technologies", "systems", "dept", "univ", "corp", "academy", "hospital", "computer", "computing", "usa", "united",
    "services", "introduction", "keywords", "editor", "info", "learning", "data", "networks", "study", "analysis",
    "tech", "state", "uc", "eth", "mit", "ibm", "yahoo", "amazon", "alibaba", "tencent", "huawei", "baidu", "financial",
];

/// Words side by side on one line.
struct Segment {
    /// With a semicolon for each mark.
    text: String,
    rect: Rect,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Names,
    Email,
    Other,
}

pub(super) fn is_abstract(paragraph: &Paragraph) -> bool {
    let letters = paragraph.words.iter().flat_map(|word| word.text.chars()).filter(|c| c.is_alphabetic());
    let opening = String::from_iter(letters.take(20)).to_lowercase();
    ABSTRACTS.iter().any(|word| opening.starts_with(word))
}

/// `title` is the box of the title, among a first page's `paragraphs`.
pub(super) fn authors(paragraphs: &[Paragraph], title: Rect) -> Vec<String> {
    let segments = joined(segments(paragraphs, title));
    // A subtitle may come first.
    let Some(first) = segments.iter().take(3).position(|segment| names(&segment.text).is_some()) else {
        return Vec::new();
    };
    let (subtitle, segments) = segments.split_at(first);
    let in_type = |segment: &Segment| is_same_type(segment.style, segments[0].style);
    // Those are rather names that were not made out, and a list without its first author misleads.
    if subtitle.iter().any(|segment| in_type(segment) && segment.text.contains([',', ';'])) {
        return Vec::new();
    }
    let is_institution = |segment: &&Segment| {
        let text = segment.text.trim_start_matches([';', ' ']);
        text.starts_with(char::is_uppercase) && !text.contains('@') && names(text).is_none()
    };
    let institutions = Vec::from_iter(segments.iter().filter(is_institution));
    let type_tells = !institutions.is_empty() && !institutions.into_iter().any(in_type);
    let mut roles: Vec<Role> = Vec::new();
    let mut authors = Vec::new();
    for (index, segment) in segments.iter().enumerate() {
        let above = (0..index).filter(|&other| is_just_under(&segments[other], segment));
        let above = above.max_by(|&a, &b| segments[a].rect.top.total_cmp(&segments[b].rect.top));
        let text = segment.text.trim_end();
        let found = names(text).filter(|found| {
            // A place such as "Santa Clara" reads like a name, and only what is around it tells.
            let may_follow = |other: usize| match roles[other] {
                Role::Email => true,
                Role::Names => found.len() > 1 || text.ends_with(';') || runs_on(&segments[other].text, text),
                Role::Other => !in_type(&segments[other]),
            };
            // A mark follows a name, and goes before an institution.
            let is_marked_first = text.starts_with(';') && !segments[0].text.starts_with(';');
            in_type(segment) && (type_tells || !is_marked_first && above.is_none_or(may_follow))
        });
        roles.push(match &found {
            Some(_) => Role::Names,
            None if text.contains('@') => Role::Email,
            None => Role::Other,
        });
        authors.extend(found.into_iter().flatten());
    }
    authors
}

/// Whether a comma or an "and" leads from one line of names to the `next`.
fn runs_on(line: &str, next: &str) -> bool {
    let line = line.trim_end_matches([';', ' ']);
    line.ends_with(',') || line.ends_with(" and") || next.starts_with("and ")
}

/// Those between the title and the abstract or the first prose, in the order in which they are drawn.
fn segments(paragraphs: &[Paragraph], title: Rect) -> Vec<Segment> {
    let is_prose = |found: &Paragraph| {
        let small = found.words.iter().filter(|word| word.text.trim_end().chars().all(char::is_lowercase));
        found.words.len() >= PROSE_WORDS && small.count() * 2 > found.words.len()
    };
    let below = || paragraphs.iter().filter(|found| found.style.flow == Flow::Right && found.rect().top > title.top);
    let ends = below().filter(|found| is_abstract(found) || is_prose(found));
    let end = ends.map(|found| found.rect().top).fold(f32::MAX, f32::min);
    let is_between = |word: &&Word| (title.bottom..end).contains(&((word.rect.top + word.rect.bottom) / 2.0));
    let words = Vec::from_iter(below().flat_map(|found| &found.words).filter(is_between));
    let adjoins = |last: &&Word, word: &&Word| {
        let size = last.style.size.max(word.style.size);
        last.rect.shared_height(word.rect) > 0.0 && (word.rect.left - last.rect.right).abs() < NAME_GAP * size
    };
    let segment = |words: &[&Word]| {
        let lettered = words.iter().filter(|word| word.text.matches(char::is_alphabetic).count() > 1);
        let style = lettered.rev().max_by(|a, b| a.style.size.total_cmp(&b.style.size))?.style;
        let text = words.iter().map(|word| if note_marks::is_mark(word, style.size) { "; " } else { &word.text });
        Some(Segment { text: text.collect(), rect: words.iter().map(|word| word.rect).reduce(Rect::union)?, style })
    };
    words.chunk_by(adjoins).filter_map(segment).collect()
}

/// Joins the lines of a list where they break inside a name.
fn joined(segments: Vec<Segment>) -> Vec<Segment> {
    let mut joined: Vec<Segment> = Vec::new();
    for segment in segments {
        let breaks_name = |last: &Segment| {
            let whole = || names(&format!("{} {}", last.text, segment.text));
            let is_broken = names(&last.text).is_none() || names(&segment.text).is_none();
            last.text.contains([',', ';']) && is_broken && whole().is_some_and(|names| names.len() > 1)
        };
        match joined.last_mut() {
            Some(last)
                if is_same_type(last.style, segment.style) && is_just_under(last, &segment) && breaks_name(last) =>
            {
                last.text.extend([" ", &segment.text]);
                last.rect = last.rect.union(segment.rect);
            }
            _ => joined.push(segment),
        }
    }
    joined
}

fn is_same_type(a: Style, b: Style) -> bool {
    same_size(a.size, b.size) && (a.size - b.size).abs() < 0.6 && a.bold == b.bold && a.font == b.font
}

fn is_just_under(upper: &Segment, lower: &Segment) -> bool {
    let gap = (lower.rect.top - upper.rect.bottom) / lower.style.size;
    (-0.7..ROW_GAP).contains(&gap) && upper.rect.shared_width(lower.rect) > 0.0
}

/// `None` unless all of `text` is names. Names in capitals may have their institution after them.
fn names(text: &str) -> Option<Vec<String>> {
    let is_in_name = |c: char| c.is_alphabetic() || c.is_whitespace() || ".-'’´¨`".contains(c) || ACCENTS.contains(&c);
    let is_honour = |word: &&str| HONOURS.contains(&word.replace('.', "").to_lowercase().as_str());
    let in_capitals = |text: &str| text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
    if text.contains('@') {
        return None;
    }
    let mut names: Vec<String> = Vec::new();
    'pieces: for piece in text.split(|c| !is_in_name(c)) {
        let words: Vec<&str> = piece.split_whitespace().collect();
        let is_link = |word: &&str| ["and", "und", "et", "by"].contains(&word.to_lowercase().as_str());
        for words in words.split(is_link).filter(|words| !words.iter().all(is_honour)) {
            let name = words.join(" ");
            if names.last().is_some_and(|last| in_capitals(last)) && !in_capitals(&name) {
                break 'pieces;
            }
            if !NAME_WORDS.contains(&words.len()) || !words.iter().all(|word| may_be_in_name(word)) {
                return None;
            }
            names.push(name);
        }
    }
    let in_own_case = |name: String| if in_capitals(&name) { capitalised(&name) } else { name };
    (!names.is_empty()).then(|| names.into_iter().map(in_own_case).collect())
}

fn may_be_in_name(word: &str) -> bool {
    let lower = word.trim_end_matches('.').to_lowercase();
    let is_elided = word.split_once(['\'', '’']).is_some_and(|(_, rest)| rest.starts_with(char::is_uppercase));
    (word.starts_with(char::is_uppercase) || PARTICLES.contains(&word) || is_elided)
        && !NOT_NAMES.contains(&lower.as_str())
        && word != "AI"
        && !title::is_body(&lower)
}

/// "JEAN-LUC O'NEIL" as "Jean-Luc O'Neil".
fn capitalised(name: &str) -> String {
    let word = |word: &str| {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        format!("{initial}{}", rest.to_lowercase())
    };
    name.split_inclusive([' ', '-', '.', '\'', '’']).map(word).collect()
}
