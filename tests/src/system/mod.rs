//! What the tests do differently on each operating system: finding and signalling processes, and making links.

#[cfg_attr(target_os = "linux", path = "proc.rs")]
#[cfg_attr(not(target_os = "linux"), path = "sysinfo.rs")]
mod looking;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod steering;

pub(crate) use looking::{arguments, children, peak_kib};
pub use steering::link;
pub(crate) use steering::{is_lowered, signal, signal_group};
