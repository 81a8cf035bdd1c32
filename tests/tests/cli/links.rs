//! Symbolic links and pipes.

use std::os::unix::fs::symlink;

use kindred_tests::answers::text;
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::{Kindred, Running, places};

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

#[test]
fn a_link_into_a_hidden_folder_of_the_source_is_followed() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(".storage/cloud/bees.txt", BEES);
    symlink(".storage/cloud", kindred.document("Cloud")).unwrap();
    kindred.add();
    assert_eq!(kindred.matching("queen"), ["Cloud/bees.txt"]);
}

#[test]
fn kindred_started_by_a_link_finds_its_libraries() {
    let kindred = Kindred::without_model();
    kindred.write("lease.pdf", places::fixture("lease.pdf"));
    symlink(places::program("kindred"), kindred.path("home/k")).unwrap();
    let read = Running::start(kindred.program(kindred.path("home/k")).args(["read", "documents/lease.pdf"]), b"");
    assert!(read.wait().ok().stdout.contains("sixty days"));
}
