//! What can be read of a damaged file is read, and the file is said to be damaged.

use kindred_types::Code;

use crate::outcome::read;
use crate::samples::{self, edited, fixture};

#[track_caller]
fn assert_partly_read(name: &str, bytes: &[u8], kept: &str) {
    let file = read(name, bytes);
    let texts: Vec<&str> = file.documents.iter().flat_map(|found| found.texts()).collect();
    assert!(texts.concat().contains(kept), "{name}: {file:#?}");
    assert_eq!(file.failure.map(|problem| problem.code), Some(Code::Damaged), "{name}");
}

/// The entry of each package that is harmed, the text at which it is harmed, and a text that survives.
const ENTRIES: &[(&str, &str, &str, &str)] = &[
    ("memo.docx", "word/document.xml", "Sharpen", "Prune the pear trees"),
    ("memo.docx", "word/footnotes.xml", "<w:p>", "Burn the cuttings"),
    ("memo.docx", "word/comments.xml", "<w:p>", "Orchard Society"),
    ("memo.docx", "word/styles.xml", "<w:style ", "Burn the cuttings"),
    ("memo.odt", "content.xml", "Sharpen", "Prune the pear trees"),
    ("memo.odt", "styles.xml", "Orchard", "Burn the cuttings"),
    ("talk.pptx", "ppt/slides/slide1.xml", "A first year", "Keeping Bees"),
    ("talk.pptx", "ppt/notesSlides/notesSlide3.xml", "Show the", "Swarms leave"),
    ("talk.odp", "content.xml", "Swarms leave", "Keeping Bees"),
    ("harvest.xlsx", "xl/worksheets/sheet1.xml", "<row r=\"2\"", "late frost"),
    ("harvest.xlsx", "xl/styles.xml", "<cellXfs", "Russet"),
    ("harvest.ods", "content.xml", "Comice", "Russet"),
];

#[test]
fn an_entry_that_breaks_off() {
    for (name, entry, mark, kept) in ENTRIES {
        assert_partly_read(name, &edited(name, entry, |xml| xml[..xml.find(mark).unwrap() + 3].into()), kept);
    }
}

#[test]
fn an_entry_whose_checksum_is_wrong() {
    for (name, entry, mark, kept) in ENTRIES {
        let mut bytes = edited(name, entry, |xml| xml.replacen(mark, &format!("<!--here-->{mark}"), 1));
        let at = bytes.windows(8).position(|text| text == b"<!--here").unwrap();
        bytes[at + 4] = b'H';
        assert_partly_read(name, &bytes, kept);
    }
}

#[test]
fn notes_that_are_missing() {
    let mut entries = samples::entries(&fixture("memo.docx"));
    entries.retain(|(name, _)| name != "word/footnotes.xml");
    assert_partly_read("a.docx", &samples::repack(&entries), "Burn the cuttings");
}

#[test]
fn a_zip_file_that_has_lost_its_end() {
    let fixtures =
        [("memo.docx", "Burn the"), ("memo.odt", "Burn the"), ("talk.pptx", "Swarms"), ("harvest.xlsx", "Russet")];
    let made = [
        ("a.epub", samples::epub(), "moon"),
        ("a.zip", samples::zip(&[("a.txt", b"Kept."), ("b.txt", b"Too.")]), "Too."),
    ];
    for (name, bytes, kept) in fixtures.map(|(name, kept)| (name, fixture(name), kept)).into_iter().chain(made) {
        let directory = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
        assert_partly_read(name, &bytes[..directory], kept);
    }
    let long: String = (0..5000).map(|number| samples::paragraph(&format!("Paragraph {number}."))).collect();
    let report = samples::docx(&long, &[]);
    assert_partly_read("a.docx", &report[..report.len() / 2], "Paragraph 1000.");
}

#[test]
fn text_that_is_cut_off() {
    let memo = fixture("memo.rtf");
    assert_partly_read(
        "a.rtf",
        &memo[..memo.windows(7).position(|text| text == b"Sharpen").unwrap()],
        "Prune the pear",
    );
    assert_partly_read("a.xml", &samples::XML.as_bytes()[..samples::XML.find("</item>").unwrap()], "Ripe and sweet");
    assert_partly_read("a.ipynb", &samples::NOTEBOOK.as_bytes()[..samples::NOTEBOOK.find("plot").unwrap()], "Rainfall");
}

#[test]
fn braces_in_binary_data_do_not_cut_an_rtf_off() {
    assert_eq!(read("a.rtf", r"{\rtf1 Whole \{ {\pict\bin3 {{{}text.\par}").only().texts(), ["Whole { text."]);
}
