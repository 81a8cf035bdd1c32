//! What the window does differently on each operating system.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde_json::json;
use tauri::menu::{Submenu, SubmenuBuilder};
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Manager, RunEvent, Wry};

use crate::desktop::launch::Request;

/// What Kindred has set for its own window's sake.
static OWN_VARIABLES: OnceLock<Vec<&str>> = OnceLock::new();

/// The variables with which GTK and WebKit draw well on a Linux machine that has these files.
fn renderer_variables(exists: impl Fn(&str) -> bool) -> &'static [(&'static str, &'static str)] {
    const NO_DMABUF: (&str, &str) = ("WEBKIT_DISABLE_DMABUF_RENDERER", "1");
    if exists("/dev/nvidiactl") || exists("/sys/module/nvidia") {
        // NVIDIA's driver refuses the buffers that this renderer asks for, and the window stays blank.
        &[NO_DMABUF]
    } else if exists("/dev/dri") || exists("/dev/dxg") {
        &[]
    } else {
        // With no GPU, each would load an OpenGL in software, which delays the start and draws no faster.
        &[("GDK_GL", "disable"), ("WEBKIT_DISABLE_COMPOSITING_MODE", "1"), NO_DMABUF]
    }
}

/// What the user has set stays.
///
/// # Safety
///
/// It changes the environment, so no other thread may have started.
pub unsafe fn choose_renderer() {
    let mut own = Vec::new();
    for &(name, value) in renderer_variables(|path| Path::new(path).exists()) {
        if cfg!(target_os = "linux") && std::env::var_os(name).is_none() {
            // SAFETY: the caller's.
            unsafe { std::env::set_var(name, value) };
            own.push(name);
        }
    }
    OWN_VARIABLES.get_or_init(|| own);
}

/// Tells the page in which locale to write dates and numbers. Linux has a setting for those apart from the language,
/// which WebKitGTK ignores. Elsewhere the web view's own locale is used.
pub fn locale_plugin() -> TauriPlugin<Wry> {
    let locale = if cfg!(target_os = "linux") { format_locale(|name| std::env::var(name).ok()) } else { None };
    tauri::plugin::Builder::new("locale").js_init_script(format!("window.systemLocale = {};", json!(locale))).build()
}

/// As a language tag: `de-CH` for `de_CH.UTF-8`.
fn format_locale(variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let setting = ["LC_ALL", "LC_TIME", "LANG"].into_iter().filter_map(variable).find(|value| !value.is_empty())?;
    let name = setting.split(['.', '@']).next()?;
    Some(if matches!(name, "C" | "POSIX") { "en".to_owned() } else { name.replace('_', "-") })
}

/// Has the desktop open a file, a folder or a link, in the environment that Kindred itself was started with.
pub fn open(target: impl AsRef<OsStr>) -> io::Result<()> {
    if !cfg!(target_os = "linux") {
        return open::that_detached(target);
    }
    let mut openers = open::commands(target).into_iter();
    let started = openers.find_map(|mut opener| {
        OWN_VARIABLES.get().into_iter().flatten().fold(&mut opener, Command::env_remove);
        // In a group of its own, it outlives a Ctrl+C in Kindred's terminal.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut opener, 0);
        opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
    });
    let mut opener = started.ok_or_else(|| io::Error::other("xdg-open is not installed"))?;
    std::thread::spawn(move || opener.wait());
    Ok(())
}

/// The menus up to File and after it. macOS turns the first into the app's own, and routes the editing keys through
/// Edit.
pub fn menus_around(app: &AppHandle, file: Submenu<Wry>) -> tauri::Result<Vec<Submenu<Wry>>> {
    if !cfg!(target_os = "macos") {
        return Ok(vec![file]);
    }
    let own = SubmenuBuilder::new(app, "Kindred").hide().hide_others().separator().quit();
    let edit = SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all();
    Ok(vec![own.build()?, file, edit.build()?])
}

/// What a drag's position must be divided by. Only Windows gives it in physical pixels, whatever its type says.
pub fn drag_scale(app: &AppHandle) -> f64 {
    if !cfg!(windows) {
        return 1.0;
    }
    app.get_webview_window("main").and_then(|window| window.scale_factor().ok()).unwrap_or(1.0)
}

/// macOS tells of "Open with Kindred" by an event. The others pass arguments.
pub fn opened_paths(event: RunEvent) -> Option<Vec<PathBuf>> {
    match event {
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => Some(urls.iter().filter_map(|url| url.to_file_path().ok()).collect()),
        _ => None,
    }
}

/// macOS also tells of a link and of a second start by an event.
pub fn request(event: &RunEvent) -> Option<Request> {
    match event {
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => urls.last().map(|url| Request::parse(url.as_str())),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => Some(Request::Window),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_locale_for_dates_goes_before_the_language() {
        let locale = |set: &[(&str, &str)]| {
            format_locale(|name| set.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string()))
        };
        assert_eq!(locale(&[("LANG", "en_US.UTF-8"), ("LC_TIME", "de_CH.UTF-8"), ("LC_ALL", "")]).unwrap(), "de-CH");
        assert_eq!(locale(&[("LANG", "es_ES@euro"), ("LC_ALL", "C.UTF-8")]).unwrap(), "en");
        assert_eq!(locale(&[]), None);
    }

    #[test]
    fn nvidia_loses_the_dmabuf_renderer_alone_and_other_gpus_nothing() {
        let names =
            |files: &[&str]| Vec::from_iter(renderer_variables(|file| files.contains(&file)).iter().map(|set| set.0));
        assert_eq!(names(&["/dev/dri", "/dev/nvidiactl"]), ["WEBKIT_DISABLE_DMABUF_RENDERER"]);
        assert_eq!(names(&["/dev/dri", "/sys/module/nvidia"]), ["WEBKIT_DISABLE_DMABUF_RENDERER"]);
        assert!(names(&["/dev/dri"]).is_empty());
        assert!(names(&[]).contains(&"GDK_GL"));
    }
}
