//! A drive that is mounted inside a source is offline while it is away.
//!
//! The mounts exist only in a namespace of the command's own, which needs no privileges.

use std::fs;

use kindred_tests::answers::Report;
use kindred_tests::texts::{BEES, COMET, SOUP};
use kindred_tests::{Kindred, Run};

const MOUNT: &str = "mount --bind drive documents/usb";

fn with_a_drive() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write("soup.md", SOUP);
    kindred.write(kindred.path("drive/deep/bees.txt"), BEES);
    fs::create_dir(kindred.document("usb")).unwrap();
    mounted(&kindred, r#""$0" add documents"#);
    kindred
}

#[track_caller]
fn mounted(kindred: &Kindred, script: &str) -> Run {
    kindred.shell(&format!(r#"unshare --map-root-user --mount sh -ec '{MOUNT}; {script}' "$0""#)).ok()
}

#[test]
fn its_files_stay_and_nothing_is_embedded_on_its_return() {
    let kindred = with_a_drive();
    let assert_offline = || {
        assert_eq!(kindred.sync(), Report { unchanged: 1, problems: 1, ..Report::default() });
        assert_eq!(kindred.problems(), ["usb: offline"]);
        let offline = |word: &str| kindred.search(word, &["--mode", "words"])["results"][0]["offline"].as_bool();
        assert_eq!((offline("queen"), offline("leeks")), (Some(true), Some(false)));
    };
    assert_offline();
    fs::remove_dir(kindred.document("usb")).unwrap();
    assert_offline();

    fs::create_dir(kindred.document("usb")).unwrap();
    let sync = || Report::from(mounted(&kindred, r#""$0" --json sync"#).json());
    assert_eq!(sync(), Report { unchanged: 2, ..Report::default() });
    fs::remove_dir_all(kindred.path("drive/deep")).unwrap();
    assert_eq!(sync(), Report { unchanged: 1, removed: 1, ..Report::default() });
    assert_eq!(kindred.sync(), Report { unchanged: 1, ..Report::default() });
}

#[test]
fn one_that_is_gone_for_good_can_be_excluded() {
    let kindred = with_a_drive();
    fs::remove_dir(kindred.document("usb")).unwrap();
    kindred.sync();
    kindred.run(&["exclude", "documents/usb"]);
    assert!(kindred.problems().is_empty() && !kindred.library_holds("beekeeper"));
}

#[test]
fn watch_sees_it_come_back_and_follows_it_again() {
    let kindred = with_a_drive();
    kindred.write(kindred.path("comet.txt"), COMET);
    let script = format!(
        r#"umount documents/usb; "$0" watch & trap "kill $!" EXIT
        until "$0" status | grep -q offline; do sleep 0.1; done; {MOUNT}
        while "$0" status | grep -q offline; do sleep 0.1; done; cp comet.txt documents/usb/deep
        until "$0" search --mode words telescope | grep -q comet.txt; do sleep 0.1; done"#
    );
    mounted(&kindred, &script);
    assert_eq!(kindred.matching("queen telescope"), ["usb/deep/bees.txt", "usb/deep/comet.txt"]);
}
