//! Starting at login. The desktop's own list says whether it is on, as the user can change it there too.

pub use entry::{is_on, set};

#[cfg(target_os = "linux")]
mod entry {
    use std::path::PathBuf;

    use kindred_library::types::files::save_own_file;
    use tauri::{AppHandle, Manager};

    use crate::desktop::launch::BACKGROUND;

    fn file(app: &AppHandle) -> tauri::Result<PathBuf> {
        Ok(app.path().config_dir()?.join("autostart/kindred.desktop"))
    }

    pub fn is_on(app: &AppHandle) -> anyhow::Result<bool> {
        let is_off = |line: &str| matches!(line.trim(), "Hidden=true" | "X-GNOME-Autostart-enabled=false");
        Ok(std::fs::read_to_string(file(app)?).is_ok_and(|entry| !entry.lines().any(is_off)))
    }

    pub fn set(app: &AppHandle, on: bool) -> anyhow::Result<()> {
        let file = file(app)?;
        if !on {
            return Ok(std::fs::remove_file(file)?);
        }
        let program = quoted(&tauri::process::current_binary(&app.env())?.to_string_lossy());
        let entry = "[Desktop Entry]\nType=Application\nName=Kindred\nIcon=kindred-desktop";
        Ok(save_own_file(&file, &format!("{entry}\nExec={program} {BACKGROUND}\n"))?)
    }

    /// An argument of `Exec` is unescaped twice: as a value, and as a command line.
    fn quoted(argument: &str) -> String {
        let escape = |letter: char| match letter {
            '\\' => r"\\\\".to_owned(),
            '"' | '`' | '$' => format!(r"\\{letter}"),
            '%' => "%%".to_owned(),
            '\n' => r"\n".to_owned(),
            _ => letter.to_string(),
        };
        format!("\"{}\"", argument.chars().map(escape).collect::<String>())
    }

    #[test]
    fn a_path_stays_one_argument() {
        assert_eq!(quoted(r#"/a b/$x "100%"\k"#), r#""/a b/\\$x \\"100%%\\"\\\\k""#);
    }
}

#[cfg(not(target_os = "linux"))]
mod entry {
    use tauri::{AppHandle, Manager, State};
    use tauri_plugin_autostart::{AutoLaunchManager, Builder};

    use crate::desktop::launch::BACKGROUND;

    fn launcher(app: &AppHandle) -> tauri::Result<State<'_, AutoLaunchManager>> {
        if app.try_state::<AutoLaunchManager>().is_none() {
            app.plugin(Builder::new().arg(BACKGROUND).build())?;
        }
        Ok(app.state())
    }

    pub fn is_on(app: &AppHandle) -> anyhow::Result<bool> {
        Ok(launcher(app)?.is_enabled()?)
    }

    pub fn set(app: &AppHandle, on: bool) -> anyhow::Result<()> {
        let launcher = launcher(app)?;
        Ok(if on { launcher.enable() } else { launcher.disable() }?)
    }
}
