//! Chooses a model's device and plan. A GPU must prove right, and for `auto` also quicker than the CPU.

use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use serde::{Deserialize, Serialize};

use crate::backend::{EDITED, backend};
use crate::contexts::{Contexts, Placed};
use crate::plan::{Demand, Plan};
use crate::tokens::Tokenizer;
use crate::trial::Sample;
use crate::tuning::{self, Search};
use crate::{Device, Engine, Error, Facts, Gpu, Measurement, Settings, Workload, gpus};

/// The most tokens of a text where each costs a row of logits.
const UNEDITED_TOKEN_LIMIT: u32 = 512;

/// What the caller knows or wants beyond the settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// What was measured before with this model. Those devices are not timed again.
    pub remembered: Vec<Measurement>,
    /// A GPU gets the smallest plan, as after it has run out of memory.
    pub frugal: bool,
    /// The GPU to take in place of the best.
    pub gpu: Option<Gpu>,
    /// Times the device even if it is the CPU, and a GPU with every plan.
    pub benchmark: bool,
}

impl Placement {
    fn recall(&self, gpu: Option<&Gpu>) -> Option<&Measurement> {
        self.remembered.iter().find(|measured| measured.gpu.as_ref() == gpu.map(|gpu| &gpu.name))
    }
}

pub fn place<T>(settings: &Settings, placement: &Placement, work: impl FnOnce(&mut Engine) -> T) -> Result<T, Error> {
    let gpu = match (settings.device, &placement.gpu) {
        (Device::Cpu, _) => None,
        (_, Some(gpu)) => Some(gpu.clone()),
        (Device::Auto, None) => gpus()?.into_iter().find(|gpu| !gpu.software),
        (Device::Gpu, None) => Some(gpus()?.into_iter().next().ok_or_else(no_gpu)?),
    };
    let (mut measured, mut fallback) = (Vec::new(), None);
    if let Some(gpu) = &gpu {
        let loses = |new: &[Measurement]| {
            let speed = |gpu: Option<&Gpu>| {
                let new = new.iter().find(|measured| measured.gpu.is_some() == gpu.is_some());
                new.or(placement.recall(gpu)).map(|measured| measured.best.tokens_per_second)
            };
            let (own, cpu) = (speed(Some(gpu))?, speed(None)?);
            (settings.device == Device::Auto && own < cpu).then(|| {
                format!("{} is slower with this model than the CPU: {own} tokens a second against {cpu}", gpu.name)
            })
        };
        fallback = loses(&[]);
        if fallback.is_none() {
            let sample = sample_on_cpu(settings, placement, &mut measured)?;
            let model = load(settings, Some(gpu));
            let loaded = model.as_ref().map_err(Error::clone);
            let engine = loaded.and_then(|model| on_gpu(model, gpu, settings, placement, &sample, &mut measured));
            fallback = match engine.map_err(|error| format!("The model does not run on {}: {error}", gpu.name)) {
                Ok(engine) if loses(&measured).is_none() => return Ok(work(&mut Engine { measured, ..engine })),
                Ok(_) => loses(&measured),
                Err(cause) if settings.device == Device::Gpu => return Err(Error::NoDevice(cause)),
                Err(cause) => Some(cause),
            };
        }
    }
    let model = load(settings, None)?;
    let mut engine = on_cpu(&model, settings, settings.workload)?;
    if placement.benchmark {
        let sample = Sample::compute(&mut engine)?;
        measured.push(tuning::time_cpu(&sample, &mut engine.contexts, Search::Full)?);
    }
    engine.facts.fallback = fallback;
    Ok(work(&mut Engine { measured, ..engine }))
}

/// What a GPU is held to. The CPU is timed too, where its speed is wanted and not known.
fn sample_on_cpu(settings: &Settings, placement: &Placement, measured: &mut Vec<Measurement>) -> Result<Sample, Error> {
    let times = settings.device == Device::Auto && settings.workload == Workload::Bulk;
    let times = times && placement.recall(None).is_none();
    let model = load(settings, None)?;
    let mut engine = on_cpu(&model, settings, if times { Workload::Bulk } else { Workload::Queries })?;
    let sample = Sample::compute(&mut engine)?;
    if times {
        measured.push(tuning::time_cpu(&sample, &mut engine.contexts, Search::Quick)?);
    }
    Ok(sample)
}

