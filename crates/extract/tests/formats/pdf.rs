//! PDF: layout, places, passwords, scans, and the pages that the window shows.

use kindred_extract::{page_picture, page_sizes, page_words};
use kindred_types::Code;
use kindred_types::part::Kind;

use crate::outcome::{read, read_with, save, with_ocr, with_password};
use crate::samples::{fixture, lines, pdf, pdf_with};

pub fn one_page(content: String) -> Vec<u8> {
    pdf("", &[("", content)])
}

pub fn stream(text: &str) -> String {
    format!("<</Length {}>>stream\n{text}\nendstream", text.len())
}

#[test]
fn a_lease_has_headings_whole_paragraphs_and_margins() {
    let lease = read("lease.pdf", fixture("lease.pdf")).only();
    assert_eq!(lease.title(), Some("Residential Lease Agreement"), "its metadata has only a file name");
    assert_eq!(
        lease.of_kind(Kind::Heading),
        ["Residential Lease Agreement", "Ending the Lease Early", "Repairs and Pets"]
    );
    assert_eq!(lease.of_kind(Kind::Margin)[2..4], ["14 Alder Row, Flat 2", "2"]);
    assert_eq!(lease.of_kind(Kind::Prose).len(), 9);
    let notice =
        lease.part_with("sixty days’ written notice. The notice must be sent by registered post, and takes effect");
    assert_eq!((notice.place.page, &notice.place.page_label), (Some(2), &None));
}

#[test]
fn columns_are_read_one_after_the_other_however_they_are_drawn() {
    let left = [
        "The heron stands in the shallow water",
        "and waits for a fish to come within the",
        "reach of its beak, which may take it",
        "the better part of a morning.",
    ];
    let right = [
        "The kingfisher sits on a branch above",
        "the stream and dives as soon as it has",
        "seen a shadow move, and is back on",
        "its perch within a second.",
    ];
    let by_columns = lines(72, 600, &left) + &lines(320, 600, &right);
    let row =
        |row: usize| lines(72, 600 - 12 * row as u32, &[left[row]]) + &lines(320, 600 - 12 * row as u32, &[right[row]]);
    for content in [by_columns, (0..4).map(row).collect()] {
        assert_eq!(read("a.pdf", one_page(content)).only().texts(), [left.join(" "), right.join(" ")]);
    }
}

#[test]
fn a_table_is_read_by_rows() {
    let rows = [["Variety", "Trees"], ["Russet", "12"], ["Comice", "7"], ["Bramley", "3"]];
    let row = |(cells, row): (&[&str; 2], u32)| {
        lines(72, 600 - 14 * row, &cells[..1]) + &lines(200, 600 - 14 * row, &cells[1..])
    };
    let table = read("a.pdf", one_page(rows.iter().zip(0..).map(row).collect())).only();
    assert_eq!(table.of_kind(Kind::Table), ["Variety\tTrees\nRusset\t12\nComice\t7\nBramley\t3"]);
}

#[test]
fn hyphens_at_line_ends_go_unless_the_word_has_one() {
    let prose = [
        "A well-known rule lets either party termi-",
        "nate the lease, and it is just as well-",
        "known in the courts of the Anglo-",
        "Saxon world.",
    ];
    let expected = "A well-known rule lets either party terminate the lease, and it is just as well-known in the courts of the Anglo-Saxon world.";
    assert_eq!(read("a.pdf", one_page(lines(72, 600, &prose))).only().texts(), [expected]);
}

#[test]
fn a_bold_line_is_a_heading_and_an_accent_joins_its_letter() {
    let content = "BT /B 10 Tf 72 620 Td (Opening hours) Tj ET BT /F 10 Tf 72 608 Td [(The caf\\264) 440 (e opens at nine.)] TJ ET";
    let page = read("a.pdf", one_page(content.into())).only();
    assert_eq!(
        (page.of_kind(Kind::Heading), page.of_kind(Kind::Prose)),
        (vec!["Opening hours"], vec!["The café opens at nine."])
    );
}

