//! Taking text out of the library: quotes with their citations, collections of them, and every export.

mod blocks;
mod citation;
mod cited;
mod collected;
mod collections;
mod docx;
mod passage_export;
mod quote_docx;
mod quote_export;
mod quoting;
mod redline;
mod table_export;
mod whole_sentences;

use std::path::Path;

pub use collections::Quotes;
use kindred_types::files::{Access, IfExists, write_whole};
use kindred_types::{Error, Result};
pub use passage_export::write_passages;
pub use quote_export::export_name;
pub use quoting::place_of_words;
pub use redline::write_comparison;
pub use table_export::write_table;

fn write_export(to: &Path, if_exists: IfExists, bytes: &[u8]) -> Result<()> {
    write_whole(to, if_exists, Access::Usual, |draft| std::fs::write(draft, bytes)).map_err(Error::io(to))
}
