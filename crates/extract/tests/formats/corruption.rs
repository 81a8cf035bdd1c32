//! Any cut or corrupted file gives text or a problem: never a panic, a hang, or events that break the rules.

use kindred_extract::Options;
use kindred_types::Code;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::outcome::{read_with, with_password};
use crate::samples::{self, fixture};
use crate::{embedded, exports, iwork_and_onenote, notes, outlook, packed};

/// For each sample. `PROPTEST_CASES` asks for a longer run.
const CASES: u32 = 24;

#[derive(Debug, Clone)]
enum Harm {
    Cut(Index),
    Overwrite(Vec<(Index, u8)>),
    /// Copies a stretch to another place, which repeats and unbalances markup.
    Splice {
        from: Index,
        length: usize,
        to: Index,
    },
}

impl Harm {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            any::<Index>().prop_map(Self::Cut),
            prop::collection::vec(any::<(Index, u8)>(), 1..12).prop_map(Self::Overwrite),
            (any::<Index>(), 1..80usize, any::<Index>()).prop_map(|(from, length, to)| Self::Splice {
                from,
                length,
                to
            }),
        ]
    }

    fn done_to(&self, bytes: &[u8]) -> Vec<u8> {
        let (mut harmed, all) = (bytes.to_vec(), bytes.len());
        match self {
            Self::Cut(at) => harmed.truncate(at.index(all)),
            Self::Overwrite(changes) => changes.iter().for_each(|(at, byte)| harmed[at.index(all)] = *byte),
            Self::Splice { from, length, to } => {
                harmed.splice(to.index(all)..to.index(all), bytes[from.index(all)..].iter().take(*length).copied());
            }
        }
        harmed
    }
}

fn survives(name: &str, harmed: impl Fn(&Harm, Index) -> Vec<u8>) {
    survives_with(name, &Options::default(), harmed);
}

fn survives_with(name: &str, options: &Options, harmed: impl Fn(&Harm, Index) -> Vec<u8>) {
    let cases = std::env::var("PROPTEST_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(Harm::any(), any::<Index>()), |(harm, choice)| {
        let outcome = read_with(name, harmed(&harm, choice), options);
        let accounted = outcome.documents.iter().any(|found| !found.parts.is_empty() || !found.problems.is_empty());
        prop_assert!(accounted || outcome.failure.is_some(), "neither text nor a problem");
        prop_assert_ne!(outcome.failure.map(|problem| problem.code), Some(Code::Unreadable), "the drive is blamed");
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
}

#[test]
fn text_formats() {
    use samples::{CSV, EML, HTML, JSON, LATEX, MARKDOWN, MBOX, NOTEBOOK, SRT, XML};
    let names =
        ["a.txt", "a.py", "a.md", "a.html", "a.csv", "a.json", "a.ipynb", "a.tex", "a.srt", "a.xml", "a.eml", "a.mbox"];
    let texts = [CSV, CSV, MARKDOWN, HTML, CSV, JSON, NOTEBOOK, LATEX, SRT, XML, EML, MBOX];
    for (name, text) in names.into_iter().zip(texts) {
        survives(name, |harm, _| harm.done_to(text.as_bytes()));
    }
    survives("a.md", |harm, _| harm.done_to(notes::NOTE.as_bytes()));
    survives("a.canvas", |harm, _| harm.done_to(notes::CANVAS.as_bytes()));
    survives("a.enex", |harm, _| harm.done_to(exports::ENEX.as_bytes()));
    survives("a.json", |harm, _| harm.done_to(exports::TELEGRAM.as_bytes()));
    survives("a.vcf", |harm, _| harm.done_to(samples::VCF.as_bytes()));
    survives("a.bib", |harm, _| harm.done_to(LATEX.as_bytes()));
}

#[test]
fn binary_formats() {
    let fixtures = ["lease.pdf", "right-to-left.pdf", "scan.png", "memo.doc", "memo.rtf", "memo.docx", "harvest.xls"];
    let made = [
        ("a.pdf", samples::pdf("", &[("", samples::lines(72, 600, &["One line of text that is bro-", "ken."]))])),
        ("a.ppt", samples::ppt()),
        ("a.msg", samples::msg()),
        ("a.zip", samples::zip(&[("a.txt", b"Some text."), ("b.epub", &samples::epub())])),
    ];
    for (name, bytes) in fixtures.map(|name| (name, fixture(name))).into_iter().chain(made) {
        survives(name, |harm, _| harm.done_to(&bytes));
    }
}

#[test]
fn archives_and_mail_stores() {
    let fixtures = packed::BACKUPS.into_iter().chain(outlook::DATA_FILES).map(|name| (name, fixture(name)));
    let made = [("winmail.dat", outlook::winmail()), ("a.tar", packed::tar(&[("a.txt", "One."), ("b.txt", "Two.")]))];
    for (name, bytes) in fixtures.chain(made) {
        survives(name, |harm, _| harm.done_to(&bytes));
    }
}

#[test]
fn files_with_objects_or_formats() {
    let fixtures =
        ["paper.doc", "form.doc", "form.rtf", "offers.xls", "notes.xls", "trip.xls", "signed.p7m", "roses.webarchive"]
            .map(|name| (name, fixture(name)));
    let made = [("a.rtf", embedded::rtf_with_object().into()), ("a.one", iwork_and_onenote::onenote_header())];
    for (name, bytes) in fixtures.into_iter().chain(made) {
        survives(name, |harm, _| harm.done_to(&bytes));
    }
}

#[test]
fn locked_files_with_their_password() {
    for name in ["locked.docx", "locked.doc", "locked.xls", "locked.7z"] {
        survives_with(name, &with_password("open sesame"), |harm, _| harm.done_to(&fixture(name)));
    }
}

/// A checksum catches harm to a package as a whole, so this harms an entry and packs it again.
#[test]
fn entries_of_packages() {
    let fixtures = [
        "memo.docx",
        "memo.odt",
        "talk.pptx",
        "talk.odp",
        "harvest.xlsx",
        "harvest.ods",
        "paper.docx",
        "paper.odt",
        "offers.xlsx",
        "form.docx",
        "trip.xlsx",
    ];
    let made = [
        ("a.epub", samples::epub()),
        ("a.pages", iwork_and_onenote::pages()),
        ("a.key", iwork_and_onenote::keynote()),
        ("a.numbers", iwork_and_onenote::numbers()),
    ];
    for (name, bytes) in fixtures.map(|name| (name, fixture(name))).into_iter().chain(made) {
        let mut entries = samples::entries(&bytes);
        entries.retain(|(name, bytes)| !bytes.is_empty() && !name.contains("slideLayout") && !name.ends_with(".png"));
        survives(name, |harm, choice| {
            let mut entries = entries.clone();
            let (_, bytes) = choice.get_mut(&mut entries);
            *bytes = harm.done_to(bytes);
            samples::repack(&entries)
        });
    }
}
