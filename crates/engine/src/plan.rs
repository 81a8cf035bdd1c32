//! How many contexts to run, with how many threads and how large a batch, for a device and a model.

use kindred_types::engine::Workload;

use crate::batch::{Layout, MAX_SEQUENCES, WIDTH_MULTIPLE};

/// On a CPU, a batch's activations should stay in the core's own cache.
const CPU_BATCH_TOKENS: usize = 256;
/// The batches that a GPU may get. A fuller one keeps it busier.
const GPU_BATCH_TOKENS: [usize; 6] = [512, 1024, 2048, 4096, 8192, 16_384];
/// A packed batch's mask spans the whole batch, so its cost for each token grows with the batch.
const MAX_PACKED_TOKENS: usize = 4096;
/// The longest that a GPU should take for a batch. It draws the screen too.
const GPU_BATCH_SECONDS: f64 = 0.1;
/// The numbers of contexts that a benchmark times on a GPU. One computes while the others' batches are read and
/// refilled.
const GPU_CONTEXTS: [usize; 3] = [2, 4, 8];
/// The memory that all contexts on a CPU may take together.
const CPU_CONTEXTS_BYTES: u64 = 1 << 30;
/// More threads than this do not make one small batch faster.
const MAX_THREADS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    pub contexts: usize,
    pub threads: usize,
    /// The tokens that a batch is filled to. One longer text goes alone.
    pub fill: usize,
    /// The tokens that a context can hold.
    pub capacity: usize,
    pub layout: Layout,
    /// The tokens that the longest text takes.
    longest: usize,
}

/// What the plan needs to know of a model on a device.
#[derive(Debug, Clone, Copy)]
pub struct Demand {
    pub token_limit: usize,
    pub layout: Layout,
    /// The memory that each token of a batch takes.
    pub token_bytes: u64,
    /// The memory that each pair of tokens takes, of those that attention looks at.
    pub pair_bytes: u64,
}

impl Plan {
    /// Independent contexts beat threads in one, as they never wait for each other.
    pub fn for_cpu(demand: Demand, workload: Workload, cores: usize) -> Self {
        let longest = demand.token_limit;
        let capacity = capacity_for(CPU_BATCH_TOKENS, longest);
        let affordable = (CPU_CONTEXTS_BYTES / (capacity as u64 * demand.token_bytes).max(1)).max(1) as usize;
        let contexts = if workload == Workload::Queries { 1 } else { cores.min(affordable) };
        // llama.cpp's threads spin while they wait, so a query leaves half of the cores to the window and to indexing.
        let threads = if workload == Workload::Queries { (cores / 2).clamp(1, MAX_THREADS) } else { cores / contexts };
        Self { contexts, threads, fill: CPU_BATCH_TOKENS, capacity, layout: Layout::Packed, longest }
    }

    pub fn for_gpu(demand: Demand, contexts: usize, fill: usize) -> Self {
        let longest = demand.token_limit.next_multiple_of(WIDTH_MULTIPLE);
        Self {
            contexts: contexts.max(1),
            threads: 1,
            fill,
            capacity: capacity_for(fill, longest),
            layout: demand.layout,
            longest,
        }
    }

    pub fn least_for_gpu(demand: Demand) -> Self {
        Self::for_gpu(demand, 1, CPU_BATCH_TOKENS)
    }

    /// The largest batch that a GPU of this speed computes in good time. No search is needed, since a larger batch is
    /// never slower for each token.
    pub fn for_speed(demand: Demand, tokens_per_second: f64, cores: usize) -> Self {
        let in_time = gpu_batches(demand).take_while(|&fill| fill as f64 <= tokens_per_second * GPU_BATCH_SECONDS);
        let contexts = (cores / 2).clamp(GPU_CONTEXTS[0], GPU_CONTEXTS[1]);
        Self::for_gpu(demand, contexts, in_time.last().unwrap_or(GPU_BATCH_TOKENS[0]))
    }

    /// The plans that a benchmark times: a row for each number of contexts, with ever larger batches. The least plan
    /// comes last, for a GPU that has the memory for no other.
    pub fn candidates_for_gpu(demand: Demand, free_bytes: u64, cores: usize) -> Vec<Vec<Self>> {
        let row = |contexts: usize| -> Vec<Self> {
            let plans = gpu_batches(demand).map(|fill| Self::for_gpu(demand, contexts, fill));
            plans.filter(|plan| plan.fits(demand, free_bytes)).collect()
        };
        let rows = GPU_CONTEXTS.into_iter().filter(|&contexts| contexts <= cores.max(GPU_CONTEXTS[0])).map(row);
        rows.chain([vec![Self::least_for_gpu(demand)]]).filter(|row| !row.is_empty()).collect()
    }

