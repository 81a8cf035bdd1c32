//! Parses a word-processor file with `anydoc`, and writes its tree of blocks as parts.
//!
//! The parser knows no superscripts, but it does report struck text, which is of no use here. So each reader turns
//! the one into the other before the parser sees the file.

use std::path::Path;

use anydoc::model::{Asset, Block, CellSlot, Inline, LinkTarget, List, Style, Table, TableKind};
use anydoc::{ConvertError, Format};
use kindred_types::part::{Kind, Place};

use super::links::Addresses;
use super::symbols;
use crate::output::Output;
use crate::run::Run;
use crate::{Facts, Problem, decode, superscript};

/// The parser takes the whole file, most of which is pictures when it is this large.
const FILE_BYTES: u64 = 512 << 20;
/// A longer paragraph in bold is emphasis, not a heading.
const BOLD_HEADING_CHARS: usize = 100;
/// A table with a longer cell lays out prose, which is better read paragraph by paragraph.
pub(crate) const CELL_BYTES: usize = 600;

pub(crate) fn load(path: &Path) -> Result<Vec<u8>, Problem> {
    decode::load(path, FILE_BYTES)
}

/// The body, and then the footnotes and endnotes.
pub(crate) fn parse(bytes: &[u8], format: Format) -> Result<Vec<Block>, Problem> {
    parse_with_assets(bytes, format).map(|(blocks, _)| blocks)
}

/// Writes those, and then the text in its pictures.
pub(crate) fn write_file(bytes: &[u8], format: Format, output: &mut Output) -> Result<(), Problem> {
    let (blocks, assets) = parse_with_assets(bytes, format)?;
    write(&blocks, output);
    write_pictures(&assets, output);
    Ok(())
}

pub(crate) fn write_pictures(assets: &[Asset], output: &mut Output) {
    assets.iter().for_each(|asset| output.picture(&asset.bytes, &Place::default()));
}

pub(crate) fn parse_with_assets(bytes: &[u8], format: Format) -> Result<(Vec<Block>, Vec<Asset>), Problem> {
    let document = anydoc::to_document(bytes, format).map_err(|error| match error {
        ConvertError::Encrypted => Problem::encrypted(),
        ConvertError::ResourceLimit { .. } => Problem::too_large_for_memory(),
        ConvertError::Unsupported(what) => Facts::OldFormat { detail: what.to_string() }.into(),
        error => Problem::damaged(error),
    })?;
    let notes = document.notes.into_iter().flat_map(|note| note.blocks);
    Ok((document.blocks.into_iter().chain(notes).collect(), document.assets))
}

pub(crate) fn write(blocks: &[Block], output: &mut Output) {
    for block in blocks.chunks(1) {
        write_text(block, output);
        let mut addresses = Addresses::default();
        add_addresses(block, &mut addresses);
        output.part(Kind::Prose, &addresses.take(), &Place::default());
    }
}

fn add_addresses(blocks: &[Block], addresses: &mut Addresses) {
    for block in blocks {
        match block {
            Block::Heading { content, .. } | Block::Paragraph(content) => {
                for inline in content {
                    if let Inline::Link { content, target: LinkTarget::External(to) | LinkTarget::Relative(to) } =
                        inline
                    {
                        addresses.add(to, &inline_text(content));
                    }
                }
            }
            Block::List(list) => list.items.iter().for_each(|item| add_addresses(&item.blocks, addresses)),
            Block::Table(table) => table.grid.iter().flatten().for_each(|slot| add_addresses(cell(slot), addresses)),
            Block::BlockQuote(blocks) => add_addresses(blocks, addresses),
            _ => {}
        }
    }
}

fn write_text(blocks: &[Block], output: &mut Output) {
    let place = Place::default();
    for block in blocks {
        match block {
            Block::Heading { content, .. } => output.part(Kind::Heading, &inline_text(content), &place),
            Block::Paragraph(content) => {
                let text = inline_text(content);
                let kind = if looks_like_heading(content, text.trim()) { Kind::Heading } else { Kind::Prose };
                output.part(kind, &text, &place);
            }
            Block::List(list) => {
                for (label, blocks) in items(list) {
                    let (first, rest) = match blocks {
                        [Block::Paragraph(first), rest @ ..] => (inline_text(first), rest),
                        _ => (String::new(), blocks),
                    };
                    if !first.trim().is_empty() {
                        output.part(Kind::Prose, &format!("{label} {}", first.trim_start()), &place);
                    }
                    write_text(rest, output);
                }
            }
            Block::Table(table) => write_table(table, output),
            Block::BlockQuote(blocks) => write_text(blocks, output),
            Block::CodeBlock { text, .. } | Block::Math(text) => output.part(Kind::Code, text, &place),
            Block::Rule => {}
        }
    }
}

