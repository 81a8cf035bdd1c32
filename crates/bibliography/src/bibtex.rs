//! A `.bib` file whose entries name their files, as Zotero, JabRef and Mendeley write them.

use std::path::{Path, PathBuf};

use biblatex::{Bibliography, ChunksExt, Entry, EntryType, ParseError};
use kindred_extract::decode_text;
use kindred_types::{Field, VenueKind};

use crate::{Catalogue, Error, Record};

/// It is parsed whole.
const MOST_MIB: u64 = 64;

pub fn read(path: &Path) -> Result<Catalogue, Error> {
    if path.metadata()?.len() > MOST_MIB << 20 {
        return Err(Error::TooLarge(MOST_MIB));
    }
    let text = decode_text(&std::fs::read(path)?);
    // Most name no file, and need not be parsed, nor be well formed.
    let is_file_field = |line: &str| {
        line.split([',', '{'])
            .any(|it| it.split('=').next().is_some_and(|name| name.trim().eq_ignore_ascii_case("file")))
    };
    if !text.lines().any(is_file_field) {
        return Ok(Catalogue::default());
    }
    let folder = path.parent().unwrap_or(path);
    let mut records = Vec::new();
    let on_line = |error: ParseError| {
        let line = 1 + text.bytes().take(error.span.start).filter(|&byte| byte == b'\n').count();
        Error::Bibtex { line, cause: error.kind }
    };
    for entry in Bibliography::parse(&text).map_err(on_line)?.iter() {
        let files = field(entry, "file").into_iter().flat_map(|files| paths(&files));
        records.extend(files.map(|file| (located(folder, &file), record(entry))));
    }
    Ok(Catalogue { records, ..Catalogue::default() })
}

/// Mendeley leaves the first slash off a full path.
fn located(folder: &Path, file: &Path) -> PathBuf {
    let beside = folder.join(file);
    let from_root = Path::new("/").join(file);
    if file.components().count() > 1 && !beside.exists() && from_root.is_file() { from_root } else { beside }
}

fn field(entry: &Entry, name: &str) -> Option<String> {
    entry.get(name).map(ChunksExt::format_verbatim).filter(|text| !text.trim().is_empty())
}

fn record(entry: &Entry) -> Record {
    let first = |names: &[&str]| names.iter().find_map(|name| field(entry, name));
    let mut record = Record {
        title: field(entry, "title"),
        venue: first(&["journaltitle", "journal", "booktitle"]),
        notes: ["note", "annote", "annotation", "comment"].into_iter().filter_map(|name| field(entry, name)).collect(),
        ..Record::default()
    };
    for person in entry.author().or_else(|_| entry.get_as("editor")).unwrap_or_default() {
        record.details.add(Field::Author, &person.to_string());
    }
    for (own, names) in [
        (Field::Date, &["date", "year"][..]),
        (Field::Doi, &["doi"]),
        (Field::Isbn, &["isbn"]),
        (Field::Arxiv, &["eprint"]),
    ] {
        record.details.add(own, &first(names).unwrap_or_default());
    }
    record.details.add_list(Field::Tag, &field(entry, "keywords").unwrap_or_default());
    record.details.add(Field::CitationKey, &entry.key);
    let kind = match entry.entry_type {
        EntryType::Article => Some(VenueKind::Journal),
        EntryType::InProceedings => Some(VenueKind::Conference),
        EntryType::InCollection | EntryType::InBook | EntryType::InReference => Some(VenueKind::Book),
        _ => None,
    };
    record.details.add(Field::VenueKind, kind.map_or("", Into::into));
    record
}

/// Each is a path, or `description:path:type`, with `;` between them. A backslash keeps either sign from parting,
/// and some programs put one before `_`.
fn paths(files: &str) -> Vec<PathBuf> {
    const KEPT: [(&str, &str, &str); 4] =
        [("\\\\", "\0", "\\"), ("\\:", "\u{1}", ":"), ("\\;", "\u{2}", ";"), ("\\_", "\u{3}", "_")];
    // So does Mendeley spell Windows' `C\:`.
    let files = files.replace("$\\backslash$:", "\\:");
    let hidden = KEPT.iter().fold(files, |text, (escaped, mark, _)| text.replace(escaped, mark));
    let path = |file: &str| {
        let inner = file.split_once(':').and_then(|(_, rest)| rest.rsplit_once(':')).map_or(file, |(path, _)| path);
        KEPT.iter().fold(inner.trim().to_owned(), |text, (_, mark, sign)| text.replace(mark, sign)).into()
    };
    hidden.split(';').filter(|file| !file.trim().is_empty()).map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_named_in_three_programs_ways() {
        let found = paths(r"Full Text:files/7/a\;b.pdf:application/pdf;:C\:\\papers\\c.pdf:PDF;/home/ada/d.pdf");
        assert_eq!(found, ["files/7/a;b.pdf", r"C:\papers\c.pdf", "/home/ada/d.pdf"].map(PathBuf::from));
        assert_eq!(paths(r":C$\backslash$:/papers/e\_f.pdf:pdf"), [PathBuf::from("C:/papers/e_f.pdf")]);
    }

    #[test]
    #[cfg(unix)]
    fn a_full_path_may_lack_its_first_slash_and_a_book_its_author() {
        let folder = tempfile::tempdir().unwrap();
        let book = folder.path().join("book.pdf");
        let bibliography = folder.path().join("refs.bib");
        let entry = format!(
            "@incollection{{berg:salt, editor = {{Berg, Tomas}}, file = {{:{}:pdf}}}}",
            book.strip_prefix("/").unwrap().display()
        );
        std::fs::write(&book, "").and_then(|()| std::fs::write(&bibliography, entry)).unwrap();
        let (path, record) = &read(&bibliography).unwrap().records[0];
        assert_eq!((path, record.details.values(Field::Author).next()), (&book, Some("Tomas Berg")));
        let cited = [Field::CitationKey, Field::VenueKind].map(|field| record.details.values(field).next());
        assert_eq!(cited, [Some("berg:salt"), Some("book")]);
    }
}
