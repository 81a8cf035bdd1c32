#!/usr/bin/env python3
"""Lists the words that pdftotext or LibreOffice find in files and Kindred does not, with the share that it does find.

It needs `kindred` in $KINDRED_BIN or target/release, poppler-utils and LibreOffice. Each occurrence of a word counts.
The exit status is 1 if a format is under 99.5%, or a file is under 97% and Kindred reports no problem with its text.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

FORMAT_TARGET = 0.995
FILE_TARGET = 0.97
KINDRED = os.path.abspath(os.environ.get("KINDRED_BIN", "target/release/kindred"))

# What LibreOffice converts each format to. Only as PDF does it give headers, footnotes and text boxes.
EVERY_SHEET_AS_CSV = "csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1"
CONVERSIONS = {
    **dict.fromkeys(["doc", "docx", "odt", "rtf", "ppt", "pptx", "odp", "odg"], "pdf"),
    **dict.fromkeys(["xls", "xlsx", "xlsb", "ods"], EVERY_SHEET_AS_CSV),
    **dict.fromkeys(["htm", "html"], "txt:Text (encoded):UTF8"),
}

# Thai, Chinese and Japanese have no spaces, so each character counts. Digits are apart, since a note's mark is no
# part of its word.
UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+|\d+")
COMPOUND = re.compile(r"(?=\b([^\W\d_]+)[-‐]([^\W\d_]+))")


@dataclass
class Comparison:
    words: int
    lacking: Counter[str]
    problems: list[str]

    @property
    def share(self) -> float:
        return 1 - self.lacking.total() / self.words


def format_of(file: Path) -> str:
    return file.suffix[1:].lower()


def pdftotext(file: Path) -> str:
    return subprocess.run(["pdftotext", "-q", file, "-"], capture_output=True).stdout.decode(errors="replace")


def libreoffice(file: Path, profile: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--outdir", folder]
        subprocess.run(["soffice", "--convert-to", CONVERSIONS[format_of(file)], *options, file], capture_output=True)
        outputs = sorted(Path(folder).iterdir())
        return "\n".join(pdftotext(out) if out.suffix == ".pdf" else out.read_text(errors="replace") for out in outputs)


def peer_text(file: Path, cache: Path) -> str:
    cached = cache / f"{hashlib.sha256(file.read_bytes()).hexdigest()}.txt"
    if not cached.exists():
        cached.write_text(pdftotext(file) if format_of(file) == "pdf" else libreoffice(file, cache / "profile"))
    return cached.read_text()


def kindred_text(file: Path) -> tuple[str, list[str]]:
    """The text and the problems. With no PATH it finds no Tesseract, which the peers do not use either."""
    run = subprocess.run([KINDRED, "read", "--json", file], capture_output=True, text=True, env=os.environ | {"PATH": ""})
    if run.returncode:
        return "", [(run.stderr or run.stdout).strip()]
    read = json.loads(run.stdout)
    sections = dict.fromkeys(part.get("section") or "" for part in read["parts"])
    text = "\n".join([*sections, *(part["text"] for part in read["parts"])])
    # Unread pictures excuse no missing word.
    messages = [problem["message"] for problem in read["problems"]]
    return text, [message for message in messages if not message.startswith("Any text in")]


def folded(text: str) -> str:
    """Without case, ligatures, soft hyphens and combining marks."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))


def compare(file: Path, cache: Path) -> Comparison | None:
    """None if the peer finds no word."""
    expected = Counter(WORD.findall(folded(peer_text(file, cache))))
    if not expected:
        return None
    text, problems = kindred_text(file)
    text = folded(text)
    found = Counter(WORD.findall(text))
    # pdftotext drops every hyphen at a line's end, also that of "well-known".
    found.update(first + second for first, second in COMPOUND.findall(text))
    return Comparison(expected.total(), expected - found, problems)


def files_in(paths: list[Path]) -> list[Path]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [file for file in files if file.is_file() and format_of(file) in {"pdf", *CONVERSIONS}]


def report(files: list[Path], cache: Path, shown: int) -> bool:
    """Returns whether the targets are met."""
    by_format: defaultdict[str, list[Comparison]] = defaultdict(list)
    met = True
    for file in files:
        if (result := compare(file, cache)) is None:
            continue
        print(f"{result.share:8.2%} of {result.words:7,} {file}")
        if result.lacking:
            print("         lacks", *(f"{word}×{count}" for word, count in result.lacking.most_common(shown)))
        for problem in result.problems:
            print("         problem:", problem)
        if result.share >= FILE_TARGET or not result.problems:
            by_format[format_of(file)].append(result)
            met &= result.share >= FILE_TARGET

    print("\nWithout the files that are under 97% and have a problem:")
    print(f"{'format':8}{'files':>6}{'words':>11}{'found':>9}{'worst':>9}")
    for name, results in sorted(by_format.items()):
        words = sum(result.words for result in results)
        share = 1 - sum(result.lacking.total() for result in results) / words
        print(f"{name:8}{len(results):6}{words:11,}{share:9.2%}{min(result.share for result in results):9.2%}")
        met &= share >= FORMAT_TARGET
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files and folders")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the peers' text between runs")
    parser.add_argument("--words", type=int, default=20, help="how many lacking words to show for each file")
    arguments = parser.parse_args()
    files = files_in(arguments.paths)
    programs = [KINDRED, "pdftotext", *(["soffice"] if any(format_of(file) != "pdf" for file in files) else [])]
    if missing := [program for program in programs if not shutil.which(program)]:
        sys.exit(f"Not found: {', '.join(missing)}. See --help for what is needed.")
    if not files:
        sys.exit("There is no PDF, Office or HTML file to compare.")
    with tempfile.TemporaryDirectory() as scratch:
        cache = (arguments.cache or Path(scratch)).resolve()
        cache.mkdir(parents=True, exist_ok=True)
        sys.exit(0 if report(files, cache, arguments.words) else 1)


if __name__ == "__main__":
    main()
