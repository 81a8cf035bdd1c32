//! Each kind of model gives the numbers that its makers' own code gives.

use kindred_tests::Kindred;
use kindred_tests::answers::{count, list, number, text};
use kindred_tests::gguf::{QWEN3_EMBEDDER, QWEN3_RERANKER, unpacked};
use kindred_tests::models::{
    CROSS_ENCODER, E5, MINILM, MULTILINGUAL, MULTILINGUAL_RERANKER, downloaded, downloaded_or_skipped, reference,
    runnable_kernels,
};
use kindred_tests::vectors::{assert_near, vector};
use serde_json::Value;

/// What rounding the weights and activations to 8 bits may cost.
const QUANTISED: f64 = 0.999;
/// The tiny Qwen3s have the very weights that their references were made with.
const EXACT: f64 = 0.999;

fn column<'a>(rows: &'a [Value], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| text(&row[name])).collect()
}

fn assert_embeds_as_the_reference(model: &str, args: &[&str]) {
    let (kindred, rows) = (Kindred::without_model(), reference(model));
    kindred.install(model);
    for (line, row) in kindred.lines(args, &column(&rows, "text")).iter().zip(&rows) {
        assert_near(&line["embedding"], &vector(&row["embedding"]), QUANTISED, text(&row["text"]));
    }
}

fn assert_scores_as_the_reference(kindred: &Kindred, rows: &[Value], model: &str, tolerance: f64) {
    let lines = kindred.lines(&["rerank", text(&rows[0]["query"]), "--model", model], &column(rows, "document"));
    for (line, row) in lines.iter().zip(rows) {
        assert!((number(&line["score"]) - number(&row["score"])).abs() < tolerance, "{line} for {row}");
    }
}

fn with_qwen3(name: &str) -> Kindred {
    let kindred = Kindred::without_model();
    kindred.write(kindred.path("qwen3.gguf"), unpacked(name));
    kindred
}

#[test]
fn minilm_matches_the_reference() {
    assert_embeds_as_the_reference(MINILM, &["embed"]);
}

#[test]
fn every_instruction_set_matches_the_references() {
    let (mut kindred, rows) = (Kindred::with_minilm(), reference(MINILM));
    kindred.install(CROSS_ENCODER);
    for kernels in runnable_kernels() {
        kindred.set_env("KINDRED_KERNELS", kernels);
        for (line, row) in kindred.lines(&["embed", "--model", MINILM], &column(&rows, "text")).iter().zip(&rows) {
            assert_near(&line["embedding"], &vector(&row["embedding"]), QUANTISED, kernels);
        }
        assert_scores_as_the_reference(&kindred, &reference(CROSS_ENCODER), CROSS_ENCODER, 0.03);
    }
}

#[test]
fn e5_matches_the_reference_with_its_prefix() {
    assert_embeds_as_the_reference(E5, &["embed", "--model", "intfloat/e5-small-v2", "--as", "query"]);
}

#[test]
fn the_multilingual_model_matches_the_reference() {
    assert_embeds_as_the_reference(MULTILINGUAL, &["embed", "--model", MULTILINGUAL]);
}

#[test]
fn e5_gets_its_prefix_whatever_its_file_is_called() {
    let (kindred, row) = (Kindred::without_model(), reference(E5).remove(1));
    kindred_tests::system::link(&downloaded(E5), &kindred.path("mine.gguf"));
    let lines = kindred.lines(&["embed", "--model", "mine.gguf", "--as", "query"], &[text(&row["text"])]);
    assert_near(&lines[0]["embedding"], &vector(&row["embedding"]), QUANTISED, "a renamed file");
}

#[test]
fn the_granite_models_match_the_reference() {
    for size in ["30m-english", "small-english-r2", "97m-multilingual-r2"] {
        let model = format!("granite-embedding-{size}");
        if downloaded_or_skipped(&model).is_some() {
            assert_embeds_as_the_reference(&model, &["embed", "--model", &model]);
        }
    }
}

#[test]
fn the_cross_encoder_matches_the_reference() {
    let kindred = Kindred::without_model();
    kindred.install(CROSS_ENCODER);
    assert_scores_as_the_reference(&kindred, &reference(CROSS_ENCODER), CROSS_ENCODER, 0.03);
}

#[test]
fn the_multilingual_reranker_matches_the_reference() {
    if downloaded_or_skipped(MULTILINGUAL_RERANKER).is_some() {
        let kindred = Kindred::without_model();
        kindred.install(MULTILINGUAL_RERANKER);
        assert_scores_as_the_reference(&kindred, &reference(MULTILINGUAL_RERANKER), MULTILINGUAL_RERANKER, 0.02);
    }
}

#[test]
fn the_qwen3_reranker_matches_the_reference() {
    assert_scores_as_the_reference(&with_qwen3(QWEN3_RERANKER), &reference(QWEN3_RERANKER), "qwen3.gguf", 0.005);
}

#[test]
fn qwen3_matches_the_reference_in_every_pooling_and_batch() {
    let (kindred, rows) = (with_qwen3(QWEN3_EMBEDDER), vec![reference(QWEN3_EMBEDDER); 12].concat());
    for (flags, expected) in
        [(&[][..], "last"), (&["--pooling", "mean"], "mean"), (&["--pooling", "cls"], "first_token")]
    {
        let lines = kindred.lines(&[&["embed", "--model", "qwen3.gguf"], flags].concat(), &column(&rows, "text"));
        for (line, row) in lines.iter().zip(&rows) {
            assert_eq!(line["tokens"], row["tokens"]);
            assert_near(&line["embedding"], &vector(&row[expected]), EXACT, text(&row["text"]));
        }
    }
}

#[test]
fn qwen3_without_pooling_gives_each_text_its_own_tokens() {
    let (kindred, rows) = (with_qwen3(QWEN3_EMBEDDER), reference(QWEN3_EMBEDDER));
    let lines = kindred.lines(&["embed", "--model", "qwen3.gguf", "--pooling", "none"], &column(&rows, "text"));
    for (line, row) in lines.iter().zip(&rows) {
        let tokens = list(&line["embedding"]);
        assert_eq!(tokens.len() as u64, count(&row["tokens"]));
        assert_near(&tokens[0], &vector(&row["first_token"]), EXACT, text(&row["text"]));
        assert_near(tokens.last().unwrap(), &vector(&row["last"]), EXACT, text(&row["text"]));
    }
}
