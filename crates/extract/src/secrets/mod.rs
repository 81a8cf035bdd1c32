//! Recognises keys and passwords, which are left out of the text unless the user asks for them.
//!
//! A file that is nothing but a secret is known by [`of_file`]. A key or a table of logins inside any other document is
//! taken out of its parts by a [`Screen`].

mod keys;
mod logins;
mod settings;

use kindred_types::part::{Kind, Place};
use serde::{Deserialize, Serialize};

/// Rises when other things count as secrets. It is part of every reader's version, so all files are then read again.
pub(crate) const VERSION: u32 = 1;
/// How much of a file's start tells whether it is a secret.
pub(crate) const SAMPLE_BYTES: u64 = 16 << 10;

const KEY_NAMES: [&str; 6] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk"];
const KEY_EXTENSIONS: [&str; 6] = ["jks", "keystore", "p12", "p8", "pfx", "ppk"];
const VAULT_EXTENSIONS: [&str; 6] = ["1pif", "1pux", "kdb", "kdbx", "keychain", "psafe3"];
const CREDENTIAL_STEMS: [&str; 3] = ["credentials", "secrets", "client_secret"];
const SETTINGS_EXTENSIONS: [&str; 5] = ["ini", "json", "toml", "yaml", "yml"];
/// Words in a file's name that make a bare list of odd words a list of passwords.
#[rustfmt::skip]
const LIST_NAMES: [&str; 11] = [
    "password", "passwd", "passwort", "passwörter", "mots de passe", "contraseñas", "logins", "credentials", "keeper",
    "recovery codes", "backup codes",
];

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
    (is_env || is_credentials).then_some(Secret::Credentials)
}

/// The secret that a text file is, by its name and the text of its start.
pub(crate) fn of_file(name: &str, text: &str, is_code: bool) -> Option<Secret> {
    let name = name.to_lowercase().replace(['-', '_'], " ");
    if logins::is_export(text) {
        Some(Secret::Passwords)
    } else if keys::is_key_file(&name, text) {
        Some(Secret::PrivateKey)
    } else if settings::hold_credentials(text, is_code) {
        Some(Secret::Credentials)
    } else {
        let is_named_so = LIST_NAMES.iter().any(|word| name.contains(word));
        (is_named_so && logins::is_bare_list(text)).then_some(Secret::Passwords)
    }
}

/// Takes the secrets out of one document's parts. Either kind can go on over several parts.
#[derive(Default)]
pub(crate) struct Screen {
    keys: keys::Redactor,
    /// The sheet of the table of logins that the last part was of.
    logins: Option<Option<String>>,
}

impl Screen {
    /// If a part holds a secret, what is left of its text without that.
    pub fn apply(&mut self, kind: Kind, text: &str, place: &Place) -> Option<(String, Secret)> {
        let goes_on = self.logins.take().is_some_and(|section| section == place.section);
        if kind == Kind::Table && (goes_on || logins::is_table(text)) {
            self.logins = Some(place.section.clone());
            return Some((String::new(), Secret::Passwords));
        }
        Some((self.keys.redact(text)?, Secret::PrivateKey))
    }
}
