//! Reclaiming, reindexing and migrating: work on the whole library, which goes in slices and can stop between any two.

use std::cell::Cell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use kindred_store::{
    Analyser, Document, Error, Extraction, NewModel, NewPassage, Quote, Reclaimer, Role, Seen, Snapshot, Stamp, Store,
};
use kindred_types::files::IfExists;
use kindred_types::{Passage, Terms};
use rusqlite::Connection;
use tempfile::TempDir;

fn folder_and_store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("library.db")).unwrap();
    store.reindex(&Analyser { version: 1, passages: &|_, _, _| Vec::new(), name: &|_| String::new() }).unwrap();
    let model =
        NewModel { spec: "m".into(), hash: [0; 32], profile: "{}".into(), dimensions: 64, stamp: Stamp::default() };
    store.write(|change| change.add_model(Role::Current, &model)).unwrap();
    (folder, store)
}

/// As in a log, one term has a very long list.
fn terms(text: &str) -> Terms {
    Terms { words: text.to_owned(), keys: "~often ".repeat(250), length: text.split(' ').count() as u32 }
}

/// Adds a file of `count` passages to a source. Each has the source's name, and a dozen words of its own.
fn add(store: &Store, source: &str, file: u32, count: u32) {
    let added = store.write(|change| {
        let folder = std::env::temp_dir().join(source);
        let path = folder.join(file.to_string());
        let name = u128::from(source.as_bytes()[0]) << 64 | u128::from(file) << 32;
        let hash = [name.to_le_bytes(); 2].concat().try_into().unwrap();
        let extraction = Extraction { hash, reader: "text".into(), version: 1, ocr: None, unlocked: false };
        change.see_file(change.add_source(&folder, true)?, &path, source.into(), &Seen::ToRead(Stamp::default()))?;
        let content = change.begin_content(&extraction)?;
        let passage = |index: u32| {
            let own = (0..12).map(|word| {
                format!(" {:x}", u64::from((file * 7919 + index) * 12 + word).wrapping_mul(0x9E37_79B9_7F4A_7C15))
            });
            let text = source.to_owned() + &String::from_iter(own);
            let terms = terms(&text);
            let hash = (name | u128::from(index)).to_le_bytes();
            NewPassage {
                passage: Passage { text, ..Passage::default() },
                context: String::new(),
                hash,
                priority: Some(0),
                terms,
            }
        };
        change.add_passages(change.add_document(content, &Document::default())?, (0..count).map(passage).collect())?;
        change.complete_content(content, &extraction)?;
        change.settle_file(&change.file_at(&path)?.unwrap(), Some(content), None)?;
        let model = change.model(Role::Current)?.unwrap().id;
        change.add_vectors(
            model,
            &Vec::from_iter(change.pending_texts(model, count)?.iter().map(|text| (text.id, vec![0.125; 64]))),
        )
    });
    added.unwrap();
}

fn remove(store: &Store, name: &str) {
    let source =
        store.read(|snapshot| snapshot.sources()).unwrap().into_iter().find(|source| source.path.ends_with(name));
    store.write(|change| change.remove_source(&source.unwrap())).unwrap();
}

/// The passages with this word that a search may show.
fn found(snapshot: &Snapshot, word: &str) -> Result<usize, Error> {
    let hidden = snapshot.hidden_documents()?;
    let mut count = 0;
    snapshot.postings(word, |passage, _| count += usize::from(!hidden.contains(&passage.document())))?;
    Ok(count)
}

fn bytes(store: &Store, suffix: &str) -> Vec<u8> {
    fs::read(format!("{}{suffix}", store.path().display())).unwrap_or_default()
}

/// Its size with nothing in the log, which stays empty.
fn settled_bytes(store: &Store) -> usize {
    Connection::open(store.path()).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    bytes(store, "").len()
}

