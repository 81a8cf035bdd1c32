//! A library in a synced folder.

use kindred_tests::Kindred;
use kindred_tests::texts::BEES;
use kindred_tests::window::Window;

#[test]
fn the_window_warns_of_a_library_in_a_synced_folder() {
    let mut kindred = Kindred::with_minilm();
    kindred.set_env("KINDRED_LIBRARY", kindred.path("Dropbox/library.db"));
    kindred.write("bees.txt", BEES);
    kindred.add();
    let window = Window::open(&kindred);
    window.wait_for(".banner", "a folder that Dropbox syncs");
    window.click("Not now");
    window.wait_for_count(".banner.warning", 0);
}
