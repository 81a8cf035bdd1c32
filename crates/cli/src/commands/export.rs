//! `export`: the passages and their vectors, for another engine.

use std::io::BufWriter;

use anyhow::Result;

use super::Context;
use crate::args::FilterFlags;
use crate::output::counted;

pub fn run(context: &Context, filters: &FilterFlags) -> Result<()> {
    let library = context.open()?;
    library.export_filtered(&filters.request(), &mut BufWriter::with_capacity(1 << 16, std::io::stdout()))?;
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
