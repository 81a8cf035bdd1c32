//! Which documents a search may return, and in which files they lie.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

use jiff::civil::Date;
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use unicode_normalization::UnicodeNormalization;

use crate::dates::{self, MODIFIED};
use crate::details::values_of;
use crate::transaction::json_list;
use crate::{Dates, Result, Snapshot, Wanted, files, own_details, paths};
use kindred_types::{DocumentId, Field, FileId};

/// Each file with each document that it holds.
pub(crate) const COPIES: &str = "files f CROSS JOIN documents d USING (content_id)";
/// A member's own type, or else its file's.
pub(crate) const TYPE: &str = "coalesce(d.file_type, f.file_type)";
/// The most letters of a name, a tag or a word that a filter can look for. SQLite limits the length of a pattern.
pub const LONGEST_PATTERN: usize = 255;

/// All parts must hold, and of `within`, `types` and `senders` one entry of each inner list.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// An absolute path stands for itself and all below it, and a relative one for every folder, file and member
    /// that ends so.
    pub within: Vec<Vec<PathBuf>>,
    /// In lower case.
    pub types: Vec<Vec<String>>,
    /// Of the document's date: from this day, and up to but not including that one.
    pub from: Option<Date>,
    pub until: Option<Date>,
    /// When the file was last modified, in seconds since 1970.
    pub modified: Vec<Range<i64>>,
    /// Parts of a name or an address.
    pub senders: Vec<Vec<String>>,
    pub details: Vec<(Field, Wanted)>,
}

/// What passes one filter and none of some others.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    pub filter: Filter,
    pub except: Vec<Filter>,
}

impl Selection {
    pub fn has_details(&self) -> bool {
        self.except.iter().chain([&self.filter]).any(|filter| !filter.details.is_empty())
    }
}

/// A selection among some documents. One that lies in a single file is taken to pass, and only copies are tested.
pub struct Among<'a> {
    pub documents: &'a [DocumentId],
    pub selection: &'a Selection,
}

/// A [`Filter`], a [`Selection`] or an [`Among`].
pub trait Condition {
    /// `files f` and `documents d`, starting with the one that the condition narrows.
    const TABLES: &'static str = COPIES;

    /// The condition on `files f` and `documents d`, and its parameters.
    fn condition(&self) -> (String, Vec<Value>);
}

/// A file that holds a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub file: FileId,
    pub path: PathBuf,
    pub file_type: String,
    pub dates: Dates,
    pub offline: bool,
    /// It passes the filter that was asked with.
    pub passes: bool,
    /// As far as the library knows, it is neither offline, nor only in the cloud, nor unreadable.
    pub can_be_opened: bool,
}

/// The condition that the file `f` of the source `s` can be opened.
pub(crate) fn can_be_opened() -> String {
    format!("(NOT s.removed AND f.problem_code IS NULL AND NOT {})", files::offline())
}

/// Joins conditions as a balanced tree. A chain of a thousand would be too deep for SQLite.
fn joined(conditions: &[String], operator: &str) -> String {
    match conditions {
        [] => (if operator == "AND" { "1" } else { "0" }).to_owned(),
        [only] => format!("({only})"),
        _ => {
            let (left, right) = conditions.split_at(conditions.len() / 2);
            format!("({} {operator} {})", joined(left, operator), joined(right, operator))
        }
    }
}

impl Condition for Selection {
    fn condition(&self) -> (String, Vec<Value>) {
        let (wanted, mut values) = self.filter.condition();
        let mut all = vec![wanted];
        for (condition, excepted) in self.except.iter().map(Filter::condition) {
            all.push(format!("{condition} IS NOT TRUE"));
            values.extend(excepted);
        }
        (joined(&all, "AND"), values)
    }
}

impl Condition for Among<'_> {
    const TABLES: &'static str =
        "documents d CROSS JOIN contents c ON c.id = d.content_id CROSS JOIN files f ON f.content_id = c.id";

    fn condition(&self) -> (String, Vec<Value>) {
        let (condition, mut values) = self.selection.condition();
        values.insert(0, Value::Text(json_list(self.documents.iter().map(|document| document.0))));
        (format!("(d.id IN (SELECT value FROM json_each(?)) AND (c.files = 1 OR {condition}))"), values)
    }
}

