//! A library in a synced folder.

use kindred_tests::Kindred;
use kindred_tests::texts::BEES;
use kindred_tests::window::Window;

#[test]
fn the_window_warns_of_a_synced_library_whose_log_another_program_keeps_open() {
    let mut kindred = Kindred::with_minilm();
    kindred.write("bees.txt", BEES);
    kindred.add();
    std::fs::rename(kindred.path("library"), kindred.path("Dropbox")).unwrap();
    kindred.set_env("KINDRED_LIBRARY", kindred.path("Dropbox/library.db"));
    let other_program = rusqlite::Connection::open(kindred.path("Dropbox/library.db")).unwrap();
    other_program.execute_batch("SELECT * FROM sources").unwrap();
    let window = Window::open(&kindred);
    window.wait_for(".banner", "a folder that Dropbox syncs");
    window.click("Not now");
    window.wait_for_count(".banner.warning", 0);
}
