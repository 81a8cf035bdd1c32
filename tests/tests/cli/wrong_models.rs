//! A file that is no usable model is refused by its name, and nothing of it is stored.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list};
use kindred_tests::gguf::{QWEN3_EMBEDDER, QWEN3_RERANKER, unpacked, with_nan_weights, without};
use kindred_tests::texts::ASKS_BICYCLE;
use serde_json::Value;

#[test]
fn no_command_takes_a_wrong_embedder() {
    let (kindred, whole) = (Kindred::with_notes(), unpacked(QWEN3_EMBEDDER));
    for (name, bytes, cause) in [
        ("empty.gguf", Vec::new(), "empty"),
        ("page.gguf", b"<!doctype html><html>Sign in to go on</html>".to_vec(), "web page"),
        ("cut-in-the-header.gguf", whole[..4000].to_vec(), "cut off"),
        ("cut-in-the-weights.gguf", whole[..whole.len() - 4000].to_vec(), "cut off"),
        ("chat.gguf", without(whole.clone(), "qwen3.pooling_type"), "no pooling"),
        ("reranker.gguf", unpacked(QWEN3_RERANKER), "is a reranker"),
        ("spoilt.gguf", with_nan_weights(whole.clone()), "NaN"),
    ] {
        kindred.write(kindred.path(name), bytes);
        for args in [
            &["embed", "--model", name][..],
            &["model", "use", name],
            &["add", "documents", "--model", name, "--library", "new.db"],
        ] {
            let message = kindred.fails(args, "bad-model");
            assert_holds(&message, name);
            assert_holds(&message.replace(name, ""), cause);
        }
    }

    let (status, new) = (kindred.status(), kindred.json(&["status", "--library", "new.db"]));
    assert_eq!((&status["model"], &status["switching_to"]), (&"all-MiniLM-L6-v2".into(), &Value::Null));
    assert_eq!(kindred.found(ASKS_BICYCLE, &["--mode", "meaning"])[0], "bicycle.txt");
    assert!(list(&new["sources"]).is_empty() && new["model"] == "all-MiniLM-L6-v2", "{new}");
}

#[test]
fn rerank_takes_no_wrong_reranker() {
    let kindred = Kindred::without_model();
    for (name, bytes, cause) in [
        ("headless.gguf", without(unpacked(QWEN3_RERANKER), "cls.output.weight"), "no scoring head"),
        ("embedder.gguf", unpacked(QWEN3_EMBEDDER), "not a reranker"),
        ("spoilt.gguf", with_nan_weights(unpacked(QWEN3_RERANKER)), "NaN"),
    ] {
        kindred.write(kindred.path(name), bytes);
        let message = kindred.fails(&["rerank", "fox", "--model", name], "bad-model");
        assert_holds(&message, name);
        assert_holds(&message, cause);
    }
}

#[test]
fn a_model_that_names_no_pooling_works_once_it_is_given_one() {
    let kindred = Kindred::without_model();
    kindred.write(kindred.path("whole.gguf"), unpacked(QWEN3_EMBEDDER));
    kindred.write(kindred.path("bare.gguf"), without(unpacked(QWEN3_EMBEDDER), "qwen3.pooling_type"));
    let given = kindred.lines(&["embed", "--model", "bare.gguf", "--pooling", "last"], &["fox"]);
    assert_eq!(given, kindred.lines(&["embed", "--model", "whole.gguf"], &["fox"]));
    assert_holds(&kindred.fails(&["model", "use", "whole.gguf", "--pooling", "none"], "bad-model"), "one vector");
}

#[test]
fn a_mistyped_model_is_not_looked_for_on_the_network() {
    let kindred = Kindred::without_model();
    for name in ["all-MiniLM", "modles/mine.gguf"] {
        let message = kindred.fails(&["model", "get", name], "model-not-found");
        assert_holds(&message, name);
        assert_lacks(&message, "127.0.0.1");
    }
}
