//! Looks at processes on Windows and macOS.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

pub fn children(process: u32) -> Vec<u32> {
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, ProcessRefreshKind::nothing());
    let own = system.processes().values().filter(|other| other.parent() == Some(Pid::from_u32(process)));
    own.map(|child| child.pid().as_u32()).collect()
}

pub fn arguments(process: u32) -> Vec<String> {
    look(process, |process| process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect())
}

/// These systems tell only what it holds now.
pub fn peak_kib(process: u32) -> u64 {
    look(process, |process| process.memory() / 1024)
}

fn look<T: Default>(process: u32, see: impl FnOnce(&Process) -> T) -> T {
    let (mut system, id) = (System::new(), Pid::from_u32(process));
    let wanted = ProcessRefreshKind::nothing().with_memory().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    system.process(id).map(see).unwrap_or_default()
}
