//! Where Zotero and Obsidian keep their data on this computer, by their usual places and their own settings.
//!
//! Every system's places are tried on each: those of another system are simply not there.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::zotero::DATABASE;

/// Below the home folder: as installed, from Flatpak, and from Snap.
const ZOTERO_HOMES: [&str; 4] =
    ["", ".var/app/org.zotero.Zotero", ".var/app/org.zotero.Zotero/data", "snap/zotero-snap/common"];
/// Below the system's folder of settings: on macOS, and on Windows.
const ZOTERO_PROFILES: [&str; 2] = ["Zotero/Profiles", "Zotero/Zotero/Profiles"];
/// The folders of settings that Flatpak and Snap give Obsidian, below the home folder.
const OBSIDIAN_SETTINGS: [&str; 2] = [".var/app/md.obsidian.Obsidian/config", "snap/obsidian/current/.config"];

#[derive(Deserialize)]
struct Vaults {
    vaults: BTreeMap<String, Vault>,
}

#[derive(Deserialize)]
struct Vault {
    path: PathBuf,
    /// When it was last opened.
    #[serde(default)]
    ts: u64,
}

/// Those that a profile names. Only without one the default, which Zotero leaves behind when its folder is moved.
pub fn zotero_folders(home: &Path, settings: &Path) -> Vec<PathBuf> {
    let homes = ZOTERO_HOMES.map(|below| home.join(below));
    let named = zotero_preferences(home, settings).into_iter().filter_map(|all| preferred_path(&all, "dataDir"));
    let has_database = |folder: &PathBuf| folder.join(DATABASE).is_file();
    match Vec::from_iter(named.filter(has_database)) {
        named if named.is_empty() => homes.iter().map(|home| home.join("Zotero")).filter(has_database).collect(),
        named => named,
    }
}

/// The folder that the relative links of the Zotero in `data_folder` start from.
pub fn zotero_link_base(data_folder: &Path, home: &Path, settings: &Path) -> Option<PathBuf> {
    let is_this = |folder: &Path| {
        fs::canonicalize(folder).ok().is_some_and(|folder| Some(folder) == fs::canonicalize(data_folder).ok())
    };
    let uses_this = |preferences: &&String| match preferred_path(preferences, "dataDir") {
        Some(named) => is_this(&named),
        None => ZOTERO_HOMES.iter().any(|below| is_this(&home.join(below).join("Zotero"))),
    };
    zotero_preferences(home, settings)
        .iter()
        .filter(uses_this)
        .find_map(|all| preferred_path(all, "baseAttachmentPath"))
}

/// The text of each profile's `prefs.js`.
fn zotero_preferences(home: &Path, settings: &Path) -> Vec<String> {
    let on_linux = ZOTERO_HOMES.map(|below| home.join(below).join(".zotero/zotero"));
    let folders = on_linux.into_iter().chain(ZOTERO_PROFILES.map(|below| settings.join(below)));
    let profiles = folders.flat_map(fs::read_dir).flatten().flatten();
    profiles.filter_map(|profile| fs::read_to_string(profile.path().join("prefs.js")).ok()).collect()
}

/// From `user_pref("extensions.zotero.dataDir", "D:\\Zotero");`, whose string is JSON's.
fn preferred_path(preferences: &str, name: &str) -> Option<PathBuf> {
    let start = format!(r#"user_pref("extensions.zotero.{name}","#);
    let value = preferences.lines().find_map(|line| line.trim().strip_prefix(&start))?;
    serde_json::from_str(value.strip_suffix(");")?).ok()
}

/// The one that was last opened first.
pub fn obsidian_vaults(home: &Path, settings: &Path) -> Vec<PathBuf> {
    let folders = [settings.to_owned()].into_iter().chain(OBSIDIAN_SETTINGS.map(|below| home.join(below)));
    let lists = folders.filter_map(|folder| fs::read(folder.join("obsidian/obsidian.json")).ok());
    let lists = lists.filter_map(|json| serde_json::from_slice::<Vaults>(&json).ok());
    let mut vaults = Vec::from_iter(lists.flat_map(|list| list.vaults.into_values()));
    vaults.sort_by_key(|vault| Reverse(vault.ts));
    // Obsidian keeps the vault of its tutorial among its own settings.
    let is_users = |path: &PathBuf| path.is_absolute() && !path.ends_with("Obsidian Sandbox") && path.is_dir();
    vaults.into_iter().map(|vault| vault.path).filter(is_users).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn write(path: PathBuf, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[test]
    fn zotero_is_found_in_each_default_place_and_where_each_system_s_profile_says() {
        let flatpak = ".var/app/org.zotero.Zotero";
        for (default, profiles) in [
            ("Zotero", ".zotero/zotero"),
            (&format!("{flatpak}/data/Zotero"), &format!("{flatpak}/.zotero/zotero")),
            ("snap/zotero-snap/common/Zotero", "snap/zotero-snap/common/.zotero/zotero"),
            ("Zotero", "settings/Zotero/Profiles"),
            ("Zotero", "settings/Zotero/Zotero/Profiles"),
        ] {
            let scratch = tempfile::tempdir().unwrap();
            let home = scratch.path();
            let moved = home.join("Thèse (2024); \\x");
            let found = || zotero_folders(home, &home.join("settings"));
            assert!(found().is_empty());
            write(home.join(default).join(DATABASE), "");
            let preferences = format!("// Settings\r\nuser_pref(\"extensions.zotero.dataDir\", {});\r\n", json!(moved));
            write(home.join(profiles).join("a1b2.default/prefs.js"), &preferences);
            assert_eq!(found(), [home.join(default)]);
            write(moved.join(DATABASE), "");
            assert_eq!(found(), [moved], "{profiles}");
        }
    }

    #[test]
    fn relative_links_start_from_the_base_of_the_profile_that_has_the_data_folder() {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path();
        let preference = |name: &str, folder: &str| {
            format!("user_pref(\"extensions.zotero.{name}\", {});\n", json!(home.join(folder)))
        };
        write(home.join(".zotero/zotero/a.default/prefs.js"), &preference("baseAttachmentPath", "Papers"));
        let work = preference("baseAttachmentPath", "Shared") + &preference("dataDir", "Work");
        write(home.join(".zotero/zotero/b.work/prefs.js"), &work);
        let base = |folder: &str| {
            write(home.join(folder).join(DATABASE), "");
            zotero_link_base(&home.join(folder), home, &home.join("settings"))
        };
        assert_eq!(["Zotero", "Work", "Copy"].map(base), [Some(home.join("Papers")), Some(home.join("Shared")), None]);
    }

    #[test]
    fn vaults_that_are_still_there_are_found_latest_first() {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path();
        let vault = |name: &str, ts: u64| json!({ "path": home.join(name), "ts": ts });
        for (settings, list) in [
            (
                "settings",
                json!({ "vaults": { "a": vault("Old", 1), "b": vault("Gone", 9), "c": vault("Obsidian Sandbox", 8) } }),
            ),
            (OBSIDIAN_SETTINGS[0], json!({ "vaults": { "a": vault("New", 2) }, "frame": "native" })),
            (OBSIDIAN_SETTINGS[1], json!("damaged")),
        ] {
            write(home.join(settings).join("obsidian/obsidian.json"), &list.to_string());
        }
        ["Old", "New", "Obsidian Sandbox"].iter().for_each(|name| fs::create_dir(home.join(name)).unwrap());
        assert_eq!(obsidian_vaults(home, &home.join("settings")), [home.join("New"), home.join("Old")]);
    }
}
