//! How many contexts to run, with how many threads and how large a batch, for a device and a model.

use crate::Workload;

/// llama.cpp allows no more sequences in a batch.
pub const MAX_SEQUENCES: usize = 256;
/// On a CPU, a batch's activations should stay in the core's own cache.
const CPU_BATCH_TOKENS: usize = 256;
/// The batches that are timed on a GPU. A fuller one keeps it busier, but the attention mask spans the whole batch and
/// is filled on the CPU, so its cost for each token grows with the batch.
const GPU_BATCH_TOKENS: [usize; 4] = [512, 1024, 2048, 4096];
/// The numbers of contexts that are timed on a GPU. One computes while the others' batches are read and refilled.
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
    token_limit: usize,
}

/// What the plan needs to know of a model.
#[derive(Debug, Clone, Copy)]
pub struct Demand {
    pub token_limit: usize,
    /// The memory that each token of a batch takes.
    pub token_bytes: u64,
    pub heads: u64,
}

impl Plan {
    /// Independent contexts beat threads in one, as they never wait for each other.
    pub fn for_cpu(demand: Demand, workload: Workload, cores: usize) -> Self {
        let capacity = demand.token_limit.max(CPU_BATCH_TOKENS);
        let affordable = (CPU_CONTEXTS_BYTES / (capacity as u64 * demand.token_bytes).max(1)).max(1) as usize;
        let contexts = if workload == Workload::Bulk { cores.min(affordable) } else { 1 };
        // llama.cpp's threads spin while they wait, so a query leaves half of the cores to the window and to indexing.
        let threads = if workload == Workload::Bulk { cores / contexts } else { (cores / 2).clamp(1, MAX_THREADS) };
        Self { contexts, threads, fill: CPU_BATCH_TOKENS, capacity, token_limit: demand.token_limit }
    }

    pub fn for_gpu(demand: Demand, contexts: usize, fill: usize) -> Self {
        let contexts = contexts.max(1);
        Self { contexts, threads: 1, fill, capacity: fill.max(demand.token_limit), token_limit: demand.token_limit }
    }

    pub fn least_for_gpu(demand: Demand) -> Self {
        Self::for_gpu(demand, 1, CPU_BATCH_TOKENS)
    }

    /// The plans to time: a row for each number of contexts, with ever larger batches. The least plan comes last, for a
    /// GPU that has the memory for no other.
    pub fn candidates_for_gpu(demand: Demand, free_bytes: u64, cores: usize) -> Vec<Vec<Self>> {
        let row = |contexts: usize| -> Vec<Self> {
            let plans = GPU_BATCH_TOKENS.into_iter().map(|fill| Self::for_gpu(demand, contexts, fill));
            plans.filter(|plan| plan.fits(demand, free_bytes)).collect()
        };
        let rows = GPU_CONTEXTS.into_iter().filter(|&contexts| contexts <= cores.max(GPU_CONTEXTS[0])).map(row);
        rows.chain([vec![Self::least_for_gpu(demand)]]).filter(|row| !row.is_empty()).collect()
    }

    /// The contexts take at most half of the memory that the weights leave free. A backend that lacks flash attention
    /// also keeps a score for each head and pair of tokens.
    fn fits(self, demand: Demand, free_bytes: u64) -> bool {
        let (contexts, tokens) = (self.contexts as u64, self.capacity as u64);
        contexts * tokens * (demand.token_bytes + 4 * demand.heads * tokens) <= free_bytes / 2
    }

    /// This plan, or the largest smaller one that fits, or the least.
    pub fn affordable(self, demand: Demand, free_bytes: u64) -> Self {
        match self.smaller() {
            Some(smaller) if !self.fits(demand, free_bytes) => smaller.affordable(demand, free_bytes),
            _ => self,
        }
    }

    /// With half the contexts and half the batch, down to the least plan.
    pub fn smaller(self) -> Option<Self> {
        let (contexts, fill) = (self.contexts.div_ceil(2), (self.fill / 2).max(CPU_BATCH_TOKENS));
        Some(Self { contexts, fill, capacity: fill.max(self.token_limit), ..self }).filter(|smaller| *smaller != self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Demand = Demand { token_limit: 256, token_bytes: 40_000, heads: 12 };
    const LARGE: Demand = Demand { token_limit: 2048, token_bytes: 250_000, heads: 16 };

    #[test]
    fn a_large_model_trades_contexts_for_threads() {
        let (small, large) = (Plan::for_cpu(SMALL, Workload::Bulk, 16), Plan::for_cpu(LARGE, Workload::Bulk, 16));
        assert_eq!((small.contexts, small.threads), (16, 1));
        assert_eq!((large.contexts, large.threads, large.capacity), (2, 8, 2048));
    }

    #[test]
    fn a_batch_follows_the_gpus_memory_and_always_holds_a_whole_text() {
        let largest = Plan::for_gpu(LARGE, 8, 4096);
        assert_eq!(largest.affordable(LARGE, 80 << 30), largest);
        let tight = largest.affordable(LARGE, 4 << 30);
        assert_eq!((tight.contexts, tight.fill, tight.capacity), (2, 1024, 2048));
        assert_eq!(largest.affordable(LARGE, 0), Plan::least_for_gpu(LARGE));
    }

    #[test]
    fn only_plans_that_fit_the_memory_and_the_cores_are_timed() {
        let fills = |free_bytes: u64, cores: usize| -> Vec<Vec<(usize, usize)>> {
            let rows = Plan::candidates_for_gpu(SMALL, free_bytes, cores);
            rows.iter().map(|row| row.iter().map(|plan| (plan.contexts, plan.fill)).collect()).collect()
        };
        assert_eq!(fills(400 << 20, 16), [vec![(2, 512), (2, 1024)], vec![(4, 512)], vec![(1, 256)]]);
        assert_eq!(fills(400 << 20, 1), [vec![(2, 512), (2, 1024)], vec![(1, 256)]]);
        assert_eq!(fills(0, 16), [[(1, 256)]]);
    }
}
