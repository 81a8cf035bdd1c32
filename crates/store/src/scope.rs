//! Which documents a search may return, and in which files they lie.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

use rusqlite::params_from_iter;
use rusqlite::types::Value;
use unicode_normalization::UnicodeNormalization;

use crate::details::values_of;
use crate::transaction::json_list;
use crate::{DocumentId, Field, FileId, Result, Snapshot, files, paths};

/// A member's own type and date, or else its file's.
pub(crate) const TYPE: &str = "coalesce(d.file_type, f.file_type)";
pub(crate) const DATE: &str = "coalesce(d.sent, f.modified / 1000000000)";
/// In letters.
const LONGEST_PATTERN: usize = 200;
const MOST_WORDS: usize = 16;

/// All parts must hold, and of `within` and `types` one entry of each inner list.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// An absolute path stands for itself and all below it, and a relative one for every folder, file and member
    /// that ends so.
    pub within: Vec<Vec<PathBuf>>,
    /// In lower case.
    pub types: Vec<Vec<String>>,
    /// Seconds since 1970: from, and up to but not including.
    pub from: Option<i64>,
    pub until: Option<i64>,
    pub sender: Option<String>,
    pub details: Vec<(Field, Wanted)>,
}

/// What one value of a field must be. Letter case and Latin accents do not matter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wanted {
    /// It holds each of these words.
    Holding(String),
    /// It is this, or goes on after a slash.
    Under(String),
    /// It starts with one of these years, or with one between them.
    Years(u16, u16),
}

/// What passes one filter and none of some others.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    pub filter: Filter,
    pub except: Vec<Filter>,
}

/// A [`Filter`] or a [`Selection`].
pub trait Condition {
    /// The condition on `files f` and `documents d`, and its parameters.
    fn condition(&self) -> (String, Vec<Value>);
}

/// A file that holds a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub file: FileId,
    pub path: PathBuf,
    pub file_type: String,
    /// Seconds since 1970.
    pub date: i64,
    pub offline: bool,
}

impl Condition for Selection {
    fn condition(&self) -> (String, Vec<Value>) {
        let (mut all, mut values) = self.filter.condition();
        for (condition, own) in self.except.iter().map(Filter::condition) {
            all += &format!(" AND ({condition}) IS NOT TRUE");
            values.extend(own);
        }
        (all, values)
    }
}

impl Condition for Filter {
    fn condition(&self) -> (String, Vec<Value>) {
        let (mut conditions, mut values) = (vec!["1".to_owned()], Vec::new());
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
                    "CAST(f.path AS TEXT) || '{MAIN_SEPARATOR}' || coalesce(replace(d.member, '/', '{MAIN_SEPARATOR}') || '{MAIN_SEPARATOR}', '') GLOB ?"
                );
                vec![place; spellings.len()].join(" OR ")
            };
            conditions
                .push(format!("({})", places.iter().map(|path| place(path)).collect::<Vec<String>>().join(" OR ")));
        }
        for types in &self.types {
            conditions.push(format!(
                "({TYPE} IN (SELECT value FROM json_each(?)) OR f.file_type IN (SELECT value FROM json_each(?)))"
            ));
            values.extend(vec![Value::Text(json_list(types.iter().cloned())); 2]);
        }
        for (comparison, bound) in [(">=", self.from), ("<", self.until)] {
            conditions.extend(bound.map(|_| format!("{DATE} {comparison} ?")));
            values.extend(bound.map(Value::Integer));
        }
        if let Some(sender) = &self.sender {
            conditions.push("d.sender GLOB ?".to_owned());
            values.push(format!("*{}*", loosely(sender)).into());
        }
        for (field, wanted) in &self.details {
            let (test, own): (String, Vec<String>) = match wanted {
                Wanted::Holding(words) => {
                    let patterns = Vec::from_iter(
                        words.split([' ', ',']).take(MOST_WORDS).map(|word| format!("*{}*", loosely(word))),
                    );
                    (vec!["value GLOB ?"; patterns.len()].join(" AND "), patterns)
                }
                Wanted::Under(tag) => ("value || '/' GLOB ?".to_owned(), vec![format!("{}/*", loosely(tag))]),
                Wanted::Years(first, last) => (
                    "substr(value, 1, 4) BETWEEN ? AND ?".to_owned(),
                    vec![format!("{first:04}"), format!("{last:04}")],
                ),
            };
            // A file that is still unread has no document, and so no known details.
            let known = if *field == Field::Title { shown_title() } else { values_of(*field) };
            let found = format!("EXISTS (SELECT 1 FROM ({known}) WHERE {test})");
            conditions.push(format!("iif(d.id IS NULL, NULL, {found})"));
            values.extend(own.into_iter().map(Value::Text));
        }
        (conditions.join(" AND "), values)
    }
}

