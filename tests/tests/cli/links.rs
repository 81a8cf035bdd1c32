//! Symbolic links and pipes.

use std::os::unix::fs::symlink;

use kindred_tests::answers::{assert_holds, text};
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::{Kindred, Running, places};

#[test]
fn links_are_not_followed_and_pipes_are_not_opened() {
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

    assert_eq!(kindred.add().indexed, 1);
    assert_eq!(kindred.matching("queen leeks"), ["bees.txt"]);
    assert_eq!(kindred.problems(), ["itself: unreadable"]);
    assert_eq!(text(&kindred.json(&["status", "documents/pipe.txt"])["rule"]), "pipes, sockets and devices");
    for (path, rule) in [("again.txt", "lead back"), ("linked", "lead out"), ("linked/soup.md", "lead out")] {
        assert_holds(text(&kindred.json(&["status", &format!("documents/{path}")])["rule"]), rule);
    }

    kindred.run(&["add", "documents/linked"]);
    assert_eq!(kindred.found("leeks", &["--in", "documents/linked"]), ["elsewhere/soup.md"]);
    assert_holds(text(&kindred.json(&["status", "documents/linked"])["rule"]), "lead back");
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
fn a_folder_that_becomes_a_link_loses_its_text_even_if_nothing_is_behind_it() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("note.txt", "A note.");
    kindred.write("linked/soup.md", SOUP);
    kindred.add();
    std::fs::remove_dir_all(kindred.document("linked")).unwrap();
    symlink("../unplugged", kindred.document("linked")).unwrap();
    assert_eq!(kindred.sync().removed, 1);
    assert!(kindred.matching("leeks").is_empty());
}

#[test]
fn a_link_into_a_hidden_folder_of_the_source_is_followed_only_for_git_annex() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(".private/bees.txt", BEES);
    kindred.write(".git/annex/objects/1a/soup.md", SOUP);
    symlink(".private", kindred.document("shortcut")).unwrap();
    symlink(".git/annex/objects/1a/soup.md", kindred.document("soup.md")).unwrap();
    kindred.add();
    assert_eq!(kindred.matching("queen leeks"), ["soup.md"]);
}

#[test]
fn kindred_started_by_a_link_finds_its_libraries() {
    let kindred = Kindred::without_model();
    kindred.write("lease.pdf", places::fixture("lease.pdf"));
    symlink(places::program("kindred"), kindred.path("home/k")).unwrap();
    let read = Running::start(kindred.program(kindred.path("home/k")).args(["read", "documents/lease.pdf"]), b"");
    assert!(read.wait().ok().stdout.contains("sixty days"));
}
