//! What becomes of a query while it is typed, and when it ends.

use kindred_tests::texts::ASKS_BICYCLE;
use kindred_tests::window::{BOX, HITS, READER, STATUS, Window};
use kindred_tests::{Job, Kindred, Signal};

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
