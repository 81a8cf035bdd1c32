//! Reads a sample, and checks on the way what holds for the events of any file.

use std::path::{Path, PathBuf};

use kindred_extract::{Document, Event, Ocr, Options, Picture, Problem};
use kindred_types::Code;
use kindred_types::part::{Kind, Part};
use tempfile::TempDir;

/// A file in a folder that is removed with it.
pub struct Saved {
    pub path: PathBuf,
    _folder: TempDir,
}

/// The folder `vault` is one of Obsidian.
pub fn save(name: &str, bytes: impl AsRef<[u8]>) -> Saved {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    if name.starts_with("vault/") {
        std::fs::create_dir(folder.path().join("vault/.obsidian")).unwrap();
    }
    std::fs::write(&path, bytes).unwrap();
    Saved { path, _folder: folder }
}

#[derive(Debug)]
pub struct Found {
    pub about: Document,
    pub parts: Vec<Part>,
    pub problems: Vec<Problem>,
    pub pictures: Vec<Picture>,
}

impl Found {
    pub fn texts(&self) -> Vec<&str> {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<&str> {
        self.parts.iter().filter(|part| part.kind == kind).map(|part| part.text.as_str()).collect()
    }

    pub fn part_with(&self, phrase: &str) -> &Part {
        let part = self.parts.iter().find(|part| part.text.contains(phrase));
        part.unwrap_or_else(|| panic!("{phrase:?} is not in {:#?}", self.texts()))
    }

    pub fn title(&self) -> Option<&str> {
        self.about.title.as_deref()
    }

    pub fn codes(&self) -> Vec<Code> {
        self.problems.iter().map(|problem| problem.code).collect()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub documents: Vec<Found>,
    pub failure: Option<Problem>,
}

impl Outcome {
    /// The only document of a file that was read without a problem.
    pub fn only(mut self) -> Found {
        assert!(self.failure.is_none() && self.documents.len() == 1, "{self:#?}");
        assert_eq!(self.documents[0].problems, []);
        self.documents.remove(0)
    }

    pub fn members(&self) -> Vec<&str> {
        self.documents.iter().filter_map(|found| found.about.member.as_deref()).collect()
    }

    pub fn member(&self, name: &str) -> &Found {
        let member = self.documents.iter().find(|found| found.about.member.as_deref() == Some(name));
        member.unwrap_or_else(|| panic!("{name:?} is not in {:?}", self.members()))
    }

    /// Why nothing at all was read.
    pub fn refusal(&self) -> Code {
        assert!(self.documents.is_empty(), "{self:#?}");
        self.failure.as_ref().unwrap().code
    }
}

pub fn with_ocr() -> Options {
    Options { ocr: Ocr::Now { languages: vec!["eng".into()] }, ..Options::default() }
}

pub fn with_password(password: &str) -> Options {
    Options { password: Some(password.into()), ..Options::default() }
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(name, bytes, &Options::default())
}

pub fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &Options) -> Outcome {
    let file = save(name, &bytes);
    let outcome = read_saved(&file.path, options);
    assert!(std::fs::read(&file.path).unwrap() == bytes.as_ref(), "the file was changed");
    outcome
}

pub fn read_saved(path: &Path, options: &Options) -> Outcome {
    let mut events = Vec::new();
    let failure = kindred_extract::read(path, options, &mut |event| events.push(event)).err();
    let mut documents: Vec<Found> = Vec::new();
    for event in events {
        match (event, documents.last_mut()) {
            (Event::Document(about), last) => {
                assert_eq!(about.member.is_some(), last.is_some(), "the file's own document comes first, and once");
                documents.push(Found { about, parts: Vec::new(), problems: Vec::new(), pictures: Vec::new() });
            }
            (Event::Part(part), Some(open)) => {
                assert!(!part.text.trim().is_empty() && part.text.len() <= 64 << 10);
                assert!(!part.text.contains(['\0', '\r', '\u{feff}', '\u{ad}']), "{part:?}");
                assert!(unicode_normalization::is_nfc(&part.text), "{part:?}");
                open.parts.push(part);
            }
            (Event::Problem(problem), Some(open)) => open.problems.push(problem),
            (Event::Picture(picture), Some(open)) => open.pictures.push(picture),
            (Event::Progress, Some(_)) => {}
            (Event::Mark(mark), _) => panic!("{mark:?} was not asked for"),
            (event, None) => panic!("{event:?} comes before any document"),
        }
    }
    Outcome { documents, failure }
}
