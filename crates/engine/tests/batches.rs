//! With the real model: a text's result does not depend on its batch, or on what ran before.

use std::cell::RefCell;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use kindred_engine::Engine;
use kindred_models::{Folder, Hub, Spec, default_embedder};
use kindred_types::engine::{Embedding, Job, Output, Overflow, Placement, Settings, Workload};
use kindred_types::{Device, Pooling};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const WORDS: &str = "the tenant may end this lease early with sixty days of notice 東京 naïve 4.50 [SEP] <|im_end|> 🐘";

fn minilm() -> PathBuf {
    let folder = Folder(Path::new(env!("CARGO_TARGET_TMPDIR")).join("models"));
    folder.fetch(&Spec::Catalogue(default_embedder()), &Hub::from_env(), &mut |_, _| ControlFlow::Continue(())).unwrap()
}

fn qwen3() -> tempfile::TempPath {
    let mut bytes = Vec::new();
    let packed = include_bytes!("../../../tests/reference/tiny-qwen3-embedding.gguf.gz");
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, bytes).unwrap();
    path
}

fn settings(model: &Path, pooling: Pooling) -> Settings {
    Settings {
        model: model.into(),
        pooling,
        token_limit: 256,
        second_text_offset: 0,
        device: Device::Cpu,
        workload: Workload::Bulk,
    }
}

fn with_engine<T>(settings: &Settings, work: impl FnOnce(&mut Engine) -> T) -> T {
    kindred_engine::with_engine(settings, &Placement::default(), work).unwrap()
}

