//! ZIP archives. Each entry is a document of its own.

use std::path::Path;

use kindred_types::Code;
use kindred_types::part::PageUnit;

use crate::office::package::Package;
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, is_deleted_mail};

pub(crate) const READER: Reader = Reader {
    name: "zip",
    version: 2,
    extensions: &["zip"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    signature: Signature::None,
    read,
};

/// What systems and tools leave in a folder, besides hidden files and Office's locks.
const CLUTTER: &[&str] = &["__MACOSX", "node_modules", "Thumbs.db", "desktop.ini"];

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open(path, output)?;
    let options = output.options;
    let names = package.names().into_iter().enumerate().filter(|(index, _)| !package.is_link(*index));
    let files: Vec<(usize, String)> = names.filter_map(|(index, name)| Some((index, member_name(&name)?))).collect();

    // A locked archive is one problem, not one for each entry.
    let locked =
        |(index, _): &(usize, String)| package.entry(*index, options).is_err_and(|why| why.code == Code::Password);
    if !files.is_empty() && files.iter().all(locked) {
        return Err(Problem::locked(options));
    }
    for (index, name) in files {
        output.member(&name, |output| match output.is_known(package.packed_hash(index)?) {
            true => Ok(()),
            false => output.unwrapped(&name, &mut package.entry(index, options)?),
        });
    }
    package.damage()
}

/// What an entry of any archive is called as a member. `None` for a folder, and for clutter.
pub(super) fn member_name(path: &str) -> Option<String> {
    let steps: Vec<&str> = path.split(['/', '\\']).collect();
    // A Maildir names its folders with a dot, as in `.Sent/cur/1700000000.M1`.
    let is_mail_folder = |index: usize| steps.len() == index + 3 && matches!(steps[index + 1], "cur" | "new");
    let is_clutter = |(index, step): (usize, &&str)| {
        let hidden = step.starts_with('.') && !matches!(*step, "." | "..") && !is_mail_folder(index);
        hidden || step.starts_with("~$") || CLUTTER.contains(step)
    };
    let is_kept =
        steps.last() != Some(&"") && !steps.iter().enumerate().any(is_clutter) && !is_deleted_mail(Path::new(path));
    is_kept.then(|| steps.join("/").trim_start_matches("./").trim_start_matches('/').into())
}
