//! Answer models give the logits that transformers gives, each at its token's place in the text.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use kindred_models::{Folder, Hub, Model, Spec, answer_model};
use kindred_types::Device;
use kindred_types::engine::{AnswerWindow, Job, Output, Placement, Settings, Workload};
use serde_json::Value;

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/reference").join(name)
}

fn fetch(spec: &Spec) -> Model {
    let folder = Folder(Path::new(env!("CARGO_TARGET_TMPDIR")).join("models"));
    let path = folder.fetch(spec, &Hub::from_env(), &mut |_, _| ControlFlow::Continue(())).unwrap();
    Model::inspect(&path, None).unwrap().into_answer_model().unwrap()
}

fn roberta() -> Model {
    fetch(&Spec::Catalogue(answer_model()))
}

fn tiny_bert() -> Model {
    fetch(&Spec::Folder(reference("tiny-bert-answers")))
}

/// The windows of each text of each job.
fn read(model: Model, jobs: &[(&str, &[&str])]) -> Vec<Vec<Vec<AnswerWindow>>> {
    let settings = Settings {
        model: model.path,
        pooling: model.profile.pooling,
        token_limit: model.profile.token_limit,
        second_text_offset: model.second_text_offset,
        device: Device::Cpu,
        workload: Workload::Reranking,
    };
    let jobs = jobs.iter().map(|(question, texts)| Job::Answer {
        question: (*question).to_owned(),
        texts: texts.iter().map(|&text| text.to_owned()).collect(),
    });
    let mut outputs = Vec::new();
    let keep = |output| match output {
        Ok(Output::Answers(windows)) => outputs.push(windows),
        other => panic!("{other:?}"),
    };
    kindred_engine::with_engine(&settings, &Placement::default(), |engine| engine.serve(jobs, keep)).unwrap();
    outputs
}

/// The limits are for the root mean square of the logits' errors, and for the largest.
fn assert_reads_as_transformers(model: Model, name: &str, limits: [f32; 2]) {
    let rows = std::fs::read_to_string(reference(&format!("{name}.jsonl"))).unwrap();
    let rows: Vec<Value> = rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    let texts = Vec::from_iter(rows.iter().map(|row| row["text"].as_str().unwrap()));
    // Each question is put to all texts at once, so that its own lies among others in a batch.
    let jobs = Vec::from_iter(rows.iter().map(|row| (row["question"].as_str().unwrap(), &texts[..])));
    let mut errors = Vec::new();
    for (at, (row, outputs)) in rows.iter().zip(read(model, &jobs)).enumerate() {
        let [window] = &outputs[at][..] else { panic!("{row} has several windows") };
        let starts = window.tokens.iter().map(|token| token.start);
        let ends = window.tokens.iter().map(|token| token.end);
        let given = Vec::from_iter(starts.chain(ends).chain([window.no_answer]));
        let expected = [&row["start"], &row["end"]].into_iter().flat_map(|logits| logits.as_array().unwrap());
        let expected = Vec::from_iter(expected.chain([&row["no_answer"]]).map(|logit| logit.as_f64().unwrap() as f32));
        assert_eq!(given.len(), expected.len(), "{row}");
        errors.extend(given.iter().zip(expected).map(|(given, expected)| (given - expected).abs()));
    }
    let typical = (errors.iter().map(|error| error * error).sum::<f32>() / errors.len() as f32).sqrt();
    let worst = errors.into_iter().fold(0.0, f32::max);
    assert!(typical < limits[0] && worst < limits[1], "logits are off by {typical}, and one by {worst}");
}

#[test]
fn the_answer_model_matches_the_reference() {
    // By the chance of rounding, the kernels' errors are 0.05 to 0.08, and their largest 0.2 to 0.32.
    assert_reads_as_transformers(roberta(), &answer_model().name, [0.1, 0.5]);
}

#[test]
fn a_bert_with_token_types_matches_the_reference() {
    assert_reads_as_transformers(tiny_bert(), "tiny-bert-answers", [0.04, 0.1]);
}

#[test]
fn white_space_changes_the_places_of_tokens_and_not_their_logits() {
    let texts = ["Tea in 東京 costs €4.50 🐘 today.", "\n Tea  in\u{a0}東京\r\ncosts\t€4.50 🐘\n\ntoday. ", " \n", ""];
    for model in [roberta(), tiny_bert()] {
        let outputs = read(model, &[("What does\ntea cost?", &texts)]).remove(0);
        assert!(outputs[2].is_empty() && outputs[3].is_empty());
        assert_eq!(outputs[0][0].tokens.len(), outputs[1][0].tokens.len());
        for (plain, spaced) in outputs[0][0].tokens.iter().zip(&outputs[1][0].tokens) {
            assert_eq!(texts[0][plain.bytes.clone()], texts[1][spaced.bytes.clone()]);
            assert!((plain.start - spaced.start).abs() < 1e-3);
        }
        let is_read = |at: usize| outputs[1][0].tokens.iter().any(|token| token.bytes.contains(&at));
        assert!(texts[1].char_indices().all(|(at, letter)| is_read(at) != letter.is_whitespace()));
    }
}

#[test]
fn the_answer_at_the_end_of_a_long_text_is_read() {
    let text = "Knead the dough and bake the bread. ".repeat(70) + "The lease is governed by the law of Scotland.";
    let windows = read(roberta(), &[("Which law governs the lease?", &[&text])]).remove(0).remove(0);
    assert!(windows.len() > 1);
    let best = windows.iter().flat_map(|window| &window.tokens).max_by(|a, b| a.end.total_cmp(&b.end)).unwrap();
    assert_eq!(&text[best.bytes.clone()], "Scotland");
}
