//! Filters, browsing without a query, and a list that grows but does not jump.

use std::collections::HashSet;

use kindred_tests::texts::BEES;
use kindred_tests::window::{HITS, READER, STATUS, Window};
use kindred_tests::{Kindred, until};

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
fn a_source_is_browsed_newest_first_and_more_loads_on_scrolling() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..120 {
        kindred.write(format!("town/day-{number}.txt"), format!("Entry {number} of the log."));
        kindred.date(format!("town/day-{number}.txt"), 1_000_000_000 + number);
    }
    kindred.write("garden/bees.txt", BEES);
    kindred.run(&["add", "documents/town", "documents/garden"]);
    let window = Window::open(&kindred);
    window.click("town");
    window.wait_for_first_hit("day-119.txt");
    assert!(window.texts(HITS).len() < 120);

    until("the oldest document", || {
        window.script("document.querySelector('[role=listbox]').scrollBy(0, 1e6)", &[]);
        window.texts(HITS).last().unwrap().contains("day-0.txt")
    });
    let hits = window.texts(HITS);
    assert_eq!((hits.len(), hits.iter().collect::<HashSet<&String>>().len()), (120, 120));
}

#[test]
fn a_new_file_does_not_move_the_hit_that_is_being_read() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("first.txt", "Somewhere along the slow brown river there stood a heron.");
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("heron", "first.txt");
    kindred.write("heron.txt", "Heron, heron.");
    window.wait_until_indexed("2 documents");
    window.wait_for("main", "Show newer results");
    assert_eq!(window.texts(HITS).len(), 1);
    window.wait_for(READER, "brown river");

    window.click("Show newer results");
    window.wait_for_first_hit("heron.txt");
}

#[test]
fn an_absent_word_is_said_to_be_absent_and_a_near_one_is_offered() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    // With meaning too, the near one would be searched unasked.
    window.click("Filters");
    window.click("Words");
    window.search("deraileur");
    window.wait_for(STATUS, "No document has these words");
    window.click("derailleur");
    window.wait_for(STATUS, "Words in 1 document");
    window.search("\"no such phrase\"");
    window.wait_for("main", "No hits");
}
