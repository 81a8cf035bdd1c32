//! Signals and links on Linux and macOS.

use std::path::Path;

use crate::Signal;

/// Returns whether the process was still there.
pub fn signal(process: u32, signal: Signal) -> bool {
    send(process.cast_signed(), signal)
}

pub fn signal_group(leader: u32, signal: Signal) {
    send(-leader.cast_signed(), signal);
}

fn send(target: i32, signal: Signal) -> bool {
    let number = match signal {
        Signal::Interrupt => libc::SIGINT,
        Signal::Terminate => libc::SIGTERM,
        Signal::Kill => libc::SIGKILL,
        Signal::Stop => libc::SIGSTOP,
        Signal::Continue => libc::SIGCONT,
    };
    // SAFETY: it takes no pointers.
    unsafe { libc::kill(target, number) == 0 }
}

pub fn is_lowered(process: u32, niceness: i32) -> bool {
    // SAFETY: it takes no pointers.
    unsafe { libc::getpriority(libc::PRIO_PROCESS, process) >= niceness }
}

/// Gives a file a second name.
pub fn link(file: &Path, name: &Path) {
    std::os::unix::fs::symlink(file, name).unwrap();
}
