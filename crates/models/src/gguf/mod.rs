//! The GGUF file format: a header of typed keys and of tensors' shapes, then the tensors' data.

mod read;
mod write;

pub use read::Header;
pub use write::{Precision, Writer};

const MAGIC: &[u8; 4] = b"GGUF";
const ALIGNMENT: u64 = 32;

/// The keys under which the importer records what GGUF has no standard key for.
pub mod key {
    /// `tokenizer.json`. This key is a standard one, though llama.cpp does not read it.
    pub const ORIGINAL_TOKENIZER: &str = "tokenizer.huggingface.json";
    pub const TOKEN_LIMIT: &str = "kindred.token_limit";
    pub const QUERY_PREFIX: &str = "kindred.query_prefix";
    pub const DOCUMENT_PREFIX: &str = "kindred.document_prefix";
    /// Whether a text is put in Unicode's composed form before it is tokenised.
    pub const NFC: &str = "kindred.nfc";
    /// What to add to a token's id to make it one of a pair's second text.
    pub const SECOND_TEXT_OFFSET: &str = "kindred.second_text_offset";
    /// An answer model's head, for the start and for the end of the answer: its weights and its bias, in decimals.
    pub const ANSWER_HEAD: [&str; 2] = ["kindred.answer_start", "kindred.answer_end"];
}

/// The numbers of the types of a key's value.
mod kind {
    pub const U8: u32 = 0;
    pub const U32: u32 = 4;
    pub const I32: u32 = 5;
    pub const F32: u32 = 6;
    pub const BOOL: u32 = 7;
    pub const STRING: u32 = 8;
    pub const ARRAY: u32 = 9;

    /// The size of a value that is a number.
    pub fn size(kind: u32) -> Option<u64> {
        match kind {
            0 | 1 | BOOL => Some(1),
            2 | 3 => Some(2),
            U32 | I32 | F32 => Some(4),
            10..=12 => Some(8),
            _ => None,
        }
    }
}