#[test]
fn arabic_and_hebrew_come_in_logical_order() {
    let expected = [
        "لا يجوز للمستأجر إنهاء العقد (رقم 2024) إلا بعد الإشعار عبر Kindred في البريد.",
        "השוכר רשאי לסיים את החוזה (בכתב) תוך 60 ימים.",
    ];
    assert_eq!(read("a.pdf", fixture("right-to-left.pdf")).only().texts(), expected);
}

#[test]
fn vertical_japanese_is_read_downwards_from_the_right() {
    let font = "/Resources<</Font<</V<</Type/Font/Subtype/Type0/BaseFont/Ryumin-Light/Encoding/UniJIS-UCS2-V\
        /DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/Ryumin-Light\
        /CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>>>>>";
    let column = |(text, x): (&str, u32)| {
        let codes: String = text.encode_utf16().map(|unit| format!("{unit:04x}")).collect();
        format!("BT /V 12 Tf {x} 600 Td <{codes}> Tj ET\n")
    };
    let content = [("雨が降ります", 272), ("風が吹いて夜", 286), ("山の上では朝", 300)].map(column).concat();
    assert_eq!(
        read("a.pdf", pdf("", &[(font, content)])).only().texts().concat(),
        "山の上では朝風が吹いて夜雨が降ります"
    );
}

#[test]
fn printed_page_labels_and_form_values_are_kept() {
    let field =
        ["<</FT/Tx/T(name)/V(Jonas Lindqvist)/Kids[9 0 R]>>", "<</Subtype/Widget/Parent 8 0 R/Rect[150 590 300 612]>>"];
    let pages = [("", lines(72, 600, &["Preface"])), ("/Annots[9 0 R]", lines(72, 600, &["Tenant:"]))];
    let catalogue = "/PageLabels<</Nums[0<</S/r>>1<</S/D/St 2>>]>>/AcroForm<</Fields[8 0 R]>>";
    let form = read("a.pdf", pdf_with(catalogue, &pages, &field)).only();
    assert_eq!(form.part_with("Preface").place.page_label.as_deref(), Some("i"));
    let place = &form.part_with("Jonas Lindqvist").place;
    assert_eq!((place.page, &place.page_label), (Some(2), &None));
}

#[test]
fn only_a_password_for_opening_is_asked_for() {
    let locked = fixture("locked.pdf");
    assert_eq!(read("a.pdf", &locked).refusal(), Code::Password);
    assert_eq!(read_with("a.pdf", &locked, &with_password("barley")).refusal(), Code::Password);
    read_with("a.pdf", &locked, &with_password("open sesame")).only().part_with("sixty days");
    read_with("a.pdf", fixture("restricted.pdf"), &with_password("barley")).only().part_with("Marta Okafor");
}

#[test]
fn a_partly_scanned_file_is_searched_and_names_its_scans() {
    let scan = || "q 528 0 0 158 0 20 cm /I Do Q ".to_string();
    let small = "/MediaBox[0 0 528 190]";
    let pages = [("", lines(72, 600, &["A typed cover."])), (small, scan() + &lines(400, 6, &["Exhibit 12"]))];
    let later = read("a.pdf", pdf("", &pages));
    assert_eq!(later.documents[0].texts(), ["A typed cover.", "Exhibit 12"]);
    assert_eq!(later.documents[0].codes(), [Code::NeedsOcr]);
    assert!(later.documents[0].problems[0].message.starts_with("Page 2 of 2 is a scan"));

    let now = read_with("a.pdf", pdf("", &pages), &with_ocr()).only();
    assert_eq!(now.part_with("sent by registered post").place.page, Some(2));
    assert_eq!(now.texts().concat().matches("Exhibit 12").count(), 1);

    assert_eq!(read("a.pdf", pdf("", &vec![(small, scan()); 5])).failure.unwrap().code, Code::NeedsOcr);
}

