//! Pictures: OCR, and their one page.

use std::io::Cursor;

use image::{DynamicImage, ImageEncoder, ImageFormat};
use kindred_extract::{
    Event, Facts, Known, Ocr, Options, Recognition, Word, has_pages, ocr_languages, page_picture, page_sizes,
    page_words, read_changes,
};
use kindred_types::Code;

use crate::details::rows;
use crate::outcome::{read, read_with, save, with_ocr};
use crate::samples::{entries, fixture, lines, pdf, pdf_with, repack};

pub fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_picture_waits_for_ocr() {
    let waiting = read("scan.png", fixture("scan.png")).failure.unwrap();
    assert_eq!(waiting.code, Code::NeedsOcr);
    assert_eq!(waiting.message, "This is a picture. OCR will read it after the other work.");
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
    assert_eq!(page_words(&png.path, 1, Vec::new()).unwrap(), []);

    let tiff = save("a.tiff", encoded(&DynamicImage::new_luma8(300, 200), ImageFormat::Tiff));
    let shown =
        image::load_from_memory_with_format(&page_picture(&tiff.path, 1, 150).unwrap(), ImageFormat::Png).unwrap();
    assert_eq!((shown.width(), shown.height()), (150, 100));
}

#[test]
fn an_icon_does_not_wait_for_ocr() {
    assert_eq!(read("icon.png", encoded(&DynamicImage::new_luma8(64, 64), ImageFormat::Png)).refusal(), Code::Empty);
}

/// The middle of the word "registered" on the first page, as the reader is given it.
fn middle_of_word(name: &str, bytes: &[u8]) -> (f32, f32) {
    let pictures = read_with(name, bytes, &with_ocr()).only().pictures;
    let stored = pictures.iter().map(|picture| Recognition::from_stored(&picture.recognition.stored()).unwrap());
    let words = page_words(&save(name, bytes).path, 1, stored.collect()).unwrap();
    let word = words.iter().find(|word| word.text.starts_with("registered")).unwrap();
    (word.left + word.width / 2.0, word.top + word.height / 2.0)
}

#[track_caller]
fn assert_near(found: (f32, f32), expected: (f32, f32)) {
    assert!((found.0 - expected.0).abs() + (found.1 - expected.1).abs() < 0.02, "{found:?} is not {expected:?}");
}

#[test]
fn a_word_s_box_follows_its_picture_however_that_is_shown() {
    let (x, y) = middle_of_word("scan.png", &fixture("scan.png"));
    let scan = image::load_from_memory(&fixture("scan.png")).unwrap();

    // A camera's note that the picture is to be turned by a quarter, clockwise.
    let (mut photo, lying) = (Vec::new(), scan.rotate270().into_luma8());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut photo);
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.encode_image(&lying).unwrap();
    assert_near(middle_of_word("photo.jpg", &photo), (x, y));

    let content = lines(72, 700, &["The notice is shown below."]) + "q 400 0 0 120 100 400 cm /I Do Q";
    let (across, down) = ((100.0 + 400.0 * x) / 612.0, (272.0 + 120.0 * y) / 792.0);
    assert_near(middle_of_word("a.pdf", &pdf("", &[("", content.clone())])), (across, down));
    assert_near(middle_of_word("a.pdf", &pdf("", &[("/Rotate 90", content)])), (1.0 - down, across));

    let group = "q 200 0 0 60 0 0 cm /I Do Q";
    let group = format!(
        "<</Subtype/Form/BBox[0 0 200 60]/Resources<</XObject<</I 3 0 R>>>>/Length {}>>stream\n{group}\nendstream",
        group.len()
    );
    let resources = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</G 6 0 R>>>>";
    let content = lines(72, 700, &["The notice is shown below."]) + "q 2 0 0 2 100 400 cm /G Do Q % /I Do";
    assert_near(middle_of_word("a.pdf", &pdf_with("", &[(resources, content)], &[&group])), (across, down));
}

