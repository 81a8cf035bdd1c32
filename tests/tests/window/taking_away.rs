//! Quotes, the collection, exports, and searches that are kept.

use std::fs;

use kindred_tests::answers::{assert_holds, assert_lacks};
use kindred_tests::places::fixture;
use kindred_tests::window::{BOX, HITS, READER, Window};
use kindred_tests::{Kindred, eventually};

#[test]
fn passages_are_quoted_collected_kept_and_exported() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.write("sum.txt", "=SUM(A1:A9) counts the herons");
    kindred.add();

    let window = Window::open(&kindred);
    window.read_first_hit("\"registered post\"", "p. 2");
    window.click("Copy as a quote");
    window.wait_for("[aria-label=Messages]", "Quote copied");
    let quote = window.desktop.clipboard();
    assert_holds(&quote, "sixty days’ written notice");
    assert!(quote.ends_with("— Residential Lease Agreement (2026), lease.pdf, p. 2"), "{quote}");
    window.click("Collect");
    window.read_first_hit("\"herons\"", "sum.txt");
    window.wait_for(READER, "herons");
    window.press("ctrl+d");
    window.wait_for_count("[aria-label=Collections] [data-count='2']", 1);
    drop(window);

    kindred.write("sum.txt", "Rewritten since.");
    let window = Window::open(&kindred);
    window.click("Collections");
    window.wait_for_count("blockquote", 2);
    for (format, name, expected) in
        [("CSV", "out.csv", "'=SUM(A1:A9)"), ("Markdown", "out.md", "> The tenant may terminate")]
    {
        window.choose("Export collection", format);
        window.give_path("Export", &kindred.path(name));
        let exported = || fs::read_to_string(kindred.path(name)).unwrap_or_default();
        assert_holds(&eventually("the export", exported, |text| text.contains("p. 2")), expected);
    }
    window.click("Remove quote");
    window.wait_for_count("blockquote", 1);
}

#[test]
fn saved_and_recent_searches_outlast_a_restart() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.search("supper recipe type:md");
    window.wait_for_first_hit("leeks");
    window.click("Save this search");
    window.wait_for_count("[aria-label='Save this search'][aria-pressed=true]", 1);
    window.read_first_hit("beekeeper", "queen");
    window.search("");
    window.wait_for("[aria-label='Recent searches']", "beekeeper");
    drop(window);

    let window = Window::open(&kindred);
    window.wait_for("[aria-label='Recent searches']", "beekeeper");
    window.click_first("[aria-label='Saved searches'] button");
    window.wait_for(BOX, "supper recipe type:md");
    window.wait_for_count(HITS, 2);
    window.click("Clear the search");
    window.click("Forget supper recipe type:md");
    window.wait_for_count("[aria-label='Saved searches']", 0);
}

#[test]
fn hits_are_exported_and_so_are_those_like_a_file() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    let export = |name: &str, expected: &str| {
        window.choose("Export results", "CSV");
        window.give_path("Export", &kindred.path(name));
        eventually(
            "the export",
            || fs::read_to_string(kindred.path(name)).unwrap_or_default(),
            |text| text.contains(expected),
        )
    };
    window.search("\"leeks\"");
    window.wait_for_count(HITS, 1);
    assert_lacks(&export("found.csv", "soup.md"), "bees.txt");

    window.drop_on_box(&kindred.document("soup.md"));
    window.wait_for_count(HITS, 4);
    assert_lacks(&export("similar.csv", "bees.txt"), "soup.md");
}
