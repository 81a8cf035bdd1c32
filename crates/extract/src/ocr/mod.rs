//! Reads the text in pictures, and each distinct picture only once.

mod embedded;
mod lettering;
mod recognition;
mod script;
mod sheet;
#[cfg(any(windows, target_os = "macos"))]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;
mod tesseract;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read, Seek};

pub(crate) use embedded::{Embedded, may_hold_text};
use image::ImageReader;
use lettering::{Lettering, lettering};
pub use recognition::{Picture, PictureHash, Recognition, Word};
pub(crate) use recognition::{WHOLE, paragraphs};
pub use script::Script;
use sheet::Sheet;
use tesseract::Tesseract;

use crate::{Facts, Ocr, Postponed, Problem, Unread};

/// Tesseract needs about 10 bytes a pixel. An A3 page at 600 dpi has 70 million.
pub(crate) const MAX_PIXELS: u64 = 150_000_000;
/// How many pictures of one file are remembered. A page's words take about 25 KB.
const REMEMBERED: usize = 1000;
/// Tesseract's mean confidence in a script that it has no language for is 20 to 45, and in print over 80.
const FOREIGN_CONFIDENCE: f32 = 60.0;
/// Fewer letters are what it finds in any photograph.
const FOREIGN_LETTERS: f32 = 30.0;

/// What a picture is, which decides how much is tried on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PictureKind {
    /// A page or a fax, which surely has text and may lie any way up.
    Scan,
    /// Any other file. It may have no text.
    Photo,
    /// A picture in a document. It may have no text, and is never upside down.
    Illustration,
}

/// Gives what an earlier reading found in the picture with this hash.
pub type Recall<'a> = &'a dyn Fn(&PictureHash) -> Option<Recognition>;

trait Engine: Sync {
    /// The languages that it has, by its own names for them. `None` if it does not work.
    fn languages(&self) -> Option<Vec<String>>;

    /// Reads each sheet of `picture` in some of its `languages`, and calls `alive` as each comes.
    fn read(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Sheet>, Problem>;

    /// Like `read`, for one sheet that need not be turned.
    fn read_upright(&self, picture: &mut (dyn Read + Send), languages: &[String]) -> Result<Vec<Sheet>, Problem> {
        self.read(picture, languages, &mut || ())
    }

    /// The script of the picture's text, if the engine can tell without a language for it.
    fn script(&self, _picture: &mut (dyn Read + Send)) -> Option<Script> {
        None
    }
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

    fn read(
        &self,
        picture: &mut (impl Read + Seek + Send),
        kind: PictureKind,
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Vec<Word>>, Problem> {
        picture.rewind()?;
        let lettering = if kind == PictureKind::Scan { None } else { lettering_of(picture) };
        picture.rewind()?;
        let sheets = match (lettering, kind) {
            (Some(Lettering::None), _) => return Ok(vec![Vec::new()]),
            (Some(Lettering::Level), PictureKind::Illustration) => {
                self.engine.read_upright(picture, &self.languages)?
            }
            _ => self.engine.read(picture, &self.languages, alive)?,
        };
        let is_foreign = kind != PictureKind::Illustration
            && sheets.iter().map(Sheet::letters).sum::<f32>() >= FOREIGN_LETTERS
            && sheets.iter().all(|sheet| sheet.confidence() < FOREIGN_CONFIDENCE);
        let sheets = Vec::from_iter(sheets.into_iter().map(Sheet::words));
        if !is_foreign {
            return Ok(sheets);
        }
        picture.rewind()?;
        let why = match self.engine.script(picture) {
            Some(script) if !self.has_language_for(script) => Postponed::NoLanguageFor(script),
            _ if kind == PictureKind::Scan && sheets.iter().all(Vec::is_empty) => Postponed::Illegible,
            _ => return Ok(sheets),
        };
        Err(Facts::NeedsOcr { unread: Unread::Picture, why }.into())
    }

    fn hash(&self, picture: &mut impl Read) -> Result<PictureHash, Problem> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.languages.join("+").as_bytes()).update(&[0]).update_reader(picture)?;
        Ok(hasher.finalize().into())
    }

    fn has_language_for(&self, script: Script) -> bool {
        self.languages.iter().any(|language| Script::of_language(language) == script)
    }
}

/// `None` for a picture that cannot be decoded here, and which the engine may yet read.
fn lettering_of(picture: &mut (impl Read + Seek)) -> Option<Lettering> {
    let decoded = ImageReader::new(BufReader::new(picture)).with_guessed_format().ok()?.decode().ok()?;
    if !decoded.color().has_alpha() {
        return Some(lettering(&decoded.into_luma8()));
    }
    // Black letters on nothing are all black without their alpha. Tesseract lays them on white.
    let clear = decoded.into_luma_alpha8();
    let on_white = |pixel: &[u8]| u8::MAX - (u16::from(u8::MAX - pixel[0]) * u16::from(pixel[1]) / 255) as u8;
    let grey = clear.as_raw().chunks(2).map(on_white).collect();
    Some(lettering(&image::GrayImage::from_raw(clear.width(), clear.height(), grey)?))
}

/// A picture's hash, and the words on each of its sheets.
pub(crate) type Found = (PictureHash, Vec<Vec<Word>>);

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
    ///
    /// Text in a script that OCR has no language for is the problem `NeedsOcr`.
    pub fn read(
        &self,
        picture: &mut (impl Read + Seek + Send),
        kind: PictureKind,
        mut alive: impl FnMut(),
    ) -> Result<Found, Problem> {
        let chosen = self.ready()?;
        let hash = chosen.hash(picture)?;
        let sheets = self.known(&hash, kind).map_or_else(|| chosen.read(picture, kind, &mut alive), Ok)?;
        Ok(self.remember(hash, sheets))
    }

    /// Reads scanned pages, which are PNGs, all at once.
    pub fn read_pages(&self, pages: &[Vec<u8>]) -> Result<Vec<Result<Found, Problem>>, Problem> {
        let chosen = self.ready()?;
        std::thread::scope(|scope| {
            let mut readings = Vec::new();
            for page in pages {
                let hash = chosen.hash(&mut page.as_slice())?;
                let known = self.known(&hash, PictureKind::Scan);
                let read = move || chosen.read(&mut Cursor::new(page), PictureKind::Scan, &mut || ());
                readings.push((hash, scope.spawn(move || known.map_or_else(read, Ok))));
            }
            let finished = readings.into_iter().map(|(hash, reading)| {
                let sheets = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                Ok(self.remember(hash, sheets))
            });
            Ok(finished.collect())
        })
    }

    fn known(&self, hash: &PictureHash, kind: PictureKind) -> Option<Vec<Vec<Word>>> {
        // Earlier releases stored a scan in a foreign script as one without words.
        let is_usable =
            |sheets: &Vec<Vec<Word>>| kind == PictureKind::Illustration || !sheets.iter().all(Vec::is_empty);
        let remembered = self.remembered.borrow().get(hash).cloned();
        remembered.or_else(|| Some((self.recall)(hash)?.sheets).filter(is_usable))
    }

    fn remember(&self, hash: PictureHash, sheets: Vec<Vec<Word>>) -> Found {
        let mut remembered = self.remembered.borrow_mut();
        if remembered.len() == REMEMBERED {
            remembered.clear();
        }
        remembered.insert(hash, sheets.clone());
        (hash, sheets)
    }

    fn ready(&self) -> Result<&Chosen, Problem> {
        self.chosen().map_err(|why| Facts::NeedsOcr { unread: Unread::Picture, why }.into())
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
