//! What a format's reader gives: runs of text, each with its place in the document.

use serde::{Deserialize, Serialize};

/// A paragraph, a heading, or a run of rows or lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub text: String,
    pub kind: Kind,
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Prose,
    Heading,
    /// A line end between rows, a tab between cells.
    Table,
    Code,
    /// Records, such as JSON or a log.
    Data,
    /// Running headers, footers and page numbers.
    Margin,
    /// What a reply repeats of earlier mails.
    Quoted,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The page or slide, from 1.
    pub page: Option<u32>,
    /// The page's number as printed, where that differs.
    pub page_label: Option<String>,
    /// The sheet or chapter.
    pub section: Option<String>,
    /// The line on which the part starts, from 1.
    pub line: Option<u32>,
}

/// What a format's `Place::page` counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageUnit {
    Page,
    Slide,
}

impl Place {
    pub fn on_page(page: u32) -> Self {
        Self { page: Some(page), ..Self::default() }
    }

    pub fn on_line(line: u32) -> Self {
        Self { line: Some(line), ..Self::default() }
    }
}
