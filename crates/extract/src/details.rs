//! What describes a document besides its title: who wrote it and when, its tags, identifiers and links.

use jiff::civil::Date;
use kindred_types::Field;
use serde::{Deserialize, Serialize};

use crate::clean;

/// A longer value is prose that has strayed into a field.
const MAX_CHARS: usize = 300;
/// Of one field. An index note has hundreds of links, and a circular as many recipients.
const MAX_VALUES: usize = 1000;

/// What programs and accounts call a person who gave no name. A number may follow.
#[rustfmt::skip]
const NOBODIES: &[&str] = &[
    "", "admin", "administrator", "administrateur", "administrador", "anonymous", "author", "autor", "auteur", "default",
    "unknown", "unknown author", "none", "null", "owner", "guest", "root", "user", "username", "user name", "benutzer",
    "utilisateur", "usuario", "utente", "пользователь", "name", "your name", "windows user", "microsoft office user",
    "microsoft", "microsoft account", "microsoft corporation", "office", "word", "pc", "hp", "dell", "lenovo", "asus",
    "acer", "toshiba", "python-docx", "openpyxl", "apache poi", "phpword", "pptxgenjs", "un-named", "calibre", "scanner",
    "unbekannt", "inconnu", "desconocido", "n/a", "test",
];

/// The values of a document's fields, in the order in which it gives them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details(Vec<(Field, String)>);

impl Details {
    /// Brings `value` into its field's form. A placeholder, a repeat and a second date or id of a mail are ignored.
    pub fn add(&mut self, field: Field, value: &str) {
        let room = if matches!(field, Field::Date | Field::MessageId) { 1 } else { MAX_VALUES };
        if self.values(field).count() < room
            && let Some(value) = normalised(field, &clean::one_line(value))
            && !self.values(field).any(|other| other.eq_ignore_ascii_case(&value))
        {
            self.0.push((field, value));
        }
    }

    /// Adds each value of a field that lists several, such as "Ines Moreau; Tomas Berg".
    pub fn add_list(&mut self, field: Field, list: &str) {
        let groups = list.split([';', '\n', '；']);
        match field {
            Field::Author => groups.flat_map(people).for_each(|name| self.add(field, name)),
            _ => groups.flat_map(|group| group.split([',', '，', '、'])).for_each(|value| self.add(field, value)),
        }
    }

    /// Adds a DOI, an arXiv id or an ISBN, whichever `text` is. It may be an address or a URN.
    pub fn add_identifier(&mut self, text: &str) {
        [Field::Doi, Field::Isbn].into_iter().for_each(|field| self.add(field, text));
        if text.to_ascii_lowercase().contains("arxiv") {
            self.add(Field::Arxiv, text);
        }
    }

    pub fn values(&self, field: Field) -> impl Iterator<Item = &str> {
        self.rows().filter(move |(other, _)| *other == field).map(|(_, value)| value)
    }

    pub fn rows(&self) -> impl Iterator<Item = (Field, &str)> {
        self.0.iter().map(|(field, value)| (*field, value.as_str()))
    }
}

/// Commas part "Ines Moreau, Tomas Berg", but not "Moreau, Ines" or "Harbour Works, Inc.".
fn people(group: &str) -> impl Iterator<Item = &str> {
    group.split(" and ").flat_map(|group| group.split(" & ")).flat_map(|group| {
        let group = group.trim().trim_end_matches(',');
        let are_whole = group.split(',').all(|name| name.trim().contains(' '));
        group.split(move |c| c == ',' && are_whole)
    })
}

