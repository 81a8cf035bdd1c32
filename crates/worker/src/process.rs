//! The parent's side: starts a worker, and kills it when it makes no progress for too long or uses too much memory.

use std::fmt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use kindred_types::files::PrivateFolder;
use kindred_types::{Code, Device, Error, Result};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};

use crate::descendants::{self, Usage};
use crate::protocol::{Abilities, Reply, Request, SCRATCH_VARIABLE, encode, framing};
use crate::{WORKER_COMMAND, platform};

/// Timeouts are counted in ticks, so that the time that the computer spends asleep is not counted.
const TICK: Duration = Duration::from_millis(100);
/// A worker that runs programs is measured only this often, since that lists every process of the machine.
const SCAN_INTERVAL: Duration = Duration::from_millis(300);
/// Those programs run at the lowest priority. While they wait for a core, the timeout is this many times longer.
const STARVED_TIMEOUT_FACTOR: u32 = 10;

/// What it takes to start a worker.
#[derive(Debug, Clone)]
pub struct Launcher {
    /// The `kindred` program.
    pub program: PathBuf,
    /// Whether llama.cpp's log goes to standard error.
    pub verbose: bool,
}

/// As a niceness. What the user waits for goes first, then words, then meaning, then scans.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Waited = 0,
    Reading = 5,
    Embedding = 12,
    Ocr = 19,
}

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    /// The longest that a worker may be silent.
    pub silence: Duration,
    pub memory_bytes: u64,
}

impl Bounds {
    /// For work whose cost the model decides. Only a lost device is silent this long.
    pub const GENEROUS: Self = Self { silence: Duration::from_secs(1800), memory_bytes: u64::MAX };
}

/// Why a worker gave no answer. It is of no use afterwards.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Death {
    Silent,
    OutOfMemory,
    /// With how it ended.
    Crashed(String),
}

impl fmt::Display for Death {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Silent => out.write_str("it stopped answering"),
            Self::OutOfMemory => out.write_str("it ran out of memory"),
            Self::Crashed(how) => out.write_str(how),
        }
    }
}

/// Dropping it ends the process, and those that it has started.
pub struct Worker {
    child: Child,
    input: ChildStdin,
    output: FramedRead<ChildStdout, LengthDelimitedCodec>,
    last_error: JoinHandle<String>,
    measured: Instant,
    usage: Usage,
    /// Whether it may start Tesseract.
    pub runs_programs: bool,
    /// Holds what a reader unpacks, so that none of it outlasts a worker that is killed.
    _scratch: Option<PrivateFolder>,
}

