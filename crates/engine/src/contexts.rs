//! A model's contexts on one device, with a thread for each.

use std::num::NonZeroU32;
use std::sync::Mutex;

use kindred_types::Pooling;
use kindred_types::engine::{Error, Gpu};
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::{LlamaContextParams, LlamaPoolingType};
use llama_cpp_2::model::LlamaModel;

use crate::answers::AnswerHead;
use crate::backend::backend;
use crate::batch::{self, MAX_SEQUENCES, Rows, Sequence};
use crate::plan::Plan;
use crate::{faults, kernels};

/// A loaded model, and where it is.
#[derive(Clone, Copy)]
pub struct Placed<'model> {
    pub model: &'model LlamaModel,
    pub pooling: Pooling,
    pub gpu: Option<&'model Gpu>,
}

pub struct Contexts<'model> {
    placed: Placed<'model>,
    plan: Plan,
    contexts: Vec<LlamaContext<'model>>,
}

impl<'model> Contexts<'model> {
    pub fn new(placed: Placed<'model>, plan: Plan) -> Result<Self, Error> {
        tracing::debug!("{plan:?}");
        if placed.gpu.is_some() {
            faults::on_reserving(plan)?;
        }
        // Rounding errors average out over a vector's dimensions, but not in a logit.
        kernels::keep_block_scales(placed.pooling == Pooling::Rank || AnswerHead::of(placed.model).is_some());
        let params = || context_params(plan, placed.pooling, placed.gpu.is_some());
        let context = |_| placed.model.new_context(backend()?, params()).map_err(|_| Error::Context);
        Ok(Self { placed, plan, contexts: (0..plan.contexts).map(context).collect::<Result<_, Error>>()? })
    }

    /// With this plan, or on a GPU with the largest smaller one that it has the memory for.
    pub fn within_memory(placed: Placed<'model>, plan: Plan) -> Result<Self, Error> {
        match (Self::new(placed, plan), placed.gpu.and(plan.smaller())) {
            (Err(Error::Context), Some(smaller)) => Self::within_memory(placed, smaller),
            (contexts, _) => contexts,
        }
    }

    pub fn plan(&self) -> Plan {
        self.plan
    }

    pub fn placed(&self) -> Placed<'model> {
        self.placed
    }

    /// The rows of each sequence, in order. A GPU takes some of its memory only while it computes, so one that fails
    /// is tried with smaller batches, and keeps to them.
    pub fn compute(&mut self, sequences: &[&Sequence]) -> Result<Vec<Rows>, Error> {
        let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.len()).collect();
        let packed = self.plan.layout.batches(&lengths, self.plan.fill);
        let batches: Vec<Vec<&Sequence>> =
            packed.iter().map(|members| members.iter().map(|&at| sequences[at]).collect()).collect();
        match (self.run(&batches), self.placed.gpu.and(self.plan.smaller())) {
            (Err(Error::Compute), Some(smaller)) => {
                self.contexts.clear();
                *self = Self::within_memory(self.placed, smaller)?;
                self.compute(sequences)
            }
            (computed, _) => Ok(in_order(packed.into_iter().flatten().zip(computed?.into_iter().flatten()).collect())),
        }
    }

    /// Computes these very batches.
    pub fn run(&mut self, batches: &[Vec<&Sequence>]) -> Result<Vec<Vec<Rows>>, Error> {
        let Placed { pooling, gpu, .. } = self.placed;
        let layout = self.plan.layout;
        share(&mut self.contexts, batches, |context, sequences| {
            faults::on_computing(gpu.is_some(), sequences, batch::run(context, pooling, layout, sequences)?)
        })
    }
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

/// Runs `job` on every item, with a thread for each of `states`, and returns the results in the items' order. The first
/// failure ends the work.
pub fn share<State: Send, Item: Sync, Out: Send>(
    states: &mut [State],
    items: &[Item],
    job: impl Fn(&mut State, &Item) -> Result<Out, Error> + Sync,
) -> Result<Vec<Out>, Error> {
    // Contexts are missing only after they could not be made again.
    if states.is_empty() {
        return Err(Error::Context);
    }
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let queue = || queue.lock().expect("no thread panics while it holds the queue");
    let next = || queue().next();
    let work = &|state: &mut State| {
        while let Some((index, item)) = next() {
            let result = job(state, item).inspect_err(|_| queue().by_ref().for_each(drop));
            done.lock().expect("no thread panics while it holds the results").push((index, result));
        }
    };
    std::thread::scope(|scope| {
        let mut states = states.iter_mut().take(items.len());
        let own = states.next();
        for state in states {
            scope.spawn(move || work(state));
        }
        own.map(work);
    });
    in_order(done.into_inner().expect("the threads have ended")).into_iter().collect()
}

fn in_order<T>(mut indexed: Vec<(usize, T)>) -> Vec<T> {
    indexed.sort_unstable_by_key(|(index, _)| *index);
    indexed.into_iter().map(|(_, item)| item).collect()
}
