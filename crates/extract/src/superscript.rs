//! Keeps raised text, such as the mark of a footnote, from becoming part of the word beside it.
//!
//! A reader only marks the raised text. `resolved` decides later, when the letters around it are known.

/// Noncharacters, which Unicode sets aside for a program's own use.
pub(crate) const START: char = '\u{fdd0}';
pub(crate) const END: char = '\u{fdd1}';

/// What is raised in "21st", "1er", "XIXe" and "3º".
#[rustfmt::skip]
const ORDINAL_ENDINGS: &[&str] = &[
    "st", "nd", "rd", "th", "e", "es", "er", "ers", "re", "res", "ère", "ème", "eme", "nde", "de", "ste", "o", "a", "os",
    "as", "º", "ª",
];
/// Words whose end is written raised.
#[rustfmt::skip]
const ABBREVIATIONS: &[&str] = &[
    "m2", "m3", "km2", "cm2", "cm3", "dm3", "mm2", "mm3", "ft2", "ft3", "Mme", "Mmes", "Mlle", "Me", "Dr", "Mr", "Mrs", "St",
    "Ste", "No", "no", "Cie",
];

pub(crate) fn marked(text: &str) -> String {
    format!("{START}{text}{END}")
}

/// `text` with marks wherever `changes` say that it is raised from a position on, counted in UTF-16.
pub(crate) fn marked_at(text: &str, changes: &[(usize, bool)]) -> String {
    let mut marked = String::with_capacity(text.len());
    let mut position = 0;
    let mut raised = false;
    let mut changes = changes.iter().peekable();
    for c in text.chars() {
        while let Some(&(_, from_here)) = changes.next_if(|(start, _)| *start <= position) {
            marked.extend((from_here != raised).then_some(if from_here { START } else { END }));
            raised = from_here;
        }
        marked.push(c);
        position += c.len_utf16();
    }
    marked.extend(raised.then_some(END));
    marked
}

/// `text` without the marks, and with a space on each side of raised text that touches a word.
pub(crate) fn resolved(text: &str) -> String {
    let joined = text.replace(&format!("{END}{START}"), "");
    let mut pieces = joined.split(START);
    let mut resolved = pieces.next().unwrap_or_default().replace(END, "");
    for piece in pieces {
        let (raised, after) = piece.split_once(END).unwrap_or((piece, ""));
        // No ordinal or abbreviation is longer, and looking further back would make a long line quadratic.
        let near = &resolved[resolved.floor_char_boundary(resolved.len().saturating_sub(12))..];
        let word = near.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        // "rose by 4.5.²" must not read as one number either.
        let touches = resolved.ends_with(|c: char| !c.is_whitespace() && !matches!(c, '(' | '['));
        if touches && raised.starts_with(char::is_alphanumeric) && !completes(word, raised.trim_end()) {
            resolved.push(' ');
        }
        resolved.push_str(raised);
        if raised.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric) {
            resolved.push(' ');
        }
        resolved.extend(after.split(END));
    }
    resolved
}

fn completes(word: &str, raised: &str) -> bool {
    // "2019ᵃ" is a year with a note.
    let is_number = (1..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_numeral = !word.is_empty() && word.bytes().all(|byte| b"IVX".contains(&byte));
    ((is_number || is_numeral) && ORDINAL_ENDINGS.contains(&raised.to_lowercase().as_str()))
        || ABBREVIATIONS.contains(&format!("{word}{raised}").as_str())
}
