//! Makes the files that hold other documents: ZIPs, mail and mailboxes.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;

/// A ZIP whose entries are stored as they are.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_halves(entries, 0).concat()
}

/// Writes a ZIP of one entry with a gigabyte of nothing after it. It takes no space, but keeps a reader busy hashing
/// for long enough that a test can catch the reader at it.
pub fn write_slow_zip(path: &Path, name: &str, text: &str) {
    const HOLE: u32 = 1 << 30;
    let ([entries, directory], mut file) = (zip_halves(&[(name, text.as_bytes())], HOLE), File::create(path).unwrap());
    file.write_all(&entries).and_then(|()| file.seek_relative(HOLE.into())).unwrap();
    file.write_all(&directory).unwrap();
}

/// The entries, and the directory that follows them after `gap` bytes.
fn zip_halves(entries: &[(&str, &[u8])], gap: u32) -> [Vec<u8>; 2] {
    let (short, long) = (|value: usize| (value as u16).to_le_bytes(), |value: usize| (value as u32).to_le_bytes());
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (name, data) in entries {
        let mut checksum = flate2::Crc::new();
        checksum.update(data);
        // Version 2.0, names in UTF-8, no compression, midnight on 1 January 1980.
        let kind = [20, 0x800, 0, 0, 0x21].map(short).concat();
        let sizes = [checksum.sum() as usize, data.len(), data.len()].map(long).concat();
        let facts = [&kind[..], &sizes, &short(name.len()), &short(0)].concat();
        directory
            .extend([b"PK\x01\x02", &short(20)[..], &facts, &[0; 10], &long(body.len()), name.as_bytes()].concat());
        body.extend([b"PK\x03\x04", &facts[..], name.as_bytes(), data].concat());
    }
    let (count, size, start) = (short(entries.len()), long(directory.len()), long(body.len() + gap as usize));
    directory.extend([&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &size, &start, &short(0)].concat());
    [body, directory]
}

pub struct Mail<'a> {
    pub from: &'a str,
    /// Such as `4 Mar 2021`.
    pub day: &'a str,
    pub subject: &'a str,
    pub body: &'a str,
    /// The name and text of an attachment.
    pub attached: Option<(&'a str, &'a str)>,
}

impl Mail<'_> {
    pub fn eml(&self) -> String {
        let Self { from, day, subject, body, attached } = self;
        let headers = format!("From: {from}\nTo: me@example.org\nDate: {day} 12:00:00 +0000\nSubject: {subject}");
        let plain = "Content-Type: text/plain; charset=utf-8";
        match attached {
            None => format!("{headers}\n{plain}\n\n{body}\n"),
            Some((name, text)) => format!(
                "{headers}\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=cut\n\n--cut\n{plain}\n\n{body}\n\
                 --cut\n{plain}\nContent-Disposition: attachment; filename=\"{name}\"\n\n{text}\n--cut--\n"
            ),
        }
    }
}

pub fn mbox(mails: &[Mail]) -> String {
    mails.iter().map(|mail| format!("From post@example.org Thu Jan  1 00:00:00 2015\n{}\n", mail.eml())).collect()
}

/// Pages of lines of prose, each with a footer and its number. PDFium does without a table of offsets.
pub fn pdf(pages: &[&[&str]], footer: &str) -> String {
    let page = |(lines, number): (&&[&str], usize)| {
        let lines = String::from_iter(lines.iter().map(|line| format!("({line}) Tj 0 -14 Td ")));
        let text = format!("BT /F 11 Tf 40 150 Td {lines}ET BT /F 8 Tf 40 10 Td ({footer}, page {number}) Tj ET");
        let (own, content) = (2 * number + 1, 2 * number + 2);
        format!(
            "{own} 0 obj<</Type/Page/Parent 2 0 R/Contents {content} 0 R>>endobj\n\
             {content} 0 obj<</Length {}>>stream\n{text}\nendstream endobj\n",
            text.len()
        )
    };
    format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
         2 0 obj<</Type/Pages/Count {}/Kids[{}]/MediaBox[0 0 520 200]\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n{}trailer<</Root 1 0 R>>\n",
        pages.len(),
        String::from_iter((1..=pages.len()).map(|number| format!("{} 0 R ", 2 * number + 1))),
        String::from_iter(pages.iter().zip(1..).map(page)),
    )
}
