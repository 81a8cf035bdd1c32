//! What a document says, or is called, never becomes part of the page or a program that runs.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use kindred_tests::containers::Mail;
use kindred_tests::texts::BEES;
use kindred_tests::window::{HITS, READER, Window};
use kindred_tests::{Kindred, eventually};

const MARKUP: &str = "<b class=planted>heron<img src=x class=planted>";

#[test]
fn markup_stays_text_everywhere() {
    let kindred = Kindred::with_tiny_model();
    let mail = Mail { from: "a@example.org", day: "4 Mar 2021", subject: MARKUP, body: MARKUP, attached: None };
    kindred.write(format!("{MARKUP}/{MARKUP}.eml"), mail.eml());
    kindred.write(format!("{MARKUP}/{MARKUP}.pdf"), "%PDF-1.4 and no more");
    kindred.run(&["add", &format!("documents/{MARKUP}")]);
    let window = Window::open(&kindred);
    let assert_shown_as_text = |css: &str| {
        window.wait_for(css, MARKUP);
        assert!(window.texts(".planted").is_empty());
    };

    window.read_first_hit("heron", "heron");
    for css in [HITS, READER, "nav"] {
        assert_shown_as_text(css);
    }
    window.click("Collect");
    for (button, page) in [("Collections", "Collection"), ("Problems", "Problems")] {
        window.click(button);
        assert_shown_as_text(&format!("section[aria-label={page}]"));
    }
}

#[test]
fn open_hands_a_document_to_the_desktop_but_never_a_script() {
    let mut kindred = Kindred::with_tiny_model();
    let opener = kindred.write(kindred.path("bin/xdg-open"), "#!/bin/sh\necho \"$1\" $(env) >>\"$HOME/opened\"\n");
    let script = kindred.write("install.sh", "#!/bin/sh\necho heron\n");
    for program in [opener, script] {
        fs::set_permissions(program, Permissions::from_mode(0o755)).unwrap();
    }
    let bees = kindred.write("bees.txt", BEES);
    kindred.add();
    kindred.set_env("PATH", format!("{}:{}", kindred.path("bin").display(), std::env::var("PATH").unwrap()));

    let window = Window::open(&kindred);
    window.read_first_hit("\"heron\"", "install.sh");
    window.click("Open");
    window.read_first_hit("\"queen\"", "bees.txt");
    window.wait_for(READER, "queen");
    window.click("Open");
    let opened = || fs::read_to_string(kindred.path("home/opened")).unwrap_or_default();
    let opened = eventually("the note to be opened", opened, |opened| opened.contains(bees.to_str().unwrap()));
    assert!(!opened.contains("install.sh"), "{opened}");
    // The window's own choice of renderer is not for other programs.
    assert!(opened.contains("HOME=") && !opened.contains("WEBKIT_DISABLE_DMABUF_RENDERER"), "{opened}");
}
