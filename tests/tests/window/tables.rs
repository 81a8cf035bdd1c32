//! Tables of documents by questions: made, filled, reviewed by keyboard, sorted, filtered and exported.

use std::fs;

use kindred_tests::answers::{assert_holds, assert_lacks, count};
use kindred_tests::containers::pdf;
use kindred_tests::models::{ANSWER_MODEL, CROSS_ENCODER};
use kindred_tests::texts::prose;
use kindred_tests::window::{READER, Window};
use kindred_tests::{Kindred, eventually};

const LAW: &str = "Which law governs the agreement?";
const TERM: &str = "How long does the agreement last?";
const CELLS: &str = "[role=gridcell]";
const SELECTED: &str = "[role=gridcell][aria-selected=true]";
const NAMES: &str = "[role=rowheader]";
const PANEL: &str = "[aria-label=Cell]";
const HEAD: &str = "[aria-label=Table] .head";

fn agreement(law: &str, term: &str) -> String {
    format!(
        "# Agreement\n\n{}\n\n## Term\n\nThis agreement lasts for {term}.\n\n{}\n\n## Law\n\nThis agreement is governed by the law of {law}.",
        prose(0..3),
        prose(3..6)
    )
}

/// Three agreements, of which the second is a PDF, and a recipe.
fn with_agreements() -> Kindred {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    kindred.install(ANSWER_MODEL);
    kindred.write("alder.md", agreement("Scotland", "three years"));
    let pages: [&[&str]; 2] =
        [&["This agreement lasts for ten years."], &["This agreement is governed by the law of Ontario."]];
    kindred.write("birch.pdf", pdf(&pages, "Birch"));
    kindred.write("cedar.md", agreement("Delaware", "eighteen months"));
    kindred.write("soup.txt", kindred_tests::texts::SOUP);
    kindred.add();
    kindred
}

/// Makes a table of all the documents, and gives it these questions.
fn make_table(window: &Window, questions: &[&str]) {
    window.click("Tables");
    window.click("Make a table of documents");
    window.wait_for("[aria-label='Ask a question']:focus", "");
    for question in questions {
        window.enter(question);
        window.wait_for("[role=columnheader]", question);
    }
    window.press("Escape");
}

fn in_state(state: &str) -> String {
    format!("{CELLS}[data-state={state}]")
}

#[test]
fn a_table_fills_and_is_reviewed_by_keyboard() {
    let kindred = with_agreements();
    let window = Window::open(&kindred);
    make_table(&window, &[LAW]);
    for law in ["Scotland", "Ontario", "Delaware"] {
        window.wait_for(&in_state("suggested"), law);
    }
    window.wait_for_lines(&in_state("not-found"), &["not found"]);

    window.press("Down");
    window.wait_in_reader_view("mark.answer", "Scotland");
    window.press("Return");
    window.wait_for(&in_state("confirmed"), "Scotland");
    window.wait_for_count(&format!("{READER} [data-page='2'] .band.answer"), 1);

    window.press("Down");
    window.wait_in_reader_view("mark.answer", "Delaware");
    window.press("c");
    window.wait_for(PANEL, "Candidate 2 of");
    // Marking the candidate replaces the reader's text, and a selection in it.
    window.wait_in_reader_view("mark.meaning", "eighteen");
    window.select_in_reader("eighteen", "months");
    window.wait_for(PANEL, "Take the selection");
    window.press("t");
    window.wait_for(&in_state("confirmed"), "eighteen months");
    window.press("ctrl+z");
    window.wait_for(&in_state("suggested"), "Delaware");
    window.press("n");
    window.wait_for("[aria-label=Note]:focus", "");
    window.enter("Ask counsel");
    window.wait_for(&format!("{PANEL} .note"), "Ask counsel");

    window.press("Down");
    window.wait_for(PANEL, "No passage fits");
    window.press("c");
    window.wait_for(SELECTED, "leeks");
    window.press("x");
    window.wait_for_lines(&in_state("absent"), &["Not in this document"]);
    window.wait_for(HEAD, "2 of 4 cells decided");
    drop(window);

    kindred.write("alder.md", agreement("Portugal", "three years"));
    let window = Window::open(&kindred);
    window.click("Tables");
    window.click_first("[aria-label=Tables] li button");
    window.wait_for(&format!("{CELLS}.changed"), "Scotland");
    window.wait_for_count(&in_state("absent"), 1);
    window.press("u");
    window.wait_for(PANEL, "no longer has the words");
}

