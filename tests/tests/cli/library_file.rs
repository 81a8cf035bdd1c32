//! Library files that are old, too new, not Kindred's, or damaged.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, count, list, text};
use kindred_tests::gguf::{QWEN3_EMBEDDER, unpacked};
use kindred_tests::models::MINILM;
use kindred_tests::places::project_file;
use kindred_tests::server::Server;
use kindred_tests::texts::BEES;
use rusqlite::Connection;

fn with_notes() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    kindred
}

fn execute(kindred: &Kindred, sql: &str) {
    Connection::open(kindred.library()).unwrap().execute_batch(sql).unwrap();
}

fn assert_refused_untouched(kindred: &Kindred, code: &str) {
    let before = fs::read(kindred.library()).unwrap();
    for args in [&["status"][..], &["add", "documents"], &["search", "queen"], &["check"], &["rebuild"]] {
        assert_holds(&kindred.fails(args, code), "library.db");
        assert!(fs::read(kindred.library()).unwrap() == before, "{args:?} changed the file");
    }
}

#[test]
fn every_stored_library_opens_whole() {
    let current: u32 = Connection::open(with_notes().library())
        .and_then(|library| library.pragma_query_value(None, "user_version", |row| row.get(0)))
        .unwrap();
    assert!(current >= 1);
    for format in 1..=current {
        let kindred = Kindred::without_model();
        let stored =
            |suffix: &str| fs::read(project_file(&format!("tests/libraries/format-{format}{suffix}"))).unwrap();
        kindred.write(kindred.library(), stored(".db"));
        kindred.check();

        let status = kindred.status();
        assert_eq!(["documents", "pending", "left_out"].map(|field| count(&status[field])), [5, 0, 1]);
        assert_eq!(status["problems"][0]["code"], "password");
        assert_eq!(status["sources"][0]["exclusions"][0], "*.log");
        assert_eq!(kindred.json(&["settings"])["limits"]["seconds"], 300);
        assert_eq!(kindred.json(&["settings"])["rerank"], true);

        let hit = |query: &str| kindred.search(query, &["--mode", "words"])["results"][0].clone();
        assert_eq!(hit("\"registered post\"")["passages"][0]["page"], 2);
        assert_eq!(hit("AR-2024-0117")["title"], "Residential Lease Agreement");
        assert_holds(text(&hit("telescope from:reyes before:2024")["title"]), "Last night");
        assert_eq!(list(&hit("beekeepers")["copies"]).len(), 1);

        kindred.write(kindred.path("tiny.gguf"), unpacked(QWEN3_EMBEDDER));
        assert_eq!(kindred.report(&["model", "use", "tiny.gguf"]).embedded, 0);
        // With no prefix, a passage's own text has that passage's vector.
        assert_eq!(kindred.report(&["model", "use", "tiny.gguf", "--query-prefix", ""]).embedded, 0);
        let nearest = kindred.search(BEES, &["--mode", "meaning"]);
        assert_eq!(nearest["results"][0]["passages"][0]["text"], BEES);
        kindred.check();
    }
}

#[test]
fn one_unreadable_setting_leaves_the_others() {
    let kindred = Kindred::without_model();
    kindred.run(&["settings", "limits.seconds=300", "rerank=false"]);
    execute(&kindred, "UPDATE settings SET value = json_set(value, '$.theme', 'sepia') WHERE key = 'settings'");
    let settings = kindred.json(&["settings", "serve=true"]);
    assert!(settings["theme"] == "system" && settings["rerank"] == false && settings["limits"]["seconds"] == 300);
}

#[test]
fn a_newer_library_is_refused_untouched() {
    let kindred = with_notes();
    execute(&kindred, "PRAGMA user_version = 9999");
    assert_refused_untouched(&kindred, "newer-library");
}

#[test]
fn another_programs_database_is_refused_untouched() {
    for mode in ["DELETE", "WAL"] {
        let kindred = Kindred::without_model();
        kindred.write(kindred.library(), "");
        execute(&kindred, &format!("PRAGMA journal_mode = {mode}; PRAGMA user_version = 1; CREATE TABLE birds (name)"));
        assert_refused_untouched(&kindred, "foreign-file");
    }
}

#[test]
fn a_file_that_is_no_database_is_refused_untouched() {
    for content in ["x".to_owned(), BEES.to_owned(), BEES.repeat(200)] {
        let kindred = Kindred::without_model();
        kindred.write(kindred.library(), content);
        assert_refused_untouched(&kindred, "foreign-file");
    }
}

#[test]
fn check_finds_indexes_that_disagree() {
    for (sql, fault) in [
        (
            "DELETE FROM passage_terms WHERE rowid = (SELECT min(rowid) FROM passage_terms)",
            "missing from the word index",
        ),
        ("PRAGMA foreign_keys = OFF; DELETE FROM texts WHERE id = (SELECT min(id) FROM texts)", "vectors have no text"),
        ("UPDATE contents SET files = 7", "miscount"),
    ] {
        let kindred = with_notes();
        execute(&kindred, sql);
        let message = kindred.fails(&["check"], "damaged-library");
        assert_holds(&message, fault);
        assert_holds(&message, "kindred rebuild");
    }
}

#[test]
fn a_damaged_library_is_rebuilt_with_its_sources_and_settings_and_is_kept() {
    let kindred = with_notes();
    kindred.write_filler("town", 200);
    kindred.run(&["exclude", "documents", "--patterns", "soup.md"]);
    kindred.run(&["settings", "limits.seconds=300"]);
    let key = Server::start(&kindred).key;
    let root_page = "SELECT rootpage FROM sqlite_schema WHERE name = 'texts'";
    let page: u32 = Connection::open(kindred.library()).unwrap().query_row(root_page, [], |row| row.get(0)).unwrap();
    let mut damaged = fs::read(kindred.library()).unwrap();
    damaged[(page as usize - 1) * 4096..][..4096].fill(0xA5);
    kindred.write(kindred.library(), &damaged);
    kindred.fails(&["check"], "damaged-library");
    assert_holds(&kindred.fails(&["search", "queen"], "damaged-library"), "kindred rebuild");

    assert_holds(&kindred.run(&["rebuild"]).stderr, "library.db.damaged-1");
    assert!(fs::read(kindred.path("library/library.db.damaged-1")).unwrap() == damaged);
    kindred.check();
    assert_eq!(kindred.matching("queen leeks"), ["bees.txt"]);
    assert_eq!(kindred.status()["model"], "tiny");
    assert_eq!(Server::start(&kindred).key, key);
    assert_eq!(kindred.json(&["settings"])["limits"]["seconds"], 300);
}

#[test]
fn a_library_that_is_cut_off_or_has_lost_its_first_bytes_can_be_rebuilt() {
    let spoilers: [fn(&mut Vec<u8>); 2] = [|bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[100..4096].fill(0)];
    for spoil in spoilers {
        let kindred = with_notes();
        kindred.install(MINILM);
        let mut bytes = fs::read(kindred.library()).unwrap();
        spoil(&mut bytes);
        kindred.write(kindred.library(), bytes);
        kindred.fails(&["check"], "damaged-library");
        kindred.run(&["rebuild"]);
        kindred.add();
        assert_eq!(kindred.matching("queen"), ["bees.txt"]);
    }
}
