//! What describes a document: its authors, date, tags and identifiers, from wherever they are said.
//!
//! The user's correction wins, then a catalogue such as Zotero's, then the document's own bytes, then its file's name.
//! Tags and aliases add up, unless the user has corrected them.

use std::collections::BTreeMap;

use kindred_types::{DocumentId, Field, FileId};

use crate::{Change, Result, Snapshot};

/// The values of each field, in order and once each.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Details(BTreeMap<Field, Vec<String>>);

impl Details {
    pub fn get(&self, field: Field) -> &[String] {
        self.0.get(&field).map_or(&[], Vec::as_slice)
    }

    pub fn first(&self, field: Field) -> Option<String> {
        self.get(field).first().cloned()
    }

    pub fn year(&self) -> Option<i32> {
        self.get(Field::Date).first()?.get(..4)?.parse().ok()
    }

    pub fn with(mut self, field: Field, values: impl IntoIterator<Item = String>) -> Self {
        let mut seen = std::collections::HashSet::<String>::from_iter(self.get(field).iter().cloned());
        for value in values.into_iter().filter(|value| seen.insert(value.clone())) {
            self.0.entry(field).or_default().push(value);
        }
        self
    }

    fn rows(&self) -> impl Iterator<Item = (&'static str, i64, &String)> {
        self.0.iter().flat_map(|(field, values)| values.iter().zip(0..).map(|(value, at)| (field.as_str(), at, value)))
    }
}

/// What the corrections call the document `d`. A mailbox renumbers its messages, so those go by their branch's key.
pub(crate) const MEMBER: &str = "iif(d.member GLOB 'message-*' AND d.branch_key IS NOT NULL,
    hex(d.branch_key) || substr(d.member, d.branch_chars + 1), coalesce(d.member, ''))";

/// A subquery whose column `value` has the values that hold for the document `d` in the file `f`, in order.
pub(crate) fn values_of(field: Field) -> String {
    let name = field.as_str();
    let corrected = format!("FROM corrections c WHERE c.path = f.path AND c.member = {MEMBER} AND c.field = '{name}'");
    let field_of_file = |name: &str, origin: &str| {
        format!(
            "SELECT value FROM file_details WHERE file_id = f.id AND {origin} AND field = '{name}' AND d.member IS NULL"
        )
    };
    let of_file = |origin: &str| field_of_file(name, origin);
    // Of two catalogues that speak of a file, the one that the library met first counts.
    let catalogue = of_file(&format!(
        "origin = (SELECT min(origin) FROM file_details WHERE file_id = f.id AND origin <> f.id AND field = '{name}')"
    ));
    let own = format!("SELECT value FROM details WHERE document_id = d.id AND field = '{name}'");
    let origins = match field {
        Field::Title => {
            vec![catalogue, "SELECT d.title AS value WHERE d.title IS NOT NULL".to_owned(), of_file("origin = f.id")]
        }
        // A file's own date is often that of its printing, and its name has that of its publication.
        Field::Date => {
            let sent = "SELECT date(d.sent, 'unixepoch') AS value WHERE d.sent IS NOT NULL".to_owned();
            let in_name = field_of_file(Field::YearInName.as_str(), "origin = f.id");
            vec![catalogue, of_file("origin = f.id"), own, sent, in_name]
        }
        Field::Tag | Field::Alias | Field::Link => {
            vec![format!("SELECT value FROM ({} UNION ALL {own})", of_file("1"))]
        }
        _ => vec![catalogue, own, of_file("origin = f.id")],
    };
    let mut sql = format!("SELECT value FROM json_each((SELECT c.value {corrected}))");
    let mut silent = format!("NOT EXISTS (SELECT 1 {corrected})");
    for origin in origins {
        sql += &format!(" UNION ALL SELECT value FROM ({origin}) WHERE {silent}");
        silent += &format!(" AND NOT EXISTS ({origin})");
    }
    sql
}

