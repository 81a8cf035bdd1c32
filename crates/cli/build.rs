//! What the linker must be told of `kindred`.

use std::env;

/// What Linux and macOS give the main thread, on which workers parse. Windows gives 1 MiB.
const STACK_BYTES: u32 = 8 << 20;

fn main() {
    let link = |argument: &str| println!("cargo::rustc-link-arg-bins={argument}");
    let (system, toolchain) = (env::var("CARGO_CFG_TARGET_OS"), env::var("CARGO_CFG_TARGET_ENV"));
    match system.as_deref() {
        Ok("windows") if toolchain.as_deref() == Ok("msvc") => link(&format!("/STACK:{STACK_BYTES}")),
        Ok("windows") => link(&format!("-Wl,--stack,{STACK_BYTES}")),
        _ if env::var_os("CARGO_FEATURE_DYNAMIC").is_none() => {}
        // The full build has llama.cpp's libraries in `../lib/kindred`, where `scripts/build` stages them.
        Ok("macos") => link("-Wl,-rpath,@executable_path/../lib/kindred"),
        _ => {
            // The older kind of search path also holds for the libraries that these libraries need.
            link("-Wl,--disable-new-dtags");
            link("-Wl,-rpath,$ORIGIN/../lib/kindred");
        }
    }
}
