//! Tesseract is held to the limits of a reader, and ends with Kindred.

use std::fs;

use kindred_tests::answers::{assert_holds, text};
use kindred_tests::places::fixture;
use kindred_tests::{Job, Kindred, Running, Signal, until};

/// With a scan, and a Tesseract that runs `work` after noting its process.
fn with_tesseract_that(work: &str) -> Kindred {
    let mut kindred = Kindred::with_tiny_model();
    kindred.before_tesseract(&format!("echo $$ > {0:?}.new; mv {0:?}.new {0:?}; {work}", kindred.path("pid")));
    kindred.write("scan.png", fixture("scan.png"));
    kindred
}

/// A process that has ended has no command line, even before it is reaped.
fn wait_for_its_end(kindred: &Kindred) {
    let process = fs::read_to_string(kindred.path("pid")).unwrap();
    until("Tesseract to end", || fs::read(format!("/proc/{}/cmdline", process.trim())).unwrap_or_default().is_empty());
}

fn started(kindred: &Kindred) -> Running {
    let add = kindred.start(&["add", "documents"]);
    until("Tesseract to start", || kindred.path("pid").exists());
    add
}

#[test]
fn it_is_held_to_the_limits_of_time_and_memory() {
    let hungry = "{ head -c 200000000 /dev/zero; exec sleep 600; } | tail -n 1";
    for (limit, work, code) in
        [("limits.seconds=5", "exec sleep 600", "timeout"), ("limits.memory_mib=128", hungry, "too-large")]
    {
        let kindred = with_tesseract_that(work);
        kindred.run(&["settings", limit]);
        kindred.add();
        assert_eq!(kindred.problems(), [format!("scan.png: {code}")]);
        wait_for_its_end(&kindred);
    }
}

#[test]
fn it_ends_when_kindred_or_its_worker_is_killed() {
    for worker_first in [false, true] {
        let kindred = with_tesseract_that("exec sleep 600");
        let add = started(&kindred);
        let waiting = kindred.status();
        assert_holds(text(&waiting["problems"][0]["message"]), "OCR will read it");
        if worker_first {
            add.workers_below(Job::Ocr)[0].signal(Signal::Kill);
        }
        add.kill();
        wait_for_its_end(&kindred);
    }
}
