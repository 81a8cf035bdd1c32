//! Any name that the file system allows, and anything that it keeps under one.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use kindred_tests::Kindred;
use kindred_tests::answers::{Report, text};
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
fn a_folder_is_not_mistaken_for_one_whose_name_starts_the_same() {
    let kindred = Kindred::with_tiny_model();
    for folder in ["a_b", "a_b c", "a_b2", "axb"] {
        kindred.write(format!("{folder}/note.txt"), format!("A heron in {folder}."));
        kindred.run(&["add", &format!("documents/{folder}")]);
    }
    assert_eq!(kindred.found("heron", &["--in", "documents/a_b"]), ["a_b/note.txt"]);
    assert_eq!(kindred.matching("heron in:a_b"), ["a_b/note.txt"]);
    kindred.run(&["remove", "documents/a_b"]);
    assert_eq!(kindred.matching("heron"), ["a_b c/note.txt", "a_b2/note.txt", "axb/note.txt"]);
}

#[test]
fn links_are_followed_once_and_pipes_are_not_opened() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write(kindred.path("elsewhere/soup.md"), SOUP);
    for (target, link) in [
        (".", "documents/loop"),
        ("..", "documents/up"),
        ("bees.txt", "documents/again.txt"),
        ("itself", "documents/itself"),
        ("../elsewhere", "documents/linked"),
        (".", "elsewhere/loop"),
    ] {
        symlink(target, kindred.path(link)).unwrap();
    }
    kindred.shell("mkfifo documents/pipe.txt").ok();

    assert_eq!(kindred.add().indexed, 2);
    assert_eq!(kindred.matching("queen leeks"), ["bees.txt", "linked/soup.md"]);
    assert_eq!(kindred.problems(), ["itself: unreadable"]);
    assert_eq!(text(&kindred.json(&["status", "documents/pipe.txt"])["rule"]), "pipes, sockets and devices");
    assert_eq!(kindred.json(&["status", "documents/linked/soup.md"])["searchable"], true);
    assert_eq!(kindred.found("leeks", &["--in", "documents/linked"]), ["linked/soup.md"]);
}

#[test]
fn reading_a_pipe_is_refused_and_does_not_hang() {
    let kindred = Kindred::without_model();
    kindred.shell("mkfifo pipe.txt").ok();
    for path in ["pipe.txt", "documents"] {
        let run = kindred.feed(&["read", path], "");
        assert!(run.status == Some(1) && run.stderr.contains(path), "{run:?}");
    }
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

#[test]
fn a_source_inside_a_linked_folder_leaves_the_rest_of_it_searched() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("note.txt", "A note.");
    kindred.write(kindred.path("elsewhere/bees.txt"), BEES);
    kindred.write(kindred.path("elsewhere/soup.md"), SOUP);
    symlink("../elsewhere", kindred.document("linked")).unwrap();
    kindred.run(&["add", "documents", "elsewhere/bees.txt"]);
    assert_eq!(kindred.sync().removed, 0);
    assert_eq!(kindred.matching("leeks"), ["linked/soup.md"]);
}
