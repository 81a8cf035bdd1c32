//! A file that grows keeps what was stored of it, and holds up no other.

use std::fs;

use kindred_tests::answers::list;
use kindred_tests::containers::write_slow_zip;
use kindred_tests::contents::Contents;
use kindred_tests::server::Server;
use kindred_tests::texts::{BEES, prose, records};
use kindred_tests::{Job, Kindred, Signal, until};
use serde_json::json;

/// Enough lines for a file to be worth resuming.
const LINES: u64 = 1500;

#[track_caller]
fn assert_as_fresh(kindred: &Kindred) {
    kindred.check();
    Contents::of(kindred).assert_equal(&Contents::of_fresh_library(kindred));
}

#[test]
fn logs_tables_and_diaries_go_on_from_any_byte() {
    let kindred = Kindred::with_tiny_model();
    let utf16: Vec<u8> =
        format!("\u{feff}{}", records("log", 9000..9000 + LINES)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        ("app.log", records("app.log", 0..2 * LINES).into_bytes(), "entry7x"),
        ("rows.csv", records("rows.csv", 3000..3000 + 2 * LINES).into(), "entry3007x"),
        ("events.jsonl", records("events.jsonl", 6000..6000 + 2 * LINES).into(), "entry6007x"),
        ("windows.log", utf16, "entry9007x"),
        ("diary.txt", format!("Diary\n\n{BEES}\n\n{}", prose(0..260)).into(), "queen"),
    ];
    let mut ids = Vec::new();
    for missing in [30_001, 29_990, 333, 0] {
        for (name, bytes, _) in &files {
            kindred.write(name, &bytes[..bytes.len() - missing]);
        }
        assert_eq!(kindred.add().indexed, 5);
        ids.push(files.each_ref().map(|(.., word)| kindred.passage_with(word)));
    }
    assert!(ids.iter().all(|later| *later == ids[0]), "{ids:?}");
    assert_as_fresh(&kindred);
}

#[test]
fn an_edit_before_the_end_is_noticed_and_a_copy_does_not_grow() {
    let kindred = Kindred::with_tiny_model();
    let log = records("app.log", 0..2 * LINES);
    for name in ["edited.log", "cut.log", "grown.log", "copy.log"] {
        kindred
            .write(name, if matches!(name, "edited.log" | "cut.log") { format!("{name}\n{log}") } else { log.clone() });
    }
    kindred.add();
    kindred.write("edited.log", format!("edited.log\n{}a heron\n", log.replace("entry2000x", "marmot2000")));
    kindred.write("cut.log", format!("cut.log\n{}", &log[..log.len() * 2 / 3]));
    kindred.append("grown.log", "an otter\n");
    kindred.sync();
    assert_eq!(
        (kindred.matching("marmot2000"), kindred.matching("otter")),
        (vec!["edited.log".into()], vec!["grown.log".into()])
    );
    assert_as_fresh(&kindred);
}

#[test]
fn a_rotated_log_hands_its_text_to_the_old_file() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("app.log", records("app.log", 0..LINES));
    kindred.add();
    for round in 1..3 {
        let (word, next) = (format!("entry{}x", (round - 1) * LINES), round * LINES);
        let id = kindred.passage_with(&word);
        kindred.append("app.log", format!("last words of round{round}\n"));
        fs::rename(kindred.document("app.log.1"), kindred.document("app.log.2")).ok();
        fs::rename(kindred.document("app.log"), kindred.document("app.log.1")).unwrap();
        kindred.write("app.log", records("app.log", next..next + 1));
        kindred.sync();
        assert_eq!(
            (kindred.passage_with(&word), kindred.matching(&format!("round{round}"))),
            (id, vec!["app.log.1".into()])
        );
        kindred.append("app.log", records("app.log", next + 1..next + LINES));
        kindred.sync();
    }
    assert_as_fresh(&kindred);
}

#[test]
fn a_log_that_is_never_quiet_is_followed_and_a_running_search_sees_its_new_lines() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("app.log", records("app.log", 0..LINES));
    kindred.add();
    // A later document, so that the log's is not the last.
    kindred.write("bees.txt", BEES);
    kindred.add();
    let (id, server, _watch) = (kindred.passage_with("entry7x"), Server::start(&kindred), kindred.start(&["watch"]));
    let hits = |word: &str| list(&server.ask("/v1/search", &json!({"query": word, "mode": "words"}))["results"]).len();
    for word in ["marmot", "otter"] {
        assert_eq!(hits(word), 0);
        kindred.append("app.log", format!("a {word}\n"));
        until(word, || {
            kindred.append("app.log", "still here\n");
            hits(word) == 1
        });
    }
    assert_eq!(kindred.passage_with("entry7x"), id);
}

#[test]
fn a_note_and_a_growing_log_wait_for_no_large_file() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("app.log", records("app.log", 0..12 * LINES));
    kindred.run(&["settings", "limits.seconds=3600"]);
    kindred.add();
    let workers = std::thread::available_parallelism().unwrap().get().clamp(2, 6);
    for index in 0..3 * workers {
        write_slow_zip(&kindred.document(format!("{index}.zip")), "inside.txt", &format!("Heron {index}."));
    }
    let (mut watch, mut held) = (kindred.start(&["watch"]), Vec::new());
    for _ in 0..workers {
        held.push(watch.next_worker(Job::Reading, &held));
        held[held.len() - 1].signal(Signal::Stop);
    }
    kindred.write("bees.txt", BEES);
    kindred.append("app.log", "an otter\n");
    until("the note and the line", || kindred.matching("queen otter").len() == 2);
    assert_ne!(kindred.status()["unread"], 0);
    held.into_iter().for_each(|reader| reader.signal(Signal::Continue));
}

#[test]
fn the_same_bytes_are_read_as_a_log_and_as_json_by_their_names() {
    let kindred = Kindred::with_tiny_model();
    for name in ["events.jsonl", "events.log"] {
        kindred.write(name, records("events.jsonl", 0..3));
        kindred.add();
    }
    assert_eq!(kindred.matching("entry1x"), ["events.jsonl", "events.log"]);
}
