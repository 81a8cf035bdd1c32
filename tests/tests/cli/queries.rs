//! What a query can say, and that exact things are found exactly.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::texts::{BEES, COMET, SOUP, prose};

fn with_documents(kindred: Kindred, documents: &[(&str, &str)]) -> Kindred {
    for (name, content) in documents {
        kindred.write(name, content);
    }
    kindred.add();
    kindred
}

#[test]
fn an_exact_term_beats_its_near_misses() {
    let pairs = [
        (
            "INV-2024-0193",
            "Invoice INV-2024-0193 is paid.",
            "Invoice INV-2024-0139 and invoice INV-2023-0193 are paid.",
        ),
        ("v2.10.1", "Fixed in v2.10.1.", "Fixed in v2.1.10, and again in v10.2.1."),
        ("10.0.4.17", "The printer is at 10.0.4.17.", "The printer is at 10.0.17.4."),
        ("ana.lee@example.org", "Write to ana.lee@example.org.", "Ana Lee gave an example at the org meeting."),
        ("$1,250.00", "It cost $1,250.00 in all.", "It cost $250.00 for 1 night."),
        ("C++", "The engine is written in C++ throughout.", "The engine is written in C, the tools in C# and C."),
        ("max_retry_count", "Set max_retry_count to four.", "Count each retry up to the max."),
        ("Okonkwo", "The report was signed by Okonkwo.", "The report was signed by Okoro."),
    ];
    let kindred = Kindred::with_minilm();
    for (at, (_, right, near)) in pairs.iter().enumerate() {
        kindred.write(format!("{at}/right.txt"), right);
        kindred.write(format!("{at}/near.txt"), near);
    }
    kindred.add();
    for (at, (query, ..)) in pairs.iter().enumerate() {
        assert_eq!(kindred.found(query, &[])[0], format!("{at}/right.txt"), "{query}");
    }
}

#[test]
fn a_file_is_found_by_its_name() {
    let kindred =
        with_documents(Kindred::with_minilm(), &[("Q3_budget-final.txt", BEES), ("money.txt", "Spend less.")]);
    for query in ["Q3_budget-final.txt", "\"Q3_budget-final.txt\"", "q3 budget"] {
        assert_eq!(kindred.found(query, &[])[0], "Q3_budget-final.txt", "{query}");
    }
}

#[test]
fn accents_ligatures_and_widths_do_not_matter() {
    let spellings = [
        ("crème brûlée", "CREME BRULEE"),
        ("e\u{301}clair", "\u{E9}clair"),
        ("o\u{FB03}ce \u{FB02}oor", "office floor"),
        ("O’Brien’s boat", "O'Brien's boat"),
        ("ＡＢＣ１２３", "abc123"),
        ("hyphen\u{AD}ation", "hyphenation"),
        ("Straße", "STRASSE"),
    ];
    let kindred = Kindred::with_tiny_model();
    for (at, (fancy, plain)) in spellings.iter().enumerate() {
        kindred.write(format!("{at}a.txt"), format!("We wrote {fancy} there."));
        kindred.write(format!("{at}b.txt"), format!("They wrote {plain} here."));
    }
    kindred.add();
    for (at, (fancy, plain)) in spellings.iter().enumerate() {
        for query in [fancy, plain] {
            assert_eq!(
                kindred.matching(&format!("\"{query}\"")),
                [format!("{at}a.txt"), format!("{at}b.txt")],
                "{query}"
            );
        }
    }
}

#[test]
fn words_are_found_in_their_own_language() {
    let kindred = with_documents(
        Kindred::with_minilm(),
        &[
            ("zh.txt", "我们明天早上去图书馆还书。"),
            ("ja.txt", "来週は京都で新しいカメラを買う予定です。"),
            ("ko.txt", "우리는 내일 도서관에서 만나기로 했습니다."),
            ("th.txt", "พรุ่งนี้เราจะไปตลาดน้ำกับครอบครัว"),
            ("de.txt", "In den alten Häusern der Stadt wohnen heute viele Familien mit ihren Kindern."),
            ("ru.txt", "Вчера мы долго говорили о старых книгах и о том, где их можно купить."),
            ("en.txt", "She was running along the river when the bridges were opened."),
        ],
    );
    for (query, name) in [
        ("图书馆", "zh.txt"),
        ("カメラ", "ja.txt"),
        ("도서관", "ko.txt"),
        ("ตลาดน้ำ", "th.txt"),
        ("Kinder", "de.txt"),
        ("книга", "ru.txt"),
        ("runs", "en.txt"),
    ] {
        assert_eq!(kindred.matching(query), [name], "{query}");
        assert_eq!(kindred.found(query, &[])[0], name, "{query}");
    }
}