#[test]
fn a_removed_source_is_hidden_at_once_and_goes_in_slices_that_fit_what_they_free() {
    let (_folder, store) = folder_and_store();
    add(&store, "kept", 0, 300);
    let before = settled_bytes(&store);
    (0..100).for_each(|file| add(&store, "xylocarpquill", file, 3));
    add(&store, "xylocarpquill", 100, 15_000);
    let full = settled_bytes(&store);
    assert!(full > 12 << 20);

    remove(&store, "xylocarpquill");
    let mut reclaimer = Reclaimer::default();
    let mut slices = 0;
    loop {
        assert_eq!(store.read(|snapshot| found(snapshot, "xylocarpquill")).unwrap(), 0);
        let size = |suffix: &str| fs::metadata(format!("{}{suffix}", store.path().display())).unwrap().len() as usize;
        assert!(size("") + size("-wal") < full + (4 << 20), "after {slices} slices");
        if !reclaimer.step(&store).unwrap() {
            break;
        }
        slices += 1;
        // Other work goes on between slices, and another process takes over now and then.
        if slices % 16 == 0 {
            add(&store, "kept", slices, 1);
        }
        if slices == 20 {
            assert_eq!(store.check().unwrap(), [""; 0]);
            reclaimer = Reclaimer::default();
        }
    }
    assert!(slices > 20);
    assert!(
        !["", "-wal"].iter().any(|suffix| bytes(&store, suffix).windows(11).any(|window| window == b"locarpquill"))
    );
    assert!(settled_bytes(&store) < before * 3 / 2);
    assert_eq!(store.read(|snapshot| found(snapshot, "kept")).unwrap(), 300 + slices as usize / 16);
    assert_eq!(store.check().unwrap(), [""; 0]);
}

#[test]
fn the_holes_between_kept_vectors_are_closed() {
    let (_folder, store) = folder_and_store();
    for file in 0..40 {
        add(&store, "kept", file, 4);
        add(&store, "gone", file, 28);
    }
    remove(&store, "gone");
    store.reclaim().unwrap();
    let count = |row: &rusqlite::Row| row.get::<_, u32>(0);
    let chunks = Connection::open(store.path()).unwrap().query_row("SELECT count(*) FROM vectors_1_chunks", [], count);
    assert!(chunks.unwrap() <= 4);
    assert_eq!(store.check().unwrap(), [""; 0]);
}

#[test]
fn a_source_that_is_added_again_while_it_is_deleted_is_whole() {
    let (_folder, store) = folder_and_store();
    (0..80).for_each(|file| add(&store, "back", file, 2));
    remove(&store, "back");
    assert!(Reclaimer::default().step(&store).unwrap());
    (0..80).for_each(|file| add(&store, "back", file, 2));
    store.reclaim().unwrap();
    assert_eq!(store.read(|snapshot| found(snapshot, "back")).unwrap(), 160);
    assert_eq!(store.check().unwrap(), [""; 0]);
}

#[test]
fn a_rebuild_of_the_word_index_that_is_cut_short_goes_on_where_it_was() {
    let (_folder, store) = folder_and_store();
    add(&store, "old", 0, 5000);
    add(&store, "old", 1, 20);
    let analysed = Cell::new(0);
    let crashes = Cell::new(true);
    let passages = |_: &Document, first: u32, passages: &[Passage]| {
        assert!(first == 0 || !crashes.replace(false));
        analysed.set(analysed.get() + passages.len());
        vec![terms("new"); passages.len()]
    };
    let analyser = Analyser { version: 2, passages: &passages, name: &|_| "named".to_owned() };
    assert!(catch_unwind(AssertUnwindSafe(|| store.reindex(&analyser))).is_err());
    (0..2).for_each(|_| Store::open(store.path()).unwrap().reindex(&analyser).unwrap());

    assert_eq!(analysed.get(), 5020);
    let checked = store.read(|snapshot| {
        assert_eq!(
            (found(snapshot, "new")?, found(snapshot, "old")?, snapshot.languages()?[0].length),
            (5020, 0, 5020)
        );
        snapshot.documents_named(&["named".to_owned()], false)
    });
    assert_eq!(checked.unwrap().len(), 2);
    assert_eq!(store.check().unwrap(), [""; 0]);
}

fn quote(path: &Path) -> Quote {
    let path = path.to_string_lossy().into_owned();
    let text = "d".to_owned();
    let (member, hash, page, title, place, note, reference) = Default::default();
    Quote { collection: 1, path, member, hash, page, title, place, text, note, reference }
}

