//! Other machines' embedding servers, which speak OpenAI's `/v1/embeddings`.
//!
//! A server's vectors are taken after three checks against the local model: probes at each connection, a known text at
//! the end of each request, and samples of the passages themselves.

mod address;
mod client;
mod consent;
mod edit;
mod fault;
mod features;
mod key;
mod list;
mod pace;
mod probes;
mod reference;
mod server;

pub use address::plain_http_warning;
pub use edit::{add_remote, remove_remote};
pub use list::ListedRemote;
pub use pace::Load;
pub use reference::Reference;
pub use server::RemoteServer;
