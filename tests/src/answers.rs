//! Reads the JSON that the programs answer with.

use serde_json::Value;

/// What one run of indexing did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Report {
    pub indexed: u64,
    pub unchanged: u64,
    pub removed: u64,
    pub problems: u64,
    pub embedded: u64,
}

impl From<Value> for Report {
    fn from(report: Value) -> Self {
        Self {
            indexed: count(&report["indexed"]),
            unchanged: count(&report["unchanged"]),
            removed: count(&report["removed"]),
            problems: count(&report["problems"]),
            embedded: count(&report["passages_embedded"]),
        }
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[track_caller]
pub fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no count"))
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// Asserts that a text holds another, and shows both where it does not.
#[track_caller]
pub fn assert_holds(whole: &str, part: &str) {
    assert!(whole.contains(part), "{part:?} is not in {whole:?}");
}

#[track_caller]
pub fn assert_lacks(whole: &str, part: &str) {
    assert!(!whole.contains(part), "{part:?} is in {whole:?}");
}