#[test]
fn a_picture_among_a_pdf_s_text_is_read_once_and_a_logo_never() {
    let page = |text: &str, picture: &str| {
        ("", lines(72, 700, &[text]) + picture + &lines(72, 200, &[&format!("{text} Signed.")]))
    };
    let pages = [
        page("Our letterhead has a logo.", "q 130 0 0 39 400 720 cm /I Do Q "),
        page("Here is the notice.", "q 400 0 0 120 100 400 cm /I Do Q "),
        page("Here it is again.", "q 400 0 0 120 83.3 311.7 cm /I Do Q "),
    ];
    let later = read("a.pdf", pdf("", &pages)).documents.remove(0);
    let unread = "Any text in the pictures on pages 2-3 is not searched. OCR will read it after the other work.";
    assert_eq!((later.texts().len(), later.problems[0].message.as_str()), (6, unread));

    let now = read_with("a.pdf", pdf("", &pages), &with_ocr()).only();
    assert_eq!(now.part_with("sent by registered post").place.page, Some(2));
    let text = now.texts().join(" ");
    assert_eq!(text.matches("registered").count(), 1);
    assert!(
        text.find("Here is the notice.") < text.find("registered")
            && text.find("registered") < text.find("notice. Signed")
    );
}

#[test]
fn a_scan_that_has_its_text_does_not_wait_for_ocr() {
    let text = lines(110, 500, &["The notice must be sent by registered post, and takes effect in May."; 4]);
    read("a.pdf", pdf("", &[("", format!("q 400 0 0 120 100 400 cm /I Do Q 3 Tr {text}"))])).only();
}

#[test]
fn a_picture_that_the_caller_recalls_is_not_read_again() {
    let known = read_with("scan.png", fixture("scan.png"), &with_ocr()).only().pictures.remove(0);
    let word = Word { text: "Recalled\n".into(), left: 0.0, top: 0.0, width: 1.0, height: 1.0 };
    let recalled = Recognition { sheets: vec![vec![word]], ..known.recognition };
    let recall = |hash: &[u8; 32]| (*hash == known.hash).then(|| recalled.clone());
    let mut texts = Vec::new();
    let mut sink = |event| {
        if let Event::Part(part) = event {
            texts.push(part.text);
        }
    };
    read_changes(&save("copy.png", fixture("scan.png")).path, &with_ocr(), Known::default(), &recall, &mut sink)
        .unwrap();
    assert_eq!(texts, ["Recalled"]);
}

