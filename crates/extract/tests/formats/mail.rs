//! Mail, with its messages and attachments as members.

use kindred_types::part::Kind;
use kindred_types::{Code, Field};

use crate::outcome::read;
use crate::samples;

const FIRST_OF_MARCH: i64 = 1_709_285_400;

#[test]
fn a_mail_has_a_subject_a_sender_a_date_and_one_body() {
    for text in [samples::EML.to_string(), samples::EML.replace('\n', "\r\n")] {
        let outcome = read("a.eml", text);
        let mail = &outcome.documents[0];
        assert_eq!(mail.title(), Some("Kündigung"));
        assert_eq!(mail.about.sender.as_deref(), Some("Jonas Lindqvist <jonas@example.org>"));
        assert_eq!(mail.about.sent, Some(FIRST_OF_MARCH));
        assert_eq!(mail.of_kind(Kind::Prose), ["May we leave before June?"]);
        mail.part_with("To: marta@example.org");
    }
}

#[test]
fn attachments_are_documents_and_logos_are_not() {
    let mail = read("a.eml", samples::EML);
    assert_eq!(mail.members(), ["list.txt", "list (2).txt", "torn.pdf", "Rent.eml"]);
    let list = mail.member("list.txt");
    assert_eq!(list.texts(), ["Grüße aus Köln, und schöne Straßen."]);
    assert_eq!((list.about.file_type.as_str(), list.about.sent), ("txt", Some(FIRST_OF_MARCH)));
    assert_eq!(mail.member("torn.pdf").codes(), [Code::Damaged]);
    assert_eq!(mail.member("Rent.eml").about.sent, Some(1_704_067_200));
    assert_eq!(mail.failure, None);
}

#[test]
fn a_mailbox_splits_only_between_messages() {
    for name in ["a.mbox", "Inbox"] {
        let mailbox = read(name, samples::MBOX);
        assert_eq!(mailbox.members(), ["message-1.eml", "message-2.eml"]);
        assert_eq!(mailbox.documents[0].parts, []);
        let first = mailbox.member("message-1.eml");
        assert_eq!(first.of_kind(Kind::Prose), ["From here on we meet weekly.\nFrom Monday, that is."]);
        assert_eq!(mailbox.member("message-2.eml").title(), Some("Second"));
    }
}

#[test]
fn apple_mail_and_maildir_files_are_mails() {
    let message = "Message-ID: <1@example.org>\nSubject: Hello\n\nA short one.\n";
    let apple = format!("{}   \n{message}<?xml version=\"1.0\"?><plist>flags</plist>", message.len());
    for (name, text) in [("1.emlx", apple.as_str()), ("1709285400.M1P2.host,S=58", message)] {
        assert_eq!(read(name, text).only().texts(), ["Hello", "A short one."], "{name}");
    }
}

#[test]
fn an_outlook_message_reads_like_any_mail() {
    let outcome = read("a.msg", samples::msg());
    let head = "From: Marta Okafor <marta@example.org>\nTo: Jonas\nDate: 2024-03-01 09:30 UTC";
    assert_eq!(outcome.documents[0].texts(), ["Keys", head, "The keys are with the café."]);
    assert_eq!(outcome.documents[0].about.sent, Some(FIRST_OF_MARCH));
    assert_eq!(outcome.members(), ["meter.txt", "Boiler.msg"]);
    assert_eq!(outcome.member("meter.txt").texts(), ["The meter reads 4417."]);
    assert_eq!(outcome.member("Boiler.msg").texts(), ["The boiler was serviced."]);
}

#[test]
fn a_reply_marks_what_it_quotes() {
    let html = "Content-Type: text/html\n\n";
    let bodies = [
        "\nAgreed.\nOn 4 March 2024, Ines wrote:\n> May we\n>> leave?\n".into(),
        "\nAgreed.\n\n-----Original Message-----\nFrom: Ines\nSent: Monday\n\nMay we leave?\n".into(),
        format!("{html}<p>Agreed.<div>Am 4.3.2024 schrieb Ines:</div><blockquote><h1>May we</h1>leave?</blockquote>"),
        format!("{html}<p>Agreed.<hr><div><b>De :</b> Ines<br><b>Envoy&eacute; :</b> lundi</div><p>May we leave?"),
    ];
    for body in &bodies {
        let reply = read("a.eml", format!("Subject: [flat] AW: Lease\n{body}")).only();
        assert_eq!(reply.of_kind(Kind::Prose), ["Agreed."], "{body}");
        let quoted = reply.of_kind(Kind::Quoted).join(" ");
        assert!(quoted.contains("Ines") && quoted.ends_with("leave?") && !quoted.contains('>'), "{quoted}");
        let forwarded = read("a.eml", format!("Subject: Fwd: Lease\nReferences: <a@x>\n{body}")).only();
        assert_eq!(forwarded.of_kind(Kind::Quoted), [""; 0]);
    }
    let between = read("a.eml", "In-Reply-To: <a@x>\n\n> When?\nIn May:\n> Where?\n\nFrom: the harbour.\n").only();
    assert_eq!(between.of_kind(Kind::Prose), ["In May:", "From: the harbour."]);
}

#[test]
fn a_mail_and_its_attachments_have_the_senders_day() {
    for (date, day) in [("14 May 2024 21:30:00 -0700", "2024-05-14"), ("1 Jan 2024 00:30:00 +0530", "2024-01-01")] {
        let mail = format!(
            "From: a@example.org\nDate: {date}\nContent-Type: multipart/mixed; boundary=cut\n\n--cut\n\nIt is sold.\n\
             --cut\nContent-Disposition: attachment; filename=bill.txt\n\nOne kayak.\n--cut--\n"
        );
        let outcome = read("a.eml", mail);
        outcome.documents[0].part_with(&format!("Date: {day}"));
        for document in [&outcome.documents[0], outcome.member("bill.txt")] {
            assert_eq!(Vec::from_iter(document.about.details.values(Field::Date)), [day]);
        }
    }
}