impl Condition for Filter {
    fn condition(&self) -> (String, Vec<Value>) {
        let mut conditions = Vec::new();
        let mut values = Vec::new();
        for places in &self.within {
            let mut place = |path: &Path| {
                let (low, high) = paths::below(path);
                if path.is_absolute() {
                    values.extend([paths::bytes(path).to_vec(), low, high].map(Value::Blob));
                    return "f.path = ? OR f.path > ? AND f.path < ?".to_owned();
                }
                // A Mac may write an accent apart from its letter.
                let name = String::from_utf8_lossy(&low);
                let spellings = BTreeSet::from([loosely(&name), classes(name.nfd())]);
                values.extend(spellings.iter().map(|name| format!("*[{MAIN_SEPARATOR}]{name}*").into()));
                let place = format!(
                    "CAST(f.path AS TEXT) || '{MAIN_SEPARATOR}'
                     || coalesce(replace(d.member, '/', '{MAIN_SEPARATOR}') || '{MAIN_SEPARATOR}', '') GLOB ?"
                );
                vec![place; spellings.len()].join(" OR ")
            };
            conditions.push(joined(&Vec::from_iter(places.iter().map(|path| place(path))), "OR"));
        }
        for types in &self.types {
            conditions.push(format!(
                "({TYPE} IN (SELECT value FROM json_each(?)) OR f.file_type IN (SELECT value FROM json_each(?)))"
            ));
            values.extend(vec![Value::Text(json_list(types.iter().cloned())); 2]);
        }
        for (comparison, bound) in [(">=", self.from), ("<", self.until)] {
            // A file that is still unread has no document, and so no known date.
            conditions.extend(bound.map(|_| format!("iif(d.id IS NULL, NULL, {} {comparison} ?)", dates::day())));
            values.extend(bound.map(|day| Value::Text(day.to_string())));
        }
        for range in &self.modified {
            conditions.push(format!("{MODIFIED} >= ? AND {MODIFIED} < ?"));
            values.extend([range.start, range.end].map(Value::Integer));
        }
        for senders in &self.senders {
            conditions.push(joined(&vec!["d.sender GLOB ?".to_owned(); senders.len()], "OR"));
            values.extend(senders.iter().map(|sender| Value::Text(format!("*{}*", loosely(sender)))));
        }
        for (field, wanted) in &self.details {
            let (tests, arguments) = wanted.conditions();
            let test = joined(&tests, "AND");
            let known = match field {
                Field::Title => format!("SELECT {} AS value", shown_title()),
                _ => values_of(*field),
            };
            let found = format!("EXISTS (SELECT 1 FROM ({known}) WHERE {test})");
            // A file that is still unread has no document, and so no known details.
            conditions.push(format!("iif(d.id IS NULL, NULL, {found})"));
            values.extend(arguments.into_iter().map(Value::Text));
        }
        (joined(&conditions, "AND"), values)
    }
}

/// The title that a hit shows: the document's own, or else its name.
pub(crate) fn shown_title() -> String {
    let path = "CAST(f.path AS TEXT)";
    let name = format!("substr({path}, length(rtrim({path}, replace({path}, '{MAIN_SEPARATOR}', ''))) + 1)");
    format!("coalesce({}, d.member, {name})", own_details::title())
}

/// A pattern for GLOB to which letter case and Latin accents do not matter. SQLite's own folding knows only ASCII.
fn loosely(text: &str) -> String {
    classes(text.nfc())
}

fn classes(letters: impl Iterator<Item = char>) -> String {
    fn base_of(letter: char) -> char {
        letter.nfd().flat_map(char::to_lowercase).next().unwrap_or(letter)
    }
    static ACCENTED: LazyLock<Vec<(char, char)>> =
        LazyLock::new(|| ('À'..='ž').chain('Ḁ'..='ỹ').map(|letter| (base_of(letter), letter)).collect());
    let class = |letter: char| {
        let base = base_of(letter);
        let accented = ACCENTED.iter().filter(|(plain, _)| *plain == base).map(|&(_, accented)| accented);
        let cases = [letter, base].into_iter().flat_map(|variant| variant.to_lowercase().chain(variant.to_uppercase()));
        if matches!(letter, ']' | '^') {
            letter.to_string()
        } else {
            format!("[{}]", String::from_iter(BTreeSet::from_iter(cases.chain(accented))))
        }
    };
    letters.map(class).collect()
}

