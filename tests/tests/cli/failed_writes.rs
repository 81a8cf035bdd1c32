//! The disk fills up at one point after another. The library stays sound, and the work resumes.

use std::fs;

use kindred_tests::answers::assert_holds;
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::contents::Contents;
use kindred_tests::texts::prose;
use kindred_tests::{Kindred, Run};

/// Runs a command that can write no file past this size.
pub fn with_room(kindred: &Kindred, kib: u64, args: &str) -> Run {
    kindred.shell(&format!(r#"trap '' XFSZ; ulimit -f {}; exec "$0" --json {args}"#, kib * 2))
}

/// Runs a command on the present library again and again, each time with more room, until it has enough. After each
/// failure, `recover` finishes the work and checks its outcome.
fn fail_at_every_point(kindred: &Kindred, args: &str, recover: impl Fn()) {
    let before = fs::read(kindred.library()).unwrap_or_default();
    for (kib, failures) in std::iter::successors(Some(4), |kib| Some(kib * 4 / 3 + 12)).zip(0..) {
        fs::remove_dir_all(kindred.path("library")).unwrap();
        kindred.write(kindred.library(), &before);
        let run = with_room(kindred, kib, args);
        println!("with {kib} KiB: {run:?}");
        if run.status == Some(0) {
            assert!(failures >= 6, "only {failures} points were tried");
            return recover();
        }
        assert_holds(&run.failed_with("disk-full"), "Free some space");
        kindred.check();
        recover();
        kindred.check();
    }
}

fn with_books() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    for book in 0..20 {
        kindred.write(format!("{book}.txt"), prose(book * 8..book * 8 + 8));
    }
    kindred
}

#[test]
fn creating_and_filling_a_library() {
    let kindred = with_books();
    let fresh = Contents::of_fresh_library(&kindred);
    fs::remove_file(kindred.library()).unwrap();
    fail_at_every_point(&kindred, "add documents --model ./tiny", || {
        kindred.run(&["add", "documents", "--model", "./tiny"]);
        Contents::of(&kindred).assert_equal(&fresh);
    });
}

#[test]
fn syncing_edits_moves_and_deletions() {
    let kindred = with_books();
    kindred.add();
    for book in 0..5 {
        kindred
            .write(format!("{book}.txt"), prose(book * 8 + 4..book * 8 + 12) + &prose(900 + book * 9..909 + book * 9));
        fs::rename(kindred.document(format!("{}.txt", book + 5)), kindred.document(format!("moved-{book}.txt")))
            .unwrap();
        fs::remove_file(kindred.document(format!("{}.txt", book + 10))).unwrap();
    }
    let fresh = Contents::of_fresh_library(&kindred);
    fail_at_every_point(&kindred, "sync", || {
        kindred.sync();
        Contents::of(&kindred).assert_equal(&fresh);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn watching_goes_on_by_itself_once_there_is_room() {
    use kindred_tests::places::program;
    use kindred_tests::{Running, eventually, until};

    let kindred = with_books();
    kindred.add();
    let script = r#"trap '' XFSZ; echo $$; exec "$0" watch"#;
    let watch = Running::start(kindred.program("sh").args(["-c", script]).arg(program("kindred")), b"");
    let id = eventually("the id", || watch.stdout(), |id| id.ends_with('\n'));
    let allow = |bytes: &str| kindred.shell(&format!("prlimit --pid {} --fsize={bytes}:", id.trim())).ok();
    let is_current = |documents: u64| {
        let status = kindred.status();
        status["documents"] == documents && status["pending"] == 0
    };
    kindred.write("first.txt", prose(400..408));
    until("the first book", || is_current(21));

    allow("4096");
    kindred.write("second.txt", prose(500..508));
    until("the disk to be full", || watch.stderr().contains("Free some space"));
    allow("unlimited");
    until("the second book", || is_current(22));
    Contents::of(&kindred).assert_equal(&Contents::of_fresh_library(&kindred));
}

#[test]
fn switching_the_model() {
    let kindred = with_books();
    let passages = kindred.add().embedded;
    TinyBert::new(Family::Bert, 2).save(&kindred.path("next"));
    kindred.run(&["model", "get", "./next"]);
    fail_at_every_point(&kindred, "model use ./next", || {
        assert_eq!(kindred.found("harbour", &["--mode", "meaning"]).len(), 10);
        kindred.run(&["model", "use", "./next"]);
        let status = kindred.status();
        assert!(status["model"] == "next" && status["passages"] == passages && status["pending"] == 0, "{status}");
    });
}

#[test]
fn forgetting_a_source() {
    let kindred = with_books();
    kindred.add();
    fail_at_every_point(&kindred, "remove documents", || {
        let removal_was_committed = kindred.status()["documents"] == 0;
        kindred.run(if removal_was_committed { &["sync"] } else { &["remove", "documents"] });
        assert!(!kindred.library_holds("lantern"));
    });
}

#[test]
fn a_backup_or_an_import_that_fails_leaves_no_file() {
    let kindred = with_books();
    kindred.add();
    with_room(&kindred, 64, "backup copy.db").failed_with("disk-full");
    assert!(!kindred.path("copy.db").exists());

    TinyBert::new(Family::Bert, 2).save(&kindred.path("next"));
    assert_eq!(with_room(&kindred, 8, "model get ./next").status, Some(1));
    assert_eq!(kindred.lines(&["embed", "--model", "./next"], &["owl"])[0]["tokens"], 5);
}
