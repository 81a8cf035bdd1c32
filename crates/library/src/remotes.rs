//! Embedding servers, and the sources whose text never goes to one.

use kindred_types::SourceId;

use crate::types::{NewRemote, Remote};
use crate::{Code, Error, Library, Result};

impl Library {
    /// The servers with their last known state. None is contacted.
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

    /// Marks a source, with those inside it, as one whose text never leaves this computer, or lifts that.
    pub fn set_local_only(&self, source: i64, local_only: bool) -> Result<()> {
        let path = self.read(|snapshot| crate::sources::source(snapshot, source))?.path;
        self.write(|change| {
            change.set_local_only(SourceId(source), local_only)?;
            if !local_only && change.local_only_sources()?.contains(&SourceId(source)) {
                let cause = "lies inside another source that never leaves this computer. Lift the mark of that one";
                return Err(Error::new(Code::Usage, format!("{} {cause}.", path.display())));
            }
            if !local_only {
                change.forget_private_place(&path)?;
            }
            Ok(())
        })?;
        self.indexer.note_private_place(&path)
    }
}
