//! Embedding servers, and the sources whose text never goes to one.

use std::path::PathBuf;

use kindred_types::SourceId;

use crate::types::{NewRemote, Remote};
use crate::{Code, Error, Library, Result};

impl Library {
    /// As they were last seen. None is contacted.
    pub fn remotes(&self) -> Result<Vec<Remote>> {
        Ok(self.read(kindred_remote::ListedRemote::all)?.into_iter().map(Remote::from).collect())
    }

    /// Adds a server if it gives the library's own vectors. From then on indexing sends passages' text to it, which the
    /// host must have told the user.
    pub async fn add_remote(&self, new: NewRemote) -> Result<Remote> {
        kindred_remote::add_remote(&self.models, new).await
    }

    /// Also deletes its key from the keychain.
    pub fn remove_remote(&self, url: &str) -> Result<()> {
        kindred_remote::remove_remote(&self.models.database, url)
    }

    /// Adds sources as `add_sources` does, marked before any of their text is read.
    pub fn add_local_only_sources(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        self.add_sources_marked(paths, true)
    }

    /// Marks a source, with those inside it, as one whose text never leaves this computer, or lifts that.
    pub fn set_local_only(&self, source: i64, local_only: bool) -> Result<()> {
        self.write(|library| {
            let path = crate::sources::source(library, source)?.path;
            library.set_local_only(SourceId(source), local_only)?;
            if !local_only && library.local_only_sources()?.contains(&SourceId(source)) {
                let cause = "lies inside another source that never leaves this computer. Lift the mark of that one";
                return Err(Error::new(Code::Usage, format!("{} {cause}.", path.display())));
            }
            Ok(())
        })
    }
}
