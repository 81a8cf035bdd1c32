//! Reads the text in pictures, and each distinct picture only once.

mod embedded;
mod recognition;
mod sheet;
#[cfg(any(windows, target_os = "macos"))]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;
mod tesseract;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::io::{Read, Seek};

pub(crate) use embedded::{Embedded, may_hold_text};
pub use recognition::{Picture, PictureHash, Recognition, Word};
pub(crate) use recognition::{WHOLE, paragraphs};
use sheet::Sheet;
use tesseract::Tesseract;

use crate::{Facts, Ocr, Postponed, Problem, Unread};

/// Tesseract needs about 10 bytes a pixel. An A3 page at 600 dpi has 70 million.
pub(crate) const MAX_PIXELS: u64 = 150_000_000;
/// How many pictures of one file are remembered. A page's words take about 25 KB.
const REMEMBERED: usize = 1000;

/// Gives what an earlier reading found in the picture with this hash.
pub type Recall<'a> = &'a dyn Fn(&PictureHash) -> Option<Recognition>;

trait Engine {
    /// The languages that it has, by its own names for them. `None` if it does not work.
    fn languages(&self) -> Option<Vec<String>>;

    /// Reads each sheet of `picture` in some of its `languages`, and calls `alive` as each comes.
    fn read(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Sheet>, Problem>;
}

/// Tesseract for whoever has installed it, and else the system's own.
fn engine() -> Option<Box<dyn Engine>> {
    let installed = Tesseract::find().map(|tesseract| Box::new(tesseract) as Box<dyn Engine>);
    #[cfg(any(windows, target_os = "macos"))]
    let installed = installed.or_else(|| Some(Box::new(system::SystemOcr::find()?)));
    installed
}

/// The languages that OCR has, or `None` where there is no engine.
pub fn ocr_languages() -> Option<Vec<String>> {
    engine()?.languages()
}

/// An engine, and the languages that it is to read.
struct Chosen {
    engine: Box<dyn Engine>,
    languages: Vec<String>,
}

impl Chosen {
    fn for_settings(ocr: &Ocr) -> Result<Self, Postponed> {
        let engine = engine().ok_or(Postponed::NotInstalled)?;
        let Ocr::Now { languages: wanted } = ocr else { return Err(Postponed::Later) };
        let present = engine.languages().ok_or(Postponed::NotInstalled)?;
        let chosen = if wanted.is_empty() { &present } else { wanted };
        let languages: Vec<String> = chosen.iter().filter(|name| present.contains(name)).cloned().collect();
        if languages.is_empty() {
            return Err(Postponed::NoLanguage);
        }
        Ok(Self { engine, languages })
    }
}

/// OCR for one file and all its members.
pub(crate) struct Recogniser<'a> {
    ocr: &'a Ocr,
    recall: Recall<'a>,
    chosen: OnceCell<Result<Chosen, Postponed>>,
    /// What the caller cannot recall yet, since it has not stored this file.
    remembered: RefCell<HashMap<PictureHash, Vec<Vec<Word>>>>,
}

impl<'a> Recogniser<'a> {
    pub fn new(ocr: &'a Ocr, recall: Recall<'a>) -> Self {
        Self { ocr, recall, chosen: OnceCell::new(), remembered: RefCell::default() }
    }

    /// Why pictures cannot be read now, if they cannot.
    pub fn postponed(&self) -> Option<Postponed> {
        self.chosen().err()
    }

    /// The words on each sheet of `picture`, which must be in a format that is one. `alive` is called after each.
    pub fn read(
        &self,
        picture: &mut (impl Read + Seek + Send),
        mut alive: impl FnMut(),
    ) -> Result<(PictureHash, Vec<Vec<Word>>), Problem> {
        let Chosen { engine, languages } =
            self.chosen().map_err(|why| Facts::NeedsOcr { unread: Unread::Picture, why })?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(languages.join("+").as_bytes()).update(&[0]).update_reader(&mut *picture)?;
        let hash = hasher.finalize().into();
        let remembered = self.remembered.borrow().get(&hash).cloned();
        let sheets = match remembered.or_else(|| Some((self.recall)(&hash)?.sheets)) {
            Some(sheets) => sheets,
            None => {
                picture.rewind()?;
                engine.read(picture, languages, &mut alive)?.into_iter().map(Sheet::words).collect()
            }
        };
        let mut remembered = self.remembered.borrow_mut();
        if remembered.len() == REMEMBERED {
            remembered.clear();
        }
        remembered.insert(hash, sheets.clone());
        Ok((hash, sheets))
    }

    fn chosen(&self) -> Result<&Chosen, Postponed> {
        self.chosen.get_or_init(|| Chosen::for_settings(self.ocr)).as_ref().map_err(|why| *why)
    }
}

impl Postponed {
    /// What holds now for a picture that waits: Tesseract may have come or gone since it was found.
    pub(crate) fn as_things_stand(self) -> Self {
        match (self, engine()) {
            (_, None) => Self::NotInstalled,
            (Self::NotInstalled, Some(_)) => Self::Later,
            _ => self,
        }
    }
}
