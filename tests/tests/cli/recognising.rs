//! OCR reads no scan twice, and its text stays searchable while its file changes.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use kindred_tests::answers::{list, text};
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, COMET};
use kindred_tests::{Kindred, Running, until};

const SCANNED: &str = "\"registered post\"";

/// With a Tesseract that counts its pictures, and reads none while the file `hold` exists.
fn with_counted_ocr() -> Kindred {
    let mut kindred = Kindred::with_tiny_model();
    let (runs, hold) = (kindred.write(kindred.path("runs"), ""), kindred.path("hold"));
    kindred.before_tesseract(&format!("echo >> {runs:?}; while [ -e {hold:?} ]; do sleep 0.05; done"));
    kindred
}

fn runs(kindred: &Kindred) -> usize {
    fs::read(kindred.path("runs")).unwrap().len()
}

/// Starts a sync, and returns when it waits for Tesseract.
fn held_sync(kindred: &Kindred) -> Running {
    kindred.write(kindred.path("hold"), "");
    let (before, sync) = (runs(kindred), kindred.start(&["sync"]));
    until("OCR to start", || runs(kindred) > before);
    sync
}

fn release(kindred: &Kindred, sync: Running) {
    fs::remove_file(kindred.path("hold")).unwrap();
    sync.wait().ok();
}

/// The same picture in other bytes.
fn scan(version: usize) -> Vec<u8> {
    [fixture("scan.png"), vec![0; version]].concat()
}

fn message(subject: &str, body: &str, scan: Option<Vec<u8>>) -> String {
    let attached = scan.map(|bytes| {
        let head = "Content-Type: image/png\nContent-Disposition: attachment; filename=scan.png\nContent-Transfer-Encoding: base64";
        format!("--cut\n{head}\n\n{}\n", BASE64_STANDARD.encode(bytes))
    });
    format!(
        "From - Mon Jan  1 09:30:00 2024\nSubject: {subject}\nContent-Type: multipart/mixed; boundary=cut\n\n--cut\n\n{body}\n{}--cut--\n\n",
        attached.unwrap_or_default()
    )
}

fn scanned_members(kindred: &Kindred) -> Vec<String> {
    let results = kindred.search(SCANNED, &["--mode", "words"]);
    let mut names: Vec<String> = list(&results["results"]).iter().map(|hit| text(&hit["member"]).to_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_scanned_attachment_is_read_once_wherever_its_message_goes() {
    let (kindred, bees) = (with_counted_ocr(), message("Bees", BEES, None));
    kindred.write("Inbox", message("Notice", "See this.", Some(scan(0))));
    kindred.add();
    let once = runs(&kindred);

    kindred.write("Inbox", bees.clone() + &message("Notice", "See this.", Some(scan(0))));
    kindred.sync();
    assert_eq!(scanned_members(&kindred), ["message-2.eml/scan.png"]);
    kindred.write("Inbox", &bees);
    kindred.write("Archive", message("Fwd: Notice", "See this.", Some(scan(0))));
    assert_eq!(kindred.sync().problems, 0);
    assert_eq!((kindred.matching(SCANNED), runs(&kindred)), (vec!["Archive".into()], once));
    kindred.check();
}

#[test]
fn a_mailbox_changes_under_a_running_ocr_and_neither_loses_its_work() {
    let (kindred, first) = (with_counted_ocr(), message("Notice", "See this.", Some(scan(0))));
    kindred.write("Inbox", message("Bees", BEES, None) + &first);
    kindred.add();
    let (once, second) = (runs(&kindred), message("Another", "And this.", Some(scan(1))));
    kindred.append("Inbox", &second);
    let sync = held_sync(&kindred);
    assert_eq!(scanned_members(&kindred), ["message-2.eml/scan.png"]);

    fs::rename(kindred.write(".new", first + &second + &message("Comet", COMET, None)), kindred.document("Inbox"))
        .unwrap();
    let other = kindred.start(&["sync"]);
    until("the new mail", || kindred.matching("telescope") == ["Inbox"]);
    release(&kindred, sync);
    other.wait().ok();
    assert_eq!(scanned_members(&kindred), ["message-1.eml/scan.png", "message-2.eml/scan.png"]);
    assert_eq!((runs(&kindred), kindred.problems()), (2 * once, vec![]));
    kindred.check();
}

#[test]
fn a_changed_scan_keeps_its_old_text_meanwhile_and_unlocking_does_not_wait() {
    let kindred = with_counted_ocr();
    kindred.write("scan.png", scan(0));
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.add();
    kindred.write("scan.png", scan(1));
    let sync = held_sync(&kindred);
    assert_eq!(kindred.matching(SCANNED), ["scan.png"]);

    let unlock = Running::start(&mut kindred.command(&["unlock", "documents/locked.pdf"]), b"open sesame\n");
    until("the locked file's text", || kindred.matching("registered type:pdf") == ["locked.pdf"]);
    release(&kindred, sync);
    unlock.wait().ok();
    assert_eq!(
        (kindred.matching("\"registered post\" type:png"), kindred.problems()),
        (vec!["scan.png".into()], vec![])
    );
    kindred.check();
}

#[test]
fn a_picture_in_documents_is_read_once_and_an_edit_does_not_wait_for_it() {
    let (kindred, hex) = (with_counted_ocr(), scan(0).iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    let illustrated = |text: &str| format!(r"{{\rtf1 {text}\par{{\pict\pngblip {hex}}}\par}}");
    kindred.write("bees.rtf", illustrated(BEES));
    kindred.add();
    kindred.write("comet.rtf", illustrated(COMET));
    kindred.sync();
    kindred.write("bees.rtf", illustrated("A narwhal went by."));
    kindred.sync();
    let mut found = kindred.matching(SCANNED);
    found.sort();
    assert_eq!((found, runs(&kindred), kindred.problems()), (vec!["bees.rtf".into(), "comet.rtf".into()], 1, vec![]));

    kindred.write("a.png", scan(1));
    kindred.write("bees.rtf", illustrated("An osprey went by."));
    let sync = held_sync(&kindred);
    assert_eq!(kindred.matching("osprey"), ["bees.rtf"]);
    release(&kindred, sync);

    assert!(kindred.library_holds("successor"));
    kindred.run(&["remove", "documents"]);
    assert!(!kindred.library_holds("successor"));
}
