//! The manual, the editor's definitions and the bindings must say the same.

use crate::check::{NO_HURRY, with_small_runner};
use crate::common::{Dir, repo};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(repo(folder)).into_iter().flatten().map(|entry| entry.into_path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(|path| (path.clone(), read(&path)))
        .collect()
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<(PathBuf, String)> {
    [files("docs", "md"), files("README.md", "md"), files("benches", "md")].concat()
}

/// After `lua`, a fence names the game that its block is a mod for, says `game` if it is one, or says `+`
/// if it joins the block before. Otherwise it is a mod for an empty game.
#[test]
fn every_lua_block_runs() {
    let mut count = 0;
    for (_, page) in pages() {
        let (mut dir, mut packs) = (Dir::new(), String::new());
        for (kind, code) in
            page.split("```lua").skip(1).map(|rest| rest.split("```").next().unwrap().split_once('\n').unwrap())
        {
            if kind.trim() != "+" {
                dir = Dir::with(&[("empty.lua", "game {}")]);
                dir.write("block/stump.png", std::fs::read(repo("docs/pictures/stump.png")).unwrap());
                packs = match kind.trim() {
                    "game" => "block".to_owned(),
                    "" => "empty.lua --mod block".to_owned(),
                    game => format!("{game} --mod block"),
                };
            }
            count += 1;
            dir.write(&format!("block/{count}.lua"), code);
            assert_eq!(dir.run(&format!("sim {packs} --ticks 900 --screenshot s.png")).succeeded().err, "");
            if code.contains("test(") {
                // A game's own tests expect its levels and its score, which a recipe may add to.
                let only = if packs.contains("--mod") { "--pack block" } else { "" };
                dir.run(&format!("test {packs} {only}")).passed();
            }
        }
    }
    assert!(count > 10);
}

#[test]
fn every_recipe_for_a_mod_passes_a_strict_check() {
    let page = read(repo("docs/guide/recipes.md"));
    let blocks = page.split("```lua ").skip(1).map(|rest| rest.split("```").next().unwrap().split_once('\n').unwrap());
    let recipes: Vec<_> = blocks.filter(|&(kind, _)| kind != "+" && kind != "game").collect();
    assert_eq!(recipes.len(), 6);
    for (game, code) in recipes {
        let dir = with_small_runner(&[("mine/mod.lua", code)]);
        dir.write("mine/stump.png", std::fs::read(repo("docs/pictures/stump.png")).unwrap());
        let packs = match game {
            "runner" => "./runner",
            "cavern" => "cavern --scene pit",
            other => other,
        };
        dir.run(&format!("check {packs} --mod mine --strict --seeds 1 --ticks 900 {NO_HURRY}")).succeeded();
    }
}

/// Follows the README from top to bottom: saves each file when it says so, and runs each command where it stands.
#[test]
fn the_commands_of_the_readme_work_in_their_order() {
    let readme = read(repo("README.md"));
    let dir = Dir::new();
    let mut file_to_save = None;
    let mut commands_run = 0;
    // A fence is three backticks, so every second piece is code whether it is a block or stands in a line.
    let pieces: Vec<&str> = readme.split('`').collect();
    for [prose, code] in pieces.as_chunks().0 {
        if prose.ends_with("this as ") {
            file_to_save = Some(code);
        } else if let Some(("lua runner", script)) = code.split_once('\n') {
            dir.write(file_to_save.take().expect("the README names the file"), script);
        }
        // What needs another system's player is run by the tests in `elsewhere`.
        let commands = code.lines().filter_map(|line| line.strip_prefix("moonbox "));
        for arguments in commands.filter(|arguments| !arguments.contains("--for ")) {
            let shortening = match arguments.split(' ').next() {
                Some("play") => "--no-window --ticks 2",
                Some("check") => "--seeds 1 --ticks 300 --seconds 100000",
                _ => "",
            };
            dir.run(&format!("{arguments} {shortening}")).succeeded();
            commands_run += 1;
        }
    }
    assert!(commands_run >= 2);
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.starts_with("http"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || {
                read(&target).lines().any(|line| {
                    line.starts_with('#')
                        && line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace([',', '`'], "")
                            == anchor
                })
            };
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{link} in {path:?}");
        }
    }
}

