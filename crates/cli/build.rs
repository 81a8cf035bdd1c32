//! Tells the full build where llama.cpp's libraries are: in `../lib/kindred`, where `scripts/build` stages them.

fn main() {
    if std::env::var_os("CARGO_FEATURE_DYNAMIC").is_some() {
        let origin = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
            Ok("windows") => return,
            Ok("macos") => "@executable_path",
            _ => {
                // The older kind of search path also holds for the libraries that these libraries need.
                println!("cargo::rustc-link-arg-bins=-Wl,--disable-new-dtags");
                "$ORIGIN"
            }
        };
        println!("cargo::rustc-link-arg-bins=-Wl,-rpath,{origin}/../lib/kindred");
    }
}