/// A library of format 1 with these rows.
fn format_1(folder: &Path, rows: &str) -> PathBuf {
    let path = folder.join("library.db");
    let header = "PRAGMA journal_mode = WAL; PRAGMA application_id = 0x4B6E6472; PRAGMA user_version = 1;";
    Connection::open(&path)
        .unwrap()
        .execute_batch(&[header, include_str!("../migrations/1.sql"), rows].concat())
        .unwrap();
    path
}

#[test]
fn format_1_keeps_its_quotes_in_order_and_each_counts_for_its_innermost_source() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&format_1(
        folder.path(),
        "INSERT INTO sources (path, is_folder) VALUES (CAST('/é' AS BLOB), 1), (CAST('/é/in' AS BLOB), 1);
         INSERT INTO quotes (source_id, path, title, text)
         VALUES (1, '/é/in/z', '', 'a'), (1, '/é/inn', '', 'b'), (2, '/é/in/a', '', 'c')",
    ))
    .unwrap();
    let texts = |snapshot: &Snapshot| {
        snapshot.quotes().map(|quotes| String::from_iter(quotes.into_iter().map(|(_, quote)| quote.text)))
    };
    let changed = store.write(|change| {
        change.add_quote(None, &quote(Path::new("/é/in/a")))?;
        assert_eq!(texts(change)?, "abcd");
        change.delete_work_in(Path::new("/é"))?;
        texts(change)
    });
    assert_eq!(changed.unwrap(), "acd");
}

#[test]
fn quotes_go_over_to_a_source_that_is_added_inside_theirs_also_after_a_move() {
    let (folder, store) = folder_and_store();
    let old = folder.path().join("old");
    let new = folder.path().join("new");
    let kept = store.write(|change| {
        change.add_source(&old, true)?;
        for path in [old.join("in").join("a"), old.join("inn")] {
            change.add_quote(None, &quote(&path))?;
        }
        change.move_source(&change.sources()?[0], &new)?;
        change.add_source(&new.join("in"), true)?;
        change.delete_work_in(&new)?;
        change.quotes()
    });
    assert_eq!(
        Vec::from_iter(kept.unwrap().iter().map(|(_, quote)| Path::new(&quote.path))),
        [new.join("in").join("a")]
    );
}

