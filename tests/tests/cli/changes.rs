//! The library follows the disk, and does no work twice.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{Report, count};
use kindred_tests::texts::{BEES, BICYCLE, prose};

fn with_notes() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    kindred
}

#[test]
fn a_sync_with_nothing_to_do_does_nothing() {
    let kindred = with_notes();
    assert_eq!(kindred.sync(), Report { unchanged: 5, ..Report::default() });
    assert_eq!(kindred.add(), Report { unchanged: 5, ..Report::default() });
}

#[test]
fn moving_copying_and_touching_embed_nothing() {
    let kindred = with_notes();
    fs::create_dir(kindred.document("garden")).unwrap();
    fs::rename(kindred.document("bees.txt"), kindred.document("garden/hives.txt")).unwrap();
    fs::copy(kindred.document("soup.md"), kindred.document("garden/supper.md")).unwrap();
    kindred.date("bicycle.txt", 1_000_000_000);
    assert_eq!(kindred.sync().embedded, 0);

    assert_eq!(kindred.matching("queen"), ["garden/hives.txt"]);
    assert_eq!(kindred.matching("leeks in:garden"), ["garden/supper.md"]);
    assert_eq!(kindred.matching("before:2002"), ["bicycle.txt"]);

    fs::rename(kindred.document("garden"), kindred.document("yard")).unwrap();
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.matching("queen"), ["yard/hives.txt"]);
    kindred.check();
}

#[test]
fn two_files_that_swap_their_names_embed_nothing() {
    let kindred = with_notes();
    for (from, to) in [("bees.txt", "spare"), ("bicycle.txt", "bees.txt"), ("spare", "bicycle.txt")] {
        fs::rename(kindred.document(from), kindred.document(to)).unwrap();
    }
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.matching("queen"), ["bicycle.txt"]);
}

#[test]
fn an_inserted_paragraph_costs_a_few_passages() {
    let kindred = Kindred::with_tiny_model();
    // Paragraphs of one to eight sentences, so that most passages hold several.
    let shorten = |(paragraph, at): (&str, usize)| paragraph.split_inclusive(". ").take(at * at % 7 + 1).collect();
    let mut paragraphs: Vec<String> = prose(0..240).split("\n\n").zip(0..).map(shorten).collect();
    kindred.write("book.txt", paragraphs.join("\n\n"));
    assert!(kindred.add().embedded > 40);
    for (place, inserted) in [(1, BEES), (120, BICYCLE)] {
        paragraphs.insert(place, inserted.to_owned());
        kindred.write("book.txt", paragraphs.join("\n\n"));
        let embedded = kindred.sync().embedded;
        assert!((1..=5).contains(&embedded), "{embedded} passages for a paragraph at {place}");
    }
    assert_eq!(kindred.matching("queen AND derailleur"), ["book.txt"]);
}

#[test]
fn an_edit_of_the_same_size_with_an_older_date_is_seen() {
    let kindred = with_notes();
    kindred.write("bees.txt", BEES.replace("queen", "drone"));
    kindred.date("bees.txt", 1_000_000_000);
    assert_eq!(kindred.sync(), Report { indexed: 1, unchanged: 4, embedded: 1, ..Report::default() });
    assert!(kindred.matching("queen").is_empty());
    assert_eq!(kindred.matching("drone"), ["bees.txt"]);
}

#[test]
fn a_deleted_file_goes_and_its_copy_stays() {
    let kindred = with_notes();
    kindred.write("copy.txt", BEES);
    kindred.sync();
    fs::remove_file(kindred.document("bees.txt")).and(fs::remove_file(kindred.document("soup.md"))).unwrap();
    assert_eq!(kindred.sync(), Report { unchanged: 4, removed: 2, ..Report::default() });
    assert_eq!(kindred.matching("queen leeks"), ["copy.txt"]);
    assert_eq!(count(&kindred.status()["passages"]), 4);
}

#[test]
fn a_file_becomes_a_folder_and_back() {
    let kindred = with_notes();
    fs::remove_file(kindred.document("bees.txt")).unwrap();
    kindred.write("bees.txt/inside.txt", BEES);
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.matching("queen"), ["bees.txt/inside.txt"]);
    fs::remove_dir_all(kindred.document("bees.txt")).unwrap();
    kindred.write("bees.txt", BEES);
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.matching("queen"), ["bees.txt"]);
}

#[test]
fn a_file_that_gets_its_right_extension_is_read_as_that() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("page.txt", "<p>A heron.</p><script>stork()</script>");
    kindred.add();
    assert_eq!(kindred.matching("stork"), ["page.txt"]);
    fs::rename(kindred.document("page.txt"), kindred.document("page.html")).unwrap();
    kindred.sync();
    assert_eq!(kindred.matching("heron -stork"), ["page.html"]);
}
