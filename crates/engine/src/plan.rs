//! How many contexts to run, with how many threads and how large a batch, for a device and a model.

use crate::Workload;

/// llama.cpp allows no more sequences in a batch.
pub const MAX_SEQUENCES: usize = 256;
/// On a CPU, a batch's activations should stay in the core's own cache.
const CPU_BATCH_TOKENS: usize = 256;
/// Past this, the attention mask, which spans the whole batch, costs a GPU more than a fuller batch gains.
const GPU_BATCH_TOKENS: usize = 4096;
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
}

/// What the plan needs to know of a model.
#[derive(Debug, Clone, Copy)]
pub struct Demand {
    pub token_limit: usize,
    /// The memory that each token of a batch takes.
    pub token_bytes: u64,
}

impl Plan {
    /// Independent contexts beat threads in one, as they never wait for each other.
    pub fn for_cpu(demand: Demand, workload: Workload, cores: usize) -> Self {
        let capacity = demand.token_limit.max(CPU_BATCH_TOKENS);
        let affordable = (CPU_CONTEXTS_BYTES / (capacity as u64 * demand.token_bytes).max(1)).max(1) as usize;
        let contexts = if workload == Workload::Bulk { cores.min(affordable) } else { 1 };
        // llama.cpp's threads spin while they wait, so a query leaves half of the cores to the window and to indexing.
        let threads = if workload == Workload::Bulk { cores / contexts } else { (cores / 2).clamp(1, MAX_THREADS) };
        Self { contexts, threads, fill: CPU_BATCH_TOKENS, capacity }
    }

    /// A batch takes at most half of the memory that the weights leave free. A second context keeps the GPU busy while
    /// the first one's batch is read and refilled.
    pub fn for_gpu(demand: Demand, workload: Workload, free_bytes: u64) -> Self {
        let affordable = (free_bytes / 2 / demand.token_bytes.max(1)) as usize;
        let (contexts, fill) = match workload {
            Workload::Bulk if affordable >= 2 * GPU_BATCH_TOKENS => (2, GPU_BATCH_TOKENS),
            Workload::Bulk => (1, affordable.clamp(CPU_BATCH_TOKENS, GPU_BATCH_TOKENS)),
            Workload::Queries => (1, CPU_BATCH_TOKENS),
        };
        Self { contexts, threads: 1, fill, capacity: fill.max(demand.token_limit) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Demand = Demand { token_limit: 256, token_bytes: 40_000 };
    const LARGE: Demand = Demand { token_limit: 2048, token_bytes: 250_000 };

    #[test]
    fn a_large_model_trades_contexts_for_threads() {
        let (small, large) = (Plan::for_cpu(SMALL, Workload::Bulk, 16), Plan::for_cpu(LARGE, Workload::Bulk, 16));
        assert_eq!((small.contexts, small.threads), (16, 1));
        assert_eq!((large.contexts, large.threads, large.capacity), (2, 8, 2048));
    }

    #[test]
    fn a_batch_follows_the_gpus_memory_and_always_holds_a_whole_text() {
        let (tight, roomy) =
            (Plan::for_gpu(LARGE, Workload::Bulk, 300 << 20), Plan::for_gpu(LARGE, Workload::Bulk, 8 << 30));
        assert!(tight.fill < 1000 && tight.capacity == 2048 && tight.contexts == 1, "{tight:?}");
        assert_eq!((roomy.contexts, roomy.fill), (2, GPU_BATCH_TOKENS));
    }
}
