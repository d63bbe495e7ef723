//! Runs programs for Windows.

use crate::common::{Dir, Ran, repo};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

/// Rust's library asks for a DLL that Wine 8 lacks, and for this one function of it.
const RANDOM_BYTES: &str = "#include <windows.h>
BOOLEAN WINAPI SystemFunction036(void *bytes, ULONG count);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return SystemFunction036(bytes, count); }";

fn in_prefix(prefix: &Path) -> Command {
    let mut command = Command::new("wine");
    command.env("WINEPREFIX", prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
    // Wine would offer to download Mono and Gecko, and would write into the user's menus.
    command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").env_remove("DISPLAY");
    command
}

/// Making one takes a while, so it is kept between runs.
pub fn prefix(name: &str) -> PathBuf {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        let mut boot = in_prefix(&prefix);
        let booted = boot.arg("wineboot").stdout(Stdio::null()).stderr(Stdio::null()).status();
        assert!(booted.expect("these tests need Wine").success());
        Command::new("wineserver").arg("--wait").env("WINEPREFIX", &prefix).status().unwrap();
    }
    if !library.exists() {
        let dir = Dir::with(&[("random.c", RANDOM_BYTES)]);
        let mut compile = Command::new("x86_64-w64-mingw32-gcc");
        Ran::of(compile.arg("-shared").arg(dir.path("random.c")).arg("-ladvapi32").arg("-o").arg(&library)).succeeded();
    }
    prefix
}

/// Runs in the folder, with its data there. Arguments are split at spaces, and `MOONBOX` stands for `moonbox.exe`.
pub fn wine_in(prefix: &Path, dir: &Dir, arguments: &str) -> Command {
    let moonbox = repo("target/players/windows/moonbox.exe");
    let mut command = in_prefix(prefix);
    command.args(arguments.split(' ').map(|word| if word == "MOONBOX" { &moonbox } else { word }));
    command.current_dir(dir.path("")).env("MOONBOX_DATA_DIR", ".data").env("MOONBOX_TIME_LIMIT_MS", "600000");
    command
}

/// With no display.
pub fn wine(dir: &Dir, arguments: &str) -> Command {
    static PREFIX: OnceLock<PathBuf> = OnceLock::new();
    wine_in(PREFIX.get_or_init(|| prefix("wine")), dir, arguments)
}

/// Wine's helpers inherit a pipe and keep it open for seconds, so the output goes through files.
pub fn output_of(command: &mut Command, dir: &Dir) -> Ran {
    let file = |name| std::fs::File::create(dir.path(name)).unwrap();
    let status = command.stdout(file("out.txt")).stderr(file("err.txt")).status().unwrap();
    Ran { status: status.code(), out: dir.read("out.txt"), err: dir.read("err.txt") }
}
