//! Hands the pictures that an Office file shows to OCR. Those of headers and master slides are logos, and are left.

use kindred_types::part::Place;

use super::element::Element;
use super::package::{Package, resolve};
use crate::output::Output;

/// Those that an entry of an Office Open XML file links to.
pub(crate) fn linked_from(entry: &str, place: &Place, package: &mut Package, output: &mut Output) {
    let links = package.relations(entry).into_iter().filter(|link| link.role == "image");
    let mut names: Vec<String> = links.map(|link| link.entry).collect();
    // Office numbers them as they come in the text.
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    write(names, place, package, output);
}

/// Those inside an element of an OpenDocument file.
pub(crate) fn inside(element: &Element, place: &Place, package: &mut Package, output: &mut Output) {
    let links = element.all("image").into_iter().filter_map(|image| image.prefixed("href"));
    // The preview of an embedded object repeats that object's text.
    let names = links.map(|link| resolve("", link)).filter(|name| !name.starts_with("ObjectReplacements/"));
    write(names.collect(), place, package, output);
}

/// All those of a workbook.
pub(crate) fn in_workbook(package: &mut Package, output: &mut Output) {
    let mut names = package.names();
    names.retain(|name| name.starts_with("xl/media/") || name.starts_with("Pictures/"));
    write(names, &Place::default(), package, output);
}

fn write(names: Vec<String>, place: &Place, package: &mut Package, output: &mut Output) {
    // A link may lead out of the file.
    for bytes in names.iter().filter_map(|name| package.bytes(name).ok()) {
        output.picture(&bytes, place);
    }
}
