//! The query language: its logic beside a plain evaluator, pasted text, and what a notice says.

use std::collections::BTreeSet;

use fastrand::Rng;
use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};

const WORDS: [&str; 6] = ["heron", "otter", "willow", "marsh", "gravel", "lantern"];
const TYPES: [&str; 3] = ["txt", "md", "rst"];
const FOLDERS: [&str; 3] = ["north", "south", "west"];

struct Note {
    folder: &'static str,
    file_type: &'static str,
    words: Vec<&'static str>,
}

/// The text of a query, and which notes it is true of.
struct Expression(String, BTreeSet<usize>);

fn expression(random: &mut Rng, notes: &[Note], depth: u32) -> Expression {
    let leaf = |text: String, holds: &dyn Fn(&Note) -> bool| {
        Expression(text, (0..notes.len()).filter(|&at| holds(&notes[at])).collect())
    };
    let [first, second] = [(); 2].map(|()| random.choice(WORDS).unwrap());
    let (file_type, folder, distance) =
        (random.choice(TYPES).unwrap(), random.choice(FOLDERS).unwrap(), random.usize(..3));
    let kind = if depth == 0 { random.usize(..6) } else { random.usize(6..11) };
    let mut part = || {
        let depth = random.u32(..depth);
        expression(random, notes, depth)
    };
    match kind {
        0 => leaf(first.to_owned(), &|note| note.words.contains(&first)),
        1 => leaf(format!("{}*", &first[..3]), &|note| note.words.contains(&first)),
        2 => leaf(format!("\"{first} {second}\""), &|note| note.words.windows(2).any(|pair| pair == [first, second])),
        3 => leaf(format!("type:{file_type}"), &|note| note.file_type == file_type),
        4 => leaf(format!("in:{folder}"), &|note| note.folder == folder),
        5 => leaf(format!("{first} NEAR/{distance} {second}"), &|note| {
            let places = |word: &'static str| (0..note.words.len()).filter(move |&at| note.words[at] == word);
            places(first).any(|a| places(second).any(|b| (1..=distance + 1).contains(&a.abs_diff(b))))
        }),
        6 => {
            let Expression(text, true_of) = part();
            Expression(format!("NOT {text}"), (0..notes.len()).filter(|at| !true_of.contains(at)).collect())
        }
        7 | 8 => {
            let (a, b) = (part(), part());
            Expression(format!("({} AND {})", a.0, b.0), &a.1 & &b.1)
        }
        _ => {
            let (a, b) = (part(), part());
            Expression(format!("({} OR {})", a.0, b.0), &a.1 | &b.1)
        }
    }
}

#[test]
fn any_query_finds_what_a_plain_evaluator_does() {
    let (kindred, mut random) = (Kindred::with_tiny_model(), Rng::with_seed(1));
    let note = |_| Note {
        folder: random.choice(FOLDERS).unwrap(),
        file_type: random.choice(TYPES).unwrap(),
        words: (0..5).map(|_| random.choice(WORDS).unwrap()).collect(),
    };
    let notes = Vec::from_iter((0..40).map(note));
    let name = |at: usize| format!("{}/{at}.{}", notes[at].folder, notes[at].file_type);
    for (at, note) in notes.iter().enumerate() {
        kindred.write(name(at), format!("Note {at} says {}.", note.words.join(" ")));
    }
    kindred.add();
    let mut partial = 0;
    for _ in 0..150 {
        let Expression(query, true_of) = expression(&mut random, &notes, 4);
        // Search by words returns only what holds a word of the query, and every note has this one.
        let found = kindred.found(&format!("note AND {query}"), &["--mode", "words", "--limit", "50"]);
        assert_eq!(BTreeSet::from_iter(found), true_of.iter().map(|&at| name(at)).collect(), "{query}");
        partial += usize::from((1..notes.len()).contains(&true_of.len()));
    }
    assert!(partial > 100, "{partial}");
}

fn with_notes(notes: &[(&str, &str)]) -> Kindred {
    let kindred = Kindred::with_tiny_model();
    for (name, content) in notes {
        kindred.write(name, content);
    }
    kindred.add();
    kindred
}

#[test]
fn near_goes_by_stems_and_over_the_end_of_a_passage() {
    let first = "The tenant keeps the flat clean, waters the garden and pays on time, or else she is given notice.";
    let second = "It terminates the lease, and then the keys go back to the agent at the office by the station.";
    let kindred = with_notes(&[
        ("close.txt", "It is terminated by a written notice."),
        ("far.txt", "Notice how long and dull these many long pages are before they terminate."),
        ("split.md", &format!("# One\n\n{first}\n\n# Two\n\n{second}")),
    ]);
    assert_eq!(kindred.status()["passages"], 4);
    assert_eq!(kindred.matching("notice NEAR/5 terminate"), ["close.txt", "split.md"]);
    assert_eq!(kindred.matching("notice w/2 terminate"), ["split.md"]);
    assert_eq!(kindred.matching("\"written notice\" NEAR/2 (end OR termin*)"), ["close.txt"]);
    assert_eq!(kindred.matching("notice NOT notice NEAR/5 terminate"), ["far.txt"]);
}

