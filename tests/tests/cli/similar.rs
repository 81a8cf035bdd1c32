//! `similar`: a file as the query.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};
use kindred_tests::models::CROSS_ENCODER;
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, prose};

const HONEY: &str = "In July the colony fills its combs with honey.";

#[test]
fn a_file_from_outside_finds_its_like_by_passage_and_is_not_added() {
    let kindred = Kindred::with_notes();
    kindred.write(
        kindred.path("outside.md"),
        format!("# July\n\n{HONEY}\n\n# Supper\n\nBoil the carrots, and season the broth."),
    );
    let results = kindred.json(&["similar", "outside.md", "--limit", "2"]);
    let names = kindred.names(&results);
    for (name, like) in [("bees.txt", "honey"), ("soup.md", "carrots")] {
        let at = names.iter().position(|found| found == name).unwrap_or_else(|| panic!("{names:?}"));
        assert_holds(text(&results["results"][at]["passages"][0]["like"]), like);
    }
    assert_eq!(kindred.status()["documents"], 5);
    assert!(!kindred.library_holds("combs"));
}

#[test]
fn a_document_of_the_library_is_not_its_own_hit_and_filters_hold() {
    let kindred = Kindred::with_notes();
    kindred.write("honey.txt", HONEY);
    kindred.write("town.txt", prose(0..10));
    kindred.sync();
    let similar = |flags: &[&str]| kindred.names(&kindred.json(&[&["similar", "documents/bees.txt"], flags].concat()));
    let all = similar(&[]);
    assert!(all[0] == "honey.txt" && all.len() == 6 && !all.contains(&"bees.txt".to_owned()), "{all:?}");
    assert_eq!(similar(&["--type", "md"]).len(), 2);

    kindred.write("chess.txt", "A queen may move any distance.");
    kindred.sync();
    let by_words = similar(&["--mode", "words"]);
    assert!(by_words.contains(&"chess.txt".to_owned()) && by_words.len() < 7, "{by_words:?}");
    assert!(!by_words.contains(&"bees.txt".to_owned()));
    kindred.install(CROSS_ENCODER);
    let reranked = kindred.json(&["similar", "documents/bees.txt", "--rerank"]);
    assert!(reranked["notice"].is_null() && kindred.names(&reranked).len() == 7, "{reranked}");
}

#[test]
fn a_file_that_has_changed_since_the_last_sync_is_taken_as_it_is_now() {
    let kindred = Kindred::with_notes();
    kindred.write("invoice.txt", format!("{BEES} {HONEY}"));
    let names = kindred.names(&kindred.json(&["similar", "documents/invoice.txt"]));
    assert!(names[0] == "bees.txt" && names.len() == 4, "{names:?}");
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_code() {
    let kindred = Kindred::with_notes();
    kindred.write(kindred.path("locked.pdf"), fixture("locked.pdf"));
    kindred.write(kindred.path("blank.txt"), "");
    for (name, code) in [("locked.pdf", "password"), ("blank.txt", "empty"), ("absent.txt", "unreadable")] {
        assert_holds(&kindred.fails(&["similar", name], code), name);
    }
}
