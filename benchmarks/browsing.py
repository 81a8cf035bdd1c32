#!/usr/bin/env python3
"""Prints how quickly the window lists, sorts, scrolls, counts and completes in a source of 100,000 notes.

usage: xvfb-run -a -s '-screen 0 1280x800x24' benchmarks/browsing.py WORK MODEL.gguf

WORK keeps the notes and their library for the next run. Nothing is embedded. It needs WebKitWebDriver, `pip install
selenium`, and the programs in $KINDRED_BIN_DIR or target/release.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from selenium.webdriver import Remote, WebKitGTKOptions, WebKitGTKService

NOTES = 100_000
# Three of them make one of 4,913 surnames.
SYLLABLES = "ka ro mi len sa to ber vik na du gor li pe han zu fo wen".split()
WORDS = "tide dune harbour lease heron marram ferry orchard boiler comet ledger quarry".split()
PROGRAMS = Path(os.environ.get("KINDRED_BIN_DIR", "target/release")).resolve()
# A brisk turn of the wheel.
FRAMES, PIXELS_A_FRAME = 600, 100
JUMPS = 21

# What the steps are written with. Each ends when the page has drawn its outcome.
PRELUDE = """
const frame = () => new Promise(requestAnimationFrame);
const all = (css) => [...document.querySelectorAll(css)];
const text = (css) => all(css).map((each) => each.textContent).join();
const until = async (ready) => { do await frame(); while (!ready()); };
const timed = async (act, ready) => { const start = performance.now(); act(); await until(ready); return performance.now() - start; };
const control = (name) => document.querySelector(`[aria-label="${name}"]`);
const type = (query) => { all('input[type=search]')[0].select(); document.execCommand('insertText', false, query); };
const list = () => control('Documents');
const inView = () => all('[role=option]').filter((row) => {
  const box = row.getBoundingClientRect(), view = list().getBoundingClientRect();
  return box.bottom > view.top && box.top < view.bottom;
});
const isFilled = () => list() && inView().length && inView().every((row) => row.querySelector('.name'));
const first = () => all('[role=option][aria-posinset="1"]')[0]?.id;
const changes = (read) => { const before = read(); return () => read() && read() !== before; };
"""
SCROLL = f"""
const gaps = []; let last = await frame(), unfilled = 0;
for (let step = 0; step < {FRAMES}; step++) {{
  list().scrollTop += {PIXELS_A_FRAME};
  const now = await frame();
  gaps.push(now - last); last = now; unfilled += !isFilled();
}}
return [gaps, unfilled];
"""


def build(work: Path, model: Path, env: dict[str, str]) -> None:
    """Half of the notes lie in one folder, and the rest in 500. With its model gone, a library only reads."""
    chance = random.Random(1)
    for number in range(NOTES):
        folder = work / "notes" / ("inbox" if number % 2 else f"projects/{number % 50}/{number % 1000}")
        folder.mkdir(parents=True, exist_ok=True)
        name, tag, word = chance.sample(WORDS, 3)
        surname = "".join(chance.choices(SYLLABLES, k=3)).title()
        front = f"author: Ada {surname}\ndate: {chance.randrange(1990, 2026)}-01-01"
        front += f"\ntags: [{tag}/{chance.randrange(20)}]"
        (folder / f"{name} {number}.md").write_text(f"---\n{front}\n---\n\n# On {name} {number}\n\nThe {tag} and the {word}.\n")
    copy = Path(shutil.copy(model, work / "model.gguf"))
    (work / "first.txt").write_text("The first document.")
    subprocess.run([PROGRAMS / "kindred", "add", work / "first.txt", "--model", copy], env=env, check=True)
    copy.unlink()
    subprocess.run([PROGRAMS / "kindred", "add", work / "notes"], env=env, stderr=subprocess.DEVNULL, check=False)


def measure(driver: Remote) -> None:
    def run(body: str) -> object:
        return driver.execute_script(f"{PRELUDE} return (async () => {{ {body} }})()")

    def step(name: str, act: str, ready: str) -> None:
        print(f"{name}: {run(f'return timed(() => {act}, {ready})'):.0f} ms")

    # The window looks at every file when it opens.
    run("await until(() => control('notes') && !/Looking|Reading/.test(text('[role=status]')))")
    step("the tree and the list", "control('notes').click()", "() => isFilled() && text('[role=tree]')")
    assert run("return inView()[0].getAttribute('aria-setsize')") == str(NOTES), "not all notes are listed"
    step("sorted by name", "control('Name').click()", "changes(() => isFilled() && first())")
    gaps, unfilled = run(SCROLL)
    slow = statistics.quantiles(gaps, n=20)[-1]
    print(f"a frame while scrolling: {statistics.median(gaps):.0f} ms, p95 {slow:.0f} ms; {unfilled} of {FRAMES} lacked a row")
    jump = "return timed(() => list().scrollTop = list().scrollHeight * {}, isFilled)"
    jumps = [run(jump.format(number * 0.382 % 1)) for number in range(1, JUMPS + 1)]
    print(f"a jump anywhere: {statistics.median(jumps):.0f} ms, at most {max(jumps):.0f} ms")

    counts = "changes(() => text('[aria-label=Tags] button'))"
    step("the first counts of Filters", "control('Filters').click()", counts)
    for word in WORDS[:3]:
        step(f"the counts for {word}", f"type('{word}')", counts)
    step("the counts with an author chosen", "all('[aria-label=Authors] button')[0].click()", counts)
    run("control('Filters').click()")
    for typed in ("title:o", "title:her", "author:karo"):
        step(f"the completions of {typed}", f"type('{typed}')", "changes(() => text('[aria-label=Completions] button'))")


if len(sys.argv) != 3:
    sys.exit(__doc__)
work, model = (Path(argument).resolve() for argument in sys.argv[1:])
env = os.environ | {
    "KINDRED_LIBRARY": str(work / "library.db"),
    "XDG_DATA_HOME": str(work / "data"),
    "XDG_CONFIG_HOME": str(work / "config"),
    "TAURI_WEBVIEW_AUTOMATION": "true",
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "GDK_BACKEND": "x11",
}
if not (work / "library.db").exists():
    build(work, model, env)
options = WebKitGTKOptions()
options.binary_location = str(PROGRAMS / "kindred-desktop")
del options.capabilities["browserName"]
service = WebKitGTKService("WebKitWebDriver", env=env)
service.start()
try:
    with Remote(service.service_url, options=options) as window:
        window.set_script_timeout(110)
        measure(window)
finally:
    service.stop()
