//! A program that a test has started, and the workers that it has started in turn.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};

use serde_json::Value;

use crate::answers::text;
use crate::{eventually, until};

/// What a program that has ended left behind.
#[derive(Debug)]
pub struct Run {
    pub command: String,
    /// Absent where a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Asserts that it succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self
    }

    /// The one JSON value that is all of its output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts that a command with `--json` failed with this code and told people the same. Returns the message.
    #[track_caller]
    pub fn failed_with(&self, code: &str) -> String {
        let error = &self.json()["error"];
        assert_eq!(self.status, Some(if code == "usage" { 2 } else { 1 }), "{self:#?}");
        assert_eq!(error["code"], code, "{self:#?}");
        let message = text(&error["message"]);
        assert!(!message.is_empty() && self.stderr.contains(message), "{self:#?}");
        message.to_owned()
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Signal {
    Interrupt,
    Terminate,
    Kill,
    Stop,
    Continue,
}

impl Signal {
    /// `target` is a process, or with a minus a group. Returns whether it was still there.
    fn send(self, target: &str) -> bool {
        let name = match self {
            Self::Interrupt => "INT",
            Self::Terminate => "TERM",
            Self::Kill => "KILL",
            Self::Stop => "STOP",
            Self::Continue => "CONT",
        };
        let mut kill = Command::new("sh");
        kill.args(["-c", &format!("kill -s {name} -- {target}")]).stderr(Stdio::null()).status().unwrap().success()
    }
}

/// What a worker was started for, by the niceness on its command line.
#[derive(Debug, Clone, Copy)]
pub enum Job {
    Queries = 0,
    Reading = 5,
    Embedding = 12,
    Ocr = 19,
}

/// A child of a `Running` program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Worker(u32);

impl Worker {
    #[track_caller]
    pub fn signal(self, signal: Signal) {
        assert!(signal.send(&self.0.to_string()), "{self:?} had already ended");
    }

    /// A process that has ended has no command line, even before it is reaped.
    pub fn has_ended(self) -> bool {
        self.arguments().is_empty()
    }

    pub fn niceness(self) -> i32 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.0)).unwrap();
        stat.rsplit_once(") ").unwrap().1.split(' ').nth(16).unwrap().parse().unwrap()
    }

    fn children(self) -> Vec<Self> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.0)).into_iter().flatten().flatten();
        let children: String =
            threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
        children.split_whitespace().map(|id| Self(id.parse().unwrap())).collect()
    }

    fn does(self, job: Job) -> bool {
        self.arguments().get(2) == Some(&(job as u8).to_string())
    }

    fn peak_kib(self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0)).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    fn arguments(self) -> Vec<String> {
        let line = fs::read_to_string(format!("/proc/{}/cmdline", self.0)).unwrap_or_default();
        line.split_terminator('\0').map(str::to_owned).collect()
    }
}

/// A program in a process group of its own. Dropping it kills the group.
pub struct Running {
    command: String,
    child: Child,
    stdout: File,
    stderr: File,
    ending: Signal,
}

impl Running {
    /// Starts it with all of its standard input.
    pub fn start(command: &mut Command, input: &[u8]) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
        Self::spawn(command.stdin(stdin))
    }

    /// Starts it with a standard input that stays open.
    pub fn converse(command: &mut Command) -> (Self, ChildStdin) {
        let mut running = Self::spawn(command.stdin(Stdio::piped()));
        let input = running.child.stdin.take().unwrap();
        (running, input)
    }

    fn spawn(command: &mut Command) -> Self {
        let (stdout, stderr) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
        command.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap()).process_group(0);
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let child = command.spawn().unwrap_or_else(|error| panic!("`{line}` cannot be started: {error}"));
        Self { command: line, child, stdout, stderr, ending: Signal::Kill }
    }

    /// For a program that has files to clear away when it is dropped.
    pub fn ending_gently(mut self) -> Self {
        self.ending = Signal::Terminate;
        self
    }

    pub fn stdout(&self) -> String {
        written(&self.stdout)
    }

    pub fn stderr(&self) -> String {
        written(&self.stderr)
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn wait(mut self) -> Run {
        until(&format!("`{}` to end", self.command), || self.has_ended());
        let status = self.child.wait().unwrap().code();
        Run { command: self.command.clone(), status, stdout: self.stdout(), stderr: self.stderr() }
    }

    /// Signals the program alone, and none of its workers.
    pub fn signal(&mut self, signal: Signal) {
        assert!(!self.has_ended(), "`{}` had already ended: {}", self.command, self.stderr());
        signal.send(&self.child.id().to_string());
    }

    /// Kills it and its workers at once, as a crash of the session would.
    pub fn kill(self) {}

    fn children(&self) -> Vec<Worker> {
        Worker(self.child.id()).children()
    }

    /// The workers for a job, through however many programs they were started.
    pub fn workers_below(&self, job: Job) -> Vec<Worker> {
        let generations = std::iter::successors(Some(self.children()), |parents| {
            (!parents.is_empty()).then(|| parents.iter().flat_map(|parent| parent.children()).collect())
        });
        generations.flatten().filter(|process| process.does(job)).collect()
    }

    /// Waits for a worker that is none of `known`.
    #[track_caller]
    pub fn next_worker(&mut self, job: Job, known: &[Worker]) -> Worker {
        let look = || {
            assert!(!self.has_ended(), "`{}` ended with no worker for {job:?}: {}", self.command, self.stderr());
            self.children().into_iter().find(|child| child.does(job) && !known.contains(child))
        };
        eventually("a worker", look, Option::is_some).unwrap()
    }

    /// The most memory that the program's present children have held, each at its own peak.
    pub fn workers_peak_mib(&self) -> u64 {
        self.children().into_iter().map(Worker::peak_kib).sum::<u64>() / 1024
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Once the leader is reaped, the group's id may come to be somebody else's.
        if !self.has_ended() {
            self.ending.send(&format!("-{}", self.child.id()));
            self.child.wait().ok();
        }
    }
}

/// Reads without moving the file's position, which the program shares.
fn written(file: &File) -> String {
    let mut bytes = vec![0; file.metadata().unwrap().len() as usize];
    file.read_exact_at(&mut bytes, 0).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
