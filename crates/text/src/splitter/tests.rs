//! Tests of whole documents' passages.

use kindred_types::part::Kind::{Code, Data, Heading, Margin, Prose, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::lead_ins::speaker_of;
use kindred_types::PassageKind;

fn part(text: &str, kind: Kind) -> Part {
    Part { text: text.to_owned(), kind, place: Place::default() }
}

fn split(parts: &[Part]) -> Vec<Cut> {
    let mut splitter = Splitter::default();
    let mut cuts: Vec<Cut> = parts.iter().flat_map(|part| splitter.push(part.clone())).collect();
    cuts.extend(splitter.finish());
    cuts
}

fn texts(parts: &[Part]) -> Vec<String> {
    split(parts).into_iter().map(|cut| cut.passage.text).collect()
}

#[test]
fn what_is_quoted_shares_no_passage_with_the_reply() {
    let quoted = |text| part(text, Kind::Quoted);
    let cuts = split(&[part("Agreed", Prose), quoted("Ines wrote:"), quoted("May we leave?"), part("Bye", Prose)]);
    let passages = Vec::from_iter(cuts.iter().map(|cut| (cut.passage.text.as_str(), cut.passage.kind)));
    assert_eq!(
        passages,
        [
            ("Agreed", PassageKind::Prose),
            ("Ines wrote:\n\nMay we leave?", PassageKind::Quoted),
            ("Bye", PassageKind::Prose)
        ]
    );
}

/// Each character that is not white space, with its page.
fn placed<'a>(texts: impl Iterator<Item = (&'a str, Option<u32>)>) -> Vec<(char, Option<u32>)> {
    texts
        .flat_map(|(text, page)| {
            text.chars().filter(|letter| !letter.is_whitespace()).map(move |letter| (letter, page))
        })
        .collect()
}

