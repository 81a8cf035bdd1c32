//! A loaded model with its contexts, on the device that suits it.

use std::num::NonZeroU32;
use std::sync::Mutex;

use kindred_models::to_unit_length;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::{LlamaContextParams, LlamaPoolingType};
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use serde::{Deserialize, Serialize};

use crate::backend::{EDITED, backend};
use crate::batch::{self, Rows, Sequence};
use crate::plan::{Demand, MAX_SEQUENCES, Plan};
use crate::tokens::Tokenizer;
use crate::{Device, Embedding, Error, Gpu, Overflow, Pooling, Settings, Workload, gpus};

/// What a GPU must compute as the CPU does before it is trusted.
const KNOWN_TEXTS: [&str; 2] = ["Either party may end the lease.", "Bake it."];
/// The most that the two may differ, as the distance between unit vectors (cosine 0.99) or between scores.
const TOLERANCE: f32 = 0.14;
/// The most tokens of a text where each costs a row of logits.
const UNEDITED_TOKEN_LIMIT: u32 = 512;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The GPU that holds all layers. `None` on the CPU.
    pub gpu: Option<String>,
    /// Why a GPU that is there is not used.
    pub fallback: Option<String>,
    pub dimensions: u32,
    /// The tokens that all contexts take at once. A request should hold several times as many.
    pub parallel_tokens: u32,
}

pub struct Engine<'model> {
    tokenizer: Tokenizer<'model>,
    contexts: Vec<LlamaContext<'model>>,
    pooling: Pooling,
    plan: Plan,
    facts: Facts,
}

impl Engine<'_> {
    /// Loads the model and lends the engine to `work`. Its memory, a GPU's too, is given back on return.
    pub fn with<T>(settings: &Settings, work: impl FnOnce(&mut Engine) -> T) -> Result<T, Error> {
        let gpu = match settings.device {
            Device::Cpu => None,
            Device::Auto => gpus()?.into_iter().find(|gpu| !gpu.software),
            Device::Gpu => Some(gpus()?.into_iter().next().ok_or_else(no_gpu)?),
        };
        let mut fallback = None;
        if let Some(gpu) = gpu {
            let expected = Engine::new(&load(settings, None)?, settings, Workload::Queries, None)?.known_outputs()?;
            let model = load(settings, Some(&gpu));
            let engine = model.as_ref().map_err(Error::clone).and_then(|model| {
                let mut engine = Engine::new(model, settings, settings.workload, Some(&gpu))?;
                let agrees = engine.known_outputs()?.iter().zip(&expected).all(|(a, b)| distance(a, b) <= TOLERANCE);
                agrees.then_some(engine).ok_or(Error::Disagrees)
            });
            match engine.map_err(|error| format!("The model does not run on {}: {error}", gpu.name)) {
                Ok(mut engine) => return Ok(work(&mut engine)),
                Err(cause) if settings.device == Device::Gpu => return Err(Error::NoDevice(cause)),
                Err(cause) => fallback = Some(cause),
            }
        }
        let model = load(settings, None)?;
        let mut engine = Engine::new(&model, settings, settings.workload, None)?;
        engine.facts.fallback = fallback;
        Ok(work(&mut engine))
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// One embedding for each text, in order. No text's result depends on the others, or on what ran before.
    pub fn embed(&mut self, texts: &[impl AsRef<str> + Sync], overflow: Overflow) -> Result<Vec<Embedding>, Error> {
        let tokenizer = &self.tokenizer;
        let split = share(&mut self.contexts, texts, |_, text| tokenizer.text(text.as_ref(), overflow))?;
        let sequences: Vec<&Sequence> = split.iter().flat_map(|(windows, _)| windows).collect();
        let mut outputs = self.compute(&sequences)?.into_iter();

        let embedding = |(windows, truncated): &(Vec<Sequence>, bool)| {
            let rows = outputs.by_ref().take(windows.len()).flatten();
            let mut vectors = rows.map(unit).collect::<Result<Rows, Error>>()?;
            if self.pooling != Pooling::None && vectors.len() > 1 {
                vectors = vec![unit((0..vectors[0].len()).map(|at| vectors.iter().map(|v| v[at]).sum()).collect())?];
            }
            Ok(Embedding { vectors, tokens: windows.iter().map(Vec::len).sum::<usize>() as u32, truncated: *truncated })
        };
        split.iter().map(embedding).collect()
    }

    /// How well each document answers the query, from 0 to 1.
    pub fn rerank(&mut self, query: &str, documents: &[impl AsRef<str> + Sync]) -> Result<Vec<f32>, Error> {
        let tokenizer = &self.tokenizer;
        let pairs = share(&mut self.contexts, documents, |_, document| tokenizer.pair(query, document.as_ref()))?;
        let score = |rows: Rows| match rows.concat()[..] {
            // A cross-encoder gives a logit, and Qwen3 the probabilities of yes and no.
            [logit] if logit.is_finite() => Ok(1.0 / (1.0 + (-logit).exp())),
            [yes, _] if (0.0..=1.0).contains(&yes) => Ok(yes),
            _ => Err(Error::NotNumbers),
        };
        self.compute(&pairs.iter().collect::<Vec<&Sequence>>())?.into_iter().map(score).collect()
    }

    fn compute(&mut self, sequences: &[&Sequence]) -> Result<Vec<Rows>, Error> {
        let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.len()).collect();
        let (batches, pooling) = (batch::pack(&lengths, self.plan.fill), self.pooling);
        let computed = share(&mut self.contexts, &batches, |context, members| {
            batch::run(context, pooling, &members.iter().map(|&at| sequences[at]).collect::<Vec<&Sequence>>())
        })?;
        Ok(in_order(batches.into_iter().flatten().zip(computed.into_iter().flatten()).collect()))
    }

    fn known_outputs(&mut self) -> Result<Rows, Error> {
        if self.pooling == Pooling::Rank {
            return Ok(vec![self.rerank("ending a lease", &KNOWN_TEXTS)?]);
        }
        Ok(self.embed(&KNOWN_TEXTS, Overflow::Truncate)?.into_iter().flat_map(|embedding| embedding.vectors).collect())
    }
}

