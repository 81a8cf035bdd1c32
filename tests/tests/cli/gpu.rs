//! The GPU's path, and a GPU that is slow, short of memory, wrong or lost. The CPU plays it, with injected faults.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, count, list, number, text};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::gguf::{QWEN3_EMBEDDER, unpacked, without};
use kindred_tests::models::{ANSWER_MODEL, CROSS_ENCODER, MINILM, copy_reference_model, reference};
use kindred_tests::places::project_file;
use kindred_tests::vectors::{assert_near, vector};
use serde_json::Value;

/// More passages than the CPU embeds without waking the GPU.
const MANY: u64 = 300;
const QUICK: &str = "speed=1000000000";
/// With the tiny model a letter is a token, and a text has two more. None of the check's texts has this length.
const ODD_TOKENS: usize = 27;
/// It has `ODD_TOKENS`, and is shorter than any filler, so it is among the samples of its request.
const ODD_NOTE: &str = "the boiler is serviced in June";

fn simulate(kindred: &mut Kindred, faults: &str) {
    kindred.set_env("KINDRED_GPU_FAULTS", faults);
    // A real GPU would be taken in place of the simulated one.
    kindred.set_env("VK_LOADER_DRIVERS_DISABLE", "*");
}

fn with_faults(faults: &str) -> Kindred {
    let mut kindred = Kindred::with_tiny_model();
    simulate(&mut kindred, faults);
    kindred
}

/// With `KINDRED_TEST_GPU` set, it is this machine's own.
fn on_gpu(mut kindred: Kindred) -> Kindred {
    if std::env::var_os("KINDRED_TEST_GPU").is_none() {
        simulate(&mut kindred, "");
    }
    kindred.set_env("KINDRED_DEVICE", "gpu");
    kindred
}

fn index(kindred: &Kindred) -> Value {
    kindred.write_filler("more", MANY);
    kindred.add();
    let status = kindred.status();
    assert_eq!((count(&status["pending"]), count(&status["problem_count"])), (0, 0));
    status
}

fn texts_of<'a>(rows: &'a [Value], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| text(&row[name])).collect()
}

/// Embeds `odd` texts of `ODD_TOKENS` among others, checks every vector, and returns what was said beside them.
fn embed(kindred: &Kindred, odd: usize) -> String {
    let mut texts: Vec<String> = (0..60).map(|n| format!("room {n} is on the left of the long hall")).collect();
    (0..odd).for_each(|n| texts.insert(7 * n + 3, n.to_string().repeat(ODD_TOKENS - 2)));
    let (run, model) =
        (kindred.feed(&["embed", "--model", "./tiny"], texts.join("\n")).ok(), TinyBert::new(Family::Bert, 1));
    assert_eq!(run.json_lines().len(), texts.len());
    for (line, text) in run.json_lines().iter().zip(&texts) {
        assert_near(&line["embedding"], &model.mean(text), 0.999, text);
    }
    run.stderr
}

#[test]
fn references_of_tiny_encoders_hold_in_padded_batches() {
    let kindred = on_gpu(Kindred::without_model());
    for model in ["tiny-roberta", "tiny-modernbert", "tiny-modernbert-o200k"] {
        let folder = project_file(&format!("tests/reference/{model}"));
        let rows = reference(model);
        let args = ["embed", "--model", folder.to_str().unwrap(), "--pooling", "cls"];
        for (line, row) in kindred.lines(&args, &texts_of(&rows, "text")).iter().zip(&rows) {
            assert_near(&line["embedding"], &vector(&row["embedding"]), 0.998, model);
        }
    }
}

#[test]
fn an_encoder_on_a_gpu_has_no_mask_over_the_whole_batch() {
    let folder = project_file("tests/reference/tiny-modernbert");
    let args = ["--verbose", "embed", "--model", folder.to_str().unwrap()];
    let log = on_gpu(Kindred::without_model()).feed(&args, "a").ok().stderr;
    // The CPU, which the GPU is checked against, comes first.
    let (_, on_the_gpu) = log.split_once("layout: Padded").unwrap();
    assert!(on_the_gpu.contains("kindred_mask") && !on_the_gpu.contains("self_kq_mask"), "{on_the_gpu}");
}

