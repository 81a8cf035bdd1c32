//! What a worker does differently on each operating system.

use std::io::Write;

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
