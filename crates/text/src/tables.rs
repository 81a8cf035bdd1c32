//! Finds the header of a table, so that its later rows can be shown and embedded under it.

use crate::cutting::{BUDGET, weight};

/// How many rows of one cell, such as a title, may stand above the header.
const TITLE_ROWS: usize = 3;

/// The rows that name the columns. It is empty where the table starts with figures, or its header is too long to repeat.
pub fn header_of(table: &str) -> &str {
    let titles: usize =
        table.split_inclusive('\n').take(TITLE_ROWS).take_while(|row| !row.contains('\t')).map(str::len).sum();
    let rest = &table[titles..];
    // A header of several rows leaves its first column blank in all but the last.
    let upper: usize = rest.split_inclusive('\n').take_while(|row| row.starts_with('\t')).map(str::len).sum();
    let with_next = upper + rest[upper..].lines().next().map_or(0, str::len);
    let names_columns = |header: &&str| {
        header.contains('\t') && weight(header) <= BUDGET / 3 && !header.split(['\t', '\n']).any(is_figure)
    };
    [with_next, upper].into_iter().map(|end| rest[..end].trim_end()).find(names_columns).unwrap_or_default()
}

/// A year may name a column.
fn is_figure(cell: &str) -> bool {
    let is_year = cell.len() == 4 && ("1800"..="2099").contains(&cell);
    !is_year && cell.contains(|letter: char| letter.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_found_below_a_title_and_figures_are_none() {
        assert_eq!(header_of("Harvest\nCrop\tTonnes\nRye\t12"), "Crop\tTonnes");
        assert_eq!(header_of("\t2021\t2020\nSales\t1,200\t900"), "\t2021\t2020");
        assert_eq!(header_of("\tYear ended\nIn millions\t2021\nSales\t1,200"), "\tYear ended\nIn millions\t2021");
        assert_eq!(header_of("Rye\t12\nOats\t9"), "");
        assert_eq!(header_of("one\ncolumn\nof\nplain\nwords"), "");
    }
}
