//! PDF: what a paper is cited by, from its first page.

use kindred_extract::Document;
use kindred_types::Field;

use crate::pdf_details::{PROSE, about, set};
use crate::samples::lines;

fn at(size: u32, x: u32, y: u32, text: &str) -> String {
    format!("BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n")
}

/// A paper whose file was made in 2024, with `more` on its first page.
fn paper(more: &str, info: &str) -> Document {
    let first =
        [set(&[(18, 720, "Tides of the Bay")]), more.into(), set(&[(12, 520, "Abstract")]), lines(72, 500, &PROSE)];
    about(first.concat(), String::new(), 6, &format!("/CreationDate(D:20240101){info}"), "")
}

fn joined(paper: &Document, field: Field) -> String {
    Vec::from_iter(paper.details.values(field)).join("; ")
}

fn small_print(text: &str) -> String {
    text.lines().zip(0..).map(|(line, row)| at(8, 72, 200 - 10 * row, line)).collect()
}

#[test]
fn the_venue_and_year_are_those_that_are_printed_or_none() {
    for (imprint, venue, year) in [
        ("", "", ""),
        ("Funded from 2011 to 2015.", "", ""),
        ("SEA 2010, April 26-30, 2010, Port Ellen, UK.", "SEA 2010", "2010"),
        ("SEA '16, August 13 - 17, 2016, Oban, UK", "SEA '16", "2016"),
        ("SEA 2016, Port Ellen, Scotland", "SEA 2016", "2016"),
        ("Copying is permitted.\nCoastSys'13, Oct. 27-Nov. 1, 2013, Oban, UK.", "CoastSys'13", "2013"),
        ("This is a draft. The definitive version was\npublished in SEA'14, by its society.", "SEA'14", "2014"),
        (
            "Proceedings of the 7th Meeting on\nTides, pages 2001-2010, Oban, 2016.",
            "Proceedings of the 7th Meeting on Tides",
            "2016",
        ),
        ("31st Conference on Tides \\(COT 2017\\), Oban, UK.", "31st Conference on Tides (COT 2017)", "2017"),
        ("Received 2 May 2011; accepted 3 June 2012; published online 4 January 2013", "", "2013"),
        ("Copyright 2009 Harbour Press.", "", "2009"),
        ("Conference'17, July 2017, Washington, DC, USA\nCopyright 2016 ACM.", "", ""),
    ] {
        let found = paper(&small_print(imprint), "");
        assert_eq!([Field::Venue, Field::Date].map(|field| joined(&found, field)), [venue, year], "{imprint}");
    }
    for (header, venue) in [
        ("Journal of Tides 15 \\(2014\\) 1929-1958", "Journal of Tides"),
        ("Mar Geol \\(2014\\) 85:333-359", "Mar Geol"),
        ("412 TRANSACTIONS ON TIDES, VOL. 30, NO. 1, MAY 2014", "TRANSACTIONS ON TIDES"),
        ("Published as a conference paper at SEA 2014", "SEA 2014"),
    ] {
        let found = paper(&at(9, 72, 760, header), "");
        assert_eq!([Field::Venue, Field::Date].map(|field| joined(&found, field)), [venue, "2014"], "{header}");
    }
}

#[test]
fn a_doi_is_whole_across_a_line_s_end_and_a_template_s_is_none() {
    for (imprint, doi) in [
        ("See http://dx.doi.org/10.1234/2623330.\n2623732", "10.1234/2623330.2623732"),
        ("At https://doi.org/10.\n1234/tide.5 for all", "10.1234/tide.5"),
        ("DOI: 10.1234/tide.5.\n2019 was a wet year.", "10.1234/tide.5"),
        ("\\(doi:10.1234/s01\\(96\\)7\\).", "10.1234/s01(96)7"),
        ("https://doi.org/10.1145/nnnnnnn.nnnnnnn", ""),
    ] {
        assert_eq!(joined(&paper(&small_print(imprint), ""), Field::Doi), doi, "{imprint}");
    }
}

#[test]
fn authors_are_found_in_columns_and_in_lists_with_marks() {
    let column = |x: u32, y: u32, text: &str| {
        text.lines().zip(0..).map(|(line, row)| at(11, x, y - 13 * row, line)).collect::<String>()
    };
    let columns = [
        column(72, 690, "Ines Moreau\nHarbour University\nPort Ellen"),
        column(240, 690, "Tomas Berg\nNorth Islay"),
        column(400, 690, "Li Na\nli@example.org"),
        column(72, 620, "Ada Okafor\nDune Labs"),
    ];
    let mark = |text: &str| format!("/F 7 Tf 4 Ts ({text}) Tj /F 11 Tf 0 Ts");
    let marked = format!(
        "BT /F 11 Tf 72 690 Td (Ines Moreau\\206) Tj {} (, Tomas Berg) Tj {} (, Li Na) Tj {} (, Ada) Tj ET\n",
        mark("1,2"),
        mark("*"),
        mark("a")
    );
    for byline in [
        columns.concat(),
        column(72, 690, "Ines Moreau, Tomas Berg, Li Na, Ada Okafor\nNorth Islay"),
        (column(72, 690, "Ines Moreau")
            + &column(240, 690, "Tomas Berg")
            + &column(72, 677, "Li Na")
            + &column(240, 677, "Ada Okafor"))
            .replace("/F", "/B")
            + &at(11, 72, 664, "Harbour University"),
        marked + &at(11, 72, 677, "Okafor") + &at(9, 72, 660, "Port Ellen"),
        column(72, 690, "Ines Moreau, Member, IEEE, Tomas Berg, Li Na,\nand Ada Okafor, Senior Member, IEEE"),
        column(72, 690, "INES MOREAU and TOMAS BERG, Harbour University\nLI NA and ADA OKAFOR, Dune Labs, Port Ellen"),
    ] {
        assert_eq!(
            joined(&paper(&byline, ""), Field::Author),
            "Ines Moreau; Tomas Berg; Li Na; Ada Okafor",
            "{byline}"
        );
    }
}

#[test]
fn whoever_made_the_file_is_no_author() {
    for maker in ["imoreau", "Campus Print Desk"] {
        assert_eq!(joined(&paper("", &format!("/Author({maker})")), Field::Author), "");
    }
}

#[test]
fn a_title_has_no_mark_of_a_note() {
    let title = |end: &str| {
        let first = format!("BT /B 18 Tf 72 720 Td (Tides of the ) Tj {end} ET\n") + &lines(72, 500, &PROSE);
        about(first, String::new(), 6, "", "").title.unwrap()
    };
    for end in ["(Bay*) Tj", "(Bay) Tj /F 10 Tf 7 Ts (1) Tj 0 Ts", "(Bay) Tj /F 10 Tf 7 Ts ( \\206) Tj 0 Ts"] {
        assert_eq!(title(end), "Tides of the Bay", "{end}");
    }
    assert_eq!(title("(A*) Tj"), "Tides of the A*");
}
