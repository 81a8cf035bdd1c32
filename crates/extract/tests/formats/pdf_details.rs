//! PDF: the title and details, from metadata and from the first pages.

use kindred_extract::Document;

use crate::details::rows;
use crate::outcome::read;
use crate::samples::{docx, lines, paragraph, pdf_with};

pub const PROSE: [&str; 6] = ["The tide comes in twice a day and covers the flats as far as the old sea wall, and"; 6];

/// Bold lines, each with its size and its height on the page.
pub fn set(lines: &[(u32, u32, &str)]) -> String {
    lines.iter().map(|(size, y, text)| format!("BT /B {size} Tf 72 {y} Td ({text}) Tj ET\n")).collect()
}

/// A file of `count` pages. `info` has the entries of its Info dictionary.
pub fn about(first: String, second: String, count: usize, info: &str, xmp: &str) -> Document {
    let mut pages = vec![("", first), ("", second)];
    pages.resize(count, ("", String::new()));
    let stream = format!("<</Type/Metadata/Subtype/XML/Length {}>>stream\n{xmp}\nendstream", xmp.len());
    let number = 4 + 2 * count;
    let file = pdf_with(&format!("/Metadata {} 0 R", number + 1), &pages, &[&format!("<<{info}>>"), &stream]);
    let end = file.windows(9).rposition(|bytes| bytes == b"trailer<<").unwrap() + 9;
    read("a.pdf", [&file[..end], format!("/Info {number} 0 R").as_bytes(), &file[end..]].concat()).only().about
}

fn report(cover: &[(u32, u32, &str)], info: &str) -> Document {
    let second = set(&[(20, 700, "Where the water goes")]) + &lines(72, 600, &PROSE);
    about(set(cover) + &lines(72, 300, &PROSE), second, 6, info, "")
}

#[test]
fn a_long_file_has_a_title_only_where_one_stands_out_on_its_first_page() {
    let title = |cover: &[(u32, u32, &str)]| report(cover, "").title;
    assert_eq!(title(&[(14, 720, "Coastal Letters"), (24, 640, "Tides of the Bay")]).unwrap(), "Tides of the Bay");
    assert_eq!(
        title(&[(16, 700, "A guide to"), (36, 660, "WADING BIRDS"), (16, 635, "of the estuary")]).unwrap(),
        "A guide to WADING BIRDS of the estuary"
    );
    assert_eq!(title(&[(24, 700, "Harbour Commission Annual Report")]).unwrap(), "Harbour Commission Annual Report");
    for wrong in
        ["FOR PRESS ENQUIRIES:", "Northern Court of Claims", "Harbour Works, Inc.", "Rector's Message", "MINUTES"]
    {
        assert_eq!(title(&[(24, 700, wrong)]), None, "{wrong}");
    }
    assert_eq!(title(&[(16, 700, "Spring tides"), (16, 500, "Neap tides")]), None, "these are sections");
    let modest = [(12, 720, "How the tides of the bay turn"), (13, 650, "Spring tides"), (13, 500, "Neap tides")];
    assert_eq!(title(&modest).unwrap(), "How the tides of the bay turn");
    assert_eq!(title(&[]), None, "a later page's heading is no title");
}

#[test]
fn a_cover_s_title_is_whole_and_no_label_outranks_it() {
    let title = |cover: &[(u32, u32, &str)]| report(cover, "").title.unwrap();
    assert_eq!(title(&[(40, 700, "SALT MARSH"), (24, 560, "Buildings Survey")]), "SALT MARSH: Buildings Survey");
    assert_eq!(title(&[(40, 700, "SALT MARSH"), (24, 560, "Ines Moreau")]), "SALT MARSH");
    assert_eq!(title(&[(40, 700, "SALT&"), (40, 660, "SAND")]), "SALT & SAND");
    let letter = |(letter, x): (char, u32)| format!("BT /B 40 Tf {x} 700 Td ({letter}) Tj 2 -2 Td ({letter}) Tj ET\n");
    let shadowed =
        String::from_iter("DUNES".chars().zip((72..).step_by(29)).map(letter)) + &set(&[(40, 660, "AND CLIFFS")]);
    let drawn_last = about(lines(72, 300, &PROSE) + &shadowed, String::new(), 6, "", "");
    assert_eq!(drawn_last.title.unwrap(), "DUNES AND CLIFFS");
    let hearing = [
        (6, 100, "For sale by the printer"),
        (16, 720, "Keeping the harbours of the north open"),
        (20, 640, "HEARING"),
        (20, 540, "Committee on Ports"),
    ];
    assert_eq!(title(&hearing), "Keeping the harbours of the north open");
}

