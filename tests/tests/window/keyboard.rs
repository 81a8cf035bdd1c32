//! Everything without a mouse.

use kindred_tests::Kindred;
use kindred_tests::window::{BOX, HITS, READER, Window};

fn focused(css: &str) -> String {
    format!("{css}:focus")
}

#[test]
fn from_a_query_to_the_reader_and_around_the_pages() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.wait_for(BOX, "");
    window.press("ctrl+k");
    window.wait_for(&focused(BOX), "");
    window.type_text("queen OR comet");
    window.wait_for(BOX, "queen OR comet");
    let hits = window.wait_for_count(HITS, 2);
    let word_of = |hit: &String| if hit.contains("queen") { "queen" } else { "comet" };

    for (key, hit) in [("Down", &hits[0]), ("Down", &hits[1]), ("Up", &hits[0])] {
        window.press(key);
        window.wait_for(&format!("{HITS}[aria-selected=true]"), word_of(hit));
        window.wait_for(READER, word_of(hit));
    }
    window.press("Return");
    window.wait_for(&focused(READER), "");

    for (keys, page) in
        [("ctrl+2", "Collection"), ("ctrl+comma", "Settings"), ("alt+Left", "Collection"), ("alt+Right", "Settings")]
    {
        window.press(keys);
        window.wait_for("main h2", page);
    }
    window.press("question");
    window.wait_for("dialog[open]", "Go to the search box");
    window.press("Escape");
    window.wait_for_count("dialog[open]", 0);

    window.press("ctrl+1");
    window.wait_for_count(HITS, 2);
    window.press("ctrl+3");
    window.wait_for("main h2", "Problems");
    window.press("slash");
    window.wait_for(&focused(BOX), "queen OR comet");
    window.press("Escape");
    window.wait_for("main", "Search 5 documents");
    assert_eq!(window.texts(BOX), [""]);
}
