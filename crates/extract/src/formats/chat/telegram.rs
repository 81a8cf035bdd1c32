//! What Telegram Desktop exports: one chat or a whole account as JSON, or a chat as web pages.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use kindred_types::part::{Kind, Place};
use scraper::{ElementRef, Html};
use serde::Deserialize;
use serde::de::Error;
use serde_json::Value;

use super::{Chat, Message};
use crate::formats::html;
use crate::formats::letter::Attachments;
use crate::output::Output;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Export {
    name: Option<String>,
    messages: Vec<Entry>,
    chats: Chats,
    left_chats: Chats,
    /// Of an account, its profile and its contacts.
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chats {
    list: Vec<Export>,
}

#[derive(Deserialize)]
struct Entry {
    date: String,
    #[serde(alias = "actor")]
    from: Option<String>,
    text: Option<Text>,
    forwarded_from: Option<String>,
    /// Of a group that was renamed, or of a song.
    title: Option<String>,
    file_name: Option<String>,
    place_name: Option<String>,
    address: Option<String>,
    contact_information: Option<Value>,
    poll: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Plain(String),
    Pieces(Vec<Text>),
    Styled { text: String, href: Option<String> },
}

/// Writes nothing if it fails.
pub(super) fn write(json: &str, output: &mut Output) -> serde_json::Result<()> {
    let mut export: Export = serde_json::from_str(json)?;
    if !export.messages.is_empty() {
        chat(export)?.write(output);
        return Ok(());
    }
    let chats = export.chats.list.into_iter().chain(export.left_chats.list).map(chat).collect::<Result<Vec<_>, _>>()?;
    if chats.is_empty() {
        return Err(Error::missing_field("chats"));
    }
    export.rest.remove("about");
    for value in export.rest.values() {
        let records = value.get("list").and_then(Value::as_array).map_or(std::slice::from_ref(value), Vec::as_slice);
        let lines = Vec::from_iter(records.iter().map(|record| strings(record).join("\t")));
        output.part(Kind::Data, &lines.join("\n"), &Place::default());
    }
    let mut names = Attachments::default();
    for chat in chats.iter().filter(|chat| chat.messages.iter().any(|message| !message.text.is_empty())) {
        output.member(&names.name(&format!("{}.json", chat.name)), |output| {
            chat.write(output);
            Ok(())
        });
    }
    Ok(())
}

fn chat(export: Export) -> serde_json::Result<Chat> {
    // The chat with oneself and that with a deleted account have none.
    let name = export.name.unwrap_or_else(|| "Telegram".into());
    Ok(Chat { name, messages: export.messages.into_iter().map(message).collect::<Result<_, _>>()? })
}

fn message(entry: Entry) -> serde_json::Result<Message> {
    let mut text = String::new();
    let mut further = Vec::new();
    entry.text.into_iter().for_each(|all| gather(all, &mut text, &mut further));
    further.extend([entry.title, entry.file_name, entry.place_name, entry.address].into_iter().flatten());
    further.extend(entry.poll.iter().chain(&entry.contact_information).flat_map(strings).map(String::from));
    further.iter().for_each(|more| text.extend([" ", more]));
    let from = entry.from.unwrap_or_else(|| "Deleted account".into());
    Ok(Message {
        sender: from,
        time: entry.date.parse().map_err(Error::custom)?,
        text: forwarded(entry.forwarded_from, text),
    })
}

/// What another person wrote must not pass for the sender's words.
fn forwarded(author: Option<String>, text: String) -> String {
    match author {
        Some(author) if !text.trim().is_empty() => format!("({author}) {}", text.trim()),
        _ => text,
    }
}

fn gather(piece: Text, text: &mut String, addresses: &mut Vec<String>) {
    match piece {
        Text::Plain(plain) => text.push_str(&plain),
        Text::Pieces(pieces) => pieces.into_iter().for_each(|piece| gather(piece, text, addresses)),
        Text::Styled { text: shown, href } => {
            text.push_str(&shown);
            addresses.extend(href);
        }
    }
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// The chat on a page that Telegram exported. `None` for any other page.
pub(in crate::formats) fn of_page(page: &Html) -> Option<Chat> {
    let body = page.root_element().child_elements().find(|element| element.value().name() == "body")?;
    let wrap = child(body, "page_wrap")?;
    let history = child(child(wrap, "page_body")?, "history")?;
    let mut sender = String::new();
    let mut messages = Vec::new();
    for entry in history.child_elements().filter(|entry| has_class(*entry, "default")) {
        let body = child(entry, "body")?;
        // A message that follows another of the same sender does not name them.
        sender = child(body, "from_name").map_or(sender, own_text);
        let (time, _) =
            jiff::fmt::strtime::BrokenDownTime::parse_prefix("%d.%m.%Y %H:%M", child(body, "date")?.attr("title")?)
                .ok()?;
        let time: DateTime = time.to_datetime().ok()?;
        let quoted = child(body, "forwarded");
        let content = quoted.unwrap_or(body).child_elements();
        let shown = content.filter(|part| has_class(*part, "text") || has_class(*part, "media_wrap"));
        let text = Vec::from_iter(shown.flat_map(|part| html::shown(part).blocks).map(|block| block.text)).join("\n");
        let author = quoted.and_then(|quoted| child(quoted, "from_name")).map(own_text);
        messages.push(Message { sender: sender.clone(), time, text: forwarded(author, text) });
    }
    let name = child(wrap, "page_header").map(|header| header.text().collect()).unwrap_or_default();
    (!messages.is_empty()).then_some(Chat { name, messages })
}

fn has_class(element: ElementRef, class: &str) -> bool {
    element.value().classes().any(|other| other == class)
}

fn child<'a>(parent: ElementRef<'a>, class: &str) -> Option<ElementRef<'a>> {
    parent.child_elements().find(|child| has_class(*child, class))
}

/// Without the date or the bot that may follow a name.
fn own_text(element: ElementRef) -> String {
    element.text().next().unwrap_or_default().trim().into()
}
