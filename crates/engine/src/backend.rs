//! Starts llama.cpp once for the process, and finds its devices.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use kindred_types::engine::{Build, Error, Gpu};
use llama_cpp_2::LlamaBackendDeviceType as Kind;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_sys_2::ggml_log_level;

use crate::{faults, kernels};

/// Drivers that draw on the CPU. They are far slower than llama.cpp's own CPU code.
const SOFTWARE_DEVICES: [&str; 4] = ["llvmpipe", "lavapipe", "swiftshader", "basic render"];

const IS_APPLE_SILICON: bool = cfg!(all(target_os = "macos", target_arch = "aarch64"));

/// The index of a GPU that the CPU stands in for.
pub(crate) const SIMULATED: usize = usize::MAX;

/// Without flash attention, a batch keeps a score for each head and pair of tokens. CUDA lacks it for small heads.
pub(crate) fn has_flash_attention(gpu: &Gpu, head_size: i64) -> bool {
    use llama_cpp_sys_2 as ggml;
    const TOKENS: i64 = 256;
    if gpu.index == SIMULATED {
        return true;
    }
    // SAFETY: the context has room for the four tensors, which hold no data, and the index is of ggml's own list.
    unsafe {
        let mem_size = 8 * ggml::ggml_tensor_overhead();
        let context = ggml::ggml_init(ggml::ggml_init_params { mem_size, mem_buffer: null_mut(), no_alloc: true });
        let queries = ggml::ggml_new_tensor_2d(context, ggml::GGML_TYPE_F32, head_size, TOKENS);
        let keys = ggml::ggml_new_tensor_2d(context, ggml::GGML_TYPE_F16, head_size, TOKENS);
        let mask = ggml::ggml_new_tensor_2d(context, ggml::GGML_TYPE_F16, TOKENS, TOKENS);
        let attention = ggml::ggml_flash_attn_ext(context, queries, keys, keys, mask, 1.0, 0.0, 0.0);
        let supported = ggml::ggml_backend_dev_supports_op(ggml::ggml_backend_dev_get(gpu.index), attention);
        ggml::ggml_free(context);
        supported
    }
}

pub(crate) fn backend() -> Result<&'static LlamaBackend, Error> {
    static BACKEND: LazyLock<Result<LlamaBackend, Error>> = LazyLock::new(|| {
        // SAFETY: `log` has the signature that llama.cpp expects, and uses no user data.
        unsafe { llama_cpp_sys_2::llama_log_set(Some(log), null_mut()) };
        load_backends()?;
        // SAFETY: this runs once, and all use of llama.cpp waits for it.
        unsafe { kernels::install() };
        LlamaBackend::init().map_err(|error| Error::NoDevice(error.to_string()))
    });
    BACKEND.as_ref().map_err(Error::clone)
}

/// The GPUs that this build can use, best first.
pub fn gpus() -> Result<Vec<Gpu>, Error> {
    backend()?;
    let devices = llama_cpp_2::list_llama_ggml_backend_devices().into_iter();
    let gpus =
        devices.filter(|device| matches!(device.device_type, Kind::Gpu | Kind::IntegratedGpu)).map(|device| Gpu {
            software: SOFTWARE_DEVICES.iter().any(|name| device.description.to_lowercase().contains(name)),
            name: device.description,
            free_bytes: device.memory_free as u64,
            integrated: device.device_type == Kind::IntegratedGpu || IS_APPLE_SILICON,
            index: device.index,
        });
    let mut gpus: Vec<Gpu> = gpus.collect();
    if gpus.is_empty() && faults::are_set() {
        let name = "Simulated GPU".to_owned();
        let integrated = faults::is_integrated();
        gpus.push(Gpu { name, free_bytes: 4 << 30, software: false, integrated, index: SIMULATED });
    }
    Ok(best_first(gpus))
}

fn best_first(mut gpus: Vec<Gpu>) -> Vec<Gpu> {
    gpus.sort_by_key(|gpu| (gpu.software, gpu.integrated, std::cmp::Reverse(gpu.free_bytes)));
    gpus
}

pub fn build() -> Build {
    // llama-cpp-2 always builds Metal for Apple silicon.
    let metal = cfg!(feature = "metal") || IS_APPLE_SILICON;
    let backends = [("Vulkan", cfg!(feature = "vulkan")), ("CUDA", cfg!(feature = "cuda")), ("Metal", metal)];
    let gpu_backends = backends.iter().filter(|(_, built)| *built).map(|(name, _)| (*name).to_owned()).collect();
    let kernels = kernels::name().map(str::to_owned);
    Build { gpu_backends, cpu_variants: cfg!(feature = "dynamic"), edited: EDITED, kernels }
}

/// Whether this build has the edits of `native/edits.cmake`. `cargo install --git` does not read the setting that
/// applies them.
pub(crate) const EDITED: bool = cfg!(edited);

/// Whether a GPU computes padded batches of this architecture text by text. If the edits have lapsed, this does not
/// link.
#[cfg(edited)]
pub(crate) fn takes_padding(architecture: &str) -> bool {
    unsafe extern "C" {
        fn kindred_takes_padding(architecture: *const c_char) -> bool;
    }
    // SAFETY: the string ends in NUL and lives through the call.
    std::ffi::CString::new(architecture).is_ok_and(|name| unsafe { kindred_takes_padding(name.as_ptr()) })
}

#[cfg(not(edited))]
pub(crate) fn takes_padding(_architecture: &str) -> bool {
    false
}

#[cfg(feature = "dynamic")]
fn load_backends() -> Result<(), Error> {
    // Left to itself, llama.cpp would look for libraries in the working directory.
    let program = std::env::current_exe().map_err(|error| Error::NoDevice(error.to_string()))?;
    // Windows keeps a program's libraries beside it.
    let staged = program.with_file_name(if cfg!(windows) { "." } else { "../lib/kindred" });
    let mut folders = [staged.to_str(), llama_cpp_sys_2::BACKENDS_DIR].into_iter().flatten().map(std::path::Path::new);
    let folder = folders.find(|folder| folder.is_dir());
    let missing = || {
        Error::NoDevice(format!("llama.cpp's backends are missing from {}. Install Kindred again", staged.display()))
    };
    llama_cpp_2::llama_backend::load_backends_from_path(folder.ok_or_else(missing)?);
    Ok(())
}

#[cfg(not(feature = "dynamic"))]
fn load_backends() -> Result<(), Error> {
    #[cfg(target_arch = "x86_64")]
    if !std::arch::is_x86_feature_detected!("avx2") {
        return Err(Error::NoDevice(
            "this build needs a CPU with AVX2. Use the full build, which `scripts/run` makes".into(),
        ));
    }
    Ok(())
}

/// Passes llama.cpp's log on to `tracing`.
unsafe extern "C" fn log(_: ggml_log_level, text: *const c_char, _: *mut c_void) {
    // SAFETY: llama.cpp passes a string that ends in NUL and lives through the call.
    let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
    if !matches!(text.trim(), "" | ".") {
        tracing::debug!(target: "llama.cpp", "{}", text.trim_end());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_discrete_gpu_beats_shared_memory_and_software() {
        let gpu = |index, free_bytes, integrated, software| Gpu {
            name: String::new(),
            free_bytes,
            software,
            integrated,
            index,
        };
        let found =
            vec![gpu(0, 64, false, true), gpu(1, 32, true, false), gpu(2, 4, false, false), gpu(3, 8, false, false)];
        assert_eq!(best_first(found).iter().map(|gpu| gpu.index).collect::<Vec<_>>(), [3, 2, 1, 0]);
    }
}
