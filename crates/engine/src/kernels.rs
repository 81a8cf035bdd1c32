//! Chooses the kernels in `native/` that suit this CPU, and puts them in front of llama.cpp's.

use std::env;
use std::sync::LazyLock;

/// `kindred::Kernels`, which only C++ looks into.
#[repr(C)]
struct Table([u8; 0]);

unsafe extern "C" {
    fn kindred_install(kernels: &'static Table) -> bool;
    safe fn kindred_keep_block_scales(keep: bool);
}

#[derive(Clone, Copy)]
struct Kernels {
    name: &'static str,
    table: &'static Table,
}

/// The kernels that were built and that this CPU can run, fastest first.
fn available() -> Vec<Kernels> {
    let mut found = Vec::new();
    macro_rules! offer {
        ($set:literal, $name:literal, $table:ident, $runs:expr) => {
            #[cfg(kernels = $set)]
            {
                unsafe extern "C" {
                    safe static $table: Table;
                }
                found.extend($runs.then_some(Kernels { name: $name, table: &$table }));
            }
        };
    }
    offer!("AMX", "amx", KINDRED_AMX_KERNELS, x86::has_amx());
    offer!("AVX512_VNNI", "avx512-vnni", KINDRED_AVX512_VNNI_KERNELS, x86::has_avx512_vnni());
    offer!("AVX_VNNI", "avx-vnni", KINDRED_AVX_VNNI_KERNELS, x86::has_avx2() && is_x86_feature_detected!("avxvnni"));
    offer!("AVX2", "avx2", KINDRED_AVX2_KERNELS, x86::has_avx2());
    offer!("NEON_I8MM", "neon-i8mm", KINDRED_NEON_I8MM_KERNELS, std::arch::is_aarch64_feature_detected!("i8mm"));
    offer!(
        "NEON_DOTPROD",
        "neon-dotprod",
        KINDRED_NEON_DOTPROD_KERNELS,
        std::arch::is_aarch64_feature_detected!("dotprod")
    );
    found
}

static CHOSEN: LazyLock<Option<Kernels>> = LazyLock::new(|| {
    if env::var_os("KINDRED_STOCK_KERNELS").is_some() {
        return None;
    }
    let (available, wanted) = (available(), env::var("KINDRED_KERNELS").ok());
    let named = available.iter().find(|kernels| Some(kernels.name) == wanted.as_deref());
    if let (None, Some(wanted)) = (named, &wanted) {
        tracing::warn!("KINDRED_KERNELS is ignored: there are no `{wanted}` kernels for this CPU");
    }
    named.or(available.first()).copied()
});

/// The instruction set of the kernels in use. `None` if llama.cpp's own are.
pub(crate) fn name() -> Option<&'static str> {
    CHOSEN.map(|kernels| kernels.name)
}

/// # Safety
///
/// Call it once, after ggml's backends are loaded and before anything else uses them.
pub(crate) unsafe fn install() {
    // SAFETY: the CPU can run these kernels, and the caller sees to the rest.
    let installed = CHOSEN.is_some_and(|kernels| unsafe { kindred_install(kernels.table) });
    tracing::debug!("Kindred's kernels: {:?}", name().filter(|_| installed));
}

/// Whether the contexts that this thread makes next compute with the model's own scales, or sooner with coarser ones.
/// All contexts of a model must agree, since they share its packed weights.
pub(crate) fn keep_block_scales(keep: bool) {
    kindred_keep_block_scales(keep);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    pub fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c")
    }

    #[cfg(kernels = "AVX512_VNNI")]
    pub fn has_avx512_vnni() -> bool {
        is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
    }

    /// Linux lends the matrix unit only to a process that asks.
    #[cfg(kernels = "AMX")]
    pub fn has_amx() -> bool {
        const AMX_BF16: u32 = 1 << 22;
        const ARCH_REQ_XCOMP_PERM: libc::c_long = 0x1023;
        const XFEATURE_XTILEDATA: libc::c_long = 18;
        has_avx512_vnni()
            && is_x86_feature_detected!("avx512bf16")
            && std::arch::x86_64::__cpuid_count(7, 0).edx & AMX_BF16 != 0
            // SAFETY: this request takes no pointers.
            && unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) } == 0
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const KERNELS: &[&str] = if cfg!(target_arch = "x86_64") {
        &["amx", "avx512-vnni", "avx-vnni", "avx2"]
    } else {
        &["neon-i8mm", "neon-dotprod"]
    };

    unsafe extern "C" {
        fn kindred_check_kernels(kernels: &Table) -> std::ffi::c_int;
    }

    #[test]
    fn each_kernel_matches_the_scalar_reference() {
        assert!(!available().is_empty(), "no kernels were built for this CPU");
        for name in KERNELS.iter().filter(|name| !available().iter().any(|kernels| kernels.name == **name)) {
            // The harness hides what `eprintln!` writes in a test that passes.
            writeln!(std::io::stderr(), "SKIPPED the {name} kernels: this CPU or build lacks them").ok();
        }
        for Kernels { name, table } in available() {
            // SAFETY: the CPU can run these kernels.
            assert_eq!(unsafe { kindred_check_kernels(table) }, 0, "seeds at which the {name} kernels are wrong");
        }
    }
}
