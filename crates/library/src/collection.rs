//! Taking passages away: as a quote, in a list that lasts, or as a file. Also the searches that the user keeps.

use std::path::Path;

use kindred_search::{place_of, title_of};
use kindred_store::{self as store, DocumentId, FileId, PassageId};
use kindred_types::paths::shown;

use crate::types::{DocumentRef, ExportFormat, Filters, Hit, KeptSearch, Quote, SearchRequest, SimilarRequest};
use crate::{Code, Error, Library, Result};

impl Library {
    /// A passage in quotation marks, with its title and printed page.
    pub fn quote(&self, id: DocumentRef, passage: u32) -> Result<String> {
        let (_, store::Quote { text, title, place, .. }) = self.quote_of(id, passage)?;
        Ok(quoted(&text, title, place))
    }

    /// The same for one that was collected.
    pub fn collected_quote(&self, id: i64) -> Result<String> {
        let Quote { text, title, place, .. } =
            self.quotes()?.into_iter().find(|quote| quote.id == id).ok_or_else(Error::gone)?;
        Ok(quoted(&text, title, place))
    }

    pub fn collect(&self, id: DocumentRef, passage: u32) -> Result<()> {
        let (source, quote) = self.quote_of(id, passage)?;
        self.write(|library| Ok(library.add_quote(source, &quote)?))
    }

    pub fn quotes(&self) -> Result<Vec<Quote>> {
        let quote = |(id, store::Quote { path, title, place, text })| Quote { id, text, title, path, place };
        Ok(self.read(|library| Ok(library.quotes()?))?.into_iter().map(quote).collect())
    }

    pub fn remove_quote(&self, id: i64) -> Result<()> {
        self.write(|library| Ok(library.remove_quote(id)?))
    }

    pub fn export_quotes(&self, format: ExportFormat, to: &Path) -> Result<()> {
        std::fs::write(to, export(&self.quotes()?, format)?).map_err(Error::io(to))
    }

    /// Writes the best passage of each hit.
    pub async fn export_results(&self, request: &SearchRequest, format: ExportFormat, to: &Path) -> Result<()> {
        export_hits(self.search(request).await?.results, format, to)
    }

    pub async fn export_similar(&self, request: &SimilarRequest, format: ExportFormat, to: &Path) -> Result<()> {
        export_hits(self.similar(request).await?.results, format, to)
    }

    pub fn searches(&self) -> Result<Vec<KeptSearch>> {
        let kept = |(id, store::Search { query, filters, saved })| KeptSearch {
            id,
            query,
            filters: serde_json::from_str(&filters).unwrap_or_default(),
            saved,
        };
        Ok(self.read(|library| Ok(library.searches()?))?.into_iter().map(kept).collect())
    }

    pub fn keep_search(&self, query: &str, filters: &Filters, saved: bool) -> Result<()> {
        let search =
            store::Search { query: query.trim().to_owned(), filters: serde_json::json!(filters).to_string(), saved };
        match saved {
            true => self.write(|library| Ok(library.keep_search(&search)?)),
            false => self.database.write_if_possible(|library| library.keep_search(&search)),
        }
    }

    pub fn forget_search(&self, id: i64) -> Result<()> {
        self.write(|library| Ok(library.remove_search(id)?))
    }

