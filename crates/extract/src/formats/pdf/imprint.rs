//! Reads where and when a paper appeared, from the small print and the margins of its first page.

use std::sync::LazyLock;

use kindred_types::Field;
use regex::Regex;

use super::byline;
use super::geometry::{Flow, Rect};
use super::glyphs::Word;
use super::page::Page;
use super::paragraphs::{Paragraph, commonest};
use crate::{Details, clean};

/// The share of a page's height, at its top and at its bottom, in which a journal names itself.
const EDGE: f32 = 0.16;
/// What publishers' templates print until the author fills them in.
const PLACEHOLDER: &str = r"(?i)woodstock|conference ?['’]\d\d|conference acronym|journal of l ?a ?t ?e ?x|article 39\. publication date: march 2010|j\. acm, vol\. 37, no\. 4|under review|submitted to";
#[rustfmt::skip]
const PLACEHOLDER_DOIS: &[&str] = &[
    "10.1145/1122445.1122456", "10.1145/1235", "10.1145/12345.67890", "10.1145/1234567890", "10.1109/access.2017.doi",
];

const YEAR: &str = r"(?:19|20)[0-9]{2}";
const MONTH: &str = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]*\.?";
/// Such as "KDD '19", "RecSys 2016" and "MM'17 Workshops".
const SHORT_NAME: &str =
    r"(?:[A-Z][A-Za-z@&/-]* )?[A-Z][a-z@&/-]*[A-Z][A-Za-z@&/-]* ?(?:['’‘] ?[0-9]{2}|YEAR)\b(?: [A-Z][a-z]+)?";

/// How a conference is named, from the start of a line to its paragraph's end. The surest come first.
const CONFERENCES: &[&str] = &[
    r"^(?:Appear\w+ in )?(?<venue>(?:Proceedings|Findings) of (?:[^,.]|\.\S){8,160})",
    r"^(?<venue>SHORT_NAME)[,.]? [^.]{0,40}MONTH [^a-z]{0,14}(?:MONTH [^a-z]{0,8})?YEAR",
    r"^(?<venue>(?:The |YEAR )?[^ ]*(?:[0-9]|[a-z]-[A-Z]|IEEE)[^,.]{0,40} (?:Conference|Symposium|Workshop) on [^,.]{4,120})",
    r"^[^.]{0,40}(?:[Pp]ublished|[Aa]ppears?|[Aa]ppeared|[Aa]ccepted) (?:as an? [a-z ]+ )?(?:in|at) (?<venue>SHORT_NAME)",
    r"^(?<venue>SHORT_NAME),? [A-Z][A-Za-z ]+, [A-Z][A-Za-z ,]+\.?(?: |$)",
];
/// A journal's name comes before its volume: "15 (2014)", "(2011) 85" or "Vol. 30".
const JOURNAL: &str = r"^(?:[0-9]+(?::[0-9]+)? )?(?<venue>\p{Lu}[\p{L} .&:/’'-]{2,90}?),? (?:(?i:vol(?:\.|ume)) ?[0-9]|[0-9]+,? \(YEAR\)|\(YEAR\),? [0-9]|YEAR[,;] ?(?:[0-9]+[:(,]))";
/// What gives the year where no venue does, the surest first.
const DATES: &[&str] = &[
    r"(?i:published|available online|publication date)\b[^;]{0,32}?\b(?<year>YEAR)\b",
    r"(?:©|Ⓒ|\([cC]\)|(?i:copyright)|^c ?)[ c©]*(?:[A-Za-z() ]{0,16},? )?(?<year>YEAR)\b",
    r"(?i:accepted)\b[^;]{0,32}?\b(?<year>YEAR)\b",
];
/// A line that is nothing but a date, as under a preprint's authors.
const DATE_LINE: &str =
    r"^\(?(?:[A-Za-z ]{0,16}: )?(?:[0-9]{1,2}\w{0,2} )?MONTH,? (?:[0-9]{1,2}\w{0,2}, )?(?<year>YEAR)\)?$";

