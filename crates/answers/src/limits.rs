//! How large a table and its texts may be.

use kindred_types::{Code, Error, Result};

/// Two cores fill so many in under an hour.
pub const MOST_CELLS: usize = 20_000;
/// An assistant waits for all of its table, and gives up after about a minute.
pub const MOST_ASKED_CELLS: usize = 200;
const MOST_COLUMNS: usize = 100;
/// Of a question or a name. The models read a question together with each passage.
const MOST_LINE_CHARS: usize = 300;
/// Of a confirmed quotation or a note.
const MOST_TEXT_CHARS: usize = 5000;

/// A table without questions counts as having one.
pub fn check_size(rows: usize, columns: usize, most_cells: usize) -> Result<()> {
    if columns > MOST_COLUMNS {
        let message = format!("A table can have {MOST_COLUMNS} questions. Put the rest into another table.");
        return Err(Error::new(Code::TooLarge, message));
    }
    let cells = rows * columns.max(1);
    if cells > most_cells {
        let message = format!(
            "This table would have {cells} cells, for {rows} documents, and the limit is {most_cells}. \
             Choose fewer documents or ask fewer questions."
        );
        return Err(Error::new(Code::TooLarge, message));
    }
    Ok(())
}

/// A question or a name on one line, with single spaces.
pub fn checked_line(what: &str, text: &str) -> Result<String> {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    if !line.contains(char::is_alphanumeric) {
        return Err(Error::new(Code::Usage, format!("The {what} has no words. Type some.")));
    }
    check_length(what, &line, MOST_LINE_CHARS).map(|()| line)
}

/// In order, and once each.
pub fn checked_questions(questions: &[String]) -> Result<Vec<String>> {
    check_size(0, questions.len(), MOST_CELLS)?;
    let mut checked = Vec::new();
    for question in questions {
        let question = checked_line("question", question)?;
        if !checked.contains(&question) {
            checked.push(question);
        }
    }
    Ok(checked)
}

pub fn check_text(what: &str, text: &str) -> Result<()> {
    check_length(what, text, MOST_TEXT_CHARS)
}

fn check_length(what: &str, text: &str, most: usize) -> Result<()> {
    if text.chars().nth(most).is_some() {
        return Err(Error::new(Code::TooLarge, format!("The {what} has more than {most} characters. Shorten it.")));
    }
    Ok(())
}
