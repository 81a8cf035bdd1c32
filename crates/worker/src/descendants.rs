//! The programs that a worker has started, which is Tesseract. They count towards its limits, and end with it.

use std::collections::HashMap;
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// What a process and all that it has started are using.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub memory_bytes: u64,
    pub cpu_time: Duration,
    /// Whether any of them is working, or would be if it had a core.
    pub runnable: bool,
}

/// Finding the descendants means a look at every process of the machine, so it is done only `with_descendants`.
pub fn usage(process: u32, with_descendants: bool) -> Usage {
    let process = Pid::from_u32(process);
    let system = look_at(if with_descendants {
        ProcessesToUpdate::All
    } else {
        ProcessesToUpdate::Some(std::slice::from_ref(&process))
    });
    let all = system.process(process).into_iter().chain(descendants(&system, process));
    all.fold(Usage::default(), |sum, process| Usage {
        memory_bytes: sum.memory_bytes + process.memory(),
        cpu_time: sum.cpu_time + Duration::from_millis(process.accumulated_cpu_time()),
        runnable: sum.runnable || process.status() == ProcessStatus::Run,
    })
}

/// Ends all that `process` has started.
pub fn kill(process: u32) {
    for descendant in descendants(&look_at(ProcessesToUpdate::All), Pid::from_u32(process)) {
        descendant.kill();
    }
}

fn look_at(processes: ProcessesToUpdate) -> System {
    let mut system = System::new();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
    system.refresh_processes_specifics(processes, false, wanted);
    system
}

fn descendants(system: &System, root: Pid) -> Vec<&Process> {
    let mut children: HashMap<Pid, Vec<&Process>> = HashMap::new();
    for process in system.processes().values() {
        // Windows keeps the id of a parent that has ended, and may give it to a later process.
        let parent = process.parent().and_then(|parent| system.process(parent));
        if let Some(parent) = parent.filter(|parent| parent.start_time() <= process.start_time()) {
            children.entry(parent.pid()).or_default().push(process);
        }
    }
    let mut found = Vec::new();
    let mut parents = vec![root];
    while let Some(parent) = parents.pop() {
        for child in children.remove(&parent).unwrap_or_default() {
            parents.push(child.pid());
            found.push(child);
        }
    }
    found
}
