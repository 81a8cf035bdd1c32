//! What the parts of one process share: the open library file, and what is being done to it.

mod database;
mod paths;
mod reporter;

pub use database::{Database, SETTINGS, settings_in};
pub use paths::known_path;
pub use reporter::Reporter;
