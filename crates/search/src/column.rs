//! The values of one filter in the whole library, each with the documents that have it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use kindred_store::{Facet, Snapshot};
use kindred_text::fold;
use kindred_types::paths::{name_of, shown};
use kindred_types::{DocumentId, FacetCount, Field, Result};

use crate::document_set::DocumentSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    Type,
    Author,
    Title,
    Year,
    Tag,
    Sender,
    Recipient,
    /// The paths of the sources, and of the folders in them.
    Folder,
    /// The names of those, and of the files.
    Name,
}

impl ColumnKind {
    pub const COUNT: usize = Self::Name as usize + 1;
}

pub struct Value {
    pub text: String,
    /// As `folded` gives it.
    pub folded: String,
    holders: Vec<DocumentId>,
}

impl Value {
    /// `None` where none of these documents has it.
    pub fn count_in(&self, documents: &DocumentSet) -> Option<FacetCount> {
        let count = self.holders.iter().filter(|&&holder| documents.contains(holder)).count();
        (count > 0).then(|| FacetCount { value: self.text.clone(), documents: count as u32 })
    }
}

pub struct Column(pub Vec<Value>);

/// Its words with no case or accents, each after a space.
pub fn folded(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_ascii_punctuation());
    words.filter(|word| !word.is_empty()).fold(String::new(), |all, word| all + " " + &fold(word))
}

impl Column {
    pub fn read(snapshot: &Snapshot, kind: ColumnKind) -> Result<Self> {
        let mut values = Vec::<Value>::new();
        let mut places = HashMap::<String, usize>::new();
        let mut add = |document: DocumentId, text: &str| {
            // Only a path's letter case matters to its filter.
            let key = if kind == ColumnKind::Folder { text.to_owned() } else { text.to_lowercase() };
            let at = *places.entry(key).or_insert_with(|| {
                values.push(Value { text: text.to_owned(), folded: folded(text), holders: Vec::new() });
                values.len() - 1
            });
            values[at].holders.push(document);
        };
        let facet = match kind {
            ColumnKind::Type => Some(Facet::Type),
            ColumnKind::Sender => Some(Facet::Sender),
            ColumnKind::Author => Some(Facet::Detail(Field::Author)),
            ColumnKind::Title => Some(Facet::Detail(Field::Title)),
            ColumnKind::Year => Some(Facet::Detail(Field::Date)),
            ColumnKind::Tag => Some(Facet::Detail(Field::Tag)),
            ColumnKind::Recipient => Some(Facet::Detail(Field::To)),
            ColumnKind::Folder | ColumnKind::Name => None,
        };
        for (document, text) in facet.map(|facet| snapshot.facet_values(facet)).transpose()?.unwrap_or_default() {
            add(document, if kind == ColumnKind::Year { text.get(..4).unwrap_or(&text) } else { &text });
            // A tag also stands for those below it.
            for (end, _) in text.match_indices('/').filter(|&(end, _)| kind == ColumnKind::Tag && end > 0) {
                add(document, &text[..end]);
            }
        }
        if facet.is_none() {
            add_places(snapshot, kind == ColumnKind::Name, add)?;
        }
        for value in &mut values {
            value.holders.sort_unstable();
            value.holders.dedup();
        }
        Ok(Self(values))
    }
}

/// Gives each document the folders that it lies in, up to its outermost source.
fn add_places(snapshot: &Snapshot, by_name: bool, mut add: impl FnMut(DocumentId, &str)) -> Result<()> {
    let sources = snapshot.sources()?;
    let documents = snapshot.document_paths()?;
    let sources = HashSet::<&Path>::from_iter(sources.iter().map(|source| source.path.as_path()));
    let written = if by_name { name_of } else { shown };
    for neighbours in documents.chunk_by(|a, b| a.1.parent() == b.1.parent()) {
        let above = Vec::from_iter(neighbours[0].1.ancestors().skip(1));
        let inside = above.iter().rposition(|folder| sources.contains(folder)).map_or(0, |outermost| outermost + 1);
        let folders = Vec::from_iter(above[..inside].iter().map(|folder| written(folder)));
        for (document, path) in neighbours {
            folders.iter().for_each(|folder| add(*document, folder));
            if by_name || sources.contains(path.as_path()) {
                add(*document, &written(path));
            }
        }
    }
    Ok(())
}
