//! A library in a folder that is synced between computers is warned of.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};

#[test]
fn a_library_in_a_synced_folder_opens_with_a_warning() {
    let kindred = Kindred::without_model();
    kindred.write(kindred.path("shared/.stfolder/marker"), "");
    for (folder, service) in [
        ("Dropbox (Acme)/work", "Dropbox"),
        ("OneDrive - Acme", "OneDrive"),
        ("Library/CloudStorage/GoogleDrive-ines", "Google Drive"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "iCloud"),
        ("shared/deep", "Syncthing"),
    ] {
        let run = kindred.run(&["--json", "status", "--library", &format!("{folder}/library.db")]);
        assert_holds(text(&run.json()["library_warning"]), service);
        assert_holds(&run.stderr, "can corrupt it");
    }
}

#[test]
fn a_library_beside_a_synced_folder_or_in_one_of_a_like_name_is_not_warned_of() {
    let kindred = Kindred::without_model();
    kindred.write(kindred.path("home/Dropbox/notes.txt"), "");
    kindred.write(kindred.path("home/.dropbox/info.json"), "");
    for library in ["home/library.db", "Dropbox lawsuit/library.db"] {
        let run = kindred.run(&["--json", "status", "--library", library]);
        assert!(run.json()["library_warning"].is_null() && run.stderr.is_empty(), "{run:?}");
    }
}
