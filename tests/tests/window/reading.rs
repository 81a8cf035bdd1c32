//! The reader shows a hit in its place, and says when it cannot.

use std::fs;

use kindred_tests::answers::number;
use kindred_tests::places::fixture;
use kindred_tests::texts::{ASKS_BICYCLE, BEES, BICYCLE, paragraph, prose};
use kindred_tests::window::{BOX, HITS, READER, Window};
use kindred_tests::{Kindred, until};

const PAGE_NUMBER: &str = "input[aria-label=Page]";
const PANE: &str = "section[aria-label=Reader]";
const FIND: &str = "section[aria-label=Reader] [role=search]";

#[test]
fn a_pdf_opens_at_its_page_with_the_words_marked_and_zooms_and_steps() {
    let kindred = Kindred::with_minilm();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"registered post\" boiler", "p. 2");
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

#[test]
fn an_exact_text_is_found_counted_and_stepped_through_in_a_long_text() {
    let kindred = Kindred::with_tiny_model();
    let heron = |verb: &str| format!("The Grey\nHeron {verb}, and no heron was grey.");
    kindred
        .write("diary.txt", [BEES.to_owned(), prose(0..40), heron("came"), prose(40..80), heron("left")].join("\n\n"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("beekeeper", "diary.txt");
    window.press("ctrl+f");
    window.wait_for(&format!("{FIND} input:focus"), "");
    window.type_text("grey heron");
    for (key, tally, verb) in [("End", "1 of 2", "came"), ("Return", "2 of 2", "left"), ("F3", "1 of 2", "came")] {
        window.press(key);
        window.wait_for(FIND, tally);
        window.wait_in_reader_view("p:has(mark.current)", verb);
    }
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.type_text("s");
    window.wait_for(FIND, "Not found");
    window.press("Escape");
    window.wait_for(&format!("{READER}:focus"), "");
    assert_eq!([window.texts(FIND), window.texts(BOX)].concat(), ["beekeeper"]);
}

#[test]
fn the_words_of_a_scan_are_marked_on_its_picture() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("scan.png", fixture("scan.png"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("registered", "scan.png");
    window.wait_in_reader_view("img", "Page 1");
    window.wait_in_reader_view("mark", "registered");
}

#[test]
fn an_exact_text_is_found_on_the_pages_of_a_pdf() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"boiler\"", "p. 3");
    window.click("Find in the document");
    window.wait_for(&format!("{FIND} input:focus"), "");
    window.type_text("registered po");
    window.wait_for(FIND, "1 of 1");
    window.wait_in_reader_view("mark", "registered");
    window.wait_in_reader_view(".band.current", "");
    window.wait_for(PAGE_NUMBER, "2");
}

#[test]
fn in_a_small_window_the_sidebar_folds_and_the_reader_can_take_the_rest() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    let width = |css: &str| number(&window.script("return document.querySelector(arguments[0]).offsetWidth", &[css]));
    window.wait_for("nav", "documents");
    window.resize(800, 600);
    until("a folded sidebar", || width("nav") < 50.0);
    window.read_first_hit("boiler", "p. 3");
    window.press("ctrl+e");
    until("a wide reader", || width(READER) > 750.0);
    window.wait_in_reader_view("mark", "boiler");
    window.press("Escape");
    window.wait_for_first_hit("p. 3");
    window.press("ctrl+b");
    window.wait_for("nav", "documents");
}