#[test]
fn near_finds_what_counting_the_words_finds() {
    let mut random = Rng::with_seed(1);
    let word = |random: &mut Rng| match random.usize(..60) {
        0 => ["heron", "herons"][random.usize(..2)],
        1 => ["otter", "otters"][random.usize(..2)],
        2..20 => "the",
        _ => WORDS[random.usize(2..WORDS.len())],
    };
    let sentences = |words: &[&str]| String::from_iter(words.chunks(12).map(|words| words.join(" ") + ".\n\n"));
    // The last is so long that its passages lie in two tiers of the index.
    let lengths = [300; 90].into_iter().chain([4000]);
    let notes = Vec::from_iter(lengths.map(|length| Vec::from_iter((0..length).map(|_| word(&mut random)))));
    let kindred = Kindred::with_tiny_model();
    for (at, words) in notes.iter().enumerate() {
        kindred.write(format!("{at:02}.txt"), sentences(words));
    }
    kindred.add();
    for (query, sides, distance) in [
        ("heron NEAR/0 otter", ["heron", "otter"], 0),
        ("otters NEAR/2 her*", ["otter", "heron"], 2),
        ("heron NEAR/4 heron", ["heron", "heron"], 4),
        ("\"otters\" NEAR/0 the", ["otters", "the"], 0),
        ("\"herons\" NEAR/9 \"otters\"", ["herons", "otters"], 9),
    ] {
        let are_near = |words: &[&str]| {
            let places = |side: &str| Vec::from_iter((0..words.len()).filter(|&at| words[at].starts_with(side)));
            let right = places(sides[1]);
            places(sides[0]).iter().any(|a| right.iter().any(|b| (1..=distance + 1).contains(&a.abs_diff(*b))))
        };
        let wanted =
            Vec::from_iter((0..notes.len()).filter(|&at| are_near(&notes[at])).map(|at| format!("{at:02}.txt")));
        assert!(!wanted.is_empty() && wanted.len() < notes.len(), "{query}");
        assert_eq!(kindred.matching(query), wanted, "{query}");
    }
}

#[test]
fn pasted_text_finds_its_file() {
    let notes = [
        ("clean.txt", "When the disk is full, stop the server, run rm -rf cache and look again with ls -la"),
        ("short.txt", "Then tar -xzf backup"),
        ("list.txt", "For the picnic:\n-cheese\n-apples"),
        ("warning.txt", "You must NOT open the valve."),
        ("terms.txt", "GOODS ARE SOLD AS SEEN OR AS LISTED AND ARE NOT RETURNABLE."),
    ];
    let kindred = with_notes(&notes);
    for (name, content) in notes {
        for query in [content, &content.replace('\n', " ")] {
            assert_eq!(kindred.found(query, &["--mode", "words"]).first().map(String::as_str), Some(name), "{query}");
        }
    }
    for query in ["picnic -cheese", "open the -valve", "you must open NOT valve"] {
        assert_eq!(kindred.matching(query), [""; 0], "{query}");
    }
}

#[test]
fn a_notice_names_what_emptied_the_results_or_was_not_understood() {
    let kindred = with_notes(&[("a.txt", "The red fox ran home."), ("b.md", "A hen, by Moreau. See doi:10.1000/182.")]);
    for (query, notice) in [
        ("fox -home", "“-home” leaves out the one document that would match without it."),
        ("fox \"Blue Fox\"", "No document holds “Blue Fox”."),
        ("fox AND hen", "“hen” leaves out the one document"),
        ("red NEAR/1 home", "No document matches “red NEAR/1 home”."),
        ("fox type:md", "The filters leave out the one document"),
        ("fox type:pdf", "No document passes the filters."),
        ("writer:moreau", "“writer:moreau” is no filter"),
        ("fox XOR hen", "“XOR” is no operator"),
        ("fox after:soon", "“after:soon” has no clear date"),
        ("(red AND fox) NEAR/1 home", "“NEAR/1” joins only words"),
    ] {
        assert_holds(text(&kindred.search(query, &["--mode", "words"])["notice"]), notice);
    }
    assert_holds(&kindred.run(&["search", "fox -home"]).stdout, "“-home” leaves out");
    assert_eq!(kindred.matching("writer:moreau"), ["b.md"]);
    for query in ["fox -hen", "badger", "doi:10.1000/182"] {
        assert!(kindred.search(query, &["--mode", "words"])["notice"].is_null(), "{query}");
    }
}

#[test]
fn the_commonest_phrases_and_prefixes_are_exact() {
    let first = "The tenant keeps the flat clean, waters the garden and pays on time at the end of";
    let second = "The month is long, and then her keys go back to an agent at an office by a station.";
    let kindred = with_notes(&[
        ("a.txt", "The top of the hill, in 1998."),
        ("b.txt", "The of and the, in 2001 or a1."),
        ("c.md", &format!("# One\n\n{first}\n\n# The next\n\n{second}")),
    ]);
    assert_eq!(kindred.status()["passages"], 4);
    assert_eq!(kindred.matching("\"of the\""), ["a.txt", "c.md"]);
    assert_eq!(kindred.matching("1*"), ["a.txt"]);
}
