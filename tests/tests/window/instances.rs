//! The window beside other programs on its library, and on a library that it cannot open.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use kindred_tests::places::program;
use kindred_tests::texts::COMET;
use kindred_tests::window::Window;
use kindred_tests::{Kindred, Running, eventually};

#[test]
fn a_second_instance_and_the_command_line_hand_their_work_to_the_window() {
    let kindred = Kindred::with_tiny_model();
    let window = Window::open(&kindred);
    window.wait_for("h1", "Drop files or folders");
    kindred.write_notes();
    Running::start(window.desktop.program(program("kindred-desktop")).arg("documents"), b"").wait().ok();
    window.wait_until_indexed("5 documents");

    kindred.write(kindred.path("sky/night.txt"), format!("{COMET} Clouds came later."));
    kindred.run(&["add", "sky"]);
    window.wait_until_indexed("6 documents");
    kindred.run(&["remove", "documents"]);
    window.wait_until_indexed("1 document");
}

#[test]
fn a_damaged_library_is_rebuilt_from_the_window() {
    let kindred = Kindred::with_notes();
    let whole = fs::read(kindred.library()).unwrap();
    kindred.write(kindred.library(), &whole[..whole.len() - 8192]);
    let window = Window::open(&kindred);
    window.wait_for("h1", "This library is damaged");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.click("Rebuild library");
    window.wait_until_indexed("5 documents");
    assert!(kindred.path("library/library.db.damaged-1").exists());
}

#[test]
fn a_new_library_is_made_and_the_old_one_is_opened_from_the_recent_ones() {
    let mut kindred = Kindred::with_minilm();
    // A library that the variable names is for that run alone, and is not remembered.
    kindred.set_env("KINDRED_LIBRARY", "");
    kindred.write_notes();
    kindred.add();
    let window = Window::open(&kindred);
    window.click("Settings");
    window.click("New library…");
    window.give_path("New", &kindred.path("second.db"));
    window.wait_for("h1", "Drop files or folders");
    assert_eq!(kindred.json(&["status", "--library", "second.db"])["documents"], 0);

    window.click("Settings");
    window.click("Open library.db");
    window.wait_until_indexed("5 documents");
    window.search("queen");
    window.wait_for_first_hit("bees.txt");
}

#[test]
fn the_window_comes_back_in_the_size_in_which_it_was_quit() {
    let kindred = Kindred::with_tiny_model();
    let window = Window::open(&kindred);
    window.resize(900, 640);
    window.quit();
    let window = Window::open(&kindred);
    eventually("the old width", || window.script("return innerWidth", &[]), |width| width == 900);
}

#[test]
#[should_panic(expected = "the app did not start")]
fn an_app_that_starts_only_at_the_second_try_fails_its_test() {
    let kindred = Kindred::without_model();
    let script = format!("#!/bin/sh\nmkdir tried || exec '{}'\n", program("kindred-desktop").display());
    let app = kindred.write(kindred.path("hesitant"), script);
    fs::set_permissions(&app, fs::Permissions::from_mode(0o755)).unwrap();
    Window::launch(&kindred, &app, &[]);
}
