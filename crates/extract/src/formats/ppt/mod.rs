//! PowerPoint's binary format. Its parser does not say where a slide ends, so parts have no slide number.

mod raised;

use std::io::Read;
use std::path::Path;

use anydoc::Format;
use encoding_rs::UTF_16LE;
use flate2::bufread::ZlibDecoder;
use kindred_types::part::{Kind, PageUnit, Place};

use crate::Problem;
use crate::bytes::{length_at, short_at, take_counted};
use crate::office::links::Addresses;
use crate::office::{blocks, compound, embedded};
use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};

pub(crate) const READER: Reader = Reader {
    name: "ppt",
    version: 4,
    extensions: &["ppt", "pps", "pot"],
    safe_to_open: Safe::Only(&["ppt"]),
    page_unit: PageUnit::Slide,
    storage: Storage::Structured,
    signature: Signature::Holds(&[MAIN_STREAM]),
    read,
};

const MAIN_STREAM: &str = "PowerPoint Document";

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let mut bytes = blocks::load(path)?;
    let mut file = compound::open(path)?;
    file.offer_summary(output);
    let mut records = file.bytes(MAIN_STREAM).unwrap_or_default();
    let has_superscripts = raised::italicise(&mut records);
    if has_superscripts {
        compound::overwrite(&mut bytes, MAIN_STREAM, &records)?;
    }
    let (mut slides, assets) = blocks::parse_with_assets(&bytes, Format::Ppt)?;
    if has_superscripts {
        blocks::strike_italics(&mut slides);
    }
    blocks::write(&slides, output);
    output.part(Kind::Prose, &addresses(&records, &blocks::text(&slides)), &Place::default());
    blocks::write_pictures(&assets, output);
    write_objects(&records, output)?;
    file.damage()
}

/// Those of all links, which the file lists apart from its slides ([MS-PPT] 2.10.16).
fn addresses(records: &[u8], shown: &str) -> String {
    const LINK: u16 = 0x0fd7;
    /// The header of the second text in a link.
    const TARGET: [u8; 4] = [0x10, 0, 0xba, 0x0f];
    let mut addresses = Addresses::default();
    let mut link_end = 0;
    let mut at = 0;
    while let Some((record, length)) = short_at(records, at + 2).zip(length_at(records, at + 4)) {
        if record == LINK {
            link_end = at + 8 + length;
        } else if at < link_end && records[at..].starts_with(&TARGET) {
            addresses.add(&UTF_16LE.decode(records[at + 8..].get(..length).unwrap_or_default()).0, shown);
        }
        // The records in a container follow its header, like any others.
        at += 8 + if records[at] & 0xf == 0xf { 0 } else { length };
    }
    addresses.take()
}

/// Each is a record at the top level, and mostly compressed ([MS-PPT] 2.10.34).
fn write_objects(mut records: &[u8], output: &mut Output) -> Result<(), Problem> {
    let mut number = 0;
    while let Some((header, body)) = records.split_off(..4).zip(take_counted(&mut records)) {
        let mut unpacked = Vec::new();
        let object = match (header, length_at(body, 0)) {
            ([0x00, 0, 0x11, 0x10], _) => body,
            ([0x10, 0, 0x11, 0x10], Some(length)) => {
                output.unpack(length as u64)?;
                // PowerPoint may leave out the stream's end. A real fault shows in the object.
                ZlibDecoder::new(&body[4..]).take(length as u64).read_to_end(&mut unpacked).ok();
                &unpacked
            }
            _ => continue,
        };
        number += 1;
        embedded::object(&format!("object-{number}"), object, output);
    }
    Ok(())
}
