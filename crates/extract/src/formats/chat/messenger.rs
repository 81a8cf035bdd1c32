//! The JSON in which Messenger and Instagram export a chat.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::{Chat, Message};
use crate::output::Output;

#[derive(Deserialize)]
struct Export {
    #[serde(default)]
    title: String,
    /// In place of the title, in the export of an encrypted chat.
    #[serde(rename = "threadName")]
    thread_name: Option<String>,
    messages: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(alias = "senderName", default)]
    sender_name: String,
    #[serde(alias = "timestamp")]
    timestamp_ms: i64,
    #[serde(alias = "text")]
    content: Option<String>,
    #[serde(default)]
    share: Share,
}

#[derive(Default, Deserialize)]
struct Share {
    share_text: Option<String>,
    link: Option<String>,
}

/// Writes nothing if it fails.
pub(super) fn write(json: &str, output: &mut Output) -> serde_json::Result<()> {
    let mut export: Export = serde_json::from_str(json)?;
    export.messages.sort_by_key(|entry| entry.timestamp_ms);
    // The export of an encrypted chat is ordinary JSON.
    let text_of = if export.thread_name.is_some() { str::to_owned } else { of_escaped_bytes };
    let zone = TimeZone::system();
    let message = |entry: Entry| {
        let mut text = entry.content.unwrap_or_default();
        for shared in [entry.share.share_text, entry.share.link].into_iter().flatten() {
            if !text.contains(&shared) {
                text.extend([" ", &shared]);
            }
        }
        let time = zone.to_datetime(Timestamp::from_millisecond(entry.timestamp_ms).unwrap_or_default());
        Message { sender: text_of(&entry.sender_name), time, text: text_of(&text) }
    };
    let messages = export.messages.into_iter().map(message).collect();
    Chat { name: text_of(&export.thread_name.unwrap_or(export.title)), messages }.write(output);
    Ok(())
}

/// The format escapes each byte of UTF-8 as if it were a character, so that "é" is `\u00c3\u00a9`.
fn of_escaped_bytes(escaped: &str) -> String {
    let mut bytes = Vec::with_capacity(escaped.len());
    for c in escaped.chars() {
        match u8::try_from(c) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
