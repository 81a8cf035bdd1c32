//! The real window, used as a person would: with real keys, clicks and drops, and controls found by their names.

mod desktop;
mod driver;
mod tray;

use std::path::Path;

pub use desktop::Desktop;
use driver::Driver;
use serde_json::{Value, json};
pub use tray::{SessionBus, Tray};

use crate::answers::{count, list, number, text};
use crate::places::{program, project_file, screenshots};
use crate::{Job, Kindred, Worker, eventually, until};

pub const BOX: &str = "input[type=search]";
pub const HITS: &str = "[role=listbox] [role=option]";
pub const READER: &str = "[role=document]";
pub const READER_MENU: &str = "More for this document";
pub const MESSAGES: &str = "[aria-label=Messages]";
pub const STATUS: &str = "[role=status]";

/// Where a test fails, a screenshot of it is left in `target/tmp/screenshots`.
pub struct Window<'a> {
    driver: Driver,
    id: String,
    pub desktop: Desktop<'a>,
}

impl<'a> Window<'a> {
    pub fn open(kindred: &'a Kindred) -> Self {
        Self::open_with(kindred, &[])
    }

    /// As "Open with Kindred" does.
    pub fn open_with(kindred: &'a Kindred, paths: &[&Path]) -> Self {
        Self::launch(kindred, &program("kindred-desktop"), paths)
    }

    /// With a program that stands in for the app, or starts it.
    pub fn launch(kindred: &'a Kindred, app: &Path, paths: &[&Path]) -> Self {
        let desktop = Desktop::start(kindred);
        // An app that was just killed may still hold the library's window, and the new one would hand over to it.
        let claim = kindred.library().with_file_name("library.db-window.lock");
        until("the last window to end", || std::fs::File::open(&claim).map_or(true, |file| file.try_lock().is_ok()));
        let driver = Driver::start(&desktop, app, paths);
        let window = Self { driver, id: desktop.focus("Kindred"), desktop };
        window.wait_for("main", "");
        window
    }

    /// Those that the app has at this moment.
    pub fn workers(&self, job: Job) -> Vec<Worker> {
        self.driver.process.workers_below(job)
    }

    /// Runs the body of a function in the page, and waits for what it returns.
    #[track_caller]
    pub fn script(&self, body: &str, args: &[&str]) -> Value {
        let answer = self.driver.post("/execute/sync", json!({ "script": body, "args": args }));
        answer.unwrap_or_else(|error| panic!("the script failed: {error}"))
    }

    /// The text that each element of this kind shows.
    #[track_caller]
    pub fn texts(&self, css: &str) -> Vec<String> {
        let body = "return [...document.querySelectorAll(arguments[0])].map((each) => each.value || each.innerText)";
        list(&self.script(body, &[css])).iter().map(|shown| shown.as_str().unwrap_or_default().to_owned()).collect()
    }

    /// Waits until an element of this kind holds this text.
    #[track_caller]
    pub fn wait_for(&self, css: &str, part: &str) {
        let holds = |texts: &Vec<String>| texts.iter().any(|text| text.contains(part));
        eventually(&format!("{part:?} in {css}"), || self.texts(css), holds);
    }

    /// Waits until there are this many elements of this kind, and returns their texts.
    #[track_caller]
    pub fn wait_for_count(&self, css: &str, count: usize) -> Vec<String> {
        eventually(&format!("{count} of {css}"), || self.texts(css), |texts| texts.len() == count)
    }

    #[track_caller]
    pub fn wait_for_first_hit(&self, part: &str) {
        self.wait_for(&format!("{HITS}:first-child"), part);
    }

    /// Waits until an element of this kind that holds this text lies where the reader's pane shows it.
    #[track_caller]
    pub fn wait_in_reader_view(&self, css: &str, part: &str) {
        let body = "const [reader, css] = arguments, pane = document.querySelector(reader);
                    const seen = (each) => {
                      const box = each.getBoundingClientRect(), view = pane.getBoundingClientRect();
                      return box.width > 0 && box.bottom > view.top && box.top < view.bottom
                        && box.right > view.left && box.left < view.right;
                    };
                    return [...pane?.querySelectorAll(css) ?? []].filter(seen).map((each) => each.alt ?? each.innerText)";
        let holds = |seen: &Value| list(seen).iter().any(|shown| text(shown).contains(part));
        eventually(&format!("{part:?} in view in {css}"), || self.script(body, &[READER, css]), holds);
    }

    /// Selects from the start of one text in the reader to the end of another, as dragging the pointer does.
    #[track_caller]
    pub fn select_in_reader(&self, from: &str, to: &str) {
        let body = "const [reader, from, to] = arguments, nodes = [];
                    const walk = document.createTreeWalker(document.querySelector(reader), NodeFilter.SHOW_TEXT);
                    while (walk.nextNode()) nodes.push(walk.currentNode);
                    const [start, end] = [from, to].map((text) => nodes.find((node) => node.data.includes(text)));
                    if (!start || !end) return false;
                    getSelection().setBaseAndExtent(start, start.data.indexOf(from), end, end.data.indexOf(to) + to.length);
                    return true";
        eventually("the words to select", || self.script(body, &[READER, from, to]), |done| *done == true);
    }

