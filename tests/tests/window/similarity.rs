//! More like this, Duplicates, Compare and the Map.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks};
use kindred_tests::texts::{BEES, SOUP, prose};
use kindred_tests::window::{HITS, READER, READER_MENU, STATUS, Window};

#[test]
fn a_document_or_a_file_dropped_on_the_box_finds_its_like() {
    let kindred = Kindred::with_notes();
    kindred.write("honey.txt", "In July the colony fills its combs with honey.");
    kindred.sync();
    let window = Window::open(&kindred);
    window.read_first_hit("beekeeper", "bees.txt");
    window.choose(READER_MENU, "More like this document");
    window.wait_for(STATUS, "Most alike first");
    window.wait_for_first_hit("honey.txt");
    assert!(!window.texts(&format!("{HITS} strong")).contains(&"bees.txt".to_owned()));

    window.drop_on_box(&kindred.write(kindred.path("stew.txt"), "Boil the carrots and onions, and season the broth."));
    window.wait_for_first_hit("leeks");
    window.wait_for_first_hit("carrots");
    assert_eq!(kindred.status()["documents"], 6);
}

#[test]
fn versions_are_listed_and_compared() {
    let kindred = Kindred::with_minilm();
    let terms = |rent: u32| format!("{}\n\nThe rent is {rent} euros a month.", prose(0..6));
    kindred.write("draft.txt", terms(900));
    kindred.date("draft.txt", 1_000_000_000);
    kindred.write("final.md", terms(950));
    kindred.write("bees.txt", BEES);
    kindred.write("bees again.txt", BEES);
    kindred.add();
    let window = Window::open(&kindred);
    window.click("Duplicates");
    window.wait_for("main h3", "2 identical files");
    window.wait_for("main h3", "2 versions");

    window.click("Compare draft.txt with the newest");
    window.wait_for(STATUS, "1 change");
    assert_eq!([window.wait_for_count("del", 1), window.texts("ins")].concat(), ["900", "950"]);
    for (button, name, expected) in
        [("as HTML", "out.html", "<del>900</del>"), ("for Word", "out.docx", "word/document.xml")]
    {
        window.click(&format!("Export the comparison {button}"));
        window.give_path("Export", &kindred.path(name));
        let exported = || std::fs::read(kindred.path(name)).unwrap_or_default();
        kindred_tests::until("the export", || String::from_utf8_lossy(&exported()).contains(expected));
    }
    window.click("Swap the sides");
    window.wait_for("del", "950");

    window.read_first_hit("\"beekeeper\"", "bees");
    window.choose(READER_MENU, "Compare with…");
    window.click("Find a document");
    window.enter("\"900 euros\"");
    window.wait_for("main", "draft.txt");
    window.wait_for("[aria-label=Paragraphs]", "beekeeper");
    window.wait_for_count("dialog[open]", 0);
}

#[test]
fn the_map_lists_its_clusters_lights_up_hits_and_opens_a_document() {
    let kindred = Kindred::with_minilm();
    kindred.write_filler("town", 20);
    for number in 0..20 {
        kindred.write(format!("hive-{number}.txt"), format!("{BEES} Hive {number} gave {} jars of honey.", number * 3));
    }
    kindred.add();
    let window = Window::open(&kindred);
    window.click("Map");
    window.wait_for_count("canvas[aria-label^='Map of 40 documents']", 1);
    window.click_first("[aria-label=Clusters] button");
    window.click_first("[aria-label=Documents] button");
    window.wait_for(READER, "");
    window.search("\"honey\"");
    window.wait_for(STATUS, "20 hits among 40 documents");
    // The labels are elements after the canvas, so no point is drawn over them.
    window.wait_for("canvas ~ .labels bdi", "");
}

#[test]
fn the_map_is_labelled_by_the_names_and_tags_of_notes() {
    let kindred = Kindred::with_minilm();
    let kinds = ["spring", "summer", "autumn", "winter", "morning", "evening", "weekend", "holiday"];
    for (number, kind) in kinds.iter().enumerate() {
        let front = |tags: &str| format!("---\npermalink: {kind}\ncssclasses: wide\n{tags}---\n\n## Introduction\n\n");
        kindred.write(format!("Queen rearing in the {kind}.md"), format!("{}{BEES} Hive {number}.", front("")));
        let soup = format!("{}{SOUP} Pot {number}.", front("tags: [eintopf]\n"));
        kindred.write(format!("Der eine und die andere {number}.md"), soup);
    }
    kindred.add();
    let window = Window::open(&kindred);
    window.press("ctrl+5");
    window.wait_for("[aria-label=Clusters]", "queen rearing");
    let labels = window.texts("[aria-label=Clusters]").concat();
    assert_holds(&labels, "eintopf");
    for noise in ["permalink", "cssclasses", "introduction", "der ", "eine", "und", "andere"] {
        assert_lacks(&labels, noise);
    }
}
