//! The formats that are stored as text.

use kindred_types::part::Kind::{Code, Data, Heading, Margin, Prose, Table};
use unicode_normalization::UnicodeNormalization;

use crate::outcome::read;
use crate::samples::{self, utf16};

#[test]
fn one_text_saved_many_ways_reads_alike() {
    let text = "Grüße aus Köln: the café’s “spécialité” costs €5.\nSecond line, déjà vu.";
    let marked = format!("\u{feff}{text}");
    let ways = [
        ("bom.txt", marked.clone().into_bytes()),
        ("little.txt", utf16(&marked)),
        ("big", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("ansi.TXT", encoding_rs::WINDOWS_1252.encode(text).0.into()),
        ("windows.txt", text.replace('\n', "\r\n").into()),
        ("mac.notes", text.replace('\n', "\r").nfd().collect::<String>().into()),
        ("README", text.into()),
        ("terminal.txt", text.replace("Köln", "\u{1b}[1;32mKöln\u{1b}[0m").into()),
    ];
    for (name, bytes) in ways {
        assert_eq!(read(name, bytes).only().texts(), [text], "{name}");
    }
}

#[test]
fn an_encoding_shows_however_late_its_first_letter_comes() {
    let text = "plain words\n\n".repeat(20_000) + "Съешь же ещё этих мягких французских булок";
    read("late.txt", encoding_rs::WINDOWS_1251.encode(&text).0).only().part_with("мягких французских");
}

#[test]
fn a_terminals_codes_are_left_out_of_a_log() {
    let log = read("b.log", "Build \x1b[32mok\x1b(B\x1b[m\n".repeat(50)).only();
    assert_eq!(Vec::from_iter(log.texts().join("\n").lines()), ["Build ok"; 50]);
}

#[test]
fn a_short_first_paragraph_is_the_title() {
    let note = read("a.txt", "\nDo herons\nmigrate?\n======\n\nSome do.\n<b>Most</b> stay.\n\n\nThe end.").only();
    assert_eq!(note.title(), Some("Do herons migrate?"));
    let parts: Vec<_> =
        note.parts.iter().map(|part| (part.kind, part.text.as_str(), part.place.line.unwrap())).collect();
    assert_eq!(
        parts,
        [(Heading, "Do herons migrate?", 2), (Prose, "Some do.\n<b>Most</b> stay.", 6), (Prose, "The end.", 10)]
    );

    for untitled in ["An only paragraph.\n\n".into(), "a\nb\nc\nd\n\nMore.".into(), "long ".repeat(70) + "\n\nMore."] {
        let note = read("a.txt", &untitled).only();
        assert_eq!((note.title(), note.parts[0].kind), (None, Prose), "{untitled}");
    }
}

#[test]
fn a_line_without_end_is_cut_between_words_and_loses_nothing() {
    let words = "pelican café ".repeat(30_000);
    let parts = read("words.txt", &words).only();
    assert_eq!(parts.texts().join(" "), words.trim_end());
    let unbroken = "語🐘".repeat(40_000);
    assert_eq!(read("unbroken.txt", &unbroken).only().texts().concat(), unbroken);
}

#[test]
fn markdown_loses_its_markup() {
    let note = read("a.md", samples::MARKDOWN).only();
    assert_eq!(note.title(), Some("Bread notes"));
    assert_eq!(note.of_kind(Heading), ["Starter"]);
    let prose = [
        "Feed it twice a day, see the chart and Flour.",
        "https://example.org/chart",
        "• rye\n• wheat, as Vec<Grain> or Box<Grain>",
        "Kept & shown",
    ];
    assert_eq!(note.of_kind(Prose), prose);
    assert_eq!(note.of_kind(Table), ["Hour\tStep\n8\tfeed"]);
    assert_eq!(note.of_kind(Code), ["  bake --hot"]);
    assert_eq!(note.part_with("Feed it").place.line, Some(6));
}

#[test]
fn html_is_read_as_it_is_shown() {
    let page = read("a.html", samples::HTML).only();
    assert_eq!(page.title(), Some("Sourdough"));
    let parts: Vec<_> = page.parts.iter().map(|part| (part.kind, part.text.as_str())).collect();
    let expected = [
        (Margin, "Home Shop"),
        (Heading, "Sourdough"),
        (Prose, "Feed the starter & wait."),
        (Prose, "Then bake."),
        (Prose, "3. Fold"),
        (Prose, "4. Rest"),
        (Table, "Flour\t500 g\nWater\t350 g"),
        (Code, "oven:\n  250"),
    ];
    assert_eq!(parts, expected);
}

#[test]
fn html_may_nest_deeper_than_a_stack() {
    assert_eq!(read("deep.html", "<span>".repeat(20_000) + "bottom").only().texts(), ["bottom"]);
}

#[test]
fn csv_is_read_with_any_delimiter() {
    let table = "name\tnote\nOkafor, Marta\tsays \"yes\" and more\nJonas\tnaïve café";
    let semicolons = "name;note\r\nOkafor, Marta;\"says \"\"yes\"\" and more\"\r\nJonas;naïve café\r\n";
    let ways = [
        samples::CSV.as_bytes().to_vec(),
        semicolons.into(),
        format!("sep=;\r\n{semicolons}").into(),
        utf16(&format!("\u{feff}{}", semicolons.replace(';', "\t"))),
    ];
    for bytes in ways {
        assert_eq!(read("a.csv", bytes).only().of_kind(Table), [table]);
    }
    assert_eq!(read("a.csv", "tea;1,50\ncake;2,75\n").only().texts(), ["tea\t1,50\ncake\t2,75"]);
}

#[test]
fn a_long_table_comes_in_parts_that_know_their_line() {
    let table = read("long.csv", (1..=9000).map(|row| format!("{row},some words\n")).collect::<String>()).only();
    assert!(table.parts.len() > 2);
    for part in &table.parts {
        assert!(part.text.starts_with(&format!("{}\t", part.place.line.unwrap())));
    }
}

#[test]
fn json_is_read_without_its_escapes() {
    let expected = r#"{"place": "café 🐘", "note": "one two", "path": "C:\new"}"#;
    assert_eq!(read("a.json", samples::JSON).only().of_kind(Data), [expected]);
}

#[test]
fn xml_gives_its_text() {
    assert_eq!(read("a.xml", samples::XML).only().texts(), ["Pears Ripe and sweet €2"]);
}

#[test]
fn a_notebook_gives_cells_and_output_but_no_pictures() {
    let notebook = read("a.ipynb", samples::NOTEBOOK).only();
    assert_eq!(notebook.texts(), ["Rainfall", "It rains most in May.", "plot(rain)", "wet", "<Figure>"]);
    assert_eq!(notebook.part_with("plot").place.section.as_deref(), Some("Cell 2"));
}

#[test]
fn code_comes_in_its_top_level_blocks() {
    let code = read("a.py", "def one():\n    pass\n\n    return 1\n\ndef two(): pass\n").only();
    assert_eq!(code.of_kind(Code), ["def one():\n    pass\n\n    return 1", "def two(): pass"]);
    assert_eq!(code.parts[1].place.line, Some(6));
}

#[test]
fn latex_gives_prose_and_headings() {
    let paper = read("a.tex", samples::LATEX).only();
    assert_eq!(
        paper.texts(),
        ["On Tides", "Café & Straße", "The moon pulls with 50% of F_{m} , twice a day.", "tide % kept"]
    );
    assert_eq!((paper.title(), paper.part_with("moon").place.line), (Some("On Tides"), Some(6)));
}

#[test]
fn subtitles_give_speech_with_its_time() {
    let vtt = "WEBVTT\n\nNOTE not said\n\n00:01:02.500 --> 00:01:04.000 align:start\nThe ferry leaves\n\n\
        00:01:04.100 --> 00:01:06.000\nThe ferry leaves\nat <c>nine.</c>\n";
    let ass = "[Events]\nDialogue: 0,00:01:02.50,0:01:06.00,Default,,0,0,0,,{\\i1}The ferry leaves\\Nat nine.\n";
    for (name, text) in [("a.srt", samples::SRT), ("a.vtt", vtt), ("a.ass", ass)] {
        let film = read(name, text).only();
        assert_eq!(film.texts(), ["The ferry leaves at nine."], "{name}");
        assert_eq!(film.parts[0].place.section.as_deref(), Some("00:01:02"));
    }
}

#[test]
fn the_addresses_of_links_follow_their_paragraph() {
    let note =
        "See [this][plan], [[Wood|that]], [above](#top) and <https://a.example>.\n\n[plan]: https://b.example/shelf";
    assert_eq!(
        read("a.md", note).only().texts(),
        ["See this, that, above and https://a.example.", "https://b.example/shelf", "→ Wood"]
    );
}

#[test]
fn so_do_those_of_links_in_html() {
    let note = "<p><a href='https://a.example'>One</a></p>\n\nAnd <a href=\"https://b.example\">two</a>.";
    assert_eq!(read("a.md", note).only().texts(), ["One", "https://a.example", "And two.", "https://b.example"]);
}

#[test]
fn a_property_of_a_card_may_name_its_own_charset() {
    let card = b"FN;CHARSET=ISO-8859-7:\xc6\xf9\xde\r\nORG;ENCODING=b:Q2Fmw6k=\r\nNOTE;CHARSET=KOI8-R:\xc4\xc1";
    assert_eq!(read("a.vcf", card).only().texts(), ["FN:Ζωή\nORG:Café\nNOTE:да"]);
}

#[test]
fn bibtex_reads_as_it_is_printed() {
    let entry = r#"@book{key,
        author = {M{\"u}ller and Garc\'\i a and Mart{\'{\i}}n and {\c C}elik and \L{}ukasz and Dvo\v{r}\'ak and Stra{\ss}e},
        title = {{B}ayes \& \emph{Co}: 5% or 6\%},
        url = {https://example.org/~a_b%20c}"#;
    let lines = [
        "@book key,",
        "author = Müller and García and Martín and Çelik and Łukasz and Dvořák and Straße,",
        "title = Bayes & Co: 5% or 6%,",
        "url = https://example.org/~a_b%20c",
    ];
    let text = read("a.bib", entry).only().texts().concat();
    assert_eq!(text.lines().map(str::trim).collect::<Vec<_>>(), lines);
}

#[test]
fn cards_and_events_lose_their_folds_encodings_and_photos() {
    let cards = read("a.vcf", samples::VCF).only();
    assert_eq!(
        cards.texts(),
        ["BEGIN:VCARD\nFN:Иван Петров\nNOTE:Café, 9h\nBack door\nEND:VCARD", "BEGIN:VCARD\nEND:VCARD"]
    );
    assert_eq!(cards.parts[1].place.line, Some(9));

    let event = "SUMMARY:Tromsø harbour\r\nATTENDEE;CN=Ines:mailto:ines@example.org";
    let folded_utf16 = [&[0xff, 0xfe][..], &samples::utf16(&event.replace("har", "har\r\n\t"))].concat();
    for bytes in [[&event.as_bytes()[..14], b"\r\n ", &event.as_bytes()[14..]].concat(), folded_utf16] {
        assert_eq!(read("a.ics", bytes).only().texts(), [event.replace('\r', "")]);
    }
}

#[test]
fn latex_keeps_the_arguments_of_a_command_apart() {
    let cv = r"\newcommand{\firm}{Harbourside}\name{Nora}{Pell}\moderncvstyle{classic}
        \begin{document}
        \cventry{2019--2023}{Archivist}{\firm{} Museum}{}{{N}{A}TO\hfill\pounds5}

        \begin{theorem}[Bayes]See \href{https://a.example/x\_y}{this}.\end{theorem}
        \begin{figure}[htbp]\multicolumn{2}{c}{Total}\end{figure}
        \end{document}";
    let texts = [
        "Nora Pell",
        "2019–2023 Archivist Harbourside Museum NATO £5",
        "Bayes See this.",
        "https://a.example/x_y",
        "Total",
    ];
    assert_eq!(read("a.tex", cv).only().texts(), texts);
}

#[test]
fn a_notebook_gives_the_form_of_an_output_that_is_shown() {
    let notebook = r#"{"cells": [{"cell_type": "code", "source": "", "outputs": [
        {"data": {"text/markdown": ["**Lapwings** fell."], "text/plain": "<Markdown object>"}},
        {"data": {"text/html": "<table><tr><td>Heron<td>4</table>", "text/plain": "<HTML object>"}},
        {"data": {"text/html": "<script>plot()</script>", "text/plain": "Figure"}},
        {"data": {"text/latex": "$x^2$", "text/plain": "<Latex object>"}}]}]}"#;
    assert_eq!(read("a.ipynb", notebook).only().texts(), ["Lapwings fell.", "Heron\t4", "Figure", "$x^2$"]);
}

#[test]
fn a_page_that_never_closes_its_divs_keeps_its_text_and_its_shape() {
    let page = "<div>Tide.".repeat(2000) + "<h2>Birds</h2><script>x</script><table><tr><td>Heron<td>4</table>";
    let page = read("a.html", page).only();
    assert_eq!(page.of_kind(Prose), ["Tide."; 2000]);
    assert_eq!(page.of_kind(Heading), ["Birds"]);
    assert_eq!(page.of_kind(Table), ["Heron\t4"]);
}
