//! The folder in which downloaded and imported models are kept, one GGUF each.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::hub::Revision;
use crate::import::{WEIGHTS, import};
use crate::spec::is_gguf;
use crate::{Entry, Error, Hub, Progress, Spec};

/// Stands for `/` in a file's name. Hugging Face allows it in no repository's name.
const SEPARATOR: &str = "--";
/// Holds a folder for each model that was imported from a folder of the user's.
const IMPORTED: &str = "imported";
/// How long a model that could not be had is passed over. A hub's refusal may be an outage, or a mirror's policy.
const SET_ASIDE_FOR: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug, Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// `KINDRED_MODELS`, or else `models` in the platform's data folder.
    pub fn from_env() -> Self {
        let chosen = std::env::var_os("KINDRED_MODELS").filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = chosen.unwrap_or_else(|| Self::data_folder().join("models"));
        Self(std::path::absolute(&folder).unwrap_or(folder))
    }

    /// Where Kindred keeps its files on this platform.
    pub fn data_folder() -> PathBuf {
        let folders = directories::ProjectDirs::from("", "", "Kindred");
        folders.map_or_else(|| PathBuf::from(".kindred"), |folders| folders.data_local_dir().to_owned())
    }

    /// Where the model's GGUF is, or will be once it is fetched.
    pub fn path(&self, spec: &Spec) -> PathBuf {
        let name = match spec {
            Spec::File(path) => return path.clone(),
            Spec::Catalogue(_) | Spec::Hub { .. } => spec.to_string().replace('/', SEPARATOR),
            Spec::Folder(path) => {
                // Weights that were trained further are another model.
                let stamp = fs::metadata(path.join(WEIGHTS)).map(|weights| (weights.len(), weights.modified().ok()));
                let hash = blake3::hash(format!("{path:?} {:?}", stamp.ok()).as_bytes());
                format!("{IMPORTED}/{}/{}", &hash.to_hex()[..8], spec.name())
            }
        };
        self.0.join(name + ".gguf")
    }

    pub fn has(&self, entry: &'static Entry) -> bool {
        self.path(&Spec::Catalogue(entry)).exists()
    }

    /// Has Kindred neither choose nor offer this model for a while. It can still be asked for by name.
    pub fn set_aside(&self, entry: &'static Entry) {
        // Without the mark it is merely tried again.
        fs::write(self.mark(entry), "This model could not be had. Kindred tries it again after a day.\n").ok();
    }

    pub fn is_set_aside(&self, entry: &'static Entry) -> bool {
        let marked = fs::metadata(self.mark(entry)).and_then(|mark| mark.modified());
        marked.is_ok_and(|marked| marked.elapsed().unwrap_or_default() < SET_ASIDE_FOR)
    }

    /// Remembers that the model's file, as it is now, has passed a test.
    pub fn set_proved(&self, entry: &'static Entry) {
        // Without the mark it is merely tested again.
        fs::write(self.proof_mark(entry), "This model has passed Kindred's test.\n").ok();
    }

    pub fn is_proved(&self, entry: &'static Entry) -> bool {
        let modified = |path: PathBuf| fs::metadata(path).and_then(|file| file.modified()).ok();
        let times = modified(self.path(&Spec::Catalogue(entry))).zip(modified(self.proof_mark(entry)));
        times.is_some_and(|(written, proved)| written <= proved)
    }

    fn proof_mark(&self, entry: &'static Entry) -> PathBuf {
        self.path(&Spec::Catalogue(entry)).with_extension("proved")
    }

    fn mark(&self, entry: &'static Entry) -> PathBuf {
        self.path(&Spec::Catalogue(entry)).with_extension("set-aside")
    }

    /// The models that are here.
    pub fn installed(&self) -> Vec<Spec> {
        let list = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let files = list(self.0.clone()).chain(list(self.0.join(IMPORTED)).flat_map(list));
        let mut files: Vec<PathBuf> = files.filter(|path| is_gguf(&path.to_string_lossy())).collect();
        files.sort();
        let spec = |path: PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().replace(SEPARATOR, "/");
            Spec::parse(&name).ok().filter(|spec| self.path(spec) == path).unwrap_or(Spec::File(path))
        };
        files.into_iter().map(spec).collect()
    }

    /// Deletes Kindred's copy of a model. A file that lies elsewhere is the user's, and stays.
    pub fn remove(&self, spec: &Spec) -> Result<(), Error> {
        let path = self.path(spec);
        if path.parent() != Some(&self.0) && path.ancestors().nth(2) != Some(&self.0.join(IMPORTED)) {
            let cause = "it is your own file, which Kindred never deletes".to_owned();
            return Err(Error::Unusable { path, cause });
        }
        fs::remove_file(&path).map_err(Error::io(&path))
    }

    /// Downloads and imports the model unless it is here, and returns the path of its GGUF.
    pub fn fetch(&self, spec: &Spec, hub: &Hub, progress: Progress) -> Result<PathBuf, Error> {
        let path = self.path(spec);
        if matches!(spec, Spec::File(_)) || path.exists() {
            return Ok(path);
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.0)).map_err(Error::io(&self.0))?;
        // Another process may be fetching the same model: wait for it, and take its result.
        let lock_path = path.with_extension("lock");
        let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
        lock.lock().map_err(Error::io(&lock_path))?;
        if path.exists() {
            return Ok(path);
        }

        match spec {
            Spec::File(_) => {}
            Spec::Folder(folder) => {
                let read = |file: &str| match fs::read(folder.join(file)) {
                    Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                    other => other.map(Some).map_err(Error::io(&folder.join(file))),
                };
                import_to(&path, spec, &read, &mut || Ok(folder.join(WEIGHTS)))?;
            }
            Spec::Catalogue(entry) => {
                let revision = match &entry.revision {
                    Some(commit) => Ok(Revision { repository: entry.repository.clone(), commit: commit.clone() }),
                    None => hub.latest(&entry.repository).map(|(revision, _)| revision),
                };
                let file = entry.file.as_deref().unwrap_or(WEIGHTS);
                let downloaded = revision.and_then(|revision| {
                    download_to(&path, spec, hub, &revision, file, entry.sha256.as_deref(), progress)
                });
                match downloaded {
                    Err(Error::NotFound(_)) => {
                        self.set_aside(entry);
                        return Err(Error::Unavailable(entry.name.clone()));
                    }
                    Err(Error::Refused(_) | Error::Import { .. }) => self.set_aside(entry),
                    _ => {}
                }
                downloaded?;
                fs::remove_file(self.mark(entry)).ok();
            }
            Spec::Hub { repository, file } => {
                let (revision, files) = hub.latest(repository)?;
                let file = file.as_deref().or_else(|| choose(&files)).ok_or_else(|| Error::Import {
                    name: repository.clone(),
                    cause: format!("it has neither {WEIGHTS} nor a GGUF"),
                })?;
                download_to(&path, spec, hub, &revision, file, None, progress)?;
            }
        }
        // Whoever still waits on the lock finds the model, so its file can go.
        fs::remove_file(&lock_path).ok();
        Ok(path)
    }
}

