//! Quick search, links to passages, the tray and starting at login. The desktop here has no D-Bus and no tray.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use kindred_tests::answers::assert_holds;
use kindred_tests::places::program;
use kindred_tests::texts::{COMET, prose};
use kindred_tests::window::{Desktop, HITS, READER, Window};
use kindred_tests::{Job, Kindred, Running, eventually, until};

const QUICK: &str = "Quick search";
const MESSAGES: &str = "[aria-label=Messages]";

fn start(desktop: &Desktop, argument: &str) -> Running {
    Running::start(desktop.program(program("kindred-desktop")).arg(argument), b"")
}

fn note_what_is_opened(kindred: &mut Kindred) {
    let opener = kindred.write(kindred.path("bin/xdg-open"), "#!/bin/sh\necho \"$1\" >>\"$HOME/opened\"\n");
    fs::set_permissions(opener, Permissions::from_mode(0o755)).unwrap();
    kindred.set_env("PATH", format!("{}:{}", kindred.path("bin").display(), std::env::var("PATH").unwrap()));
}

/// The page's sections load one by one, and a click can miss while they move.
fn choose_shortcut(window: &Window, keys: &str, answered: impl Fn() -> bool) {
    window.click("Settings");
    until("the shortcut to be answered", || {
        window.click(keys);
        (0..50).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            answered()
        })
    });
}

#[test]
fn a_shortcut_opens_quick_search_and_enter_opens_the_file() {
    let mut kindred = Kindred::with_notes();
    note_what_is_opened(&mut kindred);
    let window = Window::open(&kindred);
    choose_shortcut(&window, "Ctrl+Shift+Space", || kindred.path("home/data/kindred/at-hand.json").exists());
    assert!(!window.desktop.has_window(QUICK));

    window.press("ctrl+shift+space");
    window.desktop.focus(QUICK);
    window.turn_to("#quick");
    window.wait_for("main", "Find a passage");
    assert_eq!(window.script("return [innerWidth, innerHeight]", &[]), serde_json::json!([680, 440]));
    window.type_text("queen");
    window.wait_for(&format!("{HITS}:first-child mark"), "queen");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.press("Return");
    let opened = || fs::read_to_string(kindred.path("home/opened")).unwrap_or_default();
    eventually("the note to be opened", opened, |opened| opened.contains("bees.txt"));
    until("quick search to hide", || !window.desktop.has_window(QUICK));

    start(&window.desktop, "--quick").wait().ok();
    window.desktop.focus(QUICK);
    window.press("Escape");
    until("quick search to hide", || !window.desktop.has_window(QUICK));

    window.press("ctrl+shift+space");
    window.desktop.focus(QUICK);
    window.type_text("Jupiter");
    window.press("ctrl+Return");
    until("quick search to hide", || !window.desktop.has_window(QUICK));
    window.turn_to("");
    window.wait_for(READER, "Jupiter");
}

#[test]
fn quick_search_alone_ends_with_its_window() {
    let kindred = Kindred::with_tiny_model();
    let desktop = Desktop::start(&kindred);
    let mut app = start(&desktop, "--quick");
    desktop.focus(QUICK);
    assert!(!desktop.has_window("Kindred"));
    // The page may not hear the first.
    until("the app to end", || {
        desktop.xdotool(&["key", "Escape"]);
        app.has_ended()
    });
    app.wait().ok();
}

#[test]
fn a_shortcut_that_cannot_be_had_stays_off_and_names_the_other_way() {
    let kindred = Kindred::with_tiny_model();
    let app = program("kindred-desktop");
    let window = Window::launch(&kindred, Path::new("/usr/bin/env"), &[Path::new("WAYLAND_DISPLAY=none"), &app]);
    choose_shortcut(&window, "Alt+Space", || window.texts(MESSAGES).concat().contains("--quick"));
    window.wait_for(MESSAGES, "kindred-desktop --quick");
    window.wait_for("[aria-label='Quick search'] label:has(:checked)", "Off");
}

#[test]
fn in_the_tray_the_library_stays_current_with_no_model_loaded() {
    let kindred = Kindred::with_notes();
    let entry = kindred.path("home/config/autostart/kindred.desktop");
    let window = Window::open(&kindred);
    window.click("Settings");
    window.wait_for_count(":is([aria-label='Stay in the tray'], [aria-label='Start at login'])[aria-checked=false]", 2);
    window.click("Start at login");
    window.wait_for_count("[aria-label='Start at login'][aria-checked=true]", 1);
    assert_holds(&fs::read_to_string(&entry).unwrap(), "kindred-desktop\" --background");
    window.click("Start at login");
    until("the entry to go", || !entry.exists());
    window.click("Stay in the tray");
    window.wait_for("main", "This desktop shows no icon");

    until("the model to load", || !window.workers(Job::Queries).is_empty());
    window.close();
    until("the model to unload", || window.workers(Job::Queries).is_empty());
    kindred.write("night.txt", format!("{COMET} Clouds came later."));
    until("the new note", || kindred.status()["documents"] == 6);
    start(&window.desktop, "--").wait().ok();
    window.desktop.focus("Kindred");
    until("the model to load again", || !window.workers(Job::Queries).is_empty());
    window.quit();

    let desktop = Desktop::start(&kindred);
    let _app = start(&desktop, "--background");
    fs::remove_file(kindred.document("night.txt")).unwrap();
    until("the note to go", || kindred.status()["documents"] == 5);
    assert!(!desktop.has_window("Kindred"));
}

#[test]
fn a_link_leads_back_to_its_passage_and_to_nothing_outside_the_library() {
    let kindred = Kindred::with_tiny_model();
    let name = "field notes (1) & more.txt";
    kindred.write(name, format!("{}\n\nA heron stood in the weir.", prose(0..60)));
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("\"heron\"", "field notes");
    window.wait_in_reader_view("mark", "heron");
    window.press("ctrl+shift+k");
    window.wait_for(MESSAGES, "Link copied");
    let link = window.desktop.clipboard();
    assert!(link.starts_with("kindred://") && !link.contains([' ', '(', ')']), "{link}");

    window.click("Settings");
    start(&window.desktop, &link).wait().ok();
    window.wait_in_reader_view("p", "heron");
    kindred.write("../secret.txt", COMET);
    let outside = "kindred://passage?document=1&passage=0&text=000000000000&path=";
    start(&window.desktop, &format!("{outside}{}", kindred.path("secret.txt").display())).wait().ok();
    window.wait_for(MESSAGES, "not in this library");
    start(&window.desktop, &link[..link.len() - 3]).wait().ok();
    window.wait_for(MESSAGES, "not a whole Kindred link");
    assert_eq!(kindred.status()["documents"], 1);
    drop(window);

    fs::rename(kindred.document(name), kindred.document("moved.txt")).unwrap();
    kindred.sync();
    let window = Window::open_with(&kindred, &[Path::new(&link)]);
    window.wait_in_reader_view("p", "heron");
    kindred.write(name, "The river has run dry.");
    fs::remove_file(kindred.document("moved.txt")).unwrap();
    kindred.sync();
    until("the old text to be gone", || kindred.matching("heron").is_empty());
    start(&window.desktop, &link).wait().ok();
    window.wait_for(MESSAGES, "no longer has the passage");
    window.wait_for(READER, "run dry");
}
