//! Tags many documents at once. A changed list of tags is a correction, like one made to a single document.

use kindred_reader::file_and_document;
use kindred_types::{DocumentId, Field};

use crate::types::DocumentRef;
use crate::{Code, Error, Library, Result};

impl Library {
    /// Gives documents tags beside those that they have, or takes these from them. Returns how many it changed.
    pub fn set_tagged(&self, documents: &[DocumentRef], tags: &[String], tagged: bool) -> Result<u64> {
        let plain = |tag: &String| Vec::from_iter(tag.trim().trim_start_matches('#').split_whitespace()).join(" ");
        let tags = Vec::from_iter(tags.iter().map(plain).filter(|tag| !tag.is_empty()));
        if tags.is_empty() {
            return Err(Error::new(Code::Usage, "A tag needs a name."));
        }
        self.write(|change| {
            let mut changed = 0;
            for &id in documents {
                let (file, _) = file_and_document(change, id)?;
                let document = DocumentId(id.document);
                let details = change.some_details(file.id, document, &[Field::Tag])?;
                let wanted = with_tags(details.get(Field::Tag), &tags, tagged);
                if wanted != details.get(Field::Tag) {
                    change.correct(document, Field::Tag, &wanted)?;
                    changed += 1;
                }
            }
            Ok(changed)
        })
    }
}

/// Tags are the same whatever their letter case, as they are in a search.
fn with_tags(own: &[String], tags: &[String], tagged: bool) -> Vec<String> {
    let holds = |list: &[String], tag: &str| list.iter().any(|other| other.to_lowercase() == tag.to_lowercase());
    let mut wanted = Vec::from_iter(own.iter().filter(|tag| tagged || !holds(tags, tag)).cloned());
    for tag in tags {
        if tagged && !holds(&wanted, tag) {
            wanted.push(tag.clone());
        }
    }
    wanted
}
