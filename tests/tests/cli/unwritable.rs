//! A library that cannot be written, because it is read-only or its disk is full, can still be searched.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use kindred_tests::answers::{assert_holds, count, text};
use kindred_tests::places::project_file;
use kindred_tests::{Kindred, until};
use rusqlite::Connection;
use serde_json::Value;

/// Ways to run the program so that it cannot write the library, each with its error's code and cause. With its
/// capabilities dropped, root too obeys permissions.
const OBSTACLES: [(&str, u32, u32, &str, &str); 3] = [
    ("", 0o500, 0o600, "io", "read-only"),
    ("", 0o700, 0o400, "io", "read-only"),
    ("trap '' XFSZ; ulimit -f 32;", 0o700, 0o600, "disk-full", "Free some space"),
];

/// Gives `look` a way to run a command that must succeed, behind each obstacle.
fn behind_each_obstacle(kindred: &Kindred, look: impl Fn(&dyn Fn(&str) -> Value)) {
    let set_modes = |folder: u32, file: u32| {
        fs::set_permissions(kindred.path("library"), Permissions::from_mode(folder)).unwrap();
        fs::set_permissions(kindred.library(), Permissions::from_mode(file)).unwrap();
    };
    let before = fs::read(kindred.library()).unwrap();
    for (limit, folder, file, code, cause) in OBSTACLES {
        set_modes(folder, file);
        let lowered = "$([ $(id -u) = 0 ] && echo setpriv --inh-caps=-all --bounding-set=-all)";
        let run = |args: &str| kindred.shell(&format!(r#"{limit} exec {lowered} "$0" --json {args}"#));
        look(&|args| run(args).ok().json());
        assert_holds(&run("settings limits.seconds=7").failed_with(code), cause);
        set_modes(0o700, 0o600);
        assert!(fs::read(kindred.library()).unwrap() == before);
    }
    kindred.run(&["settings", "limits.seconds=7"]);
    kindred.check();
}

fn finds_the_notes(run: &dyn Fn(&str) -> Value) {
    assert_eq!(count(&run("status")["documents"]), 5);
    assert_holds(text(&run("search queen --mode words")["results"][0]["path"]), "bees");
    assert!(run("search queen --mode meaning")["results"][4].is_object());
}

#[test]
fn by_words_and_by_meaning() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    // The model's file is no longer as the library noted it, as on another computer.
    let library = Connection::open(kindred.library());
    library.and_then(|library| library.execute_batch("UPDATE models SET modified = 0")).unwrap();
    behind_each_obstacle(&kindred, finds_the_notes);
}

#[test]
fn with_what_a_killed_process_left_in_the_log() {
    let kindred = Kindred::with_tiny_model();
    kindred.add();
    let watch = kindred.start(&["watch"]);
    kindred.write_notes();
    until("the notes", || kindred.status()["documents"] == 5 && kindred.status()["pending"] == 0);
    watch.kill();
    fs::remove_file(kindred.path("library/library.db-shm")).unwrap();
    assert!(fs::metadata(kindred.path("library/library.db-wal")).unwrap().len() > 0);
    let script = r#"trap '' XFSZ; ulimit -f 32; exec "$0" --json"#;
    finds_the_notes(&|args| kindred.shell(&format!("{script} {args}")).ok().json());
}

#[test]
fn in_format_1_which_is_not_migrated_until_it_can_be() {
    let kindred = Kindred::without_model();
    kindred.write(kindred.library(), fs::read(project_file("tests/libraries/format-1.db")).unwrap());
    behind_each_obstacle(&kindred, |run| {
        let status = run("status");
        assert_eq!(count(&status["documents"]), 5);
        assert_holds(text(&status["problems"][0]["message"]), "needs a password");
        assert_eq!(run(r#"search '"registered post"' --mode words"#)["results"][0]["passages"][0]["page"], 2);
        assert_holds(text(&run("search 'beekeepers type:txt' --mode words")["results"][0]["path"]), "bees");
        assert_holds(text(&run("export --in bees.txt")["text"]), "eekeeper");
        assert_eq!(fs::read_dir(kindred.path("tmp")).unwrap().count(), 0, "the upgraded copy is left behind");
    });
}
