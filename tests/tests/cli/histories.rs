//! Whatever happened to a folder, to the program and to its disk, one sync makes the library equal to a fresh one.
//!
//! `KINDRED_TEST_SEED=n` runs that history alone, and `KINDRED_TEST_FAULTS=n` as many as it takes for n faults.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use fastrand::Rng;
use kindred_tests::Kindred;
use kindred_tests::containers::{Mail, mbox, zip};
use kindred_tests::contents::Contents;
use kindred_tests::texts::{paragraph, prose, records};

#[cfg(unix)]
use crate::failed_writes::with_room;

const STEPS: usize = 60;
/// For a run of the test suite.
const FAULTS: usize = 40;
const FOLDERS: [&str; 4] = ["", "a/", "a/b/", "c/"];
/// Few, so that files often replace each other, and share passages and members.
const NAMES: [&str; 10] =
    ["1.txt", "2.md", "3.zip", "4.pdf", ".5.txt", "6.mbox", "7.mbox", "8.log", "9.csv", "10.jsonl"];
/// A file is a list of pieces: paragraphs, entries, messages or runs of lines. There are this many different ones.
const PIECES: u64 = 40;
/// So that a log of five pieces is large enough to be resumed.
const PIECE_LINES: u64 = 300;

struct History {
    kindred: Kindred,
    random: Rng,
    /// What the folder should hold: the seeds of each file's pieces.
    files: BTreeMap<String, Vec<u64>>,
    /// Dates each write, so that no two look alike by size and time.
    clock: u64,
    /// The kills that met a running command, and the commands that ran out of disk.
    faults: [usize; 2],
}

fn bytes_of(name: &str, pieces: &[u64]) -> Vec<u8> {
    let texts: Vec<(String, String)> =
        pieces.iter().enumerate().map(|(at, &seed)| (format!("{at}.txt"), paragraph(seed))).collect();
    match name.trim_end_matches(".1").rsplit('.').next() {
        Some("zip") => zip(&Vec::from_iter(texts.iter().map(|(name, text)| (name.as_str(), text.as_bytes())))),
        Some("mbox") => mbox(&Vec::from_iter(texts.iter().map(|(_, body)| Mail {
            from: "ines@example.org",
            day: "4 Mar 2021",
            subject: &body[..20],
            body,
            attached: (body.len() % 2 == 0).then_some(("half.txt", &body[..body.len() / 2])),
        })))
        .into(),
        Some("log" | "csv" | "jsonl") => {
            records(name, pieces.iter().flat_map(|seed| seed * PIECE_LINES..(seed + 1) * PIECE_LINES)).into()
        }
        _ => prose(pieces.iter().copied()).into(),
    }
}

impl History {
    /// Returns what it did.
    fn step(&mut self) -> String {
        let (some, other) = (self.random.choice(self.files.keys()).cloned(), self.any_name());
        match (self.random.u8(..20), some) {
            (0..2, _) | (_, None) => {
                let count = self.random.usize(..10);
                self.write(&other, Vec::new(), count);
                format!("write {other}")
            }
            (2..4, Some(name)) => {
                let mut pieces = self.files[&name].clone();
                let at = self.random.usize(..=pieces.len());
                let end = pieces.len().min(at + self.random.usize(..3));
                pieces.splice(at..end, self.random.bool().then(|| self.random.u64(..PIECES)));
                self.write(&name, pieces, 0);
                format!("edit {name}")
            }
            (4..8, Some(name)) => {
                let count = self.random.usize(1..4);
                self.write(&name, self.files[&name].clone(), count);
                format!("append to {name}")
            }
            (8, Some(name)) => {
                self.rename(&name, &other);
                format!("move {name} to {other}")
            }
            (9, Some(name)) => {
                self.put(&other, fs::read(self.kindred.document(&name)).unwrap(), self.files[&name].clone());
                format!("copy {name} to {other}")
            }
            (10, Some(name)) => {
                fs::remove_file(self.kindred.document(&name)).unwrap();
                self.files.remove(&name);
                format!("delete {name}")
            }
            (11, Some(name)) => {
                self.write(&name, self.files[&name].clone(), 1);
                self.rename(&name, &format!("{name}.1"));
                self.write(&name, Vec::new(), 1);
                format!("rotate {name}")
            }
            (12..14, _) => format!("sync: {:?}", self.kindred.sync()),
            #[cfg(unix)]
            (14..17, _) => self.fill_the_disk(),
            _ => self.interrupt(),
        }
    }

