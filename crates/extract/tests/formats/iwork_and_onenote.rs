//! Apple's Pages, Keynote and Numbers, as the crate `iwork` writes them, and OneNote, which nothing here can write.

use iwork::pb::{Message, Value};
use iwork::style::StyleKind;
use iwork::{Document, Kind as App};
use kindred_types::Code;
use kindred_types::part::Kind;

use crate::outcome::{read, save};
use crate::samples;

fn saved(document: &Document) -> Vec<u8> {
    let file = save("document", "");
    document.save(&file.path).unwrap();
    std::fs::read(&file.path).unwrap()
}

pub fn pages() -> Vec<u8> {
    let mut document = Document::new(App::Pages).unwrap();
    document.body_mut().unwrap().set("Dear Ines,\nThe café opens in May.").unwrap();
    saved(&document)
}

pub fn keynote() -> Vec<u8> {
    let mut document = Document::new(App::Keynote).unwrap();
    document.add_slide(None).unwrap();
    for (index, text) in ["Swarms leave in May", "Keeping Bees"].into_iter().enumerate() {
        document.slide_mut(index).unwrap().add(iwork::TextBox::new(text)).unwrap();
    }
    document.slide_mut(1).unwrap().move_to(0).unwrap();
    saved(&document)
}

pub fn numbers() -> Vec<u8> {
    let mut document = Document::new_spreadsheet("Apples", "Harvest", 3, 2).unwrap();
    let mut table = document.table_mut("Harvest").unwrap();
    table.set_block("A2", &[vec!["Variety", "Trees"], vec!["Russet", ""]]).unwrap();
    table.set("B3", 12).unwrap();
    saved(&document)
}

#[test]
fn pages_gives_paragraphs_keynote_slides_and_numbers_rows() {
    assert_eq!(read("a.pages", pages()).only().texts(), ["Dear Ines,", "The café opens in May."]);
    let talk = read("a.key", keynote()).only();
    let slides: Vec<_> = talk.parts.iter().map(|part| (part.place.page, part.text.as_str())).collect();
    assert_eq!(slides, [(Some(1), "Keeping Bees"), (Some(2), "Swarms leave in May")]);
    let book = read("a.numbers", numbers()).only();
    assert_eq!(book.of_kind(Kind::Table), ["Variety\tTrees\nRusset\t12"]);
    assert_eq!((book.parts[0].place.section.as_deref(), book.parts[0].place.line), (Some("Apples"), Some(2)));
}

#[test]
fn a_superscript_does_not_join_its_word() {
    let mut document = Document::new(App::Pages).unwrap();
    document.body_mut().unwrap().set("🐝 Lund1 spoke").unwrap();
    let style = document.text_styles().into_iter().find(|style| style.kind == StyleKind::Character).unwrap().identifier;
    // The properties of characters, in which the tenth is their height.
    let raise = |archive: &mut Message| archive.set(11, Value::Bytes(vec![10 << 3, 1]));
    document.text_style_mut(style).unwrap().update(raise).unwrap();
    document.body_mut().unwrap().style(7..8, style).unwrap();
    assert_eq!(read("a.pages", saved(&document)).only().texts(), ["🐝 Lund 1 spoke"]);
}

#[test]
fn a_talk_with_tables_keeps_its_slides() {
    let mut entries = samples::entries(&keynote());
    entries.push(("Index/Tables/Tile.iwa".into(), Vec::new()));
    assert_eq!(read("a.key", samples::repack(&entries)).only().part_with("Swarms").place.page, Some(2));
}

#[test]
fn a_document_that_is_a_folder_is_read_from_its_index() {
    read("Index.zip", pages()).only().part_with("café");
    read("a.pages", samples::zip(&[("Letter.pages/Index.zip", &pages())])).only().part_with("café");
}

#[test]
fn the_xml_of_older_versions_is_read_without_its_themes() {
    let show = r#"<key:presentation><key:theme-list><sf:p>Title Text</sf:p></key:theme-list><key:slide-list><key:slide/>
        <key:slide><sf:p>Keeping <sf:span>Bees</sf:span></sf:p><sf:datasource><sf:t><sf:ct sfa:s="Hives"/></sf:t>
        <sf:n sf:v="2"/></sf:datasource></key:slide></key:slide-list></key:presentation>"#;
    let talk = read("a.key", samples::zip(&[("index.apxl", show.as_bytes())])).only();
    assert_eq!((talk.texts(), talk.parts[0].place.page), (vec!["Keeping Bees", "Hives\n2"], Some(2)));
}

#[test]
fn what_cannot_be_read_is_named() {
    let mut entries = samples::entries(&pages());
    entries.push(("Index/Torn.iwa".into(), vec![7; 9]));
    let torn = read("a.pages", samples::repack(&entries));
    torn.documents[0].part_with("café");
    assert_eq!(torn.failure.unwrap().code, Code::Damaged);
    assert_eq!(read("a.pages", samples::zip(&[(".iwpv2", b"key")])).refusal(), Code::Password);
    assert_eq!(read("a.one", onenote_header()).refusal(), Code::Damaged);
}

#[test]
fn a_key_that_is_text_is_no_talk() {
    assert_eq!(read("answers.key", "The first is B.").only().texts(), ["The first is B."]);
}

/// The ids of a section and of its format, and nothing that they promise.
pub fn onenote_header() -> Vec<u8> {
    let section = b"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d\xae\xb1\x53\x78\xd0\x29\x96\xd3";
    let format = b"\x3f\xdd\x9a\x10\x1b\x91\xf5\x49\xa5\xd0\x17\x91\xed\xc8\xae\xd8";
    [&section[..], &[0; 32], format, &[0; 960]].concat()
}
