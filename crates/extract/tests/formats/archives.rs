//! ZIP files, and the limits on unpacking.

use kindred_extract::{Options, readers};
use kindred_types::Code;
use zip::write::SimpleFileOptions;

use crate::outcome::{read, read_with, with_password};
use crate::samples::{self, fixture, zip};

#[test]
fn each_entry_is_a_document_and_a_bad_one_stops_nothing() {
    let inner = zip(&[("lease.pdf", &fixture("lease.pdf"))]);
    let entries: [(&str, &[u8]); 7] = [
        ("torn.docx", &fixture("memo.docx")[..900]),
        ("blank.txt", b""),
        ("tool.exe", b"MZ\0\0\x01\x02"),
        ("__MACOSX/._notes", b"clutter"),
        (".git/config", b"clutter"),
        ("reports/2024.zip", &inner),
        ("notes", b"The last entry."),
    ];
    let archive = read("a.zip", zip(&entries));
    assert_eq!(archive.members(), ["torn.docx", "blank.txt", "tool.exe", "reports/2024.zip/lease.pdf", "notes"]);
    let codes: Vec<Code> = archive.documents.iter().flat_map(|found| found.codes()).collect();
    assert_eq!(codes, [Code::Damaged, Code::Empty, Code::Unsupported]);
    assert_eq!(archive.member("reports/2024.zip/lease.pdf").part_with("sixty days").place.page, Some(2));
    assert_eq!(archive.member("notes").texts(), ["The last entry."]);
    assert_eq!(archive.failure, None);
}

#[test]
fn a_locked_archive_is_one_problem_until_it_has_its_password() {
    let options = SimpleFileOptions::default().with_aes_encryption(zip::AesMode::Aes256, "open sesame");
    let locked = samples::zip_with(&[("a.txt", b"One secret."), ("b.txt", b"Another.")], options);
    assert_eq!(read("a.zip", &locked).refusal(), Code::Password);
    assert_eq!(read_with("a.zip", &locked, &with_password("barley")).refusal(), Code::Password);
    assert_eq!(read_with("a.zip", &locked, &with_password("open sesame")).member("b.txt").texts(), ["Another."]);
}

#[test]
fn nesting_ends_at_the_limit() {
    let nested = zip(&[("1.zip", &zip(&[("2.zip", &zip(&[("deep.txt", b"Deep.")])), ("near.txt", b"Near.")]))]);
    let archive = read_with("a.zip", nested, &Options { max_nesting: 2, ..Options::default() });
    assert_eq!(archive.member("1.zip/2.zip/deep.txt").codes(), [Code::TooLarge]);
    assert_eq!(archive.member("1.zip/near.txt").texts(), ["Near."]);
}

#[test]
fn the_unpacked_size_is_limited_over_all_levels() {
    let options = Options { max_unpacked_bytes: 8_000, ..Options::default() };
    for name in ["memo.docx", "talk.pptx", "harvest.xlsx", "memo.odt"] {
        assert_eq!(read_with(name, fixture(name), &options).refusal(), Code::TooLarge, "{name}");
    }
    let half = zip(&[("words.txt", "word ".repeat(1000).as_bytes())]);
    let archive = read_with("a.zip", zip(&[("1.zip", &half), ("2.zip", &half)]), &options);
    assert_eq!(archive.members(), ["1.zip/words.txt", "2.zip"]);
    assert_eq!(archive.member("2.zip").codes(), [Code::TooLarge]);
}

#[test]
fn an_entry_gives_no_more_than_it_declares() {
    let mut lying = zip(&[("words.txt", "word ".repeat(20_000).as_bytes())]);
    let directory = lying.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    for size in [22, directory + 24] {
        lying[size..size + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    let archive = read("a.zip", lying);
    assert_eq!(
        (archive.member("words.txt").codes(), archive.member("words.txt").parts.len()),
        (vec![Code::Damaged], 0)
    );
}

#[test]
fn a_container_s_version_covers_those_of_its_members() {
    let version = |name| readers().find(|reader| reader.name == name).unwrap().version;
    let sum: u32 = readers().map(|reader| reader.version).filter(|&other| other != version("zip")).sum();
    for container in
        ["zip", "7z", "tar", "compressed", "mbox", "mail", "msg", "pst", "tnef", "docx", "pdf", "encrypted"]
    {
        assert!(version(container) > sum, "{container}");
    }
}

#[test]
fn no_two_readers_share_a_name_or_an_extension() {
    let mut seen = std::collections::HashSet::new();
    for reader in readers() {
        assert!(seen.insert(("name", reader.name)), "{}", reader.name);
        reader.extensions.iter().for_each(|extension| assert!(seen.insert(("extension", extension)), "{extension}"));
    }
}

#[test]
fn old_names_are_read_in_their_code_page() {
    use encoding_rs::{GBK, IBM866, SHIFT_JIS, UTF_8};
    let names = [(SHIFT_JIS, "請求書のひかえ"), (GBK, "会议记录和报告"), (IBM866, "Договор аренды"), (UTF_8, "Grüße")];
    let of_dos = [(&b"K\x81ndigung M\x84rz"[..], "Kündigung März"), (b"R\x82sum\x82", "Résumé")];
    let encoded = names.map(|(encoding, name)| (encoding.encode(name).0, name));
    for (old, name) in encoded.into_iter().chain(of_dos.map(|(old, name)| (old.into(), name))) {
        let stand_in = "x".repeat(old.len());
        let mut bytes = zip(&[("plain.txt", b"One."), (&format!("{stand_in}.txt"), b"Two."), ("neué.txt", b"Three.")]);
        while let Some(at) = bytes.windows(old.len()).position(|text| text == stand_in.as_bytes()) {
            bytes[at..at + old.len()].copy_from_slice(&old);
        }
        assert_eq!(read("a.zip", bytes).members(), ["plain.txt", &format!("{name}.txt"), "neué.txt"]);
    }
}
