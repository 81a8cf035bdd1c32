//! Short answers in the hits and in the reader, and the offer of their model.

use kindred_tests::Kindred;
use kindred_tests::containers::pdf;
use kindred_tests::models::{ANSWER_MODEL, CROSS_ENCODER};
use kindred_tests::texts::{ANSWER, ASKS_SOUP, QUESTION, prose};
use kindred_tests::window::{HITS, READER, Window};

const BANNER: &str = "main .banner";

#[test]
fn an_answer_stands_in_its_hit_and_is_marked_in_the_text_and_on_the_page() {
    let kindred = Kindred::with_minilm();
    kindred.install(ANSWER_MODEL);
    kindred.write("lisbon.txt", format!("{}\n\n{ANSWER}", prose(0..12)));
    let clause = ["This agreement is governed by and construed in accordance with the law of England", "and Wales."];
    kindred.write("contract.pdf", pdf(&[&["The supplier delivers the goods every Monday."], &clause], "Contract"));
    kindred.add();
    let window = Window::open(&kindred);

    // The hit is opened before its answer has come.
    window.enter(QUESTION);
    window.wait_for(&format!("{HITS} p.answer"), "545,000");
    window.wait_in_reader_view("mark.answer", "545,000");
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.search("which law governs the agreement?");
    window.wait_for(&format!("{HITS} p.answer"), "England and Wales");
    window.click_first(HITS);
    window.wait_for_count(&format!("{READER} [data-page='2'] .band.answer"), 2);
}

#[test]
fn the_answer_model_is_offered_at_a_question_until_it_is_declined() {
    let kindred = Kindred::with_notes();
    kindred.install(CROSS_ENCODER);
    let window = Window::open(&kindred);
    window.search(ASKS_SOUP);
    window.wait_for_first_hit("leeks");
    assert_eq!(window.texts(BANNER), [""; 0]);

    window.search("how long do the leeks simmer?");
    window.wait_for(BANNER, "gives short answers");
    window.wait_for(&format!("{BANNER} button"), " MB");
    window.click("No, thanks");
    window.wait_for_count(BANNER, 0);
    drop(window);

    let window = Window::open(&kindred);
    window.search("when is the invoice due?");
    window.wait_for_first_hit("fourteen days");
    assert_eq!(window.texts(BANNER), [""; 0]);
}
