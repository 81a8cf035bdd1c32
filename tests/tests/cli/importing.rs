//! A folder of safetensors becomes a GGUF that computes what the folder describes.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::vectors::assert_near;
use serde_json::json;

const TEXTS: [&str; 3] = ["a", "the heron stood still", "room 101 is on the left"];
const QUANTISED: f64 = 0.999;

fn with_folder(family: Family) -> (Kindred, TinyBert) {
    let (kindred, model) = (Kindred::without_model(), TinyBert::new(family, 7));
    model.save(&kindred.path("mine"));
    (kindred, model)
}

fn assert_imports(family: Family) {
    let (kindred, model) = with_folder(family);
    let gguf = kindred.json(&["model", "get", "mine"])["path"].clone();
    assert!(fs::read(text(&gguf)).unwrap().starts_with(b"GGUF"));
    for (line, input) in kindred.lines(&["embed", "--model", text(&gguf)], &TEXTS).iter().zip(TEXTS) {
        assert_eq!(line["tokens"], model.states(input).len());
        assert_near(&line["embedding"], &model.mean(input), QUANTISED, input);
    }
}

#[test]
fn a_bert_is_imported() {
    assert_imports(Family::Bert);
}

#[test]
fn an_xlm_roberta_is_imported() {
    assert_imports(Family::XlmRoberta);
}

#[test]
fn pooling_prefixes_and_limit_come_from_the_folder_unless_overridden() {
    let (kindred, model) = with_folder(Family::Bert);
    for (name, content) in [
        ("modules.json", json!([{ "path": "1_Pooling", "type": "sentence_transformers.models.Pooling" }])),
        ("1_Pooling/config.json", json!({ "pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false })),
        ("config_sentence_transformers.json", json!({ "prompts": { "query": "ask ", "passage": "tell " } })),
        ("sentence_bert_config.json", json!({ "max_seq_length": 16 })),
    ] {
        kindred.write(kindred.path("mine").join(name), content.to_string());
    }
    let embed = |flags: &[&str], input: &str| {
        kindred.lines(&[&["embed", "--model", "mine"], flags].concat(), &[input]).remove(0)
    };
    for (flags, expected) in [
        (&[][..], model.states("owl").remove(0)),
        (&["--as", "query", "--pooling", "mean"], model.mean("ask owl")),
        (&["--as", "document", "--pooling", "mean"], model.mean("tell owl")),
        (&["--as", "query", "--pooling", "mean", "--query-prefix", "who "], model.mean("who owl")),
    ] {
        assert_near(&embed(flags, "owl")["embedding"], &expected, QUANTISED, &flags.join(" "));
    }
    assert_eq!(embed(&[], TEXTS[1])["tokens"], 16);
}

#[test]
fn the_same_weights_are_the_same_model_wherever_they_lie() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    fs::rename(kindred.path("tiny"), kindred.path("moved")).unwrap();
    assert_eq!(kindred.report(&["model", "use", "moved"]).embedded, 0);
}

#[test]
fn a_library_keeps_its_imported_model_when_the_folder_is_deleted() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    fs::remove_dir_all(kindred.path("tiny")).unwrap();
    assert_eq!(kindred.found("comet", &["--mode", "meaning"]).len(), 5);
}

#[test]
fn a_folder_that_cannot_be_imported_says_why_and_leaves_no_model() {
    for (file, content, cause) in [
        ("config.json", Some(r#"{"model_type": "t5"}"#), "architecture is t5"),
        ("tokenizer.json", None, "no tokenizer.json"),
        ("model.safetensors", None, "no model.safetensors"),
        ("model.safetensors", Some("version https://git-lfs.example/spec/v1"), "damaged"),
        ("modules.json", Some(r#"[{"path": "2_Dense", "type": "models.Dense"}]"#), "Dense module"),
    ] {
        let (kindred, _) = with_folder(Family::Bert);
        let path = kindred.path("mine").join(file);
        content.map_or_else(|| fs::remove_file(&path), |content| fs::write(&path, content)).unwrap();
        assert_holds(&kindred.fails(&["model", "get", "mine"], "bad-model"), cause);
        let mut left = fs::read_dir(kindred.path("models")).unwrap().map(|entry| entry.unwrap().path());
        assert_eq!(left.find(|path| path.extension() == Some("gguf".as_ref())), None);
    }
}
