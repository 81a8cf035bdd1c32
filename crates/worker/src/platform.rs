//! What a worker does differently on each operating system.

use std::fs::File;

#[cfg(windows)]
use windows_sys::Win32::System::{Diagnostics::Debug, Threading};

/// Lowers the priority of this process and of the threads that it starts from now on.
pub fn lower_priority(niceness: u8) {
    // SAFETY: `nice` touches no memory.
    #[cfg(unix)]
    unsafe {
        libc::nice(niceness.into());
    }
    #[cfg(windows)]
    if niceness > 0 {
        // SAFETY: the handle stands for this process, and needs no closing.
        unsafe { Threading::SetPriorityClass(Threading::GetCurrentProcess(), Threading::BELOW_NORMAL_PRIORITY_CLASS) };
    }
}

/// Windows must be told not to open a console for it, which also keeps Ctrl+C from it.
pub fn prepare_worker(command: &mut tokio::process::Command) {
    #[cfg(windows)]
    command.creation_flags(Threading::CREATE_NO_WINDOW);
    #[cfg(not(windows))]
    let _ = command;
}

/// A worker ends with its parent, and first deletes what it has unpacked. So the signals that a terminal or a shutdown
/// sends to both must not end it.
pub fn ignore_interruptions() {
    #[cfg(unix)]
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: ignoring a signal touches no memory.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// Windows would hold a process that has crashed until somebody closes a dialog. Its children inherit this.
pub fn crash_quietly() {
    // SAFETY: it touches no memory.
    #[cfg(windows)]
    unsafe {
        Debug::SetErrorMode(Debug::SEM_FAILCRITICALERRORS | Debug::SEM_NOGPFAULTERRORBOX);
    }
}

/// Takes standard output for the caller alone. What a native library prints there goes to standard error instead.
pub fn private_stdout() -> std::io::Result<File> {
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&std::io::stdout()).try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and nothing has been written to standard output.
    unsafe { libc::dup2(2, 1) };
    Ok(own.into())
}

/// Ends the process without the exit handlers of native libraries, which another thread may still be inside.
pub fn exit_at_once() -> ! {
    // SAFETY: `_exit` touches no memory.
    #[cfg(unix)]
    unsafe {
        libc::_exit(0)
    }
    #[cfg(windows)]
    {
        // SAFETY: it touches no memory.
        unsafe { Threading::TerminateProcess(Threading::GetCurrentProcess(), 0) };
        std::process::abort()
    }
}
