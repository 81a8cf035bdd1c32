//! What Settings hands to other programs works as it is.

use kindred_tests::answers::{list, text};
use kindred_tests::assistant::Assistant;
use kindred_tests::server::Server;
use kindred_tests::window::Window;
use kindred_tests::{Kindred, eventually};
use serde_json::{Value, json};

/// Clicks a button that copies, and returns what it has copied.
fn copied(window: &Window, button: &str) -> String {
    let before = window.desktop.clipboard();
    window.click(button);
    eventually("the copy", || window.desktop.clipboard(), |now| *now != before)
}

#[test]
fn the_copied_configuration_and_key_reach_the_library() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.click("Settings");
    window.wait_for("main", "may upload what it reads");
    let configuration: Value = serde_json::from_str(&copied(&window, "Copy configuration")).unwrap();
    let entry = &configuration["mcpServers"]["kindred"];
    let mut command = kindred.program(text(&entry["command"]));
    command.args(list(&entry["args"]).iter().map(text)).env_remove("KINDRED_LIBRARY");
    command.envs(entry["env"].as_object().into_iter().flatten().map(|(name, value)| (name, text(value))));
    let found = Assistant::connect(&mut command).call("search", json!({ "query": "queen" })).unwrap();
    assert_eq!(kindred.names(&found)[0], "bees.txt");

    window.wait_for_count("[aria-label='Local server'][aria-checked=false]", 1);
    window.click("Local server");
    let server = Server::at(&copied(&window, "Copy address"), &copied(&window, "Copy key"));
    assert_eq!(kindred.names(&server.ask("/v1/search", &json!({ "query": "queen" })))[0], "bees.txt");
}
