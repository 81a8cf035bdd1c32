//! The servers that the user has added to a library.

use std::time::SystemTime;

use kindred_store::{Change, Snapshot};
use kindred_types::{Remote, RemoteHealth, RemoteState, Result};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use crate::address::{Address, plain_http_warning};
use crate::key::KeyPlace;

const SETTING: &str = "remotes";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedRemote {
    /// A server that is added again gets another.
    pub id: u32,
    pub url: String,
    pub(crate) model: Option<String>,
    pub(crate) key: Option<KeyPlace>,
    /// The user insisted on sending the key by plain HTTP to another computer.
    #[serde(default)]
    pub(crate) allow_plain_http: bool,
    #[serde(default)]
    pub health: RemoteHealth,
    pub(crate) not_before: Option<SystemTime>,
}

impl ListedRemote {
    /// One that cannot be read does not take the others with it.
    pub fn all(snapshot: &Snapshot) -> Result<Vec<Self>> {
        let json = snapshot.setting(SETTING)?.unwrap_or_default();
        let listed: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap_or_default();
        Ok(listed.into_iter().filter_map(|remote| serde_json::from_value(remote).ok()).collect())
    }

    /// Changes the list as it is now.
    pub fn change<T>(change: &Change, edit: impl FnOnce(&mut Vec<Self>) -> T) -> Result<T> {
        let mut all = Self::all(change)?;
        let outcome = edit(&mut all);
        change.set_setting(SETTING, &serde_json::json!(all).to_string())?;
        Ok(outcome)
    }

    /// Refuses a server that would get its key in the clear. Earlier versions added such with only a warning.
    pub(crate) fn check_key(&self) -> Result<()> {
        self.key.as_ref().map_or(Ok(()), |_| Address::parse(&self.url)?.check_for_key(self.allow_plain_http))
    }

    pub(crate) fn is_at(&self, address: &Address) -> bool {
        Address::parse(&self.url).is_ok_and(|own| own.endpoint() == address.endpoint())
    }

    pub(crate) fn forget(&self) {
        self.withdraw_consent();
        block_in_place(|| self.key.iter().for_each(KeyPlace::forget));
    }
}

impl From<ListedRemote> for Remote {
    fn from(listed: ListedRemote) -> Self {
        let has_consent = listed.has_consent();
        let refusal = listed.check_key().err().map(|error| error.message);
        let ListedRemote { url, model, key, mut health, .. } = listed;
        if !has_consent {
            let foreign = "It was not added by you on this computer, so it gets nothing. Add it again to use it.";
            health.state = RemoteState::Off;
            health.message = Some(refusal.unwrap_or_else(|| foreign.to_owned()));
        }
        let key_in_keychain = matches!(key, Some(KeyPlace::Keychain(_)));
        let key_env = if let Some(KeyPlace::Variable(name)) = key { Some(name) } else { None };
        Self { warning: plain_http_warning(&url), url, model, key_env, key_in_keychain, health }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_was_listed_with_a_key_in_the_clear_is_off_and_says_why() {
        let stored = r#"{"id": 1, "url": "http://gpu.example/v1", "key": {"variable": "KEY"}}"#;
        let listed: ListedRemote = serde_json::from_str(stored).unwrap();
        assert!(ListedRemote { key: None, ..listed.clone() }.check_key().is_ok());
        assert!(ListedRemote { allow_plain_http: true, ..listed.clone() }.check_key().is_ok());
        let health = Remote::from(listed).health;
        assert_eq!(health.state, RemoteState::Off);
        assert!(health.message.unwrap().contains("--allow-plain-http"));
    }
}
