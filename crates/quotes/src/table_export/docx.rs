//! A table as a Word file. Each question has a section, since a page is too narrow for a grid of quotations.

use docx_rs::{
    BorderType, Docx, LineSpacing, PageMargin, Paragraph, Run, RunFonts, Shading, Table, TableBorder,
    TableBorderPosition, TableCell, TableCellMargins, TableLayoutType, TableRow, WidthType,
};
use kindred_types::Result;

use super::{Entry, Report, ReportRow};
use crate::docx::{pack, run};

/// Lengths are in twentieths of a point. The columns fill an A4 page between margins of 2 cm.
const MARGIN: i32 = 1134;
const COLUMNS: [(&str, usize); 4] = [("File", 2100), ("Answer and quotation", 5038), ("Place", 1100), ("Status", 1400)];
const CELL_PADDING: usize = 80;
const SMALL_GAP: u32 = 60;
const GAP: u32 = 120;
const SECTION_GAP: u32 = 400;
/// Font sizes are in half points.
const HEADING_SIZE: usize = 36;
const QUESTION_SIZE: usize = 26;
const TEXT_SIZE: usize = 20;
const SMALL_SIZE: usize = 17;
const GREY: &str = "595959";
const HAIRLINE: &str = "BFBFBF";
const HEADER_FILL: &str = "EDEDED";
const DECIDED_FILL: &str = "E6F2E6";

pub fn word_file(report: &Report) -> Result<Vec<u8>> {
    let mut document = Docx::new()
        .page_margin(PageMargin::new().top(MARGIN).right(MARGIN).bottom(MARGIN).left(MARGIN))
        .default_fonts(RunFonts::new().ascii("Calibri").hi_ansi("Calibri"))
        .default_size(TEXT_SIZE)
        .add_paragraph(paragraph(run(report.heading).bold().size(HEADING_SIZE), GAP).outline_lvl(0));
    for line in &report.about {
        document = document.add_paragraph(paragraph(run(line).color(GREY), SMALL_GAP));
    }
    for (at, question) in report.questions.iter().enumerate() {
        let heading = Paragraph::new().add_run(run(question).bold().size(QUESTION_SIZE)).outline_lvl(1).keep_next(true);
        let heading = heading.line_spacing(LineSpacing::new().before(SECTION_GAP).after(GAP));
        let rows = report.rows.iter().map(|row| table_row(row, &row.entries[at]));
        document = document.add_paragraph(heading).add_table(table([header()].into_iter().chain(rows).collect()));
    }
    pack(document)
}

fn table(rows: Vec<TableRow>) -> Table {
    use TableBorderPosition::{Bottom, InsideH, Top};
    let widths = COLUMNS.map(|(_, width)| width);
    let table = Table::without_borders(rows)
        .set_grid(widths.to_vec())
        .width(widths.iter().sum(), WidthType::Dxa)
        .layout(TableLayoutType::Fixed)
        .margins(TableCellMargins::new().margin(CELL_PADDING, CELL_PADDING, 0, CELL_PADDING));
    let hairline = |position| TableBorder::new(position).border_type(BorderType::Single).size(4).color(HAIRLINE);
    [Top, InsideH, Bottom].into_iter().map(hairline).fold(table, Table::set_border)
}

fn header() -> TableRow {
    let cell = |(name, width): (&str, usize)| {
        let name = paragraph(run(name).bold(), SMALL_GAP).keep_next(true);
        TableCell::new().add_paragraph(name).width(width, WidthType::Dxa).shading(Shading::new().fill(HEADER_FILL))
    };
    TableRow::new(COLUMNS.map(cell).to_vec())
}

fn table_row(row: &ReportRow, entry: &Entry) -> TableRow {
    let styled = |text: &str, style: &dyn Fn(&str) -> Run| (!text.is_empty()).then(|| style(text));
    let small = |text: &str| run(text).size(SMALL_SIZE).color(GREY);
    let contents = [
        vec![Some(run(&row.file)), styled(row.title, &small), styled(&row.warning, &small)],
        vec![
            styled(&entry.answer, &|answer| run(answer).bold()),
            styled(&entry.quotation, &|quotation| run(&format!("“{quotation}”"))),
            styled(entry.note, &|note| run(&format!("Note: {note}")).italic()),
        ],
        vec![styled(entry.place, &run)],
        vec![Some(run(entry.status))],
    ];
    let cell = |(runs, (_, width)): (Vec<Option<Run>>, (&str, usize))| {
        let paragraphs = runs.into_iter().flatten().map(|run| paragraph(run, SMALL_GAP));
        let cell = paragraphs.fold(TableCell::new(), TableCell::add_paragraph).width(width, WidthType::Dxa);
        if entry.is_decided { cell.shading(Shading::new().fill(DECIDED_FILL)) } else { cell }
    };
    TableRow::new(contents.into_iter().zip(COLUMNS).map(cell).collect()).cant_split()
}

fn paragraph(run: Run, gap: u32) -> Paragraph {
    Paragraph::new().add_run(run).line_spacing(LineSpacing::new().after(gap))
}
