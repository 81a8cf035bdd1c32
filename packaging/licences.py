"""Prints the licences of the third-party code that the programs hold: crates, the page's packages and PDFium."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path


def output(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def packages() -> Iterator[tuple[str, str, Path]]:
    """Each with its name, the licence that it declares, and its folder."""
    target = output("rustc --print host-tuple").strip()
    shipped = set(output("cargo tree --locked --workspace --edges normal,no-proc-macro --prefix none --format {p}").split("\n"))
    for crate in json.loads(output(f"cargo metadata --locked --format-version 1 --filter-platform {target}"))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and name in shipped:
            yield name, crate["license"] or "see its files", Path(crate["manifest_path"]).parent
    for folder in map(Path, output("npm --prefix ui ls --omit dev --all --parseable").splitlines()[1:]):
        manifest = json.loads((folder / "package.json").read_text("utf-8"))
        yield f"{manifest['name']} v{manifest['version']}", manifest.get("license", "see its files"), folder
    for folder in Path("target/tools/pdfium").glob("pypdfium2-*.dist-info"):
        yield "PDFium", "BSD-3-Clause AND Apache-2.0", folder


holders: dict[str, list[str]] = defaultdict(list)
for name, licence, folder in packages():
    is_licence = lambda path: any(word in str(path.relative_to(folder)).lower() for word in ("licen", "copying", "notice"))
    texts = {path.read_text("utf-8", "replace").strip() for path in folder.rglob("*") if is_licence(path) and path.is_file() and path.suffix not in (".js", ".ts", ".rs", ".svelte", ".cmake")}
    for text in texts or {f"Licensed under {licence}."}:
        holders[text].append(f"{name} ({licence})")
for text, names in sorted(holders.items(), key=lambda item: item[1]):
    print("=" * 100, *names, "", text, "", sep="\n")
