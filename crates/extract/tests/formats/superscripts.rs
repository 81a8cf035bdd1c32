//! Raised text is a word of its own, unless it ends an ordinal or an abbreviation.

use crate::outcome::read;
use crate::samples::{self, fixture};

fn html(markup: &str) -> String {
    read("a.html", markup).only().texts().concat()
}

#[test]
fn only_ordinals_and_abbreviations_stay_whole() {
    assert_eq!(html("Lund<sup>1</sup><sup>2</sup>, 10<sup>3</sup>, 2019<sup>a</sup>"), "Lund 12, 10 3, 2019 a");
    assert_eq!(html("Li<sup>2</sup>and Ng<sup>*</sup> (<sup>3</sup>He)"), "Li 2 and Ng* (3 He)");
    let whole = "21<sup>st</sup> 1<sup>er</sup> XIX<sup>e</sup> M<sup>me</sup> 40 m<sup>2</sup> H<sub>2</sub>O";
    assert_eq!(html(whole), "21st 1er XIXe Mme 40 m2 H2O");
}

#[test]
fn in_word_processors() {
    for name in ["paper.docx", "paper.doc", "paper.odt", "paper.rtf"] {
        let paper = read(name, fixture(name));
        assert_eq!(paper.documents[0].texts(), ["Holloway 1,a measured CO2 on the 3rd day, unaided. 2 Lund"], "{name}");
    }
}

#[test]
fn in_a_character_style_of_word() {
    let styles = r#"<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
        <w:style w:type="character" w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"></w:vertAlign></w:rPr></w:style>
        </w:styles>"#;
    let body = r#"<w:p><w:r><w:t>Lund</w:t></w:r><w:r><w:rPr><w:rStyle w:val="Up"/></w:rPr><w:t>1</w:t></w:r></w:p>"#;
    let paper = read("a.docx", samples::docx(body, &[("styles", "styles.xml", styles.as_bytes())]));
    assert_eq!(paper.only().texts(), ["Lund 1"]);
}

#[test]
fn in_slides_and_cells() {
    for name in ["show.pptx", "show.odp"] {
        read(name, fixture(name)).documents[0].part_with("Holloway 1 spoke");
    }
    read("show.ppt", samples::show_ppt()).documents[0].part_with("Holloway 1 spoke");
    // Its shared strings fill several records, and one ends inside a string.
    let book = read("notes.xls", fixture("notes.xls")).only();
    assert!(book.texts()[1].starts_with("Rate 1\n") && book.texts().concat().ends_with("Höhe 2 über Grund"));
    let runs = r#"<r><t>Rate</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>"#;
    let book = samples::edited("offers.xlsx", "xl/sharedStrings.xml", |xml| {
        xml.replace(r#"<t xml:space="preserve">Rate</t>"#, runs)
    });
    read("a.xlsx", book).only().part_with("Rate 1\t12.5%");

    let style = r#"<style:style style:name="up"><style:text-properties style:text-position="33% 58%"/></style:style>"#;
    let book = samples::edited("offers.ods", "content.xml", |xml| {
        xml.replace("</office:automatic-styles>", &format!("{style}</office:automatic-styles>"))
            .replace(">Rate<", r#">Rate<text:span text:style-name="up">1</text:span><"#)
    });
    read("a.ods", book).only().part_with("Rate 1\t12.5%");
}

#[test]
fn in_markup() {
    let texts =
        [("a.md", "Lund<sup>1</sup>"), ("a.xml", "<p>Lund<sup>1</sup></p>"), ("a.tex", r"Lund\textsuperscript{1}")];
    for (name, text) in texts {
        assert_eq!(read(name, text).only().texts(), ["Lund 1"], "{name}");
    }
}
