//! Puts the folders and documents of a folder in order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use alphanumeric_sort::compare_str;
use kindred_store::{FolderEntry, ListedEntry, Snapshot};
use kindred_types::paths::name_of;
use kindred_types::{DocumentRef, FolderSort, Result};
use rayon::prelude::*;

use crate::column::folded;
use crate::index::Index;

/// As the store gives them, in the order of a listing's names.
pub fn subfolders(snapshot: &Snapshot, folder: &Path) -> Result<Vec<(PathBuf, u32, bool)>> {
    let mut named = Vec::from_iter(
        snapshot.subfolders(folder)?.into_iter().map(|subfolder| (folded(&name_of(&subfolder.0)), subfolder)),
    );
    named.sort_by(|a, b| compare_str(&a.0, &b.0));
    Ok(named.into_iter().map(|(_, subfolder)| subfolder).collect())
}

impl Index<'_> {
    /// At any depth. A file goes by its name and a member by its title, with numbers in the order of their values.
    pub fn listing(&self, folder: PathBuf, sort: FolderSort, descending: bool) -> Result<Arc<Vec<DocumentRef>>> {
        let key = (self.generation, folder.clone(), sort, descending);
        self.cache.listing.get_or(key, || sorted(self.snapshot, &folder, sort, descending))
    }
}

fn sorted(snapshot: &Snapshot, folder: &Path, sort: FolderSort, descending: bool) -> Result<Vec<DocumentRef>> {
    let by_date = sort == FolderSort::Date;
    let entries = snapshot.entries_below(folder, by_date)?;
    let keyed = entries.par_iter().map(|listed| {
        let ListedEntry { entry, member, .. } = listed;
        let name = member.as_deref().map_or_else(|| folded(&name_of(&entry.path)), folded);
        (name, by_date.then(|| entry.dates.sort_key()), listed)
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.par_sort_unstable_by(|(a_name, a_date, a), (b_name, b_date, b)| {
        let order = match sort {
            FolderSort::Name => compare_str(a_name, b_name),
            FolderSort::Date => a_date.cmp(b_date),
            FolderSort::Type => a.entry.file_type.cmp(&b.entry.file_type),
        };
        let order = if descending { order.reverse() } else { order };
        order.then_with(|| compare_str(a_name, b_name)).then_with(|| a.place().cmp(&b.place()))
    });
    let id = |entry: &FolderEntry| DocumentRef { file: entry.file.0, document: entry.document.0 };
    Ok(keyed.iter().map(|(.., listed)| id(&listed.entry)).collect())
}
