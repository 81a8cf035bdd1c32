//! Reads the text in a picture with the `tesseract` program.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::wrapping::{self, Vocabulary};
use crate::{Ocr, Postponed, Problem};

/// Tesseract finds "words" in any photograph, but is seldom this sure of them. Print scores over 80, poor typing 60.
const MIN_CONFIDENCE: f32 = 45.0;

/// Where installers put it without telling a desktop app's `PATH`.
const INSTALL_PATHS: &[&str] =
    &["/opt/homebrew/bin/tesseract", "/usr/local/bin/tesseract", r"C:\Program Files\Tesseract-OCR\tesseract.exe"];

/// The languages that Tesseract has, or `None` where it is not installed.
pub fn ocr_languages() -> Option<Vec<String>> {
    installed().map(|(_, languages)| languages)
}

fn installed() -> Option<(&'static str, Vec<String>)> {
    ["tesseract"].iter().chain(INSTALL_PATHS).find_map(|&program| {
        let output = command(program).arg("--list-langs").output().ok().filter(|output| output.status.success())?;
        let list = String::from_utf8_lossy(&output.stdout);
        // The first line is a heading. `osd` finds a page's orientation and `equ` its formulas.
        let languages = list.lines().skip(1).map(str::trim).filter(|name| !matches!(*name, "" | "osd" | "equ"));
        Some((program, languages.map(String::from).collect()))
    })
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("OMP_THREAD_LIMIT", "1").stdin(Stdio::null()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

pub(crate) struct Tesseract {
    program: &'static str,
    languages: String,
}

impl Tesseract {
    pub fn find(ocr: &Ocr) -> Result<Self, Postponed> {
        let Ocr::Now { languages: wanted } = ocr else { return Err(Postponed::Later) };
        let (program, present) = installed().ok_or(Postponed::NotInstalled)?;
        let chosen = if wanted.is_empty() { &present } else { wanted };
        let languages: Vec<&str> = chosen.iter().filter(|name| present.contains(name)).map(String::as_str).collect();
        if languages.is_empty() {
            return Err(Postponed::NoLanguage);
        }
        Ok(Self { program, languages: languages.join("+") })
    }

    /// Calls `each` with the paragraphs of every page of `picture`: a TIFF may have several.
    ///
    /// `picture` must really be one, since Tesseract takes any other file for a list of files to open.
    pub fn read(&self, picture: &Path, mut each: impl FnMut(Vec<String>)) -> Result<(), Problem> {
        let mut child = command(self.program)
            .arg(std::path::absolute(picture)?)
            // Mode 1 turns sideways and upside-down pages.
            .args(["stdout", "-l", &self.languages, "--psm", "1", "-c", "tessedit_create_tsv=1"])
            .stdout(Stdio::piped())
            .spawn()?;
        let mut page: Option<Page> = None;
        for row in child.stdout.take().into_iter().flat_map(|rows| BufReader::new(rows).lines().map_while(Result::ok)) {
            let cells: Vec<&str> = row.split('\t').collect();
            match (&cells[..], &mut page) {
                (["1", ..], _) => page.replace(Page::default()).into_iter().for_each(|page| each(page.paragraphs())),
                (["3", ..], Some(page)) => page.0.push(Paragraph::default()),
                (["4", ..], Some(page)) => page.0.last_mut().into_iter().for_each(|last| last.lines.push(Vec::new())),
                (["5", .., confidence, word], Some(page)) => page.add(word.trim(), confidence.parse().unwrap_or(0.0)),
                _ => {}
            }
        }
        page.into_iter().for_each(|page| each(page.paragraphs()));
        if child.wait()?.success() { Ok(()) } else { Err(Problem::damaged("Tesseract cannot read the picture")) }
    }
}

#[derive(Default)]
struct Page(Vec<Paragraph>);

#[derive(Default)]
struct Paragraph {
    lines: Vec<Vec<String>>,
    letters: f32,
    /// Summed over the letters.
    confidence: f32,
}

impl Page {
    fn add(&mut self, word: &str, confidence: f32) {
        let Some(paragraph) = self.0.last_mut().filter(|_| !word.is_empty()) else { return };
        let letters = word.chars().filter(|c| c.is_alphanumeric()).count() as f32;
        paragraph.letters += letters;
        paragraph.confidence += confidence * letters;
        paragraph.lines.last_mut().into_iter().for_each(|line| line.push(word.into()));
    }

    fn paragraphs(self) -> Vec<String> {
        let lines = self.0.iter().flat_map(|paragraph| &paragraph.lines);
        let mut vocabulary = Vocabulary::default();
        vocabulary.learn(lines.flatten().map(String::as_str));
        let is_text = |found: &&Paragraph| found.letters > 1.0 && found.confidence >= MIN_CONFIDENCE * found.letters;
        self.0.iter().filter(is_text).map(|paragraph| paragraph.text(&vocabulary)).collect()
    }
}

impl Paragraph {
    fn text(&self, vocabulary: &Vocabulary) -> String {
        let mut words = self.lines.iter().flat_map(|line| line.iter().enumerate()).peekable();
        let mut text = String::new();
        while let Some((_, word)) = words.next() {
            let mut word = word.clone();
            match words.peek() {
                Some((0, next)) => vocabulary.join(&mut word, next),
                Some((_, next)) if wrapping::needs_space(&word, next) => word.push(' '),
                _ => {}
            }
            text.push_str(&word);
        }
        text
    }
}