#[test]
fn format_1_loses_a_stored_no_to_reranking_and_nothing_else_of_its_settings() {
    for (before, after) in [
        (r#"{"rerank":false,"theme":"dark"}"#, r#"{"theme":"dark"}"#),
        (r#"{"rerank":true}"#, r#"{"rerank":true}"#),
        ("no JSON", "no JSON"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let store =
            Store::open(&format_1(folder.path(), &format!("INSERT INTO settings VALUES ('settings', '{before}')")));
        assert_eq!(store.unwrap().read(|snapshot| snapshot.setting("settings")).unwrap().unwrap(), after);
    }
}

/// With a source, a quote with a note in a collection, and two corrections.
fn format_2(folder: &Path) -> PathBuf {
    let path = format_1(folder, include_str!("../migrations/2.sql"));
    let made = "PRAGMA user_version = 2;
                INSERT INTO sources (id, path, is_folder, local_only) VALUES (7, CAST('/a' AS BLOB), 1, 1);
                INSERT INTO collections VALUES (5, 'Tides');
                INSERT INTO quotes (source_id, path, title, text, collection_id, note)
                VALUES (7, '/a/b', '', 'quoted', 5, 'noted');
                INSERT INTO corrections VALUES (CAST('/a/b' AS BLOB), '', 'tag', '[1]', x'00', 7),
                                               (CAST('/a/b' AS BLOB), '', 'title', '[2]', x'00', 7)";
    Connection::open(&path).unwrap().execute_batch(made).unwrap();
    path
}

fn all_work(library: &Path) -> String {
    let sql = "SELECT concat_ws(' ', local_only, name, text, note, group_concat(value, '' ORDER BY value))
               FROM sources, corrections, quotes JOIN collections c ON c.id = collection_id";
    Connection::open(library).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn what_the_user_made_in_format_2_is_migrated_and_is_salvaged_before_and_after() {
    let folder = tempfile::tempdir().unwrap();
    let old = format_2(folder.path());
    let salvaged = |name: &str| {
        assert!(Store::open(&folder.path().join(name)).unwrap().salvage(&old).unwrap().is_complete);
        all_work(&folder.path().join(name))
    };
    let before = salvaged("first.db");
    drop(Store::open(&old).unwrap());
    assert_eq!([before, all_work(&old), salvaged("second.db")], ["1 Tides quoted noted [1][2]"; 3]);
}

#[test]
fn a_quote_is_salvaged_from_format_1() {
    let folder = tempfile::tempdir().unwrap();
    let old = format_1(
        folder.path(),
        "INSERT INTO sources (id, path, is_folder) VALUES (7, CAST('/a' AS BLOB), 1);
         INSERT INTO quotes (source_id, path, title, text) VALUES (7, '/a/b', '', 'quoted')",
    );
    let new = Store::open(&folder.path().join("new.db")).unwrap();
    assert!(new.salvage(&old).unwrap().is_complete);
    assert_eq!(new.read(|snapshot| snapshot.quotes()).unwrap()[0].1.text, "quoted");
}

#[test]
fn the_quotes_on_both_sides_of_a_damaged_page_are_salvaged_and_the_loss_is_told() {
    let (folder, store) = folder_and_store();
    let numbered = |number: u32| Quote { title: format!("title {number:04}"), ..quote(Path::new(&number.to_string())) };
    store.write(|change| (0..900).try_for_each(|number| change.add_quote(None, &numbered(number)).map(drop))).unwrap();
    let old = store.path().to_owned();
    drop(store);
    let mut damaged = fs::read(&old).unwrap();
    let middle = damaged.windows(10).position(|window| window == b"title 0450").unwrap();
    damaged[middle / 4096 * 4096..][..4096].fill(0xA5);
    fs::write(&old, damaged).unwrap();

    let new = Store::open(&folder.path().join("new.db")).unwrap();
    assert!(!new.salvage(&old).unwrap().is_complete);
    let quotes = new.read(|snapshot| snapshot.quotes()).unwrap();
    assert!((700..900).contains(&quotes.len()), "{}", quotes.len());
}

#[test]
fn a_backup_has_no_word_of_a_deleted_file_and_the_library_none_after_its_traces_are_cleared() {
    let (folder, store) = folder_and_store();
    add(&store, "kept", 0, 300);
    add(&store, "xylocarpquill", 1, 3);
    let deleted = store.write(|change| {
        let source = change.sources()?.remove(1);
        change.remove_files(&change.files_in(source.id, &source.path)?)?;
        change.move_source(&source, Path::new("/empty"))?;
        change.collect_garbage()
    });
    deleted.unwrap();
    store.reclaim().unwrap();
    let holds_word = |bytes: Vec<u8>| bytes.windows(11).any(|window| window == b"locarpquill");
    settled_bytes(&store);
    assert!(holds_word(bytes(&store, "")));

    let copy = folder.path().join("copies").join("copy.db");
    store.backup(&copy, IfExists::Refuse).unwrap();
    assert_eq!(fs::read_dir(folder.path().join("copies")).unwrap().count(), 1);
    assert!(!holds_word(fs::read(&copy).unwrap()));
    assert_eq!(Store::open(&copy).unwrap().read(|snapshot| found(snapshot, "kept")).unwrap(), 300);

    assert!(store.read(|snapshot| snapshot.are_traces_due()).unwrap());
    let mut reclaimer = Reclaimer::clearing_traces();
    while reclaimer.step(&store).unwrap() {}
    assert!(!holds_word(bytes(&store, "")) && !holds_word(bytes(&store, "-wal")));
    assert!(!store.read(|snapshot| snapshot.has_traces()).unwrap());
    assert_eq!(store.check().unwrap(), [""; 0]);
}

#[test]
fn replacing_the_end_of_a_grown_file_does_not_have_the_word_index_rewritten() {
    let (_folder, store) = folder_and_store();
    add(&store, "log", 0, 30);
    store.write(|change| change.truncate_document(change.document_ids()?[0], 29)).unwrap();
    assert_eq!(store.read(|snapshot| found(snapshot, "log")).unwrap(), 29);
    assert!(!store.read(|snapshot| snapshot.has_traces()).unwrap());
}
