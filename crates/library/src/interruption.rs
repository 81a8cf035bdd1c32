//! Deletes the process's temporary files when Ctrl+C, a closed terminal or `kill` ends it.

use kindred_types::files::remove_temporary_files;

/// Who answers Ctrl+C.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CtrlC {
    EndsTheProcess,
    /// The caller waits for it, and calls [`remove_temporary_files`] before it exits.
    IsHandledByCaller,
}

/// The process still ends by the signal, as a shell expects. It needs a tokio runtime.
#[cfg(unix)]
pub fn clean_up_when_interrupted(ctrl_c: CtrlC) {
    use tokio::signal::unix::{SignalKind, signal};

    for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        if is_ignored(number) || number == libc::SIGINT && ctrl_c == CtrlC::IsHandledByCaller {
            continue;
        }
        let Ok(mut arrivals) = signal(SignalKind::from_raw(number)) else { continue };
        tokio::spawn(async move {
            if arrivals.recv().await.is_some() {
                remove_temporary_files();
                // SAFETY: neither call touches memory.
                unsafe {
                    libc::signal(number, libc::SIG_DFL);
                    libc::raise(number);
                }
            }
        });
    }
}

/// As `nohup` arranges. Such a signal must go on doing nothing.
#[cfg(unix)]
fn is_ignored(number: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows has only Ctrl+C. Needs a tokio runtime.
#[cfg(windows)]
pub fn clean_up_when_interrupted(ctrl_c: CtrlC) {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

    if ctrl_c == CtrlC::EndsTheProcess {
        tokio::spawn(async {
            if tokio::signal::ctrl_c().await.is_ok() {
                remove_temporary_files();
                std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
            }
        });
    }
}