/// A subquery whose `value` is the title that a hit shows: the document's own, or else its name.
fn shown_title() -> String {
    let path = "CAST(f.path AS TEXT)";
    let name = format!("substr({path}, length(rtrim({path}, replace({path}, '{MAIN_SEPARATOR}', ''))) + 1)");
    format!("SELECT coalesce(({}), d.member, {name}) AS value", values_of(Field::Title))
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
        let accented = ACCENTED.iter().filter(|(own, _)| *own == base).map(|&(_, accented)| accented);
        let cases = [letter, base].into_iter().flat_map(|own| own.to_lowercase().chain(own.to_uppercase()));
        if matches!(letter, ']' | '^') {
            letter.to_string()
        } else {
            format!("[{}]", String::from_iter(BTreeSet::from_iter(cases.chain(accented))))
        }
    };
    letters.take(LONGEST_PATTERN).map(class).collect()
}

impl Snapshot<'_> {
    /// The attachments and entries whose names end with these whole words.
    pub fn members_named(&self, name: &str) -> Result<Vec<DocumentId>> {
        let sql = "SELECT id FROM documents WHERE (member GLOB ?1 OR member GLOB '*[/ ]' || ?1) AND passages > 0";
        self.values(sql, [loosely(name)])
    }

    /// The documents with text that pass the filter. One in several files comes once for each.
    pub fn documents_in(&self, filter: &impl Condition) -> Result<Vec<DocumentId>> {
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT d.id FROM files f CROSS JOIN documents d USING (content_id) WHERE d.passages > 0 AND {condition}"
        );
        self.values(&sql, params_from_iter(values))
    }

    /// The same, once each and newest first.
    pub fn newest_documents(&self, filter: &impl Condition) -> Result<Vec<DocumentId>> {
        self.documents_by(filter, "")
    }

    /// The same by their own dates, or else their files'.
    pub fn newest_by_own_date(&self, filter: &impl Condition) -> Result<Vec<DocumentId>> {
        self.documents_by(
            filter,
            &format!("max(coalesce(({}), date({DATE}, 'unixepoch'))) DESC,", values_of(Field::Date)),
        )
    }

    fn documents_by(&self, filter: &impl Condition, first_key: &str) -> Result<Vec<DocumentId>> {
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT d.id FROM files f CROSS JOIN documents d USING (content_id) WHERE d.passages > 0 AND {condition}
             GROUP BY d.id ORDER BY {first_key} max({DATE}) DESC, min(f.path), d.id"
        );
        self.values(&sql, params_from_iter(values))
    }

    /// The files that hold a document: first those that pass the filter, and among them those that can be opened.
    pub fn locations(&self, document: DocumentId, filter: &impl Condition) -> Result<Vec<Location>> {
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT f.id, f.path, {TYPE}, {DATE}, {} AS away
             FROM documents d CROSS JOIN files f USING (content_id) JOIN sources s ON s.id = f.source_id
             WHERE d.id = ? ORDER BY ({condition}) DESC, s.removed, away, f.path",
            files::offline()
        );
        self.rows(&sql, params_from_iter([Value::Integer(document.0)].into_iter().chain(values)), |row| {
            Ok(Location {
                file: row.get(0)?,
                path: paths::column(row, 1)?,
                file_type: row.get(2)?,
                date: row.get(3)?,
                offline: row.get(4)?,
            })
        })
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
             ) CROSS JOIN files f ON f.id = file LEFT JOIN documents d ON d.id = document WHERE ({condition}) IS NOT FALSE"
        );
        self.count(&sql, params_from_iter(values))
    }

    /// Each type with its number of documents, commonest first.
    pub fn file_types(&self) -> Result<Vec<(String, u32)>> {
        let sql = format!(
            "SELECT {TYPE}, count(*) FROM files f JOIN documents d USING (content_id) WHERE d.passages > 0 GROUP BY 1 ORDER BY 2 DESC, 1"
        );
        self.rows(&sql, [], |row| row.try_into())
    }
}
