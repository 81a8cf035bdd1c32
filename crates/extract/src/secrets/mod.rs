//! Recognises keys and passwords, which are left out of the text unless the user asks for them.
//!
//! A file that is nothing but a secret is known by [`of_file`]. That takes strong evidence, since the whole file is lost
//! to search. A key, a table of logins or a single password in any other document is taken out by a [`Screen`].

mod inline;
mod keys;
mod logins;
mod settings;
mod values;

use kindred_types::part::Kind;
use serde::{Deserialize, Serialize};

pub(crate) use settings::Notation;

/// Rises when other things count as secrets. It is part of every reader's version, so all files are then read again.
pub(crate) const VERSION: u32 = 1;
/// How much of a file's start tells whether it is a secret.
pub(crate) const SAMPLE_BYTES: u64 = 16 << 10;

const KEY_NAMES: [&str; 6] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk"];
const KEY_EXTENSIONS: [&str; 6] = ["jks", "keystore", "p12", "p8", "pfx", "ppk"];
const VAULT_EXTENSIONS: [&str; 6] = ["1pif", "1pux", "kdb", "kdbx", "keychain", "psafe3"];
const CREDENTIAL_STEMS: [&str; 3] = ["credentials", "secrets", "client_secret"];
const SETTINGS_EXTENSIONS: [&str; 5] = ["ini", "json", "toml", "yaml", "yml"];
const CREDENTIAL_NAMES: [&str; 5] = ["git-credentials", "htpasswd", "netrc", "pgpass", "pgpass.conf"];

/// Libraries store it as JSON, so no name here may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Secret {
    #[error("private keys")]
    PrivateKey,
    #[error("credentials and env files")]
    Credentials,
    #[error("lists and exports of passwords")]
    Passwords,
}

/// The secret that a file of this name is, whatever it holds.
pub(crate) fn of_name(name: &str) -> Option<Secret> {
    let name = name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    if KEY_NAMES.contains(&name.as_str()) || KEY_EXTENSIONS.contains(&extension) {
        return Some(Secret::PrivateKey);
    }
    if VAULT_EXTENSIONS.contains(&extension) {
        return Some(Secret::Passwords);
    }
    let is_env = extension == "env" || name.starts_with(".env.");
    let is_credentials = CREDENTIAL_STEMS.contains(&stem) && SETTINGS_EXTENSIONS.contains(&extension);
    let is_of_a_tool = CREDENTIAL_NAMES.contains(&name.trim_start_matches(['.', '_']));
    (is_env || is_credentials || is_of_a_tool).then_some(Secret::Credentials)
}

/// The secret that a text file is, by its name and the text of its start.
pub(crate) fn of_file(name: &str, text: &str, notation: Notation) -> Option<Secret> {
    let name = name.to_lowercase();
    let words = words_of(&name);
    if logins::is_export(text) {
        Some(Secret::Passwords)
    } else if keys::is_key_file(&name, text) {
        Some(Secret::PrivateKey)
    } else if settings::hold_credentials(text, notation)
        || settings::is_of_a_tool(&words, text)
        || notation != Notation::Code && logins::is_labelled_list(text)
    {
        Some(Secret::Credentials)
    } else {
        (notation != Notation::Code && logins::is_bare_list(&words, text)).then_some(Secret::Passwords)
    }
}

/// The secret that a file in any other format is. Its `text` is asked for only if its name announces passwords.
pub(crate) fn of_document(name: &str, text: impl FnOnce() -> String) -> Option<Secret> {
    let name = name.to_lowercase();
    let words = words_of(&name);
    let text = logins::names_list(&words).then(text)?;
    (logins::is_bare_list(&words, &text) || logins::is_labelled_list(&text)).then_some(Secret::Passwords)
}

/// The words of a file's name, without its numbers and its extension.
fn words_of(name: &str) -> Vec<&str> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

/// Takes the secrets out of one document's parts. A key or a table can go on over several parts.
#[derive(Default)]
pub(crate) struct Screen {
    keys: keys::Redactor,
    /// The column of passwords, if the last part was a table of logins.
    logins: Option<usize>,
    is_continued: bool,
}

impl Screen {
    /// Says that the next part is more of the last one, which was ended only for its size.
    pub fn continue_part(&mut self) {
        self.is_continued = true;
    }

    /// If a part holds a secret, what is left of its text without that.
    pub fn apply(&mut self, kind: Kind, text: &str) -> Option<(String, Secret)> {
        let is_continued = std::mem::take(&mut self.is_continued);
        let last = self.logins.take();
        if kind == Kind::Table {
            let going_on = last.filter(|&column| is_continued || logins::continues_table(text, column));
            self.logins = going_on.or_else(|| logins::column_in_table(text));
        }
        if self.logins.is_some() {
            return Some((String::new(), Secret::Passwords));
        }
        let is_code = kind == Kind::Code;
        match self.keys.redact(text) {
            Some(rest) => Some((inline::redact(&rest, is_code).unwrap_or(rest), Secret::PrivateKey)),
            None => Some((inline::redact(text, is_code)?, Secret::Credentials)),
        }
    }
}
