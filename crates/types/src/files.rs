//! Writes files so that they appear whole or not at all, and keeps temporary copies private and short-lived.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::{Builder, NamedTempFile, TempDir};

use crate::paths::resolve;

/// A draft is hidden, and named as scans know temporary files.
const DRAFT_PREFIX: &str = ".kindred-";
const DRAFT_SUFFIX: &str = ".part";
/// A draft that has not changed for this long was left by a process that was killed.
const DRAFT_LIFETIME: Duration = Duration::from_secs(3600);
const FOLDER_PREFIX: &str = "kindred-private-";
/// The file in a private folder that its owner keeps locked.
const OWNER_LOCK: &str = ".lock";

/// The drafts and folders that [`remove_temporary_files`] deletes.
static TEMPORARY_PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// What to do when there is a file of that name already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Replace,
}

/// Who may read a new file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Owner,
    /// As the user's other new files, or as the file that it replaces.
    Usual,
}

impl IfExists {
    /// Lets a caller fail before it does long work for a file that it may not write.
    pub fn check(self, path: &Path) -> io::Result<()> {
        if self == Self::Refuse && path.symlink_metadata().is_ok() {
            return Err(already_exists());
        }
        Ok(())
    }
}

fn already_exists() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "it exists already. Choose a new name")
}

/// Has `fill` write to an empty draft beside `path`, and gives the draft that name once it is complete and on the disk.
pub fn write_whole<E: From<io::Error>>(
    path: &Path,
    if_exists: IfExists,
    access: Access,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    if_exists.check(path)?;
    // A link stays a link to the new file.
    let path = resolve(path);
    let folder = path.parent().ok_or_else(|| io::Error::from(ErrorKind::IsADirectory))?;
    let old_permissions = path.metadata().ok().map(|old| old.permissions());
    if old_permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only").into());
    }
    remove_abandoned_drafts(folder);

    let mut builder = Builder::new();
    #[cfg(unix)]
    if access == Access::Usual {
        let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        builder.permissions(old_permissions.unwrap_or(usual));
    }
    #[cfg(not(unix))]
    let _ = access;
    builder.prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX);
    let (draft, _registered) = RemovedOnInterrupt::create(|| builder.tempfile_in(folder), NamedTempFile::path)?;
    fill(draft.path())?;
    draft.as_file().sync_all()?;

    let draft = draft.into_temp_path();
    let persisted = match if_exists {
        IfExists::Replace => draft.persist(&path),
        IfExists::Refuse => match draft.persist_noclobber(&path) {
            Err(_) if path.exists() => return Err(already_exists().into()),
            // FAT and some shares can only rename in the way that would replace a file.
            Err(unsupported) => unsupported.path.persist(&path),
            Ok(()) => Ok(()),
        },
    };
    persisted.map_err(io::Error::from)?;
    // The new name survives a loss of power too, where the system lets a folder be flushed.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// Replaces one of Kindred's own small files, and makes its folder if need be.
pub fn save_own_file(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_whole(path, IfExists::Replace, Access::Owner, |draft| fs::write(draft, text))
}

fn remove_abandoned_drafts(folder: &Path) {
    for draft in entries_named(folder, DRAFT_PREFIX) {
        let modified = draft.metadata().and_then(|metadata| metadata.modified());
        let is_old = modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > DRAFT_LIFETIME));
        if is_old && draft.to_string_lossy().ends_with(DRAFT_SUFFIX) {
            fs::remove_file(draft).ok();
        }
    }
}

fn entries_named(folder: &Path, prefix: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix)).map(|entry| entry.path())
}

/// A temporary folder that only its owner can look into. It is deleted when it is dropped, and after a kill by
/// [`PrivateFolder::remove_abandoned`].
pub struct PrivateFolder {
    // Closed first, because Windows deletes no folder with an open file.
    _lock: File,
    folder: TempDir,
    _registered: Option<RemovedOnInterrupt>,
}

impl PrivateFolder {
    /// [`remove_temporary_files`] deletes it.
    pub fn new() -> io::Result<Self> {
        let (private, registered) = RemovedOnInterrupt::create(|| Self::in_folder(&std::env::temp_dir()), Self::path)?;
        Ok(Self { _registered: Some(registered), ..private })
    }

    /// For a worker that has started. That deletes the folder when its parent ends, so an interruption leaves it alone.
    pub fn left_to_worker(self) -> Self {
        Self { _registered: None, ..self }
    }

