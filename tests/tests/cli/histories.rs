//! Whatever happened to a folder and to the program, one sync makes the library equal to a fresh one.
//!
//! `KINDRED_TEST_SEED=n` runs that history alone.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use fastrand::Rng;
use kindred_tests::Kindred;
use kindred_tests::containers::zip;
use kindred_tests::contents::Contents;
use kindred_tests::texts::prose;

const STEPS: usize = 60;
const FOLDERS: [&str; 4] = ["", "a/", "a/b/", "c/"];
/// Few, so that files often replace each other, and share passages.
const NAMES: [&str; 7] = ["1.txt", "2.txt", "3.md", "4.md", "5.zip", "6.pdf", ".7.txt"];
const PARAGRAPHS: u64 = 40;

struct History {
    kindred: Kindred,
    random: Rng,
    /// What the folder should hold: the seeds of each file's paragraphs.
    files: BTreeMap<String, Vec<u64>>,
    /// Dates each write, so that no two look alike by size and time.
    clock: u64,
    told: Vec<String>,
}

impl History {
    fn step(&mut self) {
        let (some, other) = (self.random.choice(self.files.keys()).cloned(), self.any_name());
        let told = match (self.random.u8(..12), some) {
            (0..3, _) | (_, None) => {
                let paragraphs = (0..self.random.usize(..12)).map(|_| self.random.u64(..PARAGRAPHS)).collect();
                self.write(&other, paragraphs);
                format!("write {other}")
            }
            (3..5, Some(name)) => {
                let mut paragraphs = self.files[&name].clone();
                let at = self.random.usize(..=paragraphs.len());
                let end = paragraphs.len().min(at + self.random.usize(..2));
                paragraphs.splice(at..end, [self.random.u64(..PARAGRAPHS)]);
                self.write(&name, paragraphs);
                format!("edit {name}")
            }
            (5, Some(name)) => {
                fs::rename(self.kindred.document(&name), self.kindred.document(&other)).unwrap();
                let paragraphs = self.files.remove(&name).unwrap();
                self.files.insert(other.clone(), paragraphs);
                format!("move {name} to {other}")
            }
            (6, Some(name)) => {
                self.put(&other, fs::read(self.kindred.document(&name)).unwrap(), self.files[&name].clone());
                format!("copy {name} to {other}")
            }
            (7, Some(name)) => {
                fs::remove_file(self.kindred.document(&name)).unwrap();
                self.files.remove(&name);
                format!("delete {name}")
            }
            (8, _) => format!("sync: {:?}", self.kindred.sync()),
            _ => self.interrupt(),
        };
        self.told.push(told);
    }

    fn any_name(&mut self) -> String {
        format!("{}{}", self.random.choice(FOLDERS).unwrap(), self.random.choice(NAMES).unwrap())
    }

    fn write(&mut self, name: &str, paragraphs: Vec<u64>) {
        let text = prose(paragraphs.iter().copied());
        let (head, tail) = text.as_bytes().split_at(text.len() / 2);
        let bytes = if name.ends_with(".zip") { zip(&[("head.txt", head), ("tail.md", tail)]) } else { text.into() };
        self.put(name, bytes, paragraphs);
    }

    fn put(&mut self, name: &str, bytes: Vec<u8>, paragraphs: Vec<u64>) {
        self.clock += 1;
        self.kindred.write(name, bytes);
        self.kindred.date(name, self.clock);
        self.files.insert(name.to_owned(), paragraphs);
    }

    /// Kills a command at some moment. The outcome must be the same at every one.
    fn interrupt(&mut self) -> String {
        let commands = [&["sync"][..], &["sync"], &["sync"], &["add", "documents/a"], &["retry"]];
        let (args, delay) = (self.random.choice(commands).unwrap(), Duration::from_millis(self.random.u64(..120)));
        let running = self.kindred.start(args);
        std::thread::sleep(delay);
        running.kill();
        self.kindred.check();
        format!("kill {args:?} after {delay:?}")
    }
}

fn assert_ends_as_fresh(seed: u64) {
    let kindred = Kindred::with_tiny_model();
    for folder in FOLDERS {
        // A source that is emptied would be offline, and keep its documents.
        kindred.write(format!("{folder}anchor.txt"), format!("This stays in /{folder}."));
    }
    kindred.add();
    let mut history =
        History { kindred, random: Rng::with_seed(seed), files: BTreeMap::new(), clock: 1 << 30, told: Vec::new() };
    (0..STEPS).for_each(|_| history.step());

    let History { kindred, told, .. } = history;
    kindred.sync();
    kindred.check();
    println!("seed {seed}:\n{}", told.join("\n"));
    Contents::of(&kindred).assert_equal(&Contents::of_fresh_library(&kindred));
}

#[test]
fn any_history_ends_as_a_fresh_library() {
    match std::env::var("KINDRED_TEST_SEED") {
        Ok(seed) => assert_ends_as_fresh(seed.parse().unwrap()),
        Err(_) => (0..5).for_each(assert_ends_as_fresh),
    }
}
