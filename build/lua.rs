//! Builds Lua: the source in the crate `lua-src`, with `lua/moonbox.patch` and our own C files beside it.

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Cargo.toml asks for the same version, so that Cargo has downloaded it.
const MANIFEST: &str = r#"
[package]
name = "lua-copy"
edition = "2024"
[lib]
path = "unused.rs"
[dependencies]
lua-src = "=551.1.1"
[workspace]
"#;
const SOURCE_FOLDER: &str = "lua-src/lua-5.4.9";

/// The libraries that reach outside are not even compiled.
const LEFT_OUT: [&str; 5] = ["ldblib.c", "linit.c", "liolib.c", "loadlib.c", "loslib.c"];

/// `lua-src` does not tell where its files are, so Cargo is asked for a copy.
fn copy_source(work: &Path) -> Outcome<PathBuf> {
    let manifest = work.join("Cargo.toml");
    fs::write(&manifest, MANIFEST)?;
    let copies = work.join("crates");
    let mut vendor = Command::new(env::var("CARGO")?);
    vendor.args(["vendor", "--offline", "--respect-source-config", "--manifest-path"]).arg(manifest).arg(&copies);
    let output = vendor.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(copies.join(SOURCE_FOLDER))
}

fn apply_patch(source: &Path) -> Outcome {
    // A checkout on Windows may have other line ends.
    let text = fs::read_to_string("lua/moonbox.patch")?.replace("\r\n", "\n");
    for file in PatchSet::parse(&text, ParseOptions::unidiff()) {
        let file = file?;
        let (FileOperation::Modify { modified, .. }, Some(patch)) =
            (file.operation().strip_prefix(1), file.patch().as_text())
        else {
            return Err("the patch may only change files".into());
        };
        let path = source.join(&*modified);
        fs::write(&path, diffy::apply(&fs::read_to_string(&path)?, patch)?)?;
    }
    Ok(())
}

/// Sorted, so that every machine builds the same library.
fn files_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn compiler(is_web: bool) -> cc::Build {
    let mut build = cc::Build::new();
    build.cargo_metadata(false).warnings(false).include("lua").define("LUA_COMPAT_5_3", None);
    build.opt_level_str(if is_web { "s" } else { "2" });
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() {
        build.define("LUA_USE_APICHECK", None);
    }
    if is_web || env::var_os("CARGO_CFG_UNIX").is_some() {
        build.define("LUA_USE_POSIX", None);
    }
    if is_web {
        // No signal sets a hook, and errors are raised as WebAssembly's exceptions.
        build.define("l_signalT", "int");
        for option in ["-wasm-enable-eh", "-wasm-use-legacy-eh=false", "-wasm-enable-sjlj"] {
            build.flag("-mllvm").flag(option);
        }
    }
    build
}

pub fn build(output: &Path) -> Outcome {
    let is_web = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    println!("cargo::rerun-if-changed=lua");
    println!("cargo::rustc-link-search=native={}", output.display());
    println!("cargo::rustc-link-lib=static=lua");
    if is_web {
        println!("cargo::rustc-link-lib=static:-bundle=setjmp");
    }

    // This runs after every edit in `src`, and compiling takes a while.
    let mut build = compiler(is_web);
    let own_files = files_in(Path::new("lua"))?;
    let mut inputs = format!("{MANIFEST} {:?}", build.try_get_compiler()?.to_command()).into_bytes();
    for file in &own_files {
        inputs.extend(fs::read(file)?);
    }
    let stamp = output.join("lua-inputs");
    if fs::read(&stamp).is_ok_and(|earlier| earlier == inputs) {
        return Ok(());
    }

    let work = output.join("lua");
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }
    fs::create_dir(&work)?;
    let source = copy_source(&work)?;
    apply_patch(&source)?;
    let is_wanted = |file: &PathBuf| {
        file.extension().is_some_and(|kind| kind == "c") && !LEFT_OUT.iter().any(|name| file.ends_with(name))
    };
    build
        .include(&source)
        .files(files_in(&source)?.into_iter().chain(own_files).filter(is_wanted))
        .try_compile("lua")?;
    Ok(fs::write(stamp, inputs)?)
}
