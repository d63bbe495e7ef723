//! What the processor offers: a second thread, and vector instructions. No result depends on either, and
//! `MOONBOX_THREADS` and `MOONBOX_NO_VECTORS` let a test show that.

use std::sync::LazyLock;

/// Starting a thread costs about a tenth of this.
const WORTH_SHARING_NANOSECONDS: usize = 400_000;

/// How many threads the user has allowed the simulation, if they have said.
fn allowed_threads() -> Option<usize> {
    static ALLOWED: LazyLock<Option<usize>> = LazyLock::new(|| std::env::var("MOONBOX_THREADS").ok()?.parse().ok());
    *ALLOWED
}

/// Whether the simulation may start a thread at all.
pub fn may_start_threads() -> bool {
    !crate::system::IS_BROWSER && allowed_threads().is_none_or(|threads| threads > 1)
}

/// Whether a job of about this many nanoseconds is worth sharing with a second thread.
pub fn is_worth_sharing(nanoseconds: usize) -> bool {
    static HAS_TWO: LazyLock<bool> = LazyLock::new(|| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        allowed_threads().unwrap_or(cores) > 1
    });
    nanoseconds > WORTH_SHARING_NANOSECONDS && may_start_threads() && *HAS_TWO
}

/// Does `work` on both halves of a job, side by side if that [`is_worth_sharing`].
pub fn both<T: Send>(nanoseconds: usize, [first, second]: [T; 2], work: impl Fn(T) + Sync) {
    if !is_worth_sharing(nanoseconds) {
        work(first);
        work(second);
        return;
    }
    std::thread::scope(|scope| {
        scope.spawn(|| work(second));
        work(first);
    });
}

/// Whether code may use the vector instructions that only some processors of its family have.
#[inline]
pub fn may_use_vectors() -> bool {
    static MAY: LazyLock<bool> = LazyLock::new(|| std::env::var_os("MOONBOX_NO_VECTORS").is_none());
    crate::system::IS_BROWSER || *MAY
}

/// Defines a function that is compiled once for any processor and once for each of `targets`. A call takes the
/// best version that the processor can run. The web player is built to be small, but not these functions of it.
macro_rules! vectorised {
    (
        targets($($target:literal),+);
        $(#[$attribute:meta])*
        fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    ) => {
        $(#[$attribute])*
        #[cfg(target_arch = "wasm32")]
        #[optimize(speed)]
        #[inline(never)]
        fn $name($($argument: $type),*) $(-> $result)? $body

        $(#[$attribute])*
        #[cfg(not(target_arch = "wasm32"))]
        fn $name($($argument: $type),*) $(-> $result)? {
            fn plain($($argument: $type),*) $(-> $result)? $body

            #[multiversion::multiversion(targets($($target),+))]
            fn best($($argument: $type),*) $(-> $result)? $body

            if $crate::cpu::may_use_vectors() { best($($argument),*) } else { plain($($argument),*) }
        }
    };
}
pub(crate) use vectorised;
