//! Which files and folders are left out, and by which rule.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use kindred_bibliography::zotero;
use kindred_extract::{Facts, Problem, Secret};
use kindred_store::{Cause, Source};
use kindred_types::paths::resolve;
use kindred_types::{Code, Error, Result};
use serde::{Deserialize, Serialize};

use crate::scan::catalogues::Catalogues;
use crate::{Indexer, platform};

const TEMPORARY_STARTS: [&str; 2] = ["~$", ".~lock."];
const TEMPORARY_ENDS: [&str; 10] =
    ["~", ".tmp", ".temp", ".swp", ".lock", ".lck", ".part", ".partial", ".crdownload", ".download"];
const SYSTEM_NAMES: [&str; 5] = ["thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found"];
/// Folders that the Finder shows as one thing, and that hold no documents.
const PACKAGE_EXTENSIONS: &str = "aplibrary band fcpbundle imovielibrary logicx lrdata migratedphotolibrary musiclibrary \
    photolibrary photoslibrary pvm sparsebundle tvlibrary vmwarevm xcarchive xcodeproj xcworkspace";

/// The library stores it as JSON.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Own,
    Exclusion {
        pattern: String,
    },
    Temporary,
    Hidden,
    NodeModules,
    System,
    Gitignore {
        pattern: String,
        file: String,
    },
    Special,
    LinkBack,
    LinkOut,
    /// Known only once the file has been read.
    Secret(Secret),
    Zotero,
    ZoteroBin,
    Package,
    DeletedMail,
    MailIndex,
}

impl Rule {
    pub fn stored(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// How every stored `Secret` starts.
    pub(crate) const SECRET_START: &str = r#"{"secret":"#;

    /// `None` for the words that format 1 stored.
    pub fn from_stored(stored: &str) -> Option<Self> {
        serde_json::from_str(stored).ok()
    }

    /// The rule that a reader's problem stands for, if it is a secret.
    pub(crate) fn of_cause(cause: &Cause) -> Option<Self> {
        if cause.code != kindred_types::Code::Secret {
            return None;
        }
        match Problem::from_stored(cause.code, &cause.facts).facts {
            Facts::Secret(secret) => Some(Self::Secret(secret)),
            _ => None,
        }
    }
}

/// Words a rule as the library stores it. Format 1 stored the words.
pub fn rule_in_words(stored: &str) -> String {
    match serde_json::from_str(stored) {
        Ok(Rule::Own) => "Kindred's own files".to_owned(),
        Ok(Rule::Exclusion { pattern }) => format!("`{pattern}` in the source's exclusions"),
        Ok(Rule::Temporary) => "lock and temporary files".to_owned(),
        Ok(Rule::Hidden) => "hidden files and folders".to_owned(),
        Ok(Rule::NodeModules) => "node_modules".to_owned(),
        Ok(Rule::System) => "the system's own files".to_owned(),
        Ok(Rule::Gitignore { pattern, file }) => format!("`{pattern}` in {file}, except PDFs, Office files and mail"),
        Ok(Rule::Special) => "pipes, sockets and devices".to_owned(),
        Ok(Rule::LinkBack) => "links that lead back into the sources".to_owned(),
        Ok(Rule::LinkOut) => "links that lead out of the sources".to_owned(),
        Ok(Rule::Secret(secret)) => secret.to_string(),
        Ok(Rule::Zotero) => "Zotero's own files".to_owned(),
        Ok(Rule::ZoteroBin) => "Zotero's bin".to_owned(),
        Ok(Rule::Package) => "apps, photo libraries and other packages of macOS".to_owned(),
        Ok(Rule::DeletedMail) => "deleted mail".to_owned(),
        Ok(Rule::MailIndex) => "mail programs' indexes".to_owned(),
        Err(_) => stored.to_owned(),
    }
}

/// The library's files and the folder of models.
#[derive(Clone)]
pub struct OwnFiles {
    library: PathBuf,
    models: PathBuf,
}

impl OwnFiles {
    pub fn of(indexer: &Indexer) -> Self {
        let models = &indexer.models.inference.folder.0;
        Self { library: indexer.database.path().to_owned(), models: resolve(models) }
    }

