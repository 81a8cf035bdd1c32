//! Gives quotes citations that tell their documents apart, by adding a file's name where the details do not.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

use kindred_store as store;
use kindred_types::Quote;

use crate::citation::Reference;

/// A quote as it is stored, with what its document is known by.
pub struct Uncited {
    pub id: i64,
    pub quote: store::Quote,
    pub reference: Reference,
}

pub struct Cited {
    pub quote: Quote,
    /// It differs from the reference of every other work that was cited with it.
    pub reference: Reference,
}

/// Where a document is: its file, and its name inside that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin<'a> {
    pub path: &'a str,
    pub member: Option<&'a str>,
}

impl Origin<'_> {
    /// The file's name after so many of its folders: `acme/nda.zip › signed.pdf`. It is never an absolute path.
    pub fn name(&self, folders: usize) -> String {
        let steps = Vec::from_iter(self.steps());
        self.with_member(&steps[steps.len().saturating_sub(folders + 1)..].join("/"))
    }

    pub fn with_member(&self, file: &str) -> String {
        match self.member {
            Some(member) => format!("{file} › {member}"),
            None => file.to_owned(),
        }
    }

    fn steps(&self) -> impl Iterator<Item = &str> {
        Path::new(self.path).components().filter_map(|step| match step {
            Component::Normal(name) => name.to_str(),
            _ => None,
        })
    }
}

/// Cites quotes that are shown or exported together.
pub fn cite_all(quotes: &[Uncited]) -> Vec<Cited> {
    let origins = origins(quotes);
    let works = Vec::from_iter(quotes.iter().map(|quote| quote.reference.cite(None)));
    let mut namesakes: HashMap<&str, HashSet<Origin>> = HashMap::new();
    for (work, origin) in works.iter().zip(&origins) {
        namesakes.entry(work).or_default().insert(*origin);
    }
    namesakes.retain(|_, origins| origins.len() > 1);
    let names: HashMap<&str, HashMap<Origin, String>> =
        namesakes.into_iter().map(|(work, origins)| (work, distinct_names(origins))).collect();
    let distinct_name = |at: usize| names.get(works[at].as_str())?.get(&origins[at]).cloned();
    quotes.iter().enumerate().map(|(at, quote)| cite(quote, distinct_name(at))).collect()
}

/// `distinct_name` is given where another document would be cited in the same words.
pub fn cite(uncited: &Uncited, distinct_name: Option<String>) -> Cited {
    let mut reference = uncited.reference.clone();
    let store::Quote { collection, path, member, place, text, note, .. } = uncited.quote.clone();
    let title = reference.title.clone();
    let origin = Origin { path: &path, member: member.as_deref() };
    // A reader finds a work by its authors and year. A title alone, such as "Exhibit 10.2", leads nowhere.
    let is_attributed = !reference.authors.is_empty() && reference.date.is_some();
    let is_named_by_title = Path::new(origin.member.unwrap_or(&path)).file_stem().is_some_and(|stem| stem == &*title);
    let file = distinct_name.clone().or_else(|| (!is_attributed && !is_named_by_title).then(|| origin.name(0)));

    // A document with no title goes by its name, which need not be said twice.
    let repeats_title =
        |file: &str| file == title || ["/", " › "].iter().any(|gap| file.ends_with(&format!("{gap}{title}")));
    let citation = match file {
        Some(file) if repeats_title(&file) => Reference { title: file, ..reference.clone() }.cite(place.as_deref()),
        Some(file) => reference.cite(Some(&Vec::from_iter([file].into_iter().chain(place.clone())).join(", "))),
        None => reference.cite(place.as_deref()),
    };
    // Files with the same identifier are one work to a reference manager.
    let has_identifier = reference.doi.is_some() || reference.arxiv.is_some() || reference.isbn.is_some();
    if let Some(name) = distinct_name
        && !has_identifier
    {
        reference.title = if repeats_title(&name) { name } else { format!("{title} [{name}]") };
    }
    Cited { quote: Quote { id: uncited.id, text, title, path, place, collection, member, note, citation }, reference }
}

/// Quotes from the same bytes have one origin, also if their file was moved between them.
fn origins(quotes: &[Uncited]) -> Vec<Origin<'_>> {
    let latest_paths: HashMap<[u8; 32], &str> =
        quotes.iter().filter_map(|Uncited { quote, .. }| Some((quote.hash?, quote.path.as_str()))).collect();
    let mut origins = Vec::new();
    for Uncited { quote, .. } in quotes {
        let path = quote.hash.map_or(quote.path.as_str(), |hash| latest_paths[&hash]);
        origins.push(Origin { path, member: quote.member.as_deref() });
    }
    origins
}

