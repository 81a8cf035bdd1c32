//! An open library, with the services that work on it.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kindred_answers::Tables;
use kindred_indexing::Indexer;
use kindred_inference::LibraryModels;
use kindred_models::Folder;
use kindred_quotes::Quotes;
use kindred_reader::Reader;
use kindred_search::Searcher;
use kindred_similarity::Similarity;
use kindred_store::{Change, Database, Snapshot};

use crate::{Host, Result};

/// A handle to an open library. Clones share it.
#[derive(Clone)]
pub struct Library(Arc<Services>);

pub struct Services {
    pub(crate) host: Host,
    pub(crate) warning: Option<String>,
    pub(crate) database: Database,
    pub(crate) models: LibraryModels,
    pub(crate) indexer: Indexer,
    pub(crate) searcher: Arc<Searcher>,
    pub(crate) similarity: Similarity,
    pub reader: Reader,
    pub quotes: Quotes,
    pub tables: Tables,
    /// A query was in another language than English since the library was opened.
    pub(crate) had_foreign_query: AtomicBool,
}

impl Deref for Library {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.0
    }
}

impl Library {
    /// `KINDRED_LIBRARY`, if it is set.
    pub fn path_from_env() -> Option<PathBuf> {
        std::env::var_os("KINDRED_LIBRARY").filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    pub fn default_path() -> PathBuf {
        Folder::data_folder().join("library.db")
    }

    /// Opens the library at `path`, or creates an empty one there.
    pub fn open(host: &Host, path: &Path) -> Result<Self> {
        let database = Database::open(path, kindred_indexing::journal_for(path))?;
        let models = LibraryModels::new(database.clone(), host.inference());
        let indexer = Indexer::new(database.clone(), models.clone(), host.launcher(), host.reporter.clone());
        indexer.update_word_index()?;
        let warning = kindred_indexing::library_warning(database.path(), database.store.journal());
        Ok(Self::assemble(host, warning, database, models, indexer))
    }

    /// Searches get a cache of their own, since it holds what this `database` shows.
    pub(crate) fn assemble(
        host: &Host,
        warning: Option<String>,
        database: Database,
        models: LibraryModels,
        indexer: Indexer,
    ) -> Self {
        let searcher = Arc::new(Searcher::new(database.clone(), models.clone()));
        Self(Arc::new(Services {
            host: host.clone(),
            warning,
            tables: Tables::new(database.clone(), searcher.clone(), models.clone()),
            searcher,
            similarity: Similarity {
                database: database.clone(),
                models: models.clone(),
                launcher: host.launcher(),
                reporter: host.reporter.clone(),
            },
            reader: Reader::new(database.clone(), host.launcher(), kindred_indexing::is_online_only),
            quotes: Quotes::new(database.clone()),
            had_foreign_query: AtomicBool::default(),
            database,
            models,
            indexer,
        }))
    }

    pub fn path(&self) -> &Path {
        self.database.path()
    }

    /// Why the library's file is not safe where it is, if it is not.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        self.database.read(look)
    }

    pub(crate) fn write<T>(&self, edit: impl FnOnce(&Change) -> Result<T>) -> Result<T> {
        self.database.write(edit)
    }
}
