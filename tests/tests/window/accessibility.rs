//! axe-core finds nothing on any page, in either theme, and nothing spills out of a small window.

use kindred_tests::Kindred;
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, prose};
use kindred_tests::window::{READER, STATUS, Window};

fn assert_every_page_is_sound(theme: &str, (width, height): (u64, u64)) {
    let kindred = Kindred::with_minilm();
    kindred.run(&["settings", &format!("theme={theme}")]);
    let window = Window::open(&kindred);
    window.resize(width, height);
    window.wait_for(&format!("[data-theme={theme}] h1"), "Drop");
    let mut faults = Vec::new();
    let mut audit = |state: &str| {
        faults.extend(window.accessibility_faults().iter().map(|fault| format!("{state}: {fault}")));
        let spills = window.script("return document.documentElement.scrollWidth > innerWidth", &[]) == true;
        faults.extend(spills.then(|| format!("{state}: it is wider than the window")));
    };
    audit("the empty library");

    kindred.write_notes();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred
        .write(format!("{}מכתב 東京.txt", "a very long name ".repeat(12)), format!("{BEES} שלום עולם. 東京の蜂蜜。"));
    kindred.write("draft.txt", prose(0..8));
    kindred.date("draft.txt", 1_000_000_000);
    kindred.write("final.txt", prose(1..9));
    kindred.add();
    window.wait_until_indexed("9 documents");
    audit("no query");

    window.read_first_hit("boiler", "p. 3");
    window.wait_in_reader_view("mark", "boiler");
    audit("a page in the reader");
    window.read_first_hit("שלום", "a very long name");
    window.wait_for(&format!("{READER} mark"), "שלום");
    window.click("Collect");
    window.click("Filters");
    window.click_first("[aria-label=Folders] button");
    window.wait_for("[aria-label='Filters in use']", "documents");
    audit("a text in the reader, with filters");
    window.click("Remove filter: In documents");
    window.click("Filters");
    window.search("\"no such phrase\"");
    window.wait_for("main", "No hits");
    audit("no hits");
    window.search("");

    for (control, css, sign) in [
        ("Collections", "blockquote", "beekeeper"),
        ("Models", "main", "In use"),
        ("Settings", "main", "Back up"),
        ("About", "main pre", "pdfium"),
        ("Map", "[aria-label=Clusters]", ""),
        ("Duplicates", "main h3", "2 versions"),
        ("Compare draft.txt with the newest", STATUS, "1 edited"),
        ("Problems", "main", "locked.pdf"),
    ] {
        window.click(control);
        window.wait_for(css, sign);
        audit(control);
    }
    // The sources are not listed in a folded sidebar.
    if !window.texts("[aria-label='Unfold the sidebar']").is_empty() {
        window.click("Unfold the sidebar");
    }
    for dialog in ["Unlock locked.pdf", "Options for documents", "Keyboard shortcuts"] {
        window.click(dialog);
        window.wait_for_count("dialog[open]", 1);
        audit(dialog);
        window.click("Close");
        window.wait_for_count("dialog[open]", 0);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    window.script("document.querySelector('main').append(document.createElement('input'))", &[]);
    assert!(!window.accessibility_faults().is_empty(), "axe-core missed a field with no name");
}

#[test]
fn the_light_theme_in_a_large_window() {
    assert_every_page_is_sound("light", (1260, 780));
}

#[test]
fn the_dark_theme_in_the_smallest_window() {
    assert_every_page_is_sound("dark", (800, 600));
}
