//! A document's details are corrected in the reader, and it opens in the app that keeps it.

use std::fs;

use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::window::{READER, READER_MENU, Window};
use kindred_tests::{Kindred, eventually};
use rusqlite::Connection;
use serde_json::json;

const PANE: &str = "section[aria-label=Reader]";

#[test]
fn details_are_corrected_by_keyboard_and_the_corrections_undone() {
    let kindred = Kindred::with_tiny_model();
    let note = format!("---\ntitle: Untitled\ntags: [garden]\n---\n{BEES}");
    let file = kindred.write("bees.md", &note);
    kindred.add();
    let details = || {
        let hit = &kindred.search("beekeeper", &[])["results"][0];
        json!([hit["title"], hit["authors"], hit["year"], hit["tags"]])
    };
    let own = details();
    let window = Window::open(&kindred);
    window.read_first_hit("beekeeper", "beekeeper");
    window.press("ctrl+i");
    window.wait_for("dialog input:focus", "");
    window.press("ctrl+a");
    window.type_text("On Queens\tMoreau, Ines");
    window.press("Return");
    window.enter("Tomas Berg\t2019-13");
    window.wait_for("dialog [role=alert]", "“2019-13” is no date");
    assert_eq!((window.accessibility_faults(), details()), (Vec::new(), own.clone()));
    window.press("ctrl+a");
    window.type_text("2019-03\t\t\t");
    window.press("End");
    window.enter(", #hive/queen");

    window.wait_for(&format!("{PANE} h3"), "On Queens");
    window.wait_for(PANE, "Moreau, Ines and Tomas Berg, 2019");
    window.wait_for_first_hit("On Queens");
    assert_eq!(details(), json!(["On Queens", ["Moreau, Ines", "Tomas Berg"], 2019, ["garden", "hive/queen"]]));
    assert_eq!(fs::read_to_string(file).unwrap(), note);

    window.wait_for_count("dialog", 0);
    window.choose(READER_MENU, "Details");
    window.wait_for("dialog", "Undo corrections");
    window.tab_to("form button[type=button]");
    window.press("Return");
    window.wait_for("[aria-label=Messages]", "Corrections undone");
    assert_eq!(details(), own);
}

#[test]
fn open_goes_to_the_page_in_zotero_and_to_the_heading_in_obsidian() {
    let mut kindred = Kindred::with_tiny_model();
    let opened = kindred.record_what_is_opened();
    kindred.write("vault/.obsidian/app.json", "{}");
    let note = kindred.write("vault/Bees & C++.md", format!("Notes.\n\n## The hive\n\n{BEES}"));
    kindred.write("Zotero/storage/AAAA/lease.pdf", fixture("lease.pdf"));
    let linked = kindred.write("soup.txt", SOUP);
    kindred.write("plain.txt", "A heron.");
    let zotero = Connection::open(kindred.document("Zotero/zotero.sqlite")).unwrap();
    zotero.execute_batch(include_str!("../zotero.sql")).unwrap();
    let items = format!(
        "ALTER TABLE items ADD libraryID; CREATE TABLE groups (groupID, libraryID); INSERT INTO groups VALUES (77, 2);
         UPDATE items SET libraryID = 2 WHERE key = 'BBBB';
         UPDATE itemAttachments SET path = iif(itemID = 2, 'storage:lease.pdf', '{}')",
        linked.display()
    );
    zotero.execute_batch(&items).unwrap();
    kindred.add();

    let window = Window::open(&kindred);
    let folder = note.parent().unwrap().to_str().unwrap().replace('/', "%2F");
    for (word, kind, app, address) in [
        ("boiler", "pdf", "Zotero", "zotero://open-pdf/library/items/AAAA?page=3".to_owned()),
        ("queen", "md", "Obsidian", format!("obsidian://open?path={folder}%2FBees%20%26%20C%2B%2B.md%23The%20hive")),
        ("Zorblax", "note", "Zotero", "zotero://select/library/items/ITEM3".to_owned()),
        ("leeks", "txt", "Zotero", "zotero://select/groups/77/items/BBBB".to_owned()),
    ] {
        window.read_first_hit(&format!("\"{word}\" type:{kind}"), word);
        window.wait_for(READER, word);
        match kind {
            "txt" => window.press("ctrl+alt+Return"),
            _ => window.choose(READER_MENU, &format!("Open in {app}")),
        }
        eventually(&address, &opened, |opened| opened.lines().last() == Some(&address));
    }
    window.read_first_hit("\"heron\"", "plain.txt");
    window.wait_for(READER, "heron");
    window.click(READER_MENU);
    window.wait_for("[role=menuitem]", "Copy link");
    assert!(window.texts("button[aria-label^='Open in']").is_empty());
}
