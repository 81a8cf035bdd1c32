//! `export`: the passages and their vectors, for another engine.

use std::io::BufWriter;

use anyhow::Result;
use kindred_library::types::Filters;

use super::Context;
use crate::output::counted;

pub fn run(context: &Context, filters: Filters, include_private: bool) -> Result<()> {
    let library = context.open()?;
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
    let exported = library.export_passages(filters, include_private, &mut out)?;
    if exported.private_documents > 0 {
        eprintln!(
            "Left out {}, unlocked, or in a source that never leaves this computer or whose folder is empty. \
             --include-private exports all.",
            counted(exported.private_documents, "private document")
        );
    }
    let counts = library.overview()?.counts;
    if counts.pending + counts.unread > 0 {
        eprintln!(
            "Indexing is not finished: {} to read, {} to embed. Run `kindred sync` first.",
            counted(counts.unread, "file"),
            counted(counts.pending, "passage")
        );
    }
    Ok(())
}
