//! What surrounds the work: the sidebar, the status bar, the start page and the filters.

use std::fs::File;
use std::path::Path;

use kindred_tests::Kindred;
use kindred_tests::answers::assert_lacks;
use kindred_tests::models::MINILM;
use kindred_tests::places::{fixture, program};
use kindred_tests::texts::BEES;
use kindred_tests::window::{READER, STATUS, Window};

#[test]
fn the_start_shows_the_user_s_documents_and_no_jargon() {
    let kindred = Kindred::with_notes();
    kindred.write("ferry.txt", "The ferry leaves at noon.");
    kindred.date("ferry.txt", 4_000_000_000);
    kindred.sync();
    let window = Window::open(&kindred);
    window.wait_until_indexed("6 documents");
    let sidebar = window.texts("nav .group button");
    let position = |name: &str| sidebar.iter().position(|item| item.trim() == name).expect(name);
    assert!(["Search", "Collections", "documents", "Map", "Duplicates", "Compare"].map(position).is_sorted());

    window.wait_for_count("[aria-label='Newest documents'] button", 6);
    assert_lacks(&window.texts("main").concat(), "lease");
    window.tab_to("[aria-label='Newest documents'] button");
    window.press("Return");
    window.wait_for(READER, "The ferry leaves");
    window.read_first_hit("beekeeper", "bees.txt");
    for jargon in ["Rerank", MINILM] {
        assert_lacks(&window.texts("body").concat(), jargon);
    }
}

#[test]
fn scans_that_wait_for_ocr_are_progress_and_no_problems() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("cut.pdf", "%PDF-1.4 and no more");
    kindred.add();
    // As another program does while it recognises text, which keeps the scan waiting.
    let recognising = File::create(kindred.path("library/library.db-ocr.lock")).unwrap();
    recognising.lock().unwrap();
    kindred.write("scan.png", fixture("scan.png"));
    let window = Window::open(&kindred);
    window.wait_for(STATUS, "1 scan to read");
    window.click("1 problem");
    window.wait_for("main", "1 scan waits for text recognition");
    window.wait_for("main", "cut.pdf");
    assert_lacks(&window.texts("main").concat(), "scan.png");

    drop(recognising);
    window.wait_until_indexed("2 documents");
}

#[test]
fn filters_leave_most_of_the_height_and_no_scroll_bar_lies_over_a_dialog() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_filler("town", 20);
    kindred.add();
    let window = Window::open(&kindred);
    window.resize(800, 600);
    window.search("in:town");
    window.press("ctrl+shift+f");
    window.wait_for("[aria-label=Types] button", "TXT");
    let panel = "[aria-label='Filter controls']";
    assert!(window.measure(panel, "offsetHeight") < 0.25 * window.measure("body", "offsetHeight"));
    let hints = window.script("return [...document.querySelectorAll('.fields .field')].map((f) => f.placeholder)", &[]);
    assert!(hints[0] == "Since…" && !hints.to_string().contains(char::is_numeric), "{hints}");

    // An overlay scroll bar takes no room, and is the kind that is painted over everything.
    assert!(window.measure("[role=listbox]", "offsetWidth") > window.measure("[role=listbox]", "clientWidth"));
}

#[test]
fn dates_and_numbers_follow_the_system_s_locale() {
    let kindred = Kindred::with_tiny_model();
    let rows =
        String::from_iter((0..1001).map(|number| format!("# Day {number}\n\nA heron came on day {number}.\n\n")));
    kindred.write("diary.md", format!("---\ndate: 2024-01-31\n---\n{rows}"));
    kindred.add();
    let app = program("kindred-desktop");
    let arguments = [Path::new("LC_ALL="), Path::new("LC_TIME=de_DE.UTF-8"), &app];
    let window = Window::launch(&kindred, Path::new("/usr/bin/env"), &arguments);
    window.read_first_hit("heron", "31.01.2024");
    window.wait_for("[aria-label=Reader] .foot", "of 1.001 matches");
    window.click("Filters");
    window.click("Since");
    window.enter("2024-01-30");
    window.wait_for("[aria-label='Filters in use']", "30.01.2024");
}
