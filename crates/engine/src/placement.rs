//! Loads a model on a device, and chooses its plan. A GPU must first give the CPU's results.

use std::time::Duration;

use kindred_types::Device;
use kindred_types::engine::{Error, Gpu, Placement, RunInfo, Settings, Workload};
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;

use crate::answers::AnswerHead;
use crate::backend::{EDITED, SIMULATED, backend, has_flash_attention, takes_padding};
use crate::batch::Layout;
use crate::contexts::{Contexts, Placed};
use crate::plan::{Demand, Plan};
use crate::tokens::Tokenizer;
use crate::trial::Sample;
use crate::{Engine, gpus, tuning};

/// The most tokens of a text where each costs a row of logits.
const UNEDITED_TOKEN_LIMIT: u32 = 512;
/// A GPU reranks a search's passages in a few batches of this many tokens.
const RERANKING_BATCH_TOKENS: usize = 4096;
/// How long a GPU is timed at each load, to size its batches.
const SIZING_TIME: Duration = Duration::from_millis(50);
/// Together they tokenise more than any GPU computes.
const MAX_TOKENIZING_THREADS: usize = 4;

/// Loads the model and lends the engine to `work`. Its memory, a GPU's too, is given back on return.
pub fn with_engine<T>(
    settings: &Settings,
    placement: &Placement,
    work: impl FnOnce(&mut Engine) -> T,
) -> Result<T, Error> {
    let gpu = match (settings.device, &placement.gpu) {
        (Device::Cpu, _) => None,
        (_, Some(gpu)) => Some(gpu.clone()),
        (Device::Auto, None) => gpus()?.into_iter().find(|gpu| !gpu.software),
        (Device::Gpu, None) => Some(gpus()?.into_iter().next().ok_or_else(no_gpu)?),
    };
    let mut fallback = None;
    if let Some(gpu) = &gpu {
        let sample = sample_on_cpu(settings)?;
        let model = load(settings, Some(gpu));
        let loaded = model.as_ref().map_err(Error::clone);
        let cause = match loaded.and_then(|model| on_gpu(model, gpu, settings, placement, &sample)) {
            Ok(mut engine) => return Ok(work(&mut engine)),
            Err(error) => format!("The model does not run on {}: {error}", gpu.name),
        };
        if settings.device == Device::Gpu {
            return Err(Error::NoDevice(cause));
        }
        fallback = Some(cause);
    }
    let model = load(settings, None)?;
    let mut engine = on_cpu(&model, settings)?;
    if placement.benchmark {
        let sample = Sample::compute(&mut engine)?;
        engine.measured = Some(tuning::time_cpu(&sample, &mut engine.contexts)?);
    }
    engine.info.fallback = fallback;
    Ok(work(&mut engine))
}

/// The results that a GPU must give.
fn sample_on_cpu(settings: &Settings) -> Result<Sample, Error> {
    let model = load(settings, None)?;
    let mut engine = on_cpu(&model, &Settings { workload: Workload::Queries, ..settings.clone() })?;
    Sample::compute(&mut engine)
}

fn on_cpu<'model>(model: &'model LlamaModel, settings: &Settings) -> Result<Engine<'model>, Error> {
    let placed = Placed { model, pooling: settings.pooling, gpu: None };
    let tokenizer = tokenizer(model, settings)?;
    let plan = Plan::for_cpu(demand(placed, &tokenizer), settings.workload, cores());
    Ok(assemble(tokenizer, Contexts::new(placed, plan)?, settings.workload))
}

fn on_gpu<'model>(
    model: &'model LlamaModel,
    gpu: &'model Gpu,
    settings: &Settings,
    placement: &Placement,
    sample: &Sample,
) -> Result<Engine<'model>, Error> {
    let placed = Placed { model, pooling: settings.pooling, gpu: Some(gpu) };
    let tokenizer = tokenizer(model, settings)?;
    let demand = demand(placed, &tokenizer);
    let free_bytes = gpu.free_bytes.saturating_sub(model.size());
    let mut measured = None;
    if placement.benchmark {
        measured = Some(tuning::tune_gpu(sample, placed, &Plan::candidates_for_gpu(demand, free_bytes, cores()))?);
    }
    let tuned = measured.as_ref().map(|measured| &measured.best).or(placement.tuned.get(&gpu.name));
    // Drivers change, so the check is never remembered.
    let checked = |plan: Plan| sample.checked(placed, plan.affordable(demand, free_bytes));
    let contexts = if placement.frugal || settings.workload == Workload::Queries {
        checked(Plan::least_for_gpu(demand))?
    } else if settings.workload == Workload::Reranking {
        checked(Plan::for_gpu(demand, 1, RERANKING_BATCH_TOKENS))?
    } else if let Some(tuned) = tuned {
        checked(Plan::for_gpu(demand, tuned.contexts as usize, tuned.batch_tokens as usize))?
    } else {
        sized_by_speed(sample, placed, demand, free_bytes)?
    };
    Ok(Engine { measured, ..assemble(tokenizer, contexts, settings.workload) })
}