#[test]
fn references_hold_for_every_pooling_and_for_each_token() {
    let kindred = on_gpu(Kindred::with_tiny_model());
    let model = TinyBert::new(Family::Bert, 1);
    let texts = ["a", "room seven is on the left of the long hall", "the cellar", "exactly 16 tokens"];
    let embed = |pooling: &str| kindred.lines(&["embed", "--model", "./tiny", "--pooling", pooling], &texts);
    let [each, mean, first, last] = ["none", "mean", "cls", "last"].map(embed);
    for (at, text) in texts.into_iter().enumerate() {
        let states = model.states(text);
        assert_eq!(list(&each[at]["embedding"]).len(), states.len());
        for (row, state) in list(&each[at]["embedding"]).iter().zip(&states) {
            assert_near(row, state, 0.999, text);
        }
        assert_near(&mean[at]["embedding"], &model.mean(text), 0.999, text);
        assert_near(&first[at]["embedding"], &states[0], 0.999, text);
        assert_near(&last[at]["embedding"], states.last().unwrap(), 0.999, text);
    }
}

#[test]
fn references_of_qwen3_hold_whether_or_not_its_file_asks_for_the_end_token() {
    let kindred = on_gpu(Kindred::without_model());
    let rows = reference(QWEN3_EMBEDDER);
    for model in [unpacked(QWEN3_EMBEDDER), without(unpacked(QWEN3_EMBEDDER), "tokenizer.ggml.add_eos_token")] {
        kindred.write(kindred.path("qwen3.gguf"), model);
        for (line, row) in
            kindred.lines(&["embed", "--model", "qwen3.gguf"], &texts_of(&rows, "text")).iter().zip(&rows)
        {
            assert_near(&line["embedding"], &vector(&row["last"]), 0.999, text(&row["text"]));
        }
    }
}

#[test]
fn vectors_that_were_made_without_the_end_token_are_made_again() {
    let kindred = Kindred::without_model();
    kindred.write(kindred.path("qwen3.gguf"), without(unpacked(QWEN3_EMBEDDER), "tokenizer.ggml.add_eos_token"));
    kindred.run(&["model", "use", "qwen3.gguf"]);
    kindred.write_filler("more", 3);
    kindred.add();
    assert_eq!(kindred.sync().embedded, 0);
    let as_released = "UPDATE models SET profile = json_remove(profile, '$.adds_pooled_token')";
    rusqlite::Connection::open(kindred.library()).unwrap().execute(as_released, []).unwrap();
    assert_eq!([kindred.sync(), kindred.sync()].map(|report| report.embedded), [3, 0]);
}

#[test]
fn references_of_real_models_hold_in_padded_batches() {
    let kindred = on_gpu(Kindred::with_minilm());
    kindred.install(CROSS_ENCODER);
    let rows = reference(MINILM);
    for (line, row) in kindred.lines(&["embed"], &texts_of(&rows, "text")).iter().zip(&rows) {
        assert_near(&line["embedding"], &vector(&row["embedding"]), 0.999, text(&row["text"]));
    }
    let rows = reference(CROSS_ENCODER);
    for (line, row) in
        kindred.lines(&["rerank", text(&rows[0]["query"])], &texts_of(&rows, "document")).iter().zip(&rows)
    {
        assert!((number(&line["score"]) - number(&row["score"])).abs() < 0.03, "{line} for {row}");
    }
}

#[test]
fn a_modernberts_scores_hold_in_padded_batches() {
    for head in ["tiny-modernbert-modules", "tiny-modernbert-classifier"] {
        let kindred = on_gpu(Kindred::without_model());
        for part in ["tiny-modernbert", head] {
            copy_reference_model(&kindred, part, "mine");
        }
        let rows = reference(head);
        let command = ["rerank", text(&rows[0]["query"]), "--model", "./mine"];
        for (line, row) in kindred.lines(&command, &texts_of(&rows, "document")).iter().zip(&rows) {
            assert!((number(&line["score"]) - number(&row["score"])).abs() < 0.01, "{line} for {row}");
        }
    }
}

