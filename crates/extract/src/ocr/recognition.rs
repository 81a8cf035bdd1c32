//! What OCR found in a picture, in the form that a library keeps.

use serde::{Deserialize, Serialize};

/// A word on a page. Its box is in fractions of the page as displayed, from the top left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// With the space or line end that follows it. The first half of a hyphenated word has neither, and no hyphen.
    pub text: String,
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

/// Of a picture's bytes and the languages that it was read in.
pub type PictureHash = [u8; 32];

/// The area of a picture that is its page.
pub(crate) const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// A picture, or a scanned page, that OCR has read. Its text comes as parts too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub hash: PictureHash,
    /// From 1. A file that is a picture has one.
    pub page: Option<u32>,
    pub recognition: Recognition,
}

/// Libraries store it with postcard, so its fields and those of `Word` must not change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recognition {
    /// Where the picture lies, in fractions of its page: left, top, width and height.
    pub area: [f32; 4],
    /// The words of each sheet, of which only a TIFF has several. Their boxes are in fractions of the picture.
    pub sheets: Vec<Vec<Word>>,
}

impl Recognition {
    pub fn stored(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("words are strings and numbers")
    }

    pub fn from_stored(stored: &[u8]) -> Option<Self> {
        postcard::from_bytes(stored).ok()
    }

    /// The words of the first sheet, with their boxes in fractions of the page.
    pub fn page_words(self) -> impl Iterator<Item = Word> {
        let [left, top, width, height] = self.area;
        self.sheets.into_iter().take(1).flatten().map(move |word| Word {
            left: left + word.left * width,
            top: top + word.top * height,
            width: word.width * width,
            height: word.height * height,
            text: word.text,
        })
    }
}

/// The words of each paragraph of a sheet.
pub(crate) fn paragraphs(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.split_inclusive(|word| word.text.ends_with('\n'))
}
