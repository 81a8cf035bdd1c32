//! Reads a GGUF's header, so that a bad file is named before llama.cpp can abort on it.

use std::collections::HashMap;

use super::{ALIGNMENT, MAGIC, kind};

const CUT_OFF: &str = "it is cut off, as by an unfinished download. Download it again";
const DAMAGED: &str = "its header is damaged. Download it again";

#[derive(Debug, Default)]
pub struct Header<'file> {
    pub numbers: HashMap<&'file str, u64>,
    pub strings: HashMap<&'file str, &'file str>,
    pub array_lengths: HashMap<&'file str, u64>,
    pub tensors: Vec<&'file str>,
    /// The data of the tensors that are F32.
    pub floats: HashMap<&'file str, &'file [u8]>,
}

impl<'file> Header<'file> {
    /// The error is the cause, in words that follow "cannot be used:".
    pub fn read(file: &'file [u8]) -> Result<Self, &'static str> {
        let mut rest = Bytes(file.strip_prefix(MAGIC).ok_or(match file.trim_ascii_start().first() {
            None => "it is empty. Download it again",
            Some(b'<' | b'{') => "it is a web page, not a GGUF. Download the file itself, not the page that shows it",
            Some(_) => "it is not a GGUF file",
        })?);
        if !matches!(rest.number(4)?, 2 | 3) {
            return Err("it is in a version of GGUF that Kindred does not read");
        }
        let (tensor_count, key_count) = (rest.number(8)?, rest.number(8)?);

        let mut header = Self::default();
        for _ in 0..key_count {
            let key = rest.text()?;
            match rest.number(4)? as u32 {
                kind::STRING => drop(header.strings.insert(key, rest.text()?)),
                kind::ARRAY => drop(header.array_lengths.insert(key, rest.skip_array()?)),
                other => drop(header.numbers.insert(key, rest.number(kind::size(other).ok_or(DAMAGED)?)?)),
            }
        }

        let (mut data_size, mut floats) = (0, Vec::new());
        for _ in 0..tensor_count {
            let name = rest.text()?;
            header.tensors.push(name);
            let values = (0..rest.number(4)?).try_fold(1, |n: u64, _| n.checked_mul(rest.number(8)?).ok_or(DAMAGED))?;
            let (precision, offset) = (rest.number(4)?, rest.number(8)?);
            data_size = offset.saturating_add(least_size(precision, values)).max(data_size);
            if precision == 0 {
                floats.push((name, offset as usize, values as usize));
            }
        }
        let alignment = header.numbers.get("general.alignment").copied().unwrap_or(ALIGNMENT);
        let data_start = ((file.len() - rest.0.len()) as u64).checked_next_multiple_of(alignment).ok_or(DAMAGED)?;
        if data_start.saturating_add(data_size) > file.len() as u64 {
            return Err(CUT_OFF);
        }
        let data = &file[data_start as usize..];
        header.floats = floats.into_iter().map(|(name, at, values)| (name, &data[at..at + 4 * values])).collect();
        Ok(header)
    }
}

/// The bytes that a tensor takes: exact for F32, F16, Q8_0 and BF16, and a bit a value for the rest.
fn least_size(precision: u64, values: u64) -> u64 {
    match precision {
        0 => values.saturating_mul(4),
        1 | 30 => values.saturating_mul(2),
        8 => (values / 32).saturating_mul(34),
        _ => values / 8,
    }
}

struct Bytes<'file>(&'file [u8]);

impl<'file> Bytes<'file> {
    fn take(&mut self, count: u64) -> Result<&'file [u8], &'static str> {
        self.0.split_off(..usize::try_from(count).map_err(|_| CUT_OFF)?).ok_or(CUT_OFF)
    }

    fn number(&mut self, size: u64) -> Result<u64, &'static str> {
        Ok(self.take(size)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn string(&mut self) -> Result<&'file [u8], &'static str> {
        let length = self.number(8)?;
        self.take(length)
    }

    fn text(&mut self) -> Result<&'file str, &'static str> {
        str::from_utf8(self.string()?).map_err(|_| DAMAGED)
    }

    fn skip_array(&mut self) -> Result<u64, &'static str> {
        let (item, length) = (self.number(4)? as u32, self.number(8)?);
        if item == kind::STRING {
            (0..length).try_for_each(|_| self.string().map(drop))?;
        } else {
            self.take(kind::size(item).and_then(|size| size.checked_mul(length)).ok_or(DAMAGED)?)?;
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{Precision, Writer};
    use super::*;

    fn sample() -> Vec<u8> {
        let mut writer = Writer::default();
        writer.string("general.architecture", "bert");
        writer.number("bert.block_count", 6);
        writer.strings("tokenizer.ggml.tokens", &["a", "b"]);
        writer.tensor("norm", &[8], Precision::F32, &[1.0; 8]);
        writer.tensor("matrix", &[16, 32], Precision::Q8, &[0.5; 512]);
        let mut file = Vec::new();
        writer.finish(&mut file).unwrap();
        file
    }

    #[test]
    fn what_is_written_is_read_back() {
        let file = sample();
        let header = Header::read(&file).unwrap();
        assert_eq!(header.strings["general.architecture"], "bert");
        assert_eq!(header.numbers["bert.block_count"], 6);
        assert_eq!(header.array_lengths["tokenizer.ggml.tokens"], 2);
        assert_eq!(header.tensors, ["norm", "matrix"]);
        assert_eq!(header.floats["norm"], 1f32.to_le_bytes().repeat(8));
    }

    #[test]
    fn a_file_cut_anywhere_is_said_to_be_cut_off() {
        let file = sample();
        for length in MAGIC.len()..file.len() {
            assert_eq!(Header::read(&file[..length]).unwrap_err(), CUT_OFF, "at {length}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_corrupt_header_claims_no_more_than_the_file_holds(changes in prop::collection::vec((0..260usize, any::<u8>()), 1..6)) {
            let mut file = sample();
            for (at, byte) in changes {
                file[at] = byte;
            }
            if let Ok(header) = Header::read(&file) {
                prop_assert!(header.array_lengths.values().all(|&length| length < file.len() as u64));
            }
        }
    }
}