    pub fn holds(&self, path: &Path) -> bool {
        let suffix = path.as_os_str().as_encoded_bytes().strip_prefix(self.library.as_os_str().as_encoded_bytes());
        let is_sidecar =
            |suffix: &[u8]| matches!(suffix, b"" | b"-wal" | b"-shm" | b"-journal") || suffix.ends_with(b".lock");
        suffix.is_some_and(is_sidecar) || path == self.models
    }
}

/// The rules that hold in one folder of a walk.
pub struct Rules {
    own: OwnFiles,
    catalogues: Arc<Catalogues>,
    /// The folders that the Zotero databases met so far have in their bins.
    binned: HashSet<PathBuf>,
    exclusions: Gitignore,
    /// The source lies inside a git repository.
    starts_in_repository: bool,
    /// One for each folder from the source down.
    folders: Vec<GitFolder>,
}

/// What git makes of a folder.
struct GitFolder {
    is_repository: bool,
    is_in_repository: bool,
    gitignore: Gitignore,
    /// The `Rule::Gitignore` that names it, or a folder above it.
    ignored_by: Option<Rule>,
}

impl Rules {
    pub fn new(own: OwnFiles, catalogues: Arc<Catalogues>, source: &Source) -> Result<Self> {
        Ok(Self {
            own,
            catalogues,
            binned: HashSet::new(),
            exclusions: parse_exclusions(pattern_root(source), &source.exclusions)?,
            starts_in_repository: source.path.ancestors().skip(1).any(is_repository),
            folders: Vec::new(),
        })
    }

    pub fn enter(&mut self, folder: &Path) {
        let zotero = self.catalogues.get(&folder.join(zotero::DATABASE)).and_then(std::result::Result::ok);
        self.binned.extend(zotero.iter().flat_map(|zotero| zotero.binned.iter().cloned()));
        let is_repository = is_repository(folder);
        let is_in_repository =
            is_repository || self.folders.last().map_or(self.starts_in_repository, |above| above.is_in_repository);
        let file = folder.join(".gitignore");
        // As in git, a pattern that cannot be parsed is skipped.
        let gitignore = if is_in_repository && file.is_file() { Gitignore::new(file).0 } else { Gitignore::empty() };
        let is_wanted = self.exclusions.matched(folder, true).is_whitelist();
        let ignored_by = if is_wanted { None } else { self.gitignore_against(folder, true) };
        self.folders.push(GitFolder { is_repository, is_in_repository, gitignore, ignored_by });
    }

    pub fn leave(&mut self) {
        self.folders.pop();
    }

    /// Whether git ignores all of the folder last entered.
    pub fn is_in_ignored_folder(&self) -> bool {
        self.folders.last().is_some_and(|folder| folder.ignored_by.is_some())
    }

