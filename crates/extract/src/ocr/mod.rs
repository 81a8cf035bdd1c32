//! Reads the text in pictures, and each distinct picture only once.

mod embedded;
mod recognition;
mod tesseract;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::io::{Read, Seek};

pub(crate) use embedded::{Embedded, may_hold_text};
pub use recognition::{Picture, PictureHash, Recognition};
pub(crate) use recognition::{WHOLE, paragraphs};
use tesseract::Tesseract;
pub use tesseract::ocr_languages;

use crate::{Facts, Ocr, Postponed, Problem, Unread, Word};

/// Tesseract needs about 10 bytes a pixel. An A3 page at 600 dpi has 70 million.
pub(crate) const MAX_PIXELS: u64 = 150_000_000;
/// How many pictures of one file are remembered. A page's words take about 25 KB.
const REMEMBERED: usize = 1000;

/// Gives what an earlier reading found in the picture with this hash.
pub type Recall<'a> = &'a dyn Fn(&PictureHash) -> Option<Recognition>;

/// OCR for one file and all its members.
pub(crate) struct Recogniser<'a> {
    ocr: &'a Ocr,
    recall: Recall<'a>,
    tesseract: OnceCell<Result<Tesseract, Postponed>>,
    /// What the caller cannot recall yet, since it has not stored this file.
    remembered: RefCell<HashMap<PictureHash, Vec<Vec<Word>>>>,
}

impl<'a> Recogniser<'a> {
    pub fn new(ocr: &'a Ocr, recall: Recall<'a>) -> Self {
        Self { ocr, recall, tesseract: OnceCell::new(), remembered: RefCell::default() }
    }

    /// Why pictures cannot be read now, if they cannot.
    pub fn postponed(&self) -> Option<Postponed> {
        self.tesseract().err()
    }

    /// The words on each sheet of `picture`, which must be in a format that is one. `alive` is called after each.
    pub fn read(
        &self,
        picture: &mut (impl Read + Seek + Send),
        alive: impl FnMut(),
    ) -> Result<(PictureHash, Vec<Vec<Word>>), Problem> {
        let tesseract = self.tesseract().map_err(|why| Facts::NeedsOcr { unread: Unread::Picture, why })?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(tesseract.languages.as_bytes()).update(&[0]).update_reader(&mut *picture)?;
        let hash = hasher.finalize().into();
        let remembered = self.remembered.borrow().get(&hash).cloned();
        let sheets = match remembered.or_else(|| Some((self.recall)(&hash)?.sheets)) {
            Some(sheets) => sheets,
            None => {
                picture.rewind()?;
                tesseract.read(picture, alive)?
            }
        };
        let mut remembered = self.remembered.borrow_mut();
        if remembered.len() == REMEMBERED {
            remembered.clear();
        }
        remembered.insert(hash, sheets.clone());
        Ok((hash, sheets))
    }

    fn tesseract(&self) -> Result<&Tesseract, Postponed> {
        self.tesseract.get_or_init(|| Tesseract::find(self.ocr)).as_ref().map_err(|why| *why)
    }
}

impl Postponed {
    /// What holds now for a picture that waits: Tesseract may have come or gone since it was found.
    pub(crate) fn as_things_stand(self) -> Self {
        match (self, tesseract::program()) {
            (_, None) => Self::NotInstalled,
            (Self::NotInstalled, Some(_)) => Self::Later,
            _ => self,
        }
    }
}
