# Builds the full configuration and lays it out as it is installed. Source it after prerequisites.sh.

# build_and_stage STAGE SYSTEM CARGO-BUILD... runs the build. The programs go in STAGE/bin. Their libraries go in
# STAGE/lib/kindred or, where SYSTEM is `windows`, beside them: its loader looks nowhere else.
build_and_stage() {
    local stage=$1 system=$2 built llama programs libraries link
    # llama-cpp-sys-2 leaves links that lead nowhere, and fails on them when it is built again.
    for link in "$CARGO_TARGET_DIR"/release/{,deps/,examples/}lib{ggml,llama}*; do
        [ -e "$link" ] || rm -f "$link"
    done
    built=$("${@:3}" --message-format json-render-diagnostics | python3 -c 'import json, os, sys
messages = [json.loads(line) for line in sys.stdin]
llama = [m["out_dir"] for m in messages if m["reason"] == "build-script-executed" and "llama-cpp-sys" in m["package_id"]]
programs = [os.path.dirname(m["executable"]) for m in messages if m.get("executable") and m["target"]["name"] == "kindred"]
print(*llama, *programs, sep="|", end="")') || return
    llama=${built%|*} programs=${built#*|}

    rm -rf "$stage"
    if [ "$system" = windows ]; then
        libraries=$stage/bin
        mkdir -p "$libraries"
        install "$programs"/kindred{,-desktop}.exe "$stage/bin"
    else
        libraries=$stage/lib/kindred
        mkdir -p "$stage/bin" "$libraries"
        install "$programs"/kindred{,-desktop} "$stage/bin"
    fi
    install "$llama"/backends/*ggml-* "$libraries"
    # Each library once, under the name that the programs ask for.
    find "$llama" -maxdepth 2 \( -name '*.so.0' -o -name '*[a-z].0.dylib' -o -name '*.dll' \) -exec install {} "$libraries" \;
    scripts/fetch-pdfium "$libraries" "$system"
}

# Windows does not come with Visual C++'s runtime, and a copy beside the programs needs no administrator.
stage_visual_cpp() {
    local vswhere='C:/Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe' library found
    for library in msvcp140.dll vcruntime140.dll vcruntime140_1.dll; do
        found=$("$vswhere" -latest -products '*' -find "VC/Redist/MSVC/*/x64/Microsoft.VC*.CRT/$library" | tr -d '\r' | tail -n 1)
        [ -n "$found" ] || { say "Visual Studio's $library was not found. Install its workload for C++ on the desktop."; return 1; }
        install "$found" "$1"
    done
}