/// Each with as few of its folders as tell it from the others.
fn distinct_names(mut open: HashSet<Origin>) -> HashMap<Origin, String> {
    let mut names = HashMap::new();
    for folders in 0.. {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for origin in &open {
            *uses.entry(origin.name(folders)).or_default() += 1;
        }
        open.retain(|origin| {
            let name = origin.name(folders);
            let is_settled = uses[&name] == 1 || origin.steps().count() <= folders + 1;
            if is_settled {
                names.insert(*origin, name);
            }
            !is_settled
        });
        if open.is_empty() {
            break;
        }
    }
    names
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// From line 3 of a file whose bytes are all `byte`.
    pub fn quote_from(path: &str, byte: u8, title: &str, author: Option<&str>) -> Uncited {
        let quote = store::Quote {
            collection: 1,
            path: path.to_owned(),
            member: None,
            hash: Some([byte; 32]),
            page: None,
            title: title.to_owned(),
            place: Some("line 3".to_owned()),
            text: "Words".to_owned(),
            note: None,
            reference: None,
        };
        let authors = Vec::from_iter(author.map(str::to_owned));
        let date = author.map(|_| "2019".to_owned());
        Uncited {
            id: 0,
            quote,
            reference: Reference { title: title.to_owned(), authors, date, ..Reference::default() },
        }
    }

    fn citations(quotes: &[Uncited]) -> Vec<String> {
        cite_all(quotes).into_iter().map(|cited| cited.quote.citation).collect()
    }

    #[test]
    fn a_file_is_named_unless_authors_and_year_or_the_title_say_which_it_is() {
        let quotes = [
            quote_from("/deals/acme.txt", 1, "Exhibit 10.2", None),
            quote_from("/papers/2304.pdf", 2, "Tides", Some("Wei Lu")),
            quote_from("/notes/Walks.md", 3, "Walks", None),
            quote_from("/notes/scan.pdf", 4, "scan.pdf", None),
        ];
        let wanted =
            ["Exhibit 10.2, acme.txt, line 3", "Lu (2019), Tides, line 3", "Walks, line 3", "scan.pdf, line 3"];
        assert_eq!(citations(&quotes), wanted);
    }

    #[test]
    fn namesakes_get_as_much_of_their_paths_as_tells_them_apart() {
        let quotes = [
            quote_from("/deals/acme/nda.docx", 1, "NDA", Some("Ada Berg")),
            quote_from("/deals/birch/nda.docx", 2, "NDA", Some("Ada Berg")),
            quote_from("/deals/birch/mutual.docx", 3, "NDA", Some("Ada Berg")),
            quote_from("/a/scan.pdf", 4, "scan.pdf", None),
            quote_from("/b/scan.pdf", 5, "scan.pdf", None),
        ];
        let wanted = [
            "Berg (2019), NDA, acme/nda.docx, line 3",
            "Berg (2019), NDA, birch/nda.docx, line 3",
            "Berg (2019), NDA, mutual.docx, line 3",
            "a/scan.pdf, line 3",
            "b/scan.pdf, line 3",
        ];
        assert_eq!(citations(&quotes), wanted);
    }

    #[test]
    fn a_moved_file_is_not_its_own_namesake() {
        let quotes = ["/inbox/1.pdf", "/read/1.pdf"].map(|path| quote_from(path, 1, "Tides", Some("Wei Lu")));
        assert_eq!(citations(&quotes), ["Lu (2019), Tides, line 3"; 2]);
    }

    #[test]
    fn no_two_documents_share_a_citation_or_a_reference() {
        let mut quotes = Vec::new();
        for folder in ["", "/a", "/b", "/a/a", "/b/a", "/a/b/a"] {
            for name in ["x.txt", "y.txt"] {
                for member in [None, Some("1.eml"), Some("2.eml")] {
                    let title = ["Title", name][quotes.len() % 2];
                    let mut quote = quote_from(&format!("{folder}/{name}"), quotes.len() as u8, title, None);
                    quote.quote.member = member.map(str::to_owned);
                    quotes.push(quote);
                }
            }
        }
        let cited = cite_all(&quotes);
        let citations = HashSet::<&String>::from_iter(cited.iter().map(|cited| &cited.quote.citation));
        let references = HashSet::<&Reference>::from_iter(cited.iter().map(|cited| &cited.reference));
        assert_eq!([citations.len(), references.len()], [quotes.len(); 2]);
    }
}
