//! The state of a library and of the work on it.

use super::{MissingModel, ModelOffer, OptionalModel, Problem, Remote};
use crate::Error;

shared! {
    /// Everything that the window's frame shows.
    #[derive(Default)]
    pub struct Overview {
        /// The library file.
        pub library: String,
        /// Why that file is not safe where it is.
        pub library_warning: Option<String>,
        pub counts: Counts,
        pub sources: Vec<Source>,
        pub model: ModelState,
        pub activity: Activity,
        /// The largest 200 of `counts.words_only_files`.
        pub words_only: Vec<WordsOnly>,
        pub unlocked: Vec<Unlocked>,
        pub remotes: Vec<Remote>,
        /// Changes whenever the files, their text or their vectors have.
        pub revision: String,
    }

    #[derive(Default, Copy)]
    pub struct Counts {
        /// Documents that are searchable.
        pub documents: u64,
        pub passages: u64,
        /// Passages that await a vector. They are already found by their words.
        pub pending: u64,
        /// Files that were seen and await reading.
        pub unread: u64,
        /// Files and members with a problem.
        #[serde(rename = "problem_count")]
        pub problems: u64,
        /// Those of them that are pictures with no text, about which there is nothing to do.
        pub textless_pictures: u64,
        /// Those of them that are scans, and only wait for their turn at OCR.
        pub waiting_scans: u64,
        /// Files and folders that a rule leaves out.
        pub left_out: u64,
        /// Files of which only the start is embedded.
        pub words_only_files: u64,
    }

    /// A long log, table or program of which only the start is found by meaning. `embed_all` has the rest embedded.
    pub struct WordsOnly {
        pub file: i64,
        pub path: String,
        /// Those that are found by words only, of `total`.
        pub passages: u64,
        pub total: u64,
    }

    /// A file whose text was read with a password, and is in the library. It is private until `lock` forgets that text.
    pub struct Unlocked {
        pub file: i64,
        pub path: String,
    }

    pub struct Source {
        pub id: i64,
        pub path: String,
        pub name: String,
        pub is_folder: bool,
        pub documents: u64,
        /// Missing or suddenly empty. Its documents stay searchable.
        pub offline: bool,
        /// Why it is rescanned now and then instead of watched.
        pub unwatched: Option<String>,
        /// Patterns in the syntax of `.gitignore`.
        pub exclusions: Vec<String>,
        /// It is private: no embedding server, assistant or other program gets its text.
        pub local_only: bool,
    }

    #[derive(Default)]
    pub struct ModelState {
        pub name: String,
        /// Whether its file is here. Without it, search goes by words alone.
        pub ready: bool,
        /// What `fetch_model` would download, where that is known.
        pub download_bytes: Option<u64>,
        /// `CPU` or the name of a GPU: where passages were last embedded.
        pub device: String,
        /// Why a GPU that is there is not used.
        pub fallback: Option<String>,
        /// The model that the library is being re-embedded for.
        pub switching_to: Option<String>,
        /// What `fetch_missing` would download: the model, the reranker or both.
        pub missing: Vec<MissingModel>,
        pub offer: Option<ModelOffer>,
        /// The answer model, and a better reranker than the one that is here.
        pub optional: Vec<OptionalModel>,
    }

    /// What this process is doing for the library.
    #[derive(Default)]
    pub struct Activity {
        pub download: Option<Download>,
        pub reading: Option<Reading>,
        pub embedding: Option<Embedding>,
        /// Reading scans and pictures with OCR.
        pub recognising: Option<Reading>,
        pub finding_duplicates: Option<Documents>,
        pub laying_out_map: Option<Documents>,
        pub paused: Option<Pause>,
        /// What stopped the work. `resume` tries again.
        pub error: Option<Error>,
    }

    pub struct Download {
        pub name: String,
        pub done_bytes: u64,
        pub total_bytes: Option<u64>,
    }

    /// Progress in files. `total` is 0 while the folders are being listed.
    #[derive(Default)]
    pub struct Reading {
        pub done: u64,
        pub total: u64,
        pub file: String,
    }

    /// Progress in documents.
    pub struct Documents {
        pub done: u64,
        pub total: u64,
    }

    /// Progress in passages.
    #[derive(Default)]
    pub struct Embedding {
        pub done: u64,
        pub total: u64,
        /// From the speed of this run. Absent until that is known.
        pub seconds_left: Option<u64>,
        /// The disk space that the remaining vectors will take.
        pub bytes_needed: u64,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Pause {
        User,
        Battery,
    }

    /// What `kindred status` prints.
    pub struct Status {
        #[serde(flatten)]
        pub counts: Counts,
        pub library: String,
        pub library_warning: Option<String>,
        pub model: String,
        pub model_ready: bool,
        pub switching_to: Option<String>,
        pub device: String,
        pub device_fallback: Option<String>,
        pub offer: Option<ModelOffer>,
        /// When a source was last scanned, in UTC: `2024-01-31T09:30:00Z`.
        pub last_synced: Option<String>,
        pub sources: Vec<Source>,
        pub problems: Vec<Problem>,
        pub words_only: Vec<WordsOnly>,
        pub unlocked: Vec<Unlocked>,
        pub remotes: Vec<Remote>,
    }

    /// What one run of indexing did.
    #[derive(Default, Copy)]
    pub struct Report {
        pub indexed: u64,
        pub unchanged: u64,
        pub removed: u64,
        pub problems: u64,
        pub passages_embedded: u64,
    }

    /// The library files that the window has had open.
    pub struct Libraries {
        pub current: String,
        /// The others, latest first.
        pub recent: Vec<String>,
    }
}
