//! Sources that overlap, and sources that move.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list};
use kindred_tests::texts::{BEES, SOUP};

fn with_a_garden() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write("soup.md", SOUP);
    kindred.write("garden/bees.txt", BEES);
    kindred
}

fn sources(kindred: &Kindred) -> Vec<String> {
    list(&kindred.status()["sources"]).iter().map(|source| kindred.name(&source["path"])).collect()
}

#[test]
fn overlapping_sources_index_a_file_once_in_any_order() {
    let paths = ["documents", "documents/garden", "documents/garden/bees.txt"];
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let kindred = with_a_garden();
        let embedded: u64 = order.iter().map(|&at| kindred.report(&["add", paths[at]]).embedded).sum();
        assert_eq!((embedded, kindred.sync().unchanged), (2, 2), "{order:?}");
        let results = kindred.search("queen", &["--mode", "words"]);
        assert_eq!(kindred.names(&results), ["garden/bees.txt"]);
        assert!(list(&results["results"][0]["copies"]).is_empty());
    }
}

#[test]
#[cfg(unix)]
fn every_spelling_of_a_folder_is_one_source() {
    let kindred = with_a_garden();
    std::os::unix::fs::symlink("documents", kindred.path("shortcut")).unwrap();
    kindred.run(&["add", "documents/", "./documents/garden/..", "shortcut"]);
    assert_eq!(sources(&kindred), ["documents"]);
    assert_eq!(kindred.report(&["remove", "shortcut", "documents"]).removed, 2);
}

#[test]
fn removing_the_outer_source_keeps_the_inner() {
    let kindred = with_a_garden();
    kindred.run(&["add", "documents", "documents/garden"]);
    kindred.run(&["remove", "documents"]);
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.matching("queen leeks"), ["garden/bees.txt"]);
}

#[test]
fn an_inner_source_that_is_removed_stays_away_until_it_is_added_again() {
    let kindred = with_a_garden();
    kindred.run(&["add", "documents", "documents/garden"]);
    kindred.run(&["remove", "documents/garden"]);
    kindred.sync();
    assert_eq!(kindred.matching("queen leeks"), ["soup.md"]);
    kindred.run(&["add", "documents/garden"]);
    kindred.sync();
    assert_eq!(kindred.matching("queen leeks"), ["garden/bees.txt", "soup.md"]);
    assert_eq!(kindred.status()["left_out"], 0);
}

#[test]
fn what_was_removed_or_excluded_by_path_stays_out_under_new_patterns_and_a_new_source() {
    let kindred = with_a_garden();
    kindred.write("garden/diary/june.txt", "A heron stood in the reeds.");
    kindred.run(&["add", "documents", "documents/garden/diary"]);
    kindred.run(&["remove", "documents/garden/diary"]);
    kindred.run(&["exclude", "documents/soup.md"]);
    let replaced = kindred.run(&["exclude", "documents", "--patterns", "*.log", "!diary"]);
    assert_holds(&replaced.stderr, "/garden/diary");
    kindred.run(&["add", "documents/garden"]);
    assert_eq!(kindred.matching("queen leeks heron"), ["garden/bees.txt"]);

    kindred.fails(&["exclude", "documents/garden/bees.txt", "--undo"], "not-found");
    for path in ["documents/soup.md", "documents/garden/diary"] {
        kindred.run(&["exclude", path, "--undo"]);
    }
    assert_eq!(kindred.matching("leeks heron"), ["garden/diary/june.txt", "soup.md"]);
}

#[test]
fn removing_a_part_of_a_source_points_to_exclude() {
    let kindred = with_a_garden();
    kindred.add();
    assert_holds(&kindred.fails(&["remove", "documents/garden"], "not-found"), "kindred exclude");
    assert_eq!(kindred.status()["documents"], 2);
}

#[test]
fn a_source_that_has_moved_is_relocated_without_embedding() {
    let kindred = with_a_garden();
    kindred.run(&["add", "documents", "documents/garden"]);
    fs::rename(kindred.path("documents"), kindred.path("archive")).unwrap();
    kindred.sync();
    kindred.fails(&["relocate", "documents", "archive/soup.md"], "usage");

    let report = kindred.report(&["relocate", "documents", "archive"]);
    assert_eq!((report.embedded, report.removed, report.problems), (0, 0, 0));
    assert_eq!(sources(&kindred), ["archive", "archive/garden"]);
    assert_eq!(kindred.matching("queen leeks"), ["archive/garden/bees.txt", "archive/soup.md"]);
    kindred.check();
}

#[test]
fn a_source_is_relocated_into_a_folder_of_another() {
    let kindred = with_a_garden();
    kindred.write(kindred.path("loose/heron.txt"), "A heron stood in the reeds.");
    kindred.run(&["add", "documents", "loose"]);
    fs::rename(kindred.path("loose"), kindred.document("birds")).unwrap();
    kindred.sync();
    assert_eq!(kindred.report(&["relocate", "loose", "documents/birds"]).embedded, 0);
    let results = kindred.search("heron", &["--mode", "words"]);
    assert_eq!(kindred.names(&results), ["birds/heron.txt"]);
    assert!(list(&results["results"][0]["copies"]).is_empty());
    kindred.check();
}

#[test]
fn a_library_moves_to_another_computer_without_embedding() {
    let (old, new) = (Kindred::with_notes(), Kindred::with_minilm());
    new.write(new.library(), fs::read(old.library()).unwrap());
    new.write_notes();
    let old_folder = old.path("documents");
    drop(old);
    assert_eq!(new.report(&["relocate", old_folder.to_str().unwrap(), "documents"]).embedded, 0);
    assert_eq!(new.found("honey", &["--mode", "meaning"])[0], "bees.txt");
}

#[test]
fn relocating_to_the_wrong_folder_loses_nothing() {
    let kindred = with_a_garden();
    kindred.add();
    fs::rename(kindred.path("documents"), kindred.path("archive")).unwrap();
    kindred.write(kindred.path("holidays/ferry.txt"), "The ferry leaves at noon.");
    let slip = kindred.feed(&["relocate", "documents", "holidays"], "");
    assert!(slip.status != Some(0) && slip.stderr.contains("holidays"), "{slip:?}");
    assert_eq!(kindred.report(&["relocate", "documents", "archive"]).embedded, 0);
}
