//! The reader points at the passage: by its zoom, by its marks, and by keeping out of the way.

use kindred_tests::places::fixture;
use kindred_tests::texts::paragraph;
use kindred_tests::window::{MESSAGES, READER, READER_MENU, Window};
use kindred_tests::{Kindred, eventually, until};

/// A page of A4 with two columns in small type. The right one speaks of a heron.
fn two_columns() -> String {
    let column = |left: u32, bird: &str| {
        let line = |number: u32| match number {
            30 => format!("(On the last day a {bird} was seen at the old mill pond.) Tj 0 -11 Td "),
            _ => format!("(Site {left}{number:02} was visited twice in the spring of that year.) Tj 0 -11 Td "),
        };
        format!("BT /F 9 Tf {left} 780 Td {}ET ", String::from_iter((0..60).map(line)))
    };
    let text = column(50, "swan") + &column(310, "heron");
    format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
         2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[0 0 595 842]\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n\
         4 0 obj<</Length {}>>stream\n{text}\nendstream endobj\ntrailer<</Root 1 0 R>>\n",
        text.len()
    )
}

#[test]
fn a_page_of_two_columns_opens_at_the_passage_s_column() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("paper.pdf", two_columns());
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.resize(800, 600);
    let zoom = || window.measure(READER, "scrollWidth") / window.measure(READER, "clientWidth");
    let wait_for_whole_lines = || {
        let body = "const pane = document.querySelector(arguments[0]), view = pane.getBoundingClientRect();
                    const lines = [...pane.querySelectorAll('.band.passage')].map((line) => line.getBoundingClientRect());
                    return lines.length > 0 && lines.every((line) => line.left > view.left && line.right < view.right)";
        until("the passage's whole lines", || window.script(body, &[READER]) == true);
    };
    for (word, is_right) in [("heron", true), ("swan", false)] {
        window.read_first_hit(&format!("\"{word}\""), word);
        window.wait_in_reader_view("mark", word);
        until("a larger page", || zoom() > 1.8);
        wait_for_whole_lines();
        assert_eq!(window.measure(READER, "scrollLeft") > 200.0, is_right);
    }
    window.press("ctrl+0");
    until("the whole page", || zoom() < 1.01);
    window.press("ctrl+0");
    until("the column again", || zoom() > 1.8);

    window.read_first_hit("\"boiler\"", "p. 3");
    window.wait_in_reader_view("mark", "boiler");
    until("a whole page of one column", || zoom() < 1.01);
}

#[test]
fn the_query_s_words_are_strong_only_in_the_passage_and_a_collected_one_is_underlined() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("paper.pdf", two_columns());
    let days = (0..3).map(|day| format!("# Day {day}\n\nAn otter came. {}\n\n", paragraph(day)));
    kindred.write("diary.md", days.collect::<String>());
    kindred.add();
    let window = Window::open(&kindred);

    window.read_first_hit("heron spring type:pdf", "heron");
    window.wait_in_reader_view(".band.edge", "");
    let [strong, faint] = [".band.word", ".band.faint"].map(|css| window.texts(css).len());
    assert!(strong > 0 && faint > 3 * strong, "{strong} strong and {faint} faint marks");
    window.press("ctrl+d");
    window.wait_in_reader_view(".band.collected", "");

    window.read_first_hit("\"otter\"", "otter");
    let body = "return [...document.querySelectorAll(arguments[0])].map((mark) => getComputedStyle(mark).background)";
    let colours = |css: &str| window.script(body, &[&format!("{READER} {css} mark.word")]);
    let inside = eventually("a mark in the passage", || colours(".focused"), |found| found[0].is_string());
    let outside = colours("[data-passage]:not(.focused)");
    assert!(outside[0].is_string() && outside[0] != inside[0], "{outside} beside {inside}");
}

#[test]
fn the_head_has_few_buttons_of_which_one_says_whether_the_passage_is_collected() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let window = Window::open(&kindred);
    window.resize(800, 600);
    window.read_first_hit("\"boiler\"", "p. 3");
    window.wait_for_lines("[aria-label=Reader] .head button", &["Collect", "", "", ""]);
    let title = "[aria-label=Reader] h3";
    assert_eq!(window.measure(title, "scrollWidth"), window.measure(title, "clientWidth"));

    window.click("Collect");
    window.click("Collected");
    window.wait_for(MESSAGES, "Already in the collection");
    window.press("ctrl+e");
    window.wait_for("[aria-label='Show the hits again']", "");
    window.click(READER_MENU);
    window.wait_for("[role=menu]", "Next collected passage");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.take("Copy path");
    window.wait_for(MESSAGES, "Path copied");
    assert_eq!(window.desktop.clipboard(), kindred.document("lease.pdf").to_str().unwrap());
}
