//! Quotes of what is selected, and the work with them in collections, by keyboard.

use std::fs;

use kindred_tests::answers::{assert_holds, assert_lacks};
use kindred_tests::containers::pdf;
use kindred_tests::texts::{BEES, COMET, SOUP, prose};
use kindred_tests::window::{MESSAGES, READER, READER_MENU, Window};
use kindred_tests::{Kindred, eventually};

const HERON: &str = "A grey heron stood in the reeds by the old mill.";

fn copy_quote(window: &Window, opening: &str) -> String {
    window.press("ctrl+shift+c");
    window.wait_for(MESSAGES, "Quote copied");
    eventually("the quote", || window.desktop.clipboard(), |quote| quote.starts_with(&format!("“{opening}")))
}

fn collect(window: &Window, word: &str, total: usize) {
    window.read_first_hit(&format!("\"{word}\""), word);
    window.wait_for(READER, word);
    window.press("ctrl+d");
    window.wait_for_count(&format!("[aria-label=Collections] [data-count='{total}']"), 1);
}

/// Goes to the collection, and to its first quote.
fn enter_collection(window: &Window, quotes: &[&str]) {
    window.press("ctrl+2");
    wait_for_quotes(window, quotes);
    window.wait_for("section:focus", "");
    window.press("Down");
    window.wait_for("[data-quote]:focus", "");
}

fn wait_for_quotes(window: &Window, quotes: &[&str]) {
    eventually(&format!("the quotes {quotes:?}"), || window.texts("figure blockquote"), |shown| shown == quotes);
}

#[test]
fn a_selection_is_quoted_from_text_and_from_pages_also_over_a_page_s_end() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(
        "walk.txt",
        format!("Walks\n\nThe path was dry all the way. {HERON}\n\nNobody else was about. It got dark."),
    );
    let first = [
        "The council met on a wet evening in March and heard the neighbours one by one. After a",
        "long debate it voted by five to two that the old granary should be saved from demo-",
    ];
    let second = [
        "lition and offered to the school as a workshop, with the costs to be shared by both of",
        "the parishes that have a claim on it. The meeting closed at ten.",
    ];
    kindred.write("minutes.pdf", pdf(&[&first, &second], "Minutes of the council"));
    kindred.add();
    let window = Window::open(&kindred);

    window.read_first_hit("\"path\"", "Walks");
    window.select_in_reader("grey heron", "Nobody else");
    assert_eq!(
        copy_quote(&window, "grey"),
        "“grey heron stood in the reeds by the old mill.\n\nNobody else”\n— Walks, walk.txt, line 1"
    );

    window.read_first_hit("\"granary\"", "minutes.pdf");
    window.wait_in_reader_view("mark", "granary");
    let whole = copy_quote(&window, "After a long debate");
    assert_holds(&whole, "saved from demolition and offered to the school");
    window.press("ctrl+minus");
    window.select_in_reader("neighbours", "debate");
    assert_eq!(copy_quote(&window, "neighbours"), "“neighbours one by one. After a long debate”\n— minutes.pdf, p. 1");

    window.select_in_reader("neighbours", "school");
    window.click("Collect");
    window.wait_for(MESSAGES, "Added to the collection");
    window.press("ctrl+2");
    let over_the_end = "neighbours one by one. After a long debate it voted by five to two that the old granary should be \
                        saved from demolition and offered to the school";
    wait_for_quotes(&window, &[over_the_end]);
    window.wait_for("[data-quote]", "minutes.pdf, pp. 1–2");
    window.click_first("[data-quote]");
    window.wait_in_reader_view(".band.passage", "");
}

#[test]
fn a_quote_opens_at_its_place_after_a_move_and_an_edit_or_says_that_it_is_gone() {
    let kindred = Kindred::with_tiny_model();
    let book = |before: u64, middle: &str| format!("{}\n\n{middle}\n\n{}", prose(0..before), prose(90..93));
    kindred.write("a.txt", book(2, HERON));
    kindred.write("bees.txt", BEES);
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"grey heron\"", "a.txt");
    window.wait_for(READER, HERON);
    window.select_in_reader("grey heron", "old mill.");
    window.press("ctrl+d");
    enter_collection(&window, &[&HERON[2..]]);

    fs::remove_file(kindred.document("a.txt")).unwrap();
    kindred.write("moved/b.txt", book(40, HERON));
    kindred.sync();
    window.press("Return");
    window.wait_for("[aria-label=Reader]", "b.txt");
    window.wait_in_reader_view("mark", "grey heron stood");
    window.wait_for(&format!("{READER}:focus"), "");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.press("Escape");
    window.wait_for_count(READER, 0);
    window.wait_for("[data-quote]:focus", "a.txt");

    fs::remove_file(kindred.document("moved/b.txt")).unwrap();
    kindred.sync();
    window.press("Return");
    window.wait_for("figure [role=alert]", "is no longer in the library");

    kindred.write("a.txt", book(2, "No bird came."));
    kindred.sync();
    window.press("Return");
    window.wait_for("figure [role=alert]", "no longer has these words");
    window.wait_for(READER, "No bird came");
}

