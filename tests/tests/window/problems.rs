//! The Problems page: each cause with its next step.

use kindred_tests::Kindred;
use kindred_tests::places::fixture;
use kindred_tests::texts::BEES;
use kindred_tests::window::Window;

const PAGE: &str = "section[aria-label=Problems]";

#[test]
fn a_locked_file_is_unlocked_and_locked_again_and_a_damaged_one_excluded() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.write("cut.pdf", "%PDF-1.4 and no more");
    kindred.add();
    let window = Window::open(&kindred);
    window.click("2 problems");

    window.click("Unlock locked.pdf");
    window.wait_for("dialog[open]", "text will be stored");
    window.wait_for("input[type=password]:focus", "");
    window.enter("open barley");
    window.wait_for("dialog [role=alert]", "does not open locked.pdf");
    window.press("ctrl+a");
    window.enter("open sesame");
    window.wait_for_count("dialog[open]", 0);

    window.click("Exclude cut.pdf");
    window.wait_for(PAGE, "No problems");
    window.wait_for(PAGE, "/cut.pdf in the source");
    assert!(kindred.document("cut.pdf").exists());

    window.click("Search");
    window.read_first_hit("\"registered post\"", "locked.pdf");
    window.wait_in_reader_view("mark", "registered");
    assert!(!kindred.library_holds("sesame"));

    window.click("1 file unlocked");
    window.click("Lock again: locked.pdf");
    window.wait_for("button[aria-label='Unlock locked.pdf']", "");
    assert!(kindred.matching("registered").is_empty());
}

#[test]
fn the_rest_of_a_long_log_is_said_to_be_found_by_words_only_and_is_embedded_on_request() {
    let kindred = Kindred::with_tiny_model();
    let lines: String = (0..3000).map(|job| format!("2026-01-31 09:30:00 INFO job {job} has ended well\n")).collect();
    kindred.write("server.log", lines);
    kindred.add();
    let window = Window::open(&kindred);
    window.read_first_hit("job", "server.log");
    window.wait_for("[aria-label=Reader]", "the rest by words only");
    window.click("1 file partly by words only");
    window.click("Embed all of it: server.log");
    window.wait_for("main", "No problems");
    window.wait_until_indexed("1 document");
    assert_eq!(kindred.status()["words_only_files"], 0);
}

#[test]
fn a_secret_is_included_and_a_links_target_added_with_one_click_each() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("note.txt", "A note.");
    kindred.write("prod.env", "DB_PASSWORD=madeupword");
    kindred.write(kindred.path("elsewhere/bees.txt"), BEES);
    std::os::unix::fs::symlink("../elsewhere", kindred.document("linked")).unwrap();
    kindred.add();
    let window = Window::open(&kindred);
    window.click("Problems");
    window.wait_for(PAGE, "credentials and env files");
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.click("Include prod.env");
    window.wait_until_indexed("2 documents");
    window.click("Add its target: linked");
    window.wait_until_indexed("3 documents");
    window.wait_for_count(&format!("{PAGE} li button"), 0);
    assert_eq!(kindred.matching("queen madeupword"), ["elsewhere/bees.txt", "prod.env"]);
}
