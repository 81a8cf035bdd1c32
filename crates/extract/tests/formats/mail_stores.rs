//! What mail programs leave in their files besides the mail: flags, labels, indexes and signatures.

use std::fs;
use std::path::Path;

use kindred_extract::{Facts, Options, Problem, is_deleted_mail, is_mail_index};
use kindred_types::Field;

use crate::outcome::{read, read_saved, save};
use crate::samples::{compound, fixture, utf16, zip};

fn message(headers: &str) -> String {
    format!("From - Mon Jan  1 09:30:00 2024\n{headers}\nSubject: News\n\nX-Status: D\n\n")
}

fn emlx(message: &str, flags: u64) -> String {
    let notes = format!("<dict><key>color</key><string>0</string><key>flags</key><integer>{flags}</integer></dict>");
    format!("{}\n{message}<?xml version=\"1.0\"?>\n<plist version=\"1.0\">{notes}</plist>\n", message.len())
}

#[test]
fn deleted_mail_is_left_out_and_the_rest_keeps_its_numbers() {
    let flags = [
        "X-Mozilla-Status: 0009",
        "X-Mozilla-Status: 0001",
        "X-Mozilla-Status2: 00200000",
        "X-Status: AD",
        "X-Status: Delivered",
    ];
    for line_end in ["\n", "\r\n"] {
        let mailbox = flags.map(message).concat().replace('\n', line_end);
        assert_eq!(read("Inbox", mailbox).members(), ["message-2.eml", "message-5.eml"]);
    }
    assert_eq!(read("Inbox", message(flags[0])).failure.unwrap().facts, Facts::DeletedMail);

    let mail = "Subject: News\n\nHello.\n";
    assert_eq!(read("1.emlx", emlx(mail, 8_590_195_713)).only().texts(), ["News", "Hello."]);
    assert_eq!(read("1.emlx", emlx(mail, 8_590_195_715)).failure.unwrap().facts, Facts::DeletedMail);

    let maildir = zip(&[("cur/1.host:2,ST", mail.as_bytes()), ("cur/2.host:2,S", mail.as_bytes())]);
    assert_eq!(read("a.zip", maildir).members(), ["cur/2.host:2,S"]);
    assert!(is_deleted_mail(Path::new("a/cur/1.host;2,T")) && !is_deleted_mail(Path::new("a/1.host;2,T")));
}

#[test]
fn thunderbird_s_index_is_no_document() {
    let index = "// <!-- <mdb:mork:z v=\"1.4\"/> -->\n<(80=Half price)>";
    assert_eq!(read("Inbox.msf", index).failure.unwrap().facts, Facts::MailIndex);
    assert!(is_mail_index(&save("Inbox.msf", index).path, || true));
    assert!(!is_mail_index(&save("globins.msf", "PileUp MSF: 171").path, || true));
}

#[test]
fn gmail_s_labels_are_tags_and_words() {
    let labels = "X-Gmail-Labels: Opened,Category Updates,\"Boats, old\",\n House/Roof";
    let mailbox = read("a.mbox", message(labels) + &message("X-Gmail-Labels: =?UTF-8?Q?Unread,K=C3=BCche?="));
    let tags = |name| Vec::from_iter(mailbox.member(name).about.details.values(Field::Tag));
    assert_eq!(tags("message-1.eml"), ["Boats, old", "House/Roof"]);
    assert_eq!(tags("message-2.eml"), ["Küche"]);
    mailbox.member("message-2.eml").part_with("Labels: Küche");
}

#[test]
fn signed_mail_has_its_body_and_its_attachments() {
    read("a.eml", fixture("notice.eml")).only().part_with("an easement along the north fence");

    let clear = "Content-Type: multipart/signed; boundary=s\n\n--s\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n\
        The deed shows an easement.\n--b\nContent-Disposition: attachment; filename=plan.txt\n\nThe north fence.\n--b--\n\
        --s\nContent-Type: application/pkcs7-signature; name=smime.p7s\n\nMIIG\n--s--\n";
    let outlook = |envelope: Vec<u8>| {
        compound(&[
            ("/__properties_version1.0", vec![0; 32]),
            ("/__substg1.0_001A001F", utf16("IPM.Note.SMIME.MultipartSigned")),
            ("/__attach_version1.0_#00000000/__substg1.0_37010102", envelope),
        ])
    };
    let opaque = fixture("signed.p7m");
    for (name, bytes) in [("a.msg", outlook(clear.into())), ("a.msg", outlook(opaque.clone())), ("smime.p7m", opaque)] {
        let mail = read(name, bytes);
        assert_eq!(mail.documents[0].texts(), ["The deed shows an easement."], "{name}");
        assert_eq!(mail.members(), ["plan.txt"], "{name}");
        assert_eq!(mail.member("plan.txt").texts(), ["The north fence."], "{name}");
    }
}

#[test]
fn encrypted_mail_says_so() {
    let body: String = fixture("encrypted.p7m").iter().map(|byte| format!("={byte:02X}")).collect();
    let head = "Subject: Deed\nContent-Type: application/pkcs7-mime\nContent-Transfer-Encoding: quoted-printable";
    let mail = read("a.eml", format!("{head}\n\n{body}"));
    assert_eq!(mail.documents[0].texts(), ["Deed"]);
    assert_eq!(mail.failure.unwrap().facts, Facts::Encrypted);
}

#[test]
fn apple_mail_s_attachments_are_read_from_their_folder() {
    let stub = |name| format!("Content-Disposition: attachment; filename={name}\nX-Apple-Content-Length: 20\n\n\n");
    let mail = format!(
        "Content-Type: multipart/mixed; boundary=a\n\n--a\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello.\n\
         --b\n{}--b--\n--a\n{}--a--\n",
        stub("list.txt"),
        stub("later.txt")
    );
    let file = save("Messages/12.partial.emlx", emlx(&mail, 1));
    let folder = file.path.parent().unwrap().with_file_name("Attachments").join("12/1.2");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("list.txt"), "Eggs and flour.").unwrap();
    let mail = read_saved(&file.path, &Options::default());
    assert_eq!(mail.member("list.txt").texts(), ["Eggs and flour."]);
    assert_eq!(mail.member("later.txt").problems, [Facts::NotDownloaded.into()]);
}

#[test]
fn a_locked_data_file_names_outlook() {
    let locked = |name| Problem::from(Facts::InUse).of_file(Path::new(name)).message;
    assert!(locked("Outlook.PST").contains("Close Outlook") && !locked("a.docx").contains("Outlook"));
}
