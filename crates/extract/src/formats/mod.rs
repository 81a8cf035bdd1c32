//! One module a format. None of them knows the table that lists them.

pub(crate) mod archive;
pub(crate) mod code;
pub(crate) mod data;
pub(crate) mod doc;
pub(crate) mod docx;
pub(crate) mod epub;
pub(crate) mod html;
pub(crate) mod latex;
mod letter;
pub(crate) mod mail;
pub(crate) mod mailbox;
pub(crate) mod markdown;
pub(crate) mod notebook;
pub(crate) mod odp;
pub(crate) mod odt;
pub(crate) mod outlook;
pub(crate) mod pdf;
pub(crate) mod picture;
pub(crate) mod ppt;
pub(crate) mod pptx;
pub(crate) mod rtf;
pub(crate) mod separated;
pub(crate) mod spreadsheet;
pub(crate) mod subtitles;
pub(crate) mod text;
pub(crate) mod xml;