impl Worker {
    pub fn start(
        launcher: &Launcher,
        priority: Priority,
        device: Device,
        scratch: Option<PrivateFolder>,
    ) -> Result<Self> {
        let mut command = Command::new(&launcher.program);
        if device == Device::Cpu {
            // llama.cpp would start Metal, CUDA and every Vulkan driver, which takes as much memory as a small model
            // and may wake a GPU. Metal is also part of the plain build, which loads no library for it.
            command.envs([("KINDRED_WORKER_CPU_ONLY", "1"), ("GGML_METAL_DEVICES", "0")]);
        }
        if let Some(folder) = &scratch {
            command.envs([SCRATCH_VARIABLE, "TMPDIR", "TMP"].map(|name| (name, folder.path())));
        }
        command.args([WORKER_COMMAND, &(priority as u8).to_string()]).args(launcher.verbose.then_some("--verbose"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        platform::prepare_worker(&mut command);
        let unstartable = |cause: &dyn fmt::Display| {
            Error::new(
                Code::NoWorker,
                format!("{} cannot be started: {cause}. Install Kindred again.", launcher.program.display()),
            )
        };
        let mut child = command.spawn().map_err(|cause| unstartable(&cause))?;
        let (Some(input), Some(output), Some(log)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(unstartable(&"it has no pipes"));
        };
        let last_error = tokio::spawn(follow_log(log, launcher.verbose));
        Ok(Self {
            child,
            input,
            output: FramedRead::with_capacity(output, framing(), 1 << 16),
            last_error,
            measured: Instant::now(),
            usage: Usage::default(),
            runs_programs: false,
            _scratch: scratch.map(PrivateFolder::left_to_worker),
        })
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Sends a request and waits for the first reply.
    pub async fn ask(&mut self, request: &Request, bounds: Bounds) -> std::result::Result<Reply, Death> {
        self.send(request).await?;
        self.reply(bounds).await
    }

    pub async fn send(&mut self, request: &Request) -> std::result::Result<(), Death> {
        let frame = encode(request).map_err(|cause| Death::Crashed(cause.to_string()))?;
        // If the worker is gone, waiting for the reply tells how it ended.
        self.input.write_all(&frame).await.ok();
        Ok(())
    }

    pub async fn reply(&mut self, bounds: Bounds) -> std::result::Result<Reply, Death> {
        let mut silent = Duration::ZERO;
        while silent < bounds.silence {
            let worked = self.measure();
            if self.usage.memory_bytes > bounds.memory_bytes {
                return Err(Death::OutOfMemory);
            }
            let Ok(frame) = tokio::time::timeout(TICK, self.output.next()).await else {
                let competes = self.runs_programs && self.usage.runnable;
                silent +=
                    if competes { worked.min(SCAN_INTERVAL + TICK).max(TICK / STARVED_TIMEOUT_FACTOR) } else { TICK };
                continue;
            };
            match frame.and_then(|frame| postcard::from_bytes(&frame.ok()?).ok()) {
                Some(Reply::Alive) => silent = Duration::ZERO,
                Some(reply) => return Ok(reply),
                None => return Err(self.crashed().await),
            }
        }
        Err(Death::Silent)
    }

    async fn crashed(&mut self) -> Death {
        let status = tokio::time::timeout(10 * TICK, self.child.wait()).await;
        let how = status
            .ok()
            .and_then(std::io::Result::ok)
            .map_or("it spoke out of turn".to_owned(), |status| status.to_string());
        match tokio::time::timeout(TICK, &mut self.last_error).await {
            Ok(Ok(words)) if !words.is_empty() => Death::Crashed(format!("{how}, after “{words}”")),
            _ => Death::Crashed(how),
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        self.child.id().map_or(0, |process| descendants::usage(process, false).memory_bytes)
    }

    pub fn cpu_time(&self) -> Duration {
        self.child.id().map_or(Duration::ZERO, |process| descendants::usage(process, false).cpu_time)
    }

    /// Brings `usage` up to date if that is due, and returns the CPU time that was used since the last time.
    fn measure(&mut self) -> Duration {
        let due = self.measured.elapsed() >= if self.runs_programs { SCAN_INTERVAL } else { TICK };
        let Some(process) = self.child.id().filter(|_| due) else { return Duration::ZERO };
        let before = std::mem::replace(&mut self.usage, descendants::usage(process, self.runs_programs));
        self.measured = Instant::now();
        self.usage.cpu_time.saturating_sub(before.cpu_time)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.id().filter(|_| self.runs_programs).into_iter().for_each(descendants::kill);
    }
}

/// Reads a worker's standard error to its end, and returns the line that best tells why it ended.
async fn follow_log(log: ChildStderr, verbose: bool) -> String {
    let mut lines = BufReader::new(log).split(b'\n');
    let mut last = String::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line);
        if verbose {
            eprintln!("{line}");
        }
        if ["ASSERT", "what()", "error", "overflow", "alloc"].iter().any(|sign| line.contains(sign)) {
            last = line.trim().chars().take(200).collect();
        }
    }
    last
}

impl Launcher {
    pub async fn abilities(&self) -> Result<Abilities> {
        match Worker::start(self, Priority::Waited, Device::Auto, None)?
            .ask(&Request::Abilities, Bounds::GENEROUS)
            .await
        {
            Ok(Reply::Abilities(abilities)) => Ok(abilities),
            other => {
                let how = other.err().map_or("it spoke out of turn".to_owned(), |death| death.to_string());
                Err(Error::new(
                    Code::NoWorker,
                    format!("A worker could not list the devices ({how}). Install Kindred again."),
                ))
            }
        }
    }
}
