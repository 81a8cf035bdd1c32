//! Drives the built `kindred` and `kindred-desktop` from outside, as a person or another program would.
//!
//! The programs are taken from `$KINDRED_BIN_DIR`, or else from the target folder that the tests were built in. Real
//! models are downloaded once, into `$KINDRED_TEST_MODELS` or else `target/tmp/models`. Apart from that download, no
//! test reaches the network or anything outside its own scratch folder.

pub mod answers;
pub mod assistant;
pub mod bert;
pub mod containers;
pub mod contents;
pub mod gguf;
#[cfg(target_os = "linux")]
pub mod keychain;
mod kindred;
pub mod loopback;
pub mod models;
pub mod places;
mod process;
// It stops a worker by a signal.
#[cfg(unix)]
pub mod remote;
pub mod server;
pub mod system;
pub mod texts;
pub mod vectors;
mod wait;
// It shows the window on X11.
#[cfg(target_os = "linux")]
pub mod window;

pub use kindred::Kindred;
pub use process::{Job, Run, Running, Signal, Worker};
pub use wait::{eventually, until};
