//! The mails around one mail of a thread, each with some of what its own sender wrote.

use std::collections::HashSet;

use kindred_search::{Highlighter, spans};
use kindred_store::{Filter, Location, Snapshot};
use kindred_text::Query;
use kindred_types::{
    Conversation, DocumentId, DocumentRef, Field, FileId, Match, Message, Passage, PassageId, PassageKind, Result, Span,
};

use crate::stored::headings_and_body;

/// How many messages are given before and after the open one.
const NEAREST_MESSAGES: usize = 25;
/// How many passages of a mail are read. Enough to reach a reply below a long quotation.
const READ_PASSAGES: u32 = 60;
/// The length of a message's excerpt. Most replies fit whole.
const EXCERPT_BYTES: usize = 700;

/// `None` for a document that is alone.
pub fn conversation_around(snapshot: &Snapshot, id: DocumentRef, query: &Query) -> Result<Option<Conversation>> {
    let open = DocumentId(id.document);
    let thread = snapshot.conversation(open)?;
    if thread.len() < 2 {
        return Ok(None);
    }
    // A mail may be saved twice, as in the inbox and in an archive.
    let id_of =
        |file, mail| snapshot.some_details(file, mail, &[Field::MessageId]).map(|all| all.first(Field::MessageId));
    let mut seen: HashSet<String> = HashSet::from_iter(id_of(FileId(id.file), open)?);
    let mut mails = Vec::new();
    for mail in thread {
        let Some(location) = snapshot.locations(mail, &Filter::default())?.into_iter().next() else { continue };
        if mail == open || id_of(location.file, mail)?.is_none_or(|id| seen.insert(id)) {
            mails.push((mail, location));
        }
    }
    if mails.len() < 2 {
        return Ok(None);
    }
    let Some(at) = mails.iter().position(|(mail, _)| *mail == open) else { return Ok(None) };
    let messages = |mails: &[(DocumentId, Location)]| -> Result<Vec<Message>> {
        mails.iter().map(|(mail, location)| message(snapshot, *mail, location, query)).collect()
    };
    Ok(Some(Conversation {
        earlier: messages(&mails[at.saturating_sub(NEAREST_MESSAGES)..at])?,
        later: messages(&mails[at + 1..mails.len().min(at + 1 + NEAREST_MESSAGES)])?,
        position: at as u32 + 1,
        count: mails.len() as u32,
    }))
}

fn message(snapshot: &Snapshot, mail: DocumentId, location: &Location, query: &Query) -> Result<Message> {
    let document = snapshot.document(mail)?.unwrap_or_default();
    let highlighter = Highlighter::new(query, &document.language);
    let passages = snapshot.passages(PassageId::new(mail, 0), READ_PASSAGES)?;
    let written = written(&passages);
    let matching = written.iter().position(|(_, text)| !highlighter.words(text).is_empty());
    let is_long = written.iter().map(|(_, text)| text.len()).sum::<usize>() > EXCERPT_BYTES;
    let skipped = if is_long { matching.unwrap_or(0) } else { 0 };
    let text = Vec::from_iter(written[skipped..].iter().map(|(_, text)| *text)).join("\n\n");
    let words = highlighter.words(&text);
    let most = text.floor_char_boundary(EXCERPT_BYTES.max(words.first().map_or(0, |word| word.end)));
    let end = if most < text.len() { most + text[most..].find(char::is_whitespace).unwrap_or(0) } else { most };
    let ellipsis = |wanted: bool| wanted.then(|| Span { text: "…".to_owned(), ..Span::default() });
    let excerpt = ellipsis(skipped > 0).into_iter().chain(spans(&text, 0..end, &words, &None));
    Ok(Message {
        id: DocumentRef { file: location.file.0, document: mail.0 },
        sender: document.sender,
        date: location.dates.seconds(),
        excerpt: excerpt.chain(ellipsis(end < text.len())).collect(),
        at: matching.map(|at| Match { index: written[at].0, page: None }),
    })
}

/// The text of each passage with its index, without the subject, the headers and what is quoted.
fn written(passages: &[Passage]) -> Vec<(u32, &str)> {
    let mut in_headers = false;
    let mut all = Vec::new();
    for (passage, index) in passages.iter().zip(0..).filter(|(passage, _)| passage.kind != PassageKind::Quoted) {
        let body = &passage.own_text()[headings_and_body(passage).1];
        in_headers = if index == 0 { body.starts_with("From: ") } else { in_headers && passage.continues };
        let text = if in_headers { body.split_once("\n\n").map_or("", |(_, rest)| rest) } else { body };
        in_headers &= text.is_empty();
        all.extend((!text.is_empty()).then_some((index, text)));
    }
    all
}
