//! Every file that is not searched says why, and what to do about it.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list, text};
use kindred_tests::containers::zip;
use kindred_tests::places::{fixture, project_file};
use kindred_tests::texts::{BEES, BICYCLE, prose};

const PROGRAM: &[u8] = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3E\0";

/// Leaves the programs that `PATH` names out of reach.
fn hide_tesseract(kindred: &mut Kindred) {
    kindred.set_env("PATH", kindred.path("no-programs"));
}

#[test]
#[cfg(target_os = "linux")]
fn each_bad_file_has_its_code_and_stops_nothing() {
    let mut kindred = Kindred::with_tiny_model();
    hide_tesseract(&mut kindred);
    kindred.write("bees.txt", BEES);
    kindred.write("blank.txt", " \n\n");
    kindred.write("cut.pdf", &fixture("lease.pdf")[..300]);
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.write("program.exe", PROGRAM);
    kindred.write("scan.png", fixture("scan.png"));
    std::os::unix::fs::symlink("nowhere.txt", kindred.document("dangling.txt")).unwrap();
    let expected = [
        "blank.txt: empty",
        "cut.pdf: damaged",
        "dangling.txt: unreadable",
        "locked.pdf: password",
        "program.exe: unsupported",
        "scan.png: needs-ocr",
    ];

    assert_eq!(kindred.add().problems, 6);
    assert_eq!(kindred.problems(), expected);
    let results = kindred.search("queen", &[]);
    assert_eq!(kindred.names(&results), ["bees.txt"]);
    // A file with no text hides nothing from a search.
    assert_eq!(results["unsearched"], 5);
    for (name, code) in expected.map(|problem| problem.split_once(": ").unwrap()) {
        let path = format!("documents/{name}");
        assert_holds(&kindred.fails(&["read", &path], code), name);
        let status = kindred.json(&["status", &path]);
        assert!(status["searchable"] == false && status["problems"][0]["code"] == code, "{status}");
    }
}

#[test]
fn a_problem_goes_when_its_file_is_mended_or_deleted() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", &fixture("lease.pdf")[..300]);
    kindred.write("blank.txt", "");
    assert_eq!(kindred.add().problems, 2);
    kindred.write("lease.pdf", fixture("lease.pdf"));
    fs::remove_file(kindred.document("blank.txt")).unwrap();
    assert_eq!(kindred.sync().problems, 0);
    assert_eq!(kindred.matching("boiler"), ["lease.pdf"]);

    kindred.write("lease.pdf", &fixture("lease.pdf")[..300]);
    assert_eq!(kindred.sync().problems, 1);
    assert!(kindred.matching("boiler").is_empty());
}

#[test]
fn many_unsupported_files_make_one_line() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..40 {
        kindred.write(format!("tool-{number}.exe"), [PROGRAM, &[number]].concat());
    }
    kindred.add();
    let shown = kindred.run(&["status"]).stdout;
    assert_holds(&shown, "40 files of type .exe");
    assert_lacks(&shown, "tool-");
    assert_eq!(kindred.problems().len(), 40);
}

#[test]
fn a_file_past_a_limit_is_read_once_the_limit_is_raised() {
    let (kindred, padded) = (Kindred::with_tiny_model(), format!("{BEES}{}", "\n".repeat(1 << 21)));
    kindred.write("large.txt", &padded);
    kindred.run(&["settings", "limits.file_mib=1"]);
    kindred.add();
    assert_eq!(kindred.problems(), ["large.txt: too-large"]);

    kindred.write("packed.zip", zip(&[("large.txt", format!("{padded}{BICYCLE}").as_bytes())]));
    kindred.run(&["settings", "limits.file_mib=10", "limits.unpacked_mib=1"]);
    kindred.sync();
    assert_eq!(kindred.problems(), ["packed.zip: too-large"]);
    assert!(kindred.matching("queen").contains(&"large.txt".to_owned()));

    kindred.run(&["settings", "limits.unpacked_mib=10"]);
    assert_eq!(kindred.sync().problems, 0);
    assert_eq!(kindred.matching("derailleur"), ["packed.zip"]);
}

#[test]
fn a_locked_file_is_unlocked_and_its_password_is_not_kept() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.add();
    kindred.feed(&["--json", "unlock", "documents/locked.pdf"], "open barley\n").failed_with("password");
    assert_eq!(kindred.problems(), ["locked.pdf: password"]);

    kindred.feed(&["unlock", "documents/locked.pdf"], "open sesame\n").ok();
    assert!(kindred.problems().is_empty());
    assert!(kindred.library_holds("registered post") && !kindred.library_holds("sesame"));

    fs::rename(kindred.document("locked.pdf"), kindred.document("moved.pdf")).unwrap();
    assert_eq!(kindred.sync().problems, 0);
    assert_eq!(kindred.matching("registered"), ["moved.pdf"]);
    assert_holds(&kindred.run(&["read", "documents/moved.pdf", "--password", "open sesame"]).stdout, "sixty days");
    for flags in [&["--password", "-"][..], &["--password"]] {
        let read = kindred.feed(&[&["read", "documents/moved.pdf"], flags].concat(), "open sesame\n");
        assert_holds(&read.ok().stdout, "sixty days");
    }
    let read = kindred.feed(&["read", "--password", "documents/moved.pdf"], "open sesame\n");
    assert_holds(&read.ok().stdout, "sixty days");
    assert!(!kindred.fails(&["read", "--password", "open sesame"], "usage").contains("sesame"));
}

