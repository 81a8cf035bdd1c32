//! The worker's side: takes requests and answers them.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use kindred_engine::Engine;
use kindred_extract as extract;
use kindred_extract::{Event, Options, PictureHash, Problem};
use kindred_types::Code;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::protocol::{Abilities, Identity, Reply, Request, SCRATCH_VARIABLE, encode, framing};
use crate::{descendants, platform};

/// How long events may gather before they are sent.
const FLUSH_EVERY: Duration = Duration::from_millis(100);
/// How much of a file is hashed between two signs of life.
const HASH_STEP: u64 = 16 << 20;
/// Two files that agree so far are most likely one file at two times.
const HEAD_BYTES: u64 = 64 << 10;

struct Replies {
    out: BufWriter<File>,
    flushed: Instant,
}

impl Replies {
    fn send(&mut self, reply: &Reply) {
        let can_wait = matches!(reply, Reply::Event(Event::Part(_) | Event::Document(_) | Event::Mark(_)))
            && self.flushed.elapsed() < FLUSH_EVERY;
        let mut sent = encode(reply).and_then(|frame| self.out.write_all(&frame));
        if !can_wait {
            sent = sent.and_then(|()| self.out.flush());
            self.flushed = Instant::now();
        }
        if sent.is_err() {
            leave();
        }
    }
}

/// Runs this process as a worker until its parent closes its standard input.
pub fn serve(niceness: u8) -> io::Result<()> {
    platform::lower_priority(niceness);
    platform::crash_quietly();
    platform::ignore_interruptions();
    let mut replies =
        Replies { out: BufWriter::with_capacity(1 << 16, platform::private_stdout()?), flushed: Instant::now() };
    let requests = requests();
    while let Ok(request) = requests.recv() {
        let reply = match request {
            Request::Identify { path, options } => identify(path.as_ref(), &options, &mut replies).map(Reply::Identity),
            Request::Read { path, options, known } => {
                let replies = RefCell::new(&mut replies);
                let sink = &mut |event| replies.borrow_mut().send(&Reply::Event(event));
                let recall = |hash: &PictureHash| {
                    replies.borrow_mut().send(&Reply::Recall(*hash));
                    if let Ok(Request::Recalled(recognition)) = requests.recv() { recognition } else { None }
                };
                match known {
                    Some(known) => extract::read_changes(path.as_ref(), &options, known, &recall, sink),
                    None => extract::read(path.as_ref(), &options, sink),
                }
                .map(|()| Reply::Done)
            }
            Request::PageSizes { path } => extract::page_sizes(path.as_ref()).map(Reply::PageSizes),
            Request::Bookmarks { path } => extract::bookmarks(path.as_ref()).map(Reply::Bookmarks),
            Request::Markup { path } => extract::markup(path.as_ref()).map(Reply::Markup),
            Request::PagePicture { path, page, width } => {
                extract::page_picture(path.as_ref(), page, width).map(Reply::PagePicture)
            }
            Request::PageWords { path, page, pictures } => {
                extract::page_words_with(path.as_ref(), page, pictures).map(Reply::PageWords)
            }
            Request::Abilities => Ok(Reply::Abilities(Abilities {
                build: kindred_engine::build(),
                gpus: kindred_engine::gpus(),
                pdfium: extract::pdfium_available(),
            })),
            Request::Load(settings, placement) => {
                let served = Engine::with(&settings, &placement, |engine| serve_model(engine, requests, &mut replies));
                if let Err(cause) = served {
                    replies.send(&Reply::Failed(cause));
                }
                return Ok(());
            }
            Request::Recalled(_) => return Err(io::Error::other("nothing is being read")),
            Request::Compute(_) => return Err(io::Error::other("no model is loaded")),
        };
        replies.send(&reply.unwrap_or_else(Reply::Problem));
    }
    Ok(())
}

fn leave() -> ! {
    // Only a reader has such a folder, and only a reader starts programs.
    if let Some(scratch) = std::env::var_os(SCRATCH_VARIABLE) {
        descendants::kill(std::process::id());
        std::fs::remove_dir_all(scratch).ok();
    }
    platform::exit_at_once()
}

fn serve_model(engine: &mut Engine, requests: Receiver<Request>, replies: &mut Replies) {
    replies.send(&Reply::Loaded(engine.facts().clone(), engine.measured().cloned()));
    let jobs =
        requests.into_iter().map_while(|request| if let Request::Compute(job) = request { Some(job) } else { None });
    engine.serve(jobs, |output| replies.send(&output.map_or_else(Reply::Failed, Reply::Computed)));
}

/// A thread of its own listens, so that the worker ends with its parent even while a parser hangs.
fn requests() -> Receiver<Request> {
    let (mut frames, mut unread) = (framing(), BytesMut::new());
    let mut next = move |input: &mut io::StdinLock| loop {
        if let Some(frame) = frames.decode(&mut unread).ok()? {
            return postcard::from_bytes(&frame).ok();
        }
        let more = input.fill_buf().ok().filter(|more| !more.is_empty())?;
        unread.extend_from_slice(more);
        let taken = more.len();
        input.consume(taken);
    };
    let (sender, receiver) = sync_channel(1);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while next(&mut input).is_some_and(|request| sender.send(request).is_ok()) {}
        leave()
    });
    receiver
}

fn identify(path: &Path, options: &Options, replies: &mut Replies) -> Result<Identity, Problem> {
    let reader = extract::identify(path, options)?;
    let mut hash = || {
        let (file, mut hasher) = (File::open(path)?, blake3::Hasher::new());
        let is_long = hasher.update_reader((&file).take(HEAD_BYTES))?.count() == HEAD_BYTES;
        let head = is_long.then(|| extract::key_of(hasher.finalize().as_bytes()));
        while io::copy(&mut io::BufReader::with_capacity(1 << 16, (&file).take(HASH_STEP)), &mut hasher)? == HASH_STEP {
            replies.send(&Reply::Alive);
        }
        Ok((hasher.finalize().into(), head))
    };
    let (hash, head) = hash().map_err(|cause: io::Error| {
        Problem::new(Code::Unreadable, format!("It cannot be read: {cause}. Check the disk, then retry."))
    })?;
    Ok(Identity { hash, head, reader: reader.name.to_owned(), version: reader.version })
}
