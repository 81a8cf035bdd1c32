//! `eval`, on a collection small enough to score on paper.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, number};
use kindred_tests::texts::{ASKS_SOUP, NOTES};
use serde_json::json;

fn with_collection(judgements: &str) -> Kindred {
    let kindred = Kindred::with_minilm();
    let records = |rows: &[(&str, &str)]| -> String {
        rows.iter().map(|(id, text)| format!("{}\n", json!({ "_id": id, "title": "", "text": text }))).collect()
    };
    kindred.write("corpus.jsonl", records(&NOTES));
    kindred.write("queries.jsonl", records(&[("q1", "beekeeper"), ("q2", ASKS_SOUP), ("unjudged", "comet")]));
    kindred.write("qrels/test.tsv", format!("query-id\tcorpus-id\tscore\n{judgements}"));
    kindred
}

#[test]
fn each_mode_gets_the_score_that_its_ranking_earns() {
    let kindred = with_collection("q1\tbees.txt\t1\nq1\tinvoice.txt\t2\nq2\tsoup.md\t1\nq2\tcomet.md\t0\n");
    let scores = kindred.json(&["eval", "documents", "--mode", "words"]);
    // Words find the lesser of the first query's two documents, and nothing for the second query.
    let expected = (1.0 / (2.0 + 1.0 / 3f64.log2())) / 2.0;
    assert!((number(&scores["ndcg@10"]) - expected).abs() < 1e-6, "{scores}");
    assert_eq!(scores["recall@100"], 0.25);
    for mode in ["meaning", "hybrid"] {
        assert_eq!(scores["modes"][mode]["recall@100"], 1.0);
        assert!((0.8..1.0).contains(&number(&scores["modes"][mode]["ndcg@10"])), "{scores}");
    }
    assert!(!kindred.library().exists());
}

#[test]
fn a_broken_collection_is_refused_by_file_and_line() {
    let kindred = with_collection("q1\tbees.txt\t1\nq2 soup.md\n");
    let message = kindred.fails(&["eval", "documents"], "bad-input");
    assert_holds(&message, "Line 3");
    assert_holds(&message, "test.tsv");
}

#[test]
fn the_features_of_each_querys_passages_are_written_with_their_judgements() {
    let kindred = with_collection("q1\tbees.txt\t1\nq2\tsoup.md\t2\n");
    kindred.run(&["eval", "documents", "--features", "features.jsonl"]).ok();
    let lines = std::fs::read_to_string(kindred.path("features.jsonl")).unwrap();
    let queries = Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()));
    let best = |query: usize| &queries[query]["candidates"][0];
    assert_eq!((queries.len(), &queries[1]["gains"]), (2, &json!([2.0])));
    assert_eq!((number(&best(0)["gain"]), number(&best(1)["gain"])), (1.0, 2.0));
    assert!(number(&best(0)["features"]["words"]) > 0.0 && best(1)["features"]["words"] == 0.0, "{lines}");
}
