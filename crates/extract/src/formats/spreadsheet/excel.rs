//! The cells of Excel's formats, each under its number format.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;

use calamine::{Data, ExcelDateTime, Reader as _, SheetType, Sheets};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::biff::{self, Look, REGIONAL_DATES};
use crate::office::sheet::{Notes, Rows, Value, general};
use crate::output::Output;
use crate::{Problem, clean, superscript};

type Workbook = Sheets<BufReader<File>>;

/// `binary` has the formats of an xls. `notes_of` gives those of a sheet by its index and its name.
pub(super) fn write(
    mut workbook: Workbook,
    binary: &biff::Formats,
    mut notes_of: impl FnMut(usize, &str) -> Notes,
    output: &mut Output,
) -> Result<(), Problem> {
    let from_1904 = match &workbook {
        Sheets::Xlsx(workbook) => workbook.has_1904_epoch(),
        Sheets::Xls(workbook) => workbook.has_1904_epoch(),
        _ => false,
    };
    let date_system = if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let mut formats =
        Formats { parsed: HashMap::new(), options: FormatOptions { date_system, ..FormatOptions::default() } };
    let mut failure = Ok(());
    let sheets = workbook.sheets_metadata().to_vec();
    for (index, sheet) in sheets.iter().enumerate() {
        let mut rows = Rows::new(clean::section(&sheet.name));
        let each = |at, data: &Data, code: Option<&str>| rows.add(at, formats.value(data, code), output);
        if sheet.typ == SheetType::WorkSheet {
            let outcome = for_each_cell(&mut workbook, &sheet.name, &binary.of_sheet(index), each);
            failure = failure.and(outcome.map_err(Problem::damaged));
        }
        rows.end(&notes_of(index, &sheet.name), output);
    }
    failure
}

/// Calls `each` with the row, the column, the value and the format code of the cells, row by row.
fn for_each_cell(
    workbook: &mut Workbook,
    sheet: &str,
    binary: &HashMap<(u32, u32), Look>,
    mut each: impl FnMut((u32, u32), &Data, Option<&str>),
) -> Result<(), calamine::Error> {
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet)?;
            while let Some((cell, style)) = cells.next_cell_with_style_id()? {
                let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                let format = format.filter(|format| format.format_id.is_none_or(|id| !REGIONAL_DATES.contains(&id)));
                each(
                    cell.get_position(),
                    &cell.get_value().clone().into(),
                    format.map(|format| format.format_code.as_str()),
                );
            }
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet)?;
            while let Some(cell) = cells.next_cell()? {
                each(cell.get_position(), &cell.get_value().clone().into(), None);
            }
        }
        held => {
            let range = held.worksheet_range(sheet)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                let at = (top + row as u32, left + column as u32);
                match (data, binary.get(&at)) {
                    (Data::String(text), Some(Look::Text(changes))) => {
                        each(at, &Data::String(superscript::marked_at(text, changes)), None)
                    }
                    (_, Some(Look::Number(code))) => each(at, data, Some(code)),
                    _ => each(at, data, None),
                }
            }
        }
    }
    Ok(())
}

struct Formats {
    /// `None` for a code that is no valid format.
    parsed: HashMap<String, Option<NumberFormat>>,
    options: FormatOptions,
}

impl Formats {
    fn value(&mut self, data: &Data, code: Option<&str>) -> Value {
        let (number, raw) = match data {
            Data::Empty | Data::Error(_) => return String::new().into(),
            Data::Float(number) => (*number, general(*number)),
            Data::Int(number) => (*number as f64, number.to_string()),
            Data::DateTime(time) => (time.as_f64(), iso_8601(time)),
            other => return other.to_string().into(),
        };
        let shown = code.filter(|code| !code.eq_ignore_ascii_case("General") && *code != "@").and_then(|code| {
            let format = self.parsed.entry(code.into()).or_insert_with(|| NumberFormat::parse(code).ok());
            format.as_ref()?.try_format(number, &self.options).ok()
        });
        match shown {
            Some(shown) => Value { shown, raw: Some(raw) },
            None => raw.into(),
        }
    }
}

fn iso_8601(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
        return format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}"),
    }
}
