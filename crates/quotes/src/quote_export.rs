//! Writes quotes as a file for other programs.

use docx_rs::{Docx, LineSpacing, Paragraph, Run};
use kindred_types::{Code, Error, ExportFormat, Quote, Result};

use crate::citation::{Reference, bibtex, csl_json, ris};
use crate::docx;

/// A quote's indent of a centimetre, and the space after it, in twentieths of a point.
const INDENT: i32 = 567;
const GAP: u32 = 320;
/// The space between the paragraphs of one quote.
const SMALL_GAP: u32 = 80;
/// The heading's font size, in half points.
const HEADING_SIZE: usize = 32;

pub fn export(heading: Option<&str>, cited: &[(Quote, Reference)], format: ExportFormat) -> Result<Vec<u8>> {
    let unwritable = |cause: &dyn std::fmt::Display| Error::new(Code::Io, format!("The export failed: {cause}."));
    let quotes = cited.iter().map(|(quote, _)| quote);
    let references = cited.iter().map(|(_, reference)| reference);
    match format {
        ExportFormat::Markdown => {
            let heading = heading.map(|heading| format!("# {}\n", markdown_text(heading)));
            Ok(Vec::from_iter(heading.into_iter().chain(quotes.map(markdown))).join("\n").into_bytes())
        }
        ExportFormat::Csv => csv(quotes).map_err(|cause| unwritable(&cause)),
        ExportFormat::Docx => {
            let heading =
                heading.map(|heading| paragraph(docx::run(heading).bold().size(HEADING_SIZE), GAP).outline_lvl(0));
            docx::pack(heading.into_iter().chain(quotes.flat_map(paragraphs)).fold(Docx::new(), Docx::add_paragraph))
        }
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

fn paragraph(run: Run, gap: u32) -> Paragraph {
    Paragraph::new().add_run(run).line_spacing(LineSpacing::new().after(gap))
}

fn paragraphs(quote: &Quote) -> Vec<Paragraph> {
    let indented = |run: Run, gap: u32| paragraph(run, gap).indent(Some(INDENT), None, Some(INDENT), None);
    let cited = [
        indented(docx::run(&format!("“{}”", quote.text)), SMALL_GAP).keep_next(true),
        indented(docx::run(&format!("— {}", quote.citation)), if quote.note.is_some() { SMALL_GAP } else { GAP }),
    ];
    cited.into_iter().chain(quote.note.as_deref().map(|note| indented(docx::run(note).italic(), GAP))).collect()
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
        String::from_utf8(export(None, &[(quote, Reference::default())], format).unwrap()).unwrap()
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
