//! Tar, 7z and compressed files. GNU tar, 7-Zip and each compressor's own program made the fixtures.

use std::io::Write;

use kindred_extract::Options;
use kindred_types::Code;
use kindred_types::part::Kind;

use crate::outcome::{read, read_with, with_password};
use crate::samples::{self, fixture};

/// Each compressed one is two streams in a row.
pub const BACKUPS: [&str; 5] = ["backup.tar.gz", "backup.tar.bz2", "backup.tar.xz", "backup.tar.zst", "backup.7z"];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn tar(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn each_entry_is_a_document_and_an_unsupported_one_stops_nothing() {
    for (name, bytes) in BACKUPS.into_iter().flat_map(|name| [(name, fixture(name)), ("no extension", fixture(name))]) {
        let archive = read(name, bytes);
        assert_eq!(archive.members(), ["notes/böat.txt", "tool.exe", "trip.txt"], "{name}");
        assert_eq!(archive.member("tool.exe").codes(), [Code::Unsupported], "{name}");
        assert_eq!((archive.member("trip.txt").texts(), &archive.failure), (vec!["Bring a lantern."], &None), "{name}");
    }
}

#[test]
fn a_maildir_in_an_archive_keeps_its_folders() {
    let mail = "Message-ID: <1@example.org>\nSubject: Hello\n\nA short one.\n";
    let archive =
        read("a.tar", tar(&[("mail/.Sent/cur/1709285400.M1:2,S", mail), ("mail/.cache/list.txt", "Clutter.")]));
    assert_eq!(archive.members(), ["mail/.Sent/cur/1709285400.M1:2,S"]);
    assert_eq!(archive.documents[1].title(), Some("Hello"));
}

#[test]
fn one_compressed_file_is_read_as_itself() {
    let table = read("people.csv.gz", gzip(samples::CSV.as_bytes())).only();
    assert_eq!(table.part_with("Jonas\tnaïve café").kind, Kind::Table);
}

#[test]
fn the_limits_hold() {
    let small = Options { max_unpacked_bytes: 20, ..Options::default() };
    for name in BACKUPS {
        assert_eq!(read_with(name, fixture(name), &small).refusal(), Code::TooLarge, "{name}");
    }
    assert_eq!(read_with("a.txt.gz", gzip(&[b'a'; 21]), &small).refusal(), Code::TooLarge);
    let deep = read("a.gz", (0..8).fold(b"Deep.".to_vec(), |inner, _| gzip(&inner)));
    assert_eq!(deep.documents.last().unwrap().codes(), [Code::TooLarge]);
}

#[test]
fn what_precedes_a_break_is_read() {
    let long: String = (0..20_000).map(|number| format!("Line {number}.\n")).collect();
    let whole = tar(&[("first.txt", "Kept."), ("long.txt", &long)]);
    for (name, bytes) in
        [("a.tar", whole.clone()), ("a.tgz", gzip(&whole)), ("a.txt.gz", gzip(format!("Kept.\n\n{long}").as_bytes()))]
    {
        let cut = read(name, &bytes[..bytes.len() / 2]);
        assert!(cut.documents.iter().any(|found| found.texts().contains(&"Kept.")), "{name}");
        assert_eq!(cut.failure.unwrap().code, Code::Damaged, "{name}");
    }
}

#[test]
fn a_damaged_block_of_a_7z_costs_only_its_entries() {
    let mut bytes = fixture("loose.7z");
    let at = bytes.windows(6).position(|text| text == b"rudder").unwrap();
    bytes[at] = b'p';
    let archive = read("a.7z", bytes);
    assert_eq!(archive.member("notes/böat.txt").codes(), [Code::Damaged]);
    assert_eq!(archive.member("trip.txt").texts(), ["Bring a lantern."]);
}

#[test]
fn a_locked_7z_is_one_problem_until_it_has_its_password() {
    for name in ["locked.7z", "locked-names.7z"] {
        assert_eq!(read(name, fixture(name)).refusal(), Code::Password, "{name}");
        assert_eq!(read_with(name, fixture(name), &with_password("barley")).refusal(), Code::Password, "{name}");
        read_with(name, fixture(name), &with_password("open sesame")).member("trip.txt").part_with("lantern");
    }
}

#[test]
fn a_tar_is_damaged_wherever_it_is_cut_before_its_end() {
    let whole = tar(&[("a.txt", "The first letter."), ("b.txt", "The second letter.")]);
    for length in [1024, 1100, 1536, 2048] {
        for (name, bytes) in [("a.tar", whole[..length].to_vec()), ("a.tgz", gzip(&whole[..length]))] {
            let outcome = read(name, bytes);
            assert_eq!(outcome.member("a.txt").texts(), ["The first letter."]);
            assert_eq!(outcome.failure.map(|problem| problem.code), Some(Code::Damaged), "{name} cut at {length}");
        }
    }
    assert_eq!(read("a.tar", &whole[..2560]).failure, None);
}
