//! Knows the members of a file by their own bytes, so that those that were read before need not be read again.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// The start of a BLAKE3 hash.
pub type Key = [u8; 16];

pub fn key_of(hash: &[u8; 32]) -> Key {
    std::array::from_fn(|index| hash[index])
}

/// A member of the file itself, with all that lies inside it: a message with its attachments, or an entry of a ZIP.
/// Where such a member is a mailbox, each of its messages is a branch too.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    /// Its place in the file, from 1.
    pub number: u32,
    /// The names of all its documents start so.
    pub name: String,
    /// Of all that decides its text, but not of its name or place. Without one it is always read.
    pub key: Option<Key>,
}

/// What [`read_changes`](crate::read_changes) tells besides the text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// The next document lies in this branch. `bytes` is the hash of its own bytes.
    Member { branch: Branch, bytes: Option<Key> },
    /// A known branch stands here, and is not read.
    Kept(Branch),
}

/// The branches that the caller has, and how many of each: a mailbox may hold a message twice.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Known(HashMap<Key, u32>);

impl Known {
    /// Uses up one branch with this key, if one is left.
    pub(crate) fn take(&mut self, key: &Key) -> bool {
        self.0.get_mut(key).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}

impl FromIterator<Key> for Known {
    fn from_iter<Keys: IntoIterator<Item = Key>>(keys: Keys) -> Self {
        let mut known = Self::default();
        keys.into_iter().for_each(|key| *known.0.entry(key).or_default() += 1);
        known
    }
}
