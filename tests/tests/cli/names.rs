//! Any name that Linux allows.

// Other systems' disks refuse these names, or take two of them for one.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use kindred_tests::Kindred;
use kindred_tests::answers::Report;
use kindred_tests::texts::{BEES, SOUP};

#[test]
fn odd_names_are_indexed_found_and_left_alone() {
    let (kindred, long) = (Kindred::with_tiny_model(), format!("{}.txt", "n".repeat(250)));
    let mut names = [
        "Notes.txt",
        "notes.txt",
        "-rf.txt",
        "100% #1 & co?.txt",
        "it's \"quoted\".txt",
        "two\nlines.txt",
        "back\\slash.txt",
        "caf\u{E9}.txt",
        "cafe\u{301}.txt",
        "🐝/מכתב 東京.txt",
        " spaces .txt",
        "README",
        &long,
    ];
    for (name, number) in names.iter().zip(1..) {
        kindred.write(name, format!("Heron number {number} stood in the reeds."));
    }
    assert_eq!(kindred.add(), Report { indexed: 13, embedded: 13, ..Report::default() });
    names.sort();
    assert_eq!(kindred.matching("heron"), names);
    assert_eq!(kindred.sync(), Report { unchanged: 13, ..Report::default() });
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    let kindred = Kindred::with_tiny_model();
    let [first, second] = [b"caf\xE9.txt", b"caf\xE8.txt"].map(|name| OsStr::from_bytes(name));
    kindred.write(first, BEES);
    kindred.write(second, SOUP);
    assert_eq!(kindred.add().indexed, 2);
    assert_eq!(kindred.sync().unchanged, 2);
    fs::remove_file(kindred.document(first)).unwrap();
    assert_eq!(kindred.sync().removed, 1);
    assert_eq!(kindred.matching("queen leeks"), ["caf\u{FFFD}.txt"]);
}

#[test]
fn similar_and_compare_take_a_name_that_is_not_utf8() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(OsStr::from_bytes(b"caf\xE9.txt"), BEES);
    kindred.write("soup.md", SOUP);
    kindred.add();
    assert_eq!(kindred.names(&kindred.shell(r#""$0" --json similar documents/caf*"#).ok().json()), ["soup.md"]);
    assert_eq!(
        kindred.shell(r#""$0" --json compare documents/caf* documents/caf*"#).ok().json()["pairs"][0]["a"],
        BEES
    );
}
