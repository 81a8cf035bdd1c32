//! One user's Kindred: a home, a library, models and a folder of documents, all in a scratch folder.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use kindred_types::paths::real_path;
use serde_json::Value;
use tempfile::TempDir;

use crate::answers::{Report, list, text};
use crate::bert::{Family, TinyBert};
use crate::{Run, Running, loopback, models, places, system, texts};

/// Variables of the person who runs the tests that would change what the programs do.
const UNSET: [&str; 9] = [
    "HF_TOKEN",
    "HF_HOME",
    "KINDRED_API_KEY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
];

/// Commands run in the scratch folder, so they name the folder of documents `documents`.
pub struct Kindred {
    root: PathBuf,
    env: BTreeMap<&'static str, OsString>,
    _scratch: TempDir,
}

impl Kindred {
    /// With MiniLM as the model for new libraries, as where the hub does not give granite.
    pub fn with_minilm() -> Self {
        let kindred = Self::without_model();
        kindred.install(models::MINILM);
        for better in [models::GRANITE, models::ETTIN] {
            kindred.write(kindred.path(format!("models/{better}.set-aside")), "");
        }
        kindred
    }

    /// With the five notes of `texts::NOTES` indexed by the default model.
    pub fn with_notes() -> Self {
        let kindred = Self::with_minilm();
        kindred.write_notes();
        kindred.add();
        kindred
    }

    /// With a library whose model is quick and understands nothing, for tests in which meaning does not matter.
    pub fn with_tiny_model() -> Self {
        let kindred = Self::without_model();
        TinyBert::new(Family::Bert, 1).save(&kindred.path("tiny"));
        kindred.run(&["model", "use", "./tiny"]);
        kindred
    }

    /// As after installing, and with no network.
    pub fn without_model() -> Self {
        let scratch = tempfile::Builder::new().prefix("kindred-test-").tempdir().unwrap();
        let root = real_path(scratch.path()).unwrap();
        let mut kindred = Self { root, env: BTreeMap::new(), _scratch: scratch };
        for (name, folder) in [
            ("HOME", "home"),
            ("XDG_DATA_HOME", "home/data"),
            ("XDG_CONFIG_HOME", "home/config"),
            ("XDG_CACHE_HOME", "home/cache"),
            ("XDG_RUNTIME_DIR", "home/run"),
            ("TMPDIR", "tmp"),
            ("TMP", "tmp"),
            ("KINDRED_MODELS", "models"),
        ] {
            fs::create_dir_all(kindred.path(folder)).unwrap();
            kindred.set_env(name, kindred.path(folder));
        }
        fs::create_dir(kindred.path("documents")).unwrap();
        kindred.set_env("KINDRED_LIBRARY", kindred.library());
        kindred.set_env("HF_ENDPOINT", format!("http://127.0.0.1:{}", loopback::closed_port()));
        kindred.set_env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        kindred.set_env("TZ", "UTC");
        kindred
    }

    /// Puts a model of the catalogue where a download would.
    pub fn install(&self, model: &str) {
        let file = models::downloaded(model);
        system::link(&file, &self.path("models").join(file.file_name().unwrap()));
    }

    pub fn set_env(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        self.env.insert(name, value.as_ref().to_owned());
    }

    /// Has the shell commands of `script` run before Tesseract reads each picture.
    #[cfg(unix)]
    pub fn before_tesseract(&mut self, script: &str) {
        let path = std::env::var("PATH").unwrap();
        let script =
            format!("#!/bin/sh\n[ \"$1\" = --list-langs ] || {{ {script}; }}\nPATH={path:?} exec tesseract \"$@\"\n");
        self.put_on_path("tesseract", &script);
    }

    /// Stands in for the desktop. The function gives what it has been asked to open, a line each.
    #[cfg(target_os = "linux")]
    pub fn record_what_is_opened(&mut self) -> impl Fn() -> String + use<> {
        self.put_on_path("xdg-open", "#!/bin/sh\necho \"$1\" >>\"$HOME/opened\"\n");
        let record = self.path("home/opened");
        move || fs::read_to_string(&record).unwrap_or_default()
    }