impl<'model> Engine<'model> {
    fn new(
        model: &'model LlamaModel,
        settings: &Settings,
        workload: Workload,
        gpu: Option<&Gpu>,
    ) -> Result<Self, Error> {
        let token_limit = if EDITED { settings.token_limit } else { settings.token_limit.min(UNEDITED_TOKEN_LIMIT) };
        let tokenizer = Tokenizer::new(model, &Settings { token_limit, ..settings.clone() })?;
        // Activations, then a causal model's keys and values, then the logits of a build that keeps them.
        let floats = model.n_embd() as u64 * (24 + u64::from(model.n_layer()))
            + if EDITED { 0 } else { 2 * model.n_vocab() as u64 };
        let demand = Demand { token_limit: tokenizer.limit(), token_bytes: 4 * floats };
        let plan = match gpu {
            Some(gpu) => Plan::for_gpu(demand, workload, gpu.free_bytes.saturating_sub(model.size())),
            None => Plan::for_cpu(demand, workload, std::thread::available_parallelism().map_or(1, usize::from)),
        };
        tracing::debug!("{plan:?}");

        let context = |_| {
            model
                .new_context(backend()?, context_params(plan, settings.pooling, gpu.is_some()))
                .map_err(|_| Error::Context)
        };
        let facts = Facts {
            gpu: gpu.map(|gpu| gpu.name.clone()),
            fallback: None,
            dimensions: model.n_embd_out() as u32,
            parallel_tokens: (plan.contexts * plan.fill) as u32,
        };
        let contexts = (0..plan.contexts).map(context).collect::<Result<Vec<LlamaContext>, Error>>()?;
        Ok(Self { tokenizer, contexts, pooling: settings.pooling, plan, facts })
    }
}

fn load(settings: &Settings, gpu: Option<&Gpu>) -> Result<LlamaModel, Error> {
    let backend = backend()?;
    let params = LlamaModelParams::default().with_n_gpu_layers(if gpu.is_some() { u32::from(u16::MAX) } else { 0 });
    let params = params.with_devices(gpu.map(|gpu| gpu.index).as_slice()).map_err(|_| Error::Load)?;
    LlamaModel::load_from_file(backend, &settings.model, &params).map_err(|_| Error::Load)
}

fn context_params(plan: Plan, pooling: Pooling, on_gpu: bool) -> LlamaContextParams {
    let tokens = plan.capacity as u32;
    LlamaContextParams::default()
        .with_embeddings(true)
        // An encoder needs the whole batch in one piece.
        .with_n_ctx(NonZeroU32::new(tokens))
        .with_n_batch(tokens)
        .with_n_ubatch(tokens)
        .with_n_seq_max(MAX_SEQUENCES as u32)
        // Without this, mean and CLS pooling on a causal model are silently wrong.
        .with_kv_unified(true)
        .with_pooling_type(match pooling {
            Pooling::None => LlamaPoolingType::None,
            Pooling::Mean => LlamaPoolingType::Mean,
            Pooling::Cls => LlamaPoolingType::Cls,
            Pooling::Last => LlamaPoolingType::Last,
            Pooling::Rank => LlamaPoolingType::Rank,
        })
        // On, unless the device lacks it for this model.
        .with_flash_attention_policy(llama_cpp_sys_2::LLAMA_FLASH_ATTN_TYPE_AUTO)
        .with_n_threads(plan.threads as i32)
        .with_n_threads_batch(plan.threads as i32)
        .with_offload_kqv(on_gpu)
        .with_op_offload(on_gpu)
        .with_no_perf(true)
}

fn no_gpu() -> Error {
    let cause = match crate::build().gpu_backends.is_empty() {
        true => "this build of Kindred cannot use a GPU. Install the full build",
        false => "no GPU was found. Check its driver",
    };
    Error::NoDevice(format!("{cause}, or choose the device `auto`"))
}

/// Runs `job` on every item, with a thread for each context, and returns the results in the items' order.
fn share<'model, Item: Sync, Out: Send>(
    contexts: &mut [LlamaContext<'model>],
    items: &[Item],
    job: impl Fn(&mut LlamaContext<'model>, &Item) -> Result<Out, Error> + Sync,
) -> Result<Vec<Out>, Error> {
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("no thread panics while it holds the queue").next();
    let work = &|context: &mut LlamaContext<'model>| {
        while let Some((index, item)) = next() {
            let result = job(context, item);
            done.lock().expect("no thread panics while it holds the results").push((index, result));
        }
    };
    std::thread::scope(|scope| {
        let mut contexts = contexts.iter_mut().take(items.len());
        let own = contexts.next();
        for context in contexts {
            scope.spawn(move || work(context));
        }
        own.map(work);
    });
    in_order(done.into_inner().expect("the threads have ended")).into_iter().collect()
}

fn in_order<T>(mut indexed: Vec<(usize, T)>) -> Vec<T> {
    indexed.sort_unstable_by_key(|(index, _)| *index);
    indexed.into_iter().map(|(_, item)| item).collect()
}

fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>, Error> {
    if to_unit_length(&mut vector) { Ok(vector) } else { Err(Error::NotNumbers) }
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}
