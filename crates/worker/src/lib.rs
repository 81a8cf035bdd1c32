//! Native code runs in worker processes, because llama.cpp aborts on bad input and parsers hang.
//!
//! A worker is the `kindred` program with a hidden subcommand. It answers requests on its standard input and output,
//! and ends when its parent does.

mod descendants;
mod parts;
mod platform;
mod process;
mod protocol;
mod reader;
mod serve;

pub use kindred_extract::pdfium_available;
pub use parts::Parts;
pub use process::{Bounds, Death, Launcher, Priority, Worker};
pub use protocol::{Abilities, FileRequest, Identity, Reply, Request};
pub use reader::{ReadFault, ReaderWorker};
pub use serve::{Replies, connect_to_parent, serve_file};

/// The subcommand with which the `kindred` program becomes a worker.
pub const WORKER_COMMAND: &str = "worker";
