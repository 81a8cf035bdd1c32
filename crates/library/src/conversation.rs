//! The mails around one mail of a thread, each with some of what its own sender wrote.

use std::collections::HashSet;

use kindred_search::{Highlighter, spans};
use kindred_store::{Filter, Location, Snapshot};
use kindred_text::Query;
use kindred_types::{DocumentId, Field, FileId, Passage, PassageId, PassageKind};

use crate::Result;
use crate::reader::headings_and_body;
use crate::types::{Conversation, DocumentRef, Match, Message, Span};

/// On either side. Opening the furthest brings those beyond it.
const NEAREST_MESSAGES: usize = 25;
/// A reply below a long quotation still starts within these.
const READ_PASSAGES: u32 = 60;
/// Enough for all of most replies.
const EXCERPT_BYTES: usize = 700;

/// `None` for a document that is alone.
pub fn around(library: &Snapshot, id: DocumentRef, query: &Query) -> Result<Option<Conversation>> {
    let own = DocumentId(id.document);
    let thread = library.conversation(own)?;
    if thread.len() < 2 {
        return Ok(None);
    }
    // A mail may be saved twice, as in the inbox and in an archive.
    let id_of =
        |file, mail| library.some_details(file, mail, &[Field::MessageId]).map(|all| all.first(Field::MessageId));
    let mut seen: HashSet<String> = HashSet::from_iter(id_of(FileId(id.file), own)?);
    let mut mails = Vec::new();
    for mail in thread {
        let Some(home) = library.locations(mail, &Filter::default())?.into_iter().next() else { continue };
        if mail == own || id_of(home.file, mail)?.is_none_or(|id| seen.insert(id)) {
            mails.push((mail, home));
        }
    }
    let Some(at) = mails.iter().position(|(mail, _)| *mail == own).filter(|_| mails.len() > 1) else { return Ok(None) };
    let messages = |mails: &[(DocumentId, Location)]| -> Result<Vec<Message>> {
        mails.iter().map(|(mail, home)| message(library, *mail, home, query)).collect()
    };
    Ok(Some(Conversation {
        earlier: messages(&mails[at.saturating_sub(NEAREST_MESSAGES)..at])?,
        later: messages(&mails[at + 1..mails.len().min(at + 1 + NEAREST_MESSAGES)])?,
        position: at as u32 + 1,
        count: mails.len() as u32,
    }))
}

fn message(library: &Snapshot, mail: DocumentId, home: &Location, query: &Query) -> Result<Message> {
    let document = library.document(mail)?.unwrap_or_default();
    let highlighter = Highlighter::new(query, &document.language);
    let passages = library.passages(PassageId::new(mail, 0), READ_PASSAGES)?;
    let written = written(&passages);
    let matching = written.iter().position(|(_, text)| !highlighter.words(text).is_empty());
    let is_long = written.iter().map(|(_, text)| text.len()).sum::<usize>() > EXCERPT_BYTES;
    let skipped = matching.filter(|_| is_long).unwrap_or(0);
    let text = Vec::from_iter(written[skipped..].iter().map(|(_, text)| *text)).join("\n\n");
    let words = highlighter.words(&text);
    let most = text.floor_char_boundary(EXCERPT_BYTES.max(words.first().map_or(0, |word| word.end)));
    let end = if most < text.len() { most + text[most..].find(char::is_whitespace).unwrap_or(0) } else { most };
    let ellipsis = |wanted: bool| wanted.then(|| Span { text: "…".to_owned(), word: false, meaning: false });
    let excerpt = ellipsis(skipped > 0).into_iter().chain(spans(&text, 0..end, &words, &None));
    Ok(Message {
        id: DocumentRef { file: home.file.0, document: mail.0 },
        sender: document.sender,
        date: home.dates.seconds(),
        excerpt: excerpt.chain(ellipsis(end < text.len())).collect(),
        at: matching.map(|at| Match { index: written[at].0, page: None }),
    })
}

/// The text of each passage with its index, without the subject, the headers and what is quoted.
fn written(passages: &[Passage]) -> Vec<(u32, &str)> {
    let (mut in_headers, mut all) = (false, Vec::new());
    for (passage, index) in passages.iter().zip(0..).filter(|(passage, _)| passage.kind != PassageKind::Quoted) {
        let body = &passage.own_text()[headings_and_body(passage).1];
        in_headers = if index == 0 { body.starts_with("From: ") } else { in_headers && passage.continues };
        let text = if in_headers { body.split_once("\n\n").map_or("", |(_, rest)| rest) } else { body };
        in_headers &= text.is_empty();
        all.extend((!text.is_empty()).then_some((index, text)));
    }
    all
}
