//! How a document is cited: in a line for people, and as an entry for reference managers.

use std::collections::HashSet;

use kindred_extract::is_organisation;
use kindred_reader::file_and_document;
use kindred_search::title_of;
use kindred_store::Snapshot;
use kindred_text::{is_stop_word, tokens};
use kindred_types::{DocumentId, DocumentRef, Field, FileId, Result, VenueKind};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// What a document is cited by.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Reference {
    pub title: String,
    /// Of a mail, its sender.
    pub authors: Vec<String>,
    /// A year, with or without its month and day: `2020-04-10`.
    pub date: Option<String>,
    pub is_mail: bool,
    pub venue: Option<String>,
    /// A [`VenueKind`], where a catalogue gives one.
    pub venue_kind: Option<String>,
    /// The user's own, from a catalogue.
    pub citation_key: Option<String>,
    pub doi: Option<String>,
    pub isbn: Option<String>,
    pub arxiv: Option<String>,
}

/// A person's family name and given names. What cannot be told apart is all family name.
fn name_parts(author: &str) -> (&str, Option<&str>) {
    // A particle such as `van` starts the family name.
    let words = || author.match_indices(' ').map(|(at, _)| at);
    let start = words().find(|&at| author[at + 1..].starts_with(char::is_lowercase)).or(words().next_back());
    match (author.split_once(','), start) {
        _ if is_organisation(author) => (author, None),
        (Some((family, given)), _) => (family.trim(), Some(given.trim())),
        (None, Some(at)) => (&author[at + 1..], Some(&author[..at])),
        (None, None) => (author, None),
    }
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

impl Reference {
    pub fn of(snapshot: &Snapshot, id: DocumentRef) -> Result<Self> {
        let (file, document) = file_and_document(snapshot, id)?;
        let details = snapshot.details(FileId(id.file), DocumentId(id.document))?;
        let first = |field: Field| details.first(field);
        // `Ada Lovelace <ada@example.org>` is cited without the address.
        let sender = document.sender.as_deref().map(|sender| match sender.split_once('<') {
            Some((name, _)) if !name.trim().is_empty() => name.trim(),
            _ => sender,
        });
        Ok(Self {
            title: first(Field::Title).unwrap_or_else(|| title_of(&document, &file.path)),
            authors: match details.get(Field::Author) {
                [] => Vec::from_iter(sender.map(str::to_owned)),
                authors => authors.to_vec(),
            },
            date: first(Field::Date),
            is_mail: sender.is_some(),
            venue: first(Field::Venue),
            venue_kind: first(Field::VenueKind),
            citation_key: first(Field::CitationKey),
            doi: first(Field::Doi),
            isbn: first(Field::Isbn),
            arxiv: first(Field::Arxiv),
        })
    }

    fn year(&self) -> Option<&str> {
        self.date.as_deref()?.split('-').next()
    }

    /// `Lu and Kan (2023), Title, p. 4`. A mail has its sender's whole name, and its day.
    pub fn cite(&self, place: Option<&str>) -> String {
        let names =
            Vec::from_iter(self.authors.iter().map(|author| if self.is_mail { author } else { name_parts(author).0 }));
        let who = match names[..] {
            [] => None,
            [one] => Some(one.to_owned()),
            [first, second] => Some(format!("{first} and {second}")),
            [first, ..] => Some(format!("{first} et al.")),
        };
        let when = if self.is_mail { self.date.as_deref() } else { self.year() };
        let when = when.map(|when| format!(" ({when})")).unwrap_or_default();
        let work = match who {
            Some(who) => format!("{who}{when}, {}", self.title),
            None => format!("{}{when}", self.title),
        };
        place.map_or(work.clone(), |place| format!("{work}, {place}"))
    }

    /// As its catalogue says, or else as the venue's name suggests.
    fn venue_kind(&self) -> Option<VenueKind> {
        const MEETINGS: [&str; 7] =
            ["conference", "workshop", "symposium", "congress", "meeting", "colloquium", "findings"];
        let venue = self.venue.as_deref()?.to_lowercase();
        // A conference's short name has its year. "Proceedings" alone may be a journal's.
        let has_year = venue.split(|c: char| !c.is_ascii_digit()).any(|digits| matches!(digits.len(), 2 | 4));
        let is_meeting = has_year || MEETINGS.iter().any(|word| venue.contains(word));
        let guess = if is_meeting { VenueKind::Conference } else { VenueKind::Journal };
        Some(self.venue_kind.as_deref().and_then(|kind| kind.parse().ok()).unwrap_or(guess))
    }

    /// Its type in BibTeX, RIS and CSL.
    fn kind(&self) -> [&'static str; 3] {
        match self.venue_kind() {
            _ if self.is_mail => ["misc", "PCOMM", "personal_communication"],
            Some(VenueKind::Journal) => ["article", "JOUR", "article-journal"],
            Some(VenueKind::Conference) => ["inproceedings", "CONF", "paper-conference"],
            Some(VenueKind::Book) => ["incollection", "CHAP", "chapter"],
            None if self.isbn.is_some() => ["book", "BOOK", "book"],
            Some(VenueKind::Other) | None => ["misc", "GEN", "document"],
        }
    }

    /// The user's own, or one like `lu2023tides`.
    fn key(&self) -> String {
        let is_in_key = |letter: char| letter.is_alphanumeric() || "-_:.+/".contains(letter);
        if let Some(own) = self.citation_key.as_ref().filter(|key| key.chars().all(is_in_key)) {
            return own.clone();
        }
        let word = |text: &str| {
            let words = tokens(text).into_iter().map(|token| token.word);
            words.filter(|word| word.is_ascii()).find(|word| !is_stop_word(word))
        };
        let author = self.authors.first().map(|author| tokens(name_parts(author).0)).unwrap_or_default();
        let key = String::from_iter(
            author.into_iter().map(|token| token.word).chain(self.year().map(str::to_owned)).chain(word(&self.title)),
        );
        let key = key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        if key.is_empty() { "document".to_owned() } else { key }
    }
}

/// Each reference once, with a key that no other has.
fn keyed<'a>(references: impl Iterator<Item = &'a Reference>) -> Vec<(String, &'a Reference)> {
    let mut seen = HashSet::new();
    let mut keys = HashSet::new();
    let with_key = |reference: &'a Reference| {
        let key = reference.key();
        let free = [key.clone()]
            .into_iter()
            .chain((2..).map(|number: u32| format!("{key}-{number}")))
            .find(|key| keys.insert(key.clone()));
        (free.unwrap_or(key), reference)
    };
    references.filter(|reference| seen.insert(*reference)).map(with_key).collect()
}

