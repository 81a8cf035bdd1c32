//! RoBERTa and ModernBERT, whose tokenizers merge byte pairs, compute what transformers does.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, number, text};
use kindred_tests::models::{copy_reference_model, reference, runnable_kernels};
use kindred_tests::vectors::{assert_near, vector};
use serde_json::{Value, json};

const QUANTISED: f64 = 0.998;
const EMBED: [&str; 5] = ["embed", "--model", "mine", "--pooling", "cls"];

fn with_folder(model: &str) -> Kindred {
    let kindred = Kindred::without_model();
    copy_reference_model(&kindred, model, "mine");
    kindred
}

fn change(kindred: &Kindred, file: &str, change: impl FnOnce(&mut Value)) {
    let path = kindred.path("mine").join(file);
    let mut content = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(&mut content);
    fs::write(path, content.to_string()).unwrap();
}

fn assert_embeds_as_transformers(kindred: &Kindred, model: &str) {
    let rows = reference(model);
    let texts: Vec<&str> = rows.iter().map(|row| text(&row["text"])).collect();
    for (line, row) in kindred.lines(&EMBED, &texts).iter().zip(&rows) {
        assert_eq!(line["tokens"], row["tokens"], "{}", row["text"]);
        assert_near(&line["embedding"], &vector(&row["embedding"]), QUANTISED, text(&row["text"]));
    }
}

#[test]
fn each_architecture_and_way_of_splitting_is_imported() {
    for model in ["tiny-roberta", "tiny-modernbert", "tiny-modernbert-o200k"] {
        assert_embeds_as_transformers(&with_folder(model), model);
    }
}

#[test]
fn every_instruction_set_computes_a_modernbert() {
    for model in ["tiny-modernbert", "tiny-modernbert-o200k"] {
        let mut kindred = with_folder(model);
        for kernels in runnable_kernels() {
            kindred.set_env("KINDRED_KERNELS", kernels);
            assert_embeds_as_transformers(&kindred, model);
        }
    }
}

#[test]
fn a_modernbert_saved_by_transformers_4_is_the_same() {
    let kindred = with_folder("tiny-modernbert-o200k");
    change(&kindred, "config.json", |config| {
        config.as_object_mut().unwrap().remove("rope_parameters").unwrap();
        (config["global_rope_theta"], config["local_rope_theta"]) = (json!(500.0), json!(50.0));
    });
    assert_embeds_as_transformers(&kindred, "tiny-modernbert-o200k");
}

#[test]
fn a_tokenizer_that_llama_cpp_lacks_goes_along() {
    let kindred = with_folder("tiny-roberta");
    change(&kindred, "tokenizer.json", |tokenizer| tokenizer["normalizer"] = json!({ "type": "Lowercase" }));
    let lines = kindred.lines(&EMBED, &["TEST"]);
    assert_near(&lines[0]["embedding"], &vector(&reference("tiny-roberta")[0]["embedding"]), QUANTISED, "TEST");
}

#[test]
fn an_endless_word_or_space_is_embedded() {
    let texts = ["a", "字", " ", "="].map(|piece| piece.repeat(100_000));
    let lines = with_folder("tiny-modernbert-o200k").lines(&EMBED, &texts.each_ref().map(String::as_str));
    assert_eq!(lines.iter().filter(|line| line["truncated"] == true).count(), 4);
}

#[test]
fn a_variant_that_would_give_other_numbers_is_refused() {
    for (key, value, cause) in [
        ("mlp_bias", json!(true), "with biases"),
        ("hidden_activation", json!("tanh"), "another activation"),
        ("architectures", json!(["ModernBertForQuestionAnswering"]), "not of ModernBERT"),
        ("model_type", json!("nomic_bert"), "such as nomic-ai/nomic-embed-text-v1.5-GGUF"),
    ] {
        let kindred = with_folder("tiny-modernbert");
        change(&kindred, "config.json", |config| config[key] = value);
        assert_holds(&kindred.fails(&["model", "get", "mine"], "bad-model"), cause);
    }
}

fn with_head(head: &str) -> Kindred {
    let kindred = with_folder("tiny-modernbert");
    copy_reference_model(&kindred, head, "mine");
    kindred
}

#[test]
fn a_modernbert_reranks_with_either_kind_of_head() {
    for head in ["tiny-modernbert-modules", "tiny-modernbert-classifier"] {
        let kindred = with_head(head);
        // Some repositories name only [CLS] and [SEP].
        change(&kindred, "config.json", |config| config["bos_token_id"] = Value::Null);
        let rows = reference(head);
        let documents = Vec::from_iter(rows.iter().map(|row| text(&row["document"])));
        let lines = kindred.lines(&["rerank", text(&rows[0]["query"]), "--model", "mine"], &documents);
        for (line, row) in lines.iter().zip(&rows) {
            assert!((number(&line["score"]) - number(&row["score"])).abs() < 0.01, "{line} for {row}");
        }
    }
}

#[test]
fn a_scoring_head_that_would_give_other_numbers_is_refused() {
    for (file, key, value) in [
        ("2_Dense/config.json", "bias", json!(true)),
        ("2_Dense/config.json", "activation_function", json!("torch.nn.modules.activation.Tanh")),
        ("4_Dense/config.json", "activation_function", json!("torch.nn.modules.activation.Sigmoid")),
    ] {
        let kindred = with_head("tiny-modernbert-modules");
        change(&kindred, file, |config| config[key] = value);
        assert_holds(&kindred.fails(&["model", "get", "mine"], "bad-model"), "its scoring head");
    }
}