    /// Presses keys by their names in xdotool, such as `Down` or `ctrl+k`.
    #[track_caller]
    pub fn press(&self, keys: &str) {
        self.desktop.xdotool(&["key", keys]);
    }

    /// Waits until the page has had the last key. WebKit hands it keys one by one and runs scripts between them, so a
    /// test could otherwise take the answer to a part of the text for that to the whole.
    #[track_caller]
    pub fn type_text(&self, text: &str) {
        let listen = "if (!('typed' in window))
                        addEventListener('keydown', ({ key }) => (typed += key === 'Tab' ? '\\t' : key[1] ? '' : key), true);
                      window.typed = ''";
        self.script(listen, &[]);
        self.desktop.xdotool(&["type", "--", text]);
        let typed = || self.script("return typed", &[]);
        eventually(&format!("the keys of {text:?}"), typed, |typed| {
            typed.as_str().is_some_and(|typed| typed.ends_with(text))
        });
    }

    /// Presses Tab until an element of this kind has the focus.
    #[track_caller]
    pub fn tab_to(&self, css: &str) {
        self.press_until_on("Tab", css);
    }

    #[track_caller]
    fn press_until_on(&self, key: &str, css: &str) {
        let focused = || self.script("return document.activeElement", &[]);
        until(&format!("{key} to reach {css}"), || {
            let before = focused();
            self.press(key);
            until("the focus to move", || focused() != before);
            self.script("return document.activeElement.matches(arguments[0])", &[css]) == true
        });
    }

    /// Waits until the elements of this kind are as many as these texts, and each starts with its own. Any white space
    /// counts as one space.
    #[track_caller]
    pub fn wait_for_lines(&self, css: &str, starts: &[&str]) {
        let shown =
            || Vec::from_iter(self.texts(css).iter().map(|text| Vec::from_iter(text.split_whitespace()).join(" ")));
        let fits = |shown: &Vec<String>| {
            shown.len() == starts.len() && shown.iter().zip(starts).all(|(shown, start)| shown.starts_with(start))
        };
        eventually(&format!("{starts:?} in {css}"), shown, fits);
    }

    /// Types a text, and presses Return.
    #[track_caller]
    pub fn enter(&self, text: &str) {
        self.type_text(text);
        self.press("Return");
    }

    /// Clicks the control with this name, as soon as there is one. An open dialog hides all that is outside it.
    #[track_caller]
    pub fn click(&self, name: &str) {
        let find = "const root = document.querySelector('dialog[open]') ?? document;
                    const named = (each) => (each.getAttribute('aria-label') ?? each.innerText).trim() === arguments[0];
                    return [...root.querySelectorAll('button:enabled, label, input, summary')].find(named) ?? null";
        self.click_found(find, name);
    }

    /// Opens the menu with this name, and takes one of its items by the keys.
    #[track_caller]
    pub fn choose(&self, menu: &str, item: &str) {
        // A Return that was meant for a closing file dialog may have opened it, and a click would close it again.
        if self.texts(&format!("[role=menu][aria-label={menu:?}]")).is_empty() {
            self.click(menu);
        }
        self.take(item);
    }

    /// Takes an item of the open menu by the keys.
    #[track_caller]
    pub fn take(&self, item: &str) {
        self.wait_for("[role=menu] :focus", "");
        let wanted = format!("[role=menu] [aria-label^={item:?}]:focus");
        if self.texts(&wanted).is_empty() {
            self.press_until_on("Down", &wanted);
        }
        self.press("Return");
    }

    /// Clicks the first element of this kind, as soon as there is one.
    #[track_caller]
    pub fn click_first(&self, css: &str) {
        self.click_found("return document.querySelector(arguments[0])", css);
    }

    /// Moves the real pointer to the first element of this kind, and does these steps of xdotool there.
    #[track_caller]
    pub fn point_at(&self, css: &str, steps: &[&str]) {
        self.wait_for(css, "");
        let (x, y) = self.middle_of(css);
        self.desktop.xdotool(&[&["mousemove", "--window", &self.id, &x.to_string(), &y.to_string()], steps].concat());
    }

    /// A number of the first element of this kind, such as its `offsetHeight`.
    #[track_caller]
    pub fn measure(&self, css: &str, property: &str) -> f64 {
        self.wait_for(css, "");
        number(&self.script("return document.querySelector(arguments[0])[arguments[1]]", &[css, property]))
    }

    #[track_caller]
    fn click_found(&self, find: &str, wanted: &str) {
        let click = || {
            let element = self.script(find, &[wanted]);
            let id = element.as_object().and_then(|reference| reference.values().next()).ok_or("there is none")?;
            self.driver.post(&format!("/element/{}/click", text(id)), json!({}))
        };
        eventually(&format!("a click on {wanted:?}"), click, Result::is_ok).ok();
    }