    /// The contexts take at most half of the memory that the weights leave free.
    fn fits(self, demand: Demand, free_bytes: u64) -> bool {
        let attended = match self.layout {
            Layout::Packed => self.capacity,
            Layout::Padded => self.longest,
        };
        let token_bytes = demand.token_bytes + demand.pair_bytes * attended as u64;
        (self.contexts * self.capacity) as u64 * token_bytes <= free_bytes / 2
    }

    /// This plan, or the largest smaller one that fits, or the least.
    pub fn affordable(self, demand: Demand, free_bytes: u64) -> Self {
        match self.smaller() {
            Some(smaller) if !self.fits(demand, free_bytes) => smaller.affordable(demand, free_bytes),
            _ => self,
        }
    }

    /// With half the memory, down to the least plan. Two contexts stay for as long as they can, so that one computes
    /// while the other is refilled.
    pub fn smaller(self) -> Option<Self> {
        if self.contexts <= GPU_CONTEXTS[0] && self.fill > CPU_BATCH_TOKENS {
            let fill = (self.fill / 2).max(CPU_BATCH_TOKENS);
            return Some(Self { fill, capacity: capacity_for(fill, self.longest), ..self });
        }
        (self.contexts > 1).then_some(Self { contexts: self.contexts.div_ceil(2), ..self })
    }
}

/// llama.cpp tries a new context with a batch that it rounds up to the same number of tokens for each sequence. With mean
/// pooling, it aborts if that is more than the context holds.
fn capacity_for(fill: usize, longest: usize) -> usize {
    fill.max(longest).next_multiple_of(MAX_SEQUENCES)
}

fn gpu_batches(demand: Demand) -> impl Iterator<Item = usize> {
    GPU_BATCH_TOKENS.into_iter().filter(move |&fill| demand.layout == Layout::Padded || fill <= MAX_PACKED_TOKENS)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Demand = Demand { token_limit: 512, layout: Layout::Padded, token_bytes: 37_000, pair_bytes: 4 };
    const LARGE: Demand = Demand { token_limit: 2048, layout: Layout::Packed, token_bytes: 250_000, pair_bytes: 4 };

    #[test]
    fn a_large_model_trades_contexts_for_threads() {
        let small = Plan::for_cpu(SMALL, Workload::Bulk, 16);
        let large = Plan::for_cpu(LARGE, Workload::Bulk, 16);
        assert_eq!((small.contexts, small.threads), (16, 1));
        assert_eq!((large.contexts, large.threads, large.capacity), (2, 8, 2048));
    }

    #[test]
    fn a_batch_follows_the_gpus_memory_and_always_holds_a_whole_text() {
        let largest = Plan::for_gpu(LARGE, 8, 4096);
        assert_eq!(largest.affordable(LARGE, 80 << 30), largest);
        let tight = largest.affordable(LARGE, 2 << 30);
        assert_eq!((tight.contexts, tight.fill, tight.capacity), (2, 2048, 2048));
        assert_eq!(largest.affordable(LARGE, 0), Plan::least_for_gpu(LARGE));
    }

    #[test]
    fn a_small_card_gets_the_largest_batch_unless_it_must_keep_every_score() {
        let fill = |demand: Demand| Plan::for_speed(demand, 1e6, 16).affordable(demand, 3 << 30).fill;
        assert_eq!(fill(SMALL), 16_384);
        assert_eq!(fill(Demand { pair_bytes: 56, ..SMALL }), 8192);
    }

    #[test]
    fn a_slow_gpu_gets_short_batches_and_a_packed_one_is_never_large() {
        assert_eq!([10.0, 50_000.0].map(|speed| Plan::for_speed(SMALL, speed, 8).fill), [512, 4096]);
        assert_eq!(Plan::for_speed(LARGE, 1e9, 8).fill, MAX_PACKED_TOKENS);
    }

    #[test]
    fn only_plans_that_fit_the_memory_and_the_cores_are_timed() {
        let fills = |free_bytes: u64, cores: usize| -> Vec<Vec<(usize, usize)>> {
            let rows = Plan::candidates_for_gpu(SMALL, free_bytes, cores);
            rows.iter().map(|row| row.iter().map(|plan| (plan.contexts, plan.fill)).collect()).collect()
        };
        assert_eq!(fills(200 << 20, 16), [vec![(2, 512), (2, 1024)], vec![(4, 512)], vec![(1, 256)]]);
        assert_eq!(fills(200 << 20, 1), [vec![(2, 512), (2, 1024)], vec![(1, 256)]]);
        assert_eq!(fills(0, 16), [[(1, 256)]]);
    }
}
