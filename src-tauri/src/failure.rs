//! Failures that arise in the window itself, and those that no command of the page waits for.

use kindred_library::{Code, Error, Result};
use tauri::{AppHandle, Emitter};

/// The error for something that the desktop would not do.
pub fn refused<Cause: std::fmt::Display>(action: &str) -> impl Fn(Cause) -> Error {
    move |cause| Error::new(Code::Desktop, format!("The desktop could not {action}: {cause}."))
}

/// Has the page show the error, if there is one.
pub fn tell_failure(app: &AppHandle, result: Result<()>) {
    if let Err(failure) = result {
        app.emit("failure", failure).ok();
    }
}