pub fn bibtex<'a>(references: impl Iterator<Item = &'a Reference>) -> String {
    let entry = |(key, reference): (String, &Reference)| {
        let name = |author: &String| match name_parts(author) {
            (family, Some(given)) if !author.contains(" and ") && !given.contains(',') => {
                format!("{}, {}", tex(family), tex(given))
            }
            _ => format!("{{{}}}", tex(author)),
        };
        // These are read verbatim, so they cannot be escaped.
        let verbatim = |value: &String| one_line(value).replace(['{', '}', '\\'], "");
        let venue_field = match reference.venue_kind() {
            Some(VenueKind::Conference | VenueKind::Book) => "booktitle",
            Some(VenueKind::Other) => "howpublished",
            Some(VenueKind::Journal) | None => "journal",
        };
        let fields = [
            (
                "author",
                Some(Vec::from_iter(reference.authors.iter().map(name)).join(" and ")).filter(|all| !all.is_empty()),
            ),
            ("title", Some(format!("{{{}}}", tex(&reference.title)))),
            (venue_field, reference.venue.as_deref().map(tex)),
            ("year", reference.year().map(tex)),
            ("date", reference.date.as_ref().filter(|date| date.contains('-')).map(verbatim)),
            ("doi", reference.doi.as_ref().map(verbatim)),
            ("isbn", reference.isbn.as_ref().map(verbatim)),
            ("eprint", reference.arxiv.as_ref().map(verbatim)),
            ("archiveprefix", reference.arxiv.as_ref().map(|_| "arXiv".to_owned())),
        ];
        let lines = fields.into_iter().filter_map(|(name, value)| Some(format!("  {name} = {{{}}},\n", value?)));
        format!("@{}{{{key},\n{}}}\n", reference.kind()[0], String::from_iter(lines))
    };
    Vec::from_iter(keyed(references).into_iter().map(entry)).join("\n")
}

