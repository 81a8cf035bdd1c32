//! Quotes as a Word file.

use docx_rs::{
    Docx, LineSpacing, PageMargin, Paragraph, Run, RunFonts, Style, StyleType, Table, TableCell, TableCellMargins,
    TableRow, WidthType,
};
use kindred_types::{Quote, Result};

use crate::blocks::{Block, blocks};
use crate::docx;

// Lengths are in twentieths of a point, and font sizes in half points.
const INDENT: i32 = 567;
const PAGE_MARGIN: i32 = 1134;
/// Between the margins of a page of A4.
const TEXT_WIDTH: usize = 9638;
const CELL_PADDING: usize = 60;
const GAP: u32 = 320;
const SMALL_GAP: u32 = 80;
const TEXT_SIZE: usize = 22;
const TABLE_SIZE: usize = 16;
const HEADING_SIZE: usize = 32;
const GREY: &str = "595959";
const FONT: &str = "Calibri";
const HEADING_STYLE: &str = "Heading1";
/// A column of prose is to wrap into about this many lines.
const CELL_LINES: usize = 4;

/// Each quote comes with the line that says where it is from.
pub fn word_file(heading: &str, about: &[String], quotes: &[(&Quote, String)]) -> Result<Vec<u8>> {
    let heading_style =
        Style::new(HEADING_STYLE, StyleType::Paragraph).name("heading 1").bold().size(HEADING_SIZE).outline_lvl(0);
    let mut document = Docx::new()
        .default_fonts(RunFonts::new().ascii(FONT).hi_ansi(FONT))
        .default_size(TEXT_SIZE)
        .page_margin(PageMargin::new().top(PAGE_MARGIN).right(PAGE_MARGIN).bottom(PAGE_MARGIN).left(PAGE_MARGIN))
        .add_style(heading_style)
        .add_paragraph(paragraph(docx::run(heading), SMALL_GAP).style(HEADING_STYLE))
        .add_paragraph(paragraph(docx::run(&about.join("\n")).color(GREY), GAP));
    for (quote, source) in quotes {
        document = add_quote(document, quote, source);
    }
    docx::pack(document)
}

fn add_quote(mut document: Docx, quote: &Quote, source: &str) -> Docx {
    let blocks = blocks(&quote.text);
    let is_prose = matches!(blocks[..], [Block::Prose(_)]);
    for block in blocks {
        document = match block {
            Block::Prose(text) => {
                let text = if is_prose { format!("“{text}”") } else { text.trim().to_owned() };
                document.add_paragraph(indented(docx::run(&text), SMALL_GAP).keep_next(true))
            }
            Block::Table(rows) => document.add_table(table(&rows)),
        };
    }
    let gap = if quote.note.is_some() { SMALL_GAP } else { GAP };
    let citation = indented(docx::run(&format!("— {source}")).color(GREY), gap);
    document = document.add_paragraph(citation.line_spacing(LineSpacing::new().before(SMALL_GAP).after(gap)));
    match &quote.note {
        Some(note) => document.add_paragraph(indented(docx::run(note).italic(), GAP)),
        None => document,
    }
}

fn table(rows: &[Vec<&str>]) -> Table {
    // A column has room for its longest word, or a figure would be broken in two.
    let characters = |cell: &str| {
        let longest_word = cell.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(0);
        longest_word.max(cell.chars().count() / CELL_LINES) + 2
    };
    let share = |column: usize| rows.iter().map(|row| characters(row[column])).max().unwrap_or(1);
    let shares = Vec::from_iter((0..rows[0].len()).map(share));
    let total: usize = shares.iter().sum();
    let width = TEXT_WIDTH - INDENT as usize;
    let widths = Vec::from_iter(shares.iter().map(|share| width * share / total));
    let cell = |(text, width): (&&str, &usize)| {
        let text = Paragraph::new().add_run(docx::run(text).size(TABLE_SIZE)).keep_next(true);
        TableCell::new().add_paragraph(text).width(*width, WidthType::Dxa)
    };
    let rows = rows.iter().map(|row| TableRow::new(row.iter().zip(&widths).map(cell).collect()).cant_split()).collect();
    let padding = TableCellMargins::new().margin(CELL_PADDING / 2, CELL_PADDING, CELL_PADDING / 2, CELL_PADDING);
    Table::new(rows).set_grid(widths).width(width, WidthType::Dxa).indent(INDENT).margins(padding)
}

fn paragraph(run: Run, gap: u32) -> Paragraph {
    Paragraph::new().add_run(run).line_spacing(LineSpacing::new().after(gap))
}

fn indented(run: Run, gap: u32) -> Paragraph {
    paragraph(run, gap).indent(Some(INDENT), None, Some(INDENT), None)
}