    /// Puts a whole query into the box at once, as pasting does, so that no answer to a part of it is shown.
    #[track_caller]
    pub fn search(&self, query: &str) {
        self.wait_for(BOX, "");
        let paste = "const box = document.querySelector(arguments[0]);
                     box.focus();
                     box.select();
                     document.execCommand(arguments[1] ? 'insertText' : 'delete', false, arguments[1])";
        self.script(paste, &[BOX, query]);
    }

    /// Searches, waits until the first hit holds `part`, and shows that hit in the reader.
    #[track_caller]
    pub fn read_first_hit(&self, query: &str, part: &str) {
        self.search(query);
        self.wait_for_first_hit(part);
        self.click_first(HITS);
        self.wait_for(READER, "");
    }

    /// Waits until the library has this many documents, such as `5 documents`, and nothing is left to do.
    #[track_caller]
    pub fn wait_until_indexed(&self, documents: &str) {
        self.wait_for(STATUS, &format!("{documents} · up to date"));
    }

    /// Drags paths from another program, and drops them in the middle of the window.
    pub fn drop_paths(&self, paths: &[&Path]) {
        self.desktop.drag(paths, &self.id, self.middle_of("main"), || true);
    }

    /// Drops a file on the search box, once that has offered to take it.
    pub fn drop_on_box(&self, path: &Path) {
        let offered = || !self.texts("[role=search] .over").is_empty();
        self.desktop.drag(&[path], &self.id, self.middle_of(BOX), offered);
    }

    /// In the window's own coordinates, which start above the menu bar.
    fn middle_of(&self, css: &str) -> (u64, u64) {
        let geometry = self.desktop.xdotool(&["getwindowgeometry", "--shell", &self.id]);
        let height = geometry.lines().find_map(|line| line.strip_prefix("HEIGHT=")).unwrap();
        let body = "const box = document.querySelector(arguments[0]).getBoundingClientRect();
                    return [box.x + box.width / 2, box.y + box.height / 2 + (arguments[1] - innerHeight)].map(Math.round)";
        let middle = self.script(body, &[css, height]);
        (count(&middle[0]), count(&middle[1]))
    }

    pub fn resize(&self, width: u64, height: u64) {
        self.desktop.xdotool(&["windowsize", &self.id, &width.to_string(), &height.to_string()]);
        until("the new size", || self.script("return innerWidth", &[]) == width);
    }

    /// From now on, looks at the app's window whose address has this fragment.
    pub fn turn_to(&self, fragment: &str) {
        let is_it = |handle: &Value| {
            self.driver.post("/window", json!({ "handle": handle })).is_ok()
                && self.script("return location.hash", &[]) == fragment
        };
        eventually(&format!("a window at {fragment:?}"), || self.driver.handles(), |all| list(all).iter().any(is_it));
    }

    /// As the button in its title bar does.
    pub fn close(&self) {
        self.desktop.close(&self.id);
        until("the window to close", || !self.desktop.has_window("Kindred"));
    }

    /// Ends the app from its menu. Dropping a window kills the app instead.
    pub fn quit(self) {
        self.press("ctrl+q");
        until("the window to close", || !self.desktop.has_window("Kindred"));
    }

    /// Gives a path to the system's file dialog that has this title.
    pub fn give_path(&self, title: &str, path: &Path) {
        self.desktop.focus(title);
        self.press("ctrl+l");
        self.press("ctrl+a");
        self.desktop.xdotool(&["type", "--", path.to_str().unwrap()]);
        // The dialog takes Return only once it has looked at the path.
        until("the dialog to close", || {
            self.press("Return");
            std::thread::sleep(std::time::Duration::from_millis(300));
            !self.desktop.has_window(title)
        });
        self.desktop.focus("Kindred");
    }

    /// What axe-core finds wrong with the page as it is now, by WCAG 2.2 AA and its own best practices.
    pub fn accessibility_faults(&self) -> Vec<String> {
        if self.script("return 'axe' in window", &[]) == false {
            self.script(&std::fs::read_to_string(project_file("ui/node_modules/axe-core/axe.min.js")).unwrap(), &[]);
        }
        // A colour that is still fading in has too little contrast.
        let run = "const done = arguments[0], tags = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'];
                   const ending = document.getAnimations().filter((each) => each.effect.getTiming().iterations < Infinity);
                   Promise.allSettled(ending.map((each) => each.finished))
                     .then(() => axe.run({ runOnly: tags, resultTypes: ['violations'] }))
                     .then(({ violations }) => violations.flatMap(({ id, nodes }) =>
                       nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)))
                     .then(done, (error) => done([String(error)]))";
        let faults = self.driver.post("/execute/async", json!({ "script": run, "args": [] })).unwrap();
        list(&faults).iter().map(|fault| text(fault).to_owned()).collect()
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let name = std::thread::current().name().unwrap_or("window").replace("::", "-");
            let file = screenshots().join(format!("{name}.png"));
            self.desktop.screenshot(&file);
            eprintln!("The screen is in {}. The app's log:\n{}", file.display(), self.driver.log());
        }
    }
}