/// The file of a repository that serves best. Below 8 bits, small embedders lose much of their accuracy.
fn choose(files: &[String]) -> Option<&str> {
    let gguf = |mark: &str| files.iter().find(|file| is_gguf(file) && file.to_lowercase().contains(mark));
    let weights = || files.iter().find(|file| *file == WEIGHTS);
    gguf("q8_0").or_else(|| gguf("f16")).or_else(weights).or_else(|| gguf("")).map(String::as_str)
}

fn download_to(
    path: &Path,
    spec: &Spec,
    hub: &Hub,
    revision: &Revision,
    file: &str,
    sha256: Option<&str>,
    progress: Progress,
) -> Result<(), Error> {
    // Only a download of the same commit can be resumed.
    let part = path.with_extension(format!("{}.part", &blake3::hash(revision.commit.as_bytes()).to_hex()[..8]));
    let mut download = || hub.download(revision, file, sha256, &part, progress).map(|()| part.clone());
    if is_gguf(file) {
        fs::rename(download()?, path).map_err(Error::io(path))
    } else {
        let read = |file: &str| match hub.read(revision, file)? {
            // This is asked for first, so it is where a repository that has gone shows.
            None if file == "config.json" && spec.entry().is_some() => Err(Error::NotFound(spec.name())),
            content => Ok(content),
        };
        import_to(path, spec, &read, &mut download)?;
        fs::remove_file(&part).map_err(Error::io(&part))
    }
}

fn import_to(
    path: &Path,
    spec: &Spec,
    read: crate::import::ReadFile,
    weights: &mut dyn FnMut() -> Result<PathBuf, Error>,
) -> Result<(), Error> {
    let gguf = import(&spec.name(), read, weights)?;
    let unfinished = path.with_extension("importing");
    let write = || {
        let mut out = BufWriter::new(File::create(&unfinished)?);
        gguf.finish(&mut out)?;
        out.flush()?;
        out.get_ref().sync_all()?;
        fs::rename(&unfinished, path)
    };
    write().map_err(Error::io(path))
}
