//! Lua 5.4 as it comes, without our patch, to compare with. It is built on first use, so that no test needs a package.

use crate::common::{Dir, Ran};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const MAIN: &str = r#"
#include "lauxlib.h"
#include "lualib.h"

int main(int count, char **arguments) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  if (!luaL_dofile(L, arguments[count - 1]))
    return 0;
  fputs(lua_tostring(L, -1), stderr);
  return 1;
}
"#;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lua-5.4.9");
    if !program.exists() {
        // Another process may be building it too, so it appears all at once.
        let work = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        std::fs::rename(build_in(work.path()), &program).unwrap();
    }
    program
});

fn build_in(work: &Path) -> PathBuf {
    let target = env!("MOONBOX_TARGET");
    let lua = lua_src::Build::new().target(target).host(target).opt_level("0").out_dir(work).build(lua_src::Lua54);
    let [source, program] = ["main.c", "lua"].map(|name| work.join(name));
    std::fs::write(&source, MAIN).unwrap();
    let mut compiler = cc::Build::new().target(target).host(target).opt_level(0).get_compiler().to_command();
    compiler.arg(source).arg("-o").arg(&program).arg("-I").arg(lua.include_dir()).arg("-L").arg(lua.lib_dir());
    Ran::of(compiler.args(lua.libs().iter().map(|name| format!("-l{name}"))).arg("-lm")).succeeded();
    program
}

/// What a program prints.
#[track_caller]
pub fn run(code: &str) -> String {
    let dir = Dir::with(&[("g.lua", code)]);
    Ran::of(Command::new(&*PROGRAM).current_dir(dir.path("")).arg("g.lua")).succeeded().out
}
