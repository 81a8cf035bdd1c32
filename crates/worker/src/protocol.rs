//! What a worker and its parent say to each other: postcard messages, each after its length.

use std::ffi::OsString;
use std::io;

use kindred_extract::{Bookmark, Event, Key, Known, Markup, Options, PictureHash, Problem, Recognition, Word};
use kindred_types::engine::{self, Build, Gpu, Job, Measurement, Output, Placement, RunInfo, Settings};
use serde::{Deserialize, Serialize};
use tokio_util::bytes::{Bytes, BytesMut};
use tokio_util::codec::{Encoder, LengthDelimitedCodec};

/// Names a folder that the worker deletes if it outlives its parent.
pub const SCRATCH_VARIABLE: &str = "KINDRED_WORKER_SCRATCH";

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    File(FileRequest),
    /// Answers `Recall`.
    Recalled(Option<Recognition>),
    Abilities,
    /// From then on the worker takes only `Compute`.
    Load(Settings, Placement),
    /// It may be sent before the one ahead of it is answered. The answers keep their order.
    Compute(Job),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FileRequest {
    Identify {
        path: OsString,
        options: Options,
    },
    /// Is answered by events, and then by `Done` or `Problem`.
    Read {
        path: OsString,
        options: Options,
        /// With these, the events have marks.
        known: Option<Known>,
    },
    PageSizes {
        path: OsString,
    },
    Bookmarks {
        path: OsString,
    },
    Markup {
        path: OsString,
    },
    PagePicture {
        path: OsString,
        page: u32,
        width: u32,
    },
    PageWords {
        path: OsString,
        page: u32,
        /// What OCR has found on it.
        pictures: Vec<Recognition>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The work goes on.
    Alive,
    Identity(Identity),
    Event(Event),
    /// The reading waits for `Recalled`: what OCR has found in this picture before.
    Recall(PictureHash),
    Done,
    Problem(Problem),
    PageSizes(Vec<(f32, f32)>),
    Bookmarks(Vec<Bookmark>),
    Markup(Markup),
    PagePicture(Vec<u8>),
    PageWords(Vec<Word>),
    Abilities(Abilities),
    /// With what a benchmark has found.
    Loaded(RunInfo, Option<Measurement>),
    Computed(Output),
    Failed(engine::Error),
}

/// A file's bytes, and the reader that would read them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Identity {
    pub hash: [u8; 32],
    /// The hash of its start, unless it is so small that reading it whole costs next to nothing.
    pub head: Option<Key>,
    pub reader: String,
    pub version: u32,
}

/// What the workers can use on this machine.
#[derive(Debug, Serialize, Deserialize)]
pub struct Abilities {
    pub build: Build,
    pub gpus: Result<Vec<Gpu>, engine::Error>,
    pub pdfium: bool,
}

pub fn framing() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().little_endian().max_frame_length(u32::MAX as usize).new_codec()
}

pub fn encode(message: &impl Serialize) -> io::Result<BytesMut> {
    let mut frame = BytesMut::new();
    framing().encode(Bytes::from(postcard::to_stdvec(message).map_err(io::Error::other)?), &mut frame)?;
    Ok(frame)
}