    #[cfg(unix)]
    fn put_on_path(&mut self, name: &str, script: &str) {
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(self.write(self.path("bin").join(name), script), executable).unwrap();
        self.set_env("PATH", format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap()));
    }

    /// A path in the scratch folder.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        // Its parts are joined anew, with the separator of the system.
        self.root.join(path).components().collect()
    }

    /// A path in the folder of documents.
    pub fn document(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path(Path::new("documents").join(name))
    }

    pub fn library(&self) -> PathBuf {
        self.path("library/library.db")
    }

    /// The library with its log and locks.
    pub fn library_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("library")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// Whether these bytes lie anywhere in the library's files, in use or not, plain or in a Zstandard frame.
    pub fn library_holds(&self, bytes: &str) -> bool {
        let within = |stored: &[u8]| String::from_utf8_lossy(stored).contains(bytes);
        self.library_files().iter().map(|file| fs::read(file).unwrap()).any(|file| {
            let magic = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();
            let starts = file.windows(magic.len()).enumerate().filter(|(_, window)| *window == magic);
            let mut frames = starts.filter_map(|(at, _)| {
                let length = zstd::zstd_safe::find_frame_compressed_size(&file[at..]).ok()?;
                zstd::decode_all(&file[at..at + length]).ok()
            });
            within(&file) || frames.any(|text| within(&text))
        })
    }

    /// Writes a document, with the folders above it. An absolute path may lie anywhere.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.document(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, content)).unwrap();
        path
    }

    pub fn append(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        File::options().append(true).open(self.document(name)).unwrap().write_all(content.as_ref()).unwrap();
    }

    pub fn write_notes(&self) {
        for (name, note) in texts::NOTES {
            self.write(name, note);
        }
    }

    /// Writes `count` different documents of one paragraph into a folder of documents.
    pub fn write_filler(&self, folder: &str, count: u64) {
        for seed in 0..count {
            self.write(format!("{folder}/{seed}.txt"), texts::paragraph(seed));
        }
    }

    /// Sets when a document was last modified, in seconds since 1970.
    pub fn date(&self, name: impl AsRef<Path>, seconds: u64) {
        File::options()
            .write(true)
            .open(self.document(name))
            .unwrap()
            .set_modified(UNIX_EPOCH + Duration::from_secs(seconds))
            .unwrap();
    }

    /// Any program, in this user's environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        UNSET.iter().fold(&mut command, Command::env_remove).envs(&self.env).current_dir(&self.root);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(places::program("kindred"));
        command.args(args);
        command
    }

    pub fn start(&self, args: &[&str]) -> Running {
        Running::start(&mut self.command(args), b"")
    }

    /// Runs a command with this standard input, whether it succeeds or not.
    #[track_caller]
    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Running::start(&mut self.command(args), input.as_ref()).wait()
    }

    /// Runs a shell script in which `kindred` is `"$0"`, whether it succeeds or not.
    #[track_caller]
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        Running::start(self.program("sh").args(["-c", script]).arg(places::program("kindred")), b"").wait()
    }

    /// Runs a command that must succeed, and that obeys the files' permissions even where the tests run as root.
    #[track_caller]
    #[cfg(unix)]
    pub fn run_unprivileged(&self, args: &str) -> Run {
        let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(&self.root).unwrap()) == 0;
        let lowered = if is_root { "setpriv --inh-caps=-all --bounding-set=-all" } else { "" };
        self.shell(&format!("exec {lowered} \"$0\" {args}")).ok()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Run {
        self.feed(args, "").ok()
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[&["--json"], args].concat()).json()
    }

    /// Runs a command that must fail with this code, and returns its message.
    #[track_caller]
    pub fn fails(&self, args: &[&str], code: &str) -> String {
        self.feed(&[&["--json"], args].concat(), "test\n").failed_with(code)
    }

    /// Runs `embed` or `rerank`, which must give one line for each text.
    #[track_caller]
    pub fn lines(&self, args: &[&str], texts: &[&str]) -> Vec<Value> {
        let input: String = texts.iter().map(|&text| format!("{}\n", Value::from(text))).collect();
        let lines = self.feed(&[args, &["--jsonl"]].concat(), input).ok().json_lines();
        assert_eq!(lines.len(), texts.len());
        lines
    }

    /// Runs a command that indexes.
    #[track_caller]
    pub fn report(&self, args: &[&str]) -> Report {
        self.json(args).into()
    }

    /// Adds the folder of documents.
    #[track_caller]
    pub fn add(&self) -> Report {
        self.report(&["add", "documents"])
    }

    #[track_caller]
    pub fn sync(&self) -> Report {
        self.report(&["sync"])
    }

    #[track_caller]
    pub fn status(&self) -> Value {
        self.json(&["status"])
    }

    /// Asserts that `kindred check` finds the library sound.
    #[track_caller]
    pub fn check(&self) {
        self.run(&["check"]);
    }

    #[track_caller]
    pub fn search(&self, query: &str, flags: &[&str]) -> Value {
        self.json(&[&["search"], flags, &["--", query]].concat())
    }

    /// The names of the hits, best first.
    #[track_caller]
    pub fn found(&self, query: &str, flags: &[&str]) -> Vec<String> {
        self.names(&self.search(query, flags))
    }

    /// The names of all the documents that match by words, in the order of the alphabet.
    #[track_caller]
    pub fn matching(&self, query: &str) -> Vec<String> {
        let mut names = self.found(query, &["--mode", "words", "--limit", "1000"]);
        names.sort();
        names
    }

    /// The id of the first passage that has this word. A document that is stored anew has new ids.
    #[track_caller]
    pub fn passage_with(&self, word: &str) -> Value {
        let passages = self.run(&["export"]).json_lines();
        passages.iter().find(|passage| text(&passage["text"]).contains(word)).expect(word)["id"].clone()
    }

    /// Each problem as `name: code`, in the order of the alphabet.
    #[track_caller]
    pub fn problems(&self) -> Vec<String> {
        let describe = |problem: &Value| format!("{}: {}", self.name(&problem["path"]), text(&problem["code"]));
        let mut problems: Vec<String> = list(&self.status()["problems"]).iter().map(describe).collect();
        problems.sort();
        problems
    }

    /// The names of the hits in some results.
    #[track_caller]
    pub fn names(&self, results: &Value) -> Vec<String> {
        list(&results["results"]).iter().map(|hit| self.name(&hit["path"])).collect()
    }

    /// An absolute path in an answer, from the folder of documents or else from the scratch folder.
    #[track_caller]
    pub fn name(&self, path: &Value) -> String {
        let inside = text(path).strip_prefix(&format!("{}{MAIN_SEPARATOR}", self.root.display()));
        let inside =
            inside.unwrap_or_else(|| panic!("{path} is not in the scratch folder")).replace(MAIN_SEPARATOR, "/");
        inside.strip_prefix("documents/").unwrap_or(&inside).to_owned()
    }
}
