//! Apple's Pages, Keynote and Numbers: the archives of 2013 and later, and the XML of '08 and '09.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use iwork::keynote::{Role, TYPE_SHOW};
use iwork::pb::{Message, Value as Field};
use iwork::style::{StyleKind, get_path, property};
use iwork::table::{CellFormat, CellValue, DataList, TYPE_DATA_LIST, TableInfo, reference};
use iwork::text::{Anchoring, entry_indices};
use iwork::{Document, Package as Streams};
use kindred_types::part::{Kind, PageUnit, Place};

use crate::office::element::Element;
use crate::office::package::Package;
use crate::office::sheet::{self, Rows, Value};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, clean, superscript};

pub(crate) const READER: Reader = Reader {
    name: "iwork",
    version: 3,
    extensions: &["pages", "key", "numbers"],
    safe_to_open: Safe::All,
    // Only Keynote's parts have a number.
    page_unit: PageUnit::Slide,
    storage: Storage::Structured,
    signature: Signature::Holds(&["Index/Document.iwa"]),
    read,
};

/// A document that is saved as a folder keeps its streams in this file.
pub(crate) const INDEX: &str = "Index.zip";

// The kinds of text storage.
const BODY: u64 = 0;
const HEADER: u64 = 1;
const NOTE: u64 = 4;
const CELL: u64 = 5;

/// The stream and the bytes of each object, by its id.
type Objects<'a> = HashMap<u64, (&'a str, &'a [u8])>;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut package = Package::open(path, output)?;
    let named =
        |package: &Package, wanted| package.names().into_iter().find(|name| name.rsplit('/').next() == Some(wanted));
    if named(&package, ".iwpv2").is_some() {
        return Err(Problem::encrypted());
    }
    if let Some(name) = named(&package, "index.xml").or_else(|| named(&package, "index.apxl")) {
        write_xml(&package.xml(&name)?, &Place::default(), &mut 0, output);
        return package.damage();
    }
    if let Some(name) = named(&package, INDEX) {
        let mut index = tempfile::NamedTempFile::new()?;
        index.write_all(&package.bytes(&name)?)?;
        package = Package::open(index.path(), output)?;
    }

    let mut streams = Streams::default();
    for name in package.names().into_iter().filter(|name| name.ends_with(".iwa")) {
        let bytes = package.bytes(&name)?;
        match iwork::iwa::parse(&bytes) {
            Ok(_) => streams.entries.push((name[name.rfind("Index/").unwrap_or(0)..].into(), bytes)),
            Err(error) => package.note(Problem::damaged(format_args!("{name}: {error}"))),
        }
    }
    if streams.entries.is_empty() {
        return Err(Problem::damaged("it holds no document"));
    }
    // The library takes any file with a folder of tables for one of Numbers, and then finds no slides in it.
    if streams.names().any(|name| name.starts_with("Index/Slide")) {
        streams.entries.iter_mut().for_each(|(name, _)| *name = name.replace("/Tables/", "/"));
    }
    write(&Document::from_package(streams).map_err(Problem::damaged)?, output);
    package.damage()
}

fn write(document: &Document, output: &mut Output) {
    let kinds: HashMap<u64, u64> =
        document.storages().iter().map(|storage| (storage.identifier, storage.kind)).collect();
    let slides = document.slides();
    let order = if slides.is_empty() {
        old_slide_order(document)
    } else {
        slides.iter().map(|slide| slide.identifier).collect()
    };
    let objects: Objects =
        document.objects().map(|(stream, object)| (object.identifier, (stream, object.payload()))).collect();
    // Each slide has a stream of its own.
    let indexes: HashMap<&str, usize> =
        order.iter().zip(0..).filter_map(|(id, index)| Some((objects.get(id)?.0, index))).collect();
    let slide = |stream: &str| indexes.get(stream).copied();
    let place = |slide: Option<usize>| slide.map_or_else(Place::default, |index| Place::on_page(index as u32 + 1));
    let titles: HashSet<u64> = slides
        .iter()
        .flat_map(|slide| &slide.texts)
        .filter(|text| text.role == Role::Title)
        .map(|text| text.storage)
        .collect();

    let tables = document.tables();
    // The library decodes only the newest layout of cells. Older tables give only their texts.
    let has_cells = tables.iter().any(|table| !table.cells().is_empty());
    let mut texts = document.text_storages();
    texts.retain(|text| !text.stream.contains("MasterSlide") && !text.stream.contains("TemplateSlide"));
    texts.retain(|text| !has_cells || kinds.get(&text.identifier) != Some(&CELL));
    texts.sort_by_key(|text| {
        let kind = kinds.get(&text.identifier);
        (kind != Some(&BODY), !titles.contains(&text.identifier), kind == Some(&NOTE))
    });
    let slide_of = |table: &TableInfo| order.iter().position(|&slide| Some(slide) == table.parent);
    for index in (0..order.len()).map(Some).chain([None]) {
        for text in texts.iter().filter(|text| slide(&text.stream) == index) {
            let kind = match kinds.get(&text.identifier) {
                _ if titles.contains(&text.identifier) => Kind::Heading,
                Some(&HEADER) => Kind::Margin,
                _ => Kind::Prose,
            };
            let marked =
                superscript::marked_at(&text.text, &superscripts(text.identifier, &objects).unwrap_or_default());
            // Sections and columns end at control characters of their own, and footnotes and shapes hang from others.
            let paragraphs = marked.split(['\n', '\u{4}', '\u{5}', '\u{c}', '\u{2029}']);
            paragraphs.for_each(|paragraph| output.part(kind, &paragraph.replace('\u{e}', " "), &place(index)));
        }
        tables
            .iter()
            .filter(|table| slide_of(table) == index)
            .for_each(|table| write_table(table, place(index), output));
    }
    if !has_cells {
        write_cell_texts(document, output);
    }
    for comment in document.annotations().comments {
        output.part(Kind::Prose, &comment.text.unwrap_or_default(), &place(slide(&comment.stream)));
    }
}

