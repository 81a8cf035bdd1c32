//! What describes a document, and the user's corrections to that.

shared! {
    #[derive(Default)]
    pub struct Details {
        pub authors: Vec<String>,
        /// The document's own: `2024`, `2024-01` or `2024-01-31`. A mail's is when it was sent.
        pub date: Option<String>,
        pub year: Option<i32>,
        pub tags: Vec<String>,
        /// The journal, conference or book that it is part of.
        pub venue: Option<String>,
        pub doi: Option<String>,
        pub arxiv: Option<String>,
        pub isbn: Option<String>,
        /// What the user has corrected, of `author`, `date`, `doi`, `tag`, `title` and `venue`.
        pub corrected: Vec<String>,
    }

    /// What is absent stays as it is. An empty text or list says that the document has none.
    #[derive(Default)]
    pub struct Correction {
        pub title: Option<String>,
        pub authors: Option<Vec<String>>,
        pub date: Option<String>,
        pub tags: Option<Vec<String>>,
        pub venue: Option<String>,
        pub doi: Option<String>,
    }
}
