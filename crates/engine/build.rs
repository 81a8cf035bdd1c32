//! Compiles `native/`: the backend, and the kernels once for each instruction set of the target.

use std::env;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

struct InstructionSet {
    name: &'static str,
    /// For GCC, clang and clang-cl.
    flags: &'static [&'static str],
    /// For a machine without clang-cl. `None` where MSVC cannot build it.
    msvc_flag: Option<&'static str>,
}

const AVX2: &str = "-mavx2 -mfma -mf16c";
const AVX512: &str = "-mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni";
const X86: &[InstructionSet] = &[
    InstructionSet { name: "AMX", flags: &[AVX2, AVX512, "-mavx512bf16 -mamx-tile -mamx-bf16"], msvc_flag: None },
    InstructionSet { name: "AVX512_VNNI", flags: &[AVX2, AVX512], msvc_flag: Some("/arch:AVX512") },
    InstructionSet { name: "AVX_VNNI", flags: &[AVX2, "-mavxvnni"], msvc_flag: Some("/arch:AVX2") },
    InstructionSet { name: "AVX2", flags: &[AVX2], msvc_flag: Some("/arch:AVX2") },
];
const ARM: &[InstructionSet] = &[
    InstructionSet { name: "NEON_I8MM", flags: &["-march=armv8.2-a+dotprod+i8mm"], msvc_flag: None },
    InstructionSet { name: "NEON_DOTPROD", flags: &["-march=armv8.2-a+dotprod"], msvc_flag: None },
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=native");
    let llama = PathBuf::from(env::var("DEP_LLAMA_ROOT")?);
    check_edits(&llama)?;

    // A backend needs headers that ggml does not install.
    let cache = fs::read_to_string(llama.join("build/CMakeCache.txt"))?;
    let source = cache.lines().find_map(|line| line.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL="));
    let ggml = Path::new(source.ok_or("CMake did not note where llama.cpp's source is")?).join("ggml");
    let mut backend = compiler(1);
    backend.includes([ggml.join("include"), ggml.join("src")]);
    // The linker leaves the reference out of all but the tests.
    backend.files(["native/backend/backend.cpp", "native/backend/rewriter.cpp", "native/tests/reference.cpp"]);
    backend.try_compile("kindred_backend")?;

    let names: Vec<String> = X86.iter().chain(ARM).map(|set| format!("{:?}", set.name)).collect();
    println!("cargo::rustc-check-cfg=cfg(kernels, values({}))", names.join(", "));
    let is_linux = env::var("CARGO_CFG_TARGET_OS")? == "linux";
    match env::var("CARGO_CFG_TARGET_ARCH")?.as_str() {
        // Only on Linux does Kindred ask for the matrix unit.
        "x86_64" => X86.iter().filter(|set| set.name != "AMX" || is_linux).try_for_each(compile_kernels),
        "aarch64" => ARM.iter().try_for_each(compile_kernels),
        _ => Ok(()),
    }
}

fn compiler(opt_level: u32) -> cc::Build {
    let mut build = cc::Build::new();
    // On Windows, clang-cl builds every set, and is what `scripts/test-windows` tries.
    build.prefer_clang_cl_over_msvc(true);
    build.cpp(true).std("c++17").opt_level(opt_level).debug(false).warnings(false);
    let compiler = build.get_compiler();
    if compiler.is_like_msvc() {
        build.flags(["/EHsc", "/utf-8"]);
    }
    // Multiply-adds are written out, so that every path rounds alike. Scratch memory holds values of any type.
    for flag in ["-ffp-contract=off", "-fno-strict-aliasing"] {
        if compiler.is_like_clang_cl() {
            build.flag(format!("/clang:{flag}"));
        } else if !compiler.is_like_msvc() {
            build.flag(flag);
        }
    }
    build
}

/// Leaves out a set that the compiler does not know.
fn compile_kernels(set: &InstructionSet) -> Result<(), Box<dyn Error>> {
    let mut build = compiler(3);
    let compiler = build.get_compiler();
    let flags: Vec<&str> = match (compiler.is_like_msvc() && !compiler.is_like_clang_cl(), set.msvc_flag) {
        (false, _) => set.flags.iter().flat_map(|flags| flags.split(' ')).collect(),
        (true, Some(flag)) => vec![flag],
        (true, None) => return Ok(()),
    };
    // The last flag is the newest.
    if let Some(flag) = flags.last()
        && !build.is_flag_supported(flag)?
    {
        println!("cargo::warning=The C++ compiler lacks {flag}, so the {} kernels are left out", set.name);
        return Ok(());
    }
    // GCC for Windows keeps vectors on a stack that it does not align.
    if env::var("TARGET")?.ends_with("windows-gnu") {
        build.flag("-Wa,-muse-unaligned-vector-move");
    }
    build.flags(flags).file("native/kernels/kernels.cpp").out_dir(Path::new(&env::var("OUT_DIR")?).join(set.name));
    build.define(&format!("KINDRED_{}", set.name), None);
    build.define("KINDRED_KERNELS", format!("KINDRED_{}_KERNELS", set.name).as_str());
    build.try_compile(&format!("kindred_{}", set.name.to_lowercase()))?;
    println!("cargo::rustc-cfg=kernels={:?}", set.name);
    Ok(())
}

/// Sets `cfg(edited)` if `native/edits.cmake` was asked for. Fails if llama.cpp was built with an older form of the edits.
fn check_edits(llama: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=CMAKE_PROJECT_INCLUDE");
    println!("cargo::rustc-check-cfg=cfg(edited)");
    let script = env::var_os("CMAKE_PROJECT_INCLUDE").map(PathBuf::from);
    let Some(script) = script.filter(|script| script.ends_with("native/edits.cmake")) else { return Ok(()) };
    let mut names = vec![PathBuf::from("edits.cmake")];
    for source in fs::read_dir(script.with_file_name("edits"))? {
        names.push(Path::new("edits").join(source?.file_name()));
    }
    for name in names {
        let applied = fs::read(llama.join("build/kindred/applied").join(&name)).ok();
        if applied != Some(fs::read(script.with_file_name(&name))?) {
            // Cargo cannot make a dependency watch our files, but it reruns a build script whose output is gone.
            fs::remove_file(llama.with_file_name("output"))?;
            return Err("the edits to llama.cpp have changed. Build again, and it will be compiled with them".into());
        }
    }
    println!("cargo::rustc-cfg=edited");
    Ok(())
}
