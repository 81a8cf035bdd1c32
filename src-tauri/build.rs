//! Generates what Tauri needs from `tauri.conf.json`.

fn main() {
    // The built page is embedded in the program.
    println!("cargo::rerun-if-changed=../ui/dist");
    // Only the workers call llama.cpp. Other linkers drop an unused library by themselves.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-link-arg-bins=-Wl,-dead_strip_dylibs");
    }
    tauri_build::build();
}
