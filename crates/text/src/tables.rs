//! Finds the header of a table, so that its later rows can be shown and embedded under it, and tells rows of prose from
//! rows of figures and names.

use crate::cutting::{BUDGET, weight};
use crate::is_unspaced;

/// The most that later rows repeat of a table's caption and header.
pub const TABLE_HEAD: u32 = BUDGET / 3;
/// How many rows of one cell, such as a title, may stand above the header.
const TITLE_ROWS: usize = 3;
/// The fewest words that make a cell prose, and a string of a record, where a log's short messages must not count.
const CELL_WORDS: usize = 4;
const STRING_WORDS: usize = 10;

/// The rows that name the columns. It is empty where the table starts with figures, or its header is too long to
/// repeat.
pub fn header_of(table: &str) -> &str {
    let titles: usize =
        table.split_inclusive('\n').take(TITLE_ROWS).take_while(|row| !row.contains('\t')).map(str::len).sum();
    let rest = &table[titles..];
    // A header of several rows leaves its first column blank in all but the last.
    let upper: usize = rest.split_inclusive('\n').take_while(|row| row.starts_with('\t')).map(str::len).sum();
    let with_next = upper + rest[upper..].lines().next().map_or(0, str::len);
    let names_columns = |header: &&str| {
        header.contains('\t') && weight(header) <= TABLE_HEAD && !header.split(['\t', '\n']).any(is_figure)
    };
    [with_next, upper].into_iter().map(|end| rest[..end].trim_end()).find(names_columns).unwrap_or_default()
}

/// A year may name a column.
fn is_figure(cell: &str) -> bool {
    let is_year = cell.len() == 4 && ("1800"..="2099").contains(&cell);
    !is_year && cell.contains(|letter: char| letter.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

pub fn rows_hold_prose(rows: &str) -> bool {
    rows.split(['\t', '\n']).any(|cell| is_prose(cell, CELL_WORDS))
}

/// Whether lines of JSON or the like have prose between quotation marks.
pub fn records_hold_prose(records: &str) -> bool {
    records.lines().any(|line| line.split('"').skip(1).step_by(2).any(|string| is_prose(string, STRING_WORDS)))
}

/// Names and addresses have few words, and nearly all of those start with a capital.
fn is_prose(text: &str, fewest_words: usize) -> bool {
    let is_word = |word: &&str| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    let words = text.split_whitespace().filter(is_word).count();
    let plain = text.split_whitespace().filter(is_word).filter(|word| !word.starts_with(char::is_uppercase)).count();
    // In a script without spaces, about three characters make a word.
    let unspaced = text.chars().filter(|&letter| is_unspaced(letter)).count() / 3;
    words >= fewest_words && plain >= 3 || words >= 2 * fewest_words || unspaced >= fewest_words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks_are_prose_and_names_addresses_and_log_lines_are_not() {
        for cell in [
            "Box arrived badly dented",
            "MY DOG GOT VERY ILL AFTER HE ATE THESE",
            "荷物が遅れて届き、箱がへこんでいました",
        ] {
            assert!(rows_hold_prose(&format!("17\tAda\t{cell}")), "{cell}");
        }
        assert!(!rows_hold_prose("17\tAda van der Berg\t12 Upper Marsh Lane, Little Snoring\t4.50 EUR"));
        assert!(records_hold_prose(
            r#"{"id": 7, "review": "The kettle broke after a week and nobody answered my mails"}"#
        ));
        assert!(!records_hold_prose(r#"{"level": "info", "message": "connection closed by the server"}"#));
    }

    #[test]
    fn a_header_is_found_below_a_title_and_figures_are_none() {
        assert_eq!(header_of("Harvest\nCrop\tTonnes\nRye\t12"), "Crop\tTonnes");
        assert_eq!(header_of("\t2021\t2020\nSales\t1,200\t900"), "\t2021\t2020");
        assert_eq!(header_of("\tYear ended\nIn millions\t2021\nSales\t1,200"), "\tYear ended\nIn millions\t2021");
        assert_eq!(header_of("Rye\t12\nOats\t9"), "");
        assert_eq!(header_of("one\ncolumn\nof\nplain\nwords"), "");
    }
}
