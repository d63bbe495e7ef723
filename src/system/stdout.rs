//! Standard output, where the commands' results go.

use std::fmt::Display;
use std::io::{self, Write};

/// Fails if the line is lost. A reader that has closed its pipe, as `head` does, has had all that it wanted, so that
/// is no failure.
pub fn print_line(text: impl Display) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
