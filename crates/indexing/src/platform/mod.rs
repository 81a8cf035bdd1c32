//! What indexing does differently on each operating system.

#[cfg(target_os = "linux")]
mod cloud_mounts;
pub mod shared_folders;

use std::fs::{DirEntry, Metadata};
use std::path::Path;

use kindred_types::paths::resolve;

/// Whether a watched folder can be renamed, or its drive pulled, with no event to tell of it.
pub const UNMOUNTS_SILENTLY: bool = cfg!(windows);

/// Whether opening the file would make OneDrive, iCloud or their like download it.
pub fn is_online_only(metadata: &Metadata) -> bool {
    #[cfg(target_os = "macos")]
    {
        const SF_DATALESS: u32 = 0x4000_0000;
        std::os::macos::fs::MetadataExt::st_flags(metadata) & SF_DATALESS != 0
    }
    #[cfg(windows)]
    {
        // FILE_ATTRIBUTE_OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS.
        std::os::windows::fs::MetadataExt::file_attributes(metadata) & (0x1000 | 0x4_0000 | 0x40_0000) != 0
    }
    #[cfg(target_os = "linux")]
    {
        cloud_mounts::is_cloud_device(std::os::unix::fs::MetadataExt::dev(metadata))
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
    {
        let _ = metadata;
        false
    }
}

/// A folder's listing on Windows has the size and time that a file had when it was last closed, so a file that is held
/// open must be asked itself. Only the listing tells of every kind of placeholder, and asking may download one.
pub fn current_metadata(entry: &DirEntry) -> std::io::Result<Metadata> {
    let listed = entry.metadata()?;
    if cfg!(windows) && listed.is_file() && !is_online_only(&listed) {
        return Ok(std::fs::metadata(entry.path()).unwrap_or(listed));
    }
    Ok(listed)
}

/// Whether Explorer or the Finder hides the entry by a flag. That of a link counts, not that of its target.
pub fn is_flagged_hidden(own_metadata: impl FnOnce() -> std::io::Result<Metadata>) -> bool {
    #[cfg(target_os = "macos")]
    {
        own_metadata().is_ok_and(|own| std::os::macos::fs::MetadataExt::st_flags(&own) & libc::UF_HIDDEN != 0)
    }
    #[cfg(windows)]
    {
        const FILE_ATTRIBUTE_HIDDEN: u32 = 0x2;
        own_metadata()
            .is_ok_and(|own| std::os::windows::fs::MetadataExt::file_attributes(&own) & FILE_ATTRIBUTE_HIDDEN != 0)
    }
    #[cfg(not(any(target_os = "macos", windows)))]
    {
        let _ = own_metadata;
        false
    }
}

/// Whether this is the folder in the user's home where programs keep their state. It counts as hidden even if unhidden.
pub fn is_application_data(folder: &Path) -> bool {
    let name = match std::env::consts::OS {
        "macos" => "Library",
        "windows" => "AppData",
        _ => return false,
    };
    folder.ends_with(name) && std::env::home_dir().is_some_and(|home| folder.parent() == Some(&resolve(&home)))
}

/// Whether other computers can change the files at `path` without this one being told.
pub fn is_on_network(path: &Path) -> bool {
    #[cfg(unix)]
    {
        let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
        // SAFETY: zeros are a valid `statfs`, and the call is given a whole one and a string that ends in NUL.
        let system = unsafe {
            let mut system: libc::statfs = std::mem::zeroed();
            if libc::statfs(path.as_ptr(), &mut system) != 0 {
                return false;
            }
            system
        };
        // NFS, SMB, CIFS, SMB2, 9P, Ceph and FUSE, which carries sshfs and rclone.
        #[cfg(target_os = "linux")]
        return [0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x0102_1997, 0x00C3_6400, 0x6573_5546]
            .contains(&(system.f_type as u32));
        #[cfg(not(target_os = "linux"))]
        return system.f_flags as u64 & libc::MNT_LOCAL as u64 == 0;
    }
    // The real path of a mapped drive names its share too.
    #[cfg(not(unix))]
    path.to_string_lossy().starts_with(r"\\")
}

/// Whether `path` is on another computer's disk. Linux also reaches NTFS and encrypted folders through FUSE.
pub fn is_on_share(path: &Path) -> bool {
    #[cfg(target_os = "linux")]
    if let (Ok(facts), Ok(mounts)) = (rustix::fs::stat(path), std::fs::read_to_string("/proc/self/mountinfo")) {
        let device = format!("{}:{}", rustix::fs::major(facts.st_dev), rustix::fs::minor(facts.st_dev));
        let mount = mounts.lines().find(|mount| mount.split(' ').nth(2) == Some(&device));
        let kind = mount.and_then(|mount| mount.split_once(" - ")?.1.split(' ').next()).unwrap_or_default();
        let local = "fuseblk bindfs cryfs encfs fuse-overlayfs gocryptfs mergerfs portal";
        if local.split(' ').any(|local| local == kind.trim_start_matches("fuse.")) {
            return false;
        }
    }
    is_on_network(path)
}

/// Whether a file system is mounted on this folder. On Windows such a folder is a link, and is treated as one.
pub fn is_mount_point(folder: &Path) -> bool {
    // A bind mount may have the device of the folder around it.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
        if let Ok(facts) = statx(CWD, folder, AtFlags::empty(), StatxFlags::empty())
            && facts.stx_attributes_mask.contains(StatxAttributes::MOUNT_ROOT)
        {
            return facts.stx_attributes.contains(StatxAttributes::MOUNT_ROOT);
        }
    }
    #[cfg(unix)]
    {
        let device = |path: &Path| path.metadata().ok().as_ref().map(std::os::unix::fs::MetadataExt::dev);
        device(folder).zip(device(&folder.join(".."))).is_some_and(|(own, around)| own != around)
    }
    #[cfg(not(unix))]
    {
        let _ = folder;
        false
    }
}

pub fn is_on_battery() -> bool {
    let batteries = starship_battery::Manager::new().and_then(|manager| manager.batteries());
    batteries.is_ok_and(|all| all.flatten().any(|battery| battery.state() == starship_battery::State::Discharging))
}
