//! Writes quotes as a file for other programs.

use jiff::civil::Date;
use kindred_types::{Code, Error, ExportFormat, ExportRequest, Quote, Result};

use crate::blocks::{Block, blocks};
use crate::citation::{bibtex, csl_json, ris};
use crate::cited::{Cited, Origin};
use crate::quote_docx::word_file;

/// The most characters of a heading or query that go into a file's name, which may have 255 bytes.
const LONGEST_NAME: usize = 60;

pub fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

/// The name that is offered for an export's file, without its extension: `notice period 2024-01-31`.
pub fn export_name(request: &ExportRequest) -> String {
    let topic = request.query.as_deref().unwrap_or(&request.heading);
    format!("{} {}", String::from_iter(topic.chars().take(LONGEST_NAME)), today())
}

pub fn export(request: &ExportRequest, date: Date, cited: &[Cited]) -> Result<Vec<u8>> {
    let count = format!("{} {}", cited.len(), if cited.len() == 1 { "quote" } else { "quotes" });
    let query = request.query.as_ref().map(|query| format!("Query: {query}"));
    let filters = request.filters.as_ref().map(|filters| format!("Filters: {filters}"));
    let about = Vec::from_iter([query, filters, Some(format!("{count}, exported on {date}"))].into_iter().flatten());

    let file = |quote: &Quote| {
        let origin = Origin { path: &quote.path, member: quote.member.as_deref() };
        if request.paths { origin.with_member(&quote.path) } else { origin.name(0) }
    };
    let source = |quote: &Quote| match request.paths {
        true => format!("{} ({})", quote.citation, file(quote)),
        false => quote.citation.clone(),
    };
    let quotes = cited.iter().map(|cited| &cited.quote);
    let sourced = Vec::from_iter(quotes.clone().map(|quote| (quote, source(quote))));
    let references = cited.iter().map(|cited| &cited.reference);
    match request.format {
        ExportFormat::Markdown => Ok(markdown(&request.heading, &about, &sourced).into_bytes()),
        ExportFormat::Csv => csv(quotes.map(|quote| (quote, file(quote))))
            .map_err(|cause| Error::new(Code::Io, format!("The export failed: {cause}."))),
        ExportFormat::Docx => word_file(&request.heading, &about, &sourced),
        ExportFormat::Bibtex => {
            // BibTeX starts an entry at any `@`, also in a comment.
            let comment = |line: &String| format!("% {}\n", line.replace(['@', '\n', '\r'], " "));
            let comments = String::from_iter([&request.heading].into_iter().chain(&about).map(comment));
            Ok(format!("{comments}\n{}", bibtex(references)).into_bytes())
        }
        ExportFormat::Ris => Ok(ris(references).into_bytes()),
        ExportFormat::CslJson => Ok(csl_json(references).into_bytes()),
    }
}

fn markdown(heading: &str, about: &[String], quotes: &[(&Quote, String)]) -> String {
    let lines = |text: &str, start: &str| {
        String::from_iter(text.lines().map(|line| format!("{start}{}\n", markdown_text(line.trim_start()))))
    };
    let block = |block: Block| match block {
        Block::Prose(text) => lines(text.trim(), "> "),
        Block::Table(rows) => {
            let row = |cells: &Vec<&str>| {
                format!("> | {} |\n", Vec::from_iter(cells.iter().map(|cell| markdown_text(cell))).join(" | "))
            };
            let rule = format!("> |{}\n", " --- |".repeat(rows[0].len()));
            String::from_iter([row(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(row)))
        }
    };
    let mut pieces = vec![format!("# {}\n", markdown_text(heading))];
    pieces.extend(about.iter().map(|line| format!("{}\n", markdown_text(line))));
    for (quote, source) in quotes {
        pieces.push(Vec::from_iter(blocks(&quote.text).into_iter().map(block)).join(">\n"));
        pieces.push(format!("— {}\n", markdown_text(source)));
        pieces.extend(quote.note.as_deref().map(|note| lines(note, "")));
    }
    pieces.join("\n")
}

/// Each quote comes with its file.
fn csv<'a>(quotes: impl Iterator<Item = (&'a Quote, String)>) -> csv::Result<Vec<u8>> {
    // Without the byte-order mark, Excel guesses another encoding.
    let mut table = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    table.write_record(["Title", "Place", "Text", "Path", "Citation", "Note"])?;
    for (quote, file) in quotes {
        let [place, note] = [&quote.place, &quote.note].map(|text| text.as_deref().unwrap_or_default());
        table.write_record([&*quote.title, place, &quote.text, &file, &quote.citation, note].map(spreadsheet_text))?;
    }
    Ok(table.into_inner().map_err(|cause| cause.into_error())?)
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
pub fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cited::cite;
    use crate::cited::tests::quote_from;

    const HOSTILE: &str = "=SUM(A1), \"so\"\n1. <img src=x> [link](y)";

    fn exported(text: &str, format: ExportFormat, paths: bool) -> String {
        let mut quote = quote_from("/notes/a_b.md", 1, "@home *draft*", None);
        quote.quote.text = text.to_owned();
        quote.quote.note = Some("# mine".to_owned());
        let query = Some("to:a@b".to_owned());
        let request = ExportRequest { format, heading: "Hits".to_owned(), query, filters: None, paths };
        String::from_utf8(export(&request, Date::constant(2024, 1, 31), &[cite(&quote, None)]).unwrap()).unwrap()
    }

    #[test]
    fn cells_stay_text_in_a_spreadsheet() {
        let rows = "\u{FEFF}Title,Place,Text,Path,Citation,Note\n\
                    '@home *draft*,line 3,\"'=SUM(A1), \"\"so\"\"\n1. <img src=x> [link](y)\",a_b.md,\
                    \"'@home *draft*, a_b.md, line 3\",# mine\n";
        assert_eq!(exported(HOSTILE, ExportFormat::Csv, false), rows);
    }

    #[test]
    fn text_stays_text_in_markdown() {
        let page = "# Hits\n\nQuery: to:a@b\n\n1 quote, exported on 2024-01-31\n\n\
                    > \\=SUM(A1), \"so\"\n> 1\\. \\<img src=x\\> \\[link\\](y)\n\n\
                    — @home \\*draft\\*, a\\_b.md, line 3\n\n\\# mine\n";
        assert_eq!(exported(HOSTILE, ExportFormat::Markdown, false), page);
    }

    #[test]
    fn a_table_keeps_its_columns_in_markdown() {
        let table = "> Costs\n>\n> | Item | 2024 |\n> | --- | --- |\n> | Rent \\| heat | 950 |\n";
        assert!(exported("Costs\nItem\t2024\nRent | heat\t950", ExportFormat::Markdown, false).contains(table));
    }

    #[test]
    fn folders_are_named_only_on_request() {
        for format in [ExportFormat::Markdown, ExportFormat::Csv] {
            assert_eq!([false, true].map(|paths| exported("Words", format, paths).contains("/notes/")), [false, true]);
        }
    }

    #[test]
    fn a_query_starts_no_entry_in_bibtex() {
        let start = "% Hits\n% Query: to:a b\n% 1 quote, exported on 2024-01-31\n\n@misc{";
        assert!(exported("Words", ExportFormat::Bibtex, false).starts_with(start));
    }
}