#[test]
fn phrases_and_exclusions_hold_in_every_mode() {
    let kindred = with_documents(
        Kindred::with_tiny_model(),
        &[("a.txt", "The red fox ran home."), ("b.txt", "The fox saw a red hen."), ("c.txt", "Two red foxes slept.")],
    );
    for mode in ["hybrid", "meaning", "words"] {
        for (query, expected) in [
            ("\"red fox\"", &["a.txt"][..]),
            ("“red fox”", &["a.txt"]),
            ("\"fox red\"", &[]),
            ("fox -hen", &["a.txt", "c.txt"]),
            ("fox -\"red fox\"", &["b.txt", "c.txt"]),
            ("fox NOT hen", &["a.txt", "c.txt"]),
        ] {
            let mut found = kindred.found(query, &["--mode", mode]);
            found.sort();
            assert_eq!(found, expected, "{query} by {mode}");
        }
    }
}

#[test]
fn and_or_and_prefixes_span_a_whole_document_and_are_counted() {
    let both = format!("{BEES}\n\n{}\n\n{SOUP}", prose(0..10));
    let kindred = with_documents(
        Kindred::with_tiny_model(),
        &[("both.txt", &both), ("one.txt", BEES), ("other.txt", SOUP), ("third.txt", COMET)],
    );
    for (query, expected) in [
        ("queen AND leeks", &["both.txt"][..]),
        ("queen OR telescope", &["both.txt", "one.txt", "third.txt"]),
        ("queen AND leeks OR telescope", &["both.txt"]),
        ("queen AND telescope", &[]),
        ("queen -leeks", &["one.txt"]),
        ("(queen AND leeks) OR telescope", &["both.txt", "third.txt"]),
        ("(queen OR leeks) NOT (queen AND leeks)", &["one.txt", "other.txt"]),
        ("queen AND (NOT leeks)", &["one.txt"]),
        ("beek* AND pota*", &["both.txt"]),
        ("teles*", &["third.txt"]),
        ("teles", &[]),
    ] {
        assert_eq!(kindred.matching(query), expected, "{query}");
        assert_eq!(kindred.search(query, &["--limit", "1"])["word_matches"], expected.len(), "{query}");
    }
}

#[test]
fn the_count_of_matches_is_true_far_past_the_limit() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..1300 {
        kindred.write(format!("{number}.txt"), format!("{} {number}", if number < 1234 { "Heron" } else { "Stork" }));
    }
    kindred.add();
    assert_eq!(kindred.search("heron", &[])["word_matches"], 1234);
    assert_holds(&kindred.run(&["search", "heron"]).stdout, "1,234 documents");
}

#[test]
fn a_misspelt_word_gets_a_suggestion_from_the_library() {
    let kindred = Kindred::with_notes();
    let results = kindred.search("rear deraileur", &[]);
    assert_eq!(results["suggestion"], "rear derailleur");
    assert_eq!(kindred.search("rear deralieur", &[])["suggestion"], "rear derailleur");
    assert!(kindred.search("rear derailleur", &[])["suggestion"].is_null());
    assert!(kindred.search("zzzqqq", &[])["suggestion"].is_null());
    let shown = kindred.run(&["search", "telescpoe"]).stdout;
    assert_holds(&shown, "No document holds these words");
    assert_holds(&shown, "Also searched for: telescope");
}

#[test]
fn the_snippet_marks_the_words_of_the_query() {
    let long = format!("{} {BEES}", prose([1]));
    let kindred = with_documents(Kindred::with_tiny_model(), &[("bees.txt", &long)]);
    let results = kindred.search("the hives queen", &[]);
    let spans = list(&results["results"][0]["passages"][0]["snippet"]);
    let marked: Vec<&str> = spans.iter().filter(|span| span["word"] == true).map(|span| text(&span["text"])).collect();
    assert_eq!(marked, ["hive", "queen"]);
}