fn on_cpu<'model>(model: &'model LlamaModel, settings: &Settings, workload: Workload) -> Result<Engine<'model>, Error> {
    let (tokenizer, demand) = prepare(model, settings)?;
    let placed = Placed { model, pooling: settings.pooling, gpu: None };
    let contexts = Contexts::new(placed, Plan::for_cpu(demand, workload, cores()))?;
    Ok(assemble(placed, tokenizer, contexts, workload))
}

fn on_gpu<'model>(
    model: &'model LlamaModel,
    gpu: &'model Gpu,
    settings: &Settings,
    placement: &Placement,
    sample: &Sample,
    measured: &mut Vec<Measurement>,
) -> Result<Engine<'model>, Error> {
    let (tokenizer, demand) = prepare(model, settings)?;
    let placed = Placed { model, pooling: settings.pooling, gpu: Some(gpu) };
    let free_bytes = gpu.free_bytes.saturating_sub(model.size());
    let plan = if settings.workload == Workload::Queries || placement.frugal {
        Plan::least_for_gpu(demand)
    } else {
        let best = match placement.recall(Some(gpu)) {
            Some(remembered) => remembered.best,
            None => {
                let search = if placement.benchmark { Search::Full } else { Search::Quick };
                let plans = Plan::candidates_for_gpu(demand, free_bytes, cores());
                measured.push_mut(tuning::tune_gpu(sample, placed, &plans, search)?).best
            }
        };
        Plan::for_gpu(demand, best.contexts as usize, best.batch_tokens as usize).affordable(demand, free_bytes)
    };
    // Drivers change, so the check is never remembered.
    let contexts = sample.checked(placed, plan)?;
    Ok(assemble(placed, tokenizer, contexts, settings.workload))
}

fn prepare<'model>(model: &'model LlamaModel, settings: &Settings) -> Result<(Tokenizer<'model>, Demand), Error> {
    let token_limit = if EDITED { settings.token_limit } else { settings.token_limit.min(UNEDITED_TOKEN_LIMIT) };
    let tokenizer = Tokenizer::new(model, &Settings { token_limit, ..settings.clone() })?;
    // Activations, then a causal model's keys and values, then the logits of a build that keeps them.
    let floats =
        model.n_embd() as u64 * (24 + u64::from(model.n_layer())) + if EDITED { 0 } else { 2 * model.n_vocab() as u64 };
    let demand = Demand { token_limit: tokenizer.limit(), token_bytes: 4 * floats, heads: model.n_head().into() };
    Ok((tokenizer, demand))
}

fn assemble<'model>(
    placed: Placed<'model>,
    tokenizer: Tokenizer<'model>,
    contexts: Contexts<'model>,
    workload: Workload,
) -> Engine<'model> {
    let facts = Facts {
        gpu: placed.gpu.map(|gpu| gpu.name.clone()),
        fallback: None,
        dimensions: placed.model.n_embd_out() as u32,
        parallel_tokens: (contexts.plan().contexts * contexts.plan().fill) as u32,
    };
    let tokenizing_threads = if workload == Workload::Bulk { cores() } else { 1 };
    Engine { tokenizer, contexts, pooling: placed.pooling, tokenizing_threads, facts, measured: Vec::new() }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn load(settings: &Settings, gpu: Option<&Gpu>) -> Result<LlamaModel, Error> {
    let backend = backend()?;
    let gpu = gpu.filter(|gpu| !gpu.is_simulated());
    let params = LlamaModelParams::default().with_n_gpu_layers(if gpu.is_some() { u32::from(u16::MAX) } else { 0 });
    let params = params.with_devices(gpu.map(|gpu| gpu.index).as_slice()).map_err(|_| Error::Load)?;
    LlamaModel::load_from_file(backend, &settings.model, &params).map_err(|_| Error::Load)
}

fn no_gpu() -> Error {
    let cause = match crate::build().gpu_backends.is_empty() {
        true => "this build of Kindred cannot use a GPU. Install the full build",
        false => "no GPU was found. Check its driver",
    };
    Error::NoDevice(format!("{cause}, or choose the device `auto`"))
}
