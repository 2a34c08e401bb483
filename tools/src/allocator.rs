//! The allocator of each program. It is no part of the library, which the tests also link: in a child that was forked
//! while another thread allocated, mimalloc can spin for ever.

/// MLIR's ops come from it too. It keeps objects of one size together, so a walk over a large kernel misses fewer caches.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
