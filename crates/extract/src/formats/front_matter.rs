//! The properties at the top of a note, in YAML or TOML. Each is parsed alone, so that a faulty one costs only itself.

use kindred_types::Field;
use yaml_rust2::parser::{Event, Parser};

use crate::Details;

/// The names of properties that are details. Of several dates, the one named first here counts.
#[rustfmt::skip]
const FIELDS: &[(&str, Field)] = &[
    ("author", Field::Author), ("authors", Field::Author), ("date", Field::Date), ("published", Field::Date),
    ("year", Field::Date), ("created", Field::Date), ("tags", Field::Tag), ("tag", Field::Tag), ("keywords", Field::Tag),
    ("aliases", Field::Alias), ("alias", Field::Alias), ("doi", Field::Doi), ("arxiv", Field::Arxiv), ("isbn", Field::Isbn),
];

pub(super) struct FrontMatter<'a> {
    /// With its fences.
    pub text: &'a str,
    /// The name of each in lower case, and its value as it is written.
    properties: Vec<(String, String)>,
}

impl<'a> FrontMatter<'a> {
    /// `None` where a note only starts with a rule.
    pub fn of(note: &'a str) -> Option<Self> {
        let mut lines = note.split_inclusive('\n');
        let opening = lines.next()?;
        let (_, sign) = [("---", ':'), ("+++", '=')].into_iter().find(|(fence, _)| *fence == opening.trim_end())?;
        let mut properties = Vec::<(String, String)>::new();
        let mut length = opening.len();
        for line in lines {
            length += line.len();
            if line.trim_end() == opening.trim_end() || line.trim_end() == "..." {
                return (!properties.is_empty()).then_some(Self { text: &note[..length], properties });
            }
            match (line.split_once(sign).filter(|_| !line.starts_with([' ', '\t', '-', '#'])), properties.last_mut()) {
                (Some((name, value)), _) => {
                    properties.push((name.trim().trim_matches('"').to_lowercase(), value.into()))
                }
                (None, Some((_, value))) => value.push_str(line),
                (None, None) if line.trim().is_empty() || line.starts_with(['#', '[']) => {}
                (None, None) => return None,
            }
        }
        None
    }

    pub fn title(&self) -> Option<String> {
        let title = self.named("title").flat_map(scalars).next();
        title.filter(|title| !title.contains("{{") && !title.contains("<%"))
    }

    pub fn add_details(&self, details: &mut Details) {
        for (name, field) in FIELDS {
            for written in self.named(name) {
                let is_list = written.trim_start().starts_with(['[', '-']);
                for value in scalars(written) {
                    let value = value.trim_start_matches("[[").trim_end_matches("]]");
                    match field {
                        Field::Tag if !is_list && *name != "keywords" => {
                            details.add_list(*field, &value.replace(' ', ","))
                        }
                        Field::Tag | Field::Alias | Field::Author if !is_list => details.add_list(*field, value),
                        _ => details.add(*field, value),
                    }
                }
            }
        }
        let links = self.text.split("[[").skip(1).filter_map(|rest| rest.split_once("]]"));
        links.for_each(|(link, _)| details.add(Field::Link, link));
    }

    /// The name and the values of each.
    pub fn all(&self) -> Vec<(String, Vec<String>)> {
        self.properties.iter().map(|(name, value)| (name.clone(), scalars(value))).collect()
    }

    /// The properties that are neither the title nor details, a line each.
    pub fn others(&self) -> String {
        let is_other = |name: &str| name != "title" && FIELDS.iter().all(|(known, _)| *known != name);
        let others = self.properties.iter().filter(|(name, value)| is_other(name) && !value.trim().is_empty());
        others
            .map(|(name, value)| format!("{name}: {}\n", value.split_whitespace().collect::<Vec<_>>().join(" ")))
            .collect()
    }

    fn named(&self, wanted: &str) -> impl Iterator<Item = &str> {
        self.properties.iter().filter(move |(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }
}

/// One value, or those of a list. TOML's strings and lists are YAML too. People write what YAML forbids or takes for a
/// comment, such as `Tides: a primer` or `#coast`, and mean it as it stands.
fn scalars(written: &str) -> Vec<String> {
    let as_written = || {
        written
            .lines()
            .map(|line| line.trim().trim_start_matches("- ").trim_matches(['[', ']']))
            .filter(|line| !line.is_empty())
    };
    let as_written = || as_written().flat_map(|line| line.split(", #")).map(String::from).collect();
    parsed(&format!("value: {written}")).filter(|values| !values.is_empty()).unwrap_or_else(as_written)
}

/// Of a person who is a mapping, only the name. Events are followed, since a tree would expand aliases without bound.
fn parsed(property: &str) -> Option<Vec<String>> {
    let mut parser = Parser::new_from_str(property);
    // For each open mapping the key whose value is awaited, and for each list nothing.
    let mut open: Vec<Option<Option<String>>> = Vec::new();
    let mut values = Vec::new();
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(values),
            Event::MappingStart(..) => open.push(Some(None)),
            Event::SequenceStart(..) => open.push(None),
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                open.last_mut().into_iter().flatten().for_each(|key| *key = None);
            }
            Event::Scalar(text, ..) => {
                let is_wanted = open.iter().flatten().all(|key| matches!(key.as_deref(), Some("value" | "name")));
                values
                    .extend(Some(text.clone()).filter(|text| is_wanted && !matches!(text.as_str(), "" | "~" | "null")));
                open.last_mut().into_iter().flatten().for_each(|key| *key = key.is_none().then(|| text.clone()));
            }
            _ => {}
        }
    }
}
