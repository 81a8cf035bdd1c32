//! Getting about in one document: by meaning, by the list of its matches and their marks, and by its outline.

use kindred_tests::answers::{list, number};
use kindred_tests::places::fixture;
use kindred_tests::texts::{ASKS_BICYCLE, BEES, BICYCLE, SOUP, paragraph, prose};
use kindred_tests::window::{HITS, READER, Window};
use kindred_tests::{Kindred, eventually, until};

const FIND: &str = "section[aria-label=Reader] [role=search]";
const MATCHES: &str = "[aria-label=Matches] [role=treeitem]";
const OUTLINE: &str = "[aria-label=Outline] [role=treeitem]";
const CHOSEN: &str = "[role=treeitem][aria-selected=true]";
const PAGE_NUMBER: &str = "input[aria-label=Page]";

/// Waits until the marks along the scroll bar lie about so far down it.
#[track_caller]
fn wait_for_marks(window: &Window, wanted: &[f64]) {
    let body = "return [...document.querySelectorAll('.marks i:not(.current)')]
                  .map((mark) => mark.offsetTop / mark.parentElement.offsetHeight)";
    let shares = || Vec::from_iter(list(&window.script(body, &[])).iter().map(number));
    eventually(&format!("marks at {wanted:?}"), shares, |shares| {
        shares.len() == wanted.len() && shares.iter().zip(wanted).all(|(share, wanted)| (share - wanted).abs() < 0.1)
    });
}

#[test]
fn one_switch_finds_in_the_same_document_by_meaning() {
    let kindred = Kindred::with_minilm();
    kindred.write("diary.txt", [BEES, &prose(0..30), BICYCLE, &prose(30..40), SOUP].join("\n\n"));
    kindred.write("bike.txt", "Fixing bike gears is easy.");
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("beekeeper", "diary.txt");
    window.press("ctrl+f");
    window.wait_for(&format!("{FIND} input:focus"), "");
    window.type_text(ASKS_BICYCLE);
    window.wait_for(FIND, "Not found");

    window.tab_to(&format!("{FIND} [role=switch]"));
    window.press("space");
    window.wait_in_reader_view("mark", "derailleur");
    window.wait_for(FIND, "1 of ");
    window.wait_for(CHOSEN, "The chain of my bicycle");
    assert!(!window.texts(MATCHES).concat().contains("easy"));
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.press("ctrl+j");
    window.wait_for(FIND, "Not found");
    window.press("Escape");
    window.wait_for_count(MATCHES, 0);
    window.wait_for_first_hit("diary.txt");
}

#[test]
fn matches_are_listed_beside_a_long_text_and_marked_along_its_scroll_bar() {
    let kindred = Kindred::with_tiny_model();
    let heron =
        |verb: &str| format!("A heron {verb} at dawn, long before the first boat of the day had left the harbour.");
    let diary = [BEES.into(), prose(0..40), heron("came"), prose(40..120), heron("left"), prose(120..160)];
    kindred.write("diary.txt", diary.join("\n\n"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"beekeeper\"", "diary.txt");
    window.press("ctrl+f");
    window.wait_for(&format!("{FIND} input:focus"), "");
    window.type_text("heron");
    window.wait_for(FIND, "1 of 2");
    wait_for_marks(&window, &[0.25, 0.75]);

    window.press("ctrl+shift+m");
    window.wait_for("[aria-label=Matches]:focus", "A heron left at dawn");
    assert_eq!(window.texts(&format!("{MATCHES} mark")), ["heron", "heron"]);
    window.press("Down");
    window.wait_for(FIND, "2 of 2");
    window.wait_in_reader_view("p:has(mark.current)", "left at dawn");
    window.press("Return");
    window.wait_for(&format!("{READER}:focus"), "");

    // The scroll bar stands for the whole text, also for what is not loaded.
    for (share, text) in [("0", paragraph(0)), ("1", paragraph(159)), ("0.5", String::new())] {
        let scroll =
            "const pane = document.querySelector(arguments[0]); pane.scrollTop = pane.scrollHeight * arguments[1]";
        window.script(scroll, &[READER, share]);
        window.wait_in_reader_view("p", &text);
    }
}

#[test]
fn in_a_small_window_a_query_s_matches_take_the_place_of_the_hits() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.resize(800, 600);
    window.read_first_hit("\"deposit\" \"boiler\"", "Residential");
    window.press("ctrl+shift+m");
    window.wait_for("[aria-label=Matches]:focus", "p. 3");
    let width =
        || number(&window.script("return document.querySelector('[role=document] .page')?.offsetWidth ?? 0", &[]));
    until("a page that can be read", || width() > 480.0);
    window.press("Home");
    window.wait_in_reader_view("mark", "deposit");
    window.press("End");
    window.wait_in_reader_view("mark", "boiler");
    window.wait_for(PAGE_NUMBER, "3");
    assert!(window.texts(".marks i:not(.current)").len() >= 2 && window.texts(HITS).concat().is_empty());
    window.press("Escape");
    window.wait_for_first_hit("Residential");
}

#[test]
fn the_outline_of_a_text_leads_to_its_headings_and_follows_the_view() {
    let kindred = Kindred::with_tiny_model();
    let (first, second) = (prose(0..40), prose(40..80));
    kindred.write("diary.md", format!("# Diary\n\n{BEES}\n\n## May\n\n{first}\n\n### Whitsun\n\n{second}"));
    kindred.write("soup.md", SOUP);
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"beekeeper\"", "Diary");
    window.press("ctrl+t");
    window.wait_for("[aria-label=Outline]:focus", "Whitsun");
    window.wait_for(CHOSEN, "Diary");
    window.wait_for(&format!("{OUTLINE}[aria-level='3']"), "Whitsun");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.press("End");
    window.wait_in_reader_view("h4", "Whitsun");
    window.press("Return");
    window.wait_for(&format!("{READER}:focus"), "");
    window.press("Home");
    window.wait_for(CHOSEN, "Diary");

    window.press("Escape");
    window.wait_for_count(OUTLINE, 0);
    window.read_first_hit("\"leeks\"", "soup.md");
    window.press("ctrl+t");
    window.wait_for("p:focus", "This document has no headings.");
}

#[test]
fn the_outline_of_a_pdf_is_its_bookmarks_or_else_its_headings() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.write("bookmarks.pdf", fixture("bookmarks.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"deposit\"", "Residential");
    window.click("Outline and matches");
    window.wait_for("[aria-label=Outline]:focus", "Ending the Lease Early");
    window.press("End");
    window.wait_for(CHOSEN, "Repairs and Pets");
    window.wait_for(PAGE_NUMBER, "3");
    window.press("Escape");
    window.wait_for_count(OUTLINE, 0);

    window.read_first_hit("\"ebb\"", "ebb");
    window.wait_for(READER, "ebb");
    window.press("ctrl+t");
    window.wait_for("[aria-label=Outline]:focus", "Chart");
    window.wait_for(&format!("{OUTLINE}[aria-level='2']"), "Neap tides");
    window.press("End");
    window.wait_for(PAGE_NUMBER, "3");
    window.press("Up");
    window.wait_in_reader_view(".band.passage", "");
    window.wait_for(PAGE_NUMBER, "2");
}
