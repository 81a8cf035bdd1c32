//! PDF: fonts that do not say, or say wrongly, what their glyphs mean.

use kindred_extract::page_words;
use kindred_types::Code;

use crate::outcome::{read, read_with, save, with_ocr};
use crate::pdf::{one_page, stream};
use crate::samples::{lines, pdf_with};

const NOTICE: [&str; 4] = [
    "The tenant may end this lease with sixty days of written notice, which",
    "must be sent by registered post to the address on the back of this page.",
    "The deposit is returned within ten working days after the keys have",
    "been given back, less the cost of any damage beyond ordinary wear.",
];

/// `/F` is a sound font, and `/G` has these `entries`. It can name object 6, which maps each code as `map` says.
fn with_font(entries: &str, map: &str, content: String) -> Vec<u8> {
    let font = |name: &str, entries: &str| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}{entries}>>");
    let resources = format!("/Resources<</Font<</F{}/G 7 0 R>>>>", font("Times-Roman", ""));
    let map = format!("begincmap 1 begincodespacerange <00> <FF> endcodespacerange {map} endcmap");
    pdf_with("", &[(&resources, content)], &[&stream(&map), &font("Helvetica", entries)])
}

#[test]
fn a_ligature_that_only_its_name_explains_is_spelled_out() {
    let content = lines(72, 600, &[r"\214e best se\212ings come a\213er tuning."]).replace("/F", "/G");
    let widths = format!("/FirstChar 32/LastChar 140/Widths[{}]", "500 ".repeat(109));
    let file = with_font(&format!("/Encoding<</Differences[138/t_t/f_t.liga/T_h]>>{widths}"), "", content);
    assert_eq!(read("a.pdf", file).only().texts(), ["The best settings come after tuning."]);
}

#[test]
fn a_font_that_names_its_glyphs_by_number_is_read_without_ocr() {
    let text = "The tenant may end this lease in May.";
    let mut letters = Vec::from_iter(text.bytes());
    letters.sort_unstable();
    letters.dedup();
    let names = String::from_iter(letters.iter().map(|letter| format!("/G{letter:02X}")));
    let code = |letter: u8| format!("\\{:03o}", 3 + letters.binary_search(&letter).unwrap());
    let content = lines(72, 600, &[&String::from_iter(text.bytes().map(code))]).replace("/F", "/G");
    let entries = format!("/Encoding<</Differences[3{names}]>>/FirstChar 3/LastChar 30/Widths[{}]", "500 ".repeat(28));
    assert_eq!(read("a.pdf", with_font(&entries, "", content)).only().texts(), [text]);
}

#[test]
fn a_space_that_takes_no_room_parts_no_word_and_an_arrow_does() {
    let kerned = one_page("BT /F 10 Tf 72 600 Td [(See the NO ) 278 (TE below.)] TJ ET".into());
    assert_eq!(read("a.pdf", kerned).only().texts(), ["See the NOTE below."]);
    let font = "/BaseFont/Wingdings3/Encoding/WinAnsiEncoding/FirstChar 119/LastChar 119/Widths[800]/ToUnicode 6 0 R";
    let content = "BT /G 10 Tf 72 600 Td (w) Tj /F 10 Tf (starting here) Tj ET".into();
    read("a.pdf", with_font(font, "1 beginbfchar <77> <0077> endbfchar", content)).only().part_with(" starting here");
}

#[test]
fn an_italic_ff_is_whole_where_each_letter_is_drawn_on_its_own() {
    let mut x = 72.0;
    let mut content = String::new();
    for letter in "effect off the top of the".chars() {
        if letter != ' ' {
            content += &format!("BT /G 10 Tf {x} 600 Td ({letter}) Tj ET\n");
        }
        x += match letter {
            ' ' | 'f' => 2.5,
            't' => 2.78,
            'e' | 'c' => 4.44,
            _ => 5.0,
        };
    }
    let file = with_font("/BaseFont/Times-Italic", "", content);
    assert_eq!(read("a.pdf", file).only().texts(), ["effect off the top of the"]);
}

#[test]
fn ligatures_with_a_wrong_meaning_are_mended_by_ocr_and_searched_meanwhile() {
    let content = lines(72, 600, &[r"Please read the re\256ned notes of Mr McOrmond about the de\256ned area."]);
    let file = with_font("/ToUnicode 6 0 R", "1 beginbfchar <AE> <E000> endbfchar", content.replace("/F 10", "/G 12"));
    let later = read("a.pdf", &file).documents.remove(0);
    assert!(later.problems[0].message.starts_with("A font on page 1 gives wrong letters"), "{later:?}");
    later.part_with("Please read");

    let right = "Please read the refined notes of Mr McOrmond about the defined area.";
    let now = read_with("a.pdf", &file, &with_ocr()).only();
    assert_eq!(now.texts(), [right]);
    let pictures = now.pictures.into_iter().map(|picture| picture.recognition).collect();
    let shown = page_words(&save("a.pdf", file).path, 1, pictures).unwrap();
    assert_eq!(String::from_iter(shown.into_iter().map(|word| word.text)).trim_end(), right);
}

#[test]
fn a_stray_character_in_several_words_asks_for_ocr_and_names_in_code_do_not() {
    let codes = |text: &str| read("a.pdf", one_page(lines(72, 600, &[text]))).documents[0].codes();
    assert_eq!(codes("The installa3on of the hea3ng starts on Monday."), [Code::NeedsOcr]);
    assert_eq!(codes("Call getConfig or setContext with log_on and sound_on for the add-on and the follow-on."), []);
}

#[test]
fn a_font_whose_letters_are_all_shifted_is_read_by_ocr() {
    let shifted =
        |content: String| with_font("/ToUnicode 6 0 R", "1 beginbfrange <61> <7A> <0044> endbfrange", content);
    let garbled = lines(72, 400, &NOTICE).replace("/F", "/G");
    assert_eq!(read("a.pdf", shifted(garbled.clone())).refusal(), Code::NeedsOcr);

    let sound = ["A sound font sets these lines, and they are searched before OCR has run."; 4];
    let mixed = shifted(lines(72, 600, &sound) + &garbled);
    let later = read("a.pdf", &mixed).documents.remove(0);
    assert_eq!((later.texts().concat(), later.codes()), (sound.join(" "), vec![Code::NeedsOcr]));
    let now = read_with("a.pdf", &mixed, &with_ocr()).only();
    assert_eq!(now.texts()[0], sound.join(" "));
    assert!(now.texts()[1..].concat().contains("by registered post") && !now.texts()[1..].concat().contains("sound"));
}

#[test]
fn a_key_in_base64_and_a_gene_are_not_garbled() {
    let alphabet: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    let line = |row: usize| String::from_iter((0..60).map(|column| alphabet[(row * 7 + column * 13) % 62]));
    for text in [[0, 1, 2, 3].map(line), [0; 4].map(|_| "GGCCGCGGCAGCCGGTCCGC".repeat(3))] {
        let page = read("a.pdf", one_page(lines(72, 600, &text.each_ref().map(String::as_str)))).only();
        page.part_with(&text[0]);
    }
}
