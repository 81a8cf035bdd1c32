//! What becomes of a query while it is typed, and when it ends.

use kindred_tests::answers::assert_lacks;
use kindred_tests::texts::ASKS_BICYCLE;
use kindred_tests::window::{BOX, HITS, READER, STATUS, Window};
use kindred_tests::{Job, Kindred, Signal};

const RESULTS: &str = "[aria-label=Results]";

#[test]
fn enter_ends_the_query_so_that_its_last_word_is_no_prefix() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("paper.txt", "Kan measured the tides.");
    kindred.write("zoo.txt", "The kangaroo sleeps at noon.");
    kindred.add();
    let window = Window::open(&kindred);
    window.search("kan");
    window.wait_for(STATUS, "Words in 2 documents");
    window.press("Return");
    window.wait_for(STATUS, "Words in 1 document");
    window.wait_for(READER, "Kan measured");
    window.wait_for(BOX, "kan");
}

#[test]
fn while_the_model_is_silent_words_answer_and_what_is_typed_past_is_cancelled() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.search(ASKS_BICYCLE);
    window.wait_for(&format!("{HITS} mark.meaning"), "derailleur");
    let workers = window.workers(Job::Queries);
    workers.iter().for_each(|worker| worker.signal(Signal::Stop));

    window.search("comet");
    window.wait_for_count(HITS, 1);
    // This waits behind the search above, unless that is cancelled.
    window.search("type:md");
    window.wait_for(STATUS, "newest first");
    window.search("queen");
    window.wait_for_first_hit("bees.txt");
    window.wait_for_count(HITS, 1);
    workers.iter().for_each(|worker| worker.signal(Signal::Continue));
    window.wait_for_count(HITS, 5);
}

#[test]
fn a_correction_and_a_language_that_the_model_cannot_read_are_told() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.search("deraileur");
    window.press("Return");
    window.wait_for(RESULTS, "Also searched as derailleur");
    window.wait_for(&format!("{READER} mark.word"), "derailleur");
    window.search("Wie repariere ich die Gangschaltung an meinem Fahrrad, wenn sie nicht mehr geht?");
    window.wait_for(&format!("{RESULTS} .notice"), "cannot read German");
}

#[test]
fn marked_hits_steer_the_list_until_their_chips_are_removed() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.read_first_hit("beekeeper", "bees.txt");
    window.press("alt+Down");
    assert_lacks(&window.wait_for_count(HITS, 4).concat(), "bees.txt");
    window.click("Remove filter: Not bees.txt");
    window.wait_for_first_hit("bees.txt");
    window.click_first(HITS);
    window.click("Steer toward this hit");
    window.wait_for("[aria-label='Filters in use']", "More like");
    window.search("");
    window.wait_for_count("[aria-label='Filters in use']", 0);
}
