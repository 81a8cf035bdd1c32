//! Servers on the Models page, and sources that are kept from them.

use kindred_tests::keychain::Keychain;
use kindred_tests::models::MINILM;
use kindred_tests::remote::{Stalled, entries};
use kindred_tests::server::Server;
use kindred_tests::window::Window;
use kindred_tests::{Kindred, until};

const PICKER: &str = "Add, and keep on this computer";
const ROW: &str = "[aria-label=Servers] li";

#[test]
fn a_server_is_added_by_keyboard_with_its_key_in_the_keychain_and_is_removed() {
    let (mut kindred, workstation) = (Kindred::with_notes(), Kindred::with_notes());
    let _keychain = Keychain::start(&mut kindred);
    let server = Server::start(&workstation);
    let url = format!("http://127.0.0.1:{}/v1", server.port);
    let window = Window::open(&kindred);
    window.click("Models");
    window.wait_for("main", "no text leaves this computer");
    window.click("Add a server…");
    window.wait_for("dialog[open]", "passages will be sent to this server");

    // It is only typed, and never sent.
    window.wait_for("input:focus", "");
    window.type_text("http://gpu.example");
    window.wait_for("dialog [role=status]", "gpu.example is reached by plain HTTP");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.press("ctrl+a");
    window.type_text(&url);
    window.wait_for("input:focus", &url);
    window.wait_for_count("dialog .warning", 0);
    window.press("Return");
    window.wait_for("dialog [role=alert]", MINILM);
    window.wait_for("dialog [role=alert]", "401");

    ["Tab", "Tab", "Right"].into_iter().for_each(|key| window.press(key));
    window.wait_for_count("input[type=password]", 1);
    window.press("Tab");
    window.enter(&server.key);
    window.wait_for(ROW, "Ready · key in the keychain");
    assert!(!kindred.library_holds(&server.key) && Keychain::items(&kindred) == Some(1));
    window.quit();

    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..40, |_| String::new()));
    stalled.until_stored(0, 10);
    stalled.finish();
    let window = Window::open(&kindred);
    window.click("Models");
    window.wait_for(ROW, "a second");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.click(&format!("Remove {url}"));
    window.wait_for_count(ROW, 0);
    window.wait_for("button:focus", "Add a server…");
    until("the key to be gone", || Keychain::items(&kindred) == Some(0));
}

#[test]
fn a_source_is_marked_and_a_folder_is_added_marked() {
    let kindred = Kindred::with_notes();
    let diary = kindred.write(kindred.path("diary/monday.txt"), "It rained.");
    let window = Window::open(&kindred);
    window.click("Models");
    window.click("Options for documents");
    window.click("Never leaves this computer");
    window.wait_for_count("dialog [role=switch][aria-checked=true]", 1);
    assert_eq!(kindred.status()["sources"][0]["local_only"], true);
    window.click("Close");

    window.click("Add such a folder…");
    // Among its recent files, GTK's dialog takes no typed folder.
    window.desktop.focus(PICKER);
    window.press("alt+Home");
    window.give_path(PICKER, diary.parent().unwrap());
    window.wait_for("main", "diary, documents");
}
