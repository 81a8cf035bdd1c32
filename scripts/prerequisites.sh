# Installs what building and testing Kindred needs and this machine lacks. The other scripts source it.
# System packages come from apt or Homebrew. Everything else goes into target/tools, so nothing else is touched.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=$ROOT/target/tools
RUST_VERSION=1.95
cd "$ROOT" || exit
export PATH=$TOOLS/node/bin:$PATH:$HOME/.cargo/bin:$TOOLS/rust/bin

say() { printf '\n==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
is_mac() { [ "$(uname)" = Darwin ]; }
is_windows() { [[ $(uname) == MINGW* || $(uname) == MSYS* ]]; }
# at_least WANTED FOUND compares two versions.
at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$1" ]; }

# Where the full configuration is built. It shares the plain one's folder, and so all dependencies but llama.cpp.
# On Windows it cannot: deep in a clone, its paths would pass the 260 characters that MSVC allows.
FULL=$(is_windows && echo "${SYSTEMDRIVE:-C:}/kindred-build" || echo "$ROOT/target")
EXE=$(! is_windows || echo .exe)
if is_mac; then
    # PDFium needs this one, and packaging/bundle.json says the same. Left unset, it is the builder's own.
    export MACOSX_DEPLOYMENT_TARGET=13.0 CMAKE_OSX_DEPLOYMENT_TARGET=13.0
fi

# Gives the command that installs what this distribution lacks of these Debian packages. scripts/packages.tsv has their names.
name_packages() {
    local column install is_installed wanted names name missing=()
    if has dnf; then
        column=2 install="dnf install" is_installed="rpm -q --whatprovides"
    elif has pacman; then
        column=3 install="pacman -S --needed" is_installed="pacman -T"
    elif has zypper; then
        column=4 install="zypper install" is_installed="rpm -q --whatprovides"
    else
        say "Make sure that this system has its own packages for Debian's: $*"
        return 0
    fi
    for wanted in "$@"; do
        names=$(awk -F '\t' -v wanted="$wanted" -v column=$column '$1 == wanted { print $column }' "$ROOT/scripts/packages.tsv")
        [ -n "$names" ] || say "Make sure that this system has its own package for Debian's $wanted."
        for name in $names; do
            $is_installed "$name" >/dev/null 2>&1 || [[ " ${missing[*]} " == *" $name "* ]] || missing+=("$name")
        done
    done
    [ ${#missing[@]} = 0 ] || say "These packages seem to be missing. If the next step fails, run: sudo $install ${missing[*]}"
}

# Installs those of these Debian packages that are missing.
debian_packages() {
    if is_mac || is_windows; then return 0; fi
    has apt-get || { name_packages "$@"; return; }
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing system packages: ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# python_package FOLDER PIP-ARGUMENT... unpacks a package from PyPI, without installing it for the system's Python.
python_package() {
    # As a flag, the pip of Ubuntu 22.04 and of macOS would refuse it.
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --upgrade --target "$@"
}

# conda_packages FOLDER [--alone] PACKAGE... is for what Debian 12 has only in too old a version.
conda_packages() {
    [ -d "$TOOLS/rattler/rattler" ] || python_package "$TOOLS/rattler" 'py-rattler>=0.30,<0.31' || return
    PYTHONPATH=$TOOLS/rattler python3 "$ROOT/scripts/conda_install.py" "$@"
}

build_tools() {
    debian_packages build-essential ca-certificates clang cmake curl libclang-dev librsvg2-dev libwebkit2gtk-4.1-dev \
        pkg-config python3 python3-pip
    if is_mac && ! has cmake; then
        say "Installing CMake"
        brew install cmake
    fi

    if ! has cargo; then
        say "Installing Rust with rustup"
        if ! curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path || ! has cargo; then
            say "rustup cannot be reached. Installing Rust into target/tools"
            conda_packages "$TOOLS/rust" "rust=$RUST_VERSION"
        fi
    fi
    if ! at_least "$RUST_VERSION" "$(rustc --version | cut -d ' ' -f 2)"; then
        has rustup || { say "Kindred needs Rust $RUST_VERSION. Install it with rustup: https://rustup.rs"; return 1; }
        say "Installing Rust $RUST_VERSION beside your own"
        rustup toolchain install "$RUST_VERSION"
        export RUSTUP_TOOLCHAIN=$RUST_VERSION
    fi

    if ! has npm || ! at_least 20.19 "$(node --version | tr -d v)"; then
        say "Installing Node.js into target/tools"
        conda_packages "$TOOLS/node" 'nodejs=22'
    fi
}

# Builds the window's page, unless it is newer than all of its sources.
build_page() {
    if [ ! ui/node_modules/.package-lock.json -nt ui/package-lock.json ]; then
        say "Installing the page's packages"
        npm --prefix ui ci --no-audit --no-fund
    fi
    if [ ! -f ui/dist/index.html ] || [ -n "$(find ui/src ui/*.* -newer ui/dist/index.html -print -quit)" ]; then
        say "Building the page"
        npm --prefix ui run --silent build
    fi
}

# Debian 12's Vulkan headers are too old for llama.cpp, and shaderc after 2025.3 fails on one of its shaders.
vulkan_tools() {
    debian_packages libvulkan-dev || return
    pkg-config --exists vulkan || return
    if [ ! -x "$TOOLS/vulkan/bin/glslc" ]; then
        say "Installing the Vulkan headers and shader compiler into target/tools"
        conda_packages "$TOOLS/vulkan" 'shaderc=2025.3' libvulkan-headers spirv-headers || return
    fi
    export CMAKE_PREFIX_PATH=$TOOLS/vulkan
}