/// Many people make their headings with the bold button.
fn looks_like_heading(content: &[Inline], text: &str) -> bool {
    let bold = content.iter().all(|inline| match inline {
        Inline::Text { text, style } => style.bold || text.trim().is_empty(),
        other => !matches!(other, Inline::Link { .. }),
    });
    bold && text.chars().count() <= BOLD_HEADING_CHARS
        && !text.ends_with(['.', ','])
        && text.contains(char::is_alphabetic)
}

fn write_table(table: &Table, output: &mut Output) {
    let rows: Vec<Vec<String>> = table.grid.iter().map(|row| row.iter().map(cell).map(text).collect()).collect();
    if table.kind == TableKind::Layout || rows.iter().flatten().any(|cell| cell.len() > CELL_BYTES) {
        return table.grid.iter().flatten().for_each(|slot| write_text(cell(slot), output));
    }
    let mut run = Run::new(Kind::Table);
    rows.iter().for_each(|row| run.row(row, Place::default, output));
    run.end(output);
}

fn cell(slot: &CellSlot) -> &[Block] {
    match slot {
        CellSlot::Origin(cell) => &cell.blocks,
        CellSlot::Covered { .. } => &[],
    }
}

fn items(list: &List) -> impl Iterator<Item = (String, &[Block])> {
    list.items.iter().zip(0..).map(|(item, index)| {
        let number =
            || item.marker_label.clone().unwrap_or_else(|| list.marker.label(list.start.saturating_add(index)));
        (if list.ordered() { number() } else { "•".into() }, item.blocks.as_slice())
    })
}

/// Removes the paragraphs that start with `mark`, at any depth.
pub(crate) fn remove_paragraphs(blocks: &mut Vec<Block>, mark: char) {
    edit_all(blocks, &|blocks| {
        blocks.retain(|block| !matches!(block, Block::Paragraph(content) if inline_text(content).starts_with(mark)));
    });
}

/// For the one format whose parser does not report struck text.
pub(crate) fn strike_italics(blocks: &mut Vec<Block>) {
    edit_runs(blocks, &|_, style| style.strike = style.italic);
}

/// Calls `edit` with each run of text, at any depth.
pub(crate) fn edit_runs(blocks: &mut Vec<Block>, edit: &dyn Fn(&mut String, &mut Style)) {
    edit_all(blocks, &|blocks| {
        for block in blocks {
            let (Block::Heading { content, .. } | Block::Paragraph(content)) = block else { continue };
            for inline in content {
                if let Inline::Text { text, style } = inline {
                    edit(text, style);
                }
            }
        }
    });
}

/// Calls `edit` with `blocks`, and with the blocks of every item, cell and quotation in them.
fn edit_all(blocks: &mut Vec<Block>, edit: &dyn Fn(&mut Vec<Block>)) {
    edit(blocks);
    for block in blocks {
        match block {
            Block::List(list) => list.items.iter_mut().for_each(|item| edit_all(&mut item.blocks, edit)),
            Block::Table(table) => {
                for slot in table.grid.iter_mut().flatten() {
                    if let CellSlot::Origin(cell) = slot {
                        edit_all(&mut cell.blocks, edit);
                    }
                }
            }
            Block::BlockQuote(blocks) => edit_all(blocks, edit),
            _ => {}
        }
    }
}

/// All the text of `blocks`, on one line.
pub(crate) fn text(blocks: &[Block]) -> String {
    let pieces = blocks.iter().flat_map(|block| match block {
        Block::Heading { content, .. } | Block::Paragraph(content) => vec![inline_text(content)],
        Block::List(list) => items(list).flat_map(|(label, blocks)| [label, text(blocks)]).collect(),
        Block::Table(table) => table.grid.iter().flatten().map(cell).map(text).collect(),
        Block::BlockQuote(blocks) => vec![text(blocks)],
        Block::CodeBlock { text, .. } | Block::Math(text) => vec![text.clone()],
        Block::Rule => Vec::new(),
    });
    pieces.collect::<Vec<_>>().join(" ")
}

/// Without the descriptions of pictures, which Office makes up by itself.
fn inline_text(content: &[Inline]) -> String {
    let mut line = String::new();
    for inline in content {
        match inline {
            Inline::Text { text, style } if style.strike => line.push_str(&superscript::marked(text)),
            Inline::Text { text, .. } | Inline::Math(text) => line.push_str(text),
            Inline::Link { content, .. } => line.push_str(&inline_text(content)),
            Inline::LineBreak => line.push('\n'),
            Inline::Checkbox(checked) => line.push(symbols::check_box(*checked)),
            Inline::Image { .. } | Inline::Anchor(_) | Inline::NoteRef(_) => {}
        }
    }
    line
}
