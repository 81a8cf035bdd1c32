//! Removing a source leaves nothing of it, and nobody else can read what is there.

use std::fs;

use kindred_tests::texts::{BEES, prose};
use kindred_tests::{Kindred, until};

/// No other word starts like these, so the word index stores all but their first letters as they are.
const SECRETS: [&str; 3] = ["xylocarpquill", "zymurgynotebook", "jacarandafolder"];

fn with_secrets() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write(kindred.path("kept/bees.txt"), BEES);
    let [word, name, folder] = SECRETS;
    kindred.write(
        format!("{folder}/{name}.md"),
        format!("# On {word}\n\nThe {word} lies in the attic.\n\n{}", prose(0..9)),
    );
    kindred.run(&["add", "documents", "kept"]);
    assert_eq!(traces(&kindred), SECRETS);
    kindred
}

fn traces(kindred: &Kindred) -> Vec<&'static str> {
    SECRETS.into_iter().filter(|secret| kindred.library_holds(&secret[2..])).collect()
}

#[test]
fn no_word_or_name_of_a_removed_source_is_left() {
    let kindred = with_secrets();
    kindred.run(&["remove", "documents"]);
    assert_eq!(traces(&kindred), [""; 0]);
    assert_eq!(kindred.matching("queen"), ["kept/bees.txt"]);
    kindred.check();
}

#[test]
fn nothing_is_left_of_earlier_versions_or_in_the_log_that_another_program_keeps_open() {
    let kindred = with_secrets();
    let _watch = kindred.start(&["watch"]);
    fs::remove_dir_all(kindred.document(SECRETS[2])).unwrap();
    kindred.write("other.txt", "A heron stood in the reeds.");
    until("the change", || kindred.matching("heron attic") == ["other.txt"] && kindred.status()["pending"] == 0);
    kindred.run(&["remove", "documents"]);
    assert_eq!(traces(&kindred), [""; 0]);
}

#[test]
fn no_word_of_an_excluded_folder_is_left() {
    let kindred = with_secrets();
    kindred.run(&["exclude", &format!("documents/{}", SECRETS[2])]);
    // The exclusion itself names the folder.
    assert_eq!(traces(&kindred), [SECRETS[2]]);
}

#[test]
fn a_sync_leaves_no_word_of_a_file_that_was_deleted_or_of_a_passage_that_was_cut() {
    let kindred = with_secrets();
    let [_, name, folder] = SECRETS;
    kindred.write(format!("{folder}/{name}.md"), prose(0..9));
    kindred.sync();
    assert_eq!(traces(&kindred), [name, folder]);
    kindred.write("other.txt", "A heron stood in the reeds.");
    fs::remove_dir_all(kindred.document(folder)).unwrap();
    kindred.sync();
    assert_eq!(traces(&kindred), [""; 0]);
    kindred.check();
}

#[test]
fn a_running_kindred_loses_the_words_of_a_deleted_file_when_it_is_idle() {
    let kindred = with_secrets();
    kindred.write("other.txt", "A heron stood in the reeds.");
    let _watch = kindred.start(&["watch"]);
    fs::remove_dir_all(kindred.document(SECRETS[2])).unwrap();
    until("the words to go", || traces(&kindred).is_empty());
}

#[test]
fn the_file_that_a_rebuild_set_aside_goes_with_the_next_text_that_leaves() {
    let removals: [fn(&Kindred); 2] = [
        |kindred| _ = kindred.run(&["remove", "documents"]),
        |kindred| {
            kindred.write("other.txt", "A heron stood in the reeds.");
            fs::remove_dir_all(kindred.document(SECRETS[2])).unwrap();
            kindred.sync();
        },
    ];
    for remove in removals {
        let kindred = with_secrets();
        rusqlite::Connection::open(kindred.library()).unwrap().execute("UPDATE contents SET files = 7", []).unwrap();
        kindred.run(&["rebuild"]);
        let own = kindred.write(kindred.path("library/library.db.damaged-1.txt"), "What went wrong");
        assert!(kindred.path("library/library.db.damaged-1").exists());
        remove(&kindred);
        assert_eq!(traces(&kindred), [""; 0]);
        assert!(own.exists());
    }
}

#[test]
fn a_damaged_file_that_may_hold_the_users_work_is_never_deleted() {
    let kindred = with_secrets();
    let old = kindred.write(kindred.path("library/library.db.damaged-1"), "An earlier library");
    kindred.write("other.txt", "A heron stood in the reeds.");
    fs::remove_dir_all(kindred.document(SECRETS[2])).unwrap();
    kindred.sync();
    assert!(old.exists());
    assert!(kindred.run(&["remove", "kept"]).stderr.contains("library.db.damaged-1 still has the text"));
    assert!(old.exists());
}

#[test]
fn a_damaged_file_stays_if_a_row_of_the_users_work_was_unfit() {
    let kindred = with_secrets();
    let damage = "PRAGMA foreign_keys = OFF; INSERT INTO corrected_fields VALUES (7, 'title', '[]')";
    rusqlite::Connection::open(kindred.library()).unwrap().execute_batch(damage).unwrap();
    assert!(kindred.run(&["rebuild"]).stderr.contains("until you delete it"));
    kindred.run(&["remove", "documents"]);
    assert!(kindred.path("library/library.db.damaged-1").exists());
}

#[test]
fn the_space_comes_back() {
    let kindred = with_secrets();
    let size = || kindred.library_files().iter().map(|file| fs::metadata(file).unwrap().len()).sum::<u64>();
    let before = size();
    kindred.write(kindred.path("large/book.txt"), prose(100..2600));
    kindred.run(&["add", "large"]);
    let grown = size() - before;
    kindred.run(&["remove", "large"]);
    assert!(size() < before + grown / 10, "{before} bytes grew by {grown}, and {} are left", size());
    kindred.check();
}

#[test]
#[cfg(unix)]
fn only_its_owner_can_read_the_library_and_its_backup() {
    use std::os::unix::fs::PermissionsExt;

    let kindred = Kindred::with_minilm();
    kindred.write("bees.txt", BEES);
    kindred.shell(r#"umask 000; "$0" add documents && "$0" backup library/copy.db"#).ok();
    let watch = kindred.start(&["watch"]);
    until("the library to be open", || watch.stderr().contains("Following"));
    assert!(kindred.path("library/library.db-wal").exists());
    for path in kindred.library_files().into_iter().chain([kindred.path("library")]) {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
}
