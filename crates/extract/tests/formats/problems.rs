//! A file that cannot be read says why.

use kindred_extract::{Facts, Options, Postponed, Problem, Unread, identify};
use kindred_types::Code;

use crate::outcome::{read, read_with, save};
use crate::samples::{self, fixture};

#[test]
fn each_cause_has_its_code() {
    let noise: Vec<u8> = (0..9000u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let encrypted_package = samples::compound(&[("/EncryptionInfo", vec![4]), ("/EncryptedPackage", noise.clone())]);
    let encrypted_odt = samples::zip(&[("META-INF/manifest.xml", b"<manifest><encryption-data/></manifest>")]);
    let mut protected_book = samples::entries(&samples::epub());
    let cipher = br#"<encryption><CipherReference URI="book/text/spring.xhtml"/></encryption>"#;
    protected_book.push(("META-INF/encryption.xml".into(), cipher.into()));
    let cases = [
        ("nothing.pdf", Vec::new(), Code::Empty),
        ("blank.txt", b" \n\n\t".into(), Code::Empty),
        ("blank.html", b"<script>only()</script>".into(), Code::Empty),
        ("blank.pdf", samples::pdf("", &[("", String::new())]), Code::Empty),
        ("program.exe", [b"MZ", &noise[..]].concat(), Code::Unsupported),
        ("film.ts", noise.clone(), Code::Unsupported),
        ("library.jar", samples::zip(&[("a.txt", b"text")]), Code::Unsupported),
        ("noise.pdf", [b"%PDF-1.7\n", &noise[..]].concat(), Code::Damaged),
        ("noise.doc", noise.clone(), Code::Damaged),
        ("noise.mbox", noise, Code::Damaged),
        ("cut.docx", fixture("memo.docx")[..900].into(), Code::Damaged),
        ("cut.ipynb", samples::NOTEBOOK[..40].into(), Code::Damaged),
        ("list.png", b"another.png\n".into(), Code::Damaged),
        ("locked.docx", encrypted_package.clone(), Code::Password),
        ("locked.xlsx", encrypted_package, Code::Password),
        ("locked.odt", encrypted_odt, Code::Password),
        ("locked.epub", samples::repack(&protected_book), Code::Password),
    ];
    for (name, bytes, code) in cases {
        assert_eq!(read(name, bytes).refusal(), code, "{name}");
    }
}

#[test]
fn a_file_past_the_size_limit_is_too_large() {
    let options = Options { max_file_bytes: 10, ..Options::default() };
    assert_eq!(read_with("a.txt", "eleven long", &options).refusal(), Code::TooLarge);
    assert_eq!(read_with("a.txt", "ten is ok.", &options).only().texts(), ["ten is ok."]);
}

#[test]
fn a_missing_file_is_unreadable_and_a_folder_unsupported() {
    let file = save("a.txt", "text");
    let code = |path: &std::path::Path| identify(path, &Options::default()).unwrap_err().code;
    assert_eq!(code(&file.path.with_file_name("gone.txt")), Code::Unreadable);
    assert_eq!(code(file.path.parent().unwrap()), Code::Unsupported);
}

#[test]
fn facts_are_stored_and_worded_when_shown() {
    let problem = read_with("a.txt", "eleven long", &Options { max_file_bytes: 10, ..Options::default() }).failure;
    let stored = problem.as_ref().unwrap().stored();
    assert_eq!(stored, r#"{"size-limit":{"size_mib":1,"limit_mib":0}}"#);
    assert_eq!(Some(Problem::from_stored(Code::TooLarge, &stored)), problem);

    let unread = Unread::ScannedPages { pages: vec![(2, 2), (5, 7)], count: 9 };
    let scans = Problem::from(Facts::NeedsOcr { unread, why: Postponed::NoLanguage });
    let shown = Problem::from_stored(Code::NeedsOcr, &scans.stored()).message;
    assert!(shown.starts_with("Pages 2, 5-7 of 9 are scans, and are not searched. OCR has none"), "{shown}");
}

#[test]
fn a_stored_sentence_is_shown_as_it_is() {
    let problem = Problem::from_stored(Code::OnlineOnly, "It is far away.");
    assert_eq!((problem.code, problem.message.as_str()), (Code::OnlineOnly, "It is far away."));
}

#[test]
fn a_sentence_that_was_stored_with_its_code_is_still_understood() {
    let stored = r#"{"worded":{"code":"TooLarge","message":"It is vast."}}"#;
    let problem = Problem::from_stored(Code::Damaged, stored);
    assert_eq!((problem.code, problem.message.as_str()), (Code::TooLarge, "It is vast."));
    assert_eq!(problem.stored(), stored);
}
