//! A program that a test has started, and the workers that it has started in turn.

use std::fs;
use std::io::{Seek, Write};
use std::process::{Child, ChildStdin, Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::answers::text;
use crate::{eventually, system, until};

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
        assert!(system::signal(self.0, signal), "{self:?} had already ended");
    }

    /// A process that has ended has no command line, even before it is reaped.
    pub fn has_ended(self) -> bool {
        system::arguments(self.0).is_empty()
    }

    /// Whether it gives way to other programs as much as its job asks.
    pub fn is_lowered_for(self, job: Job) -> bool {
        system::is_lowered(self.0, job as i32)
    }

    fn children(self) -> Vec<Self> {
        system::children(self.0).into_iter().map(Self).collect()
    }

    fn does(self, job: Job) -> bool {
        system::arguments(self.0).get(2) == Some(&(job as u8).to_string())
    }
}

/// A program in a process group of its own. Dropping it kills the group.
pub struct Running {
    command: String,
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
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
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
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
        system::signal(self.child.id(), signal);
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
        self.children().into_iter().map(|worker| system::peak_kib(worker.0)).sum::<u64>() / 1024
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Once the leader is reaped, the group's id may come to be somebody else's.
        if !self.has_ended() {
            system::signal_group(self.child.id(), self.ending);
            self.child.wait().ok();
        }
    }
}

fn written(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned()
}
