//! What stands in for signals and links on Windows.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, GetPriorityClass, OpenProcess, PROCESS_ALL_ACCESS, TerminateProcess,
};

use super::children;
use crate::Signal;

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtSuspendProcess(process: HANDLE) -> NTSTATUS;
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

fn open(process: u32) -> Option<OwnedHandle> {
    // SAFETY: it gives a handle of our own, or null.
    unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_ALL_ACCESS, 0, process)) }.try_into().ok()
}

/// Returns whether the process was still there. Every way of ending it is a kill.
pub fn signal(process: u32, signal: Signal) -> bool {
    let Some(process) = open(process) else { return false };
    // SAFETY: the handle is open.
    unsafe {
        match signal {
            Signal::Stop => NtSuspendProcess(process.as_raw_handle()) == 0,
            Signal::Continue => NtResumeProcess(process.as_raw_handle()) == 0,
            Signal::Interrupt | Signal::Terminate | Signal::Kill => TerminateProcess(process.as_raw_handle(), 1) != 0,
        }
    }
}

pub fn signal_group(leader: u32, sent: Signal) {
    for process in [leader].into_iter().chain(children(leader)) {
        signal(process, sent);
    }
}

pub fn is_lowered(process: u32, niceness: i32) -> bool {
    // SAFETY: the handle is open.
    let class = open(process).map(|process| unsafe { GetPriorityClass(process.as_raw_handle()) });
    niceness == 0 || class == Some(BELOW_NORMAL_PRIORITY_CLASS)
}

/// Gives a file a second name. A symbolic link takes a privilege, and a hard one the same drive.
pub fn link(file: &Path, name: &Path) {
    std::fs::hard_link(file, name).or_else(|_| std::fs::copy(file, name).map(drop)).unwrap();
}
