//! PDF: what typesetting does to words, sentences and tables is undone.

use kindred_types::part::Kind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::outcome::read;
use crate::pdf::one_page;
use crate::samples::{lines, pdf};

fn texts(content: String) -> Vec<String> {
    read("a.pdf", one_page(content)).only().parts.into_iter().map(|part| part.text).collect()
}

/// Each part of the pages, with its page.
fn paged(pages: &[String]) -> Vec<(u32, Kind, String)> {
    let pages: Vec<_> = pages.iter().map(|content| ("", content.clone())).collect();
    let parts = read("a.pdf", pdf("", &pages)).only().parts;
    parts.into_iter().map(|part| (part.place.page.unwrap(), part.kind, part.text)).collect()
}

fn sized(size: u32, x: u32, y: u32, text: &str) -> String {
    format!("BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n")
}

#[test]
fn a_word_s_own_hyphen_stays_at_a_line_s_end() {
    for (end, start, expected) in [
        ("self-", "employed", "self-employed"),
        ("self-", "ish", "selfish"),
        ("family-", "owned", "family-owned"),
        ("rendez-", "vous", "rendez-vous"),
        ("guarda-", "-chuva", "guarda-chuva"),
        ("Ein-", "und Ausgang", "Ein- und Ausgang"),
        ("Wasser-", "leitung, Wasser und Leitung", "Wasserleitung, Wasser und Leitung"),
        ("state-of-", "the-art, one of the best", "state-of-the-art, one of the best"),
        ("arc-en-", "ciel", "arc-en-ciel"),
        ("19-", "2", "19-2"),
    ] {
        let opening = "The first line is long enough to wrap at its word";
        let content = lines(72, 600, &[&format!("{opening} {end}"), start]);
        assert_eq!(texts(content), [format!("{opening} {expected}")]);
    }
}

#[test]
fn an_earlier_page_shows_that_a_hyphen_belongs() {
    let second = lines(72, 600, &["Nobody had asked the owners of the barn about their know-", "how."]);
    assert!(paged(&[lines(72, 600, &["They sell know-how."]), second])[1].2.ends_with("their know-how."));
}

#[test]
fn a_sentence_over_a_page_break_goes_to_the_page_with_most_of_it() {
    let margins = |page: &str| lines(72, 760, &["Minutes of the council"]) + &lines(300, 40, &[page]);
    let note = sized(7, 72, 80, "1 The mill has stood empty since the flood.");
    let last = [
        "The bids were heard. After a long evening the council voted by five",
        "to two that the old mill on the river should be saved from demo-",
    ];
    let parts = paged(&[
        lines(72, 130, &last) + &note + &margins("1"),
        margins("2") + &lines(72, 700, &["lition. The meeting closed at ten, and all went home in the rain. Only"]),
        margins("3") + &lines(72, 700, &["Mrs Okafor stayed behind to lock the hall."]),
    ]);
    let prose: Vec<_> =
        parts.iter().filter(|part| part.1 == Kind::Prose).map(|part| (part.0, part.2.as_str())).collect();
    let first = format!("{} {}lition.", last[0], last[1].trim_end_matches('-'));
    let expected = [
        (1, first.as_str()),
        (1, "1 The mill has stood empty since the flood."),
        (2, "The meeting closed at ten, and all went home in the rain."),
        (3, "Only Mrs Okafor stayed behind to lock the hall."),
    ];
    assert_eq!(prose, expected);
}

#[test]
fn a_word_is_whole_across_a_footer_and_a_header_that_do_not_repeat() {
    let last = ["Nach langer Beratung erteilte der Rat der alten", "Mühle am Fluss nun doch die Abrissgeneh-"]
        .map(|line| line.replace('ü', r"\374"));
    let parts = paged(&[
        lines(72, 130, &[&last[0], &last[1]]) + &lines(72, 40, &["Gedruckt am 3 Mai im Rathaus der Stadt"]),
        lines(72, 760, &["Protokoll der Sitzung des Rates vom Mai"]) + &lines(72, 700, &["migung."]),
    ]);
    assert_eq!(
        parts[0].2,
        "Nach langer Beratung erteilte der Rat der alten Mühle am Fluss nun doch die Abrissgenehmigung."
    );
}

#[test]
fn a_page_that_ends_its_text_keeps_it() {
    let list = ["Bring boots, a map and a warm coat for the evenings by the lake", "and a torch"];
    let next = "The bus leaves from the market at nine in the morning.";
    let parts = paged(&[lines(72, 130, &list), lines(72, 700, &[next])]);
    assert_eq!(parts, [(1, Kind::Prose, list.join(" ")), (2, Kind::Prose, next.into())]);
}

#[test]
fn a_paragraph_goes_on_past_the_note_under_its_column() {
    let left = ["The heron stands in the shallow water", "and waits for a fish to come within the"];
    let right = ["reach of its beak, which may take it", "the better part of a morning."];
    let content = lines(72, 130, &left) + &sized(7, 72, 105, "Seen in May.") + &lines(320, 600, &right);
    assert_eq!(texts(content), [[left, right].concat().join(" "), "Seen in May.".into()]);
}

