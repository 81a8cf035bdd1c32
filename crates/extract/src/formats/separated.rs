//! CSV and TSV, streamed row by row.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use kindred_types::part::{Kind, PageUnit, Place};

use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::Run;
use crate::{Problem, decode};

pub(crate) const READER: Reader = Reader {
    name: "csv",
    version: 1,
    extensions: &["csv", "tsv", "tab", "psv"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

/// Of two that fit alike, the later wins: text has commas, decimal ones too, more often than it has the others.
const DELIMITERS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_BYTES: u64 = 64 << 10;

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut sample = Vec::new();
    decode::open(path)?.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    let mut text = decode::open(path)?;
    // Excel's way to name the delimiter.
    let delimiter = match sample[..] {
        [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => {
            text.read_exact(&mut [0; "sep=;".len()])?;
            delimiter
        }
        _ => DELIMITERS.into_iter().max_by_key(|&delimiter| regular_rows(&sample, delimiter)).unwrap_or(b','),
    };
    let mut rows = parser(delimiter).from_reader(text);
    let mut record = ByteRecord::new();
    let mut run = Run::new(Kind::Table);
    while rows.read_byte_record(&mut record).map_err(std::io::Error::from)? {
        let line = record.position().and_then(|start| u32::try_from(start.line()).ok());
        run.row(record.iter().map(String::from_utf8_lossy), || Place { line, ..Place::default() }, output);
    }
    run.end(output);
    Ok(())
}

fn parser(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// How many rows have the commonest number of cells, if that is more than one.
fn regular_rows(sample: &[u8], delimiter: u8) -> usize {
    let mut widths = BTreeMap::new();
    for record in parser(delimiter).from_reader(sample).byte_records().flatten().filter(|record| record.len() > 1) {
        *widths.entry(record.len()).or_insert(0) += 1;
    }
    widths.into_values().max().unwrap_or(0)
}
