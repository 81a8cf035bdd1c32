//! What is out of reach for now is not forgotten.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::Report;
use kindred_tests::assistant::Assistant;
use kindred_tests::texts::{BEES, SOUP};
use serde_json::json;

#[test]
fn a_missing_drive_or_an_empty_mount_point_stays_searchable() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    let assert_offline = || {
        assert_eq!(kindred.sync(), Report { problems: 1, ..Report::default() });
        assert_eq!(kindred.problems(), ["documents: offline"]);
        let hit = &kindred.search("queen", &[])["results"][0];
        assert!(hit["offline"] == true && hit["passages"][0]["text"] == BEES, "{hit}");
    };
    fs::rename(kindred.path("documents"), kindred.path("unplugged")).unwrap();
    assert_offline();
    fs::create_dir(kindred.path("documents")).unwrap();
    assert_offline();
    kindred.write(".DS_Store", "");
    assert_offline();

    fs::remove_dir_all(kindred.path("documents")).unwrap();
    fs::rename(kindred.path("unplugged"), kindred.path("documents")).unwrap();
    assert_eq!(kindred.sync(), Report { unchanged: 5, ..Report::default() });
    assert_eq!(kindred.search("queen", &[])["results"][0]["offline"], false);
}

#[test]
fn of_identical_files_the_hit_is_one_that_can_be_opened() {
    let kindred = Kindred::with_tiny_model();
    for name in ["drive/queen.txt", "home/bees.txt", "stick/bees.txt"] {
        kindred.write(name, BEES);
    }
    kindred.run(&["add", "documents/drive", "documents/home", "documents/stick"]);
    kindred.run(&["correct", "documents/drive/queen.txt", "--tag", "queen"]);
    for folder in ["drive", "stick"] {
        fs::rename(kindred.document(folder), kindred.path(folder)).unwrap();
    }
    assert_eq!(kindred.found("queen", &[]), ["home/bees.txt"], "before a sync");
    kindred.sync();
    for (query, flags) in
        [("queen", &[][..]), ("queen.txt", &[]), ("queen type:txt", &[]), ("queen", &["--sort", "date"])]
    {
        assert_eq!(kindred.found(query, flags), ["home/bees.txt"], "{query} {flags:?}");
    }
    assert_eq!(kindred.found("queen in:stick", &[]), ["stick/bees.txt"]);
    assert_eq!(kindred.name(&kindred.run(&["export"]).json_lines()[0]["path"]), "home/bees.txt");
}

#[test]
fn an_assistant_gets_nothing_of_a_sources_last_file_once_that_is_deleted() {
    for source in ["documents", "documents/bees.txt"] {
        let kindred = Kindred::with_tiny_model();
        let bees = kindred.write("bees.txt", BEES);
        kindred.run(&["add", source]);
        let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
        let mut gets_text = || {
            kindred.sync();
            let found = assistant.call("search", json!({ "query": "queen", "mode": "words" })).unwrap();
            [found.to_string().contains("beekeeper"), assistant.call("read", json!({ "path": bees })).is_ok()]
        };
        fs::remove_file(&bees).unwrap();
        assert_eq!(gets_text(), [false; 2], "{source}");
        assert_eq!(kindred.matching("queen"), ["bees.txt"]);
        kindred.write("bees.txt", BEES);
        assert_eq!(gets_text(), [true; 2], "{source}");
    }
}

#[test]
fn an_offline_source_can_be_removed() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.add();
    fs::remove_dir_all(kindred.path("documents")).unwrap();
    kindred.sync();
    assert_eq!(kindred.report(&["remove", "documents"]).removed, 1);
    assert!(kindred.problems().is_empty());
}

#[test]
fn a_single_file_is_offline_with_its_folder_and_deleted_without() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("soup.md", SOUP);
    kindred.run(&["add", "documents/bees.txt"]);
    fs::rename(kindred.path("documents"), kindred.path("unplugged")).unwrap();
    kindred.sync();
    assert_eq!(kindred.problems(), ["bees.txt: offline"]);

    fs::rename(kindred.path("unplugged"), kindred.path("documents")).unwrap();
    fs::remove_file(kindred.document("bees.txt")).unwrap();
    assert_eq!(kindred.sync(), Report { removed: 1, ..Report::default() });
    assert!(kindred.matching("queen").is_empty());
}

#[test]
fn of_two_copies_the_one_that_is_online_is_shown() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(kindred.path("a-drive/bees.txt"), BEES);
    kindred.run(&["add", "a-drive"]);
    kindred.write("bees.txt", BEES);
    kindred.add();
    fs::remove_dir_all(kindred.path("a-drive")).unwrap();
    kindred.sync();
    assert_eq!(kindred.matching("queen"), ["bees.txt"]);
}

#[test]
fn an_online_only_file_is_counted_and_an_evicted_one_keeps_its_index() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write(".soup.md.icloud", "bplist00");
    kindred.add();
    assert_eq!(kindred.problems(), ["soup.md: online-only"]);

    fs::rename(kindred.document("bees.txt"), kindred.document(".bees.txt.icloud")).unwrap();
    assert_eq!(kindred.sync().removed, 0);
    assert_eq!(kindred.matching("queen"), ["bees.txt"]);

    fs::remove_file(kindred.document(".soup.md.icloud")).unwrap();
    kindred.write("soup.md", SOUP);
    assert_eq!(kindred.sync().problems, 0);
    assert_eq!(kindred.matching("queen leeks"), ["bees.txt", "soup.md"]);
}

#[test]
fn an_exclusion_that_could_forget_nothing_is_refused() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    fs::rename(kindred.path("documents"), kindred.path("unplugged")).unwrap();
    kindred.fails(&["exclude", "documents", "--patterns", "bees.txt"], "offline");
}
