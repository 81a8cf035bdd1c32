//! The servers that the user has added to a library.

use std::time::SystemTime;

use kindred_inference::{Backend, LibraryModels};
use kindred_store::{Change, Database, Snapshot};
use kindred_types::{Code, Error, NewRemote, Remote, RemoteHealth, RemoteState, Result};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use crate::address::{Address, plain_http_warning};
use crate::key::KeyPlace;
use crate::reference::Reference;
use crate::server::RemoteServer;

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

    fn is_at(&self, address: &Address) -> bool {
        Address::parse(&self.url).is_ok_and(|own| own.endpoint() == address.endpoint())
    }

    fn forget(&self) {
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

/// Lists a server once it has given the vectors of the model that the library has or is switching to. It takes the
/// place of one at the same address. Only probes are sent.
pub async fn add_remote(models: &LibraryModels, new: NewRemote) -> Result<Remote> {
    let (address, id) = (Address::parse(&new.url)?, fastrand::u32(..));
    let allow_plain_http = new.allow_plain_http;
    if new.key.is_some() || new.key_env.is_some() {
        address.check_for_key(allow_plain_http)?;
    }
    let reference = Reference::new(models, models.usable(models.latest_or_first().await?)?)?;
    let url = address.as_str().to_owned();
    let refused = |error: Error| Error {
        message: format!("{url} was not added to share the work of {}. {error}", reference.name),
        ..error
    };
    let key = match (new.key_env, new.key) {
        (Some(_), Some(_)) => {
            return Err(Error::new(Code::Usage, "Give either a key or a variable that holds it."));
        }
        (Some(name), None) => Some(KeyPlace::variable(name.trim())?),
        // Two libraries may have one server, and each removes only its own key.
        (None, Some(key)) => {
            Some(block_in_place(|| KeyPlace::put_in_keychain(format!("{url} ({id:08x})"), &key)).map_err(refused)?)
        }
        (None, None) => None,
    };
    let health = RemoteHealth::default();
    let mut listed =
        ListedRemote { id, url: url.clone(), model: new.model, key, allow_plain_http, health, not_before: None };
    let mut server = RemoteServer::new(listed.clone(), reference.clone());
    let replaced = server.load().await.map_err(refused).and_then(|_| {
        server.describe(&mut listed);
        listed.give_consent()?;
        replace_remote(&models.database, &address, Some(listed.clone()))
    });
    replaced.inspect_err(|_| listed.forget()).map(|_| listed.into())
}

/// Its vectors stay, since they are the library's own model's.
pub fn remove_remote(database: &Database, url: &str) -> Result<()> {
    let address = Address::parse(url)?;
    if replace_remote(database, &address, None)? {
        return Ok(());
    }
    let message = format!("{} is not a server of this library. `kindred remote list` shows them.", address.as_str());
    Err(Error::new(Code::NotFound, message))
}

/// Returns whether one was there.
fn replace_remote(database: &Database, address: &Address, new: Option<ListedRemote>) -> Result<bool> {
    let old = database.write(|change| {
        ListedRemote::change(change, |all| {
            let old = all.extract_if(.., |listed| listed.is_at(address)).next();
            all.extend(new);
            old
        })
    })?;
    Ok(old.inspect(ListedRemote::forget).is_some())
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
