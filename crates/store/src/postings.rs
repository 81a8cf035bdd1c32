//! `postings(table, all)` and `positions(table, all)`, two functions for FTS5 queries: the rows that hold the query's
//! phrase, with how often or where each does.
//!
//! FTS5's own functions give only a finished BM25, and fetching a row through SQL costs four times what finding it
//! does. The result is a blob, with the current row, or with `all` each one. A row starts with 8 bytes: its id times
//! 256, plus its count. With `positions`, so many positions of 2 bytes follow, and a row with more comes again.

use std::ffi::{c_int, c_void};

use rusqlite::ffi;

type Append = unsafe extern "C" fn(*const ffi::Fts5ExtensionApi, *mut ffi::Fts5Context, *mut c_void) -> c_int;

/// The rows of a blob from `positions`, each with the bytes of its positions.
pub(crate) fn rows_with_positions(mut blob: &[u8]) -> impl Iterator<Item = (i64, &[[u8; 2]])> {
    std::iter::from_fn(move || {
        let (head, rest) = blob.split_first_chunk::<8>()?;
        let (positions, rest) = rest.split_at_checked(2 * usize::from(head[0]))?;
        blob = rest;
        Some((i64::from_le_bytes(*head) >> 8, positions.as_chunks().0))
    })
}

pub(crate) unsafe extern "C" fn postings(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    count: c_int,
    arguments: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: these are FTS5's arguments.
    unsafe { answer(api, row, result, count, arguments, append_count) }
}

pub(crate) unsafe extern "C" fn positions(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    count: c_int,
    arguments: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: these are FTS5's arguments.
    unsafe { answer(api, row, result, count, arguments, append_positions) }
}

unsafe fn answer(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    count: c_int,
    arguments: *mut *mut ffi::sqlite3_value,
    append: Append,
) {
    let mut blob: Vec<u8> = Vec::new();
    // SAFETY: FTS5 gives its interface, the current row and `count` arguments. SQLite copies the blob.
    unsafe {
        let status = match (*api).xQueryPhrase {
            Some(query) if count > 0 && ffi::sqlite3_value_int(*arguments) != 0 => {
                query(row, 0, (&raw mut blob).cast(), Some(append))
            }
            _ => append(api, row, (&raw mut blob).cast()),
        };
        match status {
            ffi::SQLITE_OK => {
                ffi::sqlite3_result_blob64(result, blob.as_ptr().cast(), blob.len() as u64, ffi::SQLITE_TRANSIENT());
            }
            status => ffi::sqlite3_result_error_code(result, status),
        }
    }
}

/// Gives `take` the column and the position of each place where the row holds the phrase. Returns the row's id.
unsafe fn visit(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    mut take: impl FnMut(i64, c_int, c_int),
) -> Result<i64, c_int> {
    // SAFETY: `api` and `row` are FTS5's, and zero is valid for the iterator's two pointers.
    unsafe {
        let (Some(id), Some(first), Some(next)) = ((*api).xRowid, (*api).xPhraseFirst, (*api).xPhraseNext) else {
            return Err(ffi::SQLITE_MISUSE);
        };
        let id = id(row);
        let mut places = std::mem::zeroed();
        let mut column = -1;
        let mut position = 0;
        let status = first(row, 0, &raw mut places, &raw mut column, &raw mut position);
        while column >= 0 {
            take(id, column, position);
            next(row, &raw mut places, &raw mut column, &raw mut position);
        }
        if status == ffi::SQLITE_OK { Ok(id) } else { Err(status) }
    }
}

unsafe extern "C" fn append_count(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    blob: *mut c_void,
) -> c_int {
    // SAFETY: `blob` is the vector in `answer`.
    let blob = unsafe { &mut *blob.cast::<Vec<u8>>() };
    let mut count = 0_u8;
    // SAFETY: the rest is FTS5's.
    match unsafe { visit(api, row, |_, _, _| count = count.saturating_add(1)) } {
        Ok(id) => blob.extend((id << 8 | i64::from(count)).to_le_bytes()),
        Err(status) => return status,
    }
    ffi::SQLITE_OK
}

unsafe extern "C" fn append_positions(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    blob: *mut c_void,
) -> c_int {
    // SAFETY: `blob` is the vector in `answer`.
    let blob = unsafe { &mut *blob.cast::<Vec<u8>>() };
    let mut count_at = blob.len();
    let append = |id: i64, column: c_int, position: c_int| {
        // The second column has a title's keys, which stand nowhere in the passage.
        let (0, Ok(position)) = (column, u16::try_from(position)) else { return };
        if blob.get(count_at).is_none_or(|&count| count == u8::MAX) {
            count_at = blob.len();
            blob.extend((id << 8).to_le_bytes());
        }
        blob[count_at] += 1;
        blob.extend(position.to_le_bytes());
    };
    // SAFETY: the rest is FTS5's.
    unsafe { visit(api, row, append) }.err().unwrap_or(ffi::SQLITE_OK)
}
