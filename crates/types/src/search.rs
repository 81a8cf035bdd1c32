//! Queries and their results.

use crate::part::PageUnit;
use crate::{Features, Filters};

shared! {
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct SearchRequest {
        /// With no words, the documents that pass the filters are listed, newest first.
        pub query: String,
        /// How many documents to return. 10 if absent.
        pub limit: Option<u32>,
        pub mode: Mode,
        pub filters: Filters,
        /// The user is still typing, so the last word counts as a prefix.
        pub typing: bool,
        pub rerank: Rerank,
        /// Gives the parts of each score, and builds each snippet around the sentence that carries the meaning. It is
        /// slow, and keeps the order.
        pub explain: bool,
        /// Gives a question's best hits a short answer, if the answer model is installed.
        #[ts(as = "Option<bool>", optional)]
        pub answer: bool,
        /// The most passages of each hit. 5 if absent.
        #[ts(optional)]
        pub passages: Option<u32>,
        /// The mails of a thread are one hit: the best of them.
        #[ts(as = "Option<bool>", optional)]
        pub threads: bool,
        #[ts(as = "Option<Sort>", optional)]
        pub sort: Sort,
        /// Hits to find more like. Where there are any of these or of `unlike`, nothing is reranked.
        #[ts(as = "Option<Vec<Mark>>", optional)]
        pub like: Vec<Mark>,
        /// Hits that are left out, and whose like ranks lower.
        #[ts(as = "Option<Vec<Mark>>", optional)]
        pub unlike: Vec<Mark>,
    }

    /// Whether a reranker orders the top passages.
    #[derive(Default, Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Rerank {
        #[default]
        Off,
        /// If the reranker is installed and reads the language of the hits.
        Auto,
        /// As `Auto`, with a notice that says why if it did not.
        On,
    }

    /// How far a search has come. Each stage has all the hits.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum Stage {
        /// By words alone, while the model loads.
        Words,
        /// By words and meaning.
        Blended,
        /// In their final order, which is the reranker's if one is used.
        Ordered,
        /// With their short answers, and their snippets explained, if the request asks for that.
        Final,
    }

    /// A document of the library, as a hit names it.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Mark {
        pub path: String,
        pub member: Option<String>,
        /// The index of a passage. If absent, the one that is nearest to the query.
        pub passage: Option<u32>,
    }

    #[derive(Default, Copy, Eq, strum::VariantNames, strum::IntoStaticStr)]
    #[serde(rename_all = "lowercase")]
    #[strum(serialize_all = "lowercase")]
    pub enum Mode {
        #[default]
        Hybrid,
        Meaning,
        Words,
    }

    #[derive(Default, Copy, Eq, strum::VariantNames)]
    #[serde(rename_all = "lowercase")]
    #[strum(serialize_all = "lowercase")]
    pub enum Sort {
        #[default]
        Relevance,
        /// Newest first, of all that hold the words and those that are nearest by meaning. Weak hits come last.
        Date,
    }

    #[derive(Default)]
    pub struct Results {
        /// One for each document, best first.
        pub results: Vec<Hit>,
        /// Whether a larger limit would give more.
        pub more: bool,
        /// How many documents in scope match by words. 0 means that every hit is by meaning alone. Absent in
        /// `meaning` mode and with no query.
        pub word_matches: Option<u64>,
        /// How many documents pass, where there are no words to rank them by.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub listed: Option<u64>,
        /// How many files in scope are not searched, because they are unread or have a problem.
        pub unsearched: u64,
        /// The query with its unknown words replaced by near ones from the library.
        pub suggestion: Option<String>,
        /// The suggestion again, if its words were searched as well.
        #[ts(optional = nullable)]
        pub corrected: Option<String>,
        /// The query is an English question that a few words can answer.
        #[serde(default)]
        #[ts(as = "Option<bool>", optional)]
        pub is_question: bool,
        /// Why the search did less than was asked, such as a missing model.
        pub notice: Option<String>,
    }

    /// A document, as found in one file.
    #[derive(Copy, Eq)]
    pub struct DocumentRef {
        pub file: i64,
        pub document: i64,
    }

    pub struct Hit {
        pub id: DocumentRef,
        pub path: String,
        /// Its place inside the file: a message, an attachment, an entry of a ZIP.
        pub member: Option<String>,
        /// The document's own title, or else its name.
        pub title: String,
        /// The extension, in lower case.
        pub file_type: String,
        /// The date by which it is filtered and sorted, in seconds since 1970: its own, or else its file's.
        pub date: i64,
        /// When its file was last modified, in seconds since 1970.
        pub modified: i64,
        pub sender: Option<String>,
        pub authors: Vec<String>,
        pub tags: Vec<String>,
        /// Of the document's own date.
        pub year: Option<i32>,
        /// That date: `2024`, `2024-01` or `2024-01-31`. Absent where `date` is only its file's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub own_date: Option<String>,
        /// Its best passage's, or that of a later hit where a promise has put it before a better one.
        pub score: f32,
        /// A few words of its first passage that answer the question, letter for letter.
        #[serde(default)]
        #[ts(optional = nullable)]
        pub answer: Option<String>,
        /// It or a later hit holds a word of the query, or is a good match by meaning. The rest are only the nearest.
        #[serde(default)]
        pub is_match: bool,
        /// It holds none of the query's words, and is far by meaning or in a language that the model cannot read.
        pub weak: bool,
        pub offline: bool,
        /// How many mails its thread has, where the request has `threads` and it is not alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub messages: Option<u32>,
        /// The other paths of identical files.
        pub copies: Vec<String>,
        /// Best first.
        pub passages: Vec<PassageHit>,
    }

    pub struct PassageHit {
        /// Its position in the document, from 0.
        pub index: u32,
        pub text: String,
        #[serde(flatten)]
        pub place: Place,
        /// A few lines of it, around the reason why it matched.
        pub snippet: Vec<Span>,
        /// In a search for similar documents, the passage of the subject that this one matches.
        pub like: Option<String>,
        /// Only where the request has `explain`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub explanation: Option<Score>,
    }

    /// A passage's score is the sum of its `parts`. Each is one of its `features` times a weight.
    #[derive(Default, Copy)]
    pub struct Score {
        #[serde(flatten)]
        pub parts: Features,
        pub features: Features,
        /// What `words` and `meaning` were made from.
        pub bm25: f32,
        pub cosine: Option<f32>,
    }

    #[derive(Default)]
    pub struct Place {
        /// The page or slide, from 1.
        pub page: Option<u32>,
        /// The page's number as printed, where that differs: `iv`.
        pub page_label: Option<String>,
        /// The sheet or chapter.
        pub section: Option<String>,
        pub heading: Option<String>,
        pub line: Option<u32>,
    }

    /// A run of text. Joined, the spans give the text back.
    #[derive(Default)]
    pub struct Span {
        pub text: String,
        /// It is a word of the query.
        pub word: bool,
        /// It lies in the sentence that carries the query's meaning.
        pub meaning: bool,
        /// It lies in the hit's short answer.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub answer: bool,
    }
}

impl Place {
    /// For people: `p. iv`, `slide 3`, `line 20`.
    pub fn describe(&self, unit: PageUnit) -> Option<String> {
        let page = self.page.map(|page| match unit {
            PageUnit::Slide => format!("slide {page}"),
            PageUnit::Page => format!("p. {}", self.page_label.clone().unwrap_or(page.to_string())),
        });
        page.or(self.section.clone()).or(self.line.map(|line| format!("line {line}"))).or(self.heading.clone())
    }
}
