//! Zotero and Obsidian are offered as sources, and a catalogue that cannot be read is shown.

use kindred_tests::Kindred;
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::window::{READER, Window};
use rusqlite::Connection;
use serde_json::json;

const OFFERS: &str = "[aria-label='Found on this computer'] li";

#[test]
fn what_zotero_and_obsidian_have_is_offered_until_it_is_added_or_declined() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(kindred.path("home/Zotero/storage/AAAA/one.txt"), BEES);
    let zotero = Connection::open(kindred.path("home/Zotero/zotero.sqlite")).unwrap();
    zotero.execute_batch(include_str!("../zotero.sql")).unwrap();
    let vault = |name: &str, opened: u64| {
        kindred.write(kindred.path(format!("{name}/Soup.md")), SOUP);
        json!({ "path": kindred.path(name), "ts": opened })
    };
    let vaults = json!({ "vaults": { "a": vault("Kitchen", 2), "b": vault("Diary", 1) } });
    kindred.write(kindred.path("home/config/obsidian/obsidian.json"), vaults.to_string());

    let window = Window::open(&kindred);
    window.wait_for("h1", "Drop files or folders");
    window.wait_for_count(OFFERS, 3);
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.tab_to("button[title$=Zotero]");
    window.press("Return");
    window.wait_until_indexed("2 documents");
    window.wait_for_count(OFFERS, 2);
    window.tab_to("[aria-label='Do not offer the Obsidian vault “Diary”']");
    window.press("Return");
    window.wait_for_count(OFFERS, 1);
    window.read_first_hit("zorblax", "Notes on Drones");
    window.wait_for(READER, "Compare with Zorblax");
    drop(window);

    let window = Window::open(&kindred);
    assert_eq!(window.wait_for_count(OFFERS, 1)[0].trim(), "Add the Obsidian vault “Kitchen”");
    window.click("Add the Obsidian vault “Kitchen”");
    window.wait_until_indexed("3 documents");
    window.wait_for_count(OFFERS, 0);
}

#[test]
fn a_catalogue_that_cannot_be_read_is_among_the_problems() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    kindred.write("zotero.sqlite", "This is what a failed sync left of the database.");
    kindred.write("refs.bib", "@book{a, file = {soup.md},\n title = {Leeks");
    window.click("2 problems");
    for message in ["Zotero's database cannot be read", "Its entries cannot be read"] {
        window.wait_for("section[aria-label=Problems]", message);
    }
}
