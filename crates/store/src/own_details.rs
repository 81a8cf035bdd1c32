//! Shortcuts to the details of a document that only its own bytes describe.
//!
//! [`values_of`] weighs every origin, in a dozen lookups for each document. Most have one origin, so a query over the
//! whole library asks it only about the others.

use kindred_types::Field;

use crate::details::values_of;

/// The day on which the document `d` was sent.
const SENT: &str = "date(d.sent, 'unixepoch')";
/// The dates that the bytes of the document `d` give.
const OWN_DATES: &str = "SELECT value FROM details WHERE document_id = d.id AND field = 'date'";

/// The condition that a correction, a catalogue or its name may say something of this field for the file `f`.
fn has_other_origin(field: Field) -> String {
    let name = field.as_str();
    format!(
        "(EXISTS (SELECT 1 FROM file_details WHERE file_id = f.id AND +field = '{name}')
          OR EXISTS (SELECT 1 FROM tracked_documents WHERE path = f.path))"
    )
}

/// A query for the ids of the contents that such files hold.
pub(crate) fn contents_with_other_origin(field: Field) -> String {
    let name = field.as_str();
    format!(
        "SELECT f.content_id FROM file_details s CROSS JOIN files f ON f.id = s.file_id WHERE s.field = '{name}'
         UNION SELECT f.content_id FROM corrections c CROSS JOIN files f USING (path) WHERE c.field = '{name}'"
    )
}

/// A query for each document's id with each value that its own bytes give.
pub(crate) fn all_own_values(field: Field) -> String {
    let own = format!("SELECT document_id, value FROM details WHERE field = '{}'", field.as_str());
    match field {
        Field::Title => "SELECT id, title FROM documents WHERE title IS NOT NULL".to_owned(),
        Field::Date => format!(
            "{own} UNION ALL SELECT d.id, {SENT} FROM documents d WHERE d.sent IS NOT NULL AND NOT EXISTS ({OWN_DATES})"
        ),
        _ => own,
    }
}

/// The date among the details of the document `d` in the file `f`.
pub(crate) fn date() -> String {
    format!("iif({}, ({}), coalesce(({OWN_DATES}), {SENT}))", has_other_origin(Field::Date), values_of(Field::Date))
}

/// The title among them.
pub(crate) fn title() -> String {
    format!("iif({}, ({}), d.title)", has_other_origin(Field::Title), values_of(Field::Title))
}
