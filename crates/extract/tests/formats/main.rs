//! Reads small files of every format through the crate's public interface. Needs PDFium and Tesseract.

mod archives;
mod changes;
mod corruption;
mod damage;
mod details;
mod embedded;
mod iwork_and_onenote;
mod mail;
mod notes;
mod office;
mod outcome;
mod outlook;
mod packed;
mod pdf;
mod pdf_details;
mod pdf_fonts;
mod pdf_layout;
mod pdf_papers;
mod pictures;
mod problems;
mod samples;
mod secrets;
mod superscripts;
mod text;