#[test]
fn answers_are_found_in_padded_batches() {
    let kindred = Kindred::with_minilm();
    kindred.install(ANSWER_MODEL);
    kindred.write("short.txt", "The lease is governed by the law of Malta.");
    kindred.write("long.txt", "Whatever else the parties may have agreed, the lease is governed by the law of Peru.");
    kindred.add();
    let found = on_gpu(kindred).search("Which law governs the lease?", &["--answer"]);
    let answers = Vec::from_iter(list(&found["results"]).iter().map(|hit| hit["answer"].as_str().unwrap_or_default()));
    assert!(["Malta", "Peru"].iter().all(|place| answers.iter().any(|answer| answer.ends_with(place))), "{found}");
}

#[test]
fn real_work_shows_a_gpu_to_be_slow_and_a_benchmark_has_it_tried_again() {
    assert_eq!(index(&with_faults(QUICK))["device"], "Simulated GPU");

    let mut kindred = with_faults("speed=1");
    // A speed is told from three requests, and one has at most 4,096 lines.
    let lines = "the room is on the left of the hall\n".repeat(20_000);
    assert_holds(&kindred.feed(&["embed", "--model", "./tiny"], lines).ok().stderr, "Going on with the CPU");
    let status = index(&kindred);
    assert_eq!(status["device"], "CPU");
    assert_holds(text(&status["device_fallback"]), "is slower with this model than the CPU");
    kindred.set_env("KINDRED_GPU_FAULTS", QUICK);
    assert_holds(&embed(&kindred, 0), "is slower");
    kindred.run(&["bench"]);
    assert_eq!(embed(&kindred, 0), "");
}

/// The devices on which `add` has loaded the model, each as often as it did.
fn engines_of_add(kindred: &Kindred) -> Vec<String> {
    let log = kindred.run(&["--verbose", "add", "documents"]).stderr;
    log.lines().filter_map(|line| Some(line.split_once("Embedding on ")?.1.to_owned())).collect()
}

#[test]
fn one_saved_note_wakes_no_gpu() {
    let kindred = with_faults(QUICK);
    index(&kindred);
    kindred.write("note.txt", "The boiler is serviced in May.");
    assert_eq!(engines_of_add(&kindred), ["the CPU"]);
    let status = kindred.status();
    assert_eq!((count(&status["pending"]), text(&status["device"])), (0, "Simulated GPU"));
}

#[test]
fn the_cpu_works_beside_an_integrated_gpu_and_not_beside_a_discrete_one() {
    for (fault, engines) in [("integrated=1", &["Simulated GPU", "the CPU"][..]), ("", &["Simulated GPU"])] {
        let mut kindred = with_faults(&format!("{QUICK},{fault}"));
        kindred.set_env("KINDRED_DEVICE", "gpu");
        kindred.write_filler("more", MANY);
        assert_eq!(engines_of_add(&kindred), engines);
        assert_eq!(count(&kindred.status()["pending"]), 0);
        kindred.check();
    }
}

#[test]
fn search_reranks_more_passages_where_the_library_was_embedded_on_a_gpu() {
    let reranked = |mut kindred: Kindred, faults: Option<&str>| {
        faults.inspect(|faults| simulate(&mut kindred, faults));
        kindred.install(CROSS_ENCODER);
        (0..MANY)
            .for_each(|n| drop(kindred.write(format!("{n}.txt"), format!("The rent for flat {n} is due on Monday."))));
        kindred.add();
        let found = kindred.search("when is the rent due", &["--limit", "100", "--explain"]);
        list(&found["results"])
            .iter()
            .filter(|hit| number(&hit["passages"][0]["explanation"]["reranker"]) > 0.0)
            .count()
    };
    assert_eq!([None, Some(QUICK)].map(|faults| reranked(Kindred::with_tiny_model(), faults)), [24, 48]);
}

