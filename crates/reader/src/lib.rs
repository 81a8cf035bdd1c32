//! What the window's reader shows of a document: its pages, headings, markup, conversation and links.

mod apps;
mod conversation;
mod excerpt;
mod headings;
mod links;
mod note_links;
mod notes;
mod pages;
mod quotation;
mod reader;
mod stored;
mod vault;

pub use apps::{obsidian_address, opens_in_obsidian, zotero_address};
pub use conversation::conversation_around;
pub use excerpt::Excerpt;
pub use pages::{locate, marked_words};
pub use quotation::QuotationRanges;
pub use reader::Reader;
pub use stored::{file_and_document, headings_and_body, marked_heading};
