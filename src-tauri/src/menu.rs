//! The native menu. Its File items are handled here, and the rest is passed to the page by id.

use tauri::async_runtime::spawn;
use tauri::menu::{Menu, MenuBuilder, MenuEvent, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Wry};

use crate::commands::{libraries, sources};
use crate::desktop::{quick, windows};
use crate::failure::tell_failure;
use crate::platform;

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item = |id: &str, text: &str, keys: &str| MenuItem::with_id(app, id, text, true, Some(keys));
    let file = SubmenuBuilder::new(app, "&File")
        .item(&item("add-folders", "Add &Folders…", "CmdOrCtrl+O")?)
        .item(&item("add-files", "Add F&iles…", "CmdOrCtrl+Shift+O")?)
        .separator()
        .text("new-library", "&New Library…")
        .text("open-library", "&Open Library…")
        .text("backup-library", "&Back Up Library…")
        .separator()
        .text("settings", "&Settings")
        .item(&item("quit", "&Quit", "CmdOrCtrl+Q")?);
    let go = SubmenuBuilder::new(app, "&Go")
        .text("back", "&Back")
        .text("forward", "&Forward")
        .separator()
        .text("search", "&Search")
        .text("tables", "&Tables")
        .text("collection", "&Collections")
        .separator()
        .text("map", "M&ap")
        .text("duplicates", "&Duplicates")
        .text("compare", "C&ompare")
        .separator()
        .text("problems", "&Problems")
        .text("models", "&Models");
    let help =
        SubmenuBuilder::new(app, "&Help").text("shortcuts", "&Keyboard Shortcuts").text("about", "&About Kindred");

    let menus = platform::menus_around(app, file.build()?)?.into_iter().chain([go.build()?, help.build()?]);
    menus.fold(MenuBuilder::new(app), |bar, menu| bar.item(&menu)).build()
}

pub fn handle(app: &AppHandle, event: MenuEvent) {
    let app = app.clone();
    spawn(async move {
        let done = match event.id().as_ref() {
            id @ ("add-folders" | "add-files") => sources::pick_sources(app.clone(), id == "add-folders").await,
            "new-library" => libraries::new_library(app.clone()).await,
            "open-library" => libraries::open_library(app.clone(), None).await,
            "backup-library" => libraries::backup_library(app.clone()).await.map(drop),
            "quick" => quick::show(&app),
            "window" => return windows::show_main(&app),
            "quit" => return app.exit(0),
            id => return drop(app.emit("menu", id)),
        };
        tell_failure(&app, done);
    });
}