fn class_begun_by(line: &str) -> Option<&str> {
    line.strip_prefix("---@class moonbox.")?.split(':').next()
}

/// After a change to a table of fields or methods, run this with `UPDATE_DEFINITIONS=1`.
#[test]
fn the_checked_in_definitions_are_those_that_the_tables_give() {
    let dir = Dir::new();
    dir.run("new game fresh").succeeded();
    let generated = read(dir.path("fresh/.moonbox/moonbox.lua"));
    if std::env::var_os("UPDATE_DEFINITIONS").is_some() {
        std::fs::write(repo("src/script/moonbox.lua"), &generated).unwrap();
    }
    assert_eq!(read(repo("src/script/moonbox.lua")), generated);
}

/// The fields and methods of a class in the definitions, or with no class the global functions.
fn defined(class: &str) -> BTreeSet<String> {
    let (text, mut names, mut current) = (read(repo("src/script/moonbox.lua")), BTreeSet::new(), "");
    let word = |rest: &str| rest.split(['(', '?', ' ']).next().unwrap().to_owned();
    for line in text.lines() {
        current = class_begun_by(line).unwrap_or(current);
        names.extend(
            line.strip_prefix("---@field ").filter(|rest| current == class && !rest.starts_with('[')).map(word),
        );
        let function = line.strip_prefix("function ").map(word).unwrap_or_default();
        let (owner, name) = function.split_once(':').unwrap_or(("", &function));
        names.extend((owner == class && !name.is_empty()).then(|| name.to_owned()));
    }
    names
}

#[test]
fn the_definitions_have_exactly_the_globals_that_the_engine_has() {
    let standard = "_G _VERSION assert coroutine error getmetatable ipairs math next pairs pcall print \
        rawequal rawget rawlen rawset require select \
                    setmetatable string table tonumber tostring type utf8 xpcall";
    let game = "game {} test('a', function(t) for name in pairs(_G) do print(name) end for name \
        in pairs(t) do print('t.' .. name) end end)";
    let printed = Dir::with(&[("g.lua", game)]).run("test g.lua").succeeded().err;
    let expected = defined("")
        .into_iter()
        .chain(standard.split_whitespace().map(str::to_owned))
        .chain(defined("Test").into_iter().map(|name| format!("t.{name}")));
    assert_eq!(printed.lines().map(str::to_owned).collect::<BTreeSet<_>>(), expected.collect());
}

#[test]
fn the_reference_names_all_that_is_defined_and_every_option() {
    let words = |pages: &[&str]| -> BTreeSet<String> {
        let text: String = pages.iter().map(|page| read(repo(&format!("docs/{page}.md")))).collect();
        let code = text.split('`').skip(1).step_by(2);
        code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-'))
            .map(str::to_owned)
            .collect()
    };
    let (reference, commands) = (
        words(&[
            "lua",
            "timelines",
            "spawning",
            "patching",
            "standard-library",
            "collision",
            "worlds",
            "scenes",
            "drawing",
            "checking",
            "packs",
            "sprites",
            "sound",
            "input",
            "tasks",
            "light",
            "paths",
        ]),
        words(&["commands", "export", "studio"]),
    );
    let definitions = read(repo("src/script/moonbox.lua"));
    let classes = definitions.lines().filter_map(class_begun_by);
    for class in classes.chain([""]) {
        assert_eq!(defined(class).difference(&reference).collect::<Vec<_>>(), [""; 0], "{class}");
    }
    for command in ["play", "sim", "test", "check", "fit", "new game", "new mod", "export", "serve"] {
        let help = Dir::new().run(&format!("{command} --help")).succeeded().out;
        help.split_whitespace()
            .filter(|word| word.starts_with("--"))
            .for_each(|option| assert!(commands.contains(option), "{option}"));
    }
}
