//! The reader shows a hit in its place, and says when it cannot.

use std::fs;

use kindred_tests::answers::number;
use kindred_tests::places::fixture;
use kindred_tests::texts::{ASKS_BICYCLE, BEES, BICYCLE, paragraph, prose};
use kindred_tests::window::{HITS, READER, Window};
use kindred_tests::{Kindred, until};

const PAGE_NUMBER: &str = "input[aria-label=Page]";
const PANE: &str = "section[aria-label=Reader]";

#[test]
fn a_pdf_opens_at_its_page_with_the_words_marked_and_zooms_and_steps() {
    let kindred = Kindred::with_minilm();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("registered post boiler", "p. 2");
    window.wait_in_reader_view("img", "Page 2");
    window.wait_in_reader_view("mark", "registered");
    window.wait_for(PAGE_NUMBER, "2");

    let picture = |field: &str| {
        number(&window.script(&format!("return document.querySelector('img[alt=\"Page 2\"]')?.{field} ?? 0"), &[]))
    };
    until("the page's picture", || picture("naturalWidth") > 0.0);
    let fitted = picture("clientWidth");
    window.click("Zoom in");
    until("a larger page", || picture("clientWidth") > fitted);
    window.press("ctrl+0");
    until("the old size", || picture("clientWidth") == fitted);

    window.click("Next match");
    window.wait_in_reader_view("mark", "boiler");
    window.wait_for(PAGE_NUMBER, "3");
    window.click("Previous match");
    window.wait_in_reader_view("mark", "registered");

    window.click("Show as text");
    window.wait_for_count(&format!("{READER} img"), 0);
    window.wait_in_reader_view("mark", "registered");
}

#[test]
fn a_long_text_opens_at_the_sentence_that_carries_the_meaning() {
    let kindred = Kindred::with_minilm();
    kindred.write(
        "diary.md",
        format!("{}\n\n# Sunday\n\n{BEES} {BICYCLE}\n\n# Monday\n\n{}", prose(0..40), paragraph(99)),
    );
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit(ASKS_BICYCLE, "derailleur");
    window.wait_in_reader_view("h4", "Sunday");
    window.wait_in_reader_view("mark", "derailleur");
    assert_eq!(window.texts(&format!("{READER} mark")).concat().trim(), BICYCLE);
    window.wait_for(&format!("{HITS} mark"), "derailleur");

    until("the start of the text", || {
        window.script("document.querySelector(arguments[0]).scrollTop = 0", &[READER]);
        window.texts(READER).concat().contains(&paragraph(0))
    });
}

#[test]
fn a_scan_shows_its_picture_and_what_was_read_in_it() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("scan.png", fixture("scan.png"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("successor", "scan.png");
    window.wait_in_reader_view("img", "Page 1");
    window.wait_in_reader_view("mark", "successor");
}

#[test]
fn an_offline_file_shows_its_stored_text_and_says_so() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    fs::rename(kindred.path("documents"), kindred.path("unplugged")).unwrap();
    let window = Window::open(&kindred);
    window.wait_for("nav", "documents (offline)");
    window.read_first_hit("boiler", "Offline");
    window.wait_for(PANE, "This file is offline");
    window.wait_in_reader_view("mark", "boiler");
    window.wait_for_count("button[aria-label=Open]:disabled", 1);
}

#[test]
fn a_file_that_has_changed_since_it_was_read_says_so() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    // As another program does while it reads, which keeps the window from catching up.
    let reading = fs::File::open(kindred.path("library/library.db-reading.lock")).unwrap();
    reading.lock().unwrap();
    kindred.write("lease.pdf", fixture("right-to-left.pdf"));

    let window = Window::open(&kindred);
    window.read_first_hit("boiler", "Residential Lease Agreement");
    window.wait_for(PANE, "This file has changed");
    window.wait_in_reader_view("mark", "boiler");
    assert!(window.texts(&format!("{READER} img")).is_empty());
}
