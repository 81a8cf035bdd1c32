//! What mails share, whichever program saved them: the head, the choice of body, and the attachments.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use kindred_types::Field;
use kindred_types::part::{Kind, Place};

use super::quoting::{self, Stretch};
use super::{html, picture, text};
use crate::output::Output;
use crate::{Problem, extension, ocr};

/// A smaller picture inside a body is a logo, a banner or a signature, unless it has the pixels of a screenshot.
const DECORATION_BYTES: u64 = 48 << 10;
/// Forwarding turns inline pictures into attached ones. Below this size, those are still icons.
const ICON_BYTES: u64 = 8 << 10;
/// The most pixels that such decoration has, across and down: mails are laid out about 600 wide.
const BANNER: (u32, u32) = (700, 200);
/// Digital signatures, which nobody wrote.
const MACHINE_EXTENSIONS: &[&str] = &["p7s", "sig"];

pub(crate) struct Head {
    pub subject: String,
    pub from: String,
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub sent: Option<i64>,
    /// How far the sender's clock was ahead of UTC.
    pub offset: Option<Offset>,
    pub message_id: String,
    /// The ids of the mails that it answers, the earliest first.
    pub references: Vec<String>,
    pub labels: Vec<String>,
}

impl Head {
    pub fn is_reply(&self) -> bool {
        quoting::is_reply(&self.subject, !self.references.is_empty())
    }

    pub fn write(&self, output: &mut Output) {
        let time = self.sent.and_then(|seconds| Timestamp::from_second(seconds).ok());
        // Only a mail that never travelled has no offset, and that was written by this computer's user.
        let time = time.map(|time| time.to_zoned_datetime(self.offset.map_or_else(TimeZone::system, TimeZone::fixed)));
        // A `winmail.dat` seldom repeats the sender of its mail.
        if !self.from.is_empty() || self.sent.is_some() {
            output.sent(Some(&self.from), self.sent, time.as_ref().map(ZonedDateTime::date));
        }
        let details = output.details();
        self.to.iter().chain(&self.cc).for_each(|person| details.add(Field::To, person));
        details.add(Field::MessageId, &self.message_id);
        self.references.iter().for_each(|id| details.add(Field::Reference, id));
        self.labels.iter().for_each(|label| details.add(Field::Tag, label));
        output.part(Kind::Heading, &self.subject, &Place::default());
        let date = time.as_ref().map(written).unwrap_or_default();
        let fields = [
            ("From", &self.from),
            ("To", &self.to.join(", ")),
            ("Cc", &self.cc.join(", ")),
            ("Date", &date),
            ("Labels", &self.labels.join(", ")),
        ];
        let given = fields.iter().filter(|(_, value)| !value.trim_matches(['\0', ' ']).is_empty());
        let lines: String = given.map(|(name, value)| format!("{name}: {value}\n")).collect();
        output.part(Kind::Data, &lines, &Place::default());
    }
}

/// In UTC, unless that would name another day than the sender's. Changing this text has mail embedded again.
fn written(time: &ZonedDateTime) -> String {
    let utc = time.with_time_zone(TimeZone::UTC);
    match utc.date() == time.date() {
        true => utc.strftime("%Y-%m-%d %H:%M UTC").to_string(),
        false => time.strftime("%Y-%m-%d %H:%M %:z").to_string(),
    }
}

/// The offset from UTC that a `Date` header gives.
pub(crate) fn offset_of(date: &mail_parser::DateTime) -> Option<Offset> {
    let seconds = i32::from(date.tz_hour) * 3600 + i32::from(date.tz_minute) * 60;
    Offset::from_seconds(if date.tz_before_gmt { -seconds } else { seconds }).ok()
}

/// As "Ada Byron <ada@example.org>", or whichever of the two is known.
pub(crate) fn person(name: &str, address: &str) -> String {
    match (name.trim(), address.trim()) {
        ("", only) | (only, "") => only.into(),
        (name, address) if name == address => address.into(),
        (name, address) => format!("{name} <{address}>"),
    }
}

/// Writes one of a body's two forms: the HTML, which has real paragraphs, unless it says much less than the plain one.
pub(crate) fn write_body(plain: &str, markup: &str, is_reply: bool, output: &mut Output) -> Result<(), Problem> {
    let mut page = html::parse(markup);
    let shown: usize = page.blocks.iter().map(|block| block.text.split_whitespace().count()).sum();
    // The plain form spells out its links, and marks its quotations.
    let written = plain.split_whitespace().filter(|word| !word.contains("://") && word.contains(char::is_alphanumeric));
    if shown * 10 >= written.count() * 9 && shown > 0 {
        if is_reply {
            let mut body =
                Vec::from_iter(page.blocks.iter().map(|block| Stretch { text: &block.text, quoted: block.quoted }));
            quoting::complete(&mut body);
            let quoted = Vec::from_iter(body.iter().map(|stretch| stretch.quoted));
            page.blocks
                .iter_mut()
                .zip(quoted)
                .filter(|(_, quoted)| *quoted)
                .for_each(|(block, _)| block.kind = Kind::Quoted);
        }
        page.write(&Place::default(), output);
        return Ok(());
    }
    if !is_reply {
        return text::write(plain.as_bytes(), &Place::default(), output);
    }
    let mut body = quoting::lines(plain);
    quoting::complete(&mut body);
    for lines in body.chunk_by(|a, b| a.quoted == b.quoted && !a.text.trim().is_empty()) {
        let paragraph = Vec::from_iter(lines.iter().map(|line| line.text)).join("\n");
        output.part(if lines[0].quoted { Kind::Quoted } else { Kind::Prose }, &paragraph, &Place::default());
    }
    Ok(())
}

/// Gives the attachments of one mail names that differ.
#[derive(Default)]
pub(crate) struct Attachments(HashSet<String>);

impl Attachments {
    /// `inline` says that the body shows it.
    pub fn file(&mut self, name: &str, inline: bool, size: u64, bytes: &mut dyn Read, output: &mut Output) {
        let extension = extension::of(Path::new(name));
        if MACHINE_EXTENSIONS.contains(&extension.as_str()) {
            return;
        }
        let small = size < if inline { DECORATION_BYTES } else { ICON_BYTES };
        if !small || !picture::READER.extensions.contains(&extension.as_str()) {
            return output.member_file(&self.name(name), bytes);
        }
        let mut whole = Vec::new();
        let sides = bytes.take(size).read_to_end(&mut whole).ok().and_then(|_| ocr::may_hold_text(&whole));
        if sides.is_some_and(|(width, height)| width > BANNER.0 || height > BANNER.1) {
            output.member_file(&self.name(name), &mut whole.as_slice());
        }
    }

    pub fn name(&mut self, wanted: &str) -> String {
        let wanted = wanted.replace(['/', '\\'], "-");
        let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let name = if self.0.contains(&wanted) { format!("{stem} ({}){extension}", self.0.len() + 1) } else { wanted };
        self.0.insert(name.clone());
        name
    }
}
