//! `settings`: shows and changes them by the names that they have in JSON.

use anyhow::Result;
use kindred_library::types::Settings;
use kindred_library::{Code, Error};
use serde_json::Value;

use super::Context;

pub fn run(context: &Context, changes: &[String]) -> Result<()> {
    let library = context.open()?;
    let apply = |settings: Settings, change: &String| {
        changed(&settings, change).ok_or_else(|| {
            Error::new(
                Code::Usage,
                format!("“{change}” sets nothing. `kindred settings` shows the names, and the form of their values."),
            )
        })
    };
    let settings = match changes {
        [] => library.settings()?,
        _ => library.change_settings(|now| changes.iter().try_fold(now.clone(), apply))?,
    };
    context.output.print(&serde_json::to_value(settings)?, |settings| describe("", settings))
}

fn changed(settings: &Settings, change: &str) -> Option<Settings> {
    let mut all = serde_json::to_value(settings).ok()?;
    let (name, text) = change.split_once('=')?;
    let value = all.pointer_mut(&format!("/{}", name.replace('.', "/")))?;
    *value = match value {
        Value::String(_) => text.into(),
        Value::Array(_) => text.split([',', '+']).map(str::trim).filter(|item| !item.is_empty()).collect(),
        _ => text.parse().ok()?,
    };
    serde_json::from_value(all).ok()
}

fn describe(name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(field, value)| describe(format!("{name}.{field}").trim_start_matches('.'), value))
            .collect(),
        Value::Array(items) => {
            vec![format!("{name}={}", items.iter().filter_map(Value::as_str).collect::<Vec<&str>>().join(","))]
        }
        Value::String(text) => vec![format!("{name}={text}")],
        other => vec![format!("{name}={other}")],
    }
}