#[test]
fn a_short_file_keeps_the_heading_that_opens_it() {
    let first =
        set(&[(14, 720, "Minutes"), (16, 650, "Spring tides"), (16, 500, "Neap tides")]) + &lines(72, 300, &PROSE);
    assert_eq!(about(first, String::new(), 2, "", "").title.unwrap(), "Minutes");
}

#[test]
fn the_title_in_the_metadata_yields_to_a_page_that_says_otherwise() {
    let cover = [(24, 700, "Tides of the Bay")];
    assert_eq!(report(&cover, "/Title(Tides of the Bay, revised)").title.unwrap(), "Tides of the Bay, revised");
    assert_eq!(report(&cover, "/Title(Quarterly sales template)").title.unwrap(), "Tides of the Bay");
    assert_eq!(report(&cover, "/Title(Tides of the Bay FullReport_INS1-4471)").title.unwrap(), "Tides of the Bay");
    assert_eq!(report(&[], "/Title(Tide tables - Tide tables)").title.unwrap(), "Tide tables");
    assert_eq!(report(&[], "/Title(Quarterly sales)").title.unwrap(), "Quarterly sales");
}

#[test]
fn a_label_under_other_text_is_no_title_of_a_word_file() {
    let heading =
        |text: &str| format!("<w:p><w:pPr><w:outlineLvl w:val=\"0\"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>");
    let title = |body: String| read("a.docx", docx(&body, &[])).only().about.title;
    assert_eq!(title(heading("Vision") + &paragraph("We build boats.")).unwrap(), "Vision");
    assert_eq!(title(paragraph("We build boats.") + &heading("Vision")), None);
    assert_eq!(title(heading("Title") + &paragraph("We build boats.")), None);
}

#[test]
fn a_greeting_a_first_sentence_and_a_site_s_name_are_no_title() {
    let title = |name: &str, text: String| read(name, text).only().about.title;
    let of_text = |opening: &str| title("a.txt", format!("{opening}\n\nThe tide is out."));
    for prose in [
        "Dear Tomas,",
        "We met on Monday.",
        "This is what the harbour master said.",
        "To do:",
        "From https://example.org/tides",
    ] {
        assert_eq!(of_text(prose), None, "{prose}");
    }
    for named in ["Salt slows the growth of reeds.", "Our harbour", "Type I errors in tide gauges."] {
        assert_eq!(of_text(named).as_deref(), Some(named));
    }
    let page = "<title>Tides of the Bay | Coast</title><p>The tide is out.";
    assert_eq!(title("a.html", page.to_owned()).unwrap(), "Tides of the Bay");
}

