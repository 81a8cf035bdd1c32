//! A text's body is stored as a Zstandard frame where that is worth it, which takes a third off prose.

use std::cell::RefCell;

use rusqlite::Row;
use rusqlite::types::Type;
use zstd::bulk::{Compressor, Decompressor};

/// Higher levels gain nothing on texts as short as a passage.
const LEVEL: i32 = 1;
/// Below this, the frame's own tables take most of what is saved.
const SHORTEST_BYTES: usize = 160;
/// Far more than a passage has. A frame that claims more is damaged.
const LONGEST_BYTES: usize = 1 << 20;

thread_local! {
    // Making these costs more than using them.
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> = RefCell::new(Compressor::new(LEVEL).ok());
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// The values of the columns `body` and `compressed`.
pub(crate) fn columns(body: &str) -> (&str, Option<Vec<u8>>) {
    let compress = || COMPRESSOR.with_borrow_mut(|compressor| compressor.as_mut()?.compress(body.as_bytes()).ok());
    let frame = (SHORTEST_BYTES..LONGEST_BYTES).contains(&body.len()).then(compress).flatten();
    frame.filter(|frame| frame.len() < body.len()).map_or((body, None), |frame| ("", Some(frame)))
}

/// The body in a row that has those two columns from `first` on.
pub(crate) fn body(row: &Row, first: usize) -> rusqlite::Result<String> {
    let Some(frame) = row.get_ref(first + 1)?.as_blob_or_null()? else { return row.get(first) };
    let size = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten().unwrap_or(0).min(LONGEST_BYTES as u64);
    let bytes = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, size as usize));
    bytes
        .and_then(|bytes| String::from_utf8(bytes).map_err(std::io::Error::other))
        .map_err(|cause| rusqlite::Error::FromSqlConversionFailure(first + 1, Type::Blob, cause.into()))
}
