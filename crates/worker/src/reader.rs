//! Reads files through a worker, which is started again after whatever ended it.

use std::path::Path;
use std::time::Duration;

use kindred_extract::{Bookmark, Event, Facts, Known, Markup, Ocr, Options, PictureHash, Problem, Recognition, Word};
use kindred_types::files::PrivateFolder;
use kindred_types::{Device, Error, Limits};

use crate::Launcher;
use crate::process::{Bounds, Death, Priority, Worker};
use crate::protocol::{FileRequest, Identity, Reply, Request};

type Recall = dyn Fn(&PictureHash) -> Option<Recognition> + Send + Sync;

#[derive(Debug)]
pub enum ReadFault {
    /// The reader's own verdict on the file.
    Refused(Problem),
    /// The reader hung or crashed, which may not be the file's fault.
    Died(Problem),
    /// No file can be read.
    Broken(Error),
}

impl ReadFault {
    pub fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Refused(problem) | Self::Died(problem) => error_of(path, problem),
            Self::Broken(error) => error,
        }
    }
}

/// A problem's code is also the code of the error that it causes.
pub(crate) fn error_of(path: &Path, problem: Problem) -> Error {
    Error::new(problem.code, format!("{}: {}", path.display(), problem.message))
}

pub struct ReaderWorker {
    launcher: Launcher,
    priority: Priority,
    limits: Limits,
    pub options: Options,
    /// Gives what OCR has found in a picture before, for a reading of changes.
    pub recall: Box<Recall>,
    /// For the next reading.
    known: Option<Known>,
    /// Empty while a request is under way, so that one that is given up takes its worker with it.
    idle: Option<Worker>,
    reading: Option<Worker>,
}

impl ReaderWorker {
    pub fn new(launcher: &Launcher, priority: Priority, limits: Limits) -> Self {
        let options = Options {
            password: None,
            ocr: Ocr::Later,
            ocr_pages_at_once: 1,
            max_file_bytes: u64::from(limits.file_mib) << 20,
            max_unpacked_bytes: u64::from(limits.unpacked_mib) << 20,
            max_nesting: limits.nesting,
            reads_secrets: false,
        };
        Self {
            launcher: launcher.clone(),
            priority,
            limits,
            options,
            recall: Box::new(|_| None),
            known: None,
            idle: None,
            reading: None,
        }
    }

    pub async fn identify(&mut self, path: &Path) -> Result<Identity, ReadFault> {
        match self.ask(Some(FileRequest::Identify { path: path.into(), options: self.options.clone() })).await? {
            Reply::Identity(identity) => Ok(identity),
            _ => Err(self.out_of_turn()),
        }
    }

    /// Gives up the reading that is under way. The next one has marks, and passes over what is `known`.
    pub fn read_changes(&mut self, known: Known) {
        self.reading = None;
        self.known = Some(known);
    }

    /// The next event of reading a file, or `None` after the last. The first call starts the reading.
    pub async fn next_event(&mut self, path: &Path) -> Result<Option<Event>, ReadFault> {
        let request = self.reading.is_none().then(|| FileRequest::Read {
            path: path.into(),
            options: self.options.clone(),
            known: self.known.take(),
        });
        match self.ask(request).await? {
            Reply::Event(event) => Ok(Some(event)),
            Reply::Done => Ok(None),
            _ => Err(self.out_of_turn()),
        }
    }

    pub async fn page_sizes(&mut self, path: &Path) -> Result<Vec<(f32, f32)>, ReadFault> {
        match self.ask(Some(FileRequest::PageSizes { path: path.into() })).await? {
            Reply::PageSizes(sizes) => Ok(sizes),
            _ => Err(self.out_of_turn()),
        }
    }

    pub async fn bookmarks(&mut self, path: &Path) -> Result<Vec<Bookmark>, ReadFault> {
        match self.ask(Some(FileRequest::Bookmarks { path: path.into() })).await? {
            Reply::Bookmarks(bookmarks) => Ok(bookmarks),
            _ => Err(self.out_of_turn()),
        }
    }

    pub async fn markup(&mut self, path: &Path) -> Result<Markup, ReadFault> {
        match self.ask(Some(FileRequest::Markup { path: path.into() })).await? {
            Reply::Markup(markup) => Ok(markup),
            _ => Err(self.out_of_turn()),
        }
    }

    pub async fn page_picture(&mut self, path: &Path, page: u32, width: u32) -> Result<Vec<u8>, ReadFault> {
        match self.ask(Some(FileRequest::PagePicture { path: path.into(), page, width })).await? {
            Reply::PagePicture(picture) => Ok(picture),
            _ => Err(self.out_of_turn()),
        }
    }

    pub async fn page_words(
        &mut self,
        path: &Path,
        page: u32,
        pictures: Vec<Recognition>,
    ) -> Result<Vec<Word>, ReadFault> {
        match self.ask(Some(FileRequest::PageWords { path: path.into(), page, pictures })).await? {
            Reply::PageWords(words) => Ok(words),
            _ => Err(self.out_of_turn()),
        }
    }

    /// With no request, waits for more of the reading that is under way.
    async fn ask(&mut self, request: Option<FileRequest>) -> Result<Reply, ReadFault> {
        let bounds = Bounds {
            silence: Duration::from_secs(self.limits.seconds.into()),
            memory_bytes: u64::from(self.limits.memory_mib) << 20,
        };
        let (mut reply, mut worker) = match (request, self.reading.take()) {
            (None, Some(mut worker)) => (worker.reply(bounds).await, worker),
            (None, None) => return Err(self.out_of_turn()),
            (Some(request), _) => {
                let idle = self.idle.take_if(Worker::is_running);
                let mut worker = idle
                    .map_or_else(
                        || Worker::start(&self.launcher, self.priority, Device::Cpu, PrivateFolder::new().ok()),
                        Ok,
                    )
                    .map_err(ReadFault::Broken)?;
                worker.runs_programs |= self.options.ocr != Ocr::Later;
                (worker.ask(&Request::File(request), bounds).await, worker)
            }
        };
        while let Ok(Reply::Recall(hash)) = &reply {
            reply = worker.ask(&Request::Recalled((self.recall)(hash)), bounds).await;
        }
        let reply = reply.map_err(|death| self.blame(death))?;
        *if matches!(reply, Reply::Event(_)) { &mut self.reading } else { &mut self.idle } = Some(worker);
        match reply {
            Reply::Problem(problem) => Err(ReadFault::Refused(problem)),
            other => Ok(other),
        }
    }

    fn out_of_turn(&self) -> ReadFault {
        self.blame(Death::Crashed("it spoke out of turn".to_owned()))
    }

    fn blame(&self, death: Death) -> ReadFault {
        let facts = match death {
            Death::Silent => Facts::TimeLimit { seconds: self.limits.seconds.into() },
            Death::OutOfMemory => Facts::MemoryLimit { limit_mib: self.limits.memory_mib.into() },
            Death::Crashed(detail) => Facts::ReaderCrashed { detail },
        };
        ReadFault::Died(facts.into())
    }
}
