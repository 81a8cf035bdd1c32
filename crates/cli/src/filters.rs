//! The filters of a search, as flags of the command line and as arguments of MCP's tools.

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use kindred_library::types::{FilterKind, Filters};
use rmcp::schemars::{self, JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

pub struct FilterArguments(pub Filters);

/// The name of a filter's value, and its help.
fn help(kind: FilterKind) -> (&'static str, &'static str) {
    match kind {
        FilterKind::Within => ("PATH", "Only in this folder or file, by its path or its name"),
        FilterKind::Type => ("EXT", "Only files with this extension, such as pdf"),
        FilterKind::After => ("DATE", "Only documents dated from this day on: 2024-01-31, 2024-01 or 2024"),
        FilterKind::Before => ("DATE", "Only before this day"),
        FilterKind::Sender => ("SENDER", "Only mail whose sender holds this"),
        FilterKind::To => ("RECIPIENT", "Only mail with a recipient who holds this"),
        FilterKind::Author => ("NAME", "Only by an author whose name holds this"),
        FilterKind::Title => ("WORDS", "Only with a title that holds these words"),
        FilterKind::Tag => ("TAG", "Only with this tag, or one below it"),
        FilterKind::Year => ("YEAR", "Only of this year, or these: 2020..2024"),
        FilterKind::Modified => (
            "DATES",
            "Only files last modified then, whatever their documents' dates: 2024, 2024-01-31 or 2024-01..2024-03",
        ),
    }
}

fn flag(kind: FilterKind) -> Arg {
    use FilterKind::{Author, Tag, Title, To, Type, Within};
    let (value_name, help) = help(kind);
    let repeats = matches!(kind, Within | Type | To | Author | Title | Tag);
    Arg::new(kind.name())
        .long(kind.name())
        .value_name(value_name)
        .help(help)
        .value_parser(if kind == Within { ValueParser::path_buf() } else { ValueParser::string() })
        .action(if repeats { ArgAction::Append } else { ArgAction::Set })
}

impl clap::Args for FilterArguments {
    fn augment_args(command: Command) -> Command {
        command.args(FilterKind::all().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for FilterArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut filters = Filters::default();
        for kind in FilterKind::all() {
            for value in matches.get_raw(kind.name()).into_iter().flatten() {
                // A value of `--in` that is no path from here is the name of a folder or file anywhere.
                let value = match std::path::absolute(value) {
                    Ok(path) if kind == FilterKind::Within && path.exists() => path,
                    _ => value.into(),
                };
                filters.values_mut(kind).push(value.to_string_lossy().into_owned());
            }
        }
        Ok(Self(filters))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl JsonSchema for FilterArguments {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Filters".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let property =
            |kind: FilterKind| (kind.name(), json!({ "type": ["string", "null"], "description": help(kind).1 }));
        let properties: Value = FilterKind::all().map(property).collect();
        schemars::json_schema!({ "type": "object", "properties": properties })
    }
}
