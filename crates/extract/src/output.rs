//! What a format writes to: it cleans and bounds parts, settles the title, and reads members within the limits.

use std::cell::{Cell, RefCell};
use std::io::Read;
use std::path::Path;

use jiff::civil::Date;
use kindred_types::Field;
use kindred_types::part::{Kind, Part, Place};

use crate::changes::{Branch, Key, Known, Mark, key_of};
use crate::ocr::{Embedded, Picture, Recall, Recogniser};
use crate::problems::catching_panics;
use crate::secrets::Screen;
use crate::{Details, Document, Event, Facts, Options, Problem, Secret, clean, extension, title};

const PART_BYTES: usize = 60 << 10;
/// A heading that comes after more parts than this names a section, not the document.
const TITLE_PARTS: usize = 8;

pub(crate) type ReadFile = fn(&Path, &mut Output) -> Result<(), Problem>;
/// Reads named bytes of any format. It is handed in, so that no reader depends on the table that lists it.
pub(crate) type ReadBytes = fn(&str, &mut dyn Read, &mut Output) -> Result<(), Problem>;

/// One document while it is read.
pub(crate) struct Output<'a> {
    pub options: &'a Options,
    pub recogniser: &'a Recogniser<'a>,
    pub pictures: Embedded,
    sink: &'a mut dyn FnMut(Event),
    read_bytes: ReadBytes,
    document: Document,
    /// The events that wait for the title, which the `Document` before them carries. `None` once that is sent.
    held: Option<Vec<Event>>,
    /// Whether no heading may become the title any more.
    title_is_final: bool,
    has_text: bool,
    screen: Screen,
    /// The first that was taken out of its text.
    secret: Option<Secret>,
    /// The day on which the mail that it is, or lies in, was sent, by the sender's clock.
    sent_day: Option<Date>,
    members: u32,
    depth: u32,
    /// Shared by a file and all its members.
    unpacked_bytes: &'a Cell<u64>,
    /// `None` where no marks are wanted.
    known: Option<&'a RefCell<Known>>,
    branch: Branch,
    /// How many branches the file has had so far.
    branches: &'a Cell<u32>,
    /// It is the first document of its branch, which is known by its bytes.
    starts_branch: bool,
    /// Each of its members starts a branch.
    has_branches: bool,
    bytes: Option<Key>,
    /// It is known, and so not read.
    kept: bool,
}

pub(crate) fn read_file(
    read: ReadFile,
    read_bytes: ReadBytes,
    path: &Path,
    options: &Options,
    known: Option<Known>,
    recall: Recall,
    sink: &mut dyn FnMut(Event),
) -> Result<(), Problem> {
    let known = known.map(RefCell::new);
    let mut output = Output {
        options,
        recogniser: &Recogniser::new(&options.ocr, recall),
        pictures: Embedded::default(),
        sink,
        read_bytes,
        document: Document::default(),
        held: Some(Vec::new()),
        title_is_final: false,
        has_text: false,
        screen: Screen::default(),
        secret: None,
        sent_day: None,
        members: 0,
        depth: 0,
        unpacked_bytes: &Cell::new(0),
        known: known.as_ref(),
        branch: Branch::default(),
        branches: &Cell::new(0),
        starts_branch: false,
        has_branches: true,
        bytes: None,
        kept: false,
    };
    output.complete(|output| read(path, output))
}

