//! A table as a workbook: the grid of answers, and a list of their quotations that can be filtered.
//!
//! Every cell is written as a string, so nothing in a document becomes a formula, a number or a link.

use kindred_text::is_unspaced;
use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::{Entry, Report};

const GREY: Color = Color::RGB(0x59_59_59);
const HAIRLINE: Color = Color::RGB(0xBF_BF_BF);
const HEADER_FILL: Color = Color::RGB(0xED_ED_ED);
const DECIDED_FILL: Color = Color::RGB(0xE6_F2_E6);
/// In characters.
const FILE_WIDTH: f64 = 28.0;
const ANSWER_WIDTH: f64 = 44.0;
const LIST_COLUMNS: [(&str, f64); 7] = [
    ("File", FILE_WIDTH),
    ("Question", 32.0),
    ("Answer", 24.0),
    ("Quotation", 70.0),
    ("Place", 10.0),
    ("Status", 22.0),
    ("Note", 30.0),
];
/// In points. Excel allows no higher row.
const LINE_HEIGHT: f64 = 15.0;
const MOST_ROW_HEIGHT: f64 = 409.0;
/// The part of a line that wrapped words fill, in a font that may be wider than the one that was asked for.
const LINE_FILL: f64 = 0.85;
/// Excel allows 32,767 characters in a cell, and a cell of the grid has up to three texts.
const MOST_TEXT_CHARS: usize = 10_000;

pub fn workbook(report: &Report) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    grid(workbook.add_worksheet().set_name("Answers")?, report)?;
    list(workbook.add_worksheet().set_name("Quotations")?, report)?;
    workbook.save_to_buffer()
}

fn grid(sheet: &mut Worksheet, report: &Report) -> Result<(), XlsxError> {
    let questions = report.questions.iter().map(|question| (question.as_str(), ANSWER_WIDTH));
    let first = start(sheet, report, &Vec::from_iter([("File", FILE_WIDTH)].into_iter().chain(questions)))?;
    for (row, at) in report.rows.iter().zip(first..) {
        let below = joined(&[row.title, &row.warning], "\n");
        write_lines(sheet, at, 0, &row.file, &below, &cell_format())?;
        let mut lines = lines_of(&row.file, FILE_WIDTH) + lines_of(&below, FILE_WIDTH);
        for (entry, column) in row.entries.iter().zip(1..) {
            let source = joined(&[entry.place, entry.status], " · ");
            let note = if entry.note.is_empty() { String::new() } else { format!("Note: {}", entry.note) };
            let below = joined(&[&source, &note], "\n");
            write_lines(sheet, at, column, entry.shown(), &below, &entry_format(entry))?;
            lines = lines.max(lines_of(entry.shown(), ANSWER_WIDTH) + lines_of(&below, ANSWER_WIDTH));
        }
        set_lines(sheet, at, lines)?;
    }
    Ok(())
}

fn list(sheet: &mut Worksheet, report: &Report) -> Result<(), XlsxError> {
    let first = start(sheet, report, &LIST_COLUMNS)?;
    let mut at = first;
    for row in &report.rows {
        for (entry, question) in row.entries.iter().zip(report.questions) {
            write_lines(sheet, at, 0, &row.file, &row.warning, &cell_format())?;
            let mut lines = lines_of(&row.file, FILE_WIDTH) + lines_of(&row.warning, FILE_WIDTH);
            let texts = [question, &*entry.answer, &entry.quotation, entry.place, entry.status, entry.note];
            for (text, column) in texts.into_iter().zip(1..) {
                sheet.write_string_with_format(at, column, cut(text), &entry_format(entry))?;
                lines = lines.max(lines_of(text, LIST_COLUMNS[usize::from(column)].1));
            }
            set_lines(sheet, at, lines)?;
            at += 1;
        }
    }
    sheet.autofilter(first - 1, 0, at - 1, LIST_COLUMNS.len() as u16 - 1).map(drop)
}

/// Writes the heading and the columns' headers, sets the sheet up for printing, and returns the row after them.
fn start(sheet: &mut Worksheet, report: &Report, columns: &[(&str, f64)]) -> Result<u32, XlsxError> {
    sheet.write_string_with_format(0, 0, report.heading, &Format::new().set_bold().set_font_size(16))?;
    for (line, at) in report.about.iter().zip(1..) {
        sheet.write_string_with_format(at, 0, line, &Format::new().set_font_color(GREY))?;
    }
    let header = report.about.len() as u32 + 2;
    let format = cell_format().set_bold().set_background_color(HEADER_FILL);
    for (&(name, width), column) in columns.iter().zip(0..) {
        sheet.set_column_width(column, width)?.write_string_with_format(header, column, name, &format)?;
    }
    set_lines(sheet, header, columns.iter().map(|&(name, width)| lines_of(name, width)).fold(1.0, f64::max))?;
    sheet.set_freeze_panes(header + 1, 1)?.set_repeat_rows(header, header)?.set_repeat_columns(0, 0)?;
    // A page holds the files and four questions, or all of the list, at a size that can be read.
    let width: f64 = columns.iter().skip(1).map(|(_, width)| width).sum();
    let pages_across = (width / (4.5 * ANSWER_WIDTH)).ceil().max(1.0) as u16;
    sheet.set_landscape().set_print_fit_to_pages(pages_across, 0).set_screen_gridlines(false);
    Ok(header + 1)
}

/// A text, with some smaller lines below it.
fn write_lines(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    text: &str,
    below: &str,
    format: &Format,
) -> Result<(), XlsxError> {
    let written = match (cut(text), below) {
        (text, "") => sheet.write_string_with_format(row, column, text, format),
        ("", below) => sheet.write_string_with_format(row, column, below, &format.clone().set_font_color(GREY)),
        (text, below) => {
            let small = Format::new().set_font_size(9).set_font_color(GREY);
            let runs = [(&Format::new(), text), (&small, &format!("\n{below}"))];
            sheet.write_rich_string_with_format(row, column, &runs, format)
        }
    };
    written.map(drop)
}

/// About how many lines a text takes in a column of this width. A character of Chinese or the like takes two places.
fn lines_of(text: &str, width: f64) -> f64 {
    let places = |line: &str| line.chars().map(|letter| if is_unspaced(letter) { 2.0 } else { 1.0 }).sum::<f64>();
    text.lines().map(|line| (places(line) / (width * LINE_FILL)).ceil().max(1.0)).sum()
}

/// LibreOffice does not fit a row to its wrapped text when it opens the file.
fn set_lines(sheet: &mut Worksheet, row: u32, lines: f64) -> Result<(), XlsxError> {
    sheet.set_row_height(row, (lines * LINE_HEIGHT).min(MOST_ROW_HEIGHT)).map(drop)
}

fn cell_format() -> Format {
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    wrapped.set_border(FormatBorder::Thin).set_border_color(HAIRLINE)
}

fn entry_format(entry: &Entry) -> Format {
    if entry.is_decided { cell_format().set_background_color(DECIDED_FILL) } else { cell_format() }
}

fn joined(texts: &[&str], separator: &str) -> String {
    Vec::from_iter(texts.iter().filter(|text| !text.is_empty()).map(|text| cut(text))).join(separator)
}

fn cut(text: &str) -> &str {
    text.char_indices().nth(MOST_TEXT_CHARS).map_or(text, |(end, _)| &text[..end])
}
