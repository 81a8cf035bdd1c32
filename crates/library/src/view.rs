//! The library as another program sees it.

use std::path::Path;

use kindred_store::{Bounds, Snapshot};

use crate::{Code, Error, Library, Result};

impl Library {
    /// A library that holds only what is within `bounds`, and refuses to be written. Its answers are those of a library
    /// to which the rest was never added. It follows this one as that changes, and shares its loaded models.
    pub fn view(&self, bounds: Bounds) -> Result<Self> {
        self.read(|snapshot| bounds.within.iter().try_for_each(|path| check_root(snapshot, path, &bounds)))?;
        let database = self.database.narrowed(bounds);
        Ok(Self::assemble(&self.host, self.warning.clone(), database, self.models.clone(), self.indexer.clone()))
    }
}

/// Refuses a path at which a view could only be empty, so that the user learns why.
fn check_root(snapshot: &Snapshot, path: &Path, bounds: &Bounds) -> Result<()> {
    let holder = snapshot.sources()?.into_iter().rfind(|source| path.starts_with(&source.path));
    let Some(holder) = holder.filter(|source| path.exists() || source.offline || !source.path.exists()) else {
        return Err(Error::new(Code::NotFound, format!("{} is in no source of this library.", path.display())));
    };
    if !bounds.include_private && snapshot.local_only_sources()?.contains(&holder.id) {
        let next = "Add --include-private to give it out all the same";
        return Err(Error::new(Code::Usage, format!("{} never leaves this computer. {next}.", path.display())));
    }
    Ok(())
}