    fn in_folder(parent: &Path) -> io::Result<Self> {
        let mut builder = Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(FOLDER_PREFIX).tempdir_in(parent)?;
        // The lock gets its name only when it is held, so nobody takes a new folder for an abandoned one.
        let unnamed = folder.path().join(".new");
        let lock = File::create(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(OWNER_LOCK))?;
        }
        Ok(Self { _lock: lock, folder, _registered: None })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Deletes the private folders of processes that were killed.
    pub fn remove_abandoned() {
        remove_abandoned_folders(&std::env::temp_dir());
    }
}

fn remove_abandoned_folders(parent: &Path) {
    for folder in entries_named(parent, FOLDER_PREFIX) {
        let lock = File::options().read(true).write(true).open(folder.join(OWNER_LOCK));
        let is_abandoned = lock.is_ok_and(|lock| lock.try_lock().is_ok());
        if is_abandoned {
            fs::remove_dir_all(folder).ok();
        }
    }
}

struct RemovedOnInterrupt(PathBuf);

impl RemovedOnInterrupt {
    /// An interruption waits for the lock, so it cannot come between making a file or folder and registering it.
    fn create<T>(make: impl FnOnce() -> io::Result<T>, path_of: fn(&T) -> &Path) -> io::Result<(T, Self)> {
        let mut paths = temporary_paths();
        let made = make()?;
        let path = path_of(&made).to_owned();
        paths.push(path.clone());
        Ok((made, Self(path)))
    }
}

impl Drop for RemovedOnInterrupt {
    fn drop(&mut self) {
        temporary_paths().retain(|path| *path != self.0);
    }
}

fn temporary_paths() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes this process's drafts and private folders. The process must end next: a thread that was using one, or that
/// makes another, waits for ever, and so can neither record the loss as a failure nor leave a new copy.
pub fn remove_temporary_files() {
    let paths = temporary_paths();
    for path in paths.iter() {
        // The thread that owns a folder may add a file to it while it is being emptied.
        for _ in 0..3 {
            if fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).is_ok() {
                break;
            }
        }
    }
    std::mem::forget(paths);
}

/// Options that create a file for its owner alone.
pub fn private_file() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let mut names = Vec::from_iter(entries_named(folder, "").map(|path| crate::paths::name_of(&path)));
        names.sort();
        names
    }

    fn write(path: &Path, if_exists: IfExists, text: &str) -> io::Result<()> {
        write_whole(path, if_exists, Access::Usual, |draft| fs::write(draft, text))
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("quotes.md");
        write(&path, IfExists::Refuse, "old").unwrap();
        let failed = write_whole(&path, IfExists::Replace, Access::Usual, |draft| {
            fs::write(draft, "ha")?;
            assert_eq!(fs::read_to_string(&path)?, "old");
            Err(io::Error::from(ErrorKind::StorageFull))
        });
        assert_eq!(failed.unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(names(folder.path()), ["quotes.md"]);

        write(&path, IfExists::Replace, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[test]
    fn a_file_that_appears_during_the_write_is_not_replaced_unasked() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("copy.db");
        let refused = write_whole(&path, IfExists::Refuse, Access::Owner, |_| fs::write(&path, "theirs"));
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(names(folder.path()), ["copy.db"]);
    }

    #[test]
    #[cfg(unix)]
    fn a_replaced_file_stays_private_and_a_link_to_it_stays_a_link() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        let link = folder.path().join("link");
        save_own_file(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write(&link, IfExists::Replace, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn the_next_write_removes_an_old_draft_but_not_a_recent_one() {
        let folder = tempfile::tempdir().unwrap();
        File::create(folder.path().join(".kindred-recent.part")).unwrap();
        for name in [".kindred-old.part", ".kindred-notes"] {
            File::create(folder.path().join(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        write(&folder.path().join("new"), IfExists::Refuse, "").unwrap();
        assert_eq!(names(folder.path()), [".kindred-notes", ".kindred-recent.part", "new"]);
    }

    #[test]
    fn a_private_folder_is_removed_by_others_only_when_its_owner_is_gone() {
        let parent = tempfile::tempdir().unwrap();
        let living = PrivateFolder::in_folder(parent.path()).unwrap();
        let PrivateFolder { _lock: lock, folder, .. } = PrivateFolder::in_folder(parent.path()).unwrap();
        let abandoned = folder.keep();
        drop(lock);
        remove_abandoned_folders(parent.path());
        assert!(living.path().exists());
        assert!(!abandoned.exists());
    }
}
