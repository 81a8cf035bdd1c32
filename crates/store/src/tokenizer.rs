//! Hands the analyser's terms to FTS5, with a word's keys at the word's own position.
//!
//! It takes the place of FTS5's `ascii` tokenizer, whose name the schema has. So any SQLite can still check a library.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::NonNull;

use kindred_types::Terms;
use rusqlite::ffi;

pub(crate) const NAME: &CStr = c"ascii";

type Take = unsafe extern "C" fn(*mut c_void, c_int, *const c_char, c_int, c_int, c_int) -> c_int;

pub(crate) fn functions() -> ffi::fts5_tokenizer {
    ffi::fts5_tokenizer { xCreate: Some(create), xDelete: Some(delete), xTokenize: Some(tokenize) }
}

unsafe extern "C" fn create(
    _: *mut c_void,
    _: *mut *const c_char,
    _: c_int,
    tokenizer: *mut *mut ffi::Fts5Tokenizer,
) -> c_int {
    // SAFETY: FTS5 gives a place for the handle. There is no state, so nothing reads through it.
    unsafe { tokenizer.write(NonNull::dangling().as_ptr()) };
    ffi::SQLITE_OK
}

extern "C" fn delete(_: *mut ffi::Fts5Tokenizer) {}

unsafe extern "C" fn tokenize(
    _: *mut ffi::Fts5Tokenizer,
    context: *mut c_void,
    _: c_int,
    text: *const c_char,
    length: c_int,
    take: Option<Take>,
) -> c_int {
    let Some(take) = take.filter(|_| length > 0) else { return ffi::SQLITE_OK };
    // SAFETY: FTS5 gives `length` bytes at `text`.
    let text = unsafe { std::slice::from_raw_parts(text.cast::<u8>(), length as usize) };
    for position in text.split(|&byte| byte == b' ') {
        let mut flags = 0;
        for term in position.split(|&byte| byte == Terms::SAME_POSITION as u8).filter(|term| !term.is_empty()) {
            // SAFETY: `take` and `context` are FTS5's, and it copies the term. The index keeps no byte offsets.
            let status = unsafe { take(context, flags, term.as_ptr().cast(), term.len() as c_int, 0, 0) };
            if status != ffi::SQLITE_OK {
                return status;
            }
            flags = ffi::FTS5_TOKEN_COLOCATED;
        }
    }
    ffi::SQLITE_OK
}
