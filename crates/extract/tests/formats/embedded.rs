//! What an Office file holds besides its own text: chunks that it shows as text, and embedded documents.

use kindred_extract::Options;
use kindred_types::Code;
use kindred_types::part::Kind;

use crate::outcome::{read, read_with};
use crate::samples::{self, docx, fixture, paragraph};

const CHUNK: &str = r#"<w:altChunk r:id="link0"/>"#;

#[test]
fn a_chunk_of_any_format_is_read_in_its_place() {
    let page = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\
                Content-Transfer-Encoding: quoted-printable\nContent-Location: file:///a.htm\n\n<p>Rost=C3=A9</p>\n--b--\n";
    let chunks: [(&str, Vec<u8>); 6] = [
        ("a.html", "<p>Rosté</p>".into()),
        ("a.dat", [&[0xff, 0xfe][..], &samples::utf16("<html><body>Rosté</body></html>")].concat()),
        ("a.mht", page.into()),
        ("a.rtf", br"{\rtf1\ansi Rost\'e9\par}".into()),
        ("a.txt", "Rosté".into()),
        ("a.docx", docx(&paragraph("Rosté"), &[])),
    ];
    let body = paragraph("Before") + CHUNK + &paragraph("After");
    for (name, bytes) in chunks {
        let report = read("a.docx", docx(&body, &[("aFChunk", name, &bytes)])).only();
        assert_eq!(report.texts(), ["Before", "Rosté", "After"], "{name}");
    }
}

#[test]
fn a_chunk_in_a_cell_follows_its_table() {
    let body = format!("<w:tbl><w:tr><w:tc>{}</w:tc><w:tc>{CHUNK}<w:p/></w:tc></w:tr></w:tbl>", paragraph("Findings"));
    assert_eq!(
        read("a.docx", docx(&body, &[("aFChunk", "a.html", b"<p>Rust</p>")])).only().texts(),
        ["Findings", "Rust"]
    );
}

#[test]
fn chunks_end_at_the_limit_on_nesting() {
    let wrapped = |inner: Vec<u8>| docx(&(paragraph("Level") + CHUNK), &[("aFChunk", "a.docx", &inner)]);
    let options = Options { max_nesting: 1, ..Options::default() };
    let report = read_with("a.docx", wrapped(wrapped(docx(&paragraph("Deep"), &[]))), &options);
    assert_eq!(report.documents[0].texts(), ["Level", "Level"]);
    assert_eq!(report.failure.unwrap().code, Code::TooLarge);
}

#[test]
fn an_embedded_workbook_is_a_member() {
    let fixtures = ["paper.docx", "paper.doc", "paper.odt", "show.pptx", "show.odp"];
    for (name, bytes) in
        fixtures.map(|name| (name, fixture(name))).into_iter().chain([("show.ppt", samples::show_ppt())])
    {
        let file = read(name, bytes);
        assert_eq!((file.documents.len(), &file.failure), (2, &None), "{name}: {file:#?}");
        assert_eq!(file.documents[1].of_kind(Kind::Table), ["Greenhouse"], "{name}");
    }
}

pub fn rtf_with_object() -> String {
    let object =
        [&[1, 5, 0, 0, 2, 0, 0, 0][..], &counted(b"Excel.Sheet.8\0"), &[0; 8], &counted(&fixture("offers.xls"))];
    let digits: String = object.concat().iter().map(|byte| format!("{byte:02x}")).collect();
    format!(r"{{\rtf1 See inside.{{\object\objemb{{\*\objdata {digits}}}}}\par}}")
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

#[test]
fn an_object_in_an_rtf_is_a_member() {
    let file = read("a.rtf", rtf_with_object());
    assert_eq!(file.documents[0].texts(), ["See inside."]);
    file.member("object-1.xls").part_with("12.5%");
}

#[test]
fn any_file_can_be_embedded_and_a_bad_one_stops_nothing() {
    let packaged =
        [&b"\x02\0list.txt\0C:\\list.txt\0\0\0\x03\0"[..], &counted(b"C:\\t\0"), &counted(b"Buy nails.")].concat();
    let object = |stream, bytes: Vec<u8>| samples::compound(&[(stream, bytes)]);
    let objects: [(&str, &str, &[u8]); 5] = [
        ("package", "embeddings/torn.docx", b"PK\x03\x04"),
        ("oleObject", "embeddings/drawing.bin", &object("/VisioDocument", vec![0; 9])),
        ("oleObject", "embeddings/formula.bin", &object("/Equation Native", vec![0; 9])),
        ("oleObject", "embeddings/lease.bin", &object("/CONTENTS", fixture("lease.pdf"))),
        ("oleObject", "embeddings/packaged.bin", &object("/\u{1}Ole10Native", counted(&packaged))),
    ];
    let file = read("a.docx", docx(&paragraph("See inside."), &objects));
    assert_eq!(file.members(), ["torn.docx", "drawing", "lease.pdf", "list.txt"]);
    assert_eq!(
        file.documents.iter().flat_map(|found| found.codes()).collect::<Vec<_>>(),
        [Code::Damaged, Code::Unsupported]
    );
    file.member("lease.pdf").part_with("sixty days");
    assert_eq!(file.member("list.txt").texts(), ["Buy nails."]);
}
