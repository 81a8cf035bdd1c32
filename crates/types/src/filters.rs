//! The filters of a search. A query, the command line, HTTP, MCP and the window all fill this one type.

use serde_json::{Map, Value};
use strum::{IntoStaticStr, VariantArray};

use crate::{Code, Error, Result};

/// Each has one name: `tag:coast` in a query, `--tag` on the command line, and `tag` over HTTP and MCP.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum FilterKind {
    #[strum(serialize = "in")]
    Within,
    Type,
    After,
    Before,
    #[strum(serialize = "from")]
    Sender,
    To,
    Author,
    Title,
    Tag,
    Year,
    Modified,
}

impl FilterKind {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a document needs only one of the values. Of the other kinds, it needs all.
    pub fn is_any_of(self) -> bool {
        matches!(self, Self::Within | Self::Type | Self::Sender)
    }
}

shared! {
    /// A document must match one of the folders, one of the types, one of the senders, and every other value. Letter case
    /// and accents do not matter. Kept searches store this as JSON.
    #[derive(Default, Eq, Hash)]
    #[serde(default, deny_unknown_fields)]
    pub struct Filters {
        /// Absolute paths or names, of folders or files.
        pub within: Vec<String>,
        /// Extensions.
        pub types: Vec<String>,
        /// The document is dated on or after this day: `2024-01-31`, `2024-01` or `2024`.
        #[serde(with = "one_or_many")]
        #[ts(type = "string | null")]
        pub after: Vec<String>,
        /// The document is dated before this day.
        #[serde(with = "one_or_many")]
        #[ts(type = "string | null")]
        pub before: Vec<String>,
        /// Part of the name or address of a mail's sender.
        #[serde(with = "one_or_many")]
        #[ts(type = "string | null")]
        pub sender: Vec<String>,
        /// Part of the name or address of a mail's recipient.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub to: Vec<String>,
        /// Part of an author's name.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub author: Vec<String>,
        /// Part of the title.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub title: Vec<String>,
        /// A whole tag, which also stands for those below it: `coast` finds `coast/north`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub tag: Vec<String>,
        /// Of the document's own date: `2019`, `2020..2024`, `2020..` or `..2024`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub year: Vec<String>,
        /// When the file was last modified: `2024`, `2024-01-31`, or a range such as `2024-01..`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub modified: Vec<String>,
    }
}

impl Filters {
    pub fn values(&self, kind: FilterKind) -> &[String] {
        match kind {
            FilterKind::Within => &self.within,
            FilterKind::Type => &self.types,
            FilterKind::After => &self.after,
            FilterKind::Before => &self.before,
            FilterKind::Sender => &self.sender,
            FilterKind::To => &self.to,
            FilterKind::Author => &self.author,
            FilterKind::Title => &self.title,
            FilterKind::Tag => &self.tag,
            FilterKind::Year => &self.year,
            FilterKind::Modified => &self.modified,
        }
    }

    pub fn values_mut(&mut self, kind: FilterKind) -> &mut Vec<String> {
        match kind {
            FilterKind::Within => &mut self.within,
            FilterKind::Type => &mut self.types,
            FilterKind::After => &mut self.after,
            FilterKind::Before => &mut self.before,
            FilterKind::Sender => &mut self.sender,
            FilterKind::To => &mut self.to,
            FilterKind::Author => &mut self.author,
            FilterKind::Title => &mut self.title,
            FilterKind::Tag => &mut self.tag,
            FilterKind::Year => &mut self.year,
            FilterKind::Modified => &mut self.modified,
        }
    }

    /// The kinds that have a value.
    pub fn kinds(&self) -> impl Iterator<Item = FilterKind> {
        FilterKind::all().filter(|&kind| !self.values(kind).is_empty())
    }

    /// Adds the other's values to those of the same kind.
    pub fn merge(&mut self, mut other: Self) {
        for kind in FilterKind::all() {
            self.values_mut(kind).append(other.values_mut(kind));
        }
    }

    /// Removes from a request's JSON the fields that are named like filters, and returns them.
    pub fn take_from(fields: &mut Map<String, Value>) -> Result<Self> {
        let mut filters = Self::default();
        for kind in FilterKind::all() {
            let Some(value) = fields.remove(kind.name()) else { continue };
            let wrong = || Error::new(Code::Usage, format!("`{}` must be a string or a list of strings.", kind.name()));
            *filters.values_mut(kind) = strings(value).ok_or_else(wrong)?;
        }
        Ok(filters)
    }
}

/// Reads null, one value or a list of values. A number counts as its digits, since years are often sent so.
fn strings(value: Value) -> Option<Vec<String>> {
    let string = |value: Value| match value {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    match value {
        Value::Null => Some(Vec::new()),
        Value::Array(values) => values.into_iter().map(string).collect(),
        one => Some(vec![string(one)?]),
    }
}

/// In JSON, no value is null and one value is a string.
mod one_or_many {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(values: &[String], serializer: S) -> Result<S::Ok, S::Error> {
        if values.len() > 1 { values.serialize(serializer) } else { values.first().serialize(serializer) }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        super::strings(Deserialize::deserialize(deserializer)?).ok_or_else(|| Error::custom("expected a string"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_kept_search_is_written_as_it_was_read() {
        let stored = json!({ "within": ["/a"], "types": [], "after": "2024", "before": null, "sender": null });
        let filters: Filters = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(Vec::from_iter(filters.kinds()), [FilterKind::Within, FilterKind::After]);
        assert_eq!(json!(filters), stored);
    }

    #[test]
    fn a_request_gives_filters_by_name_as_a_string_a_number_or_a_list() {
        let mut request = json!({ "query": "sail", "in": "/a", "year": 2019, "tag": ["x", "y"], "from": null });
        let filters = Filters::take_from(request.as_object_mut().unwrap()).unwrap();
        assert_eq!(request, json!({ "query": "sail" }));
        let values = [filters.within, filters.year, filters.tag, filters.sender];
        assert_eq!(json!(values), json!([["/a"], ["2019"], ["x", "y"], []]));
        assert!(Filters::take_from(json!({ "tag": true }).as_object_mut().unwrap()).unwrap_err().is(Code::Usage));
    }
}
