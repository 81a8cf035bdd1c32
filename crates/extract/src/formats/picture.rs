//! Pictures: read by OCR, and shown as one page.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use kindred_types::part::{Kind, PageUnit, Place};

use crate::ocr::{self, MAX_PIXELS, Picture, Recognition, WHOLE};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, Word, clean};

pub(crate) const READER: Reader = Reader {
    name: "picture",
    version: 2,
    extensions: &["png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "gif", "webp"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    // Only likely: a camera's raw file starts like a TIFF.
    signature: Signature::Likely(|head| {
        use ImageFormat::{Gif, Jpeg, Png, Tiff, WebP};
        matches!(image::guess_format(head), Ok(Png | Jpeg | Tiff | Gif | WebP))
    }),
    read,
};

/// A picture whose sides are no longer than this is an icon, and is not worth OCR.
const ICON_SIDE: f32 = 128.0;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let is_tiff = open(path)?.format() == Some(ImageFormat::Tiff);
    match size(path) {
        Ok((width, height)) if width * height > MAX_PIXELS as f32 => return Err(Problem::too_large_for_memory()),
        Ok((width, height)) if width.max(height) <= ICON_SIDE && !is_tiff => return Err(Problem::empty()),
        // Tesseract knows more of TIFF's many compressions than the decoder here does.
        Err(problem) if !is_tiff => return Err(problem),
        _ => {}
    }
    let (recogniser, mut sheets_begun) = (output.recogniser, 0);
    let (hash, sheets) = recogniser.read(&mut File::open(path)?, || {
        sheets_begun += 1;
        if sheets_begun > 1 {
            output.progress();
        }
    })?;
    for (words, sheet) in sheets.iter().zip(1..) {
        // The window shows a picture as one page, so the further sheets of a fax are sections.
        let place = if sheet > 1 { clean::section(&format!("Page {sheet}")) } else { Place::default() };
        for paragraph in ocr::paragraphs(words) {
            output.part(Kind::Prose, &paragraph.iter().map(|word| word.text.as_str()).collect::<String>(), &place);
        }
    }
    output.recognised(Picture { hash, page: Some(1), recognition: Recognition { area: WHOLE, sheets } });
    Ok(())
}

/// Turns the boxes that OCR found as the picture is turned for display. Tesseract ignores a camera's note on that.
pub(crate) fn turn_as_displayed(path: &Path, words: &mut [Word]) {
    use Orientation::*;
    let decoder = open(path).ok().and_then(|reader| reader.into_decoder().ok());
    let orientation = decoder.and_then(|mut decoder| decoder.orientation().ok()).unwrap_or(NoTransforms);
    for word in words {
        if matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) {
            (word.left, word.top, word.width, word.height) = (word.top, word.left, word.height, word.width);
        }
        if matches!(orientation, Rotate90 | Rotate180 | FlipHorizontal | Rotate270FlipH) {
            word.left = 1.0 - word.left - word.width;
        }
        if matches!(orientation, Rotate270 | Rotate180 | FlipVertical | Rotate270FlipH) {
            word.top = 1.0 - word.top - word.height;
        }
    }
}

/// In pixels, as displayed.
pub(crate) fn size(path: &Path) -> Result<(f32, f32), Problem> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = open(path)?.into_decoder().map_err(problem)?;
    let (width, height) = decoder.dimensions();
    let turned = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Ok(if turned { (height as f32, width as f32) } else { (width as f32, height as f32) })
}

/// The picture in a format that a browser shows.
pub(crate) fn for_display(path: &Path, width_px: u32) -> Result<Vec<u8>, Problem> {
    let reader = open(path)?;
    if reader.format() != Some(ImageFormat::Tiff) {
        return Ok(std::fs::read(path)?);
    }
    let mut decoder = reader.into_decoder().map_err(problem)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(problem)?;
    picture.apply_orientation(orientation);
    if picture.width() > width_px {
        picture = picture.thumbnail(width_px, u32::MAX);
    }
    png(&picture.into_rgb8().into())
}

pub(crate) fn png(picture: &DynamicImage) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    picture.write_with_encoder(encoder).map_err(problem)?;
    Ok(bytes)
}

/// Goes by the content alone.
fn open(path: &Path) -> Result<ImageReader<BufReader<File>>, Problem> {
    Ok(ImageReader::new(BufReader::new(File::open(path)?)).with_guessed_format()?)
}

fn problem(error: ImageError) -> Problem {
    match error {
        ImageError::Limits(_) => Problem::too_large_for_memory(),
        error => Problem::damaged(error),
    }
}
