//! All that a library shows of itself, in a form in which two libraries can be compared.

use std::collections::BTreeMap;

use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use crate::Kindred;
use crate::answers::{list, number};

/// Between them, they match every paragraph of `texts::prose`.
const QUERIES: [&str; 3] = ["harbour master copper lanterns", "tired clerk sold flags", "the"];
/// A text's vector differs in its last bits with the batch that it is in.
const TOLERANCE: f64 = 0.005;

pub struct Contents {
    counts: Value,
    problems: Vec<String>,
    /// Each with its place, and whether it has a vector.
    passages: Vec<String>,
    /// The documents of each file, in their order.
    members: Vec<String>,
    /// The score of each document for each query, with the places where the document lies.
    scores: BTreeMap<String, f64>,
}

impl Contents {
    pub fn of(kindred: &Kindred) -> Self {
        Self::of_library(kindred, "library/library.db")
    }

    /// Of a new library of the folder of documents, for a `Kindred::with_tiny_model`.
    pub fn of_fresh_library(kindred: &Kindred) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("fresh.db").into_os_string().into_string().unwrap();
        kindred.run(&["add", "documents", "--model", "./tiny", "--library", &library]);
        Self::of_library(kindred, &library)
    }

    fn of_library(kindred: &Kindred, library: &str) -> Self {
        let status = kindred.json(&["status", "--library", library]);
        let counts = ["documents", "passages", "pending", "unread", "left_out", "words_only_files"]
            .map(|name| json!([name, status[name]]));
        let describe = |problem: &Value| json!([problem["path"], problem["member"], problem["code"]]).to_string();
        let mut problems: Vec<String> = list(&status["problems"]).iter().map(describe).collect();
        problems.sort();

        let describe = |passage: &Value| {
            let facts =
                ["path", "copies", "member", "index", "title", "line", "heading", "text"].map(|name| &passage[name]);
            json!([facts, passage["vector"].is_null()]).to_string()
        };
        let mut passages: Vec<String> =
            kindred.run(&["export", "--library", library]).json_lines().iter().map(describe).collect();
        passages.sort();
        let in_order = "SELECT format('%s %s', path, member) FROM files JOIN documents d USING (content_id)
                        ORDER BY path, branch, position, d.id";
        let file = Connection::open_with_flags(kindred.path(library), OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        let members =
            file.prepare(in_order).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();

        let mut scores = BTreeMap::new();
        for (query, mode) in QUERIES.map(|query| (query, "words")).into_iter().chain([(QUERIES[0], "meaning")]) {
            let results = kindred.search(query, &["--mode", mode, "--limit", "1000", "--library", library]);
            for hit in list(&results["results"]) {
                let mut paths: Vec<String> =
                    list(&hit["copies"]).iter().chain([&hit["path"]]).map(|path| kindred.name(path)).collect();
                paths.sort();
                scores.insert(format!("{query:?} by {mode}: {paths:?} {}", hit["member"]), number(&hit["score"]));
            }
        }
        Self { counts: counts.to_vec().into(), problems, passages, members, scores }
    }

    #[track_caller]
    pub fn assert_equal(&self, expected: &Self) {
        assert_eq!(self.counts, expected.counts);
        assert_eq!(self.problems, expected.problems);
        assert_eq!(self.members, expected.members);
        assert_eq!(self.passages.iter().zip(&expected.passages).find(|(own, expected)| own != expected), None);
        assert!(!expected.scores.is_empty());
        assert_eq!(Vec::from_iter(self.scores.keys()), Vec::from_iter(expected.scores.keys()));
        for ((hit, score), expected) in self.scores.iter().zip(expected.scores.values()) {
            assert!((score - expected).abs() < TOLERANCE, "{hit} scores {score}, not {expected}");
        }
    }
}