#[test]
fn rows_are_sorted_filtered_removed_and_exported_and_questions_are_used_again() {
    let kindred = with_agreements();
    let window = Window::open(&kindred);
    make_table(&window, &[LAW, TERM]);
    window.wait_for(HEAD, "0 of 8 cells decided");

    window.choose(&format!("Options for {LAW}"), "Sort ascending");
    window.wait_for_lines(NAMES, &["cedar.md", "birch.pdf", "alder.md", "soup.txt"]);
    window.press("ctrl+End");
    window.press("ctrl+End");
    window.wait_for(SELECTED, "not found");
    window.press("shift+Delete");
    window.wait_for_count(NAMES, 3);
    window.press("Escape");

    window.choose(&format!("Options for {TERM}"), "Filter");
    window.wait_for("[aria-label=Containing]:focus", "");
    window.type_text("years");
    window.wait_for_lines(NAMES, &["birch.pdf", "alder.md"]);
    window.choose("Export the table", "CSV");
    window.give_path("Export", &kindred.path("table.csv"));
    let exported = || fs::read_to_string(kindred.path("table.csv")).unwrap_or_default();
    let csv = eventually("the export", exported, |text| text.contains("Scotland"));
    assert_holds(&csv, "Ontario");
    assert_lacks(&csv, "Delaware");

    window.search("\"Delaware\"");
    window.wait_for_first_hit("Delaware");
    // Filling a table is no reason to offer the reranker for other languages.
    assert_eq!(window.texts("main .banner"), [""; 0]);
    window.click("Make a table");
    window.wait_for(".empty button", "2 questions");
    window.click_first(".empty button");
    window.wait_for_lines(NAMES, &["cedar.md"]);
    window.wait_for(CELLS, "eighteen months");
}

#[test]
fn a_thousand_rows_are_a_few_elements_and_those_in_view_are_filled() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_filler("many", 1000);
    kindred.add();
    let window = Window::open(&kindred);
    make_table(&window, &[LAW]);
    window.wait_for("[role=grid][aria-rowcount='1001']", "1,000 documents");
    window.press("Down");
    window.press("ctrl+End");
    window.wait_for_count(&format!("[aria-rowindex='1001'] {SELECTED}:not([data-state=pending])[data-state]"), 1);
    let rows = window.script("return document.querySelectorAll('[role=row]').length", &[]);
    assert!(count(&rows) < 40, "{rows} rows exist");
}

#[test]
fn a_table_is_accessible_and_fits_the_smallest_window() {
    let kindred = Kindred::with_notes();
    kindred.run(&["settings", "theme=dark"]);
    let window = Window::open(&kindred);
    window.resize(800, 600);
    make_table(&window, &[]);
    window.wait_for("main", "What do you want to know");
    let mut faults = window.accessibility_faults();

    window.press("a");
    window.enter("How long do the leeks simmer?");
    window.wait_for("main .banner", "gives short answers");
    window.wait_for(CELLS, "half an hour");
    window.press("Escape");
    window.press("Down");
    window.press("x");
    window.wait_for_count(&in_state("absent"), 1);
    window.wait_for(READER, "");
    faults.extend(window.accessibility_faults());
    assert_eq!(window.script("return document.documentElement.scrollWidth > innerWidth", &[]), false);

    window.click("All tables");
    window.wait_for("[aria-label=Tables]", "1 question");
    faults.extend(window.accessibility_faults());
    assert_eq!(faults, [""; 0]);
}
