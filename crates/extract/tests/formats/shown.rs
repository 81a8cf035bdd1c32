//! What Office shows by other means than plain text. LibreOffice saved each fixture in the further formats.

use kindred_types::part::Kind;

use crate::outcome::read;
use crate::samples::{self, docx, fixture, paragraph};

const ADDRESS: &str = "https://heronlodge.example/rooms";

#[test]
fn hyphens_symbols_drop_caps_forms_and_links_read_as_they_are_shown() {
    for name in ["form.docx", "form.doc", "form.odt", "form.rtf"] {
        let form = read(name, fixture(name)).only();
        let prose = [
            "Beekeepers met in the hall.",
            "Parcels arrive within 3-14 days.",
            "Take 75 μg of β-carotene.",
            "Leave: Bereavement",
            // LibreOffice does not save the state of a check box in RTF.
            if name == "form.rtf" { "Paid:" } else { "Paid: ☒" },
            "We liked this one best.",
            ADDRESS,
        ];
        assert_eq!(form.of_kind(Kind::Prose), prose, "{name}");
        assert_eq!(form.of_kind(Kind::Margin), ["Form B-7 für Gäste"], "{name}");
    }
}

#[test]
fn rtf_as_word_writes_it() {
    let rtf = r#"{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0 Arial;}{\f3\fcharset2{\*\panose 05050102}Symbol;}}
        {\footerr\pard \'c4\'e0\par}{\footerf\pard \'c4\'e0\par}
\pard\dropcapli3\dropcapt1{\fs90 T}\par\pard ake 5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f3}}g at {\f3 \'b3} noon.{\*\annotation{\*\atnref 1}\pard{\chatn }Why so much?}\par
{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt }} Agreed\par}"#;
    let note = read("a.rtf", rtf).only();
    assert_eq!(note.of_kind(Kind::Prose), ["Take 5 μg at ≥ noon.", "☒ Agreed", "Why so much?"]);
    assert_eq!(note.of_kind(Kind::Margin), ["Да"]);
}

#[test]
fn text_inside_an_element_that_the_parser_does_not_know_is_read() {
    let row = |text| format!("<w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr>", paragraph(text), paragraph("1"));
    let body = [
        format!("<w:tbl>{}<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt></w:tbl>", row("Oak"), row("Ash")),
        format!(r#"<x:block xmlns:x="urn:x">{}</x:block>"#, paragraph("In a block.")),
        "<w:p><w:novel><w:r><w:t>In a line.</w:t></w:r></w:novel></w:p>".into(),
        "<w:p><w:r><w:ruby><w:rt><w:r><w:t>やま</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>山</w:t></w:r></w:rubyBase></w:ruby></w:r></w:p>".into(),
        r#"<w:p><w:r><w:pict><v:shape xmlns:v="urn:v"><v:textpath string="Fish &amp; chips"/></v:shape></w:pict></w:r></w:p>"#.into(),
    ];
    let texts = ["Oak\t1\nAsh\t1", "In a block.", "In a line.", "山", "Fish & chips"];
    assert_eq!(read("a.docx", docx(&body.concat(), &[])).only().texts(), texts);
}

#[test]
fn a_drop_down_shows_its_default_or_its_own_result_once() {
    let field = |result: &str| {
        let list = r#"<w:ddList><w:listEntry w:val="Tea"/><w:listEntry w:val="Coffee"/></w:ddList>"#;
        format!(
            r#"<w:p><w:r><w:fldChar w:fldCharType="begin"><w:ffData>{list}</w:ffData></w:fldChar>
            <w:fldChar w:fldCharType="separate"/>{result}<w:fldChar w:fldCharType="end"/></w:r></w:p>"#
        )
    };
    assert_eq!(read("a.docx", docx(&(field("") + &field("<w:t>Coffee</w:t>")), &[])).only().texts(), ["Tea", "Coffee"]);
}

#[test]
fn a_sheet_has_its_name_and_all_that_stands_on_it() {
    for name in ["trip.xlsx", "trip.xls", "trip.ods"] {
        let book = read(name, fixture(name)).only();
        assert_eq!(book.of_kind(Kind::Heading), ["Honeymoon"], "{name}");
        assert_eq!(book.title(), None, "{name}");
        for text in ["Is breakfast included?", "Book by May", "Costs before insurance", "Pounds a night", ADDRESS] {
            assert_eq!(book.part_with(text).place.section.as_deref(), Some("Honeymoon"), "{name}: {text}");
        }
        if name != "trip.ods" {
            assert_eq!(book.part_with("Pell").text, "Pell & Co", "{name}");
        }
    }
}

#[test]
fn a_threaded_comment_comes_once_and_without_excel_s_notice() {
    let book = read("a.xlsx", fixture("threaded.xlsx")).only();
    assert_eq!(book.of_kind(Kind::Prose), ["Does this include the marquee?"]);
}

#[test]
fn a_cell_may_have_a_symbol() {
    let runs = r#"<r><t xml:space="preserve">5 </t></r><r><rPr><rFont val="Symbol"/></rPr><t>m</t></r><r><t>m</t></r>"#;
    let book = samples::edited("trip.xlsx", "xl/sharedStrings.xml", |xml| xml.replace("<t>Spare</t>", runs));
    read("a.xlsx", book).only().part_with("5 μm");
}

#[test]
fn slides_have_their_symbols_and_the_addresses_of_their_links() {
    for (name, bytes) in samples::entries(&fixture("linked-talks.zip")) {
        let talk = read(&name, bytes).only();
        assert_eq!(talk.part_with("heronlodge").text, ADDRESS, "{name}");
        if name != "linked.ppt" {
            assert_eq!(talk.part_with("Add 5").text, "Add 5 μg here", "{name}");
        }
    }
}
