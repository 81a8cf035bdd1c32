//! Filters: chosen from their counts, typed with completion, and shown as chips.

use kindred_tests::Kindred;
use kindred_tests::window::{BOX, HITS, READER, STATUS, Window};

const CHIPS: &str = "[aria-label='Filters in use']";
const COMPLETIONS: &str = "[aria-label=Completions] button";

fn with_details() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    let note = |name: &str, front: &str, text: &str| kindred.write(name, format!("---\n{front}\n---\n{text}"));
    note("coast/tide.md", "title: Tide tables\nauthor: Inès Moreau\ndate: 2019-03-04\ntags: [sea/north]", "A harbour.");
    note("coast/dune.md", "authors: [Tomas Berg, Inès Moreau]\ndate: 2023-10-01\ntags: sea", "The harbour.");
    note("town/rent.md", "author: Mona Lind\ndate: 2023-01-05\ntags: admin", "The office is let.");
    kindred.write(
        "town/dues.eml",
        "From: bo@example.org\nTo: Ada <ada@example.org>\nDate: Fri, 1 Jan 2021 12:00:00 +0000\n\nHarbour dues.",
    );
    kindred.add();
    kindred
}

#[test]
fn filters_narrow_the_hits_and_show_as_chips() {
    let kindred = Kindred::with_tiny_model();
    for name in ["new.txt", "new.md", "old.md"] {
        kindred.write(name, format!("A heron, in {name}"));
    }
    kindred.date("old.md", 1_000_000_000);
    kindred.add();
    let window = Window::open(&kindred);
    window.search("heron");
    window.wait_for_count(HITS, 3);

    window.click("Filters");
    window.click_first("[aria-label=Types] button");
    window.wait_for("[aria-label='Filters in use']", "MD");
    window.wait_for_count(HITS, 2);
    window.click_first("input[aria-label=Before]");
    window.enter("2010");
    assert!(window.wait_for_count(HITS, 1)[0].contains("old.md"));

    window.click("Remove filter: Before 2010");
    window.wait_for_count(HITS, 2);
    window.click("Remove filter: Type MD");
    window.wait_for_count(HITS, 3);
}

#[test]
fn filters_count_the_documents_of_the_query_and_are_chosen_by_keyboard() {
    let kindred = with_details();
    let window = Window::open(&kindred);
    let facet = |name: &str, wanted: &[&str]| window.wait_for_lines(&format!("[aria-label={name}] button"), wanted);
    window.search("harbour");
    window.wait_for(STATUS, "Words in 3 documents");
    window.press("ctrl+shift+f");
    facet("Folders", &["documents 3", "coast 2", "town 1"]);
    facet("Types", &["MD 2", "EML 1"]);
    facet("Authors", &["Inès Moreau 2", "Tomas Berg 1"]);
    facet("Years", &["2023 1", "2021 1", "2019 1"]);
    facet("Tags", &["sea 2", "sea/north 1"]);
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.tab_to("[aria-label=Authors] button");
    window.press("space");
    window.wait_for(CHIPS, "Inès Moreau");
    window.wait_for(STATUS, "Words in 2 documents");
    facet("Years", &["2023 1", "2019 1"]);
    for key in ["Tab", "Down", "space"] {
        window.press(key);
    }
    window.wait_for(CHIPS, "2019");
    assert!(window.wait_for_count(HITS, 1)[0].contains("Tide tables"));
    facet("Tags", &["sea 1", "sea/north 1"]);
    // The other years stay on offer, and one takes the place of the other.
    window.press("Up");
    window.press("space");
    window.wait_for_first_hit("dune");

    window.click("Save this search");
    window.click("Clear filters");
    window.click("town 1 document");
    window.wait_for(CHIPS, "town");
    window.wait_for_first_hit("dues");
    facet("Folders", &["documents 3", "coast 2", "town 1"]);
    window.click("Search");
    window.click_first("[aria-label='Saved searches'] button");
    assert!(window.wait_for_count(HITS, 1)[0].contains("dune"));
}

#[test]
fn tab_completes_a_filter_and_down_still_selects_a_hit() {
    let kindred = with_details();
    let window = Window::open(&kindred);
    for (typed, wanted) in [
        ("title:ti", &["Tide tables 1"][..]),
        ("tag:", &["sea 2", "admin 1", "sea/north 1"]),
        ("year:202", &["2023 2", "2021 1"]),
        ("to:ad", &["Ada <ada@example.org> 1"]),
        ("from:", &["bo@example.org 1"]),
        ("-type:m", &["md 3", "eml 1"]),
        ("in:t", &["town 2", "tide.md 1", "documents 4", "coast 2", "rent.md 1"]),
        ("author:\"ines m", &["Inès Moreau 2"]),
    ] {
        window.search(&format!("harbour {typed}"));
        window.wait_for_lines(COMPLETIONS, wanted);
    }
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.search("harbour ");
    window.type_text("author:mo");
    window.wait_for_lines(COMPLETIONS, &["Inès Moreau 2", "Mona Lind 1"]);
    for (key, name) in [("Tab", "Inès Moreau"), ("Tab", "Mona Lind"), ("shift+Tab", "Inès Moreau")] {
        window.press(key);
        window.wait_for(&format!("{BOX}:focus"), &format!("harbour author:\"{name}\" "));
    }
    window.type_text("tag:sea/n");
    window.wait_for_lines(COMPLETIONS, &["sea/north 1"]);
    window.click_first(COMPLETIONS);
    window.wait_for(&format!("{BOX}:focus"), "harbour author:\"Inès Moreau\" tag:sea/north ");
    assert!(window.wait_for_count(HITS, 1)[0].contains("Tide tables"));

    window.search("dues to:a");
    window.wait_for(COMPLETIONS, "Ada");
    window.wait_for_first_hit("dues");
    window.press("Down");
    window.wait_for(READER, "Harbour dues");
    assert_eq!(window.texts("[role=option]"), window.texts("#hits [role=option]"));
    window.press("Escape");
    window.wait_for_count(COMPLETIONS, 0);
    assert_eq!(window.texts(BOX), ["dues to:a"]);
}
