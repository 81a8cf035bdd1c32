//! A source is added, narrowed, paused and removed from the window.

use kindred_tests::window::{STATUS, Window};
use kindred_tests::{Kindred, until};

#[test]
fn a_source_gets_exclusions_and_is_removed_with_its_quotes_on_request() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.read_first_hit("queen", "bees.txt");
    window.click("Collect");
    window.wait_for("[aria-label=Messages]", "Added");

    window.click("Options for documents");
    window.wait_for("textarea:focus", "");
    window.type_text("*.md");
    window.wait_for("textarea", "*.md");
    window.click("Save");
    window.wait_until_indexed("3 documents");

    window.click("Options for documents");
    window.click("Remove…");
    window.wait_for("dialog[open]", "The files themselves are not touched");
    window.wait_for("dialog[open]", "Also delete my 1 quote");
    window.click("Also delete my work");
    window.click("Remove source");
    window.wait_for("h1", "Drop files or folders");
    until("the text to be gone", || !kindred.library_holds("beekeeper"));
    assert!(kindred.document("bees.txt").exists());
}

#[test]
fn a_quote_stays_when_its_source_is_removed() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.read_first_hit("queen", "bees.txt");
    window.click("Collect");
    window.wait_for("[aria-label=Messages]", "Added");
    window.click("Options for documents");
    window.click("Remove…");
    window.click("Remove source");
    window.wait_for("[aria-label=Messages]", "Kept 1 quote");
    assert!(!kindred.library_holds("leeks"));
    window.click("Your quotes");
    window.wait_for("main", "beekeeper");
}

#[test]
fn indexing_is_paused_and_resumed() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("first.txt", "A heron stood in the reeds.");
    kindred.add();
    kindred.write_notes();
    // As another program does while it embeds, which keeps the work from ending before the click.
    let embedding = std::fs::File::open(kindred.path("library/library.db-embedding.lock")).unwrap();
    embedding.lock().unwrap();

    let window = Window::open(&kindred);
    window.wait_for(STATUS, "Embedding 0 of 5 passages");
    window.click("Pause");
    window.wait_for(STATUS, "Paused · 5 passages to go");
    drop(embedding);
    window.search("queen");
    window.wait_for_first_hit("bees.txt");
    assert_eq!(kindred.status()["pending"], 5);
    window.click("Resume");
    window.wait_until_indexed("6 documents");
}

#[test]
fn a_file_is_added_through_the_picker() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    let window = Window::open(&kindred);
    window.click("Choose files…");
    window.give_path("Add to Kindred", &kindred.document("bees.txt"));
    window.wait_until_indexed("1 document");
    window.search("queen");
    window.wait_for_first_hit("bees.txt");
}

#[test]
fn the_hits_follow_a_rename_that_changes_no_count() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.wait_until_indexed("5 documents");
    window.search("beekeeper");
    window.wait_for_first_hit("bees.txt");
    std::fs::rename(kindred.document("bees.txt"), kindred.document("hives.txt")).unwrap();
    window.wait_for_first_hit("hives.txt");
}
