//! Word-processor files, slides, workbooks and books. LibreOffice saved each fixture in several formats.

use kindred_extract::Facts;
use kindred_types::Code;
use kindred_types::part::Kind;

use crate::outcome::{read, read_with, with_password};
use crate::samples::{self, fixture};

#[test]
fn a_memo_has_its_notes_tables_and_boxes_but_no_deleted_text() {
    for name in ["memo.docx", "memo.doc", "memo.odt", "memo.rtf"] {
        let memo = read(name, fixture(name)).only();
        assert_eq!(memo.title(), Some("Mémo on the orchard"), "{name}");
        assert_eq!(memo.of_kind(Kind::Heading), ["Pruning"], "{name}");
        assert_eq!(memo.of_kind(Kind::Table), ["Variety\tTrees\nConference\t12"], "{name}");
        let mut prose = memo.of_kind(Kind::Prose);
        prose.sort();
        let expected = [
            "1. Sharpen the saw",
            "2. Burn the cuttings",
            "Ask the gardener first.",
            "Ladders are in the barn.",
            "Prune the pear trees in January.",
            "Quinces can wait until March.",
            "See the plan for the rows.",
            "https://example.org/hidden",
        ];
        assert_eq!(memo.part_with("Orchard Society").kind, Kind::Margin, "{name}");
        assert_eq!(prose, expected, "{name}");
    }
}

#[test]
fn slides_keep_their_numbers_and_notes() {
    for name in ["talk.pptx", "talk.odp"] {
        let talk = read(name, fixture(name)).only();
        let parts: Vec<_> = talk.parts.iter().map(|part| (part.place.page.unwrap(), part.text.as_str())).collect();
        let last = [(3, "Swarming"), (3, "Swarms leave in May"), (3, "Show the empty skep here")];
        assert_eq!(parts[..2], [(1, "Keeping Bees"), (1, "A first year with two hives")], "{name}");
        assert_eq!((&parts[2..], talk.title()), (&last[..], Some("Keeping Bees")), "{name}");
    }
    assert!(read("talk.ppt", samples::ppt()).only().texts().contains(&"Show the empty skep here"));
}

#[test]
fn a_broken_slide_costs_only_itself() {
    let mut entries = samples::entries(&fixture("talk.pptx"));
    entries.retain(|(name, _)| name != "ppt/slides/slide1.xml");
    let talk = read("talk.pptx", samples::repack(&entries));
    assert_eq!(talk.documents[0].part_with("Swarms").place.page, Some(3));
    assert_eq!(talk.failure.unwrap().code, Code::Damaged);
}

#[test]
fn sheets_keep_their_names_rows_and_dates() {
    for name in ["harvest.xlsx", "harvest.xls", "harvest.ods"] {
        let book = read(name, fixture(name)).only();
        assert_eq!(
            book.texts(),
            [
                "Apples",
                "Variety\tPicked\tTonnes\nRusset\t2024-9-30\t0.3\t(2024-09-30)",
                "Pears",
                "Comice\t\tlate frost"
            ],
            "{name}"
        );
        let place = &book.parts[3].place;
        assert_eq!((place.section.as_deref(), place.line), (Some("Pears"), Some(3)), "{name}");
    }
}

#[test]
fn a_book_follows_its_spine() {
    let book = read("tides.epub", samples::epub()).only();
    assert_eq!(book.texts(), ["Spring", "Sun and moon align.", "Neap", "The range is least."]);
    assert_eq!((book.title(), book.parts[3].place.section.as_deref()), (Some("Tides"), Some("Neap")));
}

#[test]
fn content_wins_over_a_wrong_extension() {
    let cases = [
        ("a.doc", fixture("memo.rtf"), "rtf", "Prune the pear trees"),
        ("a.doc", fixture("memo.docx"), "docx", "Prune the pear trees"),
        ("a.DOCX", fixture("memo.doc"), "doc", "Prune the pear trees"),
        ("a", fixture("memo.odt"), "odt", "Prune the pear trees"),
        ("a.doc", samples::HTML.into(), "html", "Then bake."),
        ("a.doc", b"Just a note.".into(), "text", "Just a note."),
        ("a.xls", samples::HTML.into(), "html", "Flour\t500 g"),
        ("a.xls", samples::CSV.into(), "csv", "name\tnote"),
        ("a.xls", fixture("harvest.xlsx"), "spreadsheet", "Russet"),
        ("2401.01234v2", fixture("lease.pdf"), "pdf", "sixty days"),
        ("a.txt", samples::HTML.into(), "text", "<h1>"),
    ];
    for (name, bytes, reader, phrase) in cases {
        let file = crate::outcome::save(name, &bytes);
        assert_eq!(kindred_extract::identify(&file.path, &Default::default()).unwrap().name, reader);
        read(name, bytes).only().part_with(phrase);
    }
}

#[test]
fn cells_read_as_they_are_shown_and_then_as_they_are() {
    let rows = [
        "Rate\t12.5%\t(0.125)",
        "Cost\t$1,200.00\t(1200)",
        "Account\t00123\t(123)",
        "Refund\t(45.50 €)\t(-45.5)",
        "Due\t30 September 2024\t(2024-09-30)",
        "Count\t7",
        "Shares\t50%\t50%\t(0.5; 0.5)",
    ];
    for name in ["offers.xlsx", "offers.xls", "offers.ods"] {
        assert_eq!(read(name, fixture(name)).only().of_kind(Kind::Table), [rows.join("\n")], "{name}");
    }
}

#[test]
fn an_encrypted_file_is_read_with_its_password() {
    let fixtures = [("locked.docx", "Quinces"), ("locked.doc", "Quinces"), ("locked.xls", "12.5%")];
    // msoffcrypto-tool encrypted the docx as today's Office does. This is the way of Office 2007.
    let standard = msoffice_crypto::encrypt_ooxml_standard(&fixture("offers.xlsx"), "open sesame").unwrap();
    for (name, bytes, text) in
        fixtures.map(|(name, text)| (name, fixture(name), text)).into_iter().chain([("a", standard, "12.5%")])
    {
        assert_eq!(read(name, &bytes).failure.unwrap().facts, Facts::Locked { tried: false }, "{name}");
        assert_eq!(
            read_with(name, &bytes, &with_password("barley")).failure.unwrap().facts,
            Facts::Locked { tried: true }
        );
        read_with(name, &bytes, &with_password("open sesame")).only().part_with(text);
    }
}

#[test]
fn a_workbook_under_excel_s_default_password_needs_none() {
    read("protected.xls", fixture("protected.xls")).only().part_with("12.5%");
}
