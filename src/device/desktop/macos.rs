//! macOS, where miniquad's clipboard does nothing.

use super::Desktop;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct MacOs;

fn copy_with_pbcopy(text: &str) -> std::io::Result<()> {
    let mut pbcopy = Command::new("/usr/bin/pbcopy").stdin(Stdio::piped()).spawn()?;
    // The pipe closes at the end of this statement, which tells pbcopy that the text is whole.
    let written = pbcopy.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(text.as_bytes()));
    pbcopy.wait()?;
    written
}

impl Desktop for MacOs {
    fn copy(&self, text: &str) {
        // The text is in the terminal too, so a failure loses nothing.
        _ = copy_with_pbcopy(text);
    }
}
