//! The worker's side: takes requests, and answers those about files. The `kindred` program answers those about models.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use kindred_extract as extract;
use kindred_extract::{Event, Known, Options, PictureHash, Problem};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::protocol::{FileRequest, Identity, Reply, Request, SCRATCH_VARIABLE, encode, framing};
use crate::{descendants, platform};

/// How long events may gather before they are sent.
const FLUSH_EVERY: Duration = Duration::from_millis(100);
/// How much of a file is hashed between two signs of life.
const HASH_STEP: u64 = 16 << 20;
/// Two files that agree so far are most likely one file at two times.
const HEAD_BYTES: u64 = 64 << 10;

pub struct Replies {
    out: BufWriter<File>,
    flushed: Instant,
}

impl Replies {
    pub fn send(&mut self, reply: &Reply) {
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

/// Makes this process a worker. The requests end, and the process with them, when its parent closes its standard input.
pub fn connect_to_parent(niceness: u8) -> io::Result<(Receiver<Request>, Replies)> {
    platform::ignore_interruptions();
    platform::lower_priority(niceness);
    platform::crash_quietly();
    let out = BufWriter::with_capacity(1 << 16, platform::private_stdout()?);
    Ok((requests(), Replies { out, flushed: Instant::now() }))
}

pub fn serve_file(request: FileRequest, requests: &Receiver<Request>, replies: &mut Replies) {
    let reply = match request {
        FileRequest::Identify { path, options } => identify(path.as_ref(), &options, replies).map(Reply::Identity),
        FileRequest::Read { path, options, known } => {
            read(path.as_ref(), &options, known, requests, replies).map(|()| Reply::Done)
        }
        FileRequest::PageSizes { path } => extract::page_sizes(path.as_ref()).map(Reply::PageSizes),
        FileRequest::Bookmarks { path } => extract::bookmarks(path.as_ref()).map(Reply::Bookmarks),
        FileRequest::Markup { path } => extract::markup(path.as_ref()).map(Reply::Markup),
        FileRequest::PagePicture { path, page, width } => {
            extract::page_picture(path.as_ref(), page, width).map(Reply::PagePicture)
        }
        FileRequest::PageWords { path, page, pictures } => {
            extract::page_words(path.as_ref(), page, pictures).map(Reply::PageWords)
        }
    };
    replies.send(&reply.unwrap_or_else(Reply::Problem));
}

fn read(
    path: &Path,
    options: &Options,
    known: Option<Known>,
    requests: &Receiver<Request>,
    replies: &mut Replies,
) -> Result<(), Problem> {
    let replies = RefCell::new(replies);
    let sink = &mut |event| replies.borrow_mut().send(&Reply::Event(event));
    let recall = |hash: &PictureHash| {
        replies.borrow_mut().send(&Reply::Recall(*hash));
        if let Ok(Request::Recalled(recognition)) = requests.recv() { recognition } else { None }
    };
    match known {
        Some(known) => extract::read_changes(path, options, known, &recall, sink),
        None => extract::read(path, options, sink),
    }
}

fn leave() -> ! {
    // Only a reader has such a folder, and only a reader starts programs.
    if let Some(scratch) = std::env::var_os(SCRATCH_VARIABLE) {
        descendants::kill(std::process::id());
        std::fs::remove_dir_all(scratch).ok();
    }
    platform::exit_at_once()
}

/// A thread of its own listens, so that the worker ends with its parent even while a parser hangs.
fn requests() -> Receiver<Request> {
    let mut frames = framing();
    let mut unread = BytesMut::new();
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
        let file = File::open(path)?;
        let mut hasher = blake3::Hasher::new();
        let is_long = hasher.update_reader((&file).take(HEAD_BYTES))?.count() == HEAD_BYTES;
        let head = is_long.then(|| extract::key_of(hasher.finalize().as_bytes()));
        while io::copy(&mut io::BufReader::with_capacity(1 << 16, (&file).take(HASH_STEP)), &mut hasher)? == HASH_STEP {
            replies.send(&Reply::Alive);
        }
        Ok((hasher.finalize().into(), head))
    };
    let (hash, head) = hash().map_err(|cause: io::Error| Problem::from(cause).of_file(path))?;
    Ok(Identity { hash, head, reader: reader.name.to_owned(), version: reader.version })
}
