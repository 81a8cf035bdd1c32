//! The values that filters can take, with their counts.

shared! {
    /// The commonest values come first, but the latest years. Types, years and folders are counted as if none of their
    /// kind were chosen, so that another can be.
    pub struct Facets {
        /// Only documents that hold a word of the query are counted. Otherwise all that pass its filters are.
        pub by_words: bool,
        pub types: Vec<FacetCount>,
        pub authors: Vec<FacetCount>,
        pub years: Vec<FacetCount>,
        pub tags: Vec<FacetCount>,
        /// By their paths: the sources, and the folders in those, in a chosen folder, or in one on the way to it.
        pub sources: Vec<FacetCount>,
        pub folders: Vec<FacetCount>,
    }

    pub struct FacetCount {
        pub value: String,
        pub documents: u32,
    }

    /// A value for the filter that a query ends in.
    pub struct Completion {
        pub value: String,
        /// How many of the whole library have it.
        pub documents: u32,
        /// The query with it.
        pub query: String,
    }
}
