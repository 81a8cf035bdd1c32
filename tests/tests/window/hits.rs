//! The list of hits: its order, its threads and passages, and how it grows but does not jump.

use std::collections::HashSet;

use kindred_tests::answers::{assert_holds, assert_lacks};
use kindred_tests::texts::{BEES, SOUP, paragraph};
use kindred_tests::window::{HITS, READER, STATUS, Window};
use kindred_tests::{Kindred, until};

#[test]
fn a_filter_alone_lists_newest_first_and_more_loads_on_scrolling() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..120 {
        kindred.write(format!("town/day-{number}.txt"), format!("Entry {number} of the log."));
        kindred.date(format!("town/day-{number}.txt"), 1_000_000_000 + number);
    }
    kindred.write("garden/bees.txt", BEES);
    kindred.run(&["add", "documents/town", "documents/garden"]);
    let window = Window::open(&kindred);
    window.search("in:town");
    window.wait_for(STATUS, "120 documents, newest first");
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

#[test]
fn hits_are_sorted_by_their_own_dates_and_back() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("best.md", "---\ndate: 2011-05-02\n---\nHeron, heron.");
    kindred.write("middle.md", "---\ndate: 2015-02-03\n---\nA heron flew by on a grey day in winter.");
    kindred.write("late.md", "---\ndate: 2022-07-09\n---\nSomewhere along the slow brown river there stood a heron.");
    kindred.date("late.md", 1_000_000_000);
    kindred.write("undated.md", "Nobody wrote down when they saw this other heron by the old mill.");
    kindred.date("undated.md", 1_000_000_000);
    kindred.add();
    let window = Window::open(&kindred);
    window.search("heron");
    window.wait_for_first_hit("best.md");
    window.press("ctrl+shift+s");
    window.wait_for_first_hit("late.md");
    let hits = window.texts(HITS);
    for (hit, date) in hits.iter().zip(["Jul 9, 2022", "Feb 3, 2015", "May 2, 2011", "Modified Sep"]) {
        assert_holds(hit, date);
    }
    window.click("By date");
    window.wait_for_first_hit("best.md");
}

#[test]
fn a_thread_is_one_hit_that_opens_the_mail_which_said_it() {
    let kindred = Kindred::with_minilm();
    let said = "The boathouse roof leaks above the second skiff.";
    for (number, answers, text) in [
        (1, "", said.to_owned()),
        (2, "In-Reply-To: <1@example.org>\n", format!("Thanks.\n\n> {said}")),
        (3, "In-Reply-To: <2@example.org>\n", format!("Noted.\n\n> Thanks.\n>\n> > {said}")),
        (4, "", "The boathouse is booked for the party.".to_owned()),
    ] {
        let head = format!("From: p{number}@example.org\nDate: {number} Jan 2024 09:00:00 +0000\n{answers}");
        kindred.write(format!("{number}.eml"), format!("{head}Message-ID: <{number}@example.org>\n\n{text}\n"));
    }
    kindred.add();
    let window = Window::open(&kindred);
    window.search("boathouse roof leaks");
    let hits = window.wait_for_count(HITS, 2);
    assert_holds(&hits[0], "p1@example.org");
    assert_holds(&hits[0], "3 messages");
    assert_lacks(&hits[1], "messages");
    window.press("Down");
    window.wait_for(&format!("{READER} mark"), "roof");
}

#[test]
fn a_hit_unfolds_to_its_best_passages_and_then_to_all() {
    let kindred = Kindred::with_tiny_model();
    let days = (0..12).map(|day| format!("# Day {day}\n\nA heron came. {}\n\n", paragraph(day)));
    kindred.write("diary.md", days.collect::<String>());
    kindred.add();
    let window = Window::open(&kindred);
    window.search("heron");
    window.wait_for(&format!("{HITS} [title='More passages']"), "More");
    window.press("Down");
    window.wait_for(READER, "heron");
    window.press("Right");
    window.wait_for(HITS, "Show all 12 passages");
    assert_eq!(window.texts(HITS).len(), 5);
    window.press("Right");
    assert_eq!(window.wait_for_count(HITS, 12).into_iter().collect::<HashSet<String>>().len(), 12);
    window.press("Right");
    window.wait_for_count(HITS, 1);
}

#[test]
fn rows_lead_with_what_tells_them_apart_and_shrink_to_one_line() {
    let kindred = Kindred::with_tiny_model();
    for (name, title) in [
        ("acme.md", "Non-Disclosure Agreement"),
        ("birch.md", "Non-Disclosure Agreement"),
        ("cedar mutual nda.md", "EXHIBIT 10.2"),
        ("0042.md", "Terms of the heron society"),
    ] {
        kindred.write(name, format!("---\ntitle: {title}\n---\nA heron came to {name}. {}", paragraph(1)));
    }
    kindred.add();
    let window = Window::open(&kindred);
    window.search("heron");
    window.wait_for_count(HITS, 4);
    let mut leads = window.texts(&format!("{HITS} strong"));
    leads.sort();
    assert_eq!(leads, ["Terms of the heron society", "acme.md", "birch.md", "cedar mutual nda.md"]);
    assert!(window.measure(HITS, "offsetHeight") < 120.0);

    window.press("ctrl+shift+b");
    until("one line a hit", || window.measure(HITS, "offsetHeight") < 32.0);
    window.wait_for(&format!("{HITS} mark"), "heron");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.click("One line for each document");
    until("whole rows", || window.measure(HITS, "offsetHeight") > 60.0);
}

#[test]
fn a_line_parts_the_real_matches_from_the_nearest() {
    let kindred = Kindred::with_minilm();
    kindred.write("logs.txt", "We trained on the Criteo click logs.");
    kindred.write("ads.txt", "The Criteo benchmark has forty million rows.");
    kindred.write("bees.txt", BEES);
    kindred.write("soup.txt", SOUP);
    kindred.add();
    let window = Window::open(&kindred);
    window.search("Criteo");
    window.wait_for_count(HITS, 4);
    let lines = window.wait_for_count("[role=listbox] > *", 5);
    assert_holds(&lines[2], "No more matches");
    assert!(lines[..2].iter().all(|line| line.contains("Criteo")), "{lines:?}");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.press("ctrl+shift+a");
    window.wait_for("[aria-label=Results]", "2 selected");
}
