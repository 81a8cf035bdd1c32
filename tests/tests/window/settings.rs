//! The Settings and About pages.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use kindred_tests::answers::{assert_holds, assert_lacks, list};
use kindred_tests::window::{STATUS, Window};
use kindred_tests::{Kindred, eventually, until};

fn is_dark(window: &Window) -> bool {
    let body = "const [red] = getComputedStyle(document.body).backgroundColor.match(/\\d+/); return red < 128";
    window.script(body, &[]) == true
}

#[test]
fn settings_apply_at_once_and_are_kept() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.click("Settings");
    assert!(!is_dark(&window));
    window.click("Dark");
    until("the dark theme", || is_dark(&window));
    window.click("Time in seconds");
    window.press("ctrl+a");
    window.enter("45");
    until("the new limit", || kindred.json(&["settings"])["limits"]["seconds"] == 45);
    window.click("Check");
    window.wait_for(STATUS, "The library is sound");
    drop(window);

    let window = Window::open(&kindred);
    until("the dark theme", || is_dark(&window));
}

#[test]
fn a_change_in_the_window_leaves_what_the_command_line_has_changed() {
    let kindred = Kindred::with_tiny_model();
    let window = Window::open(&kindred);
    window.click("Settings");
    window.wait_for("[aria-label='Time in seconds']", "120");
    kindred.run(&["settings", "limits.nesting=3", "theme=dark"]);
    window.click("Time in seconds");
    window.press("ctrl+a");
    window.enter("45");
    let settings = eventually("the new limit", || kindred.json(&["settings"]), |now| now["limits"]["seconds"] == 45);
    assert_eq!((&settings["limits"]["nesting"], &settings["theme"]), (&3.into(), &"dark".into()));
    until("the dark theme", || is_dark(&window));
}

#[test]
fn no_control_moves_when_the_slow_settings_arrive() {
    let mut kindred = Kindred::with_tiny_model();
    let slow =
        kindred.write(kindred.path("bin/tesseract"), "#!/bin/sh\nuntil [ -e \"$HOME/go\" ]; do sleep 0.1; done\n");
    fs::set_permissions(slow, Permissions::from_mode(0o755)).unwrap();
    kindred.set_env("PATH", format!("{}:{}", kindred.path("bin").display(), std::env::var("PATH").unwrap()));
    let window = Window::open(&kindred);
    window.click("Settings");
    window.wait_for("main", "Theme");
    let body = "return [...document.querySelectorAll('.page :is(input, button)')]
                  .map((each) => `${each.ariaLabel ?? each.innerText} at ${each.getBoundingClientRect().top}`)";
    let before = window.script(body, &[]);
    assert_lacks(&window.texts("main").concat(), "Languages of scans");
    kindred.write(kindred.path("home/go"), "");
    window.wait_for("main", "Languages of scans");
    assert_eq!(list(&window.script(body, &[]))[..list(&before).len()], *list(&before));
}

#[test]
fn diagnostics_are_copied_with_no_name_or_text_of_a_document() {
    let kindred = Kindred::with_notes();
    kindred.write("confidential.pdf", "%PDF-1.4 and no more");
    kindred.sync();
    let window = Window::open(&kindred);
    window.click("About");
    window.click("Copy diagnostics");
    window.wait_for("[aria-label=Messages]", "copied");
    let diagnostics = window.desktop.clipboard();
    assert_holds(&diagnostics, env!("CARGO_PKG_VERSION"));
    assert_holds(&diagnostics, "all-MiniLM-L6-v2");
    for private in ["confidential", "beekeeper", "bees.txt", kindred.path("documents").to_str().unwrap()] {
        assert_lacks(&diagnostics, private);
    }
}