impl Snapshot<'_> {
    /// The attachments and entries whose names end with these whole words.
    pub fn members_named(&self, name: &str) -> Result<Vec<DocumentId>> {
        if name.chars().count() > LONGEST_PATTERN {
            return Ok(Vec::new());
        }
        let sql = "SELECT id FROM documents WHERE (member GLOB ?1 OR member GLOB '*[/ ]' || ?1) AND passages > 0";
        self.values(sql, [loosely(name)])
    }

    /// The documents with text that pass the filter. One in several files comes once for each.
    pub fn documents_in<C: Condition>(&self, filter: &C) -> Result<Vec<DocumentId>> {
        let (condition, values) = filter.condition();
        let sql = format!("SELECT d.id FROM {} WHERE d.passages > 0 AND {condition}", C::TABLES);
        self.values(&sql, params_from_iter(values))
    }

    /// These documents, once each and newest first. One in several files has the date of its newest copy that passes,
    /// of those that can be opened if there are any.
    pub fn newest_documents(&self, among: &Among) -> Result<Vec<DocumentId>> {
        let (condition, values) = among.condition();
        let sql = format!(
            "SELECT d.id, f.path, c.files = 1 OR (SELECT {} FROM sources s WHERE s.id = f.source_id), {}
             FROM {} WHERE {condition}",
            can_be_opened(),
            Dates::columns(),
            Among::TABLES
        );
        let mut copies = self.rows(&sql, params_from_iter(values), |row| {
            let (document, path, can_be_opened): (DocumentId, Vec<u8>, bool) = row.try_into()?;
            Ok((document, Reverse(can_be_opened), Reverse(Dates::from_row(row, 3)?.sort_key()), path))
        })?;
        copies.sort();
        copies.dedup_by_key(|(document, ..)| *document);
        let mut dated = Vec::from_iter(copies.into_iter().map(|(document, _, date, path)| (date, path, document)));
        dated.sort_unstable();
        Ok(dated.into_iter().map(|(.., document)| document).collect())
    }

    /// The files that hold a document: first those that pass the filter, and among them those that can be opened.
    pub fn locations(&self, document: DocumentId, filter: &impl Condition) -> Result<Vec<Location>> {
        let (condition, mut values) = filter.condition();
        values.push(Value::Integer(document.0));
        let sql = format!(
            "SELECT f.id, f.path, {TYPE}, {}, {condition} IS TRUE AS passes, {} AS can_be_opened, {}
             FROM documents d CROSS JOIN files f USING (content_id) JOIN sources s ON s.id = f.source_id
             WHERE d.id = ? ORDER BY passes DESC, can_be_opened DESC, s.removed, f.path",
            files::offline(),
            can_be_opened(),
            Dates::columns()
        );
        self.rows(&sql, params_from_iter(values), |row| {
            Ok(Location {
                file: row.get(0)?,
                path: paths::column(row, 1)?,
                file_type: row.get(2)?,
                offline: row.get(3)?,
                passes: row.get(4)?,
                can_be_opened: row.get(5)?,
                dates: Dates::from_row(row, 6)?,
            })
        })
    }

    /// The paths of the first few files that hold a document. It is much quicker than [`Self::locations`].
    pub fn some_paths(&self, document: DocumentId) -> Result<Vec<PathBuf>> {
        let sql = "SELECT f.path FROM documents d CROSS JOIN files f USING (content_id) WHERE d.id = ? LIMIT 4";
        self.rows(sql, [document], |row| paths::column(row, 0))
    }

    /// How many files that pass the filter are unread, or have text that a problem keeps from being searched.
    pub fn unsearched_in(&self, filter: &impl Condition) -> Result<u64> {
        // Who sent an unread mail is not known, so a condition that hangs on that counts as passed.
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT count(DISTINCT f.id) FROM (
                 SELECT id AS file, NULL AS document FROM files WHERE queue IS NOT NULL
                 UNION ALL SELECT id, NULL FROM files WHERE problem_code IS NOT NULL AND problem_code <> 'empty'
                 UNION ALL SELECT f.id, d.id FROM documents d CROSS JOIN files f USING (content_id)
                 WHERE d.problem_code IS NOT NULL AND d.problem_code <> 'empty'
             ) CROSS JOIN files f ON f.id = file LEFT JOIN documents d ON d.id = document
             WHERE ({condition}) IS NOT FALSE"
        );
        self.count(&sql, params_from_iter(values))
    }

    /// Each type with its number of documents, commonest first.
    pub fn file_types(&self) -> Result<Vec<(String, u32)>> {
        let sql = format!(
            "SELECT {TYPE}, count(*) FROM files f JOIN documents d USING (content_id) WHERE d.passages > 0 GROUP BY 1
             ORDER BY 2 DESC, 1"
        );
        self.rows(&sql, [], |row| row.try_into())
    }
}
