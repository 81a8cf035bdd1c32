//! Runs the `tesseract` program, and makes paragraphs of the words that it finds.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::wrapping::{self, Vocabulary};
use crate::{Ocr, Postponed, Problem, Word, clean};

/// Tesseract finds "words" in any photograph, but is seldom this sure of them. Print scores over 80, poor typing 60.
const MIN_CONFIDENCE: f32 = 45.0;

/// Where installers put it without telling a desktop app's `PATH`.
const INSTALL_FOLDERS: &[&str] = &["/opt/homebrew/bin", "/usr/local/bin", r"C:\Program Files\Tesseract-OCR"];

/// The languages that Tesseract has, or `None` where it is not installed.
pub fn ocr_languages() -> Option<Vec<String>> {
    languages(&program()?)
}

pub(super) fn program() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(INSTALL_FOLDERS.iter().map(PathBuf::from));
    let mut files =
        folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(format!("tesseract{EXE_SUFFIX}")));
    files.find(|file| file.is_file())
}

fn languages(program: &Path) -> Option<Vec<String>> {
    let output = command(program).arg("--list-langs").output().ok().filter(|output| output.status.success())?;
    let list = String::from_utf8_lossy(&output.stdout);
    // The first line is a heading. `osd` finds a page's orientation and `equ` its formulas.
    let languages = list.lines().skip(1).map(str::trim).filter(|name| !matches!(*name, "" | "osd" | "equ"));
    Some(languages.map(String::from).collect())
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("OMP_THREAD_LIMIT", "1").stdin(Stdio::null()).stderr(Stdio::null());
    // SAFETY: `prctl` touches no memory and takes no lock, so it may be called between `fork` and `exec`.
    #[cfg(target_os = "linux")]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            // It ends with the thread that waits for it, even if that is killed with no chance to end it.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

pub(super) struct Tesseract {
    program: PathBuf,
    pub languages: String,
}

impl Tesseract {
    pub fn find(ocr: &Ocr) -> Result<Self, Postponed> {
        let program = program().ok_or(Postponed::NotInstalled)?;
        let Ocr::Now { languages: wanted } = ocr else { return Err(Postponed::Later) };
        let present = languages(&program).ok_or(Postponed::NotInstalled)?;
        let chosen = if wanted.is_empty() { &present } else { wanted };
        let languages: Vec<&str> = chosen.iter().filter(|name| present.contains(name)).map(String::as_str).collect();
        if languages.is_empty() {
            return Err(Postponed::NoLanguage);
        }
        Ok(Self { program, languages: languages.join("+") })
    }

    /// The words on each sheet of `picture`. `alive` is called as each sheet comes.
    ///
    /// `picture` must really be one, since Tesseract takes anything else for a list of files to open.
    pub fn read(&self, picture: &mut (impl Read + Send), mut alive: impl FnMut()) -> Result<Vec<Vec<Word>>, Problem> {
        let mut child = command(&self.program)
            // Mode 1 turns sideways and upside-down pages.
            .args(["stdin", "stdout", "-l", &self.languages, "--psm", "1", "-c", "tessedit_create_tsv=1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let mut sheets: Vec<Sheet> = Vec::new();
        std::thread::scope(|scope| {
            // If Tesseract stops listening, its exit status tells.
            scope.spawn(|| input.map(|mut input| io::copy(picture, &mut input)));
            for row in output.into_iter().flat_map(|rows| BufReader::new(rows).lines().map_while(Result::ok)) {
                let cells: Vec<&str> = row.split('\t').collect();
                let [level, .., left, top, width, height, confidence, text] = cells[..] else { continue };
                let [left, top, width, height, confidence] =
                    [left, top, width, height, confidence].map(|cell| cell.parse().unwrap_or(0.0));
                match (level, sheets.last_mut()) {
                    ("1", _) => {
                        sheets.push(Sheet {
                            width: f32::max(width, 1.0),
                            height: height.max(1.0),
                            paragraphs: Vec::new(),
                        });
                        alive();
                    }
                    ("3", Some(sheet)) => sheet.paragraphs.push(Paragraph::default()),
                    ("4", Some(sheet)) => {
                        sheet.paragraphs.last_mut().into_iter().for_each(|last| last.lines.push(Vec::new()))
                    }
                    ("5", Some(sheet)) => {
                        sheet.add(Word { text: clean::one_line(text), left, top, width, height }, confidence)
                    }
                    _ => {}
                }
            }
        });
        if !child.wait()?.success() {
            return Err(Problem::damaged("Tesseract cannot read the picture"));
        }
        Ok(sheets.into_iter().map(Sheet::words).collect())
    }
}

struct Sheet {
    /// In pixels.
    width: f32,
    height: f32,
    paragraphs: Vec<Paragraph>,
}

#[derive(Default)]
struct Paragraph {
    lines: Vec<Vec<Word>>,
    letters: f32,
    /// Summed over the letters.
    confidence: f32,
}

impl Sheet {
    /// The box of `word` is in pixels.
    fn add(&mut self, mut word: Word, confidence: f32) {
        let Some(paragraph) = self.paragraphs.last_mut().filter(|_| !word.text.is_empty()) else { return };
        let letters = word.text.chars().filter(|c| c.is_alphanumeric()).count() as f32;
        paragraph.letters += letters;
        paragraph.confidence += confidence * letters;
        (word.left, word.width) = (word.left / self.width, word.width / self.width);
        (word.top, word.height) = (word.top / self.height, word.height / self.height);
        if let Some(line) = paragraph.lines.last_mut() {
            line.push(word);
        }
    }

    /// Each with the white space that follows it.
    fn words(self) -> Vec<Word> {
        let mut vocabulary = Vocabulary::default();
        let lines = self.paragraphs.iter().flat_map(|paragraph| &paragraph.lines);
        vocabulary.learn(lines.flatten().map(|word| word.text.as_str()));
        let is_text = |found: &Paragraph| found.letters > 1.0 && found.confidence >= MIN_CONFIDENCE * found.letters;
        let mut words = Vec::new();
        for paragraph in self.paragraphs.into_iter().filter(is_text) {
            let mut rest = paragraph.lines.into_iter().flat_map(|line| line.into_iter().enumerate()).peekable();
            while let Some((_, mut word)) = rest.next() {
                match rest.peek() {
                    Some((0, next)) => vocabulary.join(&mut word.text, &next.text),
                    Some((_, next)) if wrapping::needs_space(&word.text, &next.text) => word.text.push(' '),
                    Some(_) => {}
                    None => word.text.push('\n'),
                }
                words.push(word);
            }
        }
        words
    }
}
