//! A quote's text as prose and tables. Stored text has a table's cells between tabs, a row a line.

#[derive(Debug, PartialEq, Eq)]
pub enum Block<'a> {
    Prose(String),
    /// All rows have the same number of cells.
    Table(Vec<Vec<&'a str>>),
}

/// A tab that only indents a line is no cell's edge.
pub fn is_row(line: &str) -> bool {
    line.trim_start().contains('\t')
}

pub fn blocks(text: &str) -> Vec<Block<'_>> {
    let lines = Vec::from_iter(text.lines());
    let mut blocks = Vec::new();
    for run in lines.chunk_by(|a, b| a.contains('\t') == b.contains('\t')) {
        if run.len() > 1 && 2 * run.iter().filter(|line| is_row(line)).count() >= run.len() {
            blocks.push(Block::Table(cells(run)));
        } else if let Some(Block::Prose(before)) = blocks.last_mut() {
            *before = format!("{before}\n{}", run.join("\n"));
        } else {
            blocks.push(Block::Prose(run.join("\n")));
        }
    }
    blocks.retain(|block| !matches!(block, Block::Prose(text) if text.trim().is_empty()));
    blocks
}

fn cells<'a>(lines: &[&'a str]) -> Vec<Vec<&'a str>> {
    let mut rows = Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.split('\t').map(str::trim))));
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.resize(columns, ""));
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_cells_are_a_table_and_indents_or_a_numbered_clause_are_not() {
        let table = Block::Table(vec![vec!["", "2023", "2024"], vec!["Rent", "900", "950"], vec!["Heat", "80", ""]]);
        assert_eq!(blocks("Costs\n\t2023\t2024\nRent\t900\t950\nHeat\t80\n\n"), [Block::Prose("Costs".into()), table]);
        for prose in ["if x:\n\ty()\n\tz()", "Term\n1.\tIt lasts a year.\nIt renews."] {
            assert_eq!(blocks(prose), [Block::Prose(prose.into())]);
        }
    }
}
