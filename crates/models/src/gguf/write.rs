//! Writes a GGUF.

use std::io::{self, Write};

use half::f16;

use super::{ALIGNMENT, MAGIC, kind};

/// The values that share one scale in Q8_0.
const BLOCK: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    F32 = 0,
    Q8 = 8,
}

#[derive(Default)]
pub struct Writer {
    key_count: u64,
    keys: Vec<u8>,
    tensor_count: u64,
    shapes: Vec<u8>,
    data: Vec<u8>,
}

impl Writer {
    pub fn number(&mut self, key: &str, value: u32) {
        self.key(key, kind::U32).extend(value.to_le_bytes());
    }

    pub fn float(&mut self, key: &str, value: f32) {
        self.key(key, kind::F32).extend(value.to_le_bytes());
    }

    pub fn flag(&mut self, key: &str, value: bool) {
        self.key(key, kind::BOOL).push(value.into());
    }

    pub fn string(&mut self, key: &str, value: &str) {
        put_string(self.key(key, kind::STRING), value);
    }

    pub fn strings(&mut self, key: &str, values: &[impl AsRef<str>]) {
        let out = self.array(key, kind::STRING, values.len());
        values.iter().for_each(|value| put_string(out, value.as_ref()));
    }

    pub fn integers(&mut self, key: &str, values: &[i32]) {
        self.array(key, kind::I32, values.len()).extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    pub fn floats(&mut self, key: &str, values: &[f32]) {
        self.array(key, kind::F32, values.len()).extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    pub fn bytes(&mut self, key: &str, values: &[u8]) {
        self.array(key, kind::U8, values.len()).extend(values);
    }

    /// `shape` is in PyTorch's order, rows first. Rows that are no whole number of blocks stay F32.
    pub fn tensor(&mut self, name: &str, shape: &[usize], wanted: Precision, values: &[f32]) {
        let precision = if shape.last().is_some_and(|row| row % BLOCK == 0) { wanted } else { Precision::F32 };
        self.data.resize(self.data.len().next_multiple_of(ALIGNMENT as usize), 0);
        self.tensor_count += 1;
        put_string(&mut self.shapes, name);
        self.shapes.extend((shape.len() as u32).to_le_bytes());
        self.shapes.extend(shape.iter().rev().flat_map(|&size| (size as u64).to_le_bytes()));
        self.shapes.extend((precision as u32).to_le_bytes());
        self.shapes.extend((self.data.len() as u64).to_le_bytes());
        match precision {
            Precision::F32 => self.data.extend(values.iter().flat_map(|value| value.to_le_bytes())),
            Precision::Q8 => values.chunks(BLOCK).for_each(|block| put_q8(&mut self.data, block)),
        }
    }

    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        let counts = [self.tensor_count.to_le_bytes(), self.key_count.to_le_bytes()].concat();
        let mut header = [MAGIC, &3u32.to_le_bytes()[..], &counts, &self.keys, &self.shapes].concat();
        for bytes in [&mut header, &mut self.data] {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT as usize), 0);
            out.write_all(bytes)?;
        }
        Ok(())
    }

    fn key(&mut self, key: &str, kind: u32) -> &mut Vec<u8> {
        self.key_count += 1;
        put_string(&mut self.keys, key);
        self.keys.extend(kind.to_le_bytes());
        &mut self.keys
    }

    fn array(&mut self, key: &str, item: u32, length: usize) -> &mut Vec<u8> {
        let out = self.key(key, kind::ARRAY);
        out.extend(item.to_le_bytes());
        out.extend((length as u64).to_le_bytes());
        out
    }
}

fn put_string(out: &mut Vec<u8>, text: &str) {
    out.extend((text.len() as u64).to_le_bytes());
    out.extend(text.as_bytes());
}

fn put_q8(out: &mut Vec<u8>, block: &[f32]) {
    let scale = f16::from_f32(block.iter().fold(0.0, |top: f32, value| top.max(value.abs())) / 127.0);
    out.extend(scale.to_le_bytes());
    // Dividing by the scale as stored, not as computed, keeps its rounding out of the values. A scale of 0 gives 0.
    let scale = scale.to_f32();
    out.extend(block.iter().map(|value| (value / scale).round().clamp(-127.0, 127.0) as i8 as u8));
}
