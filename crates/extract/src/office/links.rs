//! The addresses of links. They follow their paragraph, table or slide, so that its sentences stay whole.

use std::collections::HashSet;

use super::element::Element;
use super::package::Relation;

#[derive(Default)]
pub(crate) struct Addresses {
    text: String,
    seen: HashSet<String>,
}

impl Addresses {
    /// `shown` is the text around the link, which may spell it out already.
    pub fn add(&mut self, address: &str, shown: &str) {
        let address = address.trim().trim_start_matches("mailto:");
        let bare = address.split_once("://").map_or(address, |(_, rest)| rest).trim_end_matches('/');
        if !address.starts_with('#') && !shown.contains(bare) && self.seen.insert(address.into()) {
            self.text.extend([address, " "]);
        }
    }

    /// Adds those of an entry of an Office Open XML file.
    pub fn add_relations(&mut self, relations: &[Relation], shown: &str) {
        relations.iter().filter(|link| link.role == "hyperlink").for_each(|link| self.add(&link.target, shown));
    }

    /// Adds that of an OpenDocument element, if it is a link.
    pub fn add_element(&mut self, element: &Element) {
        if let Some(address) = element.prefixed("href").filter(|_| element.name == "a") {
            self.add(address, &element.text());
        }
    }

    /// All that were added since the last call, with spaces between them.
    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }
}
