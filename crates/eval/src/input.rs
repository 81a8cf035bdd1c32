//! Reads the records and queries of a judged collection.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use kindred_types::{Code, Error, Result};
use serde::de::DeserializeOwned;

/// The lines of a file of JSON Lines. `fields` says what each must have.
pub fn records<T: DeserializeOwned>(path: &Path, fields: &str) -> Result<impl Iterator<Item = Result<T>>> {
    let lines = BufReader::new(File::open(path).map_err(Error::io(path))?).lines().zip(1..);
    let parse = move |(line, number): (std::io::Result<String>, u64)| {
        let line = line.map_err(Error::io(path))?;
        serde_json::from_str(line.trim_start_matches('\u{FEFF}')).map_err(|cause| {
            bad_input(format!("Line {number} of {} is no record with {fields}: {cause}.", path.display()))
        })
    };
    Ok(lines.filter(|(line, _)| !line.as_ref().is_ok_and(|line| line.trim().is_empty())).map(parse))
}

pub fn bad_input(message: String) -> Error {
    Error::new(Code::BadInput, message)
}
