//! A private X display, with its keyboard, mouse and clipboard.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use crate::{Kindred, Running, eventually, until};

/// The one that has the system's GTK bindings, whatever else is on `PATH`.
pub(super) const PYTHON: &str = "/usr/bin/python3";

pub struct Desktop<'a> {
    kindred: &'a Kindred,
    display: String,
    _server: Running,
}

impl<'a> Desktop<'a> {
    pub fn start(kindred: &'a Kindred) -> Self {
        // `-r` keeps a key that a busy machine releases late from repeating.
        let args = "-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset -r".split(' ');
        let server = Running::start(kindred.program("Xvfb").args(args), b"").ending_gently();
        let number = eventually("Xvfb", || server.stdout(), |number| number.ends_with('\n'));
        Self { kindred, display: format!(":{}", number.trim()), _server: server }
    }

    /// A program on this display.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.kindred.program(program);
        command.env("DISPLAY", &self.display).env("GDK_BACKEND", "x11").env_remove("WAYLAND_DISPLAY");
        command.env("GSETTINGS_BACKEND", "memory").env_remove("GTK_THEME").env_remove("GDK_SCALE");
        command.env("NO_AT_BRIDGE", "1").env("LC_ALL", "C.UTF-8");
        command
    }

    #[track_caller]
    pub fn xdotool(&self, args: &[&str]) -> String {
        Running::start(self.program("xdotool").args(args), b"").wait().ok().stdout
    }

    /// Waits for the window with this title and gives it the keyboard, as a window manager would. Returns its id.
    pub fn focus(&self, title: &str) -> String {
        let found = self.xdotool(&["search", "--sync", "--onlyvisible", "--name", &format!("^{title}")]);
        let id = found.lines().next().unwrap();
        self.xdotool(&["windowfocus", "--sync", id]);
        id.to_owned()
    }

    pub fn has_window(&self, title: &str) -> bool {
        let mut search = self.program("xdotool");
        Running::start(search.args(["search", "--onlyvisible", "--name", &format!("^{title}")]), b"").wait().status
            == Some(0)
    }

    pub fn close(&self, window: &str) {
        Running::start(self.program(PYTHON).args(["-c", include_str!("close.py"), window]), b"").wait().ok();
    }

    pub fn clipboard(&self) -> String {
        Running::start(self.program(PYTHON).args(["-c", include_str!("clipboard.py")]), b"").wait().ok().stdout
    }

    /// Drags paths from another program to a point of a window, and lets go once `ready` holds there.
    pub fn drag(&self, paths: &[&Path], window: &str, (x, y): (u64, u64), ready: impl Fn() -> bool) {
        let source = Running::start(self.program(PYTHON).args(["-c", include_str!("drag.py")]).args(paths), b"");
        until("something to drag", || source.stdout().contains("shown"));
        self.xdotool(&["mousemove", "4", "4", "mousedown", "1"]);
        // A drag starts, and a window answers it, only as the pointer moves.
        until("the window to want the drop", || {
            for x in [x + 4, x] {
                self.xdotool(&["mousemove", "--window", window, &x.to_string(), &y.to_string()]);
            }
            source.stdout().contains("wanted") && ready()
        });
        self.xdotool(&["mouseup", "1"]);
        source.wait().ok();
    }

    pub fn screenshot(&self, file: &Path) {
        self.program("import").args(["-window", "root"]).arg(file).status().ok();
    }
}
