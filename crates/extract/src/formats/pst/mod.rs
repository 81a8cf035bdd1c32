//! Outlook's PST and OST files ([MS-PST]), message by message. Each is a document of its own, named by its folder.
//!
//! The crate `outlook-pst` opens neither an OST nor a message that is attached to another, so this reads the layers
//! itself: `ndb` gives the bytes of nodes, and `ltp` the properties and tables in them.

mod cipher;
mod ltp;
mod ndb;

use std::collections::HashMap;
use std::path::Path;

use kindred_types::part::PageUnit;

use self::ltp::Heap;
use self::ndb::{Database, Node};
use super::mapi::{ATTACHED_DATA, Attachment, DISPLAY_NAME, Message, OBJECT};
use crate::Problem;
use crate::bytes::number_at;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "pst",
    version: 1,
    extensions: &["pst", "ost"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::Certain(|head| head.starts_with(b"!BDN")),
    read,
};

// The low five bits of a node's id are its type.
const FOLDER: u32 = 0x02;
const MESSAGE: u32 = 0x04;
const ATTACHMENT: u32 = 0x05;

const ROOT_FOLDER: u32 = 0x122;
const RECIPIENT_TABLE: u32 = 0x692;
const ATTACHMENT_METHOD: u16 = 0x3705;
const ATTACHED_MESSAGE: u64 = 5;
/// Ends the walk up through folders that a damaged file has made each other's parents.
const MAX_FOLDER_DEPTH: usize = 64;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut database = Database::open(path)?;
    output.know_members_singly();
    // Each node names its parent, so a folder whose table of contents is damaged still gives its messages.
    let (nodes, complete) = database.nodes();
    let mut folders = HashMap::new();
    for (node, parent) in nodes.iter().filter(|(node, _)| node.id & 0x1f == FOLDER && node.id != ROOT_FOLDER) {
        database.start_item();
        let properties = Heap::open(&mut database, node).and_then(|mut heap| heap.properties());
        let name = properties.ok().and_then(|properties| properties.text(DISPLAY_NAME, None));
        folders.insert(node.id, (name.unwrap_or_default(), *parent));
    }
    let levels = output.options.max_nesting;
    for (node, folder) in nodes.iter().filter(|(node, _)| node.id & 0x1f == MESSAGE) {
        let name = format!("{}message-{}.msg", folder_path(*folder, &folders), node.id >> 5);
        output.reset_unpacked();
        let identity = database.identity(node);
        output.member_known_by(&name, &identity, |output| {
            database.start_item();
            message(&mut database, node, levels)?.write(None, output)?;
            database.end_item()
        });
    }
    complete
}

/// With a slash after each folder, and without the top ones, which Outlook does not show.
fn folder_path(folder: u32, folders: &HashMap<u32, (String, u32)>) -> String {
    let upward = std::iter::successors(folders.get(&folder), |(_, parent)| folders.get(parent)).take(MAX_FOLDER_DEPTH);
    let shown = upward.take_while(|(name, parent)| *parent != ROOT_FOLDER && name != "IPM_SUBTREE");
    let named = shown.filter(|(name, _)| !name.is_empty());
    named.fold(String::new(), |below, (name, _)| format!("{}/{below}", name.replace('/', "-")))
}

/// `levels` is how deep its attached messages are followed.
fn message(database: &mut Database, node: &Node, levels: u32) -> Result<Message, Problem> {
    let mut heap = Heap::open(database, node)?;
    let mut message = Message { properties: heap.properties()?, ..Message::default() };
    for child in heap.subnodes {
        if child.id == RECIPIENT_TABLE {
            let rows = Heap::open(database, &child).and_then(|mut table| table.rows());
            message.recipients = database.or_noted(rows).unwrap_or_default();
        } else if child.id & 0x1f == ATTACHMENT {
            let unread = |problem| Attachment { problem: Some(problem), ..Attachment::default() };
            message.attachments.push(attachment(database, &child, levels).unwrap_or_else(unread));
        }
    }
    Ok(message)
}

fn attachment(database: &mut Database, node: &Node, levels: u32) -> Result<Attachment, Problem> {
    let mut heap = Heap::open(database, node)?;
    let properties = heap.properties()?;
    let id = properties.bytes(ATTACHED_DATA, OBJECT).and_then(|object| number_at(object, 0, 4));
    let inner = heap.subnodes.into_iter().find(|child| Some(child.id.into()) == id);
    let message = match (inner.filter(|_| properties.number(ATTACHMENT_METHOD, 4) == Some(ATTACHED_MESSAGE)), levels) {
        (None, _) => None,
        (Some(_), 0) => Some(Message::default()),
        (Some(inner), _) => Some(message(database, &inner, levels - 1)?),
    };
    Ok(Attachment { properties, message, problem: None })
}