    fn any_name(&mut self) -> String {
        format!("{}{}", self.random.choice(FOLDERS).unwrap(), self.random.choice(NAMES).unwrap())
    }

    /// Writes these pieces and `more`. Sometimes the last bytes are not there yet.
    fn write(&mut self, name: &str, mut pieces: Vec<u64>, more: usize) {
        pieces.extend((0..more).map(|_| self.random.u64(..PIECES)));
        let mut bytes = bytes_of(name, &pieces);
        if self.random.u8(..5) == 0 {
            bytes.truncate(bytes.len().saturating_sub(self.random.usize(..100)));
        }
        self.put(name, bytes, pieces);
    }

    fn put(&mut self, name: &str, bytes: Vec<u8>, pieces: Vec<u64>) {
        self.clock += 1;
        self.kindred.write(name, bytes);
        self.kindred.date(name, self.clock);
        self.files.insert(name.to_owned(), pieces);
    }

    fn rename(&mut self, from: &str, to: &str) {
        fs::rename(self.kindred.document(from), self.kindred.document(to)).unwrap();
        let pieces = self.files.remove(from).unwrap();
        self.files.insert(to.to_owned(), pieces);
    }

    /// Kills a command at some moment. The outcome must be the same at every one.
    fn interrupt(&mut self) -> String {
        let commands = [&["sync"][..], &["sync"], &["watch"], &["add", "documents/a"], &["retry"]];
        let (args, delay) = (self.random.choice(commands).unwrap(), Duration::from_millis(self.random.u64(..250)));
        let mut running = self.kindred.start(args);
        std::thread::sleep(delay);
        self.faults[0] += usize::from(!running.has_ended());
        running.kill();
        self.kindred.check();
        format!("kill {args:?} after {delay:?}")
    }

    #[cfg(unix)]
    fn fill_the_disk(&mut self) -> String {
        let kib = 1 << self.random.u64(5..10);
        let kib = kib + self.random.u64(..kib);
        let run = with_room(&self.kindred, kib, "sync");
        if run.status != Some(0) {
            run.failed_with("disk-full");
            self.faults[1] += 1;
        }
        self.kindred.check();
        format!("sync with {kib} KiB: {:?}", run.status)
    }
}

/// Returns the faults that struck.
fn assert_ends_as_fresh(seed: u64) -> [usize; 2] {
    let kindred = Kindred::with_tiny_model();
    for folder in FOLDERS {
        // A source that is emptied would be offline, and keep its documents.
        kindred.write(format!("{folder}anchor.txt"), format!("This stays in /{folder}."));
    }
    let mut history =
        History { kindred, random: Rng::with_seed(seed), files: BTreeMap::new(), clock: 1 << 30, faults: [0; 2] };
    for name in ["3.zip", "6.mbox", history.random.choice(&NAMES[7..]).unwrap()] {
        history.write(name, Vec::new(), 6);
    }
    history.kindred.add();
    (0..STEPS).for_each(|_| println!("seed {seed}: {}", history.step()));

    let History { kindred, faults, .. } = history;
    kindred.sync();
    kindred.check();
    Contents::of(&kindred).assert_equal(&Contents::of_fresh_library(&kindred));
    faults
}

#[test]
fn any_history_ends_as_a_fresh_library() {
    let number = |name: &str| std::env::var(name).ok().map(|number| number.parse::<usize>().unwrap());
    if let Some(seed) = number("KINDRED_TEST_SEED") {
        assert_ends_as_fresh(seed as u64);
        return;
    }
    let wanted = number("KINDRED_TEST_FAULTS").unwrap_or(FAULTS);
    let (mut seeds, mut kills, mut full_disks) = (0, 0, 0);
    while kills + full_disks < wanted {
        // A history has about ten faults, unless commands end before they are killed and the disk never fills.
        assert!(2 * seeds < wanted as u64, "{seeds} histories met only {kills} kills and {full_disks} full disks");
        let faults = assert_ends_as_fresh(seeds);
        seeds += 1;
        kills += faults[0];
        full_disks += faults[1];
        println!("{seeds} histories with {kills} kills and {full_disks} full disks have ended as fresh libraries");
    }
    assert!(kills > 0 && (full_disks > 0 || cfg!(windows)));
}
