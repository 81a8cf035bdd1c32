//! Source code, streamed in blocks that start at the left edge after a blank line.

use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::run::Run;
use crate::{Problem, decode};

#[rustfmt::skip]
pub(crate) const READER: Reader = Reader {
    name: "code",
    version: 1,
    extensions: &[
        "asm", "awk", "bash", "bat", "c", "cc", "cjs", "clj", "cls", "cmake", "cmd", "cpp", "cs", "css", "cu", "cxx",
        "dart", "diff", "do", "el", "elm", "erl", "ex", "exs", "f", "f90", "fish", "fs", "go", "gradle", "graphql",
        "groovy", "h", "hpp", "hs", "java", "jl", "js", "jsx", "kt", "kts", "less", "lisp", "lua", "m", "mjs", "mk",
        "ml", "mm", "nim", "nix", "pas", "patch", "php", "pl", "pm", "proto", "ps1", "py", "pyi", "r", "rb", "rs", "s",
        "sas", "sass", "scala", "scm", "scss", "sh", "sql", "sty", "sv", "svelte", "swift", "tcl", "tf", "ts", "tsx",
        "v", "vb", "vhd", "vim", "vue", "zig", "zsh",
    ],
    safe_to_open: Safe::None,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::Likely(|head| head.starts_with(b"#!/")),
    read,
};

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut block = Run::new(Kind::Code);
    let mut after_blank = false;
    decode::for_each_line(decode::open(path)?, |line, number| {
        if after_blank && line.starts_with(|c: char| !c.is_whitespace()) {
            block.end(output);
        }
        after_blank = line.trim().is_empty();
        block.line(line, || Place::on_line(number), output);
    })?;
    block.end(output);
    Ok(())
}
