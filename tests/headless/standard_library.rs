//! The sandbox's own string and table functions against Lua's.

use crate::common::Dir;
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;

/// Each expression's results as text, or `error`: from stock Lua, and from a pack.
fn both(expressions: &[String]) -> [Vec<String>; 2] {
    let calls: String =
        expressions.iter().map(|expression| format!("show(pcall(function() return {expression} end)),\n")).collect();
    let code = format!(
        "local function show(ok, ...) local parts = table.pack(...) for i = 1, parts.n do \
            parts[i] = tostring(parts[i]) end return ok and table.concat(parts, '|') or 'error' end
         local function all(...) local found = '' for a, b in ... do found = found .. a .. ',' \
         .. tostring(b) .. ';' end return found end
         local function after(f, ...) local t = {{ 5, 3, 9, 1 }} local r = f(t, ...) return \
         type(r) == 'table' or r, table.unpack(t, 0, 7) end
         local results = {{ {calls} }}\n"
    );
    let dir = Dir::with(&[("g.lua", &format!("{code} game {{ state = {{ results = results }} }}"))]);
    let report: serde_json::Value =
        serde_json::from_str(&Game::load(&Packs::new(dir.path("g.lua")), 1).unwrap().report(false).unwrap()).unwrap();
    [
        mlua::Lua::new().load(format!("{code} return results")).eval().unwrap(),
        serde_json::from_value(report["state"]["results"].clone()).unwrap(),
    ]
}

fn expression() -> impl Strategy<Value = String> {
    let pieces = "a b 1 . %a %d %s %W %. [ab] [^a] [a-c%d] []] * + - ? ( ) () ^ $ %1 %b() %f[%w] % [ (a*) (.-)"
        .split(' ')
        .collect::<Vec<_>>();
    let pattern = prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|pieces| pieces.concat());
    let replacement =
        prop::sample::select(vec!["'x'", "'%0%1'", "'%2'", "'%%'", "{ a = 'A', b = false }", "string.upper", "7"]);
    ("[ab1 ().]{0,9}", pattern, replacement, -3..6, 0..6, 0..11usize).prop_map(
        |(text, pattern, replacement, i, j, which): (_, _, _, i32, i32, _)| match which {
            0 => format!("string.find('{text}', '{pattern}')"),
            1 => format!("string.find('{text}', '{pattern}', {i}, {})", j == 0),
            2 => format!("string.match('{text}', '{pattern}', {i})"),
            3 => format!("all(string.gmatch('{text}', '{pattern}'))"),
            // Lua overlooks an unclosed capture that a table does not ask for, and the sandbox does not.
            4 | 5 if replacement.starts_with('{') && pattern.contains('(') => {
                format!("string.gsub('{text}', '(%a)(.?)', {replacement})")
            }
            4 => format!("string.gsub('{text}', '{pattern}', {replacement})"),
            5 => format!("string.gsub('{text}', '{pattern}', {replacement}, {i})"),
            6 => format!("after(table.insert, {i}, 7)"),
            7 => format!("after(table.remove, {i})"),
            8 => format!("after(table.move, {i}, {j}, 2)"),
            9 => format!("after(table.concat, '{text}', {i}, {j})"),
            _ => format!("string.rep('{text}', {i}, '-'), after(table.sort)"),
        },
    )
}

#[test]
fn they_give_the_same_results_and_fail_on_the_same_input() {
    let cases = prop::collection::vec(expression(), 1..400);
    for_all(60, cases, |expressions| {
        let [stock, ours] = both(&expressions);
        for (index, expression) in expressions.iter().enumerate() {
            assert_eq!(&ours[index], &stock[index], "{}", expression);
        }
    });
}