struct Patterns {
    placeholder: Regex,
    conferences: Vec<Regex>,
    journal: Regex,
    dates: Vec<Regex>,
    date_line: Regex,
    year: Regex,
    short_year: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let compile = |pattern: &str| {
        let whole = pattern.replace("SHORT_NAME", SHORT_NAME).replace("MONTH", MONTH).replace("YEAR", YEAR);
        // Unicode's word classes take long to compile, and nothing here needs them.
        Regex::new(&whole.replace(r"\w", "[A-Za-z]").replace(r"\b", r"(?-u:\b)")).expect("the patterns are valid")
    };
    Patterns {
        placeholder: compile(PLACEHOLDER),
        conferences: CONFERENCES.iter().copied().map(compile).collect(),
        journal: compile(JOURNAL),
        dates: DATES.iter().copied().map(compile).collect(),
        date_line: compile(DATE_LINE),
        year: compile(r"(?:^|[ (,;])(?<year>YEAR)(?:$|[ ).,;:])"),
        short_year: compile(r"[A-Za-z] ?['’‘-] ?(?<year>[0-9]{2})\b"),
    }
});

#[derive(Default)]
pub(super) struct Imprint {
    pub venue: Option<String>,
    /// That of the venue, if there is one.
    pub year: Option<u16>,
}

struct Line {
    text: String,
    /// With the rest of its paragraph.
    onwards: String,
    is_at_edge: bool,
    is_small_print: bool,
}

impl Imprint {
    /// `title` is the box of the title.
    pub fn of(page: &Page, title: Option<Rect>) -> Self {
        let lines = lines(page, title);
        let small_print = || lines.iter().filter(|line| line.is_small_print);
        let patterns = &*PATTERNS;
        // A template's year is as false as its venue.
        if small_print().any(|line| patterns.placeholder.is_match(&line.text)) {
            return Self::default();
        }
        let conference =
            patterns.conferences.iter().find_map(|pattern| small_print().find_map(|line| venue(pattern, line)));
        let journal = || lines.iter().filter(|line| line.is_at_edge).find_map(|line| venue(&patterns.journal, line));
        let year = || {
            let stated = |pattern| small_print().find_map(|line| year_in(pattern, &line.text));
            let alone = || lines.iter().find_map(|line| year_in(&patterns.date_line, &line.text));
            patterns.dates.iter().find_map(stated).or_else(alone)
        };
        conference.or_else(journal).unwrap_or_else(|| Self { venue: None, year: year() })
    }
}

/// A venue counts only with its year.
fn venue(pattern: &Regex, line: &Line) -> Option<Imprint> {
    let name = pattern.captures(&line.onwards)?.name("venue").filter(|name| name.start() < line.text.len())?;
    let short_year =
        || year_in(&PATTERNS.short_year, name.as_str()).map(|year| year + if year < 60 { 2000 } else { 1900 });
    let year = year_in(&PATTERNS.year, name.as_str()).or_else(short_year);
    let year = year.or_else(|| year_in(&PATTERNS.year, &line.onwards[name.start()..]))?;
    // An ordinal's ending is raised, and may stand apart.
    let ordinals = ["st", "nd", "rd", "th"];
    let venue = ordinals
        .iter()
        .fold(name.as_str().to_owned(), |text, end| text.replace(&format!(" {end} "), &format!("{end} ")));
    Some(Imprint { venue: Some(venue), year: Some(year) })
}

fn year_in(pattern: &Regex, text: &str) -> Option<u16> {
    pattern.captures(text)?.name("year")?.as_str().parse().ok()
}

fn split_lines(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|last, word| word.rect.left > last.rect.left && last.rect.shared_height(word.rect) > 0.0)
}

