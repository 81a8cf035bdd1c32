//! Other machines' embedding servers, which speak OpenAI's `/v1/embeddings`.
//!
//! A server's vectors are taken after three checks against the local model: probes at each connection, a known text at
//! the end of each request, and samples of the passages themselves.

mod address;
mod client;
mod consent;
mod fault;
mod features;
mod key;
mod list;
mod pace;
mod probes;
mod referee;
mod server;

pub use address::plain_http_warning;
pub use list::ListedRemote;
pub use pace::Load;
pub use referee::Referee;
pub use server::RemoteServer;