impl Output<'_> {
    /// Offers a title from the file's metadata. The first real one wins.
    pub fn metadata_title(&mut self, text: &str) {
        self.document.title = self.document.title.take().or_else(|| title::from_metadata(text));
    }

    /// Offers a title that the author wrote.
    pub fn title(&mut self, text: &str) {
        self.document.title =
            self.document.title.take().or_else(|| title::from_text(text).filter(|title| !title::is_section(title)));
    }

    /// Gives a note its title or none, whatever headings follow. Its details must be complete, and its text not empty.
    pub fn settle_title(&mut self, text: Option<&str>) {
        self.final_title(text);
        self.open();
    }

    /// Gives the document its title or none, whatever headings follow. It may yet turn out to have no text.
    pub fn final_title(&mut self, text: Option<&str>) {
        self.document.title = text.and_then(title::from_text);
        self.title_is_final = true;
    }

    /// Keeps the headings that follow from becoming the title.
    pub fn keep_title(&mut self) {
        self.title_is_final = true;
    }

    /// To add to, before the document's first part.
    pub fn details(&mut self) -> &mut Details {
        &mut self.document.details
    }

    /// Marks the document, and the members that follow, as a mail. Must come before its parts.
    pub fn sent(&mut self, sender: Option<&str>, time: Option<i64>, day: Option<Date>) {
        self.document.sender = sender.map(clean::one_line).filter(|sender| !sender.is_empty());
        self.document.sent = time.or(self.document.sent);
        self.sent_day = day.or(self.sent_day);
    }

    pub fn part(&mut self, kind: Kind, text: &str, place: &Place) {
        let text = if kind == Kind::Heading { clean::one_line(text) } else { clean::text(text) };
        let text = self.without_secrets(kind, text);
        let kind = if kind == Kind::Heading && text.chars().count() > title::MAX_CHARS { Kind::Prose } else { kind };
        if kind == Kind::Heading
            && self.held.is_some()
            && !self.title_is_final
            && !title::is_filler(&text)
            && (!self.has_text || title::is_likely(&text))
        {
            self.title(&text);
        }
        let mut place = place.clone();
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(clean::cut(rest, PART_BYTES));
            // Indentation means something in code, and a tab is an empty cell.
            let indented = matches!(kind, Kind::Code | Kind::Table);
            let text = if indented { piece.trim_start_matches('\n') } else { piece.trim_start() }.trim_end();
            if !text.is_empty() {
                self.has_text = true;
                self.send(Event::Part(Part { text: text.into(), kind, place: place.clone() }));
            }
            place.line = place.line.map(|line| line.saturating_add(piece.matches('\n').count() as u32));
            rest = after;
        }
    }

    /// Says that the next part is more of the last one, which was ended only for its size.
    pub fn continue_part(&mut self) {
        self.screen.continue_part();
    }

    fn without_secrets(&mut self, kind: Kind, text: String) -> String {
        if self.options.reads_secrets {
            return text;
        }
        let Some((rest, secret)) = self.screen.apply(kind, &text) else { return text };
        if self.secret.is_none() {
            self.secret = Some(secret);
            self.send(Event::Problem(Facts::Secret(secret).into()));
        }
        rest
    }

    /// Passes on the boxes of what OCR has read.
    pub fn recognised(&mut self, picture: Picture) {
        self.send(Event::Picture(picture));
    }

    /// Says that the reader is alive. The second time also ends the wait for a title, lest it seem to hang.
    pub fn progress(&mut self) {
        if self.held.as_ref().is_some_and(|held| held.contains(&Event::Progress)) {
            self.open();
        }
        self.send(Event::Progress);
    }

    /// Reports what is missing from the document. It is the document's failure if nothing else was read.
    pub fn incomplete(&mut self, problem: Problem) -> Result<(), Problem> {
        if !self.has_text {
            return Err(problem);
        }
        self.send(Event::Problem(problem));
        Ok(())
    }

    /// Counts bytes that are about to be unpacked against the limit.
    pub fn unpack(&self, bytes: u64) -> Result<(), Problem> {
        let total = self.unpacked_bytes.get().saturating_add(bytes);
        if total > self.options.max_unpacked_bytes {
            return Err(Facts::UnpackLimit { limit_mib: self.options.max_unpacked_bytes >> 20 }.into());
        }
        self.unpacked_bytes.set(total);
        Ok(())
    }

    /// Reads a member from its bytes, in whatever format they are.
    pub fn member_file(&mut self, name: &str, bytes: &mut dyn Read) {
        self.member(name, |output| output.unwrapped(name, bytes));
    }

    /// Lets `read` write a member, unless the caller has it. `identity` is any bytes that change whenever it does.
    pub fn member_known_by(
        &mut self,
        name: &str,
        identity: &[u8],
        read: impl FnOnce(&mut Output) -> Result<(), Problem>,
    ) {
        self.member(name, |output| if output.is_known(blake3::hash(identity)) { Ok(()) } else { read(output) });
    }

    /// Says which bytes a member has, before anything is written to it. If it is known, nothing must be.
    pub fn is_known(&mut self, bytes: blake3::Hash) -> bool {
        self.bytes = Some(key_of(bytes.as_bytes()));
        let Some(known) = self.known else { return false };
        if !self.starts_branch || self.branch.key.is_some() {
            return false;
        }
        // Its type, and what it inherits from a mail around it, are part of what reading it gives.
        let inherited = serde_json::json!(Document { member: None, ..self.document.clone() }).to_string();
        let key = key_of(blake3::keyed_hash(bytes.as_bytes(), inherited.as_bytes()).as_bytes());
        self.branch.key = Some(key);
        self.kept = known.borrow_mut().take(&key);
        if self.kept {
            (self.sink)(Event::Mark(Mark::Kept(self.branch.clone())));
        }
        self.kept
    }

    /// Has each member of a mailbox inside an archive known by its own bytes, as those of a file are. It must come
    /// before all else.
    pub fn know_members_singly(&mut self) {
        if std::mem::take(&mut self.starts_branch) {
            self.has_branches = true;
            self.branch.key = None;
        }
    }

    /// Reads this document from the bytes that it decompresses or decrypts to, which must not be wrapped again.
    pub fn unwrapped(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), Problem> {
        (self.read_bytes)(name, bytes, self)
    }

    /// Lets `read` write a member, whose failure is its own. This document can have no more parts afterwards.
    pub fn member(&mut self, name: &str, read: impl FnOnce(&mut Output) -> Result<(), Problem>) {
        // An archive inside a file is only a folder: it gets a document if it has something to say.
        let unread = self.unread_pictures();
        if self.has_text || self.depth == 0 || unread.is_some() {
            self.open();
        }
        unread.into_iter().for_each(|problem| self.send(Event::Problem(problem)));
        self.members += 1;
        let name = clean::one_line(name);
        let path = self.document.member.as_ref().map_or(name.clone(), |parent| format!("{parent}/{name}"));
        let branch = if self.has_branches {
            self.branches.set(self.branches.get() + 1);
            Branch { number: self.branches.get(), name: path.clone(), key: None }
        } else {
            self.branch.clone()
        };
        let document = Document {
            file_type: extension::of(Path::new(&name)),
            member: Some(path),
            title: None,
            sender: self.document.sender.clone(),
            sent: self.document.sent,
            details: Details::default(),
        };
        let mut member = Output {
            options: self.options,
            recogniser: self.recogniser,
            pictures: Embedded::default(),
            sink: self.sink,
            read_bytes: self.read_bytes,
            document,
            held: Some(Vec::new()),
            title_is_final: false,
            has_text: false,
            screen: Screen::default(),
            secret: None,
            sent_day: self.sent_day,
            members: 0,
            depth: self.depth + 1,
            unpacked_bytes: self.unpacked_bytes,
            known: self.known,
            branch,
            branches: self.branches,
            starts_branch: self.has_branches,
            has_branches: false,
            bytes: None,
            kept: false,
        };
        let limit = self.options.max_nesting;
        let outcome =
            if member.depth > limit { Err(Facts::NestingLimit { limit }.into()) } else { member.complete(read) };
        if let Err(problem) = outcome {
            if member.members > 0 && member.held.is_none() {
                member.held = Some(Vec::new());
            }
            member.open();
            member.send(Event::Problem(problem));
        }
    }

    /// Gives the next message of a mailbox file the whole limit: years of attachments add up to any size.
    pub fn reset_unpacked(&self) {
        if self.depth == 0 {
            self.unpacked_bytes.set(0);
        }
    }

    fn complete(&mut self, read: impl FnOnce(&mut Output) -> Result<(), Problem>) -> Result<(), Problem> {
        let outcome = catching_panics(|| read(self));
        let outcome = outcome.and_then(|()| self.unread_pictures().map_or(Ok(()), |problem| self.incomplete(problem)));
        if self.has_text {
            self.open();
        }
        match outcome {
            Ok(()) if !self.has_text && self.members == 0 && !self.kept => {
                // It is the document's failure now, so it need not be told twice.
                self.held.iter_mut().for_each(|held| held.retain(|event| !matches!(event, Event::Problem(_))));
                Err(self.secret.map_or(Facts::Empty, Facts::Secret).into())
            }
            outcome => outcome,
        }
    }

    fn send(&mut self, event: Event) {
        let Some(held) = &mut self.held else { return (self.sink)(event) };
        held.push(event);
        if self.has_text && (self.document.title.is_some() || held.len() >= TITLE_PARTS) {
            self.open();
        }
    }

    fn open(&mut self) {
        if let Some(held) = self.held.take() {
            if self.known.is_some() && self.depth > 0 {
                (self.sink)(Event::Mark(Mark::Member { branch: self.branch.clone(), bytes: self.bytes }));
            }
            let mut document = self.document.clone();
            // An attachment that has a date of its own keeps it.
            self.sent_day.iter().for_each(|day| document.details.add(Field::Date, &day.to_string()));
            (self.sink)(Event::Document(document));
            held.into_iter().for_each(&mut *self.sink);
        }
    }
}
