//! Reads small files of every format through the crate's public interface. Needs PDFium and Tesseract.

mod archives;
mod corruption;
mod mail;
mod office;
mod outcome;
mod pdf;
mod pdf_layout;
mod pictures;
mod problems;
mod samples;
mod text;
