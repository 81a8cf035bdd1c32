//! The Models page, and the switch for reranking.

use kindred_tests::Kindred;
use kindred_tests::models::{CROSS_ENCODER, E5, MINILM};
use kindred_tests::texts::{ANSWER, ASKS_SOUP, BEES, ECHO, QUESTION};
use kindred_tests::window::Window;

#[test]
fn the_library_switches_to_another_model_and_a_wrong_one_is_refused() {
    let kindred = Kindred::with_notes();
    kindred.install(E5);
    let window = Window::open(&kindred);
    window.click("Models");
    window.wait_for("main li:has(.badge)", MINILM);

    let page = kindred.write(kindred.path("page.gguf"), "<html>Sign in</html>");
    window.click("Model name");
    window.enter(page.to_str().unwrap());
    window.wait_for("[role=alert]", "page.gguf cannot be used");

    window.click(&format!("Use {E5}"));
    window.wait_for("footer", &format!("{E5} · "));
    assert_eq!(kindred.status()["model"], E5);
    window.click(&format!("Remove {MINILM}"));
    window.wait_for_count(&format!("[aria-label='Download and use {MINILM}']"), 1);
    window.search(ASKS_SOUP);
    window.wait_for_first_hit("leeks");
}

#[test]
fn the_rerank_switch_reorders_the_hits() {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    kindred.write("echo.txt", ECHO);
    kindred.write("answer.txt", ANSWER);
    kindred.write("bees.txt", BEES);
    kindred.add();
    let window = Window::open(&kindred);
    window.search(QUESTION);
    window.wait_for_first_hit("echo.txt");
    window.click("Rerank");
    window.wait_for_first_hit("answer.txt");
}
