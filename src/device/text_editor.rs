//! Opens a line of a file in the designer's own editor.
//!
//! The system's choice for a `.lua` file is not asked, since that may be to run it.

use std::path::Path;
use std::process::{Command, Stdio};

const VARIABLES: [&str; 3] = ["MOONBOX_EDITOR", "VISUAL", "EDITOR"];
/// Tried in turn if no variable names one.
const USUAL: &[&str] = if cfg!(windows) {
    &["code.cmd", "codium.cmd", "zed", "subl", "notepad"]
} else {
    &["code", "codium", "zed", "subl", "kate", "gnome-text-editor", "gedit"]
};

/// How a program is told the file and the line.
fn arguments_of(program: &str) -> &'static [&'static str] {
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.as_str() {
        "code" | "code-insiders" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
        "zed" | "zeditor" | "subl" | "hx" => &["{file}:{line}"],
        "idea" | "clion" | "rustrover" | "kate" => &["--line", "{line}", "{file}"],
        "notepad++" => &["-n{line}", "{file}"],
        "notepad" => &["{file}"],
        _ => &["+{line}", "{file}"],
    }
}

/// The program and its arguments. The file's name is never split or read by a shell.
fn command_line(setting: &str, file: &str, line: u32) -> Vec<String> {
    // A path with spaces, or with the backslashes of Windows, needs no quotes if it stands alone.
    let words = if Path::new(setting).is_file() { None } else { shlex::split(setting) };
    let mut words = words.unwrap_or_else(|| vec![setting.to_owned()]);
    if let Some(program) = words.first().filter(|_| !setting.contains("{file}")) {
        words.extend(arguments_of(program).iter().map(|&word| word.to_owned()));
    }
    words.iter().map(|word| word.replace("{line}", &line.to_string()).replace("{file}", file)).collect()
}

fn start(setting: &str, file: &str, line: u32) -> std::io::Result<()> {
    let words = command_line(setting, file, line);
    let (program, arguments) = words.split_first().ok_or(std::io::ErrorKind::NotFound)?;
    let mut child = Command::new(program).args(arguments).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Fails with what to tell the designer.
pub fn open_in_editor(file: &Path, line: u32) -> Result<(), String> {
    // No absolute path can be taken for an option.
    let file = std::path::absolute(file).map_err(|error| error.to_string())?.display().to_string();
    let set = |name| Some((name, std::env::var(name).ok().filter(|setting| !setting.trim().is_empty())?));
    match VARIABLES.into_iter().find_map(set) {
        Some((name, setting)) => start(setting.trim(), &file, line)
            .map_err(|error| format!("cannot start `{setting}`, which {name} names: {error}")),
        None if USUAL.iter().any(|program| start(program, &file, line).is_ok()) => Ok(()),
        None => Err("no editor was found; name yours in MOONBOX_EDITOR".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::command_line;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way_and_the_name_stays_one_word() {
        let file = "/a b/$(x) {line}.lua";
        assert_eq!(command_line("code -r", file, 7), ["code", "-r", "--goto", "/a b/$(x) {line}.lua:7"]);
        assert_eq!(command_line("/bin/nvim", file, 7), ["/bin/nvim", "+7", file]);
        assert_eq!(command_line("'my ed' -l {line} {file}", file, 7), ["my ed", "-l", "7", file]);
    }
}
