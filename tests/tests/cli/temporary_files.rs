//! No copy of a document is left in the temporary folder, however Kindred ends.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use kindred_tests::containers::write_slow_zip;
use kindred_tests::texts::BEES;
use kindred_tests::{Job, Kindred, Running, Signal, until};

fn temporary_files(kindred: &Kindred) -> Vec<PathBuf> {
    fs::read_dir(kindred.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Zotero's log is a pipe, so copying stops after the database itself.
fn caught_copying_zotero(kindred: &Kindred) -> Running {
    let zotero = rusqlite::Connection::open(kindred.document("zotero.sqlite")).unwrap();
    zotero.execute_batch(include_str!("../zotero.sql")).unwrap();
    drop(zotero);
    kindred.shell("mkfifo documents/zotero.sqlite-wal").ok();
    let add = kindred.start(&["add", "documents"]);
    until("the copy", || temporary_files(kindred).iter().any(|folder| folder.join("zotero.sqlite").exists()));
    add
}

#[test]
fn the_copy_of_zoteros_database_is_private_and_goes_when_kindred_is_interrupted() {
    for signal in [Signal::Interrupt, Signal::Terminate] {
        let kindred = Kindred::with_tiny_model();
        let mut add = caught_copying_zotero(&kindred);
        assert_eq!(fs::metadata(&temporary_files(&kindred)[0]).unwrap().permissions().mode() & 0o077, 0);
        add.signal(signal);
        assert_eq!(add.wait().status, None, "it must end by the signal");
        assert!(temporary_files(&kindred).is_empty());
    }
}

#[test]
fn what_a_killed_kindred_left_goes_at_the_next_sync() {
    let kindred = Kindred::with_tiny_model();
    caught_copying_zotero(&kindred).kill();
    fs::remove_file(kindred.document("zotero.sqlite-wal")).unwrap();
    kindred.sync();
    assert!(temporary_files(&kindred).is_empty());
}

#[test]
fn a_reader_that_gets_ctrl_c_with_its_parent_deletes_what_it_unpacked() {
    let kindred = Kindred::with_tiny_model();
    write_slow_zip(&kindred.document("slow.zip"), "bees.txt", BEES);
    let mut add = kindred.start(&["add", "documents"]);
    let reader = add.next_worker(Job::Reading, &[]);
    until("the reader to be at work", || reader.is_lowered_for(Job::Reading));
    add.signal(Signal::Stop);
    assert!(!temporary_files(&kindred).is_empty());
    reader.signal(Signal::Interrupt);
    add.signal(Signal::Interrupt);
    add.signal(Signal::Continue);
    until("its folder to go", || temporary_files(&kindred).is_empty());
}