/// BibTeX counts even escaped braces, so those are spelled out.
fn tex(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' => r"\textbackslash{}".to_owned(),
        '{' => r"\textbraceleft{}".to_owned(),
        '}' => r"\textbraceright{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '&' | '%' | '$' | '#' | '_' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}

pub fn ris<'a>(references: impl Iterator<Item = &'a Reference>) -> String {
    let entry = |(key, reference): (String, &Reference)| {
        let name = |author: &String| match name_parts(author) {
            (family, Some(given)) => format!("{family}, {given}"),
            (whole, None) => whole.to_owned(),
        };
        let start = [("TY", Some(reference.kind()[1].to_owned())), ("ID", Some(key))];
        let rest = [
            ("TI", Some(reference.title.clone())),
            ("T2", reference.venue.clone()),
            ("PY", reference.year().map(str::to_owned)),
            ("DA", reference.date.as_ref().filter(|date| date.contains('-')).map(|date| date.replace('-', "/"))),
            ("DO", reference.doi.clone()),
            ("SN", reference.isbn.clone()),
            ("UR", reference.arxiv.as_ref().map(|number| format!("https://arxiv.org/abs/{number}"))),
            ("ER", Some(String::new())),
        ];
        let fields =
            start.into_iter().chain(reference.authors.iter().map(|author| ("AU", Some(name(author))))).chain(rest);
        String::from_iter(fields.filter_map(|(tag, value)| Some(format!("{tag}  - {}\r\n", one_line(&value?)))))
    };
    Vec::from_iter(keyed(references).into_iter().map(entry)).join("\r\n")
}