/// Where a text storage changes its character style, and whether that is raised.
fn superscripts(storage: u64, objects: &Objects) -> Option<Vec<(usize, bool)>> {
    let object = |id| Message::decode(objects.get(&id)?.1).ok();
    let styles = Message::decode(object(storage)?.bytes(StyleKind::Character.attribute_table())?).ok()?;
    let is_raised =
        |style| object(style).and_then(|style| get_path(&style, property::SUPERSCRIPT)) == Some(Field::Varint(1));
    let runs = entry_indices(&styles, Anchoring::Run).into_iter();
    Some(runs.map(|(start, style)| (start as usize, style.is_some_and(is_raised))).collect())
}

/// In older files a show's slides are a tree of nodes, which the library does not follow.
fn old_slide_order(document: &Document) -> Vec<u64> {
    const SLIDE_TREE: u32 = 3;
    const CHILDREN: u32 = 1;
    const SLIDE: u32 = 2;
    let mut unseen: HashMap<u64, &[u8]> =
        document.objects().map(|(_, object)| (object.identifier, object.payload())).collect();
    let show = document
        .objects()
        .find(|(_, object)| document.kind() == iwork::Kind::Keynote && object.message_type() == TYPE_SHOW);
    let tree =
        show.and_then(|(_, show)| Message::decode(Message::decode(show.payload()).ok()?.bytes(SLIDE_TREE)?).ok());
    let mut waiting = Vec::from_iter(tree);
    let mut order = Vec::new();
    while let Some(node) = waiting.pop() {
        order.extend(node.bytes(SLIDE).and_then(reference));
        let children = node.all(CHILDREN).filter_map(|child| match child {
            Field::Bytes(link) => Message::decode(unseen.remove(&reference(link)?)?).ok(),
            _ => None,
        });
        waiting.extend(children.collect::<Vec<_>>().into_iter().rev());
    }
    order
}

fn write_table(table: &TableInfo, place: Place, output: &mut Output) {
    let mut rows = Rows::new(table.sheet.as_deref().map_or(place, clean::section));
    for cell in table.cells() {
        let value = match &cell.value {
            CellValue::Error | CellValue::Unknown(_) => continue,
            CellValue::Number(number) if cell.format == CellFormat::Percentage => Value {
                shown: sheet::general(number.to_f64() * 100.0) + "%",
                raw: Some(sheet::general(number.to_f64())),
            },
            CellValue::Number(number) | CellValue::Currency(number) => sheet::general(number.to_f64()).into(),
            CellValue::Date(_) => sheet::plain_date(&cell.value.to_text()).into(),
            value => value.to_text().into(),
        };
        rows.add((cell.row as u32, cell.column as u32), value, output);
    }
    rows.end(&Vec::new(), output);
}

fn write_cell_texts(document: &Document, output: &mut Output) {
    for (_, object) in document.objects().filter(|(_, object)| object.message_type() == TYPE_DATA_LIST) {
        let list = Message::decode(object.payload()).map(|archive| DataList::decode(&archive)).unwrap_or_default();
        let texts: Vec<String> = list.entries.into_values().filter_map(|entry| entry.string).collect();
        output.part(Kind::Table, &texts.join("\n"), &Place::default());
    }
}

/// `slides` counts those that came before.
fn write_xml(parent: &Element, place: &Place, slides: &mut u32, output: &mut Output) {
    const UNSHOWN: &[&str] = &["theme-list", "section-prototypes", "stylesheet", "drawables-prototypes"];
    for element in parent.children().filter(|element| !UNSHOWN.contains(&element.name.as_str())) {
        match element.name.as_str() {
            "p" => output.part(Kind::Prose, &element.text(), place),
            "slide" => {
                *slides += 1;
                write_xml(element, &Place::on_page(*slides), slides, output);
            }
            "datasource" => {
                let text = |cell: &Element| match cell.first("ct") {
                    Some(text) => Some(text.prefixed("s").map_or_else(|| text.text(), String::from)),
                    None => cell.prefixed("v")?.parse().ok().map(sheet::general),
                };
                let cells = element.children().filter_map(text);
                output.part(Kind::Table, &cells.collect::<Vec<_>>().join("\n"), place);
            }
            _ => write_xml(element, place, slides, output),
        }
    }
}
