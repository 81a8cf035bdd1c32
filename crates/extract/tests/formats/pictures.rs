//! Pictures: OCR, and their one page.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat};
use kindred_extract::{Code, Ocr, Options, has_pages, ocr_languages, page_picture, page_sizes, page_words};

use crate::outcome::{read, read_with, save, with_ocr};
use crate::samples::fixture;

fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_picture_waits_for_ocr() {
    assert_eq!(read("scan.png", fixture("scan.png")).refusal(), Code::NeedsOcr);
    let options = Options { ocr: Ocr::Now { languages: vec!["no such language".into()] }, ..Options::default() };
    assert_eq!(read_with("scan.png", fixture("scan.png"), &options).refusal(), Code::NeedsOcr);
}

#[test]
fn ocr_reads_a_picture_that_lies_on_its_side() {
    assert!(ocr_languages().is_some_and(|languages| languages.contains(&"eng".into())), "install Tesseract");
    let sideways = image::load_from_memory(&fixture("scan.png")).unwrap().rotate90();
    let scan = read_with("scan.tif", encoded(&sideways, ImageFormat::Tiff), &with_ocr()).only();
    assert_eq!(scan.part_with("The notice must be sent by registered post").place.page, None);
}

#[test]
fn a_picture_without_words_is_empty() {
    let blank = encoded(&DynamicImage::new_luma8(300, 200), ImageFormat::Png);
    assert_eq!(read_with("blank.png", blank, &with_ocr()).refusal(), Code::Empty);
}

#[test]
fn a_picture_is_one_page_that_a_browser_can_show() {
    let png = save("scan.png", fixture("scan.png"));
    assert!(has_pages("picture") && has_pages("pdf") && !has_pages("docx"));
    assert_eq!(page_sizes(&png.path).unwrap(), [(1100.0, 330.0)]);
    assert_eq!(page_picture(&png.path, 1, 400).unwrap(), fixture("scan.png"));
    assert_eq!(page_words(&png.path, 1).unwrap(), []);

    let tiff = save("a.tiff", encoded(&DynamicImage::new_luma8(300, 200), ImageFormat::Tiff));
    let shown =
        image::load_from_memory_with_format(&page_picture(&tiff.path, 1, 150).unwrap(), ImageFormat::Png).unwrap();
    assert_eq!((shown.width(), shown.height()), (150, 100));
}