    /// Whether the user has asked for this very file, by a `!pattern` with no wildcard. `!*.csv` asks for no secrets.
    pub fn is_named(&self, file: &Path) -> bool {
        let Match::Whitelist(pattern) = self.exclusions.matched(file, false) else { return false };
        let mut letters = pattern.original().chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => _ = letters.next(),
                '*' | '?' | '[' | '{' => return false,
                _ => {}
            }
        }
        true
    }

    fn gitignore_against(&self, path: &Path, is_folder: bool) -> Option<Rule> {
        if let Some(rule) = &self.folders.last()?.ignored_by {
            return Some(rule.clone());
        }
        // A repository inside another has its own patterns alone.
        let root = self.folders.iter().rposition(|folder| folder.is_repository).unwrap_or(0);
        let mut matches = self.folders[root..].iter().rev().map(|folder| folder.gitignore.matched(path, is_folder));
        let Match::Ignore(pattern) = matches.find(|found| !found.is_none())? else { return None };
        Some(Rule::Gitignore { pattern: pattern.original().to_owned(), file: pattern.from()?.display().to_string() })
    }

    /// Otherwise Zotero's database only speaks of other files.
    fn has_notes_or_fault(&self, database: &Path) -> bool {
        self.catalogues.get(database).is_some_and(|read| !read.is_ok_and(|zotero| zotero.notes.is_empty()))
    }

    /// The rule that leaves out an entry of the folder last entered.
    pub fn leaves_out(&self, path: &Path, is_folder: bool, is_flagged_hidden: bool) -> Option<Rule> {
        if self.own.holds(path) {
            return Some(Rule::Own);
        }
        match self.exclusions.matched(path, is_folder) {
            Match::Ignore(pattern) => return Some(Rule::Exclusion { pattern: pattern.original().to_owned() }),
            // The user's `!pattern` overrules all that follows.
            Match::Whitelist(_) => return None,
            Match::None => {}
        }
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let temporary = TEMPORARY_STARTS.iter().any(|start| name.starts_with(start))
            || TEMPORARY_ENDS.iter().any(|end| name.ends_with(end));
        let may_open = || path.metadata().is_ok_and(|file| file.is_file() && !platform::is_online_only(&file));
        let rule = match name.as_str() {
            _ if temporary && !is_folder => Rule::Temporary,
            _ if is_hidden(path, is_folder, is_flagged_hidden) => Rule::Hidden,
            _ if is_folder && is_package(path) => Rule::Package,
            zotero::DATABASE if self.has_notes_or_fault(path) => return None,
            _ if zotero::is_housekeeping(path) => Rule::Zotero,
            _ if is_folder && self.binned.contains(path) => Rule::ZoteroBin,
            _ if !is_folder && kindred_extract::is_deleted_mail(path) => Rule::DeletedMail,
            _ if !is_folder && kindred_extract::is_mail_index(path, may_open) => Rule::MailIndex,
            "node_modules" => Rule::NodeModules,
            name if SYSTEM_NAMES.contains(&name) => Rule::System,
            _ => {
                let rule = self.gitignore_against(path, is_folder)?;
                if !is_folder && kindred_extract::is_office_pdf_or_mail(path, may_open) {
                    return None;
                }
                rule
            }
        };
        Some(rule)
    }
}

/// `.git` is a file in a worktree and in a submodule.
fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The folder from which a source's patterns count. A source that is one file can so be named in them.
pub fn pattern_root(source: &Source) -> &Path {
    source.path.parent().filter(|_| !source.is_folder).unwrap_or(&source.path)
}

/// Samba flags whatever has a dot as hidden, so a mail folder's flag says no more than its name.
fn is_hidden(path: &Path, is_folder: bool, is_flagged: bool) -> bool {
    let has_dot = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    match has_dot {
        true => !(is_folder && is_mail_folder(path)),
        false => is_flagged || (is_folder && platform::is_application_data(path)),
    }
}

/// Whether a walk from `folder` stops at something hidden before it comes to `path`, which lies below.
pub fn lies_hidden_in(folder: &Path, path: &Path) -> bool {
    let mut steps = path.ancestors().take_while(|step| *step != folder);
    steps.any(|step| is_hidden(step, step.is_dir(), platform::is_flagged_hidden(|| step.symlink_metadata())))
}

/// People also name folders `my.app`, so an app or a plug-in is known by its manifest.
fn is_package(folder: &Path) -> bool {
    folder.extension().is_some_and(|extension| {
        PACKAGE_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
            || folder.join("Contents/Info.plist").is_file()
            || (extension == "framework" && folder.join("Versions").is_dir())
    })
}

/// A Maildir names all its folders but the inbox with a dot, such as `.Sent`. A copy may lack an empty `cur` or `new`.
fn is_mail_folder(path: &Path) -> bool {
    let holds = |folder: &Path, name| folder.join(name).is_dir();
    let in_maildir = path.parent().is_some_and(|parent| holds(parent, "cur"));
    (holds(path, "cur") && (in_maildir || holds(path, "new") || holds(path, "tmp")))
        || (holds(path, "new") && in_maildir)
}

pub fn parse_exclusions(source: &Path, patterns: &[String]) -> Result<Gitignore> {
    let wrong =
        |cause: ignore::Error| Error::new(Code::Usage, format!("An exclusion is not a valid pattern: {cause}."));
    let mut builder = GitignoreBuilder::new(source);
    builder.case_insensitive(cfg!(any(windows, target_os = "macos"))).map_err(wrong)?;
    for pattern in patterns {
        builder.add_line(None, pattern).map_err(wrong)?;
    }
    builder.build().map_err(wrong)
}
