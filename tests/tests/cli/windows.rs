//! What only Windows has.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};
use kindred_tests::texts::{BEES, BICYCLE, COMET, SOUP};

#[test]
fn what_explorer_hides_and_appdata_are_left_out() {
    let mut kindred = Kindred::with_tiny_model();
    kindred.set_env("USERPROFILE", kindred.path("documents"));
    kindred.write("bees.txt", BEES);
    kindred.write("AppData/soup.md", SOUP);
    kindred.write("flagged/comet.txt", COMET);
    kindred.write("bicycle.txt", BICYCLE);
    for name in ["flagged", "bicycle.txt"] {
        assert!(Command::new("attrib").arg("+H").arg(kindred.document(name)).status().unwrap().success());
    }
    kindred.add();
    assert_eq!(kindred.matching("queen leeks telescope derailleur"), ["bees.txt"]);
    assert_holds(text(&kindred.json(&["status", "documents/flagged/comet.txt"])["rule"]), "hidden");
}

#[test]
fn a_file_that_another_program_holds_is_read_once_it_lets_go() {
    let kindred = Kindred::with_tiny_model();
    let held = File::options().write(true).share_mode(0).open(kindred.write("bees.txt", BEES)).unwrap();
    kindred.add();
    assert_eq!(kindred.problems(), ["bees.txt: unreadable"]);
    drop(held);
    kindred.sync();
    assert_eq!(kindred.matching("queen"), ["bees.txt"]);
}

#[test]
fn a_path_with_the_verbatim_prefix_names_the_same_source() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    let verbatim = kindred.path("documents").canonicalize().unwrap();
    kindred.run(&["add", "documents", verbatim.to_str().unwrap()]);
    assert_eq!(kindred.status()["sources"].as_array().unwrap().len(), 1);
    assert_eq!(kindred.matching(r"queen in:documents\"), ["bees.txt"]);
}
