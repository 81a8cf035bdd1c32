//! The heap in a node's data, and the list of properties or the table that it holds.

use super::ndb::{Database, Node, broken};
use crate::Problem;
use crate::bytes::{length_at, short_at};
use crate::formats::mapi::{BINARY, NARROW_TEXT, OBJECT, Properties, TIME, WIDE_TEXT};

/// A list of properties has a few hundred at most, which one level of index holds with room to spare.
const MAX_INDEX_LEVELS: u8 = 1;

pub(super) struct Heap<'a> {
    database: &'a mut Database,
    blocks: Vec<Vec<u8>>,
    pub subnodes: Vec<Node>,
}

impl<'a> Heap<'a> {
    pub fn open(database: &'a mut Database, node: &Node) -> Result<Self, Problem> {
        let blocks = database.blocks(node)?;
        let subnodes = database.subnodes(node);
        let subnodes = database.or_noted(subnodes).unwrap_or_default();
        Ok(Self { database, blocks, subnodes })
    }

    /// Of a property context. A value that cannot be read is left out, and noted in the database.
    pub fn properties(&mut self) -> Result<Properties, Problem> {
        let mut properties = Properties::default();
        for record in self.records().ok_or_else(broken)?.chunks_exact(8) {
            let (value_type, id) =
                (u16::from_le_bytes([record[2], record[3]]), u16::from_le_bytes([record[0], record[1]]));
            self.set(&mut properties, id, value_type, &record[4..]);
        }
        Ok(properties)
    }

    /// Of a table context.
    pub fn rows(&mut self) -> Result<Vec<Properties>, Problem> {
        let info = self.root().filter(|info| info.len() >= 22).ok_or_else(broken)?.to_vec();
        let field = |bytes: &[u8], at| usize::from(short_at(bytes, at).unwrap_or(0));
        let present_at = field(&info, 6);
        let row_bytes = field(&info, 8).max(1);
        let blocks = self.value(length_at(&info, 14).unwrap_or(0))?;
        let mut rows = Vec::new();
        // No row spans two blocks.
        for row in blocks.iter().flat_map(|block| block.chunks_exact(row_bytes)) {
            let mut properties = Properties::default();
            for column in info[22..].chunks_exact(8) {
                let width = usize::from(column[6]);
                let bit = usize::from(column[7]);
                let is_present = row.get(present_at + bit / 8).is_some_and(|bits| bits & (0x80 >> (bit % 8)) != 0);
                if let Some(cell) = row.get(field(column, 4)..field(column, 4) + width).filter(|_| is_present) {
                    self.set(&mut properties, field(column, 2) as u16, field(column, 0) as u16, cell);
                }
            }
            rows.push(properties);
        }
        Ok(rows)
    }

    /// `cell` is the value, or says where it is.
    fn set(&mut self, properties: &mut Properties, id: u16, value_type: u16, cell: &[u8]) {
        match (value_type, length_at(cell, 0)) {
            (OBJECT | NARROW_TEXT | WIDE_TEXT | BINARY | TIME, Some(place)) if cell.len() == 4 => {
                let blocks = self.value(place);
                if let Some(blocks) = self.database.or_noted(blocks) {
                    properties.set(id, value_type, blocks.concat());
                }
            }
            _ => properties.set(id, value_type, cell),
        }
    }

    /// A short value is an item of the heap, and a long one the data of a subnode.
    fn value(&mut self, place: usize) -> Result<Vec<Vec<u8>>, Problem> {
        match self.subnodes.iter().find(|node| node.id as usize == place) {
            Some(node) => self.database.blocks(node),
            None => Ok(vec![self.item(place).ok_or_else(broken)?.to_vec()]),
        }
    }

    /// The leaves of the B-tree of properties, eight bytes each.
    fn records(&self) -> Option<Vec<u8>> {
        let header = self.root().filter(|header| matches!(header, [0xb5, 2, 6, ..=MAX_INDEX_LEVELS, ..]))?;
        let top = self.item(length_at(header, 4)?)?;
        if header[3] == 0 {
            return Some(top.to_vec());
        }
        let leaves: Option<Vec<&[u8]>> = top.chunks_exact(6).map(|entry| self.item(length_at(entry, 2)?)).collect();
        Some(leaves?.concat())
    }

    fn root(&self) -> Option<&[u8]> {
        self.item(length_at(self.blocks.first()?, 4)?)
    }

    /// After five bits of zeros, an id has the item's number from 1, and then its block.
    fn item(&self, id: usize) -> Option<&[u8]> {
        if id == 0 {
            return Some(&[]);
        }
        let block_bit = if self.database.has_large_pages() { 19 } else { 16 };
        let block = self.blocks.get(id >> block_bit).filter(|_| id & 0x1f == 0)?;
        let number = (id & ((1 << block_bit) - 1)) >> 5;
        let map = block.get(usize::from(short_at(block, 0)?)..)?;
        let bound = |number: usize| short_at(map, 4 + 2 * number).map(usize::from);
        block.get(bound(number.checked_sub(1)?)?..bound(number)?)
    }
}
