//! Notes read as in Obsidian.

use kindred_tests::Kindred;
use kindred_tests::answers::assert_lacks;
use kindred_tests::texts::{BEES, prose};
use kindred_tests::window::{BOX, HITS, READER, Window};

const TITLE: &str = "section[aria-label=Reader] h3";
const LINKS: &str = "[role=document] [role=link]";

const TIDES: &str = "---
tags: [coast]
status: provisional
---
The harbour ==dries out== at low water, and stays so for three hours. %%Ask Ines.%%
See [[Luna#Phases|what pulls it]] and [[Sun]].

> [!warning]- Thin ice
> The creek freezes over in January, and then nobody should try to walk across to the island.

> [!tip]
> Moor at the outer buoy, where there is always enough water for a boat with a deep keel.
";

fn vault() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write(".obsidian/app.json", "{}");
    kindred.write("Tides.md", TIDES);
    kindred.write("sky/Moon.md", format!("---\naliases: [Luna]\n---\n{}\n\n## Phases\n\n{BEES}", prose(0..40)));
    let cards = r#"[{"text": "Sail in **May** with the regatta."}, {"file": "Tides.md", "y": 1}]"#;
    kindred.write("Plan.canvas", format!(r#"{{"nodes": {cards}}}"#));
    kindred.add();
    kindred
}

#[test]
fn a_note_has_properties_callouts_and_highlights_and_no_fold_hides_a_match() {
    let kindred = vault();
    let window = Window::open(&kindred);
    window.read_first_hit("\"low water\"", "Tides");
    window.wait_for(&format!("{READER} [aria-label=Properties]"), "provisional");
    window.wait_for(&format!("{READER} .is-highlight"), "dries out");
    window.wait_for("[role=note]", "Moor at the outer buoy");
    assert_lacks(&window.texts(HITS).concat(), "provisional");
    for unshown in ["Ask Ines", "status:", "Luna", "[!", "==", "creek"] {
        assert_lacks(&window.texts(READER).concat(), unshown);
    }
    window.wait_for(&format!("{LINKS}.missing"), "Sun");
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.tab_to("[role=note] button");
    for (open, shown) in [(true, 2), (false, 1)] {
        window.press("Return");
        window.wait_for(&format!("[role=note] [aria-expanded={open}]"), "");
        window.wait_for_count("[role=note] .paragraph", shown);
    }
    window.press("ctrl+f");
    for hidden in ["creek", "provisional", "Luna"] {
        window.wait_for("[role=search] input:focus:not([type=search])", "");
        window.press("ctrl+a");
        window.type_text(hidden);
        window.wait_in_reader_view("mark.current", hidden);
    }

    window.click_first(&format!("{LINKS}.tag"));
    window.wait_for(BOX, "tag:coast");
    window.wait_for_count(HITS, 1);
}

#[test]
fn links_and_backlinks_are_followed_and_back_returns() {
    let kindred = vault();
    let window = Window::open(&kindred);
    window.read_first_hit("\"regatta\"", "Plan");
    window.wait_for(&format!("{READER} .is-strong"), "May");
    window.tab_to(LINKS);
    window.press("Return");
    window.wait_for(TITLE, "Tides");
    window.wait_for(LINKS, "what pulls it");
    window.tab_to("[title='Luna#Phases']");
    window.press("Return");
    window.wait_for(TITLE, "Moon");
    window.wait_in_reader_view("h4", "Phases");

    window.wait_for("[aria-label=Backlinks]", "See what pulls it and Sun.");
    window.tab_to("[aria-label=Backlinks] button");
    window.press("Return");
    window.wait_for(TITLE, "Tides");
    window.wait_for(".missing", "Sun");
    window.tab_to(".missing");
    window.press("Return");
    window.wait_for("[aria-label=Messages]", "“Sun”, which is not in this library");

    for title in ["Moon", "Tides", "Plan"] {
        window.press("alt+Left");
        window.wait_for(TITLE, title);
    }
    window.wait_in_reader_view("mark", "regatta");
}
