//! Results are exported whole, and several are selected to be tagged, collected or exported together.

use std::fs;

use kindred_tests::answers::{assert_holds, assert_lacks};
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::window::{BOX, HITS, MESSAGES, READER, STATUS, Window};
use kindred_tests::{Kindred, eventually};

const RESULTS: &str = "[aria-label=Results]";

/// Agreements that share their title, and two documents about other things.
fn with_agreements(count: usize) -> Kindred {
    let kindred = Kindred::with_minilm();
    for number in 0..count {
        let text = format!("Non-Disclosure Agreement\n\nParty {number} shall not solicit the Zorblax staff.");
        kindred.write(format!("party-{number}.txt"), text);
    }
    kindred.write("bees.txt", BEES);
    kindred.write("soup.txt", SOUP);
    kindred.add();
    kindred
}

/// Names the file in the dialog that is open, and gives what was written once the window has said `message`.
fn saved(window: &Window, kindred: &Kindred, name: &str, message: &str) -> Vec<u8> {
    // A message goes away by itself, which may be before the dialog is seen to have closed.
    let record = "const all = document.querySelector(arguments[0]);
                  window.told = '';
                  new MutationObserver(() => (window.told += all.textContent)).observe(all, { childList: true })";
    window.script(record, &[MESSAGES]);
    window.give_path("Export", &kindred.path(name));
    eventually(message, || window.script("return window.told", &[]).to_string(), |told| told.contains(message));
    fs::read(kindred.path(name)).unwrap()
}

#[test]
fn every_match_is_exported_under_its_query_with_a_citation_of_its_own() {
    let kindred = with_agreements(70);
    let window = Window::open(&kindred);
    window.search("Zorblax");
    window.wait_for(STATUS, "Words in 70 documents");
    assert!(window.texts(HITS).len() < 70);

    window.choose("Export results", "Word");
    saved(&window, &kindred, "out.docx", "Exported 70 hits");
    let text = kindred.run(&["read", "out.docx"]).stdout;
    for part in ["Search results", "Query: Zorblax", "70 quotes, exported on 20"] {
        assert_holds(&text, part);
    }
    for number in 0..70 {
        assert_holds(&text, &format!("— Non-Disclosure Agreement, party-{number}.txt"));
    }
    let folder = kindred.path("documents");
    for absent in ["beekeeper", folder.to_str().unwrap()] {
        assert_lacks(&text, absent);
    }

    window.choose("Export results", "Include the files");
    window.wait_for("[role=menuitemcheckbox][aria-checked=true]", "");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.take("CSV");
    let table = String::from_utf8(saved(&window, &kindred, "out.csv", "Exported 70 hits")).unwrap();
    assert_holds(&table, kindred.document("party-69.txt").to_str().unwrap());
}

#[test]
fn a_quoted_table_keeps_its_columns() {
    let kindred = Kindred::with_tiny_model();
    let wide = "Rent of the boathouse and of both of the slipways by the mill";
    kindred.write(
        "costs.md",
        format!("| Item | 2023 | 2024 |\n|---|---|---|\n| {wide} | 900 | 950 |\n| Heat | 80 | 85 |"),
    );
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("boathouse", "boathouse");
    window.click("Collect");
    window.click("Collections");
    assert_eq!(window.wait_for_count("blockquote td", 9)[3..7], [wide, "900", "950", "Heat"]);

    window.choose("Export collection", "Word");
    let file = saved(&window, &kindred, "out.docx", "Exported 1 quote");
    // The package is not compressed.
    let body = String::from_utf8_lossy(&file);
    assert_eq!([body.matches("</w:tr>").count(), body.matches("</w:tc>").count()], [3, 9]);
}

#[test]
fn hits_are_selected_tagged_collected_and_exported_by_keyboard() {
    let kindred = with_agreements(4);
    let window = Window::open(&kindred);
    window.search("\"Zorblax\"");
    window.wait_for_count(HITS, 4);
    window.press("Down");
    window.wait_for(READER, "Zorblax");
    for (key, selected) in [("shift+Down", 2), ("shift+Down", 3), ("shift+Up", 2)] {
        window.press(key);
        window.wait_for_count(&format!("{HITS}[aria-selected=true]"), selected);
    }
    for key in ["Down", "Down", "ctrl+shift+x"] {
        window.press(key);
    }
    window.wait_for(RESULTS, "3 selected");

    window.press("shift+F10");
    window.wait_for("[role=menu]", "Select none");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.take("Tag");
    window.wait_for("dialog input:focus", "");
    window.enter("to review");
    window.wait_for(MESSAGES, "Tagged 3 documents");
    window.wait_for_lines(&format!("{HITS}[aria-selected=true] .tag"), &["to review"; 3]);
    window.wait_for("[aria-label=Reader] .tag", "to review");
    assert_eq!(window.texts(&format!("{HITS} .tag")).len(), 3);

    window.wait_for(&format!("{BOX}:focus"), "");
    window.press("ctrl+d");
    window.wait_for(MESSAGES, "Added 3 quotes to the collection");
    window.wait_for_count(&format!("{HITS} [aria-label=Collected]"), 3);
    window.wait_for("[aria-label=Reader] button", "Collected");
    window.wait_for(&format!("{READER} .collected"), "Zorblax");
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.choose("Export results", "Markdown");
    let page = String::from_utf8(saved(&window, &kindred, "out.md", "Exported 3 hits")).unwrap();
    assert_eq!(page.matches("Zorblax staff").count(), 3);

    window.press("ctrl+k");
    window.press("ctrl+shift+a");
    window.wait_for(RESULTS, "4 selected");
    window.press("ctrl+d");
    window.wait_for(MESSAGES, "Added 1 quote to the collection. 3 were already there");
    window.press("Escape");
    window.wait_for_count(&format!("{HITS}[aria-selected=true]"), 1);
    window.press("ctrl+d");
    window.wait_for(MESSAGES, "Already in the collection");
}

#[test]
fn a_folder_s_documents_are_selected_with_the_pointer_and_tagged_from_their_menu() {
    let kindred = with_agreements(3);
    let window = Window::open(&kindred);
    let row = |position: u32| format!("{HITS}[aria-posinset='{position}']");
    window.click("documents");
    window.click("Name");
    window.wait_for_lines(HITS, &["bees", "party-0", "party-1", "party-2", "soup"]);
    window.point_at(&row(1), &["click", "1"]);
    window.wait_for(READER, "beekeeper");
    window.point_at(&row(3), &["keydown", "ctrl", "click", "1", "keyup", "ctrl"]);
    window.wait_for(RESULTS, "2 selected");
    window.point_at(&row(4), &["keydown", "shift", "click", "1", "keyup", "shift"]);
    window.wait_for_lines(&format!("{HITS}[aria-selected=true]"), &["bees", "party-1", "party-2"]);

    window.point_at(&row(3), &["click", "3"]);
    window.click("Tag…");
    window.wait_for("dialog input:focus", "");
    window.enter("urgent");
    window.wait_for_lines(&format!("{HITS}:has(.tag)"), &["bees", "party-1", "party-2"]);

    // A row that is not selected has a menu of its own.
    window.point_at(&row(5), &["click", "3"]);
    window.take("Collect");
    window.wait_for_lines(&format!("{HITS}:has(.collected)"), &["soup"]);
    window.choose("Export results", "RIS");
    let references = String::from_utf8(saved(&window, &kindred, "out.ris", "Exported 5 documents")).unwrap();
    assert_eq!(references.matches("ER  -").count(), 5);
}
