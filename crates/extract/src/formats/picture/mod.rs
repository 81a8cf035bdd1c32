//! Pictures: read by OCR, and shown as one page.

mod captions;
mod heic;

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use kindred_types::part::{Kind, PageUnit, Place};

use crate::ocr::{self, MAX_PIXELS, Picture, PictureKind, Recognition, WHOLE};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, clean};

pub(crate) const READER: Reader = Reader {
    name: "picture",
    version: 3,
    extensions: &["png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "gif", "webp", "heic", "heif"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Structured,
    // Only likely: a camera's raw file starts like a TIFF.
    signature: Signature::Likely(|head| {
        use ImageFormat::{Gif, Jpeg, Png, Tiff, WebP};
        matches!(image::guess_format(head), Ok(Png | Jpeg | Tiff | Gif | WebP)) || heic::is_heic(head)
    }),
    read,
};

/// A picture whose sides are no longer than this is an icon, and is not worth OCR.
const ICON_SIDE: u32 = 128;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    captions::write(path, output);
    recognise(path, output).or_else(|problem| output.incomplete(problem))
}

fn recognise(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let is_heic = is_heic(path)?;
    let is_tiff = open(path)?.format() == Some(ImageFormat::Tiff);
    let mut is_turned = false;
    match open(path)?.into_decoder() {
        Ok(mut decoder) => {
            let (width, height) = decoder.dimensions();
            if u64::from(width) * u64::from(height) > MAX_PIXELS {
                return Err(Problem::too_large_for_memory());
            }
            if width.max(height) <= ICON_SIDE && !is_tiff {
                return Ok(());
            }
            // Tesseract turns a TIFF by itself, and ignores a camera's note in any other format.
            is_turned = !is_tiff && decoder.orientation().is_ok_and(|turn| turn != Orientation::NoTransforms);
        }
        // Tesseract knows more of TIFF's many compressions than the decoder here does.
        Err(error) if !is_tiff && !is_heic => return Err(problem(error)),
        Err(_) => {}
    }
    let recogniser = output.recogniser;
    let kind = if is_tiff { PictureKind::Scan } else { PictureKind::Photo };
    let mut sheets_begun = 0;
    let alive = || {
        sheets_begun += 1;
        if sheets_begun > 1 {
            output.progress();
        }
    };
    let (hash, sheets) = if (is_heic || is_turned) && recogniser.postponed().is_none() {
        let upright = png(&decode_upright(path)?.into_luma8().into())?;
        recogniser.read(&mut Cursor::new(upright), kind, alive)?
    } else {
        recogniser.read(&mut File::open(path)?, kind, alive)?
    };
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

/// In pixels, as displayed.
pub(crate) fn size(path: &Path) -> Result<(f32, f32), Problem> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    if is_heic(path)? {
        let picture = heic::decode(path)?;
        return Ok((picture.width() as f32, picture.height() as f32));
    }
    let mut decoder = open(path)?.into_decoder().map_err(problem)?;
    let (width, height) = decoder.dimensions();
    let turned = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Ok(if turned { (height as f32, width as f32) } else { (width as f32, height as f32) })
}

/// The picture in a format that a browser shows.
pub(crate) fn for_display(path: &Path, width_px: u32) -> Result<Vec<u8>, Problem> {
    if open(path)?.format() != Some(ImageFormat::Tiff) && !is_heic(path)? {
        return Ok(std::fs::read(path)?);
    }
    let mut picture = decode_upright(path)?;
    if picture.width() > width_px {
        picture = picture.thumbnail(width_px, u32::MAX);
    }
    png(&picture.into_rgb8().into())
}

/// Turned as it is displayed.
fn decode_upright(path: &Path) -> Result<DynamicImage, Problem> {
    if is_heic(path)? {
        return heic::decode(path);
    }
    let mut decoder = open(path)?.into_decoder().map_err(problem)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(problem)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn is_heic(path: &Path) -> Result<bool, Problem> {
    let mut head = Vec::new();
    File::open(path)?.take(12).read_to_end(&mut head)?;
    Ok(heic::is_heic(&head))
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
