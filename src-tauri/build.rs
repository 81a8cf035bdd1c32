//! Generates what Tauri needs from `tauri.conf.json`.

fn main() {
    // The built page is embedded in the program.
    println!("cargo::rerun-if-changed=../ui/dist");
    tauri_build::build();
}
