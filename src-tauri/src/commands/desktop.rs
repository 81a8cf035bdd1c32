//! Quick search, links to passages, the tray and starting at login.

use kindred_library::Result;
use kindred_library::types::{DocumentRef, LinkTarget};
use tauri::{AppHandle, Manager, State};
use tokio::task::block_in_place;

use crate::desktop::preferences::Preferences;
use crate::desktop::{choose, chosen, links, login, quick, tray, windows};
use crate::failure::refused;
use crate::state::AppState;

#[derive(serde::Serialize, ts_rs::TS)]
#[ts(export)]
pub struct DesktopSettings {
    shortcut: Option<String>,
    tray: bool,
    /// Whether the desktop took the tray's icon.
    icon: bool,
    login: bool,
}

commands!(
    pub async fn desktop_settings(app: AppHandle) -> Result<DesktopSettings> {
        let Preferences { shortcut, tray } = chosen(&app);
        let login = login::is_on(&app).map_err(refused("say what starts at login"))?;
        Ok(DesktopSettings { shortcut, tray, icon: tray::is_shown(&app).await, login })
    }

    /// `keys` are such as `CmdOrCtrl+Shift+Space`, or none for no shortcut.
    pub async fn set_shortcut(app: AppHandle, keys: Option<String>) -> Result<()> {
        block_in_place(|| choose(&app, Preferences { shortcut: keys, ..chosen(&app) }))
    }

    pub async fn stay_in_tray(app: AppHandle, tray: bool) -> Result<()> {
        block_in_place(|| choose(&app, Preferences { tray, ..chosen(&app) }))
    }

    pub async fn start_at_login(app: AppHandle, on: bool) -> Result<()> {
        login::set(&app, on).map_err(refused("change what starts at login"))
    }

    pub async fn hide_quick(app: AppHandle) -> Result<()> {
        quick::hide(&app);
        Ok(())
    }

    /// Leaves quick search for the main window, at a passage if one is given.
    pub async fn show_in_main(app: AppHandle, at: Option<(DocumentRef, u32)>) -> Result<()> {
        match at {
            Some((id, passage)) => links::open(&app, app.state::<AppState>().library()?.reader.link(id, passage)?),
            None => windows::show_main(&app),
        }
        quick::hide(&app);
        Ok(())
    }

    pub async fn link(state: State<'_, AppState>, id: DocumentRef, passage: u32) -> Result<String> {
        state.library()?.reader.link(id, passage)
    }

    /// Where the link leads that Kindred was last opened with, once.
    pub async fn take_link(app: AppHandle) -> Result<Option<LinkTarget>> {
        let Some(link) = links::take(&app) else { return Ok(None) };
        let library = app.state::<AppState>().library()?;
        Ok(Some(block_in_place(|| library.reader.follow_link(&link))?))
    }
);
