//! Builds Lua, tells cargo of the embedded files, which `include_dir!` cannot, and stamps the build with a hash of its
//! source and with the folders that an export must not name. It also takes the layouts of pads on Linux out of SDL's source.

mod lua;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const STACK_BYTES: usize = 8 << 20;
const SOURCE_KINDS: [&str; 5] = ["rs", "lua", "c", "h", "patch"];

/// FNV-1a, since builds by different compilers must agree, and the standard library's hashers need not.
fn mix(hash: &mut u64, bytes: &[u8]) {
    // A checkout on Windows may have other line ends.
    for &byte in bytes.iter().filter(|&&byte| byte != b'\r') {
        *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
}

fn mix_folder(hash: &mut u64, folder: &Path) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() {
            mix_folder(hash, &path)?;
        } else if path.is_file() && path.extension().is_some_and(|kind| SOURCE_KINDS.iter().any(|known| kind == *known))
        {
            mix(hash, &fs::read(path)?);
        }
    }
    Ok(())
}

/// Those of the libraries' source, of the compiler, of this crate and of what is built.
fn build_folders() -> io::Result<Vec<String>> {
    let folder_in = |name| std::env::var_os(name).map(PathBuf::from);
    let cargo_home = folder_in("CARGO_HOME").or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let compiler = folder_in("RUSTC").unwrap_or_else(|| "rustc".into());
    let sysroot = Command::new(compiler).args(["--print", "sysroot"]).output()?.stdout;
    let sysroot = PathBuf::from(String::from_utf8_lossy(&sysroot).trim());
    let output = folder_in("OUT_DIR").and_then(|out| Some(out.ancestors().nth(3)?.to_owned()));
    let folders = [cargo_home, Some(sysroot), folder_in("CARGO_MANIFEST_DIR"), output];
    Ok(folders.into_iter().flatten().map(|folder| folder.display().to_string()).collect())
}

/// One line for each pad, in SDL's own format.
fn pad_mappings() -> io::Result<String> {
    let list = fs::read_to_string(Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h"))?;
    let from_linux = list.lines().skip_while(|line| !line.contains("SDL_JOYSTICK_LINUX"));
    let for_linux = from_linux.take_while(|line| !line.starts_with("#endif"));
    let mappings: Vec<&str> = for_linux.filter_map(|line| line.split('"').nth(1)).collect();
    Ok(mappings.join("\n"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for folder in ["src", "scripts", "assets", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // Scripts may nest as deeply on Windows as elsewhere, where the main thread has a larger stack.
    match std::env::var("TARGET").unwrap_or_default().split_once("-windows-") {
        Some((_, "msvc")) => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        Some(_) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
        None => {}
    }
    let mut hash = 0xcbf2_9ce4_8422_2325;
    mix_folder(&mut hash, Path::new("src"))?;
    mix_folder(&mut hash, Path::new("lua"))?;
    println!("cargo::rustc-env=MOONBOX_SOURCE_HASH={hash:016x}");
    println!("cargo::rustc-env=MOONBOX_BUILD_FOLDERS={}", build_folders()?.join("|"));
    let output = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("Cargo has named no folder for the output")?);
    fs::write(output.join("pad_mappings.txt"), pad_mappings()?)?;
    println!("cargo::rustc-env=MOONBOX_TARGET={}", std::env::var("TARGET")?);
    lua::build(&output)
}
