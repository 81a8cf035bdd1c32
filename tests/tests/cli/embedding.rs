//! `embed` and `rerank`, as another program uses them.

use std::io::Write;

use kindred_tests::answers::{assert_holds, assert_lacks, number};
use kindred_tests::gguf::{QWEN3_EMBEDDER, QWEN3_RERANKER, unpacked};
use kindred_tests::models::CROSS_ENCODER;
use kindred_tests::texts::{BICYCLE, SOUP, paragraph, prose};
use kindred_tests::vectors::{assert_near, vector};
use kindred_tests::{Kindred, Running, until};

#[test]
fn a_text_gets_the_same_vector_in_any_company() {
    let (kindred, long) = (Kindred::with_minilm(), paragraph(1));
    let texts = ["test", &long, "", BICYCLE];
    let alone = texts.map(|text| vector(&kindred.lines(&["embed"], &[text])[0]["embedding"]));
    let mut random = fastrand::Rng::with_seed(1);
    let order: Vec<usize> = [0, 0].into_iter().chain((0..80).map(|_| random.usize(..texts.len()))).collect();
    let lines = kindred.lines(&["embed"], &order.iter().map(|&at| texts[at]).collect::<Vec<&str>>());
    for (line, at) in lines.iter().zip(order) {
        assert_near(&line["embedding"], &alone[at], 0.999, texts[at]);
    }
}

#[test]
fn a_text_past_the_limit_keeps_its_start_and_says_so() {
    let kindred = Kindred::with_minilm();
    let start = "one two three four five six";
    let lines = kindred.lines(&["embed", "--token-limit", "8"], &[start, &format!("{start} seven eight")]);
    assert_eq!([&lines[0]["truncated"], &lines[1]["truncated"]], [false, true]);
    assert_eq!([&lines[0]["tokens"], &lines[1]["tokens"]], [8, 8]);
    assert_near(&lines[1]["embedding"], &vector(&lines[0]["embedding"]), 0.9999, start);
    assert_holds(&kindred.fails(&["embed", "--token-limit", "9000"], "bad-model"), "at most 512 tokens");
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let kindred = Kindred::with_minilm();
    let (embed, mut input) = Running::converse(&mut kindred.command(&["embed"]));
    for (line, number) in [BICYCLE, SOUP].iter().zip(1..) {
        writeln!(input, "{line}").unwrap();
        until("a vector", || embed.stdout().lines().count() == number);
    }
    drop(input);
    assert_eq!(embed.wait().ok().json_lines().len(), 2);
}

#[test]
fn a_bad_line_is_named_after_the_good_ones_are_answered() {
    let kindred = Kindred::with_minilm();
    for (args, input) in [(&["embed", "--jsonl"][..], &b"\"one\"\n{}\n"[..]), (&["embed"], b"one\n\xFF\xFE\xFD\n")] {
        let run = kindred.feed(args, input);
        assert_eq!((run.status, run.json_lines().len()), (Some(1), 1), "{run:?}");
        assert_holds(&run.stderr, "Line 2");
    }
    assert!(!kindred.library().exists());
}

#[test]
fn a_reranker_takes_a_document_of_any_length() {
    let kindred = Kindred::without_model();
    kindred.install(CROSS_ENCODER);
    let long = format!("{SOUP} {}", prose(0..100));
    let lines = kindred.lines(&["rerank", "how long do leeks simmer"], &[&long, "", BICYCLE]);
    let scores: Vec<f64> = lines.iter().map(|line| number(&line["score"])).collect();
    assert!(
        scores[0] > scores[1].max(scores[2]) && scores.iter().all(|score| (0.0..=1.0).contains(score)),
        "{scores:?}"
    );
}

#[test]
fn llama_cpp_never_overrides_a_flag() {
    let kindred = Kindred::with_minilm();
    kindred.write(kindred.path("embedder.gguf"), unpacked(QWEN3_EMBEDDER));
    kindred.write(kindred.path("reranker.gguf"), unpacked(QWEN3_RERANKER));
    for args in [
        &["embed"][..],
        &["embed", "--pooling", "none"],
        &["embed", "--model", "embedder.gguf"],
        &["rerank", "fox", "--model", "reranker.gguf"],
    ] {
        let log = kindred.feed(&[args, &["--verbose"]].concat(), format!("test\ntest\n{BICYCLE}\n")).ok().stderr;
        assert_holds(&log, "llama_model_loader");
        assert_lacks(&log, "overriding");
    }
    assert_eq!(kindred.feed(&["embed", "--device", "cpu"], "test\n").ok().stderr, "");
}

#[test]
fn memory_does_not_grow_with_the_vocabulary() {
    let kindred = Kindred::without_model();
    kindred.write(kindred.path("qwen3.gguf"), unpacked(QWEN3_EMBEDDER));
    let (embed, mut input) =
        Running::converse(&mut kindred.command(&["embed", "--model", "qwen3.gguf", "--device", "cpu"]));
    input.write_all(format!("{} {}\n", paragraph(1), paragraph(2)).repeat(8).as_bytes()).unwrap();
    until("eight vectors", || embed.stdout().lines().count() == 8);
    // The logits of one of these texts alone would take more than 500 MiB.
    let peak = embed.workers_peak_mib();
    assert!((20..400).contains(&peak), "{peak} MiB");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn with_no_gpu_auto_takes_the_cpu_and_gpu_says_so() {
    let mut kindred = Kindred::with_minilm();
    kindred.set_env("VK_ICD_FILENAMES", kindred.path("no-driver.json"));
    kindred.set_env("VK_DRIVER_FILES", kindred.path("no-driver.json"));
    kindred.set_env("CUDA_VISIBLE_DEVICES", "-1");
    assert_holds(&kindred.fails(&["embed", "--device", "gpu"], "no-device"), "GPU");
    kindred.write("soup.md", SOUP);
    assert_eq!(kindred.report(&["add", "documents", "--device", "auto"]).embedded, 1);
    assert_eq!(kindred.status()["device"], "CPU");
}
