//! XFA forms, whose questions and answers are XML beside the pages.

use std::collections::{HashMap, VecDeque};

use crate::clean;
use crate::office::element::Element;

/// A longer value without a space is a picture or a signature in base64.
const MAX_WORD_BYTES: usize = 200;
/// The values of these fields are no text for a reader.
const UNREAD_WIDGETS: [&str; 5] = ["passwordEdit", "imageEdit", "checkButton", "signature", "button"];

pub(super) struct Item {
    /// A field's caption, or a fixed text. It may be empty.
    pub label: String,
    pub value: Option<String>,
}

impl Item {
    pub fn text(&self) -> String {
        match (self.label.trim_end_matches(':'), &self.value) {
            (_, None) => self.label.clone(),
            ("", Some(value)) => value.clone(),
            (label, Some(value)) => format!("{label}: {value}"),
        }
    }
}

#[derive(Default)]
struct Form {
    items: Vec<Item>,
    /// In the order of the data. Each is taken out when a field shows it.
    values: Vec<Option<(String, String)>>,
    /// For each name, the indices of its values that no field has shown.
    unshown: HashMap<String, VecDeque<usize>>,
    /// For each name, the caption of its field. `None` if the field is not read.
    labels: HashMap<String, Option<String>>,
}

/// In the template's order. The further rows of a table follow at the end.
pub(super) fn items(xml: &str) -> Vec<Item> {
    let Ok(root) = Element::parse(xml) else { return Vec::new() };
    let packets = || root.children().flat_map(Element::children);
    let mut form = Form::default();
    let data = packets().filter(|packet| packet.name == "datasets").flat_map(Element::children);
    data.filter(|set| set.name == "data").for_each(|data| form.add_values(data));
    packets().filter(|packet| packet.name == "template").for_each(|template| form.add_items(template));
    for (name, value) in form.values.into_iter().flatten() {
        let label = match form.labels.get(&name) {
            Some(label) => label.clone(),
            None => value.contains(char::is_alphabetic).then(String::new),
        };
        form.items.extend(label.map(|label| Item { label, value: Some(value) }));
    }
    form.items
}

impl Form {
    fn add_values(&mut self, data: &Element) {
        for child in data.children() {
            // Rich text is XHTML.
            if child.children().any(|inner| inner.name != "body") {
                self.add_values(child);
                continue;
            }
            let value = clean::one_line(&child.text());
            self.unshown.entry(child.name.clone()).or_default().push_back(self.values.len());
            let is_text = !value.is_empty() && (value.len() <= MAX_WORD_BYTES || !is_base64(&value));
            self.values.push(is_text.then(|| (child.name.clone(), value)));
        }
    }

    fn add_items(&mut self, container: &Element) {
        for child in container.children() {
            match child.name.as_str() {
                "field" => self.add_field(child),
                // Help and warnings that a script shows on demand.
                "draw" if matches!(child.attribute("presence"), Some("hidden" | "invisible")) => {}
                "draw" => self.items.push(Item { label: fixed_text(child), value: None }),
                _ => self.add_items(child),
            }
        }
    }

    fn add_field(&mut self, field: &Element) {
        // Such as `$record.applicant.name[*]`.
        let bound = field.first("bind").and_then(|bind| bind.attribute("ref")?.rsplit('.').next()?.split('[').next());
        let name = bound.or(field.attribute("name")).unwrap_or_default();
        if UNREAD_WIDGETS.iter().any(|widget| field.first(widget).is_some()) {
            self.labels.insert(name.to_owned(), None);
            return;
        }
        let label = field.first("caption").map(fixed_text).unwrap_or_default();
        self.labels.entry(name.to_owned()).or_insert_with(|| Some(label.clone()));
        let index = self.unshown.get_mut(name).and_then(VecDeque::pop_front);
        let value = index.and_then(|index| self.values[index].take()).map(|(_, value)| value);
        self.items.push(Item { label, value });
    }
}

fn fixed_text(element: &Element) -> String {
    let values = element.children().filter(|child| child.name == "value").flat_map(Element::children);
    let texts = values.filter(|value| matches!(value.name.as_str(), "text" | "exData"));
    clean::one_line(&texts.map(Element::text).collect::<String>())
}

fn is_base64(value: &str) -> bool {
    let is_code = |c: char| c.is_ascii_alphanumeric() || "+/= ".contains(c);
    value.chars().all(is_code) && value.matches(' ').count() * 40 < value.len()
}
