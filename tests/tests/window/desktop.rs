//! Quick search, links to passages, the tray and starting at login. The desktop has no D-Bus unless a test starts one.

use std::fs;
use std::path::Path;

use kindred_tests::answers::{assert_holds, assert_lacks, count};
use kindred_tests::places::program;
use kindred_tests::texts::{COMET, prose};
use kindred_tests::window::{Desktop, HITS, READER, SessionBus, Tray, Window};
use kindred_tests::{Job, Kindred, Running, eventually, until};

const QUICK: &str = "Quick search";
const MESSAGES: &str = "[aria-label=Messages]";

fn start(desktop: &Desktop, argument: &str) -> Running {
    Running::start(desktop.program(program("kindred-desktop")).arg(argument), b"")
}

#[test]
fn a_shortcut_opens_quick_search_and_enter_opens_the_file() {
    let mut kindred = Kindred::with_notes();
    let opened = kindred.record_what_is_opened();
    let window = Window::open(&kindred);
    window.click("Settings");
    window.click("Ctrl+Shift+Space");
    until("the shortcut to be kept", || kindred.path("home/data/kindred/at-hand.json").exists());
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
    let app = start(&desktop, "--quick");
    desktop.focus(QUICK);
    assert!(!desktop.has_window("Kindred"));
    desktop.xdotool(&["key", "Escape"]);
    app.wait().ok();
}

#[test]
fn a_shortcut_that_cannot_be_had_stays_off_and_names_the_other_way() {
    let kindred = Kindred::with_tiny_model();
    let app = program("kindred-desktop");
    let window = Window::launch(&kindred, Path::new("/usr/bin/env"), &[Path::new("WAYLAND_DISPLAY=none"), &app]);
    window.click("Settings");
    window.click("Alt+Space");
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
fn the_icon_joins_a_tray_that_comes_later_and_its_menu_works() {
    let kindred = Kindred::with_tiny_model();
    let (bus, app) = (SessionBus::start(&kindred), program("kindred-desktop"));
    let on_bus = format!("DBUS_SESSION_BUS_ADDRESS={}", bus.address);
    let window = Window::launch(&kindred, Path::new("/usr/bin/env"), &[Path::new(&on_bus), &app]);
    window.click("Settings");
    window.click("Stay in the tray");
    window.wait_for("main", "This desktop shows no icon");

    let mut tray = Tray::start(&kindred, &bus);
    let icon = tray.icon();
    assert_eq!(icon["menu"], serde_json::json!(["Quick Search", "Open Kindred", "Quit"]));
    assert!(icon["status"] == "Active" && count(&icon["colours"]) > 2, "{icon}");
    assert_eq!(icon["tooltip"], "Kindred");
    window.click("Start at login");
    window.wait_for_count("[aria-label='Start at login'][aria-checked=true]", 1);
    assert_lacks(&window.texts("main").concat(), "shows no icon");

    window.close();
    tray.choose("Quick Search");
    window.desktop.focus(QUICK);
    tray.choose("Open Kindred");
    window.desktop.focus("Kindred");
    tray.choose("Quit");
    let claim = fs::File::open(kindred.path("library/library.db-window.lock")).unwrap();
    until("the app to end", || claim.try_lock().is_ok());
}

#[test]
fn a_request_that_comes_while_the_app_starts_is_answered() {
    let kindred = Kindred::with_tiny_model();
    let desktop = Desktop::start(&kindred);
    let _app = start(&desktop, "--");
    // The window shows before its page loads, and the watcher starts after that.
    desktop.focus("Kindred");
    start(&desktop, "--quick").wait().ok();
    desktop.focus(QUICK);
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
