//! What the page can ask for. The tests write the other side, `ui/src/api/commands.ts`, from these declarations.

/// Declares a module's commands, for Tauri and for the page's TypeScript. Tauri supplies the first parameter of each,
/// and the page the rest. Call it with round brackets, or rustfmt leaves the functions alone.
macro_rules! commands {
    ($(
        $(#[doc = $doc:literal])*
        pub async fn $name:ident($host:ident: $Host:ty $(, $argument:ident: $Argument:ty)* $(,)?)
            -> Result<$Output:ty> $body:block
    )*) => {
        $(
            $(#[doc = $doc])*
            #[tauri::command]
            pub async fn $name($host: $Host $(, $argument: $Argument)*) -> Result<$Output> $body
        )*

        pub(super) const COMMANDS: super::Commands = super::Commands {
            names: &[$(stringify!($name)),*],
            handle: tauri::generate_handler![$($name),*],
            #[cfg(test)]
            describe: |bindings| {$(
                let arguments = [$((stringify!($argument), bindings.name::<$Argument>())),*];
                bindings.command::<$Output>(stringify!($name), &[$($doc),*], &arguments);
            )*},
        };
    };
}

#[cfg(test)]
mod bindings;
mod browsing;
mod collection;
mod desktop;
pub mod libraries;
mod models;
mod problems;
mod reader;
mod remotes;
mod search;
mod settings;
mod similarity;
pub mod sources;
mod tables;

use tauri::ipc::Invoke;

/// The commands of one module.
struct Commands {
    names: &'static [&'static str],
    handle: fn(Invoke) -> bool,
    #[cfg(test)]
    describe: fn(&mut bindings::Bindings),
}

const MODULES: &[Commands] = &[
    desktop::COMMANDS,
    browsing::COMMANDS,
    collection::COMMANDS,
    libraries::COMMANDS,
    models::COMMANDS,
    problems::COMMANDS,
    reader::COMMANDS,
    remotes::COMMANDS,
    search::COMMANDS,
    settings::COMMANDS,
    similarity::COMMANDS,
    sources::COMMANDS,
    tables::COMMANDS,
];

/// Says whether there is such a command.
pub fn dispatch(invoke: Invoke) -> bool {
    let module = MODULES.iter().find(|module| module.names.contains(&invoke.message.command()));
    module.is_some_and(|module| (module.handle)(invoke))
}