fn normalised(field: Field, value: &str) -> Option<String> {
    // A template's own, such as `{{date}}` or `<% tp.file.title %>`.
    if value.chars().count() > MAX_CHARS || value.contains("{{") || value.contains("<%") {
        return None;
    }
    let value: String = match field {
        Field::Author => {
            let is_nobody = NOBODIES.contains(&value.to_lowercase().trim_matches(|c: char| !c.is_alphabetic()));
            (!is_nobody && !value.contains("://") && !value.contains('\u{fffd}')).then_some(value)?.into()
        }
        Field::Date => date(value)?,
        Field::Tag => value.trim_start_matches('#').trim_matches('/').into(),
        Field::Doi => {
            let doi = value.get(value.find("10.")?..)?.split(' ').next()?.trim_end_matches(['.', ',', ';']);
            let (registrant, item) = doi[3..].split_once('/')?;
            let is_number =
                registrant.len() >= 4 && registrant.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            (is_number && !item.is_empty()).then(|| doi.to_lowercase())?
        }
        Field::Arxiv => {
            let lower = value.to_ascii_lowercase();
            let id = ["arxiv:", "arxiv.", "/abs/", "/pdf/"]
                .iter()
                .fold(&*lower, |rest, lead| rest.rsplit(lead).next().unwrap_or(rest));
            let id = id.trim().trim_end_matches(".pdf");
            let id = id.rsplit_once('v').filter(|(_, version)| version.parse::<u8>().is_ok()).map_or(id, |(id, _)| id);
            (id.bytes().filter(u8::is_ascii_digit).count() >= 7 && !id.contains([' ', ':'])).then_some(id)?.into()
        }
        Field::Isbn => isbn(value)?,
        Field::MessageId | Field::Reference => value.trim_matches(['<', '>']).into(),
        Field::Link => value.split(['#', '|']).next()?.trim_end_matches(['\\', ' ']).trim_end_matches(".md").into(),
        Field::Title | Field::Alias | Field::To | Field::Venue | Field::Note => value.into(),
        Field::VenueKind | Field::CitationKey | Field::YearInName => value.into(),
    };
    Some(value).filter(|value| !value.is_empty())
}

/// From ISO 8601, also with slashes or dots, from PDF's `D:20190304`, or from words with a year among them.
fn date(text: &str) -> Option<String> {
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let (year, month, day) = match numbers[..] {
        [run, ..] if run.len() >= 8 => (&run[..4], Some(&run[4..6]), Some(&run[6..8])),
        [year, ref rest @ ..] if year.len() == 4 && text.starts_with(year) => {
            (year, rest.first().copied(), rest.get(1).copied())
        }
        _ => (*numbers.iter().find(|digits| digits.len() == 4)?, None, None),
    };
    // Programs write the start of Windows' or Unix's time where they have no date, and calibre the year 101.
    let year = year.parse().ok().filter(|year| (1000..2200).contains(year))?;
    let number = |digits: Option<&str>| digits?.parse::<i8>().ok();
    match (number(month).filter(|month| (1..=12).contains(month)), number(day)) {
        (Some(1), Some(1)) if matches!(year, 1601 | 1970 | 1980) => None,
        (Some(month), day) => Some(match day.and_then(|day| Date::new(year, month, day).ok()) {
            Some(date) => date.to_string(),
            None => format!("{year}-{month:02}"),
        }),
        (None, _) => Some(year.to_string()),
    }
}

/// Only one whose check digit is right.
fn isbn(text: &str) -> Option<String> {
    let upper = text.to_ascii_uppercase();
    let digits = upper.rsplit(':').next()?.trim_start_matches("ISBN").replace(['-', ' '], "");
    let values: Vec<u32> =
        digits.chars().map(|c| if c == 'X' { Some(10) } else { c.to_digit(10) }).collect::<Option<_>>()?;
    let sum = |weight: fn(u32) -> u32| values.iter().zip(0..).map(|(value, index)| value * weight(index)).sum::<u32>();
    let is_right = match values.len() {
        10 => sum(|index| 10 - index) % 11 == 0,
        13 => digits.starts_with("97") && sum(|index| 1 + 2 * (index % 2)) % 10 == 0,
        _ => false,
    };
    (is_right && sum(|_| 1) > 0).then_some(digits)
}
