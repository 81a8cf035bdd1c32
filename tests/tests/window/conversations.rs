//! A mail is read among the others of its thread.

use kindred_tests::Kindred;
use kindred_tests::answers::assert_lacks;
use kindred_tests::window::{READER, Window};

const OWN_TEXT: &str = "[role=document] .text";
const EARLIER: &str = "[aria-label='Earlier messages'] button";
const LATER: &str = "[aria-label='Later messages'] button";

const LEAK: &str = "The boathouse roof leaks above the second skiff, and the water has reached the oars.";
const COST: &str = "Could the committee say by Friday how much of this year's money is left for repairs?";

#[test]
fn the_reader_shows_the_conversation_and_folds_what_is_quoted_but_no_match() {
    let kindred = Kindred::with_tiny_model();
    let mail = |number: u32, name: &str, text: &str| {
        let answers = if number > 1 { "References: <1@example.org>\n" } else { "" };
        format!(
            "From post@example.org Thu Jan  1 00:00:00 2015\nFrom: {name} <p{number}@example.org>\n\
             Date: {number} Jan 2024 09:00:00 +0000\nMessage-ID: <{number}@example.org>\n{answers}Subject: Autumn\n\n{text}\n\n"
        )
    };
    let quoted = format!("> {LEAK}\n>\n> {COST}");
    let (second, third) =
        (format!("A roofer comes on Monday.\n\n{quoted}"), format!("The skiff is dry now.\n\n{quoted}"));
    kindred.write("Inbox.mbox", mail(3, "Cai", &third) + &mail(1, "Ada", &format!("{LEAK}\n\n{COST}")));
    kindred.write("Sent.mbox", mail(2, "Ben", &second));
    kindred.add();
    let window = Window::open(&kindred);

    window.read_first_hit("\"roofer\"", "roofer");
    window.wait_in_reader_view("mark", "roofer");
    window.wait_for(EARLIER, LEAK);
    window.wait_for(LATER, "The skiff is dry now.");
    assert_lacks(&[window.texts(OWN_TEXT), window.texts(LATER)].concat().concat(), "oars");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.tab_to(&format!("{OWN_TEXT} button[aria-expanded=false]"));
    window.press("Return");
    window.wait_for(OWN_TEXT, LEAK);

    window.tab_to(LATER);
    window.press("Return");
    window.wait_for(OWN_TEXT, "From: Cai");
    window.wait_for(&format!("{EARLIER} mark"), "roofer");
    window.wait_for_count(EARLIER, 2);
    window.press("ctrl+f");
    window.wait_for("[role=search] input:focus:not([type=search])", "");
    window.type_text("oars");
    window.wait_in_reader_view("blockquote mark.current", "oars");
    assert_lacks(&window.texts(OWN_TEXT).concat(), "Friday");
    window.wait_for("blockquote :last-child", "[…]");
    window.wait_for("section[aria-label=Reader]", "Message 3 of 3");

    window.read_first_hit("\"dry\" \"Friday\"", "Cai");
    window.wait_for(&format!("{READER} blockquote mark"), "Friday");
}
