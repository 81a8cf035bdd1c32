//! Keeps a program that runs for long from holding on to the memory of its broadest search.

/// Has large blocks go back to the system when they are freed. Left to itself, glibc learns to keep blocks of up to
/// 32 MiB for each thread, which in a million passages adds up to 250 MiB. Other allocators need no telling.
pub fn release_large_blocks_when_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const LARGE_BYTES: libc::c_int = 1 << 20;
        // SAFETY: it only sets a parameter of the allocator.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BYTES) };
    }
}
