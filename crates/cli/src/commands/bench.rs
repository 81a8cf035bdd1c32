//! `bench`: how quick and how right each device is, in a form for a bug report.

use anyhow::Result;
use indicatif::HumanCount;
use kindred_library::{Benchmark, DeviceSpeed, Host};

use super::Context;
use crate::output::line;

pub async fn run(context: &Context, model: Option<String>) -> Result<()> {
    let model = match model {
        Some(model) => model,
        None if context.library.exists() => context.open()?.model_spec()?,
        None => Host::default_model().to_owned(),
    };
    context.output.print(&context.with_progress(context.host.benchmark(&model)).await?, describe)
}

fn describe(benchmark: &Benchmark) -> Vec<String> {
    let Benchmark { version, system, cpu, cores, backends, kernels, model, devices } = benchmark;
    let backends = if backends.is_empty() { "none".to_owned() } else { backends.join(", ") };
    let kernels = kernels.as_deref().unwrap_or("llama.cpp's");
    let head = [
        format!("Kindred {version} on {system}. GPU backends: {backends}."),
        format!("CPU: {cpu}, {cores} threads, {kernels} kernels. Model: {}.", line(model)),
        String::new(),
        "| Device | Tokens/s | Contexts × batch | Least cosine | Memory, MiB | GPU memory, MiB |".to_owned(),
        "|---|---|---|---|---|---|".to_owned(),
    ];
    head.into_iter().chain(devices.iter().map(row)).collect()
}

fn row(speed: &DeviceSpeed) -> String {
    let (Some(best), Some(cosine)) = (speed.best, speed.least_cosine) else {
        return format!("| {} | {} | | | | |", line(&speed.device), line(speed.error.as_deref().unwrap_or_default()));
    };
    let mib = |bytes: Option<u64>| bytes.map(|bytes| (bytes >> 20).to_string()).unwrap_or_default();
    format!(
        "| {} | {} | {} × {} | {cosine:.4} | {} | {} |",
        line(&speed.device),
        HumanCount(best.tokens_per_second.into()),
        best.contexts,
        best.batch_tokens,
        mib(speed.memory_bytes),
        mib(speed.gpu_memory_bytes)
    )
}
