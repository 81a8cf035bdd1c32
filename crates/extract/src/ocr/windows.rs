//! The OCR that comes with Windows, in the languages that are installed there.

use std::io::Read;

use windows::Globalization::Language;
use windows::Graphics::Imaging::{
    BitmapAlphaMode, BitmapDecoder, BitmapFrame, BitmapInterpolationMode, BitmapPixelFormat, BitmapRotation,
    BitmapTransform, ColorManagementMode, ExifOrientationMode,
};
use windows::Media::Ocr::OcrEngine;
use windows::Storage::Streams::{DataWriter, InMemoryRandomAccessStream};
use windows::core::{HSTRING, Result};

use super::Engine;
use super::sheet::Sheet;
use crate::{Problem, Word, clean};

/// Windows reads only lines that run nearly level. A sheet that gives fewer letters than this is tried turned.
const LETTERS_OF_A_LEVEL_SHEET: usize = 40;
/// Windows gives no confidence, and leaves out what it is unsure of.
const SURE: f32 = 100.0;

pub(super) struct SystemOcr;

impl SystemOcr {
    pub fn find() -> Option<Self> {
        Self.languages().map(|_| Self)
    }
}

impl Engine for SystemOcr {
    /// The user's own comes first.
    fn languages(&self) -> Option<Vec<String>> {
        let tag = |language: Language| language.LanguageTag().ok().map(|tag| tag.to_string());
        let mut tags: Vec<String> =
            OcrEngine::AvailableRecognizerLanguages().ok()?.into_iter().filter_map(tag).collect();
        let own = OcrEngine::TryCreateFromUserProfileLanguages().and_then(|engine| engine.RecognizerLanguage());
        let own = own.ok().and_then(tag);
        tags.sort_by_key(|tag| Some(tag) != own.as_ref());
        (!tags.is_empty()).then_some(tags)
    }

    fn read(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        alive: &mut dyn FnMut(),
    ) -> std::result::Result<Vec<Sheet>, Problem> {
        let mut bytes = Vec::new();
        picture.read_to_end(&mut bytes)?;
        sheets(&bytes, languages, alive)
            .map_err(|cause| Problem::damaged(format!("Windows cannot read the picture: {cause}")))
    }
}

fn sheets(picture: &[u8], languages: &[String], alive: &mut dyn FnMut()) -> Result<Vec<Sheet>> {
    let stream = InMemoryRandomAccessStream::new()?;
    let writer = DataWriter::CreateDataWriter(&stream)?;
    writer.WriteBytes(picture)?;
    writer.StoreAsync()?.join()?;
    stream.Seek(0)?;
    let decoder = BitmapDecoder::CreateAsync(&stream)?.join()?;
    // The frames of any other format are an animation.
    let is_tiff = decoder.DecoderInformation()?.CodecId()? == BitmapDecoder::TiffDecoderId()?;
    let engine = |tag: &String| OcrEngine::TryCreateFromLanguage(&Language::CreateLanguage(&HSTRING::from(tag))?);
    let engines = languages.iter().map(engine).collect::<Result<Vec<OcrEngine>>>()?;
    let sheet = |number: u32| {
        alive();
        let lines = best_lines(&decoder.GetFrameAsync(number)?.join()?, &engines)?;
        let mut sheet = Sheet::new(1.0, 1.0);
        lines.into_iter().for_each(|line| sheet.add_line(line, SURE));
        Ok(sheet)
    };
    (0..if is_tiff { decoder.FrameCount()? } else { 1 }).map(sheet).collect()
}

/// An engine reads one language, so the one that finds the most letters is believed.
fn best_lines(frame: &BitmapFrame, engines: &[OcrEngine]) -> Result<Vec<Vec<Word>>> {
    let letters = |lines: &[Vec<Word>]| -> usize {
        lines.iter().flatten().map(|word| word.text.chars().filter(|c| c.is_alphanumeric()).count()).sum()
    };
    let mut best = Vec::new();
    for turn in [BitmapRotation::None, BitmapRotation::Clockwise90Degrees, BitmapRotation::Clockwise270Degrees] {
        if turn == BitmapRotation::Clockwise90Degrees && letters(&best) >= LETTERS_OF_A_LEVEL_SHEET {
            break;
        }
        for engine in engines {
            let found = lines(frame, engine, turn)?;
            if letters(&found) > letters(&best) {
                best = found;
            }
        }
    }
    Ok(best)
}

/// The boxes are in fractions of the frame as it is stored.
fn lines(frame: &BitmapFrame, engine: &OcrEngine, turn: BitmapRotation) -> Result<Vec<Vec<Word>>> {
    let (width, height) = (frame.PixelWidth()? as f32, frame.PixelHeight()? as f32);
    let scale = (OcrEngine::MaxImageDimension()? as f32 / width.max(height)).min(1.0);
    let transform = BitmapTransform::new()?;
    transform.SetScaledWidth((width * scale) as u32)?;
    transform.SetScaledHeight((height * scale) as u32)?;
    transform.SetInterpolationMode(BitmapInterpolationMode::Fant)?;
    transform.SetRotation(turn)?;
    let bitmap = frame.GetSoftwareBitmapTransformedAsync(
        BitmapPixelFormat::Bgra8,
        BitmapAlphaMode::Premultiplied,
        &transform,
        ExifOrientationMode::IgnoreExifOrientation,
        ColorManagementMode::DoNotColorManage,
    )?;
    let bitmap = bitmap.join()?;
    let (across, down) = (bitmap.PixelWidth()? as f32, bitmap.PixelHeight()? as f32);
    let word = |word: windows::Media::Ocr::OcrWord| {
        let found = word.BoundingRect()?;
        let (x, y, w, h) = (found.X / across, found.Y / down, found.Width / across, found.Height / down);
        let (left, top, width, height) = match turn {
            BitmapRotation::Clockwise90Degrees => (y, 1.0 - x - w, h, w),
            BitmapRotation::Clockwise270Degrees => (1.0 - y - h, x, h, w),
            _ => (x, y, w, h),
        };
        Ok(Word { text: clean::one_line(&word.Text()?.to_string()), left, top, width, height })
    };
    let lines = engine.RecognizeAsync(&bitmap)?.join()?.Lines()?;
    lines.into_iter().map(|line| line.Words()?.into_iter().map(word).collect()).collect()
}