fn lines(page: &Page, title: Option<Rect>) -> Vec<Line> {
    /// No imprint runs on for more, and a long paragraph must not be copied for each of its lines.
    const ONWARD_LINES: usize = 4;
    let prose = page.paragraphs.iter().filter(|found| found.lines > 2);
    let body_size = commonest(prose.map(|found| (found.style.size, found.words.len()))).unwrap_or(0.0);
    let mut lines = Vec::new();
    for paragraph in
        page.paragraphs.iter().filter(|found| found.style.flow == Flow::Right && !byline::is_abstract(found))
    {
        let rect = paragraph.rect();
        let height = page.viewport.height;
        let is_outermost = paragraph.lines <= 3 && rect.bottom.min(height - rect.top) < EDGE * height;
        let is_at_edge =
            title.map_or(is_outermost, |title| rect.bottom < title.top || is_outermost && rect.top > title.bottom);
        let is_small_print = is_at_edge || paragraph.style.size < 0.96 * body_size;
        let text = |words: &[Word]| String::from_iter(words.iter().map(|word| word.text.as_str()));
        let texts = Vec::from_iter(split_lines(&paragraph.words).map(text));
        for (index, text) in texts.iter().enumerate() {
            let onwards = clean::one_line(&texts[index..texts.len().min(index + ONWARD_LINES)].concat());
            lines.push(Line { text: clean::one_line(text), onwards, is_at_edge, is_small_print });
        }
    }
    lines
}

/// The DOI that the page prints. A page with several cites them.
pub(super) fn sole_doi(paragraphs: &[Paragraph]) -> Option<String> {
    let lines = Vec::from_iter(paragraphs.iter().flat_map(|paragraph| split_lines(&paragraph.words)));
    let texts =
        Vec::from_iter(lines.iter().map(|line| String::from_iter(line.iter().map(|word| word.text.to_lowercase()))));
    let mut found = Details::default();
    for (index, text) in texts.iter().enumerate() {
        let next_line = texts.get(index + 1).map_or("", |next| next.trim());
        for (at, _) in text.match_indices("doi").chain(text.match_indices("digital object identifier")) {
            let doi = doi_after(&text[at..], next_line);
            let is_placeholder = |doi: &String| {
                PLACEHOLDER_DOIS.contains(&doi.as_str())
                    || doi.contains("nnnn")
                    || doi.contains("xxxx")
                    || doi.contains("0000000.")
            };
            found.add(Field::Doi, &doi.filter(|doi| !is_placeholder(doi)).unwrap_or_default());
        }
    }
    match found.values(Field::Doi).collect::<Vec<_>>()[..] {
        [doi] => Some(doi.to_owned()),
        _ => None,
    }
}

/// `text` starts with a DOI's label. A DOI is broken after a full stop, a slash or a hyphen, and goes on in `next_line`.
fn doi_after(text: &str, next_line: &str) -> Option<String> {
    let labels = ["digital object identifier", "doi", ".org", ".", "org", "/", ":", " ", "no."];
    let mut whole = text.trim_end().to_owned();
    let rest = next_line.split(' ').next().unwrap_or_default();
    // After a full stop, a number with more words behind it may as well start a sentence.
    let is_rest = rest.contains(|c: char| c.is_ascii_digit())
        && !rest.contains(':')
        && (rest == next_line || !whole.ends_with('.') || rest.trim_end_matches('.').contains(['.', '/']));
    if whole.ends_with(['.', '/', '-', ':', '_']) && is_rest && rest.len() > 2 {
        whole.push_str(rest);
    }
    let mut doi = whole.as_str();
    while let Some(after) = labels.iter().find_map(|label| doi.strip_prefix(label)) {
        doi = after;
    }
    let doi = doi.split_whitespace().next().filter(|doi| doi.starts_with("10."))?.trim_end_matches(['.', ',', ';']);
    let is_bracketed = doi.matches([')', ']']).count() > doi.matches(['(', '[']).count();
    let doi = if is_bracketed { doi.trim_end_matches([')', ']']) } else { doi };
    (!doi.ends_with(['/', '-'])).then(|| doi.to_owned())
}
