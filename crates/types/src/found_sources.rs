//! Folders of other programs that could become sources.

shared! {
    pub struct FoundSource {
        pub kind: FoundSourceKind,
        /// The folder's.
        pub name: String,
        pub path: String,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum FoundSourceKind {
        Zotero,
        Obsidian,
    }
}
