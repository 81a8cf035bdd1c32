//! Decides which worker serves a request, so that a model is loaded once for each way in which it is used.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use kindred_models::{Folder, Model};
use kindred_store::Stamp;
use kindred_types::engine::Workload;
use kindred_types::{Device, ModelTask, Reporter};
use kindred_worker::{self as worker, Launcher};

use crate::handles::{AnswerModel, Handle};
use crate::local::LocalWorker;
use crate::process::ModelProcess;
use crate::queue::Queue;
use crate::spot_check::SpotCheck;
use crate::{Embedder, Priority, Reranker};

/// A model up to this size answers a query on the CPU at once, and leaves the GPU alone.
const SMALL_MODEL_BYTES: u64 = 400 << 20;

/// Clones share the loaded models.
#[derive(Clone)]
pub struct Inference {
    pub(crate) launcher: Launcher,
    pub folder: Folder,
    /// Overrides the device that a caller names.
    pub(crate) device: Option<Device>,
    pub(crate) reporter: Reporter,
    loaded: Arc<Mutex<Vec<Loaded>>>,
    resting: Arc<AtomicBool>,
}

type Loaded = (Instance, Arc<Queue>);

/// A model as one worker has it.
#[derive(Clone, PartialEq)]
struct Instance {
    model: Model,
    stamp: Option<Stamp>,
    device: Device,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A small context of its own, so that a query never queues behind many texts.
    Queries,
    /// A reranker or an answer model, which reads a query together with each of a few texts.
    Pairs,
    Bulk,
    /// At a lowered priority.
    Indexing,
    /// A small context for checking what servers give. They wait for it, so it goes before indexing.
    Checking,
}

impl Inference {
    pub fn new(launcher: Launcher, folder: Folder, device: Option<Device>, reporter: Reporter) -> Self {
        Self { launcher, folder, device, reporter, loaded: Arc::default(), resting: Arc::default() }
    }

    /// The host's own device, or else this one.
    pub fn device(&self, named: Device) -> Device {
        self.device.unwrap_or(named)
    }

    /// Whether the host's own device, which overrides the library's, is the GPU.
    pub fn insists_on_gpu(&self) -> bool {
        self.device == Some(Device::Gpu)
    }

    pub fn on_cpu(&self) -> Self {
        Self { device: Some(Device::Cpu), ..self.clone() }
    }

    /// While it rests, no worker stays for the next query. Those that are there end once their callers have answers.
    pub fn set_resting(&self, resting: bool) {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if self.resting.swap(resting, Ordering::Relaxed) != resting {
            loaded.retain(|(known, _)| !known.role.is_interactive());
        }
    }

    /// Its worker serves all callers that want this model so, and stays for the next ones.
    pub fn embedder(&self, model: Model, device: Device, priority: Priority) -> Embedder {
        Embedder { handle: self.shared(self.instance(&model, device, priority), priority), model }
    }

    /// Its worker serves it alone, and ends when it is dropped.
    pub fn own_embedder(&self, model: Model, device: Device, priority: Priority) -> Embedder {
        Embedder { handle: self.own(&self.instance(&model, device, priority), priority), model }
    }

    /// On this very device. Searches and other callers share one worker, whatever their priority.
    pub(crate) fn reranker(&self, model: Model, device: Device, priority: Priority) -> Reranker {
        Reranker(self.for_pairs(&model, device, priority))
    }

    /// As `reranker`.
    pub(crate) fn answer_model(&self, model: Model, device: Device, priority: Priority) -> AnswerModel {
        AnswerModel(self.for_pairs(&model, device, priority))
    }

    fn for_pairs(&self, model: &Model, device: Device, priority: Priority) -> Handle {
        self.shared(Instance { device, ..self.instance(model, device, Priority::Query) }, priority)
    }

    pub fn own_reranker(&self, model: Model, device: Device) -> Reranker {
        Reranker(self.own(&self.instance(&model, device, Priority::Bulk), Priority::Bulk))
    }

    /// Its worker ends when it is dropped. As for queries, a small model stays on the CPU.
    pub fn checking_queue(&self, model: &Model, device: Device) -> Arc<Queue> {
        self.start(&Instance { role: Role::Checking, ..self.instance(model, device, Priority::Query) })
    }

    fn instance(&self, model: &Model, device: Device, priority: Priority) -> Instance {
        let stamp = std::fs::metadata(&model.path).ok().map(|file| Stamp::from(&file));
        let role = match priority {
            Priority::Query if model.task() != ModelTask::Embedding => Role::Pairs,
            Priority::Query | Priority::Snippet => Role::Queries,
            Priority::Bulk => Role::Bulk,
            Priority::Indexing => Role::Indexing,
        };
        let small = stamp.is_some_and(|stamp| stamp.size as u64 <= SMALL_MODEL_BYTES);
        // The library's setting is about indexing. Only the host's own `gpu` moves a small model's queries there.
        let stays_on_cpu = role == Role::Queries && small && !self.insists_on_gpu();
        let device = if stays_on_cpu { Device::Cpu } else { self.device(device) };
        Instance { model: model.clone(), stamp, device, role }
    }

    fn shared(&self, wanted: Instance, priority: Priority) -> Handle {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        // An interactive worker never ends by itself, so it makes way for its successor.
        let is_replaced = |known: &Instance| match (known.role, wanted.role) {
            (Role::Queries, Role::Queries) => *known != wanted,
            // Searches in two languages take turns with their rerankers, and with the answer model.
            (Role::Pairs, Role::Pairs) => known.model.path == wanted.model.path && *known != wanted,
            _ => false,
        };
        loaded.retain(|(known, queue)| queue.is_running() && !is_replaced(known));
        let queue = match loaded.iter().find(|(known, _)| *known == wanted) {
            Some((_, queue)) => queue.clone(),
            None => {
                let queue = self.start(&wanted);
                loaded.push((wanted, queue.clone()));
                queue
            }
        };
        Handle { queue, priority, shared: true }
    }

    fn own(&self, instance: &Instance, priority: Priority) -> Handle {
        Handle { queue: self.start(instance), priority, shared: false }
    }

    fn start(&self, instance: &Instance) -> Arc<Queue> {
        let (workload, priority) = match instance.role {
            Role::Queries => (Workload::Queries, worker::Priority::Waited),
            Role::Pairs => (Workload::Reranking, worker::Priority::Waited),
            Role::Bulk => (Workload::Bulk, worker::Priority::Waited),
            Role::Indexing => (Workload::Bulk, worker::Priority::Embedding),
            Role::Checking => (Workload::Queries, worker::Priority::Reading),
        };
        let model = instance.model.clone();
        let process = ModelProcess::new(&self.launcher, &self.folder, model, (instance.device, workload), priority);
        let resident = instance.role.is_interactive() && !self.resting.load(Ordering::Relaxed);
        let spot_check = (workload == Workload::Bulk).then(|| SpotCheck::new(instance.role == Role::Indexing));
        Arc::new(Queue::new(LocalWorker::new(process, resident, spot_check)))
    }
}

impl Role {
    fn is_interactive(self) -> bool {
        matches!(self, Self::Queries | Self::Pairs)
    }
}
