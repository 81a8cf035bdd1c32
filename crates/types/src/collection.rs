//! What the user keeps: quotes and searches.

use super::{DocumentRef, Filters};

shared! {
    /// A passage that the user collected. It keeps its text when the document changes.
    pub struct Quote {
        pub id: i64,
        pub text: String,
        pub title: String,
        pub path: String,
        /// Where it stands, for people: `p. iv`, `slide 3`.
        pub place: Option<String>,
        pub collection: i64,
        pub member: Option<String>,
        pub note: Option<String>,
        /// Its authors, year, title and place, as far as they are known: `Lu and Kan (2023), Tides, p. 4`.
        pub citation: String,
    }

    pub struct Collection {
        pub id: i64,
        /// The first has none until the user gives it one.
        pub name: Option<String>,
        pub quotes: u32,
    }

    /// What to quote: the selection, or without one the passage in whole sentences.
    pub struct QuoteRequest {
        pub id: DocumentRef,
        /// The index of the passage, or of the one in which the selection starts.
        pub passage: Option<u32>,
        /// The page on which the selection starts.
        pub page: Option<u32>,
        /// With a form feed wherever it goes on to the next page.
        pub selection: Option<String>,
    }

    /// Where a collected quote stands now.
    #[derive(Copy)]
    pub struct QuoteSource {
        pub id: DocumentRef,
        /// The index of the passage in which it starts. Absent where the document no longer has its words.
        pub passage: Option<u32>,
    }

    /// A passage of a document that one of a collection's quotes was taken from.
    #[derive(Copy, Eq)]
    pub struct CollectedPassage {
        pub index: u32,
        pub collection: i64,
    }

    /// How much the user has made of some documents. None of it can be made again from their files.
    #[derive(Default, Copy, Eq)]
    pub struct UserWork {
        pub quotes: u64,
        pub notes: u64,
        /// One for each field of a document.
        pub corrections: u64,
        /// The cells of tables that are confirmed, or marked as not in their document.
        pub decisions: u64,
    }

    pub struct KeptSearch {
        pub id: i64,
        pub query: String,
        pub filters: Filters,
        /// Saved by the user, and not only recent.
        pub saved: bool,
    }

    /// How quotes are to be exported, and what the file says that they are.
    pub struct ExportRequest {
        pub format: ExportFormat,
        pub heading: String,
        /// What found the quotes, and its filters in words.
        pub query: Option<String>,
        pub filters: Option<String>,
        /// Gives each file's whole path, which shows the user's folders to whoever gets the export.
        pub paths: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ExportFormat {
        Markdown,
        Csv,
        Docx,
        /// This and the next two list each document once, for a reference manager.
        Bibtex,
        Ris,
        #[serde(rename = "csl-json")]
        CslJson,
    }
}

impl UserWork {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl std::ops::AddAssign for UserWork {
    fn add_assign(&mut self, other: Self) {
        self.quotes += other.quotes;
        self.notes += other.notes;
        self.corrections += other.corrections;
        self.decisions += other.decisions;
    }
}

impl ExportFormat {
    /// Its name for people, and its files' extension.
    pub fn file_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Markdown => ("Markdown", "md"),
            Self::Csv => ("CSV", "csv"),
            Self::Docx => ("Word", "docx"),
            Self::Bibtex => ("BibTeX", "bib"),
            Self::Ris => ("RIS", "ris"),
            Self::CslJson => ("CSL-JSON", "json"),
        }
    }
}
