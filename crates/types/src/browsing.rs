//! A source as a tree of folders.

use super::DocumentRef;

shared! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum FolderSort {
        Name,
        Date,
        Type,
    }

    pub struct Folder {
        /// The searchable documents in it, at any depth.
        pub documents: u32,
        /// Those that have any, by name.
        pub folders: Vec<Subfolder>,
    }

    pub struct Subfolder {
        pub name: String,
        pub path: String,
        pub documents: u32,
        /// Some of those lie in folders of its own.
        pub has_folders: bool,
    }

    pub struct FolderEntry {
        pub id: DocumentRef,
        pub path: String,
        pub member: Option<String>,
        pub title: String,
        pub authors: Vec<String>,
        pub tags: Vec<String>,
        pub file_type: String,
        /// Seconds since 1970: its own date, or else its file's.
        pub date: i64,
        /// `2024`, `2024-01` or `2024-01-31`. Absent where `date` is only its file's.
        pub own_date: Option<String>,
    }
}
