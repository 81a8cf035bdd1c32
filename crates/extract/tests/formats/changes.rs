//! Members that were read before are known by their own bytes, wherever they now stand.

use kindred_extract::{Event, Key, Mark, Options, identify, read_changes};

use crate::outcome::save;
use crate::samples::{fixture, zip};

/// The keys of all branches, and for each branch its name and whether it was read or kept.
fn changes(name: &str, bytes: impl AsRef<[u8]>, known: &[Key]) -> (Vec<Key>, Vec<String>) {
    let file = save(name, bytes);
    let mut branches = Vec::new();
    let mut sink = |event: Event| match event {
        Event::Mark(Mark::Member { branch, .. }) => branches.push((branch, "read")),
        Event::Mark(Mark::Kept(branch)) => branches.push((branch, "kept")),
        _ => {}
    };
    read_changes(&file.path, &Options::default(), known.iter().copied().collect(), &|_| None, &mut sink).unwrap();
    branches.dedup();
    assert!(branches.is_sorted_by(|(a, _), (b, _)| a.number < b.number), "{branches:?}");
    branches.into_iter().map(|(branch, fate)| (branch.key.unwrap(), format!("{fate} {}", branch.name))).unzip()
}

fn message(headers: &str, body: &str) -> String {
    format!("From - Mon Jan  1 09:30:00 2024\n{headers}From: ada@example.org\nSubject: News\n\n{body}\n")
}

#[test]
fn a_compacted_mailbox_keeps_its_messages_under_their_new_names() {
    let unread = "X-Mozilla-Status: 0000\n";
    let before = ["One.", "Two.", "Three."].map(|body| message(unread, body)).concat();
    let (known, _) = changes("Inbox.mbox", before, &[]);
    let read = "X-Mozilla-Status: 0001\nX-Mozilla-Keys: $label1\n   \t \nStatus: RO\n";
    let after = ["Two.", "Three.", "Three.", "Status: one."].map(|body| message(read, body) + "\n").concat();
    let (keys, fates) = changes("Inbox.mbox", after, &known);
    assert_eq!(fates, ["kept message-1.eml", "kept message-2.eml", "read message-3.eml", "read message-4.eml"]);
    assert_eq!(keys[..3], [known[1], known[2], known[2]]);
}

#[test]
fn so_does_a_mailbox_inside_an_archive() {
    let archive = |bodies: &[&str]| {
        let mailbox = String::from_iter(bodies.iter().map(|body| message("", body)));
        zip(&[("Mail/Inbox", mailbox.as_bytes()), ("a.txt", b"A note.")])
    };
    let (known, _) = changes("a.zip", archive(&["One.", "Two."]), &[]);
    let fates = ["kept Mail/Inbox/message-1.eml", "read Mail/Inbox/message-2.eml", "kept a.txt"];
    assert_eq!(changes("a.zip", archive(&["Two.", "Three."]), &known).1, fates);
}

#[test]
fn a_changed_outlook_file_keeps_its_other_messages() {
    let mut bytes = fixture("unicode.pst");
    let (known, _) = changes("a.pst", &bytes, &[]);
    // This lies in the body of the second message, as `make_pst.py` prints.
    bytes[12_080] ^= 1;
    let fates =
        ["kept Inbox/Flat/message-65537.msg", "read Inbox/message-65538.msg", "kept Contacts/message-65539.msg"];
    assert_eq!(changes("a.pst", bytes, &known).1, fates);
}

#[test]
fn an_entry_is_kept_whatever_its_name_but_not_as_another_type() {
    let inner = zip(&[("a.txt", b"Deep."), ("b.txt", b"Deeper.")]);
    let (known, _) =
        changes("a.zip", zip(&[("1.txt", b"One."), ("2.txt", b"Two."), ("3.txt", b"3"), ("in.zip", &inner)]), &[]);
    let after = zip(&[("new/in.zip", &inner), ("1.txt", b"Eins."), ("zwei.txt", b"Two."), ("3.csv", b"3")]);
    assert_eq!(changes("a.zip", after, &known).1, ["kept new/in.zip", "read 1.txt", "kept zwei.txt", "read 3.csv"]);
}

#[test]
fn an_attachment_is_read_again_when_the_sender_that_it_inherits_changes() {
    let mail = |from: &str, body: &str| {
        format!(
            "From: {from}\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n{body}\n--b\n\
             Content-Disposition: attachment; filename=list.txt\n\nEggs.\n--b--\n"
        )
    };
    let (known, _) = changes("a.eml", mail("ada@example.org", "Hello."), &[]);
    assert_eq!(changes("a.eml", mail("ada@example.org", "Hello again."), &known).1, ["kept list.txt"]);
    assert_eq!(changes("a.eml", mail("bob@example.org", "Hello."), &known).1, ["read list.txt"]);
}

#[test]
fn a_rotated_log_is_read_as_it_was_before() {
    let reader = |name: &str| identify(&save(name, "a,b\n").path, &Options::default()).unwrap().name;
    let names = ["app.log", "app.log.1", "app.log-20240131", "app.LOG.2024-01-31", "rows.csv.2", "ls.1", "log.1"];
    assert_eq!(names.map(reader), ["data", "data", "data", "data", "csv", "text", "text"]);
}
