//! Kindred's additions to FTS5, which every connection to a library gets.

use std::ptr::null_mut;

use rusqlite::{Connection, ffi};

use crate::{postings, tokenizer};

pub(crate) fn register(connection: &Connection) -> rusqlite::Result<()> {
    let mut api: *mut ffi::fts5_api = null_mut();
    let mut statement: *mut ffi::sqlite3_stmt = null_mut();
    // SAFETY: this is FTS5's documented way to its interface, which lives as long as the connection. Each of these
    // calls takes a null statement, and then leaves `api` null.
    unsafe {
        ffi::sqlite3_prepare_v2(connection.handle(), c"SELECT fts5(?)".as_ptr(), -1, &raw mut statement, null_mut());
        ffi::sqlite3_bind_pointer(statement, 1, (&raw mut api).cast(), c"fts5_api_ptr".as_ptr(), None);
        ffi::sqlite3_step(statement);
        ffi::sqlite3_finalize(statement);
    }
    // SAFETY: `api` is null or FTS5's, and FTS5 copies the tokenizer's functions.
    let statuses = unsafe {
        match api.as_ref().and_then(|api| api.xCreateFunction.zip(api.xCreateTokenizer)) {
            Some((add_function, add_tokenizer)) => [
                add_function(api, c"postings".as_ptr(), null_mut(), Some(postings::postings), None),
                add_function(api, c"positions".as_ptr(), null_mut(), Some(postings::positions), None),
                add_tokenizer(api, tokenizer::NAME.as_ptr(), null_mut(), &mut tokenizer::functions(), None),
            ],
            None => [ffi::SQLITE_ERROR; 3],
        }
    };
    match statuses.into_iter().find(|&status| status != ffi::SQLITE_OK) {
        Some(status) => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(status), None)),
        None => Ok(()),
    }
}
