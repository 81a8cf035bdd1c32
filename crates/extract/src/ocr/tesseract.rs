//! Runs the `tesseract` program.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Engine;
use super::sheet::Sheet;
use crate::{Problem, Word, clean};

/// Where installers put it without telling a desktop app's `PATH`.
const INSTALL_FOLDERS: &[&str] =
    &["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", r"C:\Program Files\Tesseract-OCR"];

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

    /// `picture` must really be one, since Tesseract takes anything else for a list of files to open. It goes in on
    /// standard input: on Windows, Tesseract cannot open a path outside the ANSI code page.
    fn read(
        &self,
        picture: &mut (dyn Read + Send),
        languages: &[String],
        alive: &mut dyn FnMut(),
    ) -> Result<Vec<Sheet>, Problem> {
        let mut child = command(&self.program)
            // Mode 1 turns sideways and upside-down pages.
            .args(["stdin", "stdout", "-l", &languages.join("+"), "--psm", "1", "-c", "tessedit_create_tsv=1"])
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
            }
        });
        if !child.wait()?.success() {
            return Err(Problem::damaged("Tesseract cannot read the picture"));
        }
        Ok(sheets)
    }
}