#[test]
fn quotes_are_ordered_noted_found_and_brought_back() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    for (word, total) in [("queen", 1), ("leeks", 2), ("Jupiter", 3)] {
        collect(&window, word, total);
    }
    enter_collection(&window, &[BEES, SOUP, COMET]);
    for order in [[SOUP, BEES, COMET], [SOUP, COMET, BEES]] {
        window.press("alt+Down");
        wait_for_quotes(&window, &order);
    }
    window.press("Up");
    window.wait_for("[data-quote]:focus", "comet.md");
    window.press("n");
    window.wait_for("textarea:focus", "");
    window.enter("Ask Zofia <b>when</b>");
    window.wait_for("figure .note", "Ask Zofia <b>when</b>");
    window.wait_for("[data-quote]:focus", "comet.md");

    window.press("Delete");
    wait_for_quotes(&window, &[SOUP, BEES]);
    window.wait_for("[data-quote]:focus", "bees.txt");
    window.press("Delete");
    wait_for_quotes(&window, &[SOUP]);
    window.press("ctrl+z");
    wait_for_quotes(&window, &[SOUP, BEES]);
    window.press("ctrl+z");
    wait_for_quotes(&window, &[SOUP, COMET, BEES]);
    window.click("Remove quote");
    wait_for_quotes(&window, &[COMET, BEES]);
    window.click("Undo");
    window.wait_for(MESSAGES, "Quote restored");
    wait_for_quotes(&window, &[SOUP, COMET, BEES]);
    drop(window);

    let window = Window::open(&kindred);
    enter_collection(&window, &[SOUP, COMET, BEES]);
    window.press("ctrl+f");
    window.wait_for("[aria-label='Find a quote']:focus", "");
    window.type_text("the hiv");
    wait_for_quotes(&window, &[BEES]);
    window.search("zofia");
    window.click("1 collected quote has these words");
    wait_for_quotes(&window, &[COMET]);
}

#[test]
fn each_matter_has_a_collection_that_is_exported_in_every_format() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.md", format!("---\ntitle: Queens\nauthor: Inès Moreau\ndate: 2019-03-04\n---\n{BEES}"));
    kindred.write("soup.md", SOUP);
    kindred.add();
    let window = Window::open(&kindred);
    collect(&window, "leeks", 1);
    enter_collection(&window, &[SOUP]);
    let name = |name: &str| {
        window.wait_for("dialog input:focus", "");
        window.enter(name);
    };
    window.click("New collection");
    name("Chapter 2");
    window.wait_for("section[aria-label='Chapter 2']", "Nothing collected yet");
    window.click("New collection");
    name("Chapter 2");
    window.wait_for("dialog [role=alert]", "already");
    window.click("Close");
    window.choose("Options for the collection", "Rename…");
    name("Moreau v. Berg");
    window.wait_for("h2", "Moreau v. Berg");

    collect(&window, "queen", 2);
    window.wait_for(MESSAGES, "Added to Moreau v. Berg");
    enter_collection(&window, &[BEES]);
    window.wait_for("[data-quote]", "Moreau (2019), Queens");
    for (format, file, expected) in [
        ("Word", "out.docx", "— Moreau (2019), Queens"),
        ("Markdown", "out.md", "# Moreau v. Berg\n\n1 quote, exported on "),
        ("CSV", "out.csv", "\"Moreau (2019), Queens"),
        ("BibTeX", "out.bib", "@misc{moreau2019queens,\n  author = {Moreau, Inès}"),
        ("RIS", "out.ris", "AU  - Moreau, Inès\r\nTI  - Queens"),
        ("CSL-JSON", "out.json", "\"family\": \"Moreau\""),
    ] {
        window.choose("Export collection", format);
        window.give_path("Export", &kindred.path(file));
        let written = eventually(file, || fs::read(kindred.path(file)).unwrap_or_default(), |bytes| !bytes.is_empty());
        let text = String::from_utf8(written).unwrap_or_else(|_| kindred.run(&["read", file]).stdout);
        assert_holds(&text, expected);
        assert_lacks(&text, "leeks");
    }

    window.choose("Move quote", "Collection");
    wait_for_quotes(&window, &[]);
    window.read_first_hit("\"hive\"", "Queens");
    window.wait_for(READER, "frame");
    window.select_in_reader("each frame", "hive");
    window.choose(READER_MENU, "A new collection…");
    name("Hives");
    window.wait_for(MESSAGES, "Added to Hives");
    enter_collection(&window, &["each frame from the hive"]);
    window.click("Export collection");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.press("Escape");
    window.choose("Options for the collection", "Remove…");
    window.wait_for("dialog[open]", "Its 1 quote");
    window.click("Remove collection");
    wait_for_quotes(&window, &[SOUP, BEES]);
}
