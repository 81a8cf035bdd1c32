//! Bytes become the text that was meant, and characters without width do not cut a word.

use encoding_rs::{ISO_8859_2, ISO_8859_15, WINDOWS_1252};

use crate::outcome::read;

#[test]
fn a_windows_table_keeps_its_pound_sign() {
    let table = WINDOWS_1252.encode("Item,Amount\r\nBoiler service,£312.50\r\n").0;
    read("a.csv", table).only().part_with("£312.50");
}

#[test]
fn a_stray_byte_costs_only_itself() {
    let bytes = ["Grüße aus Köln, it".as_bytes(), b"\x92", "s déjà vu.".as_bytes()].concat();
    assert_eq!(read("a.txt", bytes).only().texts(), ["Grüße aus Köln, it\u{fffd}s déjà vu."]);
}

#[test]
fn a_page_or_xml_is_read_in_the_charset_that_it_declares_unless_it_was_saved_again() {
    for (encoding, text) in [(ISO_8859_15, "Le bœuf coûte 14 €."), (ISO_8859_2, "Śląsk")] {
        let label = encoding.name();
        for (name, head) in [
            ("a.html", format!("<meta charset={label}>")),
            ("a.html", format!(r#"<META http-equiv="Content-Type" content="text/html; CHARSET={label}">"#)),
            ("a.xml", format!("<?xml version='1.0' encoding = '{label}'?>")),
        ] {
            let source = format!("{head}<p>{text}</p>");
            assert_eq!(read(name, encoding.encode(&source).0).only().texts(), [text], "{head}");
            assert_eq!(read(name, &source).only().texts(), [text], "{head}");
        }
    }
}

#[test]
fn utf_8_is_known_however_late_its_first_letter_comes() {
    read("a.md", "plain words\n\n".repeat(40_000) + "17β-estradiol").only().part_with("17β-estradiol");
}

#[test]
fn characters_without_width_go_unless_they_shape_a_script() {
    for hidden in ['\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{2060}', '\u{feff}', '\u{ad}'] {
        assert_eq!(read("a.md", format!("It is counter{hidden}signed.")).only().texts(), ["It is countersigned."]);
    }
    let shaped = "می\u{200c}خواهم 👩\u{200d}🌾";
    assert_eq!(read("a.txt", shaped).only().texts(), [shaped]);
}
