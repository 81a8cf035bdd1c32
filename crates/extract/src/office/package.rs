//! A ZIP file, opened within the limits: an archive, or the package of an Office file or an EPUB.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::compound;
use super::element::Element;
use crate::reading::Reading;
use crate::{Facts, Options, Problem, decode};

pub(crate) const MAGIC: &[u8] = b"PK\x03\x04";

pub(crate) struct Package {
    zip: ZipArchive<BufReader<File>>,
}

/// A link from one entry of an Office Open XML package to another.
pub(crate) struct Relation {
    pub id: String,
    /// The last word of its type, such as `notesSlide`.
    pub role: String,
    pub entry: String,
}

/// The names of a ZIP's entries, and the media type that it declares.
pub(crate) fn entry_names(path: &Path) -> Result<Vec<String>, Problem> {
    let mut package = Package { zip: ZipArchive::new(BufReader::new(File::open(path)?))? };
    let mut names = package.names();
    if let Ok(entry) = package.zip.by_name("mimetype") {
        names.push(io::read_to_string(entry.take(100))?.trim().trim_end_matches("-template").into());
    }
    Ok(names)
}

impl Package {
    /// Counts the sizes that the entries declare against the limit. No entry gives more than it declares.
    pub fn open(path: &Path, reading: &Reading) -> Result<Self, Problem> {
        let mut file = BufReader::new(File::open(path)?);
        // Office wraps an encrypted package in a compound file.
        if file.fill_buf()?.starts_with(compound::MAGIC) {
            compound::open(path)?;
        }
        let zip = ZipArchive::new(file)?;
        let sizes = (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok().map(|entry| entry.size()));
        reading.unpack(sizes.fold(0, u64::saturating_add))?;
        Ok(Self { zip })
    }

    /// Opens an Office Open XML or OpenDocument file, and offers its title.
    pub fn open_document(path: &Path, reading: &mut Reading) -> Result<Self, Problem> {
        let mut package = Self::open(path, reading)?;
        if package.xml("META-INF/manifest.xml").is_ok_and(|manifest| manifest.first("encryption-data").is_some()) {
            return Err(Problem::encrypted());
        }
        let metadata = package.xml("docProps/core.xml").or_else(|_| package.xml("meta.xml")).unwrap_or_default();
        reading.metadata_title(&metadata.first("title").map(Element::text).unwrap_or_default());
        Ok(package)
    }

    /// In the order of their indexes.
    pub fn names(&self) -> Vec<String> {
        self.zip.file_names().map(|name| name.unwrap_or_default().into_owned()).collect()
    }

    pub fn size(&self, index: usize) -> u64 {
        self.zip.by_index_data(index).map_or(0, |entry| entry.size())
    }

    pub fn is_link(&self, index: usize) -> bool {
        self.zip.by_index_data(index).is_ok_and(|entry| entry.is_symlink())
    }

    pub fn entry(&mut self, index: usize, options: &Options) -> Result<impl Read, Problem> {
        let (left, encrypted) = self.zip.by_index_data(index).map(|entry| (entry.size(), entry.encrypted()))?;
        let entry = match (&options.password, encrypted) {
            (_, false) => self.zip.by_index(index),
            (Some(password), true) => self.zip.by_index_decrypt(index, password.as_bytes()),
            (None, true) => Err(ZipError::InvalidPassword),
        };
        match entry {
            Err(ZipError::InvalidPassword) => Err(Problem::locked(options)),
            entry => Ok(Declared { entry: entry?, left }),
        }
    }

    pub fn text(&mut self, name: &str) -> Result<String, Problem> {
        let any_case = || self.names().iter().position(|other| other.eq_ignore_ascii_case(name));
        let index = self.zip.index_for_name(name).or_else(any_case);
        let index = index.ok_or_else(|| Problem::damaged(format_args!("it lacks {name}")))?;
        if self.size(index) > decode::IN_MEMORY_BYTES {
            return Err(Problem::too_large_for_memory());
        }
        let mut bytes = Vec::new();
        self.entry(index, &Options::default())?.read_to_end(&mut bytes)?;
        Ok(decode::bytes(&bytes)?)
    }

    pub fn xml(&mut self, name: &str) -> Result<Element, Problem> {
        Element::parse(&self.text(name)?)
    }

    /// The entries that the entry `name` links to. The empty name is the package itself.
    pub fn relations(&mut self, name: &str) -> Vec<Relation> {
        let file = name.rsplit('/').next().unwrap_or_default();
        let folder = &name[..name.len() - file.len()];
        let list = self.xml(&format!("{folder}_rels/{file}.rels")).unwrap_or_default();
        let relation = |link: &Element| {
            let role = link.attribute("Type")?.rsplit('/').next()?.into();
            Some(Relation { id: link.attribute("Id")?.into(), role, entry: resolve(name, link.attribute("Target")?) })
        };
        list.all("Relationship").into_iter().filter_map(relation).collect()
    }

    /// The entry at which an Office Open XML document starts.
    pub fn main_entry(&mut self) -> Result<String, Problem> {
        let main = self.relations("").into_iter().find(|relation| relation.role == "officeDocument");
        main.map(|main| main.entry).ok_or_else(|| Problem::damaged("it names no document"))
    }
}

/// The entry that `link`, in the entry `from`, points to.
pub(crate) fn resolve(from: &str, link: &str) -> String {
    let link = percent_decode_str(link.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut steps: Vec<&str> = if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    steps.pop();
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

/// An entry that fails once it gives more than it declared.
struct Declared<R> {
    entry: R,
    left: u64,
}

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.entry.read(buffer).map_err(|error| io::Error::other(Problem::damaged(error)))?;
        let left = self.left.checked_sub(length as u64);
        self.left = left.ok_or_else(|| io::Error::other(Problem::damaged("it unpacks to more than it declares")))?;
        Ok(length)
    }
}

impl From<ZipError> for Problem {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
                Facts::UnknownPacking.into()
            }
            error => Self::damaged(error),
        }
    }
}
