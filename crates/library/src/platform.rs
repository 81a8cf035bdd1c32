//! What the application does differently on each operating system.

use std::fs::{Metadata, OpenOptions};
use std::io::Write;
use std::path::Path;

/// Lowers the priority of this process and of the threads that it starts from now on.
pub fn lower_priority(niceness: u8) {
    // SAFETY: `nice` touches no memory.
    #[cfg(unix)]
    unsafe {
        libc::nice(niceness.into());
    }
    #[cfg(not(unix))]
    let _ = niceness;
}

/// Windows sets a priority when a process is made. It also must be told not to open a console for it.
pub fn prepare_worker(command: &mut tokio::process::Command, niceness: u8) {
    #[cfg(windows)]
    command.creation_flags(0x0800_0000 | if niceness > 0 { 0x4000 } else { 0 });
    #[cfg(not(windows))]
    let _ = (command, niceness);
}

/// Takes standard output for the caller alone. What a native library prints there goes to standard error instead.
pub fn private_stdout() -> std::io::Result<Box<dyn Write>> {
    #[cfg(unix)]
    {
        let own = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
        // SAFETY: both descriptors are open, and nothing has been written to standard output.
        unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) };
        Ok(Box::new(std::fs::File::from(own)))
    }
    #[cfg(not(unix))]
    Ok(Box::new(std::io::stdout()))
}

/// A temporary folder that only its owner can look into.
pub fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("kindred-").tempdir()
}

/// Ends the process without the exit handlers of native libraries, which another thread may still be inside.
pub fn exit_at_once() -> ! {
    // SAFETY: `_exit` touches no memory.
    #[cfg(unix)]
    unsafe {
        libc::_exit(0)
    }
    #[cfg(not(unix))]
    std::process::exit(0)
}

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

pub fn is_on_battery() -> bool {
    let batteries = starship_battery::Manager::new().and_then(|manager| manager.batteries());
    batteries.is_ok_and(|all| all.flatten().any(|battery| battery.state() == starship_battery::State::Discharging))
}

/// Whether the system might run the file if it were asked to open it.
pub fn is_executable(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    return !metadata.is_file();
}

/// Options that create a file for its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
