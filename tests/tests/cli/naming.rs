//! Words that name a document choose it, and the rest of the query chooses its passage.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};
use kindred_tests::models::{ANSWER_MODEL, CROSS_ENCODER};
use kindred_tests::texts::prose;

fn with_reranker() -> Kindred {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    kindred
}

/// A long document with an opening, and one paragraph of its own in the middle.
fn long(opening: &str, middle: &str, seed: u64) -> String {
    format!(
        "{opening}\n\n{}\n\n## Facts\n\n{middle}\n\n## More\n\n{}",
        prose(seed..seed + 14),
        prose(seed + 14..seed + 28)
    )
}

fn assert_first(kindred: &Kindred, query: &str, file: &str, words: &str) {
    for flags in [&[][..], &["--no-rerank"]] {
        let results = kindred.search(query, flags);
        assert_eq!(kindred.names(&results)[0], file, "{query} {flags:?}");
        assert_holds(text(&results["results"][0]["passages"][0]["text"]), words);
    }
}

#[test]
fn a_files_name_and_its_quarter_choose_the_report() {
    let kindred = with_reranker();
    let reports = [
        ("BLUEQUAY_2023_10K.md", "We employed 410 people at the end of the period."),
        ("BLUEQUAY_2024Q2_10Q.md", "We employed 455 people at the end of the period."),
        ("BLUEQUAY_2024Q3_10Q.md", "We employed 470 people at the end of the period."),
        ("Miller and Sons/annual.md", "We employed 38 people at the end of the period."),
        ("REDFERN_2024Q2_10Q.md", "How many people did we employ in the second quarter of 2024? We employ 90 people."),
    ];
    for ((name, staff), seed) in reports.into_iter().zip((0..).step_by(30)) {
        kindred.write(name, long("Report to the shareholders", staff, seed));
    }
    kindred.add();
    let asked = "how many people did Blue Quay employ in";
    assert_first(&kindred, &format!("{asked} the second quarter of 2024"), reports[1].0, "455");
    assert_first(&kindred, &format!("{asked} Q3'24"), reports[2].0, "470");
    assert_first(&kindred, &format!("{asked} FY23"), reports[0].0, "410");
    assert_first(&kindred, "how many people does M&S employ", reports[3].0, "38");
}

#[test]
fn a_party_in_the_opening_chooses_the_agreement_and_not_its_preamble() {
    let kindred = with_reranker();
    let agreements = [("a.md", "Office of Tidal Works", "five years"), ("b.md", "Quillon Bakery", "two years")];
    for ((name, party, term), seed) in agreements.into_iter().zip([0, 30]) {
        let opening =
            format!("This agreement is made between the {party} and its supplier, who wish to talk in private.");
        kindred.write(name, long(&opening, &format!("This agreement lasts for {term} from its date."), seed));
    }
    kindred.add();
    assert_first(&kindred, "how long does the Office of Tidal Works agreement last", "a.md", "five years");
    assert_first(&kindred, "how long does the quillon bakery agreement last", "b.md", "two years");
}

#[test]
fn a_month_in_plain_words_chooses_the_mail() {
    let kindred = with_reranker();
    for (name, date, sum) in [("1", "12 Mar 2023", 80), ("2", "14 Mar 2024", 95), ("3", "9 Oct 2024", 120)] {
        let headers = format!("From: plumber@example.org\nDate: {date} 12:00:00 +0000\nSubject: Invoice");
        kindred.write(format!("{name}.eml"), format!("{headers}\n\nThe repair of the tap comes to {sum} euros.\n"));
    }
    kindred.add();
    assert_first(&kindred, "tap repair March 2024", "2.eml", "95");
    assert_first(&kindred, "what did the tap repair cost in october", "3.eml", "120");
    assert_first(&kindred, "tap repair 2023", "1.eml", "80");
}

#[test]
fn a_common_word_in_a_files_name_does_not_choose_it() {
    let kindred = with_reranker();
    kindred.write("Bank hours.txt", "The bank is open from nine to five.");
    kindred.write("1.txt", "The bank agreed to lend us the money for the house.");
    kindred.write("2.txt", "We walked along the bank of the river.");
    kindred.write("3.txt", "The bank sent a new card.");
    kindred.add();
    assert_first(&kindred, "bank mortgage loan", "1.txt", "lend");
}

#[test]
fn a_mail_from_that_month_does_not_take_the_month_out_of_the_question() {
    let kindred = with_reranker();
    kindred.install(ANSWER_MODEL);
    kindred.write("flat.txt", "The rent is 900 pounds. In March 2024 the rent was 750 pounds.");
    kindred
        .write("1.eml", "From: bo@example.org\nDate: 14 Mar 2024 12:00:00 +0000\nSubject: Lunch\n\nSee you at noon.\n");
    kindred.add();
    let results = kindred.search("what was the rent in March 2024", &["--answer"]);
    assert_holds(text(&results["results"][0]["answer"]), "750");
}
