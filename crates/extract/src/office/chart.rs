//! The text of charts and diagrams.

use kindred_types::part::Kind;

use super::element::Element;
use super::package::{Package, resolve};
use crate::run::row;

/// Those of an Office Open XML chart and of its axes, and the labels that were typed into it.
pub(crate) fn titles(chart: &Element) -> Vec<(Kind, String)> {
    let typed = chart.all("rich").into_iter();
    let linked = chart.all("title").into_iter().flat_map(|title| title.all("v"));
    typed.chain(linked).map(|title| (Kind::Prose, title.text())).collect()
}

/// The titles, then the categories and each series as a row.
pub(crate) fn with_values(chart: &Element) -> Vec<(Kind, String)> {
    let values = |series: &Element, name| -> Vec<String> {
        let list = series.children().find(|child| child.name == name);
        list.into_iter().flat_map(|list| list.all("v")).map(Element::text).collect()
    };
    let all = chart.all("ser");
    let categories = all.first().map(|first| format!("\t{}\n", row(values(first, "cat"))));
    let rows = all.iter().map(|series| format!("{}\t{}\n", values(series, "tx").join(" "), row(values(series, "val"))));
    let mut parts = titles(chart);
    parts.push((Kind::Table, categories.into_iter().chain(rows).collect()));
    parts
}

/// The boxes of SmartArt.
pub(crate) fn diagram(diagram: &Element) -> Vec<(Kind, String)> {
    let boxes = diagram.all("p").into_iter().map(Element::text).filter(|text| !text.trim().is_empty());
    vec![(Kind::Prose, boxes.collect::<Vec<_>>().join("\n"))]
}

/// The titles and then the values of the charts inside an element of an OpenDocument file, and its formulas.
pub(crate) fn inside(element: &Element, package: &mut Package) -> Vec<(Kind, String)> {
    let mut parts = Vec::new();
    for link in element.all("object").into_iter().filter_map(|object| object.prefixed("href")) {
        // A link may lead out of the file.
        let content = package.xml(&format!("{}/content.xml", resolve("", link))).unwrap_or_default();
        if let Some(chart) = content.first("chart") {
            let titles = ["title", "subtitle"].into_iter().flat_map(|name| chart.all(name));
            parts.extend(titles.map(|title| (Kind::Prose, title.text())));
            let cells = |cells: &Element| {
                row(cells.children().map(|cell| cell.first("p").map(Element::text).unwrap_or_default()))
            };
            parts.push((Kind::Table, chart.all("table-row").into_iter().map(|row| cells(row) + "\n").collect()));
        } else if let Some(formula) = content.children().find(|root| root.name == "math") {
            parts.push((Kind::Code, formula.first("annotation").unwrap_or(formula).text()));
        }
    }
    parts
}