/// Grows the batch for as long as the GPU computes it in good time. A small batch understates a quick GPU, so that
/// takes a few steps.
fn sized_by_speed<'model>(
    sample: &Sample,
    placed: Placed<'model>,
    demand: Demand,
    free_bytes: u64,
) -> Result<Contexts<'model>, Error> {
    let plan_for = |speed: f64| Plan::for_speed(demand, speed, cores()).affordable(demand, free_bytes);
    let largest = plan_for(f64::INFINITY);
    let mut plan = plan_for(0.0);
    loop {
        let mut contexts = sample.checked(placed, plan)?;
        let lacks_memory = contexts.plan() != plan;
        if lacks_memory || plan == largest {
            return Ok(contexts);
        }
        let next = plan_for(sample.speed(&mut contexts, SIZING_TIME)?);
        if next.fill <= plan.fill {
            return Ok(contexts);
        }
        plan = next;
    }
}

fn tokenizer<'model>(model: &'model LlamaModel, settings: &Settings) -> Result<Tokenizer<'model>, Error> {
    let token_limit = if EDITED { settings.token_limit } else { settings.token_limit.min(UNEDITED_TOKEN_LIMIT) };
    Tokenizer::new(model, &Settings { token_limit, ..settings.clone() })
}

fn demand(Placed { model, gpu, .. }: Placed, tokenizer: &Tokenizer) -> Demand {
    let width = model.n_embd() as u64;
    let heads = u64::from(model.n_head().max(1));
    let architecture = model.meta_val_str("general.architecture").unwrap_or_default();
    let layout = if gpu.is_some() && takes_padding(&architecture) { Layout::Padded } else { Layout::Packed };

    // A padded batch was measured to take 6 floats a dimension with RoBERTa, and 14 with ModernBERT.
    let activations = if layout == Layout::Padded { 16 * width } else { 24 * width };
    let cache = if layout == Layout::Packed { u64::from(model.n_layer()) * width } else { 0 };
    let logits = if EDITED { 0 } else { 2 * model.n_vocab() as u64 };
    // Two masks of half floats, or else of floats with a score for each head.
    let has_flash_attention = gpu.is_none_or(|gpu| has_flash_attention(gpu, (width / heads) as i64));
    let pair_bytes = if has_flash_attention { 2 * 2 } else { 4 * (2 + heads) };
    Demand { token_limit: tokenizer.limit(), layout, token_bytes: 4 * (activations + cache + logits), pair_bytes }
}

fn assemble<'model>(tokenizer: Tokenizer<'model>, contexts: Contexts<'model>, workload: Workload) -> Engine<'model> {
    let Placed { model, gpu, .. } = contexts.placed();
    let plan = contexts.plan();
    let info = RunInfo {
        gpu: gpu.map(|gpu| gpu.name.clone()),
        integrated: gpu.is_some_and(|gpu| gpu.integrated),
        fallback: None,
        dimensions: model.n_embd_out() as u32,
        parallel_tokens: (plan.contexts * plan.fill) as u32,
        threads: (plan.contexts * plan.threads) as u32,
    };
    let tokenizing_threads = if workload == Workload::Queries { 1 } else { cores().min(MAX_TOKENIZING_THREADS) };
    Engine { tokenizer, contexts, answer_head: AnswerHead::of(model), tokenizing_threads, info, measured: None }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn load(settings: &Settings, gpu: Option<&Gpu>) -> Result<LlamaModel, Error> {
    let backend = backend()?;
    let params = LlamaModelParams::default().with_n_gpu_layers(if gpu.is_some() { u32::from(u16::MAX) } else { 0 });
    let device = gpu.filter(|gpu| gpu.index != SIMULATED).map(|gpu| gpu.index);
    let params = params.with_devices(device.as_slice()).map_err(|_| Error::Load)?;
    LlamaModel::load_from_file(backend, &settings.model, &params).map_err(|_| Error::Load)
}

fn no_gpu() -> Error {
    let cause = match crate::build().gpu_backends.is_empty() {
        true => "this build of Kindred cannot use a GPU. Install the full build",
        false => "no GPU was found. Check its driver",
    };
    Error::NoDevice(format!("{cause}, or choose the device `auto`"))
}
