//! Runs the `tesseract` program.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::sheet::Sheet;
use super::{Engine, Script};
use crate::{Problem, Word, clean};

/// Where installers put it without telling a desktop app's `PATH`.
const INSTALL_FOLDERS: &[&str] =
    &["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", r"C:\Program Files\Tesseract-OCR"];

/// Page segmentation modes. Turning a page costs about a third of all the time for a picture.
const DETECT_SCRIPT: &str = "0";
const TURN_AND_READ: &str = "1";
const READ: &str = "3";
/// Below these, Tesseract finds a script in handwriting and in drawings. It is never sure of the East Asian ones.
const MIN_SCRIPT_CONFIDENCE: f32 = 2.0;
const MIN_CJK_CONFIDENCE: f32 = 0.5;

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
}

impl Tesseract {
    pub fn find() -> Option<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let for_this_user = std::env::var_os("LOCALAPPDATA").map(|own| Path::new(&own).join(r"Programs\Tesseract-OCR"));
        let folders =
            std::env::split_paths(&path).chain(INSTALL_FOLDERS.iter().map(PathBuf::from)).chain(for_this_user);
        let mut files =
            folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(format!("tesseract{EXE_SUFFIX}")));
        files.find(|file| file.is_file()).map(|program| Self { program })
    }

    /// Hands each line of its output to `line`.
    ///
    /// `picture` must really be one, since Tesseract takes anything else for a list of files to open. It goes in on
    /// standard input: on Windows, Tesseract cannot open a path outside the ANSI code page.
    fn run(
        &self,
        picture: &mut (dyn Read + Send),
        options: &[&str],
        mut line: impl FnMut(&str),
    ) -> Result<(), Problem> {
        let mut command = command(&self.program);
        let mut child =
            command.args(["stdin", "stdout"]).args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take();
        let output = child.stdout.take();
        std::thread::scope(|scope| {
            // If Tesseract stops listening, its exit status tells.
            scope.spawn(|| input.map(|mut input| io::copy(picture, &mut input)));
            for row in output.into_iter().flat_map(|rows| BufReader::new(rows).lines().map_while(Result::ok)) {
                line(&row);
            }
        });
        if !child.wait()?.success() {
            return Err(Problem::damaged("Tesseract cannot read the picture"));
        }
        Ok(())
    }

    fn sheets(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        mode: &str,
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Sheet>, Problem> {
        let mut sheets: Vec<Sheet> = Vec::new();
        self.run(picture, &["-l", &languages.join("+"), "--psm", mode, "-c", "tessedit_create_tsv=1"], |row| {
            let cells: Vec<&str> = row.split('\t').collect();
            let [level, .., left, top, width, height, confidence, text] = cells[..] else { return };
            let [left, top, width, height, confidence] =
                [left, top, width, height, confidence].map(|cell| cell.parse().unwrap_or(0.0));
            match (level, sheets.last_mut()) {
                ("1", _) => {
                    sheets.push(Sheet::new(width, height));
                    alive();
                }
                ("3", Some(sheet)) => sheet.begin_paragraph(),
                ("4", Some(sheet)) => sheet.begin_line(),
                ("5", Some(sheet)) => {
                    sheet.add(Word { text: clean::one_line(text), left, top, width, height }, confidence)
                }
                _ => {}
            }
        })?;
        Ok(sheets)
    }
}

impl Engine for Tesseract {
    fn languages(&self) -> Option<Vec<String>> {
        let output =
            command(&self.program).arg("--list-langs").output().ok().filter(|output| output.status.success())?;
        let list = String::from_utf8_lossy(&output.stdout);
        // The first line is a heading. `osd` finds a page's orientation and `equ` its formulas.
        let languages = list.lines().skip(1).map(str::trim).filter(|name| !matches!(*name, "" | "osd" | "equ"));
        Some(languages.map(String::from).collect())
    }

    fn read(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Sheet>, Problem> {
        self.sheets(picture, languages, TURN_AND_READ, alive)
    }

    fn read_upright(&self, picture: &mut (dyn Read + Send), languages: &[String]) -> Result<Vec<Sheet>, Problem> {
        self.sheets(picture, languages, READ, &mut || ())
    }

    fn script(&self, picture: &mut (dyn Read + Send)) -> Option<Script> {
        let mut script = None;
        let mut confidence = 0.0;
        let options = ["--psm", DETECT_SCRIPT, "-c", "min_characters_to_try=20"];
        let run = self.run(picture, &options, |row| match row.trim().split_once(": ") {
            Some(("Script", name)) => script = name.parse().ok(),
            Some(("Script confidence", number)) => confidence = number.parse().unwrap_or(0.0),
            _ => {}
        });
        let needed = if script? == Script::Cjk { MIN_CJK_CONFIDENCE } else { MIN_SCRIPT_CONFIDENCE };
        if run.is_ok() && confidence >= needed { script } else { None }
    }
}
