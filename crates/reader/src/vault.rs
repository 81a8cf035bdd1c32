//! The files among which a note's links are resolved, by Obsidian's rules. A link is looked up here, and never on disk.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use kindred_extract::obsidian_root;
use kindred_store::Snapshot;
use kindred_types::{DocumentRef, Field, Result};
use unicode_normalization::UnicodeNormalization;

pub struct Vault {
    pub root: PathBuf,
    /// Elsewhere a link is first of all a relative path, as on the web.
    is_obsidian: bool,
    /// By the ids of their files, each with its path below the root as a `key`.
    files: HashMap<i64, (DocumentRef, String)>,
    by_name: HashMap<String, Vec<i64>>,
    by_alias: HashMap<String, Vec<i64>>,
}

impl Vault {
    /// Obsidian's vault that holds a note, or else its source.
    pub fn around(snapshot: &Snapshot, note: &Path) -> Result<Self> {
        let source = snapshot.sources()?.into_iter().find(|source| source.is_folder && note.starts_with(&source.path));
        let obsidian = obsidian_root(note);
        let root = obsidian.or(source.as_ref().map(|source| &*source.path)).or(note.parent()).unwrap_or(note);
        let mut files = HashMap::new();
        let mut by_name = HashMap::new();
        let mut by_alias = HashMap::new();
        let list =
            |names: &mut HashMap<String, Vec<i64>>, name: String, file| names.entry(name).or_default().push(file);
        for (file, document, path) in snapshot.documents_below(root)? {
            let path = key(&path.strip_prefix(root).unwrap_or(&path).to_string_lossy().replace(MAIN_SEPARATOR, "/"));
            list(&mut by_name, last_step(&path).to_owned(), file.0);
            files.insert(file.0, (DocumentRef { file: file.0, document: document.0 }, path));
        }
        for (file, alias) in snapshot.values_below(root, Field::Alias)? {
            list(&mut by_alias, key(&alias), file.0);
        }
        Ok(Self { root: root.to_owned(), is_obsidian: obsidian.is_some(), files, by_name, by_alias })
    }

    pub fn document(&self, file: i64) -> Option<DocumentRef> {
        self.files.get(&file).map(|(id, _)| *id)
    }

    /// Where a link in the file `from` leads: by its path, else by the end of a path, else by an alias. Of several, the
    /// one in the link's own folder wins, and then the one nearest to the root.
    pub fn resolve(&self, from: i64, target: &str) -> Option<DocumentRef> {
        let name = key(target.split('#').next()?);
        if name.is_empty() {
            return self.document(from);
        }
        let from_path = &self.files.get(&from)?.1;
        let folder = &from_path[..from_path.len() - last_step(from_path).len()];
        let listed =
            |files: Option<&Vec<i64>>| Vec::from_iter(files.into_iter().flatten().filter_map(|id| self.files.get(id)));
        let nearness = |file: &&(DocumentRef, String)| (!file.1.starts_with(folder), file.1.len(), file.0.file);
        let by_path = |name: &str| {
            let named = listed(self.by_name.get(last_step(name)));
            let mut exact = [joined(folder, name), joined("", name)];
            exact.rotate_left(usize::from(self.is_obsidian && !name.starts_with('.')));
            let found = exact.iter().flatten().find_map(|path| named.iter().copied().find(|file| file.1 == *path));
            let ending = format!("/{name}");
            found.or(named.iter().copied().filter(|file| file.1.ends_with(&ending)).min_by_key(nearness))
        };
        let by_alias = || listed(self.by_alias.get(&name)).into_iter().min_by_key(nearness);
        by_path(&format!("{name}.md")).or_else(|| by_path(&name)).or_else(by_alias).map(|(id, _)| *id)
    }
}

/// Letter case does not matter, nor whether a Mac has taken the accents apart.
fn key(name: &str) -> String {
    name.trim().nfc().collect::<String>().to_lowercase()
}

fn last_step(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `None` where the path leaves the root.
fn joined(folder: &str, path: &str) -> Option<String> {
    let mut steps = Vec::new();
    for step in if path.starts_with('/') { "" } else { folder }.split('/').chain(path.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop()?,
            name => steps.push(name),
        }
    }
    Some(steps.join("/"))
}
