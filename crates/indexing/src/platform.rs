//! What indexing does differently on each operating system.

use std::fs::{Metadata, OpenOptions};
use std::path::Path;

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
    #[cfg(not(any(target_os = "macos", windows)))]
    {
        let _ = metadata;
        false
    }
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
    #[cfg(not(unix))]
    path.to_string_lossy().starts_with(r"\\?\UNC\")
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

/// Options that create a file for its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
