//! `backup` writes a whole library, and overwrites nothing.

use kindred_tests::answers::assert_holds;
use kindred_tests::texts::ASKS_SOUP;
use kindred_tests::{Job, Kindred, Signal};

#[test]
fn a_backup_made_during_indexing_is_a_sound_library_that_finishes_the_work() {
    let mut kindred = Kindred::with_notes();
    kindred.write_filler("town", 30);
    let mut sync = kindred.start(&["sync"]);
    sync.next_worker(Job::Embedding, &[]).signal(Signal::Stop);
    kindred.run(&["backup", "copy.db"]);
    sync.kill();

    kindred.set_env("KINDRED_LIBRARY", kindred.path("copy.db"));
    kindred.check();
    assert_eq!(kindred.found(ASKS_SOUP, &["--mode", "meaning"])[0], "soup.md");
    assert!(kindred.sync().embedded > 0);
    assert_eq!(kindred.status()["documents"], 35);
}

#[test]
fn a_backup_never_replaces_a_file() {
    let kindred = Kindred::without_model();
    kindred.fails(&["backup", "copy.db"], "not-found");
    kindred.status();
    let precious = kindred.write(kindred.path("thesis.txt"), "Chapter one");
    for name in ["thesis.txt", "library/library.db"] {
        assert_holds(&kindred.fails(&["backup", name], "io"), "exists already");
    }
    assert_eq!(std::fs::read_to_string(precious).unwrap(), "Chapter one");
    kindred.check();
}

#[test]
#[cfg(unix)]
fn a_backup_that_cannot_be_finished_leaves_no_file() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_filler("town", 30);
    kindred.add();
    let cut = kindred.shell(r#"trap '' XFSZ; ulimit -f 128; "$0" backup copies/copy.db"#);
    assert_eq!(cut.status, Some(1), "{cut:?}");
    assert_eq!(std::fs::read_dir(kindred.path("copies")).unwrap().count(), 0);
    // Without the trap, the system kills it in the middle.
    kindred.shell(r#"ulimit -c 0; ulimit -f 128; "$0" backup copies/copy.db"#);
    assert!(!kindred.path("copies/copy.db").exists());
}
