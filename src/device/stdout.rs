//! Standard output, where the commands' results go.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static WAS_CLOSED_AT_LAUNCH: AtomicBool = AtomicBool::new(false);

/// Before `main`, Rust's runtime opens `/dev/null` in place of a closed standard output, and every write then seems to
/// succeed. Only code that runs earlier still can tell.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod before_main {
    // SAFETY: the loader calls each entry of this section as a C function, and this one needs nothing of the runtime.
    #[used]
    #[unsafe(link_section = ".init_array")]
    static CONSTRUCTOR: extern "C" fn() = inspect_stdout;

    extern "C" fn inspect_stdout() {
        // SAFETY: `F_GETFL` only reads a descriptor's flags, and gives -1 if the descriptor is not open.
        let flags = unsafe { libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFL) };
        let is_closed = flags == -1 || flags & libc::O_ACCMODE == libc::O_RDONLY;
        super::WAS_CLOSED_AT_LAUNCH.store(is_closed, super::Relaxed);
    }
}

/// Fails if the line is lost. A reader that has closed its pipe, as `head` does, has had all that it wanted, so that
/// is no failure.
pub fn print_line(text: impl Display) -> io::Result<()> {
    if WAS_CLOSED_AT_LAUNCH.load(Relaxed) {
        return Err(io::Error::other("it is closed"));
    }
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
