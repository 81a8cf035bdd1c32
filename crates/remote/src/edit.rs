//! Adds servers to a library's list, and removes them.

use kindred_inference::{Backend, LibraryModels};
use kindred_store::Database;
use kindred_types::{Code, Error, NewRemote, Remote, RemoteHealth, Result};
use tokio::task::block_in_place;

use crate::address::Address;
use crate::key::KeyPlace;
use crate::{ListedRemote, Reference, RemoteServer};

/// Lists a server once it has given the vectors of the model that the library has or is switching to. It takes the
/// place of one at the same address. Only probes are sent.
pub async fn add_remote(models: &LibraryModels, new: NewRemote) -> Result<Remote> {
    let address = Address::parse(&new.url)?;
    let id = fastrand::u32(..);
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
