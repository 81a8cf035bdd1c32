//! Documents as queries: similar ones, duplicates, a comparison, and the map.

use super::{DocumentRef, Span};

shared! {
    /// Text that is set against the library, or against other text.
    #[serde(tag = "kind", rename_all = "lowercase")]
    pub enum Subject {
        /// A document of the library, or one passage of it.
        Document { id: DocumentRef, passage: Option<u32> },
        /// A file, in the library or not. It is read, and not added.
        File { path: std::path::PathBuf },
        Text { text: String },
    }

    pub struct Comparison {
        pub a_title: String,
        pub b_title: String,
        /// In the order of B. A removed paragraph follows the one that came before it in A.
        pub pairs: Vec<Pair>,
        /// Why the comparison did less than it could, such as a damaged file or a missing model.
        pub notice: Option<String>,
    }

    pub struct Pair {
        pub a: Option<String>,
        pub b: Option<String>,
        pub change: Change,
        /// It stands elsewhere among the paragraphs that both have.
        pub moved: bool,
        /// Of an edited pair, the two texts with `word` set on what differs. Otherwise empty.
        pub a_spans: Vec<Span>,
        pub b_spans: Vec<Span>,
        pub a_page: Option<u32>,
        pub b_page: Option<u32>,
        /// Which paragraph of A it is, from 0.
        #[serde(skip)]
        pub a_index: Option<usize>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ComparisonFormat {
        Html,
        /// With tracked changes.
        Docx,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Change {
        Same,
        Edited,
        Added,
        Removed,
    }

    pub struct Duplicates {
        /// Largest first.
        pub groups: Vec<DuplicateGroup>,
    }

    pub struct DuplicateGroup {
        /// Those of `files`, in the same order.
        pub paths: Vec<String>,
        /// All have the same bytes.
        pub identical: bool,
        /// They are different documents from one template, so none is the newest. A group that is neither identical nor
        /// alike holds the versions of one document.
        pub alike: bool,
        /// Newest first, or by path where they are alike.
        pub files: Vec<Duplicate>,
    }

    pub struct Duplicate {
        pub id: DocumentRef,
        pub path: String,
        pub member: Option<String>,
        pub title: String,
        pub file_type: String,
        /// Seconds since 1970.
        pub date: i64,
        pub newest: bool,
    }

    /// The documents that have vectors, laid out so that near ones mean much the same.
    #[derive(Default)]
    pub struct LibraryMap {
        pub points: Vec<MapPoint>,
        /// Largest first.
        pub clusters: Vec<Cluster>,
    }

    pub struct MapPoint {
        pub id: DocumentRef,
        /// Both from 0 to 1.
        pub x: f32,
        pub y: f32,
        pub cluster: u32,
        pub source: i64,
        pub file_type: String,
        pub title: String,
    }

    pub struct Cluster {
        pub id: u32,
        /// The words that set it apart, most telling first.
        pub words: Vec<String>,
        pub count: u64,
        /// Where its label goes.
        pub x: f32,
        pub y: f32,
    }
}
