//! Exported chats, as conversations: a section for each day, and a paragraph for each message with its time and sender.

mod messenger;
mod telegram;

use std::path::Path;

use jiff::civil::DateTime;
use kindred_types::Field;
use kindred_types::part::{Kind, PageUnit, Place};

pub(super) use self::telegram::of_page;
use super::data;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, clean, decode};

pub(crate) const READER: Reader = Reader {
    name: "chat",
    version: 1,
    extensions: &[],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Certain(|head| Program::of(head).is_some()),
    read,
};

/// The messages are held in memory. A larger export is streamed as any JSON is.
const PARSED_BYTES: u64 = 512 << 20;

enum Program {
    Messenger,
    Telegram,
}

impl Program {
    /// By the keys with which its exports start.
    fn of(head: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(head);
        let first_key = head.trim_start_matches('\u{feff}').trim_start().strip_prefix('{')?.split('"').nth(1)?;
        let holds = |key: &str| head.contains(&format!("\"{key}\""));
        match first_key {
            "participants" if holds("sender_name") || holds("threadName") => Some(Self::Messenger),
            "name" | "type" if holds("messages") && (holds("from_id") || holds("actor_id")) => Some(Self::Telegram),
            "about" if head.contains("Telegram") => Some(Self::Telegram),
            _ => None,
        }
    }
}

pub(super) struct Chat {
    name: String,
    /// The earliest first.
    messages: Vec<Message>,
}

struct Message {
    sender: String,
    /// By the user's clock.
    time: DateTime,
    text: String,
}

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    if path.metadata()?.len() <= PARSED_BYTES {
        let json = decode::bytes(&std::fs::read(path)?);
        let is_written = match Program::of(&json.as_bytes()[..json.len().min(8 << 10)]) {
            Some(Program::Messenger) => messenger::write(&json, output).is_ok(),
            Some(Program::Telegram) => telegram::write(&json, output).is_ok(),
            None => false,
        };
        if is_written {
            return Ok(());
        }
    }
    // What is cut off, or only starts like an export, still has its words.
    (data::JSON.read)(path, output)
}

impl Chat {
    pub fn write(&self, output: &mut Output) {
        let said = Vec::from_iter(self.messages.iter().filter(|message| !message.text.trim().is_empty()));
        let Some(last) = said.last() else { return };
        output.final_title(Some(&self.name));
        let details = output.details();
        details.add(Field::Date, &last.time.date().to_string());
        let mut senders = std::collections::HashSet::new();
        for message in said.iter().filter(|message| senders.insert(&message.sender)) {
            details.add(Field::Author, &message.sender);
        }
        output.part(Kind::Heading, &self.name, &Place::default());
        for day in said.chunk_by(|a, b| a.time.date() == b.time.date()) {
            let date = day[0].time.date().to_string();
            let place = clean::section(&date);
            output.part(Kind::Heading, &date, &place);
            for Message { sender, time, text } in day {
                output.part(Kind::Prose, &format!("{} {sender}: {}", time.strftime("%H:%M"), text.trim()), &place);
            }
        }
    }
}
