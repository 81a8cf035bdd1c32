//! A library in a folder that is synced between computers does without a write-ahead log.

use std::fs;
use std::path::Path;

use kindred_tests::answers::{assert_holds, text};
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::{Kindred, eventually};
use rusqlite::Connection;

fn journal_mode(library: &Path) -> String {
    Connection::open(library).unwrap().pragma_query_value(None, "journal_mode", |row| row.get(0)).unwrap()
}

/// With a library that was made elsewhere.
fn in_dropbox() -> Kindred {
    let mut kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.add();
    fs::rename(kindred.path("library"), kindred.path("Dropbox")).unwrap();
    kindred.set_env("KINDRED_LIBRARY", kindred.path("Dropbox/library.db"));
    kindred
}

#[test]
fn a_synced_folder_gets_a_rollback_journal_and_one_beside_it_or_of_a_like_name_does_not() {
    let kindred = Kindred::without_model();
    for marker in ["shared/.stfolder/marker", "renamed/.dropbox", "home/Dropbox/notes.txt", "home/.dropbox/info.json"] {
        kindred.write(kindred.path(marker), "");
    }
    for (folder, mode) in [
        ("Dropbox (Acme)/work", "delete"),
        ("OneDrive - Acme", "delete"),
        ("Library/CloudStorage/GoogleDrive-ines", "delete"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "delete"),
        ("shared/deep", "delete"),
        ("renamed", "delete"),
        ("home", "wal"),
        ("Dropbox lawsuit", "wal"),
    ] {
        let library = format!("{folder}/library.db");
        let run = kindred.run(&["--json", "status", "--library", &library]);
        assert!(run.json()["library_warning"].is_null() && run.stderr.is_empty(), "{run:?}");
        assert_eq!(journal_mode(&kindred.path(library)), mode, "{folder}");
    }
}

#[test]
fn a_library_changes_its_journal_when_it_moves_and_is_warned_of_only_while_it_cannot() {
    let mut kindred = in_dropbox();
    let other_program = Connection::open(kindred.path("Dropbox/library.db")).unwrap();
    other_program.execute_batch("SELECT * FROM sources").unwrap();
    assert_holds(text(&kindred.status()["library_warning"]), "Dropbox");
    drop(other_program);
    assert!(kindred.status()["library_warning"].is_null());
    assert_eq!(journal_mode(&kindred.path("Dropbox/library.db")), "delete");

    fs::rename(kindred.path("Dropbox"), kindred.path("library")).unwrap();
    kindred.set_env("KINDRED_LIBRARY", kindred.library());
    assert_eq!(kindred.matching("queen"), ["bees.txt"]);
    assert_eq!(journal_mode(&kindred.library()), "wal");
}

#[test]
fn programs_work_side_by_side_on_a_library_with_a_rollback_journal() {
    let kindred = in_dropbox();
    let _watch = kindred.start(&["watch"]);
    kindred.write_filler("town", 40);
    kindred.write("soup.md", SOUP);
    eventually("the new file", || kindred.matching("leeks"), |found| found == &["soup.md"]);
    kindred.run(&["exclude", "documents/town"]);
    kindred.run(&["backup", "copy.db"]);
    assert_eq!(kindred.json(&["status", "--library", "copy.db"])["documents"], 2);
    kindred.check();
}

#[test]
fn half_a_commit_is_rolled_back() {
    let mut kindred = in_dropbox();
    kindred.status();
    // With so small a cache, the changes reach the file before the commit.
    let writer = Connection::open(kindred.path("Dropbox/library.db")).unwrap();
    let half =
        "PRAGMA cache_size = 1; BEGIN; DELETE FROM files; INSERT INTO settings VALUES ('big', hex(zeroblob(500000)))";
    writer.execute_batch(half).unwrap();
    for name in ["library.db", "library.db-journal"] {
        kindred.write(kindred.path("OneDrive").join(name), fs::read(kindred.path("Dropbox").join(name)).unwrap());
    }
    kindred.set_env("KINDRED_LIBRARY", kindred.path("OneDrive/library.db"));
    assert_eq!(kindred.matching("queen"), ["bees.txt"]);
    assert!(!kindred.path("OneDrive/library.db-journal").exists());
    kindred.check();
}
