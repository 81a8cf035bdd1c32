//! ZIP archives. Each entry is a document of its own.

use std::path::Path;

use crate::office::package::Package;
use crate::reader::{Reader, Signature, Storage};
use crate::reading::Reading;
use crate::{Code, Problem};

pub(crate) const READER: Reader = Reader {
    name: "zip",
    version: 1,
    extensions: &["zip"],
    storage: Storage::Structured,
    signature: Signature::None,
    read,
};

/// What systems and tools leave in a folder, besides hidden files and Office's locks.
const CLUTTER: &[&str] = &["__MACOSX", "node_modules", "Thumbs.db", "desktop.ini"];

fn read(path: &Path, reading: &mut Reading) -> Result<(), Problem> {
    let mut package = Package::open(path, reading)?;
    let options = reading.options;
    let names = package.names().into_iter().map(|name| name.replace('\\', "/")).enumerate();
    let files: Vec<(usize, String)> = names.filter(|(index, name)| is_kept(name) && !package.is_link(*index)).collect();

    // A locked archive is one problem, not one for each entry.
    let locked =
        |(index, _): &(usize, String)| package.entry(*index, options).is_err_and(|why| why.code == Code::Password);
    if !files.is_empty() && files.iter().all(locked) {
        return Err(Problem::locked(options));
    }
    for (index, name) in files {
        let name = name.trim_start_matches("./").trim_start_matches('/');
        match package.entry(index, options) {
            Ok(mut entry) => reading.member_file(name, &mut entry),
            Err(problem) => reading.member(name, |_| Err(problem)),
        }
    }
    Ok(())
}

fn is_kept(name: &str) -> bool {
    let hidden = |step: &str| step.starts_with('.') && !matches!(step, "." | "..");
    !name.ends_with('/')
        && !name.split('/').any(|step| hidden(step) || step.starts_with("~$") || CLUTTER.contains(&step))
}
