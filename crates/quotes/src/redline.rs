//! Writes a comparison to a file: as a web page, or as a Word file with tracked changes.

use std::path::Path;

use docx_rs::{Delete, Docx, Insert, LineSpacing, Paragraph};
use html_escape::encode_text;
use kindred_similarity::{Revised, Revision, redline};
use kindred_types::files::IfExists;
use kindred_types::{Comparison, ComparisonFormat, Result};

use crate::docx;
use crate::write_export;

/// Whom Word names as the author of each change.
const AUTHOR: &str = "Kindred";
/// The space after a paragraph, in twentieths of a point.
const PARAGRAPH_GAP: u32 = 160;

/// Writes what turns A into B.
pub fn write_comparison(
    comparison: &Comparison,
    format: ComparisonFormat,
    to: &Path,
    if_exists: IfExists,
) -> Result<()> {
    let bytes = match format {
        ComparisonFormat::Html => web_page(comparison).into_bytes(),
        ComparisonFormat::Docx => word_file(comparison)?,
    };
    write_export(to, if_exists, &bytes)
}

fn web_page(comparison: &Comparison) -> String {
    let run = |(revision, text): &(Revision, String)| match revision {
        Revision::Kept => encode_text(text).into_owned(),
        Revision::Deleted => format!("<del>{}</del>", encode_text(text)),
        Revision::Inserted => format!("<ins>{}</ins>", encode_text(text)),
    };
    let paragraph = |Revised { runs, .. }: &Revised| {
        let class = if runs.iter().all(|run| run.0 == Revision::Kept) { "" } else { " class=\"changed\"" };
        format!("<p dir=\"auto\"{class}>{}</p>\n", runs.iter().map(run).collect::<String>())
    };
    format!(
        include_str!("redline.html"),
        style = include_str!("redline.css"),
        a = encode_text(&comparison.a_title),
        b = encode_text(&comparison.b_title),
        notice = encode_text(comparison.notice.as_deref().unwrap_or_default()),
        paragraphs = redline(comparison).iter().map(paragraph).collect::<String>(),
    )
}

fn word_file(comparison: &Comparison) -> Result<Vec<u8>> {
    let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let insertion = |change: Insert| change.author(AUTHOR).date(&now);
    let deletion = |change: Delete| change.author(AUTHOR).date(&now);
    let paragraph = |Revised { revision, runs }: Revised| {
        let paragraph = Paragraph::new().line_spacing(LineSpacing::new().after(PARAGRAPH_GAP));
        // The paragraph's mark is tracked too, or an empty paragraph would be left behind.
        let paragraph = match revision {
            Revision::Kept => paragraph,
            Revision::Deleted => paragraph.delete(AUTHOR, &now),
            Revision::Inserted => paragraph.insert(AUTHOR, &now),
        };
        runs.iter().fold(paragraph, |paragraph, (revision, text)| match revision {
            Revision::Kept => paragraph.add_run(docx::run(text)),
            Revision::Deleted => paragraph.add_delete(deletion(Delete::new().add_run(docx::deleted_run(text)))),
            Revision::Inserted => paragraph.add_insert(insertion(Insert::new(docx::run(text)))),
        })
    };
    docx::pack(redline(comparison).into_iter().map(paragraph).fold(Docx::new(), Docx::add_paragraph))
}