#[test]
fn garbled_text_counts_as_a_scan() {
    let garbled = lines(72, 600, &[r##"!"#$%&' *+!, -.#/ 0"$1 %2&3' !4*+ #"5$"##; 3]);
    assert_eq!(read("a.pdf", one_page(garbled)).refusal(), Code::NeedsOcr);
}

#[test]
fn a_page_s_words_are_those_that_were_read() {
    let file = save("lease.pdf", fixture("lease.pdf"));
    let lease = read("lease.pdf", fixture("lease.pdf")).only();
    let parts = lease.parts.iter().filter(|part| part.place.page == Some(2));
    let words: String = page_words(&file.path, 2, Vec::new()).unwrap().into_iter().map(|word| word.text).collect();
    assert_eq!(words, parts.map(|part| format!("{}\n", part.text)).collect::<String>());
    assert_eq!(page_words(&file.path, 4, Vec::new()).unwrap_err().code, Code::Unreadable);
}

#[test]
fn a_word_s_box_holds_its_ink_on_a_turned_and_cropped_page() {
    for degrees in [0, 90, 180, 270] {
        let entries = format!("/CropBox[50 400 350 600]/Rotate {degrees}");
        let file = save("a.pdf", pdf("", &[(&entries, lines(72, 560, &["Heron"]))]));
        let size = if degrees % 180 == 0 { (300.0, 200.0) } else { (200.0, 300.0) };
        assert_eq!(page_sizes(&file.path).unwrap(), [size]);

        let picture =
            image::load_from_memory(&page_picture(&file.path, 1, size.0 as u32).unwrap()).unwrap().into_luma8();
        assert_eq!(picture.dimensions(), (size.0 as u32, size.1 as u32));
        let [word] = &page_words(&file.path, 1, Vec::new()).unwrap()[..] else { panic!("not one word at {degrees}°") };
        assert!(word.width * word.height < 0.01, "{word:?}");
        let ink: Vec<_> = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] < 128).collect();
        assert!(!ink.is_empty());
        for (x, y, _) in ink {
            let (x, y) = ((x as f32 + 0.5) / size.0 - word.left, (y as f32 + 0.5) / size.1 - word.top);
            assert!((0.0..=word.width).contains(&x) && (0.0..=word.height).contains(&y), "{degrees}°: {word:?}");
        }
    }
}

#[test]
fn attached_files_are_members_and_may_be_pdfs() {
    let inner = String::from_utf8_lossy(&one_page(lines(72, 600, &["The cellar was rewired."]))).into_owned();
    let stream = |text: &str| format!("<</Type/EmbeddedFile/Length {}>>stream\n{text}\nendstream", text.len());
    let (hours, inner, program) = (stream("item,hours\nsockets,14"), stream(&inner), stream("MZ\0\0"));
    let file = |name: &str, stream: u32| format!("({name})<</Type/Filespec/F({name})/EF<</F {stream} 0 R>>>>");
    let names = [file("hours.csv", 6), file("report.pdf", 7), file("setup.exe", 8)].concat();
    let catalogue = format!("/Names<</EmbeddedFiles<</Names[{names}]>>>>");
    let pin = "/Annots[<</Subtype/FileAttachment/Rect[0 0 9 9]/FS<</F(note.txt)/EF<</F 9 0 R>>>>>><</Subtype/FileAttachment/Rect[0 0 9 9]>>]";
    let invoice = pdf_with(
        &catalogue,
        &[(pin, lines(72, 600, &["Invoice 88"]))],
        &[&hours, &inner, &program, &stream("Paid in May.")],
    );
    let [own, hours, report, program, note, lost] = &read("a.pdf", invoice).documents[..] else {
        panic!("not six documents")
    };
    assert_eq!((own.texts(), hours.texts()), (vec!["Invoice 88"], vec!["item\thours\nsockets\t14"]));
    assert_eq!((report.about.member.as_deref(), report.texts()), (Some("report.pdf"), vec!["The cellar was rewired."]));
    assert_eq!((program.codes(), lost.codes()), (vec![Code::Unsupported], vec![Code::Damaged]));
    assert_eq!((note.about.member.as_deref(), note.texts()), (Some("note.txt"), vec!["Paid in May."]));
}

