//! Outlook's data files and `winmail.dat`. `tests/make_pst.py` writes the three fixtures.

use kindred_extract::Options;
use kindred_types::Code;

use crate::outcome::{read, read_with};
use crate::samples::{fixture, utf16};

/// The three generations of the format, under the cyclic cipher, the permuting one, and none but compression.
pub const DATA_FILES: [&str; 3] = ["ansi.pst", "unicode.pst", "cached.ost"];
const KEYS: &str = "Inbox/Flat/message-65537.msg";

#[test]
fn each_message_of_a_data_file_is_a_document_in_its_folder() {
    for name in DATA_FILES {
        let file = read(name, fixture(name));
        let (meter, boiler) = (format!("{KEYS}/meter.txt"), format!("{KEYS}/Boiler.msg"));
        assert_eq!(file.members(), [KEYS, &meter, &boiler, "Inbox/message-65538.msg", "Contacts/message-65539.msg"]);
        let head = "From: Marta Okafor <marta@example.org>\nTo: Jonas <jonas@example.org>\nCc: Ines <ines@example.org>\n\
                    Date: 2024-03-01 09:30 UTC";
        assert_eq!(file.member(KEYS).texts(), ["Re: Keys", head, "The keys are with the café."], "{name}");
        assert_eq!(file.member(&meter).texts().last(), Some(&"The last reading is 4420."), "{name}");
        assert_eq!(file.member(&boiler).texts(), ["Boiler", "The boiler was serviced."], "{name}");
        assert_eq!(file.member("Inbox/message-65538.msg").texts(), ["Rent", "The rent stays as it is."], "{name}");
        assert_eq!(file.member("Contacts/message-65539.msg").texts(), ["Tom Reyes", "Reyes Plumbing\n07700 900123"]);
        assert!(file.failure.is_none() && file.documents.iter().all(|found| found.problems.is_empty()), "{file:#?}");
    }
}

#[test]
fn a_damaged_block_costs_only_its_attachment() {
    let mut bytes = fixture("unicode.pst");
    // This lies in the attachment, as `make_pst.py` prints.
    bytes[5148] ^= 1;
    let file = read("a.pst", bytes);
    let damaged = file.documents.iter().filter(|found| found.codes() == [Code::Damaged]);
    assert_eq!(damaged.map(|found| found.about.member.as_deref()).collect::<Vec<_>>(), [Some(KEYS)]);
    file.member(KEYS).part_with("café");
    file.member("Inbox/message-65538.msg").part_with("stays");
}

#[test]
fn attached_messages_end_at_the_limit_on_nesting() {
    let file = read_with("a.pst", fixture("unicode.pst"), &Options { max_nesting: 1, ..Options::default() });
    assert_eq!(file.member(&format!("{KEYS}/Boiler.msg")).codes(), [Code::TooLarge]);
}

fn tnef(attributes: &[(u16, &[u8])]) -> Vec<u8> {
    let attribute = |(id, data): &(u16, &[u8])| {
        let sum = data.iter().fold(0u16, |sum, &byte| sum.wrapping_add(byte.into()));
        [&[1][..], &u32::from(*id).to_le_bytes(), &(data.len() as u32).to_le_bytes(), data, &sum.to_le_bytes()].concat()
    };
    b"\x78\x9f\x3e\x22\x01\x00".iter().copied().chain(attributes.iter().flat_map(attribute)).collect()
}

/// A list of one property, with one value of any length.
fn property(id: u16, value_type: u16, value: &[u8]) -> Vec<u8> {
    let numbers = [1, u32::from(id) << 16 | u32::from(value_type), 1, value.len() as u32].map(u32::to_le_bytes);
    [&numbers.concat(), value, &[0; 3][..value.len().next_multiple_of(4) - value.len()]].concat()
}

pub fn winmail() -> Vec<u8> {
    let body = compressed_rtf::compress_rtf(r"{\rtf1\ansi The plan is attached.\par}").unwrap();
    let inner = [&[0; 16][..], &tnef(&[(0x800c, b"Bring gloves.\0")])].concat();
    tnef(&[
        (0x9007, &1251u64.to_le_bytes()),
        (0x8004, b"\xcf\xeb\xe0\xed\0"),
        (0x9003, &property(0x1009, 0x0102, &body)),
        (0x9002, &[0; 14]),
        (0x8010, b"GREENH~1.TXT\0"),
        (0x800f, b"The greenhouse goes up in May."),
        (0x9005, &property(0x3707, 0x001f, &utf16("greenhouse plan.txt\0"))),
        (0x9002, &[0; 14]),
        (0x8010, b"Tools\0"),
        (0x9005, &property(0x3701, 0x000d, &inner)),
    ])
}

#[test]
fn a_winmail_has_a_body_and_attachments() {
    let file = read("winmail.dat", winmail());
    assert_eq!(file.documents[0].texts(), ["План", "The plan is attached."]);
    assert_eq!(file.member("greenhouse plan.txt").texts(), ["The greenhouse goes up in May."]);
    assert_eq!((file.member("Tools.msg").texts(), &file.failure), (vec!["Bring gloves."], &None));

    let cut = read("winmail.dat", &winmail()[..winmail().len() - 20]);
    cut.member("greenhouse plan.txt").part_with("May");
    assert_eq!(cut.failure.unwrap().code, Code::Damaged);
}

#[test]
fn a_winmail_belongs_to_the_sender_of_its_mail() {
    let head =
        "From: ines@example.org\nContent-Type: application/ms-tnef\nContent-Transfer-Encoding: quoted-printable\n\n";
    let body: String = winmail().iter().map(|byte| format!("={byte:02X}")).collect();
    let mail = read("a.eml", format!("{head}{body}"));
    assert_eq!(mail.member("attachment.dat/greenhouse plan.txt").about.sender.as_deref(), Some("ines@example.org"));
}
