//! Shows and corrects a document's title, authors, date and other details. Its file is never touched, and nothing is embedded.

use kindred_reader::file_and_document;
use kindred_search::title_or_name;
use kindred_types::{DocumentId, Field};

use crate::types::{Code, Correction, Details, DocumentRef};
use crate::{Error, Library, Result};

impl Library {
    /// A document's title, and the rest.
    pub fn details(&self, id: DocumentRef) -> Result<(String, Details)> {
        self.read(|snapshot| {
            let (file, document) = file_and_document(snapshot, id)?;
            let all = snapshot.details(file.id, DocumentId(id.document))?;
            let details = Details {
                authors: all.get(Field::Author).to_vec(),
                date: all.first(Field::Date),
                year: all.year(),
                tags: all.get(Field::Tag).to_vec(),
                venue: all.first(Field::Venue),
                doi: all.first(Field::Doi),
                arxiv: all.first(Field::Arxiv),
                isbn: all.first(Field::Isbn),
                corrected: snapshot.corrected_fields(file.id, DocumentId(id.document))?,
            };
            Ok((title_or_name(&all.first(Field::Title), &document.member, &file.path), details))
        })
    }

    /// What is corrected wins over all else, also in the file's copies and after it is edited or moved.
    pub fn correct(&self, id: DocumentRef, correction: &Correction) -> Result<()> {
        let Correction { title, authors, date, tags, venue, doi } = correction.clone();
        if let Some(date) = date.as_deref().map(str::trim).filter(|date| !date.is_empty() && !is_date(date)) {
            return Err(Error::new(
                Code::Usage,
                format!("“{date}” is no date. Write it as 2024, 2024-01 or 2024-01-31."),
            ));
        }
        let tags = tags.map(|tags| tags.iter().map(|tag| tag.trim().trim_start_matches('#').to_owned()).collect());
        let doi = doi.as_deref().map(bare_doi).transpose()?;
        let fields: [(Field, Option<Vec<String>>); 6] = [
            (Field::Title, title.map(|title| vec![title])),
            (Field::Author, authors),
            (Field::Date, date.map(|date| vec![date])),
            (Field::Tag, tags),
            (Field::Venue, venue.map(|venue| vec![venue])),
            (Field::Doi, doi),
        ];
        self.write(|change| {
            file_and_document(change, id)?;
            for (field, values) in fields.into_iter().filter_map(|(field, values)| Some((field, values?))) {
                let lines = values.iter().map(|value| value.split_whitespace().collect::<Vec<&str>>().join(" "));
                change.correct(
                    DocumentId(id.document),
                    field,
                    &Vec::from_iter(lines.filter(|line| !line.is_empty())),
                )?;
            }
            Ok(())
        })
    }

    /// Goes back to what the document, its name and the catalogues say.
    pub fn undo_corrections(&self, id: DocumentRef) -> Result<()> {
        self.write(|change| Ok(change.undo_corrections(DocumentId(id.document))?))
    }
}

/// The DOI in `text`, which may be its address. An empty text has none.
fn bare_doi(text: &str) -> Result<Vec<String>> {
    let mut found = kindred_extract::Details::default();
    found.add(Field::Doi, text);
    let doi = Vec::from_iter(found.values(Field::Doi).map(String::from));
    if doi.is_empty() && !text.trim().is_empty() {
        return Err(Error::new(Code::Usage, format!("“{}” is no DOI. Write it as 10.1234/abcd.", text.trim())));
    }
    Ok(doi)
}

fn is_date(text: &str) -> bool {
    let whole = format!("{text}{}", "0000-01-01".get(text.len()..).unwrap_or_default());
    matches!(text.len(), 4 | 7 | 10) && whole.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == whole)
}
