//! The pictures inside a document, whose text becomes the document's.

use std::collections::HashSet;
use std::io::Cursor;

use image::ImageReader;
use kindred_types::part::{Kind, Place};

use super::{Picture, PictureHash, PictureKind, Recognition, WHOLE, paragraphs};
use crate::output::Output;
use crate::{Facts, Problem, Unread};

/// A picture with fewer pixels, or with shorter sides, is a logo or a rule. A screenshot of one line has more.
const MIN_PIXELS: u64 = 40_000;
const MIN_SIDES: (u32, u32) = (24, 320);
/// Icons are exactly square, up to this size.
const ICON_SIDE: u32 = 1024;

/// The width and height of a picture that is worth reading.
pub(crate) fn may_hold_text(bytes: &[u8]) -> Option<(u32, u32)> {
    let (width, height) = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_dimensions().ok()?;
    let pixels = u64::from(width) * u64::from(height);
    let large = (MIN_PIXELS..=super::MAX_PIXELS).contains(&pixels)
        && width.min(height) >= MIN_SIDES.0
        && width.max(height) >= MIN_SIDES.1;
    (large && (width != height || width > ICON_SIDE)).then_some((width, height))
}

/// The pictures of one document so far.
#[derive(Default)]
pub(crate) struct Embedded {
    seen: HashSet<PictureHash>,
    unread: u32,
    broken: u32,
}

impl Output<'_> {
    /// Reads a picture that the document shows, unless it is a logo, an icon, or one that it has shown before.
    pub fn picture(&mut self, bytes: &[u8], place: &Place) {
        if may_hold_text(bytes).is_none() || !self.pictures.seen.insert(blake3::hash(bytes).into()) {
            return;
        }
        if self.recogniser.postponed().is_some() {
            self.pictures.unread += 1;
            return;
        }
        let Ok((hash, sheets)) = self.recogniser.read(&mut Cursor::new(bytes), PictureKind::Illustration, || ()) else {
            self.pictures.broken += 1;
            return;
        };
        for paragraph in sheets.iter().flat_map(|words| paragraphs(words)) {
            self.part(Kind::Prose, &paragraph.iter().map(|word| word.text.as_str()).collect::<String>(), place);
        }
        self.recognised(Picture { hash, page: place.page, recognition: Recognition { area: WHOLE, sheets } });
        self.progress();
    }

    /// What is missing of the pictures so far. It is told once.
    pub fn unread_pictures(&mut self) -> Option<Problem> {
        let Embedded { unread, broken, .. } = std::mem::take(&mut self.pictures);
        match (unread, broken) {
            (0, 0) => None,
            (0, _) => Some(Problem::damaged("a picture in it cannot be read")),
            (count, _) => {
                Some(Facts::NeedsOcr { unread: Unread::Pictures { count }, why: self.recogniser.postponed()? }.into())
            }
        }
    }
}
