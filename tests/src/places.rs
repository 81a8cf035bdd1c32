//! Where the programs under test, the downloaded models and the project's own files are.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use kindred_types::paths::real_path;

fn from_env(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|path| !path.is_empty()).map(|path| std::path::absolute(path).unwrap())
}

/// `target/release`, for a test executable in `target/release/deps`.
fn profile_folder() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// `kindred` or `kindred-desktop`.
pub fn program(name: &str) -> PathBuf {
    let path = from_env("KINDRED_BIN_DIR").unwrap_or_else(profile_folder).join(format!("{name}{EXE_SUFFIX}"));
    assert!(path.exists(), "{} is missing. Build the programs first, or set KINDRED_BIN_DIR.", path.display());
    path
}

/// The folder that keeps real models from one run of the tests to the next.
pub fn downloaded_models() -> PathBuf {
    from_env("KINDRED_TEST_MODELS").unwrap_or_else(|| profile_folder().with_file_name("tmp").join("models"))
}

/// The folder for pictures of the screen where a test of the window has failed.
pub fn screenshots() -> PathBuf {
    let folder = profile_folder().with_file_name("tmp").join("screenshots");
    std::fs::create_dir_all(&folder).ok();
    folder
}

/// A file of the repository, by its path from the root.
pub fn project_file(path: &str) -> PathBuf {
    real_path(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap().with_file_name(path)
}

/// The bytes of one of the sample documents, such as `lease.pdf`.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(project_file("crates/extract/tests/fixtures").join(name)).unwrap()
}