#[test]
fn letter_spaced_words_are_closed_up() {
    let shown = |operators: &str| texts(format!("BT /F 18 Tf 72 600 Td {operators} ET"));
    let apart =
        |text: &str, by: u32| format!("[{}] TJ", text.chars().map(|c| format!("({c}) -{by} ")).collect::<String>());
    for by in [200, 400, 900] {
        assert_eq!(shown(&apart("ANNUAL REPORT 2024", by)), ["ANNUAL REPORT 2024"], "by {by}");
        assert_eq!(shown(&apart("Orla Fenwicke", by)), ["Orla Fenwicke"], "by {by}");
    }
    assert_eq!(shown("12 Tc (WORK AND SCHOOL) Tj"), ["WORK AND SCHOOL"]);
    assert_eq!(shown("(Ein  U r t e i l  im  N a m e n) Tj"), ["Ein Urteil im Namen"]);
    for kept in ["Plans A B C D", "of M x N x K cells", "by J. R. R. T. Smith", "il y a un an", "if x = y + z w"] {
        assert_eq!(shown(&format!("({kept}) Tj")), [kept]);
    }
}

#[test]
fn line_numbers_are_left_out_wherever_they_stand() {
    let prose = [
        "Margins that had been sown with red",
        "clover drew more queens than those",
        "that were left to grass, and the gap",
    ]
    .repeat(4);
    for (x, step, with_each_line) in [(50, 1, true), (50, 1, false), (260, 1, true), (50, 5, true), (260, 5, false)] {
        let (mut content, mut numbers) = (String::new(), String::new());
        for (line, row) in prose.iter().zip(1..) {
            let number = if row % step == 0 { sized(8, x, 600 - 20 * row, &row.to_string()) } else { String::new() };
            let line = lines(72, 600 - 20 * row, &[line]);
            content += &match (with_each_line, x < 72) {
                (true, true) => number + &line,
                (true, false) => line + &number,
                (false, _) => {
                    numbers += &number;
                    line
                }
            };
        }
        assert_eq!(texts(numbers + &content), [prose.join(" ")], "at {x}, by {step}");
    }
}

#[test]
fn the_numbers_of_a_list_stay() {
    let items =
        ["Unplug the machine from the wall", "Take the lid off the water tank", "Rinse the tank", "Put it back"];
    let item = |(item, row): (&&str, u32)| {
        lines(60, 600 - 14 * row, &[&row.to_string()]) + &lines(76, 600 - 14 * row, &[item])
    };
    let text = texts(items.iter().zip(1..).map(item).collect()).join(" ");
    assert!(text.contains("1 Unplug") && text.contains("4 Put"), "{text}");
}

#[test]
fn a_cell_that_wraps_is_whole_however_the_table_is_drawn() {
    let rows: [[&[&str]; 3]; 4] = [
        [&["Leistung"], &["Ort"], &["Betrag"]],
        [&["Wartung der", "Gastherme"], &["Keller"], &["140,00"]],
        [&["Neue Dich-", "tungen und", "Griffe"], &["Fenster im", "Bad"], &["36,50"]],
        [&["Anfahrt"], &["Haus"], &["45,00"]],
    ];
    let expected = "Leistung\tOrt\tBetrag\nWartung der Gastherme\tKeller\t140,00\n\
        Neue Dichtungen und Griffe\tFenster im Bad\t36,50\nAnfahrt\tHaus\t45,00";
    for (by_cells, padding) in [(false, 6), (false, 0), (true, 6), (true, 0)] {
        let (mut drawn, mut top) = (Vec::new(), 600);
        for (row, cells) in rows.iter().enumerate() {
            for (cell, column) in cells.iter().zip(0..) {
                for (text, line) in cell.iter().zip(0..) {
                    let order = if by_cells { (row, column, line) } else { (row, line, column) };
                    drawn.push((order, lines(72 + 140 * column, top - 12 * line, &[text])));
                }
            }
            top -= 12 * cells[0].len() as u32 + padding;
        }
        drawn.sort();
        let below = "Der Betrag ist in zwei Wochen auf unser Konto bei der Sparkasse zu zahlen.";
        let content = drawn.into_iter().map(|(_, line)| line).collect::<String>() + &lines(72, top - 8, &[below]);
        assert_eq!(texts(content), [expected, below], "by cells: {by_cells}, padding {padding}");
    }
}

#[test]
fn accounts_are_one_table_under_their_header() {
    let row = |y: u32, cells: &[(u32, &str)]| cells.iter().map(|(x, text)| lines(*x, y, &[text])).collect::<String>();
    let content = [
        row(612, &[(310, "Years to March")]),
        row(600, &[(305, "2023"), (365, "2024")]),
        row(586, &[(72, "Sales:")]),
        row(572, &[(80, "Apples"), (280, "$"), (300, "1,200"), (330, "$"), (360, "1,350")]),
        row(558, &[(72, "Costs, without those of the")]),
        row(546, &[(80, "new barn"), (303, r"\(400\)"), (363, r"\(410\)")]),
    ];
    let table = "\tYears to March\n\t2023\t2024\nSales:\nApples\t$ 1,200\t$ 1,350\nCosts, without those of the new barn\t(400)\t(410)";
    assert_eq!(paged(&[content.concat()]), [(1, Kind::Table, table.into())]);
}

