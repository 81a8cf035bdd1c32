//! Where a server's key is found. The library holds only the name of that place.

use std::fmt::Display;

use keyring::Entry;
use kindred_types::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use ureq::http::HeaderValue;

const SERVICE: &str = "Kindred";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeyPlace {
    Variable(String),
    /// The account in the system's keychain.
    Keychain(String),
}

impl KeyPlace {
    /// The message does not repeat what is no name, since that is probably the key itself.
    pub fn variable(name: &str) -> Result<Self> {
        if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            return Err(Error::new(Code::Usage, "Give the name of the variable that holds the key, and not the key."));
        }
        Ok(Self::Variable(name.to_owned()))
    }

    /// This and the others may wait for the user to unlock the keychain.
    pub fn put_in_keychain(account: String, key: &str) -> Result<Self> {
        bearer(key)?;
        Entry::new(SERVICE, &account).and_then(|entry| entry.set_password(key.trim())).map_err(keychain_failed)?;
        Ok(Self::Keychain(account))
    }

    /// The value of `Authorization`.
    pub fn read(&self) -> Result<HeaderValue> {
        bearer(&match self {
            Self::Variable(name) => std::env::var(name).map_err(|_| {
                let shown = if name.contains(char::is_lowercase) { "that was named for the key" } else { name };
                no_key(format!("The variable {shown} is not set. Set it to the server's key, and start Kindred again."))
            })?,
            Self::Keychain(account) => {
                Entry::new(SERVICE, account).and_then(|entry| entry.get_password()).map_err(keychain_failed)?
            }
        })
    }

    pub fn forget(&self) {
        if let Self::Keychain(account) = self
            && let Err(cause) = Entry::new(SERVICE, account).and_then(|entry| entry.delete_credential())
            && !matches!(cause, keyring::Error::NoEntry)
        {
            tracing::warn!("The key for {account} stays in the keychain: {cause}.");
        }
    }
}

fn bearer(key: &str) -> Result<HeaderValue> {
    let key = Some(key.trim()).filter(|key| !key.is_empty());
    let header = key.and_then(|key| HeaderValue::from_str(&format!("Bearer {key}")).ok());
    let mut header = header.ok_or_else(|| no_key("The key is empty, or more than one line. Copy it again."))?;
    header.set_sensitive(true);
    Ok(header)
}

fn keychain_failed(cause: keyring::Error) -> Error {
    let cause = match cause {
        keyring::Error::NoEntry => return no_key("Its key is not in this computer's keychain. Add the server again."),
        keyring::Error::NoDefaultStore => "there is none in this session".to_owned(),
        other => other.to_string(),
    };
    no_key(format!("The system's keychain cannot be used: {cause}. Give the key by an environment variable instead."))
}

fn no_key(message: impl Display) -> Error {
    Error::new(Code::NoKey, message.to_string())
}