    fn quote_of(&self, id: DocumentRef, index: u32) -> Result<(store::SourceId, store::Quote)> {
        self.read(|library| {
            let (file, document) = (library.file(FileId(id.file))?, library.document(DocumentId(id.document))?);
            let passage = library.passage(PassageId::new(DocumentId(id.document), index))?;
            let (Some(file), Some(document), Some(passage)) = (file, document, passage) else {
                return Err(Error::gone());
            };
            let file_type = document
                .file_type
                .clone()
                .unwrap_or_else(|| file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
            let body =
                passage.text.get(passage.heading_bytes as usize..).map(str::trim).filter(|body| !body.is_empty());
            let title = title_of(&document, &file.path);
            let quote = store::Quote {
                path: shown(&file.path),
                place: place_of(&passage).describe(&file_type).filter(|place| *place != title),
                title,
                text: body.unwrap_or(&passage.text).to_owned(),
            };
            Ok((file.source, quote))
        })
    }
}

fn quoted(text: &str, title: String, place: Option<String>) -> String {
    format!("“{text}”\n— {}", [title].into_iter().chain(place).collect::<Vec<String>>().join(", "))
}

fn export_hits(hits: Vec<Hit>, format: ExportFormat, to: &Path) -> Result<()> {
    let quote = |hit: Hit| {
        let best = hit.passages.into_iter().next()?;
        Some(Quote {
            id: 0,
            place: best.place.describe(&hit.file_type),
            text: best.text,
            title: hit.title,
            path: hit.path,
        })
    };
    std::fs::write(to, export(&Vec::from_iter(hits.into_iter().filter_map(quote)), format)?).map_err(Error::io(to))
}

fn export(quotes: &[Quote], format: ExportFormat) -> Result<Vec<u8>> {
    let unwritable = |cause: &dyn std::fmt::Display| Error::new(Code::Io, format!("The export failed: {cause}."));
    match format {
        ExportFormat::Markdown => {
            let block = |quote: &Quote| {
                let lines: String =
                    quote.text.lines().map(|line| format!("> {}\n", markdown_text(line.trim_start()))).collect();
                let origin: Vec<String> = [Some(&quote.title), quote.place.as_ref()]
                    .into_iter()
                    .flatten()
                    .map(|text| markdown_text(text))
                    .collect();
                format!("{lines}\n— {} ({})\n", origin.join(", "), markdown_text(&quote.path))
            };
            Ok(quotes.iter().map(block).collect::<Vec<String>>().join("\n").into_bytes())
        }
        ExportFormat::Csv => {
            // Without the byte-order mark, Excel guesses another encoding.
            let mut table = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
            let rows = quotes
                .iter()
                .map(|quote| [&*quote.title, quote.place.as_deref().unwrap_or_default(), &quote.text, &quote.path]);
            for row in [["Title", "Place", "Text", "Path"]].into_iter().chain(rows) {
                table.write_record(row.map(spreadsheet_text)).map_err(|cause| unwritable(&cause))?;
            }
            table.into_inner().map_err(|cause| unwritable(&cause))
        }
    }
}

/// Escapes what Markdown would take for markup, a link or HTML.
fn markdown_text(text: &str) -> String {
    let escape = |(at, letter): (usize, char)| {
        let opens_list = at == 0 && "-+=".contains(letter)
            || ".)".contains(letter) && at > 0 && text[..at].bytes().all(|byte| byte.is_ascii_digit());
        match letter {
            '\n' | '\r' => " ".to_owned(),
            _ if opens_list || "\\`*_[]<>#&|~$".contains(letter) => format!("\\{letter}"),
            _ => letter.to_string(),
        }
    };
    text.char_indices().map(escape).collect()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported(format: ExportFormat) -> String {
        let text = "=SUM(A1), \"so\"\n1. <img src=x> [link](y)".to_owned();
        let quote = Quote {
            id: 1,
            text,
            title: "@home *draft*".into(),
            path: "/notes/a_b.md".into(),
            place: Some("p. iv".into()),
        };
        String::from_utf8(export(&[quote], format).unwrap()).unwrap()
    }

    #[test]
    fn cells_stay_text_in_a_spreadsheet() {
        let rows = "\u{FEFF}Title,Place,Text,Path\n'@home *draft*,p. iv,\"'=SUM(A1), \"\"so\"\"\n1. <img src=x> [link](y)\",/notes/a_b.md\n";
        assert_eq!(exported(ExportFormat::Csv), rows);
    }

    #[test]
    fn text_stays_text_in_markdown() {
        let page = "> \\=SUM(A1), \"so\"\n> 1\\. \\<img src=x\\> \\[link\\](y)\n\n— @home \\*draft\\*, p. iv (/notes/a\\_b.md)\n";
        assert_eq!(exported(ExportFormat::Markdown), page);
    }
}