#[test]
fn a_raised_mark_is_no_part_of_its_word() {
    for (base, mark, expected) in [
        ("Quellmont", "12", "Quellmont¹²"),
        ("Okafor", "a,b", "Okafor a,b"),
        ("Li", "1", "Li¹"),
        ("Li", "a", "Li a"),
        ("dataset", "12,15", "dataset¹²,¹⁵"),
        ("10", "6", "10⁶"),
        ("km", "2", "km2"),
        ("21", "st", "21st"),
        ("XIX", "e", "XIXe"),
    ] {
        assert_eq!(
            texts(format!("BT /F 10 Tf 72 600 Td (See {base}) Tj /F 6 Tf 4 Ts ({mark}) Tj ET")),
            [format!("See {expected}")]
        );
    }
}

#[test]
fn a_listing_keeps_its_lines_and_typewritten_prose_does_not() {
    let typed = |text: &[&str]| paged(&[lines(72, 600, text).replace("/F", "/M")]);
    let code = ["model = dict(depth=50)", "train(model)"];
    assert_eq!(typed(&code), [(1, Kind::Code, code.join("\n"))]);
    let prose = ["The witness said that she had not", "seen the car before that night."];
    assert_eq!(typed(&prose), [(1, Kind::Prose, prose.join(" "))]);
}

#[test]
fn margins_are_found_under_a_stamp_and_under_a_short_page_s_text() {
    let page = |number: u32| {
        let header = lines(72, 770, &["Case 21-1319, filed in May"]) + &lines(72, 660, &["Opinion of the Court"]);
        let text = format!("The court has heard witness {number}, and finds as follows.");
        header + &lines(72, 600, &[&text]) + &lines(300, 500 - 40 * number, &[&(number + 10).to_string()])
    };
    let parts = paged(&[page(1), page(2), page(3)]);
    let margins: Vec<_> =
        parts.iter().filter(|part| (part.0, part.1) == (2, Kind::Margin)).map(|part| &part.2).collect();
    assert_eq!(margins, ["Case 21-1319, filed in May", "Opinion of the Court", "12"]);
}

#[test]
fn ordinary_text_is_no_heading_on_a_page_of_small_print() {
    let ordinary = lines(72, 600, &["The machine is cleaned each evening with the tablets that come with it."; 6]);
    let small =
        lines(72, 600, &["Call the service"]) + &sized(7, 72, 560, "Its number is on the sticker behind the tank.");
    assert!(paged(&[ordinary, small]).iter().all(|part| part.1 == Kind::Prose));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]
    #[test]
    fn no_layout_loses_or_repeats_a_letter(
        pages in prop::collection::vec(prop::collection::vec(
            (0..3_u32, 0..3_u32, 8..13_u32, "[A-Za-z][a-z]{0,5}( [a-z]{1,5}){0,4}[-.:]?|[0-9]{1,2}"),
            1..30,
        ), 1..4),
    ) {
        let page = |pieces: &Vec<(u32, u32, u32, String)>| {
            let (mut content, mut taken, mut row) = (sized(10, 72, 720, "Page"), std::collections::HashSet::new(), 0);
            for (column, down, size, text) in pieces {
                row += down;
                while !taken.insert((*column, row)) {
                    row += 1;
                }
                content += &sized(*size, 20 + 190 * column, 700 - 11 * row, text);
            }
            content
        };
        let letters = |text: String| {
            let mut letters: Vec<char> = text.chars().filter(char::is_ascii_alphabetic).collect();
            letters.sort_unstable();
            letters
        };
        let drawn = pages.iter().flatten().map(|piece| piece.3.as_str()).collect::<String>() + &"Page".repeat(pages.len());
        let read = paged(&pages.iter().map(page).collect::<Vec<_>>()).into_iter().map(|part| part.2).collect();
        prop_assert_eq!(letters(read), letters(drawn));
    }
}

#[test]
fn a_drop_cap_joins_its_word_whether_it_is_drawn_first_or_last() {
    let below =
        ["hall last week to compare their losses over the winter, and", "most had done better than they had feared."];
    for (capital, x, first, expected) in [
        ("B", 100, "eekeepers from all three parishes met in the old village", "Beekeepers from"),
        ("A", 100, "fter a long silence the three parishes met in the village", "After a"),
        ("A", 103, "dozen beekeepers of three parishes met in the village", "A dozen"),
        ("A", 100, "week ago the beekeepers of the parish met in the village", "A week"),
    ] {
        let capital = sized(40, 72, 576, capital);
        let prose = lines(x, 600, &[first]) + &lines(100, 588, &below);
        for content in [format!("{capital}{prose}"), format!("{prose}{capital}")] {
            let found = texts(content);
            assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
        }
    }
    let glossary = sized(40, 72, 576, "B")
        + &lines(100, 600, &["Barnacle, a crustacean on rocks", "Bay, a wide inlet of the sea"]);
    assert!(!texts(glossary).join(" ").contains("BBarnacle"));
}
