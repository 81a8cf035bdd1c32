//! Writes quotes as a file for other programs.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::citation::{Reference, bibtex, csl_json, ris};
use crate::types::{ExportFormat, Quote};
use crate::{Code, Error, Result};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

pub fn export(cited: &[(Quote, Reference)], format: ExportFormat) -> Result<Vec<u8>> {
    let unwritable = |cause: &dyn std::fmt::Display| Error::new(Code::Io, format!("The export failed: {cause}."));
    let (quotes, references) = (cited.iter().map(|(quote, _)| quote), cited.iter().map(|(_, reference)| reference));
    match format {
        ExportFormat::Markdown => Ok(Vec::from_iter(quotes.map(markdown)).join("\n").into_bytes()),
        ExportFormat::Csv => csv(quotes).map_err(|cause| unwritable(&cause)),
        ExportFormat::Docx => docx(quotes).map_err(|cause| unwritable(&cause)),
        ExportFormat::Bibtex => Ok(bibtex(references).into_bytes()),
        ExportFormat::Ris => Ok(ris(references).into_bytes()),
        ExportFormat::CslJson => Ok(csl_json(references).into_bytes()),
    }
}

fn markdown(quote: &Quote) -> String {
    let lines = |text: &str, start: &str| {
        String::from_iter(text.lines().map(|line| format!("{start}{}\n", markdown_text(line.trim_start()))))
    };
    let note = quote.note.as_ref().map(|note| format!("\n{}", lines(note, ""))).unwrap_or_default();
    format!(
        "{}\n— {} ({})\n{note}",
        lines(&quote.text, "> "),
        markdown_text(&quote.citation),
        markdown_text(&quote.path)
    )
}

fn csv<'a>(quotes: impl Iterator<Item = &'a Quote>) -> csv::Result<Vec<u8>> {
    // Without the byte-order mark, Excel guesses another encoding.
    let mut table = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    let row = |quote: &'a Quote| {
        let [place, note] = [&quote.place, &quote.note].map(|text| text.as_deref().unwrap_or_default());
        [&*quote.title, place, &quote.text, &quote.path, &quote.citation, note]
    };
    for row in [["Title", "Place", "Text", "Path", "Citation", "Note"]].into_iter().chain(quotes.map(row)) {
        table.write_record(row.map(spreadsheet_text))?;
    }
    Ok(table.into_inner().map_err(|cause| cause.into_error())?)
}

fn docx<'a>(quotes: impl Iterator<Item = &'a Quote>) -> zip::result::ZipResult<Vec<u8>> {
    let paragraph = |text: &str, properties: &str| {
        // XML 1.0 cannot hold these, and Word refuses a file that does.
        let text =
            text.replace(|letter| matches!(letter, '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}'), "");
        let run = |line: &str| format!(r#"<w:t xml:space="preserve">{}</w:t>"#, escape(line));
        let lines = text.lines().map(|line| Vec::from_iter(line.split('\t').map(run)).join("<w:tab/>"));
        format!("<w:p><w:pPr>{properties}</w:pPr><w:r>{}</w:r></w:p>", Vec::from_iter(lines).join("<w:br/>"))
    };
    let block = |quote: &Quote| {
        let note = quote.note.as_ref().map(|note| paragraph(note, r#"<w:spacing w:after="360"/>"#));
        paragraph(
            &format!("“{}”", quote.text),
            r#"<w:keepNext/><w:spacing w:after="80"/><w:ind w:left="567" w:right="567"/>"#,
        ) + &paragraph(&format!("— {}", quote.citation), r#"<w:spacing w:after="240"/><w:ind w:left="567"/>"#)
            + &note.unwrap_or_default()
    };
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>"#
    );
    let relationships = format!(
        r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="{SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>"#
    );
    let body = String::from_iter(quotes.map(block));
    let document =
        format!(r#"<w:document xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>"#);

    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [("[Content_Types].xml", types), ("_rels/.rels", relationships), ("word/document.xml", document)]
    {
        package.start_file(name, SimpleFileOptions::default())?;
        write!(package, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#)?;
    }
    Ok(package.finish()?.into_inner())
}

/// Escapes what Markdown would take for markup, a link or HTML.
fn markdown_text(text: &str) -> String {
    let escape = |(at, letter): (usize, char)| {
        let opens_list = at == 0 && "-+=".contains(letter)
            || ".)".contains(letter) && at > 0 && text[..at].bytes().all(|byte| byte.is_ascii_digit());
        match letter {
            '\n' | '\r' => " ".to_owned(),
            _ if opens_list || "\\`*_[]<>#&|~$".contains(letter) => format!("\\{letter}"),
            _ => letter.to_string(),
        }
    };
    text.char_indices().map(escape).collect()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported(format: ExportFormat) -> String {
        let text = "=SUM(A1), \"so\"\n1. <img src=x> [link](y)".to_owned();
        let quote = Quote {
            id: 1,
            text,
            title: "@home *draft*".into(),
            path: "/notes/a_b.md".into(),
            place: Some("p. iv".into()),
            collection: 1,
            member: None,
            note: Some("# mine".into()),
            citation: "@home *draft*, p. iv".into(),
        };
        String::from_utf8(export(&[(quote, Reference::default())], format).unwrap()).unwrap()
    }

    #[test]
    fn cells_stay_text_in_a_spreadsheet() {
        let rows = "\u{FEFF}Title,Place,Text,Path,Citation,Note\n'@home *draft*,p. iv,\"'=SUM(A1), \"\"so\"\"\n1. <img src=x> [link](y)\",/notes/a_b.md,\"'@home *draft*, p. iv\",# mine\n";
        assert_eq!(exported(ExportFormat::Csv), rows);
    }

    #[test]
    fn text_stays_text_in_markdown() {
        let page = "> \\=SUM(A1), \"so\"\n> 1\\. \\<img src=x\\> \\[link\\](y)\n\n— @home \\*draft\\*, p. iv (/notes/a\\_b.md)\n\n\\# mine\n";
        assert_eq!(exported(ExportFormat::Markdown), page);
    }
}