fn parts() -> impl Strategy<Value = Vec<Part>> {
    let text = prop_oneof![
        "[a-z]{1,9}( [a-z]{1,9}){0,12}\\.?",
        "([A-Z][a-z ]{5,120}[.?\n] ){1,40}",
        "[語🐘e\u{301}A0 \n]{0,900}",
        "x{3000}",
        "Crop\tFarm\n([a-z]{1,9}\t[0-9]{1,5}\n){1,200}",
        " {5000}y",
        "((1\\.[1-3] |[12]\\. |\\([abi]\\) |• |Ada: |-- \n|§ 2 )?(Keys|É|the rent is due|It is [a-z ]{0,300})[.:;?]?[ \n]){1,30}",
        "(2\\. )?Use of the Garden"
    ];
    let one =
        (text, prop::sample::select(&[Prose, Prose, Prose, Heading, Table, Code, Data][..]), prop::bool::weighted(0.2));
    prop::collection::vec(one, 0..16).prop_map(|all| {
        let mut page = 1;
        let placed = |(text, kind, turns): (String, Kind, bool)| {
            page += u32::from(turns);
            Part { text, kind, place: Place { page: Some(page), ..Place::default() } }
        };
        all.into_iter().map(placed).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]
    #[test]
    fn no_text_is_lost_and_each_passage_keeps_its_budget_and_page(parts in parts()) {
        let cuts = split(&parts);
        prop_assert_eq!(
            placed(cuts.iter().map(|cut| (cut.passage.own_text(), cut.passage.page))),
            placed(parts.iter().map(|part| (&*part.text, part.place.page)))
        );
        for Cut { passage, .. } in cuts {
            prop_assert!(weight(&passage.text) <= BUDGET + SLACK && !passage.text.trim().is_empty());
            prop_assert!(passage.text.is_char_boundary(passage.heading_bytes as usize));
        }
    }

    #[test]
    fn a_splitter_that_is_saved_and_resumed_cuts_the_same(parts in parts(), pause in 0..16_usize) {
        let (before, after) = parts.split_at(pause.min(parts.len()));
        let mut splitter = Splitter::default();
        let mut cuts = Vec::from_iter(before.iter().flat_map(|part| splitter.push(part.clone())));
        let mut resumed: Splitter = serde_json::from_str(&serde_json::to_string(&splitter).unwrap()).unwrap();
        cuts.extend(after.iter().flat_map(|part| resumed.push(part.clone())));
        cuts.extend(resumed.finish());
        prop_assert_eq!(cuts, split(&parts));
    }
}

#[test]
fn a_passage_knows_the_line_that_it_starts_on() {
    let text: String = (1..=400).map(|line| format!("let value = {line};\n")).collect();
    let cuts = split(&[Part { text, kind: Code, place: Place { line: Some(1), ..Place::default() } }]);
    assert!(cuts.len() > 5);
    assert!(
        cuts.iter().all(|cut| cut.passage.text.starts_with(&format!("let value = {};", cut.passage.line.unwrap())))
    );
}

#[test]
fn boundaries_settle_soon_after_an_insertion() {
    let sentences: Vec<String> =
        (0..600).map(|n| format!("The {}th keeper counted {} gulls.", n * 7, n % 13)).collect();
    let mut edited = sentences.clone();
    edited.insert(40, "A narwhal went by, which nobody had expected that day.".to_owned());
    let as_paragraphs = |all: &[String]| texts(&all.iter().map(|text| part(text, Prose)).collect::<Vec<_>>());
    let as_one = |all: &[String]| texts(&[part(&all.join(" "), Prose)]);
    for (before, after) in [(as_paragraphs(&sentences), as_paragraphs(&edited)), (as_one(&sentences), as_one(&edited))]
    {
        let new = after.iter().filter(|text| !before.contains(text)).count();
        assert!(before.len() > 30 && (1..=5).contains(&new), "{new} of {}", before.len());
    }
}

#[test]
fn a_heading_opens_its_passage_and_a_sentence_stands_alone() {
    let pets = "No cats, dogs or other animals may be kept anywhere in the flat or the yard.";
    let rent = "The rent is due monthly. ".repeat(9);
    let cuts = split(&[
        part("Terms", Heading),
        part(&rent, Prose),
        part("ACME Ltd", Margin),
        part(pets, Prose),
        part("ACME Ltd", Margin),
    ]);
    let seen: Vec<_> = cuts.iter().map(|cut| (cut.passage.text.as_str(), cut.passage.kind, cut.embedded)).collect();
    let first = format!("Terms\n\n{}", rent.trim());
    assert_eq!(
        seen,
        [
            (first.as_str(), PassageKind::Prose, true),
            ("ACME Ltd", PassageKind::Aside, false),
            (pets, PassageKind::Prose, true)
        ]
    );
    assert_eq!(cuts[2].passage.heading.as_deref(), Some("Terms"));
}

#[test]
fn every_passage_of_a_table_has_its_header() {
    let rows = |from: u32| (from..from + 150).map(|row| format!("Field {row}\t{}\n", row * 7)).collect::<String>();
    let cuts =
        split(&[part("Yields", Prose), part(&format!("Field\tTonnes\n{}", rows(0)), Table), part(&rows(150), Table)]);
    assert!(cuts.len() > 6 && cuts[0].passage.text.starts_with("Yields\n\nField\tTonnes\nField 0"));
    for Cut { passage, .. } in &cuts[1..] {
        assert_eq!(passage.text, format!("Field\tTonnes\n{}", passage.own_text()));
    }
}

#[test]
fn scraps_join_a_neighbour_and_a_short_section_or_sentence_does_not() {
    let long = "The tenant keeps the flat in good order, and tells the landlord of any damage at once.";
    let note = "The plumber came today.";
    let section = [part("Pets", Heading), part("None.", Prose)];
    let parts =
        [&[part(long, Prose), part(note, Prose), part(long, Prose), part("Figure 2", Prose)], &section[..]].concat();
    assert_eq!(texts(&parts), [long, note, &format!("{long}\n\nFigure 2"), "Pets\n\nNone."]);

    let on = |page: u32, text: &str, kind| Part {
        place: Place { page: Some(page), ..Place::default() },
        ..part(text, kind)
    };
    let pages = [
        on(1, long, Prose),
        on(1, "V.", Heading),
        on(1, "Lease 1", Margin),
        on(2, long, Prose),
        on(2, "Lease 2", Margin),
    ];
    let cuts = split(&pages);
    let seen = Vec::from_iter(cuts.iter().map(|cut| (cut.passage.text.as_str(), cut.passage.kind)));
    let aside = |text| (text, PassageKind::Aside);
    assert_eq!(seen, [(long, PassageKind::Prose), aside("V."), aside("Lease 1"), (long, PassageKind::Prose)]);
    assert_eq!(cuts[3].passage.with_context(), format!("V.\n{long}"));
}

#[test]
fn rows_of_prose_are_embedded_however_late_they_come() {
    let rows = "heron\t12\tmarsh\n".repeat(10_000) + "egret\t3\tIt flew off when the dog barked\n";
    let cuts = split(&[part(&rows.repeat(2), Table)]);
    let late = &cuts[EMBEDDED_RECORDS as usize..];
    assert_eq!(late.iter().filter(|cut| cut.deferred).count(), 2);
    for cut in late {
        let has_prose = cut.passage.text.contains("barked");
        assert_eq!((cut.embedded, cut.deferred, cut.capped), (has_prose, has_prose, !has_prose));
    }
}

#[test]
fn blobs_and_endless_tables_are_kept_but_not_embedded() {
    let embedded = |cuts: Vec<Cut>| (cuts.len() > 200, cuts.iter().filter(|cut| cut.embedded).count() as u32);
    assert_eq!(embedded(split(&[part(&"heron\t12\tmarsh\n".repeat(20_000), Table)])), (true, EMBEDDED_RECORDS));
    assert_eq!(embedded(split(&[part(&"TWFueSBoYW5kcyBtYWtl".repeat(20_000), Prose)])), (true, 0));
}

fn prose(paragraphs: &[&str]) -> Vec<Part> {
    paragraphs.iter().map(|text| part(text, Prose)).collect()
}

fn passages(parts: &[Part]) -> Vec<Passage> {
    split(parts).into_iter().map(|cut| cut.passage).collect()
}

fn sentences(count: usize) -> String {
    Vec::from_iter((0..count).map(|n| format!("The keeper of lock {n}00 counted the gulls on the quay."))).join(" ")
}

#[test]
fn a_passage_starts_at_its_clause_in_text_without_line_breaks() {
    let titles = ["Notices", "Entire Agreement", "Governing Law", "Force Majeure", "Waiver"];
    let headings = Vec::from_iter((0..20).map(|n| format!("{}.{} {}", n / 5 + 1, n % 5 + 1, titles[n % 5])));
    let clauses = headings.iter().zip(0..).map(|(heading, n)| format!("{heading}. {}", sentences(2 + n * 7 % 30)));
    let text = Vec::from_iter(clauses).join(" ");
    let all = passages(&[part(&text, Prose)]);
    assert_eq!(Vec::from_iter(all.iter().map(Passage::own_text)).join(" "), text);
    assert!(all.len() > headings.len() && all[1..].iter().all(Passage::continues_paragraph));
    let mut open = None;
    for passage in &all {
        open = headings.iter().find(|heading| passage.text.starts_with(*heading)).or(open);
        assert_eq!(passage.heading.as_ref(), open);
        assert!(passage.with_context().starts_with(open.unwrap()) && passage.text.ends_with("quay."));
    }
    assert_eq!(open, headings.last());
}

#[test]
fn a_clause_without_a_title_stands_under_that_of_its_section() {
    let long = sentences(10);
    let [notices, plain, rent] = ["4.1 Notices. ", "4.2 ", "5. "].map(|start| format!("{start}{long}"));
    let mut parts = prose(&["4. General terms", &notices, &plain, &rent]);
    parts.insert(0, part("Lease", Heading));
    let all = passages(&parts);
    let headings = Vec::from_iter(all.iter().map(|passage| passage.heading.as_deref().unwrap()));
    assert_eq!(headings, ["4.1 Notices", "4. General terms", "Lease"]);
    assert!(all[0].text.starts_with("Lease\n\n4. General terms\n\n4.1 Notices."));
}

#[test]
fn items_stay_with_their_lead_in_or_else_carry_it() {
    let lead_in = "The tenant shall not:";
    let items = Vec::from_iter(('a'..='p').map(|letter| {
        format!("({letter}) keep any animal of the kind {letter} in the flat, in the yard or on the stairs;")
    }));
    let after = "The landlord insures the building against fire and storm, and pays for that alone.";
    let list = |count: usize| [&[lead_in.to_owned()], &items[..count]].concat();
    assert_eq!(texts(&prose(&Vec::from_iter(list(5).iter().map(String::as_str)))), [list(5).join("\n\n")]);

    for gap in ["\n\n", "\n", " "] {
        let text = list(16).join(gap);
        let all = passages(&prose(&Vec::from_iter(text.split("\n\n").chain([after]))));
        let (last, listed) = all.split_last().unwrap();
        assert_eq!((last.text.as_str(), last.continues), (after, false));
        assert_eq!(Vec::from_iter(listed.iter().map(Passage::own_text)).join(gap), text);
        assert!(listed.len() > 1 && listed.iter().all(|passage| passage.text.starts_with(lead_in)));
        for passage in &listed[1..] {
            assert!(passage.own_text().starts_with('('));
            assert_eq!(passage.continues_paragraph(), gap != "\n\n");
        }
    }
}

#[test]
fn steps_and_short_items_are_no_clauses() {
    let steps = ["To reset it:", "1. Open Settings. A menu appears.", "2. Press Reset. The lamp blinks twice."];
    let things = ["1. Boots", "2. Rain Jacket", "3. Map"];
    for paragraphs in [steps, things] {
        let all = passages(&prose(&paragraphs));
        assert_eq!((all.len(), &all[0].text, &all[0].heading), (1, &paragraphs.join("\n\n"), &None));
    }
}

#[test]
fn plain_text_has_headings_too() {
    let text = format!("Charging\n{}\nCleaning the filter\n{}", sentences(3), sentences(4));
    let all = passages(&[part(&text, Prose), part("Storage", Prose), part(&sentences(2), Prose)]);
    let headings = Vec::from_iter(all.iter().map(|passage| passage.heading.as_deref().unwrap()));
    assert_eq!(headings, ["Charging", "Cleaning the filter", "Storage"]);
}

#[test]
fn a_short_paragraph_joins_only_a_neighbour_on_its_subject() {
    let first = "The boiler in the cellar was serviced in March, and its pressure valve was replaced.";
    let second = "Since then the boiler has kept its pressure, though the new valve drips a little.";
    let other = "Our neighbours are going to Lisbon for a fortnight, and asked us to water the plants.";
    assert_eq!(texts(&prose(&[first, second, other])), [&format!("{first}\n\n{second}"), other]);
}

#[test]
fn short_turns_fill_a_passage_and_a_question_keeps_its_answer() {
    let turn = |n: usize| match n % 4 {
        0 => format!("Ada: And what did the survey of field {n} tell us about the drains?"),
        1 => format!("Tom Lind: It found that {n} of them are blocked. They need to be dug up before winter."),
        2 => "Ines: Okay.".to_owned(),
        _ => format!("Ada: Then let us ask the council for {n} more days, and see what they have to say."),
    };
    for gap in ["\n\n", "\n"] {
        let text = Vec::from_iter((0..200).map(turn)).join(gap);
        let all = texts(&prose(&Vec::from_iter(text.split("\n\n"))));
        assert!(text.split_whitespace().count() / all.len() > 70, "{} passages", all.len());
        for passage in all {
            assert!(speaker_of(&passage).is_some() && !passage.ends_with('?'), "{passage}");
        }
    }
}

#[test]
fn a_table_keeps_its_caption_above_or_below() {
    let caption = "Table 2: Yields of the fields along the river, in tonnes, as the farmers reported them.";
    let table = |rows: u32| String::from_iter((0..rows).map(|row| format!("\nField {row}\t{}", row * 7)));
    let all = passages(&[part(caption, Prose), part(&format!("Field\tTonnes{}", table(150)), Table)]);
    assert!(all.len() > 2 && all.iter().all(|it| it.text.starts_with(caption) && it.text.contains("Field\tTonnes")));
    assert_eq!(texts(&[part(&table(3), Table), part(caption, Prose)]).len(), 1);
}

#[test]
fn headers_title_blocks_and_footers_are_no_content() {
    let kinds = |parts: &[Part]| Vec::from_iter(passages(parts).iter().map(|passage| passage.kind));
    let body = sentences(3);
    let mail = [
        part("Drains", Heading),
        part("From: Ada Lind <ada@example.org>\nTo: Tides <tides@example.org>\nDate: 2024-03-04 10:00 UTC", Data),
        part(&format!("{body}\n__________\nTides mailing list\ntides@example.org"), Prose),
    ];
    assert_eq!(kinds(&mail), [PassageKind::TitleBlock, PassageKind::Prose, PassageKind::Aside]);

    let paper = [
        part("Tides of the Inner Sea Since 1920", Heading),
        part("Report 17", Prose),
        part("General Terms", Heading),
        part("Algorithms, Experimentation", Prose),
        part("Introduction", Heading),
        part(&body, Prose),
    ];
    assert_eq!(kinds(&paper), [PassageKind::TitleBlock, PassageKind::Aside, PassageKind::Prose]);
    assert_eq!(kinds(&[part("Buy milk", Heading)]), [PassageKind::Prose]);
}
