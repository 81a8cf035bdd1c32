//! The node database: two B-trees that lead from a node to its blocks, and from a block to its place in the file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use flate2::bufread::ZlibDecoder;

use super::cipher::Cipher;
use crate::bytes::number_at;
use crate::formats::mail::MESSAGE_BYTES;
use crate::{Facts, Problem};

/// Where the three generations of the format keep things.
struct Layout {
    /// Of an id or an offset.
    word_bytes: usize,
    node_root_at: usize,
    block_root_at: usize,
    cipher_at: usize,
    page_bytes: usize,
    /// A page's number of entries and its room for them, each of `count_bytes`, then their size and the page's level.
    count_at: usize,
    count_bytes: usize,
    block_alignment: usize,
    trailer_bytes: usize,
    /// In a block's trailer.
    checksum_at: usize,
}

#[rustfmt::skip]
const ANSI: Layout = Layout {
    word_bytes: 4, node_root_at: 188, block_root_at: 196, cipher_at: 461, page_bytes: 512, count_at: 496,
    count_bytes: 1, block_alignment: 64, trailer_bytes: 12, checksum_at: 8,
};
#[rustfmt::skip]
const UNICODE: Layout = Layout {
    word_bytes: 8, node_root_at: 224, block_root_at: 240, cipher_at: 513, count_at: 488, trailer_bytes: 16,
    checksum_at: 4, ..ANSI
};
/// An OST from Outlook 2013 on. Its blocks are larger, and may be compressed.
const LARGE_PAGES: Layout =
    Layout { page_bytes: 4096, count_at: 4056, count_bytes: 2, block_alignment: 512, trailer_bytes: 24, ..UNICODE };

const HEADER_BYTES: usize = 514;
/// In a block's id, marks one that lists other blocks or nodes.
const INTERNAL: u64 = 2;
/// A list of blocks or of subnodes has at most one level of lists below it.
const LIST_LEVELS: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub id: u32,
    data: u64,
    subnodes: u64,
}

pub(super) struct Database {
    file: File,
    layout: Layout,
    cipher: Cipher,
    node_root: u64,
    block_root: u64,
    /// What the open item, a message or a folder, may still read. The lists of a damaged file can repeat a block.
    bytes_left: u64,
    /// What was wrong in the open item without stopping it.
    damage: Option<Problem>,
}

struct Page {
    level: u8,
    entries: Vec<u8>,
    entry_bytes: usize,
}