#[test]
fn a_gpu_that_turns_wrong_in_the_midst_of_a_run_stores_no_wrong_vector_and_is_remembered() {
    let kindred = with_faults(&format!("{QUICK},wrong=0,from={ODD_TOKENS}"));
    kindred.write("odd.txt", ODD_NOTE);
    assert_holds(text(&index(&kindred)["device_fallback"]), "other numbers than the CPU");
    assert_holds(&embed(&kindred, 0), "`kindred bench` tries the GPU again");

    let sound = Kindred::with_tiny_model();
    sound.write("odd.txt", ODD_NOTE);
    index(&sound);
    let scores = |kindred: &Kindred| -> Vec<f64> {
        let found = kindred.search("the long hall", &["--mode", "meaning", "--limit", "1000"]);
        list(&found["results"]).iter().map(|hit| number(&hit["score"])).collect()
    };
    for (own, expected) in scores(&kindred).into_iter().zip(scores(&sound)) {
        assert!((own - expected).abs() < 0.02, "{own} in place of {expected}");
    }
}

#[test]
fn a_gpu_that_crashes_on_loading_is_not_started_again() {
    let mut kindred = with_faults(&format!("{QUICK},fatal=0"));
    assert_holds(text(&index(&kindred)["device_fallback"]), "Loading the model on the GPU failed");
    kindred.set_env("KINDRED_GPU_FAULTS", QUICK);
    assert_holds(&embed(&kindred, 0), "Loading the model on the GPU failed");
}

#[test]
fn a_gpu_that_is_wrong_only_late_in_a_batch_is_not_trusted() {
    let kindred = with_faults(&format!("{QUICK},wrong=400"));
    assert_holds(text(&index(&kindred)["device_fallback"]), "other numbers than on the CPU");
    assert_holds(
        &kindred.feed(&["--json", "embed", "--model", "./tiny", "--device", "gpu"], "a").failed_with("no-device"),
        "other numbers",
    );
}

#[test]
fn a_gpu_that_is_short_of_memory_gets_smaller_batches() {
    for fault in ["memory=300", "full=300", "fatal=300"] {
        let mut kindred = with_faults(&format!("{QUICK},{fault}"));
        assert_eq!(index(&kindred)["device"], "Simulated GPU", "{fault} from the start");

        kindred = with_faults(QUICK);
        embed(&kindred, 0);
        kindred.set_env("KINDRED_GPU_FAULTS", format!("{QUICK},{fault}"));
        assert_eq!(embed(&kindred, 0), "", "{fault} with a remembered plan");
    }
}

#[test]
fn memory_that_runs_short_in_the_midst_of_the_work_costs_no_gpu() {
    for fault in ["full", "fatal"] {
        assert_eq!(embed(&with_faults(&format!("{QUICK},{fault}=300,from={ODD_TOKENS}")), 1), "", "{fault}");
    }
}

#[test]
fn one_bad_text_goes_to_the_cpu_and_many_move_the_work_there() {
    for fault in ["nan", "abort"] {
        let kindred = with_faults(&format!("{QUICK},{fault}={ODD_TOKENS}"));
        assert_eq!(embed(&kindred, 1), "", "{fault}");
        assert_holds(&embed(&kindred, 6), "Going on with the CPU");
    }
}

#[test]
fn bench_gives_each_device_a_row_and_the_list_of_models_its_speed() {
    let kindred = with_faults("speed=7000000,memory=1100");
    let report = kindred.json(&["bench"]);
    let [cpu, gpu] = list(&report["devices"]) else { panic!("{report}") };
    assert_eq!((text(&cpu["device"]), text(&gpu["device"])), ("CPU", "Simulated GPU"));
    assert_eq!((count(&gpu["contexts"]), count(&gpu["batch_tokens"])), (2, 512));
    for device in [cpu, gpu] {
        assert!(number(&device["least_cosine"]) > 0.999 && count(&device["memory_bytes"]) > 1 << 20, "{device}");
    }
    let models = kindred.json(&["model", "list"]);
    let own = list(&models["models"]).iter().find(|model| model["in_use"] == true).unwrap();
    assert_eq!(own["tokens_per_second"], gpu["tokens_per_second"]);
    assert!(count(&gpu["tokens_per_second"]).abs_diff(7_000_000) < 1000, "{gpu}");

    let table = with_faults("wrong=0").run(&["bench"]).stdout;
    assert_holds(&table, "| CPU | ");
    assert_holds(&table, "other numbers than on the CPU");
}
