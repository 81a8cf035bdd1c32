//! `postings(table, all)`, a function for FTS5 queries: the rows that hold the query's phrase, and how often each does.
//!
//! FTS5's own functions give only a finished BM25, and fetching a row through SQL costs four times what finding it
//! does. The result is a blob of 8 bytes a row: its id times 256, plus its count. It has the current row, or with `all`
//! each one.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use rusqlite::{Connection, ffi};

pub(crate) fn register(connection: &Connection) -> rusqlite::Result<()> {
    let mut api: *mut ffi::fts5_api = null_mut();
    let mut statement: *mut ffi::sqlite3_stmt = null_mut();
    // SAFETY: this is FTS5's documented way to its interface, which lives as long as the connection. Each of these
    // calls takes a null statement, and then leaves `api` null.
    let status = unsafe {
        ffi::sqlite3_prepare_v2(connection.handle(), c"SELECT fts5(?)".as_ptr(), -1, &raw mut statement, null_mut());
        ffi::sqlite3_bind_pointer(statement, 1, (&raw mut api).cast(), c"fts5_api_ptr".as_ptr(), None);
        ffi::sqlite3_step(statement);
        ffi::sqlite3_finalize(statement);
        match api.as_ref().and_then(|api| api.xCreateFunction) {
            Some(create) => create(api, c"postings".as_ptr(), null_mut(), Some(postings), None),
            None => ffi::SQLITE_ERROR,
        }
    };
    if status == ffi::SQLITE_OK { Ok(()) } else { Err(rusqlite::Error::SqliteFailure(ffi::Error::new(status), None)) }
}

unsafe extern "C" fn postings(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    count: c_int,
    arguments: *mut *mut ffi::sqlite3_value,
) {
    let mut blob: Vec<u8> = Vec::new();
    // SAFETY: FTS5 calls this with its interface, the current row and `count` arguments. SQLite copies the blob.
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

unsafe extern "C" fn append(api: *const ffi::Fts5ExtensionApi, row: *mut ffi::Fts5Context, blob: *mut c_void) -> c_int {
    // SAFETY: `blob` is the vector in `postings`, the rest is FTS5's, and zero is valid for the iterator's two
    // pointers.
    unsafe {
        let (Some(id), Some(first), Some(next)) = ((*api).xRowid, (*api).xPhraseFirst, (*api).xPhraseNext) else {
            return ffi::SQLITE_MISUSE;
        };
        let mut places = std::mem::zeroed();
        let mut column = -1;
        let mut offset = 0;
        let mut count = 0;
        let status = first(row, 0, &raw mut places, &raw mut column, &raw mut offset);
        while column >= 0 && count < u8::MAX {
            count += 1;
            next(row, &raw mut places, &raw mut column, &raw mut offset);
        }
        (*blob.cast::<Vec<u8>>()).extend((id(row) << 8 | i64::from(count)).to_le_bytes());
        status
    }
}
