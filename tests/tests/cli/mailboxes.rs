//! A change to a mailbox or an archive costs the members that changed, and ends as a fresh library would.

use kindred_tests::Kindred;
use kindred_tests::containers::{Mail, mbox, zip};
use kindred_tests::contents::Contents;
use kindred_tests::texts::{BEES, BICYCLE, COMET, INVOICE, SOUP, paragraph};

/// Each message has the next text as an attachment.
fn mailbox(bodies: &[&str]) -> String {
    let attached = paragraph(1);
    let mail = |&body| Mail {
        from: "ines@example.org",
        day: "4 Mar 2021",
        subject: "News",
        body,
        attached: Some(("note.txt", &attached)),
    };
    mbox(&bodies.iter().map(mail).collect::<Vec<Mail>>())
}

#[track_caller]
fn sync_as_fresh(kindred: &Kindred) -> u64 {
    let embedded = kindred.sync().embedded;
    kindred.check();
    Contents::of(kindred).assert_equal(&Contents::of_fresh_library(kindred));
    embedded
}

#[test]
fn messages_stay_stored_through_appending_deleting_and_compacting() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("Inbox", mailbox(&[BEES, SOUP, COMET]));
    kindred.add();
    let comet = kindred.passage_with("telescope");

    let compacted = mailbox(&[COMET, INVOICE, COMET, BEES]).replace("From: ", "X-Mozilla-Status: 0001\nFrom: ");
    for (after, name, embedded) in [
        (mailbox(&[BEES, SOUP, COMET, INVOICE]), "message-3.eml", 1),
        (mailbox(&[BEES, COMET, INVOICE]), "message-2.eml", 0),
        (compacted, "message-1.eml", 0),
    ] {
        kindred.write("Inbox", after);
        assert_eq!(sync_as_fresh(&kindred), embedded);
        assert_eq!(kindred.passage_with("telescope"), comet);
        assert_eq!(kindred.search("telescope", &["--mode", "words"])["results"][0]["member"], name);
    }
    assert!(kindred.matching("leeks").is_empty());
}

#[test]
fn a_copy_keeps_its_messages_and_a_moved_message_its_vectors() {
    let kindred = Kindred::with_tiny_model();
    for name in ["Inbox.mbox", "Backup.mbox"] {
        kindred.write(name, mailbox(&[BEES, SOUP]));
    }
    kindred.write("Archive.mbox", mailbox(&[INVOICE, BICYCLE]));
    kindred.add();
    kindred.write("Inbox.mbox", mailbox(&[BEES, COMET]));
    assert_eq!(sync_as_fresh(&kindred), 1);

    kindred.write("Inbox.mbox", mailbox(&[BEES]));
    kindred.write("Archive.mbox", mailbox(&[INVOICE, BICYCLE, COMET]));
    assert_eq!(sync_as_fresh(&kindred), 0);
}

#[test]
fn an_archive_keeps_the_entries_that_did_not_change() {
    let (kindred, inner) =
        (Kindred::with_tiny_model(), zip(&[("bees.txt", BEES.as_bytes()), ("more.txt", paragraph(1).as_bytes())]));
    kindred.write(
        "all.zip",
        zip(&[("soup.txt", SOUP.as_bytes()), ("küche/inner.zip", &inner), ("tool.exe", b"MZ\0\0\x01\x02")]),
    );
    kindred.add();
    let bees = kindred.passage_with("queen");
    kindred.write(
        "all.zip",
        zip(&[("tool.exe", b"MZ\0\0\x01\x02"), ("soup.txt", COMET.as_bytes()), ("ö/renamed.zip", &inner)]),
    );
    assert_eq!(sync_as_fresh(&kindred), 1);
    assert_eq!(kindred.passage_with("queen"), bees);
    assert_eq!(kindred.search("queen", &["--mode", "words"])["results"][0]["member"], "ö/renamed.zip/bees.txt");
}

#[test]
fn a_mailbox_inside_an_archive_keeps_the_messages_that_did_not_change() {
    let kindred = Kindred::with_tiny_model();
    let archive = |name, bodies| zip(&[(name, mailbox(bodies).as_bytes()), ("bicycle.txt", BICYCLE.as_bytes())]);
    kindred.write("Takeout.zip", archive("Mail/All.mbox", &[BEES, COMET]));
    kindred.add();
    let comet = kindred.passage_with("telescope");
    kindred.write("Takeout.zip", archive("Post/All.mbox", &[COMET, SOUP]));
    assert_eq!(sync_as_fresh(&kindred), 1);
    assert_eq!(kindred.passage_with("telescope"), comet);
    assert_eq!(
        kindred.search("telescope", &["--mode", "words"])["results"][0]["member"],
        "Post/All.mbox/message-1.eml"
    );
}

#[test]
fn mail_leaves_the_library_when_its_program_flags_it_as_deleted() {
    let kindred = Kindred::with_tiny_model();
    let inbox = |flags| mailbox(&[BEES]).replacen("From: ", &format!("X-Mozilla-Status: {flags}\nFrom: "), 1);
    kindred.write("Inbox", inbox("0001") + &mailbox(&[COMET]));
    kindred.write("Trash", inbox("0001"));
    kindred.write("Inbox.msf", "// <!-- <mdb:mork:z v=\"1.4\"/> -->\n<(80=The queen)>");
    kindred.write("cur/1700000001.M1.host!2,S", format!("Subject: Hive\n\n{BEES}"));
    kindred.add();
    assert_eq!(kindred.matching("queen").len(), 3);

    kindred.write("Inbox", inbox("0009") + &mailbox(&[COMET]) + "\n");
    kindred.write("Trash", inbox("0009") + "\n");
    let seen = kindred.document("cur/1700000001.M1.host!2,S");
    std::fs::rename(&seen, seen.with_file_name("1700000001.M1.host!2,ST")).unwrap();
    sync_as_fresh(&kindred);
    assert!(kindred.matching("queen").is_empty());
    assert_eq!(kindred.matching("telescope").len(), 1);
}

#[test]
fn what_another_splitter_cut_is_not_built_on() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("Inbox", mailbox(&[BEES]));
    kindred.add();
    let bees = kindred.passage_with("queen");
    rusqlite::Connection::open(kindred.library()).unwrap().execute("UPDATE contents SET splitter = 0", []).unwrap();
    kindred.write("Inbox", mailbox(&[BEES, SOUP]));
    sync_as_fresh(&kindred);
    assert_ne!(kindred.passage_with("queen"), bees);
}
