//! XMP, the metadata that PDFs and pictures carry as RDF.

use crate::office::element::Element;

#[derive(Default)]
pub(crate) struct Xmp(Element);

impl Xmp {
    /// The insides of the packets in `text`, the last first.
    pub fn packets(text: &str) -> impl Iterator<Item = &str> {
        text.rsplit("<rdf:RDF").filter_map(|rest| Some(rest.split_once("</rdf:RDF>")?.0))
    }

    pub fn parse(packet: &str) -> Option<Self> {
        Element::parse(&format!("<rdf:RDF{packet}</rdf:RDF>")).ok().map(Self)
    }

    /// A property is an attribute, an element with text, or an element with a list.
    pub fn values(&self, name: &str) -> Vec<String> {
        let mut values = Vec::new();
        for description in self.0.all("Description") {
            values.extend(description.prefixed(name).map(String::from));
            for property in description.children().filter(|property| property.name == name) {
                match property.all("li") {
                    items if items.is_empty() => values.push(property.text()),
                    items => values.extend(items.into_iter().map(Element::text)),
                }
            }
        }
        values.retain(|value| !value.trim().is_empty());
        values
    }
}
