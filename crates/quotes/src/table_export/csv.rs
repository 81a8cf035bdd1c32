//! A table as CSV: one header row, and one row for each document.

use super::Report;
use crate::quote_export::spreadsheet_text;

/// What follows a question in the headers of its fields.
const FIELDS: [&str; 5] = ["", " (quotation)", " (place)", " (status)", " (note)"];

pub fn records(report: &Report) -> csv::Result<Vec<u8>> {
    // Without the byte-order mark, Excel guesses another encoding.
    let mut table = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    let headers = report.questions.iter().flat_map(|question| FIELDS.map(|field| format!("{question}{field}")));
    let headers = Vec::from_iter(headers);
    let header = ["File", "Title"].into_iter().chain(headers.iter().map(String::as_str)).chain(["Warning"]);
    table.write_record(header.map(spreadsheet_text))?;
    for row in &report.rows {
        let fields = row
            .entries
            .iter()
            .flat_map(|entry| [entry.shown(), &entry.quotation, entry.place, entry.status, entry.note]);
        let record = [&*row.file, row.title].into_iter().chain(fields).chain([&*row.warning]);
        table.write_record(record.map(spreadsheet_text))?;
    }
    Ok(table.into_inner().map_err(|cause| cause.into_error())?)
}
