//! The values of one filter in the whole library, each with the documents that have it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;

use kindred_store::{Facet, Snapshot, Wanted, loose};
use kindred_text::fold;
use kindred_types::paths::{name_of, shown};
use kindred_types::{Code, DocumentId, Error, Field, Result};

use crate::document_set::DocumentSet;
use crate::text_list::TextList;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    Type,
    Author,
    Title,
    /// With the names of the documents that have no title.
    ShownTitle,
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

    /// The one that a filter on this field looks at.
    pub fn of_filter(field: Field) -> Result<Self> {
        Ok(match field {
            Field::Author => Self::Author,
            Field::Title => Self::ShownTitle,
            Field::Date => Self::Year,
            Field::Tag => Self::Tag,
            Field::To => Self::Recipient,
            _ => return Err(Error::new(Code::Usage, format!("There is no filter on {}.", field.as_str()))),
        })
    }

    fn facet(self) -> Option<Facet> {
        Some(match self {
            Self::Type => Facet::Type,
            Self::Sender => Facet::Sender,
            Self::ShownTitle => Facet::ShownTitle,
            Self::Author => Facet::Detail(Field::Author),
            Self::Title => Facet::Detail(Field::Title),
            Self::Year => Facet::Detail(Field::Date),
            Self::Tag => Facet::Detail(Field::Tag),
            Self::Recipient => Facet::Detail(Field::To),
            Self::Folder | Self::Name => return None,
        })
    }
}

pub struct Value {
    pub text: String,
    /// Some may not be searchable.
    holders: Vec<DocumentId>,
}

impl Value {
    /// How many of these documents have it.
    pub fn count_in(&self, documents: &DocumentSet) -> u32 {
        self.holders.iter().filter(|&&holder| documents.contains(holder)).count() as u32
    }
}

#[derive(Default)]
pub struct Column {
    pub values: Vec<Value>,
    /// The values as completions compare them, and as filters do.
    folded: OnceLock<TextList>,
    loose: OnceLock<TextList>,
}

/// Its words with no case or accents, each after a space.
pub fn folded(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_ascii_punctuation());
    let all = String::with_capacity(text.len() + 1);
    words.filter(|word| !word.is_empty()).fold(all, |all, word| all + " " + &fold(word))
}

impl Column {
    pub fn read(snapshot: &Snapshot, kind: ColumnKind) -> Result<Self> {
        // Only a path's letter case matters to its filter.
        let mut builder = Builder { keeps_case: kind == ColumnKind::Folder, ..Builder::default() };
        match kind.facet() {
            Some(facet) => snapshot.facet_values(facet, |document, text| {
                let text = if kind == ColumnKind::Year { text.get(..4).unwrap_or(text) } else { text };
                builder.holders_of(text).push(document);
            })?,
            None => builder.add_places(snapshot, kind == ColumnKind::Name)?,
        }
        if kind == ColumnKind::Tag {
            builder.add_parent_tags();
        }
        for value in &mut builder.values {
            value.holders.sort_unstable();
            value.holders.dedup();
        }
        Ok(Self { values: builder.values, ..Self::default() })
    }

    /// Each value whose [`folded`] form holds `part`, with that form.
    pub fn folded_with<'a>(&'a self, part: &'a str) -> impl Iterator<Item = (&'a Value, &'a str)> {
        let all = self.folded.get_or_init(|| self.values.iter().map(|value| folded(&value.text)).collect());
        all.holding(part).map(|(place, folded)| (&self.values[place], folded))
    }

    /// The documents that have a value as it is wanted.
    pub fn holders(&self, wanted: &Wanted) -> DocumentSet {
        let all = self.loose.get_or_init(|| self.values.iter().map(|value| loose(&value.text)).collect());
        let part = wanted.common_part();
        let is_wanted = wanted.test();
        let found = all.holding(&part).filter(|(_, loose)| is_wanted(loose));
        found.flat_map(|(place, _)| self.values[place].holders.iter().copied()).collect()
    }
}

#[derive(Default)]
struct Builder {
    values: Vec<Value>,
    places: HashMap<String, usize>,
    /// The place that was last asked for. Equal values mostly come in a row.
    last: usize,
    keeps_case: bool,
}

impl Builder {
    fn holders_of(&mut self, text: &str) -> &mut Vec<DocumentId> {
        if self.values.get(self.last).is_none_or(|value| value.text != text) {
            let key = if self.keeps_case { text.to_owned() } else { text.to_lowercase() };
            self.last = *self.places.entry(key).or_insert(self.values.len());
            if self.last == self.values.len() {
                self.values.push(Value { text: text.to_owned(), holders: Vec::new() });
            }
        }
        &mut self.values[self.last].holders
    }

    /// A tag also stands for those below it.
    fn add_parent_tags(&mut self) {
        let nested = self.values.iter().filter(|value| value.text.contains('/'));
        for (tag, holders) in Vec::from_iter(nested.map(|value| (value.text.clone(), value.holders.clone()))) {
            for (end, _) in tag.match_indices('/').filter(|&(end, _)| end > 0) {
                self.holders_of(&tag[..end]).extend(&holders);
            }
        }
    }

    /// Gives each document the folders that it lies in, up to its outermost source.
    fn add_places(&mut self, snapshot: &Snapshot, by_name: bool) -> Result<()> {
        let sources = snapshot.sources()?;
        let sources = HashSet::<&OsStr>::from_iter(sources.iter().map(|source| source.path.as_os_str()));
        let written = if by_name { name_of } else { shown };
        let documents = snapshot.document_paths()?;
        for neighbours in documents.chunk_by(|a, b| folder_of(&a.1) == folder_of(&b.1)) {
            let above = Vec::from_iter(neighbours[0].1.ancestors().skip(1));
            let outermost = above.iter().rposition(|folder| sources.contains(folder.as_os_str()));
            for folder in &above[..outermost.map_or(0, |outermost| outermost + 1)] {
                self.holders_of(&written(folder)).extend(neighbours.iter().map(|(document, _)| *document));
            }
            for (document, path) in neighbours.iter().filter(|(_, path)| by_name || sources.contains(path.as_os_str()))
            {
                self.holders_of(&written(path)).push(*document);
            }
        }
        Ok(())
    }
}

/// As text, which compares far sooner than a path does.
fn folder_of(path: &Path) -> Option<&OsStr> {
    path.parent().map(Path::as_os_str)
}
