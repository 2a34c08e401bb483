//! Files and child processes that leave nothing behind, whether the work fails or a signal ends it.
//!
//! ```
//! use genx_system::{Staged, Temporary};
//!
//! let folder = Temporary::folder_with("out.txt", b"old")?;
//! let (path, mut staged) = (folder.path().join("out.txt"), Staged::default());
//! staged.add(&path, b"new")?;
//! assert_eq!(std::fs::read(&path)?, b"old");
//! staged.commit()?;
//! assert_eq!(std::fs::read(&path)?, b"new");
//! drop(folder);
//! assert!(!path.exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod child;
mod output;
mod temporary;

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

pub use child::{run, run_within};
pub use output::Staged;
pub use temporary::Temporary;

/// What this process has yet to clean up. Whoever makes or removes any of it holds the lock meanwhile.
struct Leftovers {
    children: Vec<child::Unreaped>,
    paths: Vec<PathBuf>,
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { children: vec![], paths: vec![] });
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to end by a signal: kills the children and removes the temporary files. From then on, any
/// thread that uses this crate waits for ever.
pub fn abandon() {
    let leftovers = leftovers();
    leftovers.children.iter().for_each(|child| child.kill_and_reap());
    leftovers.paths.iter().for_each(|path| temporary::remove(path));
    std::mem::forget(leftovers);
}
