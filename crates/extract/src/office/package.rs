//! A ZIP file, opened within the limits: an archive, or the package of an Office file or an EPUB.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};
use kindred_types::Code;
use percent_encoding::percent_decode_str;
use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{ZipArchive, ZipWriter};

use super::element::Element;
pub(crate) use super::salvage::MAGIC;
use super::{markup, properties, salvage};
use crate::output::Output;
use crate::{Facts, Options, Problem, decode};

pub(crate) struct Package {
    zip: ZipArchive<BufReader<File>>,
    /// In the order of their indexes.
    names: Vec<String>,
    /// What was found wrong so far, none of which stopped the reading.
    faults: Vec<Problem>,
}

/// A link from one entry of an Office Open XML package to another.
pub(crate) struct Relation {
    pub id: String,
    /// The last word of its type, such as `notesSlide`.
    pub role: String,
    pub entry: String,
    /// As it is written. That of a hyperlink is its address.
    pub target: String,
}

/// The names of a ZIP's entries, and the media type that it declares.
pub(crate) fn entry_names(path: &Path) -> Result<Vec<String>, Problem> {
    let mut package = Package::of(File::open(path)?)?;
    let mut names = package.names();
    if let Ok(entry) = package.zip.by_name("mimetype") {
        names.push(io::read_to_string(entry.take(100))?.trim().trim_end_matches("-template").into());
    }
    Ok(names)
}

/// A ZIP file in memory, for a parser that wants one.
pub(crate) fn packed(entries: Vec<(String, String)>) -> Result<Vec<u8>, Problem> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(name, salvage::unpacked())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

impl Package {
    /// Counts the sizes that the entries declare against the limit. No entry gives more than it declares.
    pub fn open(path: &Path, output: &Output) -> Result<Self, Problem> {
        let package = match Self::of(File::open(path)?) {
            Err(problem) if problem.code == Code::Damaged => {
                let mut package = Self::of(salvage::entries(path, output)?)?;
                package.note(Problem::damaged("it is cut off"));
                return if package.names.is_empty() { Err(problem) } else { Ok(package) };
            }
            package => package?,
        };
        output.unpack((0..package.zip.len()).map(|index| package.size(index)).fold(0, u64::saturating_add))?;
        Ok(package)
    }

    fn of(file: File) -> Result<Self, Problem> {
        let zip = ZipArchive::new(BufReader::new(file))?;
        let entries: Vec<_> = (0..zip.len()).map(|index| zip.by_index_data(index)).collect::<Result<_, _>>()?;
        let names = names_of(&entries)?;
        Ok(Self { zip, names, faults: Vec::new() })
    }

    /// Opens an Office Open XML or OpenDocument file, and offers its title and details.
    pub fn open_document(path: &Path, output: &mut Output) -> Result<Self, Problem> {
        let mut package = Self::open(path, output)?;
        if package.xml("META-INF/manifest.xml").is_ok_and(|manifest| manifest.first("encryption-data").is_some()) {
            return Err(Problem::encrypted());
        }
        let metadata = package.xml("docProps/core.xml").or_else(|_| package.xml("meta.xml")).unwrap_or_default();
        properties::offer_office(&metadata, output);
        Ok(package)
    }

    pub fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    pub fn holds(&self, name: &str) -> bool {
        self.index(name).is_some()
    }

    /// Keeps a fault for `damage`.
    pub fn note(&mut self, problem: Problem) {
        self.faults.push(problem);
    }

    pub fn faults(&self) -> usize {
        self.faults.len()
    }

    /// What a reader returns once it has written all that it could. A limit matters more than damage.
    pub fn damage(self) -> Result<(), Problem> {
        self.faults.into_iter().min_by_key(|fault| fault.code == Code::Damaged).map_or(Ok(()), Err)
    }

    pub fn size(&self, index: usize) -> u64 {
        self.zip.by_index_data(index).map_or(0, |entry| entry.size())
    }

    pub fn is_link(&self, index: usize) -> bool {
        self.zip.by_index_data(index).is_ok_and(|entry| entry.is_symlink())
    }