fn embed(engine: &mut Engine, texts: &[impl AsRef<str>], overflow: Overflow) -> Vec<Embedding> {
    let job = Job::Embed { texts: texts.iter().map(|text| text.as_ref().to_owned()).collect(), overflow };
    let mut outputs = Vec::new();
    engine.serve([job].into_iter(), |output| outputs.push(output));
    let [Ok(Output::Embeddings(embeddings, _))] = &outputs[..] else { panic!("{outputs:?}") };
    embeddings.clone()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn a_batch_equals_its_texts_alone(model: &Path, pooling: Pooling) {
    let word = || prop::sample::select(WORDS.split(' ').collect::<Vec<_>>());
    let text = prop_oneof![4 => prop::collection::vec(word(), 0..6), 1 => prop::collection::vec(word(), 0..260)];
    let texts = prop::collection::vec(text.prop_map(|words| words.join(" ")), 1..24);
    with_engine(&settings(model, pooling), |engine| {
        let engine = RefCell::new(engine);
        let config = Config { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let holds = |mut texts: Vec<String>| {
            texts.extend(["test".to_owned(), "test".to_owned()]);
            let together = embed(&mut engine.borrow_mut(), &texts, Overflow::Truncate);
            prop_assert_eq!(together.len(), texts.len());
            for (text, batched) in texts.iter().zip(together) {
                let alone = embed(&mut engine.borrow_mut(), &[text], Overflow::Truncate).remove(0);
                prop_assert_eq!(batched.vectors.len() as u32, if pooling == Pooling::None { alone.tokens } else { 1 });
                for (a, b) in batched.vectors.iter().zip(&alone.vectors) {
                    prop_assert!(cosine(a, b) > 0.99999, "cosine {} for {text:?}", cosine(a, b));
                }
            }
            Ok(())
        };
        TestRunner::new(config).run(&texts, holds).unwrap();
    });
}

#[test]
fn an_encoders_batch_equals_its_texts_alone() {
    for pooling in [Pooling::Mean, Pooling::Cls, Pooling::None] {
        a_batch_equals_its_texts_alone(&minilm(), pooling);
    }
}

#[test]
fn a_causal_models_batch_equals_its_texts_alone() {
    for pooling in [Pooling::Last, Pooling::Mean, Pooling::Cls, Pooling::None] {
        a_batch_equals_its_texts_alone(&qwen3(), pooling);
    }
}

/// The kernels leave out the other tokens' last layer.
#[test]
fn pooling_agrees_with_the_tokens_own_rows() {
    let texts = ["Bake it.".to_owned(), WORDS.repeat(3), "Either party may end this lease with notice.".to_owned()];
    let pooled = |model: &Path, pooling| {
        with_engine(&settings(model, pooling), |engine| embed(engine, &texts, Overflow::Truncate))
    };
    for model in [&*minilm(), &*qwen3()] {
        let [each, first, last] = [Pooling::None, Pooling::Cls, Pooling::Last].map(|pooling| pooled(model, pooling));
        for (at, each) in each.iter().enumerate() {
            assert!(cosine(&first[at].vectors[0], &each.vectors[0]) > 0.99999);
            assert!(cosine(&last[at].vectors[0], each.vectors.last().unwrap()) > 0.99999);
        }
    }
}

#[test]
fn more_texts_than_a_batch_has_slots_keep_their_order() {
    let texts: Vec<String> = (0..600).map(|n| ["", "a", "b"][n % 3].to_owned()).collect();
    let model = qwen3();
    let all = with_engine(&settings(&model, Pooling::Last), |engine| embed(engine, &texts, Overflow::Truncate));
    assert!(cosine(&all[1].vectors[0], &all[2].vectors[0]) < 0.99);
    assert!(all.iter().enumerate().all(|(n, embedding)| cosine(&embedding.vectors[0], &all[n % 3].vectors[0]) > 0.999));
}

#[test]
fn windows_read_the_end_that_truncation_drops() {
    let (start, end) = ("The court heard the appeal. ".repeat(42), "Knead the dough and bake the bread. ".repeat(28));
    let long = format!("{start}{end}");
    with_engine(&settings(&minilm(), Pooling::Mean), |engine| {
        let cut = embed(engine, &[&long, &end], Overflow::Truncate);
        let whole = embed(engine, &[&long], Overflow::Windows).remove(0);
        assert!(cut[0].truncated && cut[0].tokens == 256 && !whole.truncated && whole.tokens > 500);
        let bread = &cut[1].vectors[0];
        assert!(cosine(&whole.vectors[0], bread) > cosine(&cut[0].vectors[0], bread) + 0.3);
    });
}

#[test]
fn any_token_limit_works_with_mean_pooling() {
    let long = "The court heard the appeal. ".repeat(100);
    for token_limit in [17, 255, 257, 384, 511] {
        let settings = Settings { token_limit, ..settings(&minilm(), Pooling::Mean) };
        let cut = with_engine(&settings, |engine| embed(engine, &[&long], Overflow::Truncate));
        assert_eq!(cut[0].tokens, token_limit);
    }
}

#[test]
fn special_tokens_in_a_text_stay_text() {
    for (model, text) in [(&*minilm(), "[SEP]"), (&*qwen3(), "<|im_end|>")] {
        let tokens =
            with_engine(&settings(model, Pooling::Mean), |engine| embed(engine, &["a", text], Overflow::Truncate));
        assert!(tokens[1].tokens > tokens[0].tokens, "{text} became one token");
    }
}

#[test]
fn jobs_that_overlap_are_answered_in_order() {
    let jobs = (1..=9).map(|count| Job::Embed { texts: vec!["a".to_owned(); count], overflow: Overflow::Truncate });
    let mut counts = Vec::new();
    with_engine(&settings(&qwen3(), Pooling::Last), |engine| {
        engine.serve(jobs, |output| {
            let Ok(Output::Embeddings(embeddings, _)) = output else { panic!("{output:?}") };
            counts.push(embeddings.len());
        })
    });
    assert_eq!(counts, Vec::from_iter(1..=9));
}

/// Queries are tokenised whole, and many texts word by word.
#[test]
fn remembered_words_give_the_tokens_of_the_whole_text() {
    let piece =
        prop::sample::select([WORDS.split(' ').collect(), vec![" ", " ", " ", "  ", "\n", "\t", "'s", ","]].concat());
    let texts = prop::collection::vec(prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat()), 100);
    let texts = texts.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    for model in [&*minilm(), &*qwen3()] {
        let [whole, by_words] = [Workload::Queries, Workload::Bulk].map(|workload| {
            let settings = Settings { workload, ..settings(model, Pooling::Mean) };
            with_engine(&settings, |engine| embed(engine, &texts, Overflow::Truncate))
        });
        for ((whole, by_words), text) in whole.iter().zip(&by_words).zip(&texts) {
            assert_eq!(whole.tokens, by_words.tokens, "{text:?}");
            assert!(cosine(&whole.vectors[0], &by_words.vectors[0]) > 0.99999, "{text:?}");
        }
    }
}