#[test]
fn bookmarks_come_in_order_with_their_levels_and_a_circle_of_them_ends() {
    let bookmarks = |last: &str| {
        let entries = [
            "<</First 9 0 R>>",
            "<</Title(Tides)/Dest[4 0 R/Fit]/First 10 0 R/Next 11 0 R>>",
            "<</Title(Neap\rtides)/A<</S/GoTo/D[6 0 R/Fit]>>>>",
            &format!("<</Title(Online)/A<</S/URI/URI(https://example.org)>>{last}>>"),
        ];
        let file = crate::samples::pdf_with("/Outlines 8 0 R", &[("", String::new()), ("", String::new())], &entries);
        let found = kindred_extract::bookmarks(&save("a.pdf", file).path).unwrap();
        Vec::from_iter(found.into_iter().map(|each| format!("{} {} {}", each.level, each.title, each.page)))
    };
    assert_eq!(bookmarks(""), ["1 Tides 1", "2 Neap tides 2"]);
    assert_eq!(bookmarks("/Next 9 0 R"), bookmarks(""));
}

#[test]
fn an_xfa_form_gives_its_questions_and_answers_but_no_password() {
    let field = |name: &str, widget: &str, caption: &str| {
        format!(
            "<field name='{name}'><ui><{widget}/></ui><caption><value><text>{caption}</text></value></caption></field>"
        )
    };
    let fields =
        [field("job", "textEdit", "Trade:"), field("pin", "passwordEdit", "Code"), field("tool", "textEdit", "Tool")];
    let template = format!(
        "<template><subform><draw><value><text>Permit</text></value></draw>{}</subform></template>",
        fields.concat()
    );
    let data = "<xfa:datasets><xfa:data><form><job>cooper</job><pin>sesame</pin>\
                <row><tool>adze</tool></row><row><tool>croze</tool></row></form></xfa:data></xfa:datasets>";
    let streams = ["<xdp:xdp>", &template, data, "</xdp:xdp>"].map(stream);
    let form = |needs_rendering: bool| {
        let packets = "/XFA[(preamble)6 0 R(template)7 0 R(datasets)8 0 R(postamble)9 0 R]";
        let catalogue = format!("/NeedsRendering {needs_rendering}/AcroForm<</Fields[]{packets}>>");
        let file =
            pdf_with(&catalogue, &[("", lines(72, 600, &["The page."]))], &streams.each_ref().map(String::as_str));
        read("a.pdf", file).only()
    };
    assert_eq!(form(true).texts(), ["Permit", "Trade: cooper", "Tool: adze", "Tool: croze"]);
    assert_eq!(form(false).texts(), ["The page.", "Trade: cooper", "Tool: adze", "Tool: croze"]);
}

#[test]
fn scans_that_are_read_at_once_keep_their_pages() {
    let small = "/MediaBox[0 0 528 190]";
    let scan = |stamp: &str| (small, "q 528 0 0 158 0 30 cm /I Do Q ".to_string() + &lines(400, 8, &[stamp]));
    let file = pdf("", &[scan("Heron"), (small, lines(72, 100, &["Typed."])), scan("Osprey"), scan("Curlew")]);
    let at_once = read_with("a.pdf", &file, &kindred_extract::Options { ocr_pages_at_once: 2, ..with_ocr() }).only();
    let pages = at_once.pictures.iter().map(|picture| {
        let last = picture.recognition.sheets[0].last().unwrap();
        format!("{} {}", picture.page.unwrap(), last.text.trim())
    });
    assert_eq!(Vec::from_iter(pages), ["1 Heron", "3 Osprey", "4 Curlew"]);
}