#[test]
fn new_readers_try_encrypted_files_again_and_leave_unlocked_text() {
    let kindred = Kindred::with_tiny_model();
    let still_locked = zip(&[(".iwpv2", b"key")]);
    kindred.write("both.zip", zip(&[("locked.pdf", &fixture("locked.pdf")), ("letter.pages", &still_locked)]));
    kindred.write("protected.xls", fixture("protected.xls"));
    kindred.add();
    kindred.feed(&["unlock", "documents/both.zip"], "open sesame\n");
    let as_of_old = "UPDATE files SET content_id = NULL, problem_code = 'password', problem_facts = 'It is encrypted.'
                     WHERE file_type = 'xls'; DELETE FROM settings WHERE key = 'readers'";
    rusqlite::Connection::open(kindred.library()).unwrap().execute_batch(as_of_old).unwrap();
    kindred.sync();
    assert_eq!(kindred.problems(), ["both.zip: password"]);
    assert_eq!(kindred.matching("registered refund"), ["both.zip", "protected.xls"]);
}

#[test]
fn an_encrypted_office_file_is_unlocked() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("locked.docx", fixture("locked.docx"));
    kindred.add();
    assert_eq!(kindred.problems(), ["locked.docx: password"]);
    kindred.feed(&["unlock", "documents/locked.docx"], "open sesame\n").ok();
    assert!(kindred.problems().is_empty());
    assert_eq!(kindred.matching("quinces"), ["locked.docx"]);
}

#[test]
fn a_scan_is_read_once_tesseract_is_installed() {
    let mut kindred = Kindred::with_tiny_model();
    hide_tesseract(&mut kindred);
    kindred.write("scan.png", fixture("scan.png"));
    kindred.add();
    assert_eq!(kindred.problems(), ["scan.png: needs-ocr"]);
    assert_holds(text(&kindred.status()["problems"][0]["message"]), "Install Tesseract");

    kindred.set_env("PATH", std::env::var_os("PATH").unwrap());
    let report = kindred.sync();
    assert!(report.problems == 0 && report.embedded > 0, "{report:?}");
    assert_eq!(kindred.matching("\"registered post\""), ["scan.png"]);
    assert_eq!(kindred.sync().indexed, 0);
}

#[test]
#[cfg(unix)]
fn a_file_or_folder_that_may_not_be_read_loses_nothing() {
    use std::os::unix::fs::PermissionsExt;

    let kindred = Kindred::with_tiny_model();
    let set_mode =
        |name: &str, mode: u32| fs::set_permissions(kindred.document(name), fs::Permissions::from_mode(mode));
    kindred.write("closed/bees.txt", BEES);
    kindred.add();
    kindred.write("secret.txt", BICYCLE);
    set_mode("closed", 0o000).and(set_mode("secret.txt", 0o000)).unwrap();
    let report = kindred.run_unprivileged("--json sync").json();
    set_mode("closed", 0o700).and(set_mode("secret.txt", 0o600)).unwrap();
    assert_eq!(report["removed"], 0);
    assert_eq!(kindred.problems(), ["closed: unreadable", "secret.txt: unreadable"]);
    assert_eq!(kindred.matching("queen derailleur"), ["closed/bees.txt"]);

    assert_eq!(kindred.sync().embedded, 1);
    assert!(kindred.problems().is_empty());
    assert_eq!(kindred.matching("queen derailleur"), ["closed/bees.txt", "secret.txt"]);
}

#[test]
fn an_encoded_blob_is_hardly_embedded_and_the_words_around_it_are_found() {
    let (kindred, mut random) = (Kindred::with_tiny_model(), fastrand::Rng::with_seed(1));
    let blob: String = (0..400_000).map(|at| if at % 77 == 76 { '\n' } else { random.alphanumeric() }).collect();
    kindred.write("export.txt", format!("{}\n\n{blob}\n\n{BEES}", prose(0..2)));
    let report = kindred.add();
    assert!(report.embedded < 20, "{report:?}");
    assert_eq!(kindred.matching("beekeeper"), ["export.txt"]);
    assert!(list(&kindred.status()["problems"]).is_empty());
}

#[test]
fn a_wrong_password_does_not_spoil_an_unlocked_file() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.add();
    kindred.feed(&["unlock", "documents/locked.pdf"], "open sesame\n").ok();
    kindred.feed(&["unlock", "documents/locked.pdf"], "open barley\n");
    assert_eq!(kindred.problems(), [""; 0]);
    assert_eq!(kindred.matching("registered"), ["locked.pdf"]);
}

#[test]
fn a_picture_with_no_text_is_listed_and_counted_apart() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("icon.png", fs::read(project_file("icons/32x32.png")).unwrap());
    kindred.write("nothing.txt", "");
    kindred.add();
    assert_eq!(kindred.problems(), ["icon.png: empty", "nothing.txt: empty"]);
    let status = kindred.status();
    assert_eq!((&status["problem_count"], &status["textless_pictures"]), (&2.into(), &1.into()));
}
