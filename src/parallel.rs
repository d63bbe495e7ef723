//! A second thread, for the few loops that are long enough to pay for starting one. Each gives the same
//! result on one thread as on two.

use std::sync::LazyLock;

/// Whether a job of about this many nanoseconds is worth sharing.
pub fn pays(nanoseconds: usize) -> bool {
    static HAS_CORES: LazyLock<bool> =
        LazyLock::new(|| std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));
    nanoseconds > 400_000 && *HAS_CORES
}

/// Does `work` on both halves, side by side if that [`pays`].
pub fn both<T: Send>(nanoseconds: usize, [first, second]: [T; 2], work: impl Fn(T) + Sync) {
    if !pays(nanoseconds) {
        return [first, second].into_iter().for_each(work);
    }
    std::thread::scope(|scope| {
        scope.spawn(|| work(second));
        work(first);
    });
}
