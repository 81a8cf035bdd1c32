//! A GPU that is slow, short of memory, wrong or lost, played by the CPU with injected faults.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, count, list, number, text};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::vectors::assert_near;
use serde_json::Value;

const QUICK: &str = "speed=1000000000";
/// With the tiny model a letter is a token, and a text has two more. None of the check's texts has this length.
const ODD_TOKENS: usize = 27;

fn with_faults(faults: &str) -> Kindred {
    let mut kindred = Kindred::with_tiny_model();
    kindred.set_env("KINDRED_GPU_FAULTS", faults);
    // A real GPU would be taken in place of the simulated one.
    kindred.set_env("VK_LOADER_DRIVERS_DISABLE", "*");
    kindred
}

fn index(kindred: &Kindred) -> Value {
    kindred.write_filler("more", 40);
    kindred.add();
    let status = kindred.status();
    assert_eq!((count(&status["pending"]), count(&status["problem_count"])), (0, 0));
    status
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
fn auto_takes_the_quicker_device_and_remembers_which() {
    assert_eq!(index(&with_faults(QUICK))["device"], "Simulated GPU");

    let mut kindred = with_faults("speed=1");
    let status = index(&kindred);
    assert_eq!(status["device"], "CPU");
    assert_holds(text(&status["device_fallback"]), "is slower with this model than the CPU");
    kindred.set_env("KINDRED_GPU_FAULTS", QUICK);
    assert_holds(&embed(&kindred, 0), "is slower");
    kindred.run(&["bench"]);
    assert_eq!(embed(&kindred, 0), "");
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
    assert_eq!(own["tokens_per_second"], 7_000_000);

    let table = with_faults("wrong=0").run(&["bench"]).stdout;
    assert_holds(&table, "| CPU | ");
    assert_holds(&table, "other numbers than on the CPU");
}
