//! Keeps glibc's allocator from holding on to memory that is free. Other allocators need no telling.

/// Has large blocks go back to the system when they are freed. Left to itself, glibc learns to keep blocks of up to
/// 32 MiB for each thread, which in a million passages adds up to 250 MiB.
pub fn release_large_blocks_when_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const LARGE_BYTES: libc::c_int = 1 << 20;
        // SAFETY: it only sets a parameter of the allocator.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BYTES) };
    }
}

/// Has threads share one heap for each core. Indexing moves from thread to thread, and would leave a freed page cache in
/// the heap of each. Searches are 5% slower with it, so it is for commands that only index.
pub fn share_heaps_between_threads() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // SAFETY: it only sets a parameter of the allocator.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores as libc::c_int) };
    }
}
