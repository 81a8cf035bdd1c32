//! The OCR that comes with macOS, in its framework Vision.

use std::io::Read;

use objc2::AnyThread;
use objc2::rc::{Retained, autoreleasepool};
use objc2_core_foundation::CFData;
use objc2_core_graphics::CGImage;
use objc2_foundation::{NSArray, NSDictionary, NSError, NSRange, NSString};
use objc2_image_io::CGImageSource;
use objc2_vision::{VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedText, VNRequest};

use super::Engine;
use super::sheet::Sheet;
use crate::{Problem, Word, clean};

pub(super) struct SystemOcr;

impl SystemOcr {
    pub fn find() -> Option<Self> {
        Some(Self)
    }
}

impl Engine for SystemOcr {
    fn languages(&self) -> Option<Vec<String>> {
        // SAFETY: it takes no arguments, and every supported macOS has it.
        let tags = unsafe { VNRecognizeTextRequest::new().supportedRecognitionLanguagesAndReturnError() }.ok()?;
        Some(tags.iter().map(|tag| tag.to_string()).collect())
    }

    fn read(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Sheet>, Problem> {
        let unreadable = || Problem::damaged("macOS cannot read the picture");
        let mut bytes = Vec::new();
        picture.read_to_end(&mut bytes)?;
        // SAFETY: no options are given.
        let source = unsafe { CGImageSource::with_data(&CFData::from_bytes(&bytes), None) }.ok_or_else(unreadable)?;
        // The images of any other format are an animation.
        let is_tiff = matches!(image::guess_format(&bytes), Ok(image::ImageFormat::Tiff));
        // SAFETY: the source is alive.
        let count = if is_tiff { unsafe { source.count() } } else { 1 };
        let sheet = |index: usize| {
            alive();
            // SAFETY: no options are given, and an index past the end gives nothing.
            let image = unsafe { source.image_at_index(index, None) }.ok_or_else(unreadable)?;
            autoreleasepool(|_| recognise(&image, languages)).map_err(|cause| Problem::damaged(&*cause))
        };
        (0..count).map(sheet).collect()
    }
}

fn recognise(image: &CGImage, languages: &[String]) -> Result<Sheet, Retained<NSError>> {
    let request = VNRecognizeTextRequest::new();
    let tags: Vec<Retained<NSString>> = languages.iter().map(|tag| NSString::from_str(tag)).collect();
    request.setRecognitionLanguages(&NSArray::from_retained_slice(&tags));
    // Otherwise the first language alone chooses the script.
    request.setAutomaticallyDetectsLanguage(languages.len() > 1);
    request.setUsesLanguageCorrection(true);
    // SAFETY: the options are empty, so none has a wrong type.
    let handler = unsafe {
        VNImageRequestHandler::initWithCGImage_options(VNImageRequestHandler::alloc(), image, &NSDictionary::new())
    };
    handler.performRequests_error(&NSArray::<VNRequest>::from_slice(&[&request]))?;
    let mut sheet = Sheet::new(1.0, 1.0);
    for line in request.results().iter().flatten().filter_map(|line| line.topCandidates(1).firstObject()) {
        sheet.add_line(words(&line), 100.0 * line.confidence());
    }
    Ok(sheet)
}

fn words(line: &VNRecognizedText) -> Vec<Word> {
    let (mut words, mut start) = (Vec::new(), 0);
    for text in line.string().to_string().split(' ') {
        let range = NSRange::new(start, text.encode_utf16().count());
        start = range.end() + 1;
        // SAFETY: the range lies within the line's text.
        let area =
            unsafe { line.boundingBoxForRange_error(range).map(|found| found.boundingBox()) }.unwrap_or_default();
        // Vision counts from the bottom.
        let (left, top) = (area.origin.x as f32, (1.0 - area.origin.y - area.size.height) as f32);
        let (width, height) = (area.size.width as f32, area.size.height as f32);
        words.push(Word { text: clean::one_line(text), left, top, width, height });
    }
    words
}
