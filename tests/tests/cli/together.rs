//! Several programs on one library at once, and one that keeps following the disk.

use std::fs;

use kindred_tests::answers::{Report, assert_holds};
use kindred_tests::texts::{BEES, BICYCLE, COMET, SOUP};
use kindred_tests::{Kindred, Signal, eventually, until};

#[track_caller]
fn wait_for_matches(kindred: &Kindred, query: &str, names: &[&str]) {
    eventually(&format!("{names:?}"), || kindred.matching(query), |found| found == names);
}

#[test]
fn watch_catches_up_and_then_follows_every_kind_of_change() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.add();
    kindred.write("soup.md", SOUP);
    let mut watch = kindred.start(&["watch"]);
    wait_for_matches(&kindred, "leeks", &["soup.md"]);

    kindred.write("new/deep/comet.txt", COMET);
    wait_for_matches(&kindred, "telescope", &["new/deep/comet.txt"]);

    // As an editor saves, and a file manager moves and deletes.
    fs::rename(kindred.write(".bees.txt.swp", BICYCLE), kindred.document("bees.txt")).unwrap();
    fs::rename(kindred.document("new"), kindred.document("old")).unwrap();
    fs::remove_file(kindred.document("soup.md")).unwrap();
    wait_for_matches(&kindred, "derailleur telescope leeks -queen", &["bees.txt", "old/deep/comet.txt"]);

    kindred.write("heron.txt", "A heron stood in the reeds.");
    wait_for_matches(&kindred, "heron", &["heron.txt"]);
    kindred.write(".gitignore", "heron.txt\n");
    kindred.write(".git/HEAD", "");
    wait_for_matches(&kindred, "heron", &[]);

    until("all vectors", || kindred.status()["pending"] == 0);
    watch.signal(Signal::Interrupt);
    let ended = watch.wait();
    if cfg!(unix) {
        assert_holds(&ended.ok().stdout, "Stopped");
    }
    assert_eq!(kindred.sync(), Report { unchanged: 2, ..Report::default() });
}

#[test]
fn watch_follows_a_folder_to_its_new_name() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.add();
    kindred.write("new/deep/comet.txt", COMET);
    let _watch = kindred.start(&["watch"]);
    wait_for_matches(&kindred, "telescope", &["new/deep/comet.txt"]);
    fs::rename(kindred.document("new"), kindred.document("old")).unwrap();
    wait_for_matches(&kindred, "telescope", &["old/deep/comet.txt"]);
    kindred.write("old/deep/soup.md", SOUP);
    wait_for_matches(&kindred, "leeks", &["old/deep/soup.md"]);
}

#[test]
fn watch_follows_a_source_that_another_program_adds() {
    let kindred = Kindred::with_tiny_model();
    let watch = kindred.start(&["watch"]);
    until("watch to start", || watch.stderr().contains("Following"));
    kindred.write("bees.txt", BEES);
    kindred.add();
    kindred.write("soup.md", SOUP);
    wait_for_matches(&kindred, "queen leeks", &["bees.txt", "soup.md"]);
}

#[test]
fn watch_sees_a_drive_go_and_come_back() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.add();
    kindred.write("comet.txt", COMET);
    let watch = kindred.start(&["watch"]);
    wait_for_matches(&kindred, "telescope", &["comet.txt"]);
    fs::rename(kindred.path("documents"), kindred.path("unplugged")).unwrap();
    until("the source to be offline", || watch.stderr().contains("is offline"));

    kindred.write(kindred.path("unplugged/soup.md"), SOUP);
    fs::rename(kindred.path("unplugged"), kindred.path("documents")).unwrap();
    wait_for_matches(&kindred, "queen leeks", &["bees.txt", "soup.md"]);
}

#[test]
fn writers_that_start_together_on_a_new_library_share_the_work() {
    let kindred = Kindred::with_minilm();
    kindred.write_filler("town", 30);
    kindred.write("garden/bees.txt", BEES);
    let writers = ["documents", "documents", "documents/garden"].map(|path| kindred.start(&["--json", "add", path]));
    let embedded: u64 = writers.map(|writer| Report::from(writer.wait().ok().json()).embedded).iter().sum();
    let status = kindred.status();
    assert!(status["documents"] == 31 && status["pending"] == 0, "{status}");
    assert_eq!(status["passages"], embedded);
    kindred.check();
}

#[test]
fn a_source_is_removed_while_another_program_indexes_it() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_filler("town", 1500);
    let add = kindred.start(&["add", "documents"]);
    until("the first documents", || kindred.status()["documents"] != 0);
    kindred.run(&["remove", "documents"]);
    add.wait().ok();
    assert_eq!(kindred.status()["passages"], 0);
    assert!(!kindred.library_holds("copper lanterns"));
    kindred.check();
}