pub(super) fn broken() -> Problem {
    Problem::damaged("its index points nowhere")
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let mut file = File::open(path)?;
        let mut header = [0; HEADER_BYTES];
        file.read_exact(&mut header)?;
        let layout = match header[10] {
            _ if !header.starts_with(b"!BDN") => return Err(Problem::damaged("it is no Outlook data file")),
            14 | 15 => ANSI,
            21 | 23 => UNICODE,
            36 | 37 => LARGE_PAGES,
            version => return Err(Facts::OldFormat { detail: format!("Outlook data file {version}") }.into()),
        };
        let cipher = Cipher::numbered(header[layout.cipher_at]).ok_or_else(Problem::encrypted)?;
        let root = |at| number_at(&header, at, layout.word_bytes).unwrap_or(0);
        let node_root = root(layout.node_root_at);
        let block_root = root(layout.block_root_at);
        Ok(Self { file, layout, cipher, node_root, block_root, bytes_left: 0, damage: None })
    }

    pub fn has_large_pages(&self) -> bool {
        self.layout.page_bytes == LARGE_PAGES.page_bytes
    }

    pub fn start_item(&mut self) {
        (self.bytes_left, self.damage) = (MESSAGE_BYTES, None);
    }

    pub fn end_item(&mut self) -> Result<(), Problem> {
        self.damage.take().map_or(Ok(()), Err)
    }

    /// Keeps a failure for `end_item`.
    pub fn or_noted<T>(&mut self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.damage = Some(problem)).ok()
    }

    /// Every node that can be reached, with the id of its parent, and why that is not all of them.
    pub fn nodes(&mut self) -> (Vec<(Node, u32)>, Result<(), Problem>) {
        let mut nodes = Vec::new();
        let mut complete = Ok(());
        let mut waiting = vec![self.node_root];
        let mut seen = HashSet::new();
        while let Some(offset) = waiting.pop() {
            match if seen.insert(offset) { self.page(offset) } else { Err(broken()) } {
                Ok(page) if page.level > 0 => waiting.extend(page.entries().rev().map(|entry| self.word(entry, 2))),
                Ok(page) => nodes.extend(page.entries().map(|entry| {
                    (self.node(entry), number_at(entry, 3 * self.layout.word_bytes, 4).unwrap_or(0) as u32)
                })),
                Err(problem) => complete = Err(problem),
            }
        }
        (nodes, complete)
    }

    /// Bytes that change whenever a node does: its data, and the id of its subnodes, since no block is ever rewritten.
    pub fn identity(&mut self, node: &Node) -> Vec<u8> {
        self.start_item();
        let mut identity = self.blocks(node).map_or_else(|_| node.data.to_le_bytes().into(), |blocks| blocks.concat());
        identity.extend(node.subnodes.to_le_bytes());
        identity
    }

    /// A node's data, block by block.
    pub fn blocks(&mut self, node: &Node) -> Result<Vec<Vec<u8>>, Problem> {
        let mut blocks = Vec::new();
        self.gather_blocks(node.data, LIST_LEVELS, &mut blocks)?;
        Ok(blocks)
    }

    pub fn subnodes(&mut self, node: &Node) -> Result<Vec<Node>, Problem> {
        let mut nodes = Vec::new();
        if node.subnodes != 0 {
            self.gather_subnodes(node.subnodes, LIST_LEVELS, &mut nodes)?;
        }
        Ok(nodes)
    }

    fn gather_blocks(&mut self, id: u64, levels: u8, blocks: &mut Vec<Vec<u8>>) -> Result<(), Problem> {
        let block = self.block(id)?;
        if id & INTERNAL == 0 {
            blocks.push(block);
            return Ok(());
        }
        for entry in listed(&block, 8, self.layout.word_bytes)? {
            self.gather_blocks(self.word(entry, 0), levels.checked_sub(1).ok_or_else(broken)?, blocks)?;
        }
        Ok(())
    }

    fn gather_subnodes(&mut self, id: u64, levels: u8, nodes: &mut Vec<Node>) -> Result<(), Problem> {
        let block = self.block(id)?;
        let word_bytes = self.layout.word_bytes;
        let levels = levels.checked_sub(1).ok_or_else(broken)?;
        if block.get(1) == Some(&0) {
            nodes.extend(listed(&block, word_bytes, 3 * word_bytes)?.map(|entry| self.node(entry)));
            return Ok(());
        }
        listed(&block, word_bytes, 2 * word_bytes)?
            .try_for_each(|entry| self.gather_subnodes(self.word(entry, 1), levels, nodes))
    }

    fn block(&mut self, id: u64) -> Result<Vec<u8>, Problem> {
        // The lowest bit of an id is reserved.
        let id = id & !1;
        let entry = self.block_entry(id)?;
        let length = |at| number_at(&entry, 2 * self.layout.word_bytes + at, 2).unwrap_or(0) as usize;
        let stored = length(0);
        let unpacked = if self.has_large_pages() { length(2).max(stored) } else { stored };
        let Layout { block_alignment, trailer_bytes, checksum_at, .. } = self.layout;
        let room = (stored + trailer_bytes).next_multiple_of(block_alignment);
        self.bytes_left =
            self.bytes_left.checked_sub(room.max(unpacked) as u64).ok_or_else(Problem::too_large_for_memory)?;

        let mut block = self.bytes(self.word(&entry, 1), room)?;
        // CRC-32 without the usual inversions.
        let mut checksum = crc32fast::Hasher::new_with_initial(!0);
        checksum.update(&block[..stored]);
        if number_at(&block, room - trailer_bytes + checksum_at, 4) != Some((!checksum.finalize()).into()) {
            self.damage = Some(Problem::damaged("a checksum is wrong"));
        }
        block.truncate(stored);
        if unpacked > stored {
            let packed = std::mem::take(&mut block);
            ZlibDecoder::new(&packed[..]).take(unpacked as u64).read_to_end(&mut block).map_err(Problem::damaged)?;
        }
        if id & INTERNAL == 0 {
            self.cipher.decode(&mut block, id as u32);
        }
        Ok(block)
    }

    fn block_entry(&mut self, id: u64) -> Result<Vec<u8>, Problem> {
        let mut page = self.page(self.block_root)?;
        loop {
            let entry = page.entries().rfind(|entry| self.word(entry, 0) <= id).ok_or_else(broken)?;
            if page.level == 0 {
                return (self.word(entry, 0) == id).then(|| entry.to_vec()).ok_or_else(broken);
            }
            page = Some(self.page(self.word(entry, 2))?).filter(|child| child.level < page.level).ok_or_else(broken)?;
        }
    }

    fn page(&mut self, offset: u64) -> Result<Page, Problem> {
        let Layout { page_bytes, count_at, count_bytes, word_bytes, .. } = self.layout;
        let mut entries = self.bytes(offset, page_bytes)?;
        let count = number_at(&entries, count_at, count_bytes).unwrap_or(0) as usize;
        let sizes_at = count_at + 2 * count_bytes;
        let entry_bytes = usize::from(entries[sizes_at]);
        let level = entries[sizes_at + 1];
        if entry_bytes < 3 * word_bytes || count * entry_bytes > count_at {
            return Err(broken());
        }
        entries.truncate(count * entry_bytes);
        Ok(Page { level, entries, entry_bytes })
    }

    fn bytes(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, Problem> {
        let mut bytes = vec![0; length];
        self.file.seek(SeekFrom::Start(offset)).map_err(|_| broken())?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn word(&self, entry: &[u8], index: usize) -> u64 {
        number_at(entry, index * self.layout.word_bytes, self.layout.word_bytes).unwrap_or(0)
    }

    fn node(&self, entry: &[u8]) -> Node {
        Node { id: self.word(entry, 0) as u32, data: self.word(entry, 1), subnodes: self.word(entry, 2) }
    }
}

impl Page {
    fn entries(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.entries.chunks_exact(self.entry_bytes)
    }
}

/// The entries of an internal block.
fn listed(block: &[u8], header_bytes: usize, entry_bytes: usize) -> Result<impl Iterator<Item = &[u8]>, Problem> {
    let entries = || block.get(header_bytes..)?.get(..number_at(block, 2, 2)? as usize * entry_bytes);
    Ok(entries().ok_or_else(broken)?.chunks_exact(entry_bytes))
}