#[test]
fn a_paper_gives_its_authors_its_stamp_and_its_doi() {
    let first = [
        set(&[(18, 720, "Tides of the Bay")]),
        "BT /F 12 Tf 72 690 Td (Ines Moreau) Tj /F 8 Tf 4 Ts (1,2) Tj /F 12 Tf 0 Ts (, Tomas van Berg and Li Na) Tj ET\n".into(),
        "BT /F 12 Tf 72 675 Td (Harbour University, Port Ellen) Tj 0 -15 Td (North Islay) Tj ET\n".into(),
        set(&[(12, 620, "Abstract")]),
        lines(72, 600, &PROSE),
        lines(72, 400, &["See arXiv:1801.09999 and https://doi.org/10.1234/Tide.5."]),
        "BT /F 20 Tf 0 1 -1 0 35 230 Tm (arXiv:1901.01234v2 [physics.ao-ph] 4 Mar 2019) Tj ET\n".into(),
    ];
    let paper = about(first.concat(), String::new(), 6, "/Author(imoreau)/CreationDate(D:20240101)", "");
    assert_eq!(paper.title.unwrap(), "Tides of the Bay");
    assert_eq!(
        rows(&paper.details).join("; "),
        "arxiv=1901.01234; date=2019-03-04; author=Ines Moreau; author=Tomas van Berg; author=Li Na; doi=10.1234/tide.5"
    );
}

#[test]
fn info_gives_details_but_no_placeholder_and_no_date_of_a_later_copy() {
    let details = |cover: &str, info: &str| rows(&report(&[(24, 700, cover)], info).details).join("; ");
    let info = "/Author(Ines Moreau; Tomas Berg)/Keywords(coast, 0042; tides)/CreationDate(D:20190304101500Z)";
    assert_eq!(
        details("Tides of 2018", info),
        "author=Ines Moreau; author=Tomas Berg; tag=coast; tag=tides; date=2019-03-04"
    );
    assert_eq!(details("Tides of 1987", "/Author(Administrator)/CreationDate(D:20190304)"), "");
    assert_eq!(details("Tides of 2014 and 2015, and a plan for 2030", "/CreationDate(D:20190304)"), "");
    assert_eq!(details("Tides", "/CreationDate(D:20000101000000)"), "");
    let with_imprint = |imprint: &str| {
        rows(&about(set(&[(24, 700, "Tides")]), lines(72, 600, &[imprint]), 6, "/CreationDate(D:20190304)", "").details)
    };
    assert!(with_imprint("Surveyed in 1987, and printed in 2009.").is_empty());
    assert_eq!(with_imprint("Surveyed in 1987 and 1988, and printed in 2019."), ["date=2019-03-04"]);
    assert_eq!(details("Tides", "/Author(Inkpress Online)/Creator(Inkpress 4)"), "");
}

#[test]
fn xmp_counts_if_it_is_the_document_s_own() {
    let xmp = r#"<x:xmpmeta><rdf:RDF><rdf:Description dc:format="application/pdf" xmp:CreateDate="2020-05-06T10:00:00Z">
        <dc:title><rdf:Alt><rdf:li>Tides &amp; currents</rdf:li></rdf:Alt></dc:title>
        <dc:creator><rdf:Seq><rdf:li>Ines Moreau</rdf:li><rdf:li>Tomas Berg</rdf:li></rdf:Seq></dc:creator>
        <prism:coverDate>2019-03</prism:coverDate><prism:doi>10.1234/tide</prism:doi>
        </rdf:Description></rdf:RDF></x:xmpmeta>"#;
    let made = |day: &str| about(lines(72, 600, &PROSE), String::new(), 2, &format!("/CreationDate(D:{day})"), xmp);
    let own = made("20200506");
    assert_eq!(own.title.unwrap(), "Tides & currents");
    assert_eq!(rows(&own.details), ["author=Ines Moreau", "author=Tomas Berg", "date=2019-03", "doi=10.1234/tide"]);
    let with_figure = made("20210101");
    assert_eq!((with_figure.title, rows(&with_figure.details)), (None, vec!["date=2021-01-01".into()]));
}

#[test]
fn only_a_book_has_the_isbn_that_it_prints() {
    let imprint = lines(72, 600, &["ISBN-13: 978-1-23-456789-7 [paperback]", "ISBN 978-1-23-456789-0"]);
    let details = |count| rows(&about(lines(72, 600, &PROSE), imprint.clone(), count, "", "").details).join("; ");
    assert_eq!(details(30), "isbn=9781234567897");
    assert_eq!(details(2), "");
}