/// A fixture that shows the scan twice, and a logo that is cut from it. `show` edits the entry named `host`.
fn illustrated(name: &str, host: &str, folder: &str, show: impl Fn(&str, &[&str]) -> String) -> Vec<u8> {
    let logo =
        encoded(&image::load_from_memory(&fixture("scan.png")).unwrap().crop_imm(0, 0, 300, 70), ImageFormat::Png);
    let pictures = [("a.png", fixture("scan.png")), ("b.png", fixture("scan.png")), ("logo.png", logo)];
    let mut all = entries(&fixture(name));
    let (_, xml) = all.iter_mut().find(|(entry, _)| entry == host).unwrap();
    *xml = show(str::from_utf8(xml).unwrap(), &pictures.each_ref().map(|(name, _)| *name)).into();
    all.extend(pictures.map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
    repack(&all)
}

#[test]
fn a_picture_in_an_office_file_is_read_once_and_a_logo_never() {
    let linked = |xml: &str, names: &[&str]| {
        let link = |name: &&str| format!(r#"<Relationship Id="{name}" Type="x/image" Target="/media/{name}"/>"#);
        xml.replace("</Relationships>", &(names.iter().map(link).collect::<String>() + "</Relationships>"))
    };
    let framed = |end: &'static str| {
        move |xml: &str, names: &[&str]| {
            let frame = |name: &&str| format!(r#"<draw:frame><draw:image xlink:href="Pictures/{name}"/></draw:frame>"#);
            xml.replacen(end, &(names.iter().map(frame).collect::<String>() + end), 1)
        }
    };
    let hex: String = fixture("scan.png").iter().map(|byte| format!("{byte:02x}")).collect();
    for (name, page, bytes) in [
        ("a.docx", None, illustrated("memo.docx", "word/_rels/document.xml.rels", "media", linked)),
        ("a.pptx", Some(2), illustrated("talk.pptx", "ppt/slides/_rels/slide2.xml.rels", "media", linked)),
        ("a.xlsx", None, illustrated("harvest.xlsx", "xl/workbook.xml", "xl/media", |xml, _| xml.into())),
        ("a.odt", None, illustrated("memo.odt", "content.xml", "Pictures", framed("</office:text>"))),
        ("a.odp", Some(1), illustrated("talk.odp", "content.xml", "Pictures", framed("</draw:page>"))),
        ("a.rtf", None, format!(r"{{\rtf1 See below.\par{{\pict\pngblip {hex}}}\par}}").into()),
    ] {
        let later = read(name, &bytes).documents.remove(0);
        let unread = "Any text in its picture is not searched. OCR will read it after the other work.";
        assert_eq!((later.codes(), later.problems[0].message.as_str()), (vec![Code::NeedsOcr], unread), "{name}");
        if page == Some(2) || name == "a.docx" {
            let now = read_with(name, &bytes, &with_ocr()).only();
            assert_eq!((now.part_with("registered post").place.page, now.pictures.len()), (page, 1), "{name}");
        }
    }
}

#[test]
fn a_screenshot_in_a_mail_is_a_member_and_a_banner_is_not() {
    let inline = |name: &str, width, height| {
        let head = format!("--b\r\nContent-Type: image/png; name={name}\r\nContent-ID: <{name}>\r\n\r\n");
        [head.as_bytes(), &encoded(&DynamicImage::new_luma8(width, height), ImageFormat::Png), b"\r\n"].concat()
    };
    // The body is long, lest the pictures' raw bytes make the file's start look binary.
    let body = "See below.\r\n".repeat(1000);
    let head = format!("Subject: Printer\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\n\r\n{body}")
        .into_bytes();
    let mail = read(
        "a.eml",
        [head, inline("banner.png", 600, 150), inline("screen.png", 900, 300), b"--b--".to_vec()].concat(),
    );
    assert_eq!((mail.members(), mail.member("screen.png").codes()), (vec!["screen.png"], vec![Code::NeedsOcr]));
}

/// A JPEG with EXIF in little-endian order. Each entry is a tag, a type and the bytes of its values.
fn photo(picture: &DynamicImage, entries: &[(u16, u16, &[u8])]) -> Vec<u8> {
    let mut exif = [&b"II*\0\x08\0\0\0"[..], &(entries.len() as u16).to_le_bytes()].concat();
    let mut values = Vec::new();
    for &(tag, kind, bytes) in entries {
        let count = (bytes.len() / if kind == 3 { 2 } else { 1 }) as u32;
        let offset = ((14 + 12 * entries.len() + values.len()) as u32).to_le_bytes();
        let inline = [bytes, &[0; 4]].concat();
        let value = if bytes.len() > 4 { &offset } else { &inline[..4] };
        exif.extend([&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), value].concat());
        values.extend(bytes);
    }
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata([exif, vec![0; 4], values].concat()).unwrap();
    encoder.encode_image(&picture.to_luma8()).unwrap();
    jpeg
}

#[test]
fn a_photo_is_read_as_its_camera_says_to_show_it() {
    let scan = image::load_from_memory(&fixture("scan.png")).unwrap();
    // Tesseract would turn a page with this much text by itself, but it mirrors none.
    let mirrored = photo(&scan.fliph(), &[(0x112, 3, &[2, 0])]);
    read_with("a.jpg", mirrored, &with_ocr()).only().part_with("registered post");
}

#[test]
fn a_photo_s_captions_are_its_text_unless_its_camera_wrote_them() {
    let blank = DynamicImage::new_luma8(300, 200);
    let keywords = crate::samples::utf16("coast;famille\0");
    let captioned = photo(&blank, &[(0x10e, 2, "Zoë at the weir\0".as_bytes()), (0x9c9e, 1, &keywords)]);
    let later = read("a.jpg", &captioned).documents.remove(0);
    assert_eq!((later.texts(), later.codes()), (vec!["Zoë at the weir"], vec![Code::NeedsOcr]));
    assert_eq!(rows(&read_with("a.jpg", &captioned, &with_ocr()).only().about.details), ["tag=coast", "tag=famille"]);
    assert_eq!(read("a.jpg", photo(&blank, &[(0x10e, 2, b"OLYMPUS DIGITAL CAMERA   \0")])).refusal(), Code::NeedsOcr);

    let segment = |marker: u8, body: &[u8]| [&[0xff, marker], &(body.len() as u16 + 2).to_be_bytes(), body].concat();
    let xmp = "http://ns.adobe.com/xap/1.0/\0<rdf:RDF><rdf:Description><dc:title><rdf:li>The old weir</rdf:li></dc:title>\
               </rdf:Description></rdf:RDF>";
    let iptc = b"Photoshop 3.0\08BIM\x04\x04\0\0\0\0\0\x10\x1c\x02\x78\0\x0bAfter rain.";
    let plain = encoded(&blank, ImageFormat::Jpeg);
    let album = [&plain[..2], &segment(0xe1, xmp.as_bytes()), &segment(0xed, iptc), &plain[2..]].concat();
    let found = read("a.jpg", album).documents.remove(0);
    assert_eq!((found.title(), found.texts()), (Some("The old weir"), vec!["The old weir", "After rain."]));
}

#[test]
fn heic_is_read_and_shown_where_the_system_has_a_decoder() {
    let outcome = read_with("IMG_1.HEIC", fixture("photo.heic"), &with_ocr());
    if outcome.failure.as_ref().is_some_and(|problem| problem.facts == Facts::NoHeicDecoder) {
        return assert_eq!(outcome.refusal(), Code::Unsupported);
    }
    outcome.only().part_with("dishwasher");
    let shown = page_picture(&save("a.heic", fixture("photo.heic")).path, 1, 200).unwrap();
    assert_eq!(image::load_from_memory(&shown).unwrap().width(), 200);
    assert_eq!(read_with("a.heic", &fixture("photo.heic")[..200], &with_ocr()).refusal(), Code::Damaged);
}

#[test]
fn a_scan_in_a_script_that_ocr_lacks_says_what_to_install() {
    let problem = read_with("a.png", fixture("cyrillic.png"), &with_ocr()).failure.unwrap();
    assert_eq!(problem.code, Code::NeedsOcr);
    assert!(
        problem.message.contains("in Cyrillic script") && problem.message.contains("tesseract-ocr-rus"),
        "{problem}"
    );
}

#[test]
fn a_scan_has_the_title_that_it_prints_and_its_date() {
    let prose = ["The tide comes in twice a day and covers the flats as far as the sea wall."; 6];
    let typed = save(
        "a.pdf",
        pdf(
            "",
            &[(
                "/MediaBox[0 500 450 792]",
                crate::pdf_details::set(&[(20, 720, "Tides of the Bay")]) + &lines(72, 660, &prose),
            )],
        ),
    );
    let scan = image::load_from_memory(&page_picture(&typed.path, 1, 1350).unwrap()).unwrap().into_luma8();
    let hex =
        String::from_iter(encoded(&scan.clone().into(), ImageFormat::Jpeg).iter().map(|byte| format!("{byte:02x}")));
    let (width, height) = scan.dimensions();
    let entries = format!("/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8");
    let picture =
        format!("<<{entries}/Filter[/ASCIIHexDecode/DCTDecode]/Length {}>>stream\n{hex}\nendstream", hex.len());
    let xmp = crate::pdf::stream(
        "<rdf:RDF><rdf:Description dc:format='application/pdf' xmp:CreateDate='2020-05-06'/></rdf:RDF>",
    );
    let page = ("/MediaBox[0 0 450 292]/Resources<</XObject<</S 6 0 R>>>>", "450 0 0 292 0 0 cm /S Do".into());
    let found = read_with("a.pdf", pdf_with("/Metadata 7 0 R", &[page], &[&picture, &xmp]), &with_ocr()).only();
    assert_eq!((found.title(), rows(&found.about.details)), (Some("Tides of the Bay"), vec!["date=2020-05-06".into()]));
}