pub fn csl_json<'a>(references: impl Iterator<Item = &'a Reference>) -> String {
    let item = |(key, reference): (String, &Reference)| {
        let name = |author: &String| match name_parts(author) {
            (family, Some(given)) => json!({ "family": family, "given": given }),
            (whole, None) => json!({ "literal": whole }),
        };
        let issued = |date: &String| {
            let parts = Vec::from_iter(date.split('-').map_while(|part| part.parse::<u32>().ok()));
            json!({ "date-parts": [parts] })
        };
        let fields = [
            ("id", json!(key)),
            ("type", json!(reference.kind()[2])),
            ("title", json!(reference.title)),
            ("author", json!(Some(Vec::from_iter(reference.authors.iter().map(name))).filter(|all| !all.is_empty()))),
            ("issued", json!(reference.date.as_ref().map(issued))),
            ("container-title", json!(reference.venue)),
            ("DOI", json!(reference.doi)),
            ("ISBN", json!(reference.isbn)),
            ("URL", json!(reference.arxiv.as_ref().map(|number| format!("https://arxiv.org/abs/{number}")))),
        ];
        Map::from_iter(
            fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.to_owned(), value)),
        )
    };
    format!("{:#}\n", Value::from_iter(keyed(references).into_iter().map(item)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paper(authors: &[&str]) -> Reference {
        Reference {
            title: "The {50%} tide\nER  - ".into(),
            authors: authors.iter().map(|&author| author.to_owned()).collect(),
            date: Some("2023-04".into()),
            venue: Some("Sea & Shore".into()),
            doi: Some("10.1/a_b".into()),
            ..Reference::default()
        }
    }

    #[test]
    fn a_citation_has_author_year_title_and_page() {
        let cite = |authors: &[&str], is_mail: bool| {
            Reference { title: "Tides".into(), is_mail, ..paper(authors) }.cite(Some("p. 4"))
        };
        assert_eq!(cite(&[], false), "Tides (2023), p. 4");
        assert_eq!(cite(&["Ministry of the Sea"], false), "Ministry of the Sea (2023), Tides, p. 4");
        for body in ["Tide Research Center", "Harbour Works Co., Ltd.", "Tidepool Authors"] {
            assert_eq!(cite(&[body], false), format!("{body} (2023), Tides, p. 4"));
        }
        assert_eq!(cite(&["Lu, Wei", "Jan van der Kan"], false), "Lu and van der Kan (2023), Tides, p. 4");
        assert_eq!(cite(&["Ada M. Moreau", "B", "C"], false), "Moreau et al. (2023), Tides, p. 4");
        assert_eq!(cite(&["Tom Reyes"], true), "Tom Reyes (2023-04), Tides, p. 4");
    }

    #[test]
    fn an_entry_has_the_type_of_its_venue_and_the_user_s_own_key() {
        let entry = |venue: &str, kind: Option<&str>, key: &str| {
            let reference = Reference {
                title: "Tides".into(),
                venue: Some(venue.into()),
                venue_kind: kind.map(String::from),
                citation_key: Some(key.into()),
                ..Reference::default()
            };
            one_line(&bibtex([&reference].into_iter()).replace("title = {{Tides}},", ""))
        };
        assert_eq!(entry("SEA ’19", None, "Lu:19a"), "@inproceedings{Lu:19a, booktitle = {SEA ’19}, }");
        assert_eq!(
            entry("Proceedings of the Bay", None, "a,b}"),
            "@article{tides, journal = {Proceedings of the Bay}, }"
        );
        assert_eq!(entry("Coasts", Some("book"), "lu"), "@incollection{lu, booktitle = {Coasts}, }");
        assert_eq!(entry("Coasts", Some("other"), "lu"), "@misc{lu, howpublished = {Coasts}, }");
    }

    #[test]
    fn entries_keep_their_text_as_text_and_get_keys_of_their_own() {
        let one = paper(&["Zoë Müller", "Salt and Sand"]);
        let other = paper(&["Müller, Jo"]);
        let all = || [&one, &one, &other].into_iter();
        let entry = "@article{muller202350,\n  author = {Müller, Zoë and {Salt and Sand}},\n  \
                     title = {{The \\textbraceleft{}50\\%\\textbraceright{} tide ER -}},\n  journal = {Sea \\& Shore},\n  \
                     year = {2023},\n  date = {2023-04},\n  doi = {10.1/a_b},\n}\n\n@article{muller202350-2,";
        assert!(bibtex(all()).starts_with(entry), "{}", bibtex(all()));

        let entry = "TY  - JOUR|ID  - muller202350|AU  - Müller, Zoë|AU  - Salt and Sand|TI  - The {50%} tide ER -|\
                     T2  - Sea & Shore|PY  - 2023|DA  - 2023/04|DO  - 10.1/a_b|ER  - ||TY";
        assert!(ris(all()).starts_with(&entry.replace('|', "\r\n")), "{}", ris(all()));

        let items: Vec<Value> = serde_json::from_str(&csl_json(all())).unwrap();
        assert_eq!(items.len(), 2);
        assert_eq!(items[0]["author"], json!([{ "family": "Müller", "given": "Zoë" }, { "literal": "Salt and Sand" }]));
        assert_eq!(items[1]["issued"], json!({ "date-parts": [[2023, 4]] }));
    }
}