#[test]
fn no_query_is_refused() {
    let kindred = with_documents(Kindred::with_tiny_model(), &[("bees.txt", BEES)]);
    let long = prose(0..100);
    let pieces = [
        "\"",
        "'",
        "(",
        ")",
        "*",
        "-",
        "--",
        "^",
        ":",
        "\\",
        "%",
        "AND",
        "OR",
        "NOT",
        "NEAR(",
        "type:",
        "in:",
        "in:/",
        "after:",
        "after:0000-00-00",
        "before:9999",
        "from:",
        "words:",
        "{a}",
        "queen",
        "é",
        "\u{301}",
        "東",
        "🐝",
        "\t",
        "\u{200B}",
        " ",
        " ",
        " ",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut mixed = || (0..random.usize(2..7)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
    let queries: Vec<String> = pieces.map(String::from).into_iter().chain((0..100).map(|_| mixed())).collect();
    for query in queries.iter().chain([&long]) {
        assert!(kindred.search(query, &["--mode", "words"])["results"].is_array());
    }
    for query in ["\"queen", "queen)", "queen AND", "OR queen", "after:soon queen", &format!("queen {long}")] {
        assert_eq!(kindred.search(query, &[])["word_matches"], 1, "{query}");
    }
}

#[test]
fn a_minus_on_the_command_line_excludes_and_is_no_flag() {
    let kindred = with_documents(Kindred::with_tiny_model(), &[("a.txt", "The red fox."), ("b.txt", "A fox, a hen.")]);
    for words in [&["fox", "-hen"][..], &["-hen fox"], &["-hen", "fox", "--limit", "5"]] {
        assert_eq!(kindred.names(&kindred.json(&[&["search"], words].concat())), ["a.txt"], "{words:?}");
    }
    assert_holds(&kindred.run(&["search", "-h"]).stdout, "Usage");
}

#[test]
fn a_quotation_is_found_wherever_the_passages_were_cut() {
    let sentence = |number: u32| format!("Keeper{number} counted the gulls on rock{number}. ");
    let kindred = with_documents(Kindred::with_tiny_model(), &[("log.txt", &String::from_iter((0..70).map(sentence)))]);
    assert!(kindred.status()["passages"].as_u64() > Some(2));
    for number in 0..69 {
        let results =
            kindred.search(&format!("\"on rock{number} keeper{} counted\"", number + 1), &["--mode", "words"]);
        assert_eq!(results["word_matches"], 1, "after rock {number}");
        assert!(list(&results["results"][0]["passages"][0]["snippet"]).iter().any(|span| span["word"] == true));
        assert!(kindred.matching(&format!("\"rock{} keeper{}\"", number + 1, number + 1)).is_empty());
    }
}

#[test]
fn a_quotation_is_found_over_a_cut_where_hundreds_of_passages_start_alike() {
    let section = |number: u32| {
        let middle = "The gulls were counted twice, and the keeper wrote it down. ".repeat(6);
        format!("## Tides {number}\n\nSeals lay on ledge{number}. {middle}Terns sat on rock{number}.\n\n")
    };
    let kindred = with_documents(Kindred::with_tiny_model(), &[("log.md", &String::from_iter((0..600).map(section)))]);
    assert!(kindred.status()["passages"].as_u64() >= Some(600));
    for number in [0, 300, 598] {
        assert_eq!(kindred.matching(&format!("\"on rock{number} tides\"")), ["log.md"], "after rock {number}");
        assert!(kindred.matching(&format!("\"on ledge{number} tides\"")).is_empty());
    }
}

#[test]
fn a_prefix_of_the_index_own_keys_finds_only_words() {
    let documents =
        [("a.txt", "The engine stalled."), ("b.txt", "They enter the hall."), ("c.txt", BEES), ("d.txt", "An eng.")];
    let kindred = with_documents(Kindred::with_tiny_model(), &documents);
    assert_eq!(kindred.matching("en*"), ["a.txt", "b.txt", "d.txt"]);
    assert_eq!(kindred.matching("eng*"), ["a.txt", "d.txt"]);
}