    /// Of the entry as it is packed, so that one that is known is not unpacked.
    pub fn packed_hash(&mut self, index: usize) -> Result<blake3::Hash, Problem> {
        Ok(blake3::Hasher::new().update_reader(self.zip.by_index_raw(index)?)?.finalize())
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

    /// As much of an entry as can be unpacked. If that is not all, it is noted.
    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Problem> {
        self.bytes_within(name, decode::IN_MEMORY_BYTES)
    }

    /// The XML of these formats is in UTF-8, or in UTF-16 with its mark.
    pub fn xml_text(&mut self, name: &str, limit: u64) -> Result<String, Problem> {
        Ok(UTF_8.decode(&self.bytes_within(name, limit)?).0.into_owned())
    }

    /// An entry's XML, mended where it is broken, which is noted.
    pub fn well_formed(&mut self, name: &str, limit: u64) -> Result<String, Problem> {
        let xml = self.xml_text(name, limit)?;
        let Some(mended) = markup::mended(&xml) else { return Ok(xml) };
        self.note(Problem::damaged(format_args!("{name} is broken")));
        Ok(mended)
    }

    pub fn xml(&mut self, name: &str) -> Result<Element, Problem> {
        let xml = self.xml_text(name, decode::IN_MEMORY_BYTES)?;
        Element::parse(&xml).or_else(|problem| {
            self.note(Problem::damaged(format_args!("{name} is broken")));
            Element::parse(&markup::mended(&xml).ok_or(problem)?)
        })
    }

    /// An entry that should be there and holds text. If it cannot be read, that is noted and it is empty.
    pub fn needed(&mut self, name: &str) -> Element {
        self.xml(name).map_err(|problem| self.note(problem)).unwrap_or_default()
    }

    /// A temporary ZIP file of the entries in `folder`, with a new text for those that are `replaced`.
    pub fn repacked(&mut self, folder: &str, replaced: &[(&str, String)]) -> Result<File, Problem> {
        let mut zip = ZipWriter::new(tempfile::tempfile()?);
        for (index, name) in self.names.iter().enumerate() {
            let Some(inner) = name.strip_prefix(folder).filter(|inner| !inner.is_empty()) else { continue };
            if let Some((_, text)) = replaced.iter().find(|(other, _)| other == name) {
                zip.start_file(inner, salvage::unpacked())?;
                zip.write_all(text.as_bytes())?;
            } else if let Ok(entry) = self.zip.by_index_raw(index) {
                zip.raw_copy_file_rename(entry, inner)?;
            }
        }
        let mut file = zip.finish()?;
        file.rewind()?;
        Ok(file)
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.zip.index_for_name(name).or_else(|| self.names.iter().position(|other| other.eq_ignore_ascii_case(name)))
    }

    fn bytes_within(&mut self, name: &str, limit: u64) -> Result<Vec<u8>, Problem> {
        let index = self.index(name).ok_or_else(|| Problem::damaged(format_args!("it lacks {name}")))?;
        if self.size(index) > limit {
            return Err(Problem::too_large_for_memory());
        }
        let mut bytes = Vec::new();
        let unpacked = self.entry(index, &Options::default()).and_then(|mut entry| Ok(entry.read_to_end(&mut bytes)?));
        match unpacked {
            Err(problem) if problem.code != Code::Damaged => return Err(problem),
            Err(_) => self.note(Problem::damaged(format_args!("{name} is broken"))),
            Ok(_) => {}
        }
        Ok(bytes)
    }

    /// The entries that the entry `name` links to. The empty name is the package itself.
    pub fn relations(&mut self, name: &str) -> Vec<Relation> {
        let file = name.rsplit('/').next().unwrap_or_default();
        let folder = &name[..name.len() - file.len()];
        let list = self.xml(&format!("{folder}_rels/{file}.rels")).unwrap_or_default();
        let relation = |link: &Element| {
            let role = link.attribute("Type")?.rsplit('/').next()?.into();
            let target = link.attribute("Target")?;
            Some(Relation {
                id: link.attribute("Id")?.into(),
                role,
                entry: resolve(name, target),
                target: target.into(),
            })
        };
        list.all("Relationship").into_iter().filter_map(relation).collect()
    }

    /// The entry at which an Office Open XML document starts.
    pub fn main_entry(&mut self) -> Result<String, Problem> {
        let main = self.relations("").into_iter().find(|relation| relation.role == "officeDocument");
        main.map(|main| main.entry).ok_or_else(|| Problem::damaged("it names no document"))
    }
}

/// Names that are not in UTF-8 are in the code page of the computer that packed them. One name is too short to tell
/// which, so the detector gets them all.
fn names_of(entries: &[ZipFileEntry]) -> Result<Vec<String>, Problem> {
    // The format declares the Western code page of DOS. This is the nearest one that the detector knows.
    const DECLARED: &str = "cp852";
    let is_old = |entry: &&ZipFileEntry| entry.name().is_ok_and(|name| name.as_bytes() != entry.name_raw());
    let old: Vec<&[u8]> = entries.iter().filter(is_old).map(|entry| entry.name_raw()).collect();
    // Western names are the `zip` crate's to read, since only it has their code page.
    let foreign = decode::detect(&old.join(&b'\n'), Some(DECLARED)).filter(|&encoding| encoding != WINDOWS_1252);
    let name = |entry| match foreign {
        Some(encoding) if is_old(&entry) => Ok(encoding.decode(entry.name_raw()).0.into_owned()),
        _ => Ok(entry.name()?.into_owned()),
    };
    entries.iter().map(name).collect()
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
