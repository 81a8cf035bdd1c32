//! A worker that dies, hangs or swells costs one file at most.

use std::time::Duration;

use kindred_tests::answers::{Report, assert_holds, count, text};
use kindred_tests::containers::write_slow_zip;
use kindred_tests::texts::{ASKS_BICYCLE, BEES};
use kindred_tests::{Job, Kindred, Run, Signal, eventually, until};

/// A library of the five notes, and a slow file that the next sync will find.
fn with_a_slow_file() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    write_slow_zip(&kindred.document("slow.zip"), "inside.txt", "A heron stood in the reeds.");
    kindred
}

/// Syncs, and sends each of the first `times` readers the signal.
fn sync_with_readers(kindred: &Kindred, signal: Signal, times: usize) -> Run {
    let (mut sync, mut struck) = (kindred.start(&["--json", "sync"]), Vec::new());
    for _ in 0..times {
        let reader = sync.next_worker(Job::Reading, &struck);
        reader.signal(signal);
        struck.push(reader);
    }
    sync.wait().ok()
}

#[test]
fn a_killed_reader_is_restarted_and_its_file_is_named() {
    let kindred = with_a_slow_file();
    assert_holds(&sync_with_readers(&kindred, Signal::Kill, 1).stderr, "slow.zip");
    assert_eq!(kindred.matching("heron"), ["slow.zip"]);
    assert!(kindred.problems().is_empty());
}

#[test]
fn a_file_that_kills_two_readers_waits_for_a_retry() {
    let kindred = with_a_slow_file();
    assert_eq!(sync_with_readers(&kindred, Signal::Kill, 2).json()["problems"], 1);
    assert_eq!(kindred.sync(), Report { unchanged: 5, problems: 1, ..Report::default() });
    assert_eq!(kindred.problems(), ["slow.zip: damaged"]);

    assert_eq!(kindred.report(&["retry", "documents/slow.zip"]).indexed, 1);
    assert_eq!(kindred.matching("heron"), ["slow.zip"]);
    assert!(kindred.problems().is_empty());
}

#[test]
fn a_file_that_hangs_its_reader_times_out_until_the_limit_is_raised() {
    let kindred = with_a_slow_file();
    kindred.run(&["settings", "limits.seconds=1"]);
    sync_with_readers(&kindred, Signal::Stop, 2);
    assert_eq!(kindred.problems(), ["slow.zip: timeout"]);
    assert_holds(text(&kindred.status()["problems"][0]["message"]), "time limit");
    assert_eq!(kindred.sync().indexed, 0);

    kindred.run(&["settings", "limits.seconds=120"]);
    assert_eq!(kindred.sync().indexed, 1);
    assert_eq!(kindred.matching("heron"), ["slow.zip"]);
}

#[test]
fn a_reader_past_the_memory_limit_is_ended() {
    let kindred = with_a_slow_file();
    kindred.run(&["settings", "limits.memory_mib=1"]);
    kindred.sync();
    assert_eq!(kindred.problems(), ["slow.zip: too-large"]);
    assert_holds(text(&kindred.status()["problems"][0]["message"]), "1 MiB of memory");
}

#[test]
fn a_killed_embedder_is_restarted_and_no_query_waits_for_it() {
    let kindred = Kindred::with_notes();
    // More than its first request holds, which grows with the cores.
    kindred.write_filler("town", 50 * std::thread::available_parallelism().unwrap().get() as u64);
    let mut sync = kindred.start(&["sync", "--device", "cpu"]);
    let embedder = sync.next_worker(Job::Embedding, &[]);
    // It runs only in short steps, so that it is held with its first vectors stored and more to come.
    let step = || {
        embedder.signal(Signal::Continue);
        std::thread::sleep(Duration::from_millis(40));
        embedder.signal(Signal::Stop);
        let status = kindred.status();
        count(&status["passages"]) - count(&status["pending"])
    };
    eventually("the first new vectors", step, |&embedded| embedded > 5);
    assert!(embedder.is_lowered_for(Job::Embedding));
    assert_eq!(kindred.found(ASKS_BICYCLE, &["--mode", "meaning"])[0], "bicycle.txt");
    assert!(count(&kindred.status()["pending"]) > 0);

    embedder.signal(Signal::Kill);
    assert_holds(&sync.wait().ok().stderr.replace('\\', "/"), "documents/town/");
    assert_eq!(kindred.status()["pending"], 0);
    assert!(kindred.problems().is_empty());
    kindred.check();
}

#[test]
fn words_are_searchable_before_their_vectors_and_workers_end_with_their_parent() {
    let kindred = Kindred::with_minilm();
    kindred.write("bees.txt", BEES);
    kindred.write_filler("town", 100);
    let mut add = kindred.start(&["add", "documents"]);
    let embedder = add.next_worker(Job::Embedding, &[]);
    embedder.signal(Signal::Stop);
    until("all the text", || kindred.status()["documents"] == 101);
    assert_eq!(kindred.found("beekeeper", &[])[0], "bees.txt");
    assert!(count(&kindred.status()["pending"]) > 0);

    embedder.signal(Signal::Continue);
    add.signal(Signal::Kill);
    until("the worker to end", || embedder.has_ended());
}

/// It may have waited for a core throughout, which would lengthen the estimates for other models.
#[test]
fn the_speed_of_one_note_on_the_cpu_is_not_kept() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    assert_eq!(kindred.report(&["add", "documents", "--device", "cpu"]).embedded, 1);
    let library = rusqlite::Connection::open(kindred.library()).unwrap();
    let sql = "SELECT value ->> 'passages_a_second' FROM settings WHERE key = 'last_run'";
    assert_eq!(library.query_row(sql, [], |row| row.get::<_, Option<f64>>(0)), Ok(None));
}