impl Snapshot<'_> {
    /// Of a document as one of the files that hold it has it.
    pub fn details(&self, file: FileId, document: DocumentId) -> Result<Details> {
        self.some_details(file, document, Field::ALL)
    }

    /// Only these fields of a document's details, which is quicker than all.
    pub fn some_details(&self, file: FileId, document: DocumentId, fields: &[Field]) -> Result<Details> {
        fields.iter().try_fold(Details::default(), |details, &field| {
            let sql = format!(
                "SELECT j.value FROM files f, documents d, json_each((SELECT json_group_array(value) FROM ({}))) j
                 WHERE f.id = ? AND d.id = ?",
                values_of(field)
            );
            Ok(details.with(field, self.values(&sql, (file, document))?))
        })
    }

    /// All that anything says of any document and that people search by, whichever origin wins. A document's own title
    /// is not among it, as that is in the word index.
    /// `take` gets each value with whether it is the first of its field. Equal values mostly come in a row.
    pub fn descriptions(&self, mut take: impl FnMut(DocumentId, Field, &str, bool)) -> Result<()> {
        let fields = "field IN ('title', 'author', 'date', 'tag', 'alias', 'doi', 'arxiv', 'isbn', 'venue', 'note')";
        let sql = format!(
            "SELECT document_id, field, value, position = 0 FROM details WHERE {fields}
             UNION ALL SELECT d.id, field, value, s.position = 0
             FROM file_details s CROSS JOIN files f ON f.id = file_id
                       CROSS JOIN documents d USING (content_id) WHERE d.member IS NULL AND d.passages > 0 AND {fields}
             UNION ALL SELECT d.id, field, j.value, j.key = 0 FROM corrections c CROSS JOIN files f USING (path)
                       CROSS JOIN documents d USING (content_id), json_each(c.value) j WHERE c.member = {MEMBER}"
        );
        let each = |row: &rusqlite::Row| {
            if let Ok(field) = row.get_ref(1)?.as_str()?.parse::<Field>() {
                take(row.get(0)?, field, row.get_ref(2)?.as_str()?, row.get(3)?);
            }
            Ok(())
        };
        self.rows(&sql, [], each).map(drop)
    }

    /// The mails of a document's thread that a file holds, oldest first. They are joined by the ids that they have and
    /// answer, so also across a mail that is not in the library. Any other document is alone in its own.
    pub fn conversation(&self, document: DocumentId) -> Result<Vec<DocumentId>> {
        let sql = "WITH RECURSIVE thread (id, mail) AS (
                       SELECT ?, NULL
                       UNION SELECT NULL, value FROM thread CROSS JOIN details ON document_id = id
                       WHERE +field IN ('message-id', 'reference')
                       UNION SELECT document_id, NULL FROM thread CROSS JOIN details ON value = mail
                       WHERE field IN ('message-id', 'reference')
                   )
                   SELECT d.id FROM thread CROSS JOIN documents d USING (id)
                   CROSS JOIN contents c ON c.id = d.content_id
                   WHERE c.files > 0 ORDER BY d.sent, d.id";
        self.values(sql, [document])
    }
}

impl Change<'_> {
    /// What a new document's own bytes say.
    pub fn add_details(&self, document: DocumentId, details: &Details) -> Result<()> {
        let sql = "INSERT INTO details VALUES (?, ?, ?, ?)";
        details.rows().try_for_each(|(field, at, value)| self.execute(sql, (document, field, at, value)).map(drop))
    }

    /// Replaces what `origin` says of a file: a catalogue, or the file itself by its name.
    pub fn set_file_details(&self, file: FileId, origin: FileId, details: &Details) -> Result<()> {
        let mut changed = self.execute("DELETE FROM file_details WHERE file_id = ? AND origin = ?", (file, origin))?;
        for (field, at, value) in details.rows() {
            changed +=
                self.execute("INSERT INTO file_details VALUES (?, ?, ?, ?, ?)", (file, origin, field, at, value))?;
        }
        if changed > 0 { self.next_generation() } else { Ok(()) }
    }

    pub(crate) fn next_generation(&self) -> Result<()> {
        self.execute("UPDATE generation SET number = number + 1", []).map(drop)
    }
}
