# Builds for other systems from Debian on x86-64. The scripts that test those systems source it.

source "$(dirname "${BASH_SOURCE[0]}")/prerequisites.sh"

export CARGO_TARGET_DIR=$ROOT/target/cross
# These builds prove results, not speed, and optimising them would take three times as long.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"

# cargo_setting TARGET NAME VALUE sets what `[target.TARGET]` would in cargo's configuration.
cargo_setting() {
    local target=${1^^}
    export "CARGO_TARGET_${target//-/_}_$2=$3"
}

# standard_library TARGET [check] compiles Rust's own library into target/tools, for a toolchain that has none for TARGET.
# With `check`, it is only good for type-checking, and needs no linker.
standard_library() {
    local target=$1 version sysroot source empty
    [ ! -d "$(rustc --print target-libdir --target "$target")" ] || return 0
    version=$(rustc --version | cut -d ' ' -f 2)
    sysroot=$TOOLS/rust-$version
    local libraries=$sysroot/lib/rustlib/$target/lib
    if [ ! -d "$libraries" ]; then
        say "Compiling Rust's standard library for $target"
        source=$sysroot/source/lib/rustlib/src/rust/library
        [ -d "$source" ] || conda_packages "$sysroot/source" --alone "rust-src=$version"
        empty=$(mktemp -d)
        cargo init --quiet --lib --vcs none --name empty "$empty"
        (
            cd "$empty" || exit
            export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source CARGO_TARGET_DIR=$empty CARGO_PROFILE_RELEASE_OPT_LEVEL=1
            cargo "${2:-build}" --quiet --release -Zbuild-std=std,panic_unwind,test --target "$target"
            cd "$target/release/deps" || exit
            if [[ $target == *-windows-gnu ]]; then
                for start in rsbegin rsend; do rustc --emit obj --target "$target" "$source/rtstartup/$start.rs"; done
            fi
            rm -f ./*empty* ./*.d
        )
        mkdir -p "${libraries%/*}"
        mv "$empty/$target/release/deps" "$libraries"
        rm -rf "$empty"
    fi
    cargo_setting "$target" RUSTFLAGS "--sysroot=$sysroot"
}

WINDOWS=x86_64-pc-windows-gnu
MINGW=x86_64-w64-mingw32

windows_tools() {
    debian_packages g++-mingw-w64-x86-64-posix
    standard_library $WINDOWS
    export CMAKE_PROJECT_ggml_INCLUDE=$ROOT/packaging/wine/ggml.cmake
    # One dependency is also a DLL, and unoptimised it has more symbols than a DLL can export.
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS+=" -Clink-arg=-Wl,--exclude-all-symbols"
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS
}

# windows_cargo COMMAND ARGUMENT... is cargo for the full configuration on Windows, with no GPU backend.
windows_cargo() {
    cargo "$1" --release --locked --target $WINDOWS --features kindred-cli/dynamic "${@:2}"
}
