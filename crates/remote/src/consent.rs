//! Which of a library's servers this user has named on this computer.
//!
//! It is kept outside the library. One that somebody else made could otherwise send them this user's text, and any
//! environment variable as its key.

use std::fs;
use std::path::PathBuf;

use kindred_models::Folder;
use kindred_types::files::save_own_file;
use kindred_types::{Code, Error, Result};

use crate::list::ListedRemote;

impl ListedRemote {
    pub fn has_consent(&self) -> bool {
        self.check_key().is_ok() && fs::read_to_string(self.consent_file()).is_ok_and(|terms| terms == self.terms())
    }

    pub(crate) fn give_consent(&self) -> Result<()> {
        let file = self.consent_file();
        save_own_file(&file, &self.terms()).map_err(|cause| {
            let message = format!("{} cannot be written: {cause}. Make its folder writable.", file.display());
            Error::new(Code::RemoteFailed, message)
        })
    }

    pub(crate) fn withdraw_consent(&self) {
        fs::remove_file(self.consent_file()).ok();
    }

    fn consent_file(&self) -> PathBuf {
        folder().join(format!("{:08x}.json", self.id))
    }

    fn terms(&self) -> String {
        match self.allow_plain_http {
            true => serde_json::json!([self.url, self.key, "plain HTTP"]).to_string(),
            false => serde_json::json!([self.url, self.key]).to_string(),
        }
    }
}

fn folder() -> PathBuf {
    Folder::data_folder().join("servers")
}
