//! What becomes of a query while it is typed, and when it ends.

use kindred_tests::Kindred;
use kindred_tests::window::{BOX, READER, STATUS, Window};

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
