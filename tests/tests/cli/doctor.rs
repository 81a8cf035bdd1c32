//! `doctor` tells what is there, and the next step for what is not.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list};

/// The next step for each finding that has one.
fn next_step(kindred: &Kindred, name: &str) -> Option<String> {
    let report = kindred.json(&["doctor"]);
    let finding = list(&report["findings"]).iter().find(|finding| finding["name"] == name).unwrap();
    finding["next_step"].as_str().map(str::to_owned)
}

#[test]
fn a_whole_installation_needs_no_next_step() {
    let kindred = Kindred::with_notes();
    for name in ["model", "pdfium", "tesseract", "library"] {
        assert_eq!(next_step(&kindred, name), None, "{name}");
    }
}

#[test]
fn what_is_missing_or_unusable_has_its_next_step() {
    let mut kindred = Kindred::without_model();
    kindred.set_env("PATH", kindred.path("no-programs"));
    assert_holds(&next_step(&kindred, "tesseract").unwrap(), "Install Tesseract");
    assert_holds(&next_step(&kindred, "model").unwrap(), "downloads it");
    assert!(!kindred.library().exists());

    kindred.write(kindred.library(), "This is no library at all.");
    assert_holds(&kindred.run(&["doctor"]).stdout, "not a Kindred library");
}

#[test]
fn the_engine_tells_its_kernels_and_its_edits() {
    let mut kindred = Kindred::without_model();
    assert_holds(&kindred.run(&["doctor"]).stdout, "kernels and lean buffers");
    if cfg!(target_arch = "x86_64") {
        kindred.set_env("KINDRED_KERNELS", "avx2");
        assert_holds(&kindred.run(&["doctor"]).stdout, "Kindred's avx2 kernels");
    }
    kindred.set_env("KINDRED_STOCK_KERNELS", "1");
    assert_holds(&kindred.run(&["doctor"]).stdout, "ggml's slower kernels");
}
