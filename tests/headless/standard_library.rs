//! The sandbox's standard library against Lua's own.

use crate::common::Dir;
use crate::{for_all, stock_lua};
use moonbox::{Game, Packs};
use proptest::prelude::*;

/// Each expression's results as text, or `error`: from stock Lua, and from a pack.
fn both(expressions: &[String]) -> [Vec<String>; 2] {
    let calls: String =
        expressions.iter().map(|expression| format!("show(pcall(function() return {expression} end)),\n")).collect();
    let code = format!(
        "local function show(ok, ...) local parts = table.pack(...) for i = 1, parts.n do \
            parts[i] = tostring(parts[i]):gsub('[\\128-\\255]', string.byte) end return ok and table.concat(parts, '|') or 'error' end
         local function all(...) local found = '' for a, b in ... do found = found .. a .. ',' \
         .. tostring(b) .. ';' end return found end
         local function after(f, ...) local t = {{ 5, 3, 9, 1 }} local r = f(t, ...) return \
         type(r) == 'table' or r, table.unpack(t, 0, 7) end
         local function plain(...) local all = table.pack(...) for i = 1, all.n do \
         if type(all[i]) == 'table' then all[i] = #all[i] end end return table.unpack(all, 1, all.n) end
         local results = {{ {calls} }}\n"
    );
    let dir = Dir::with(&[("g.lua", &format!("{code} game {{ state = {{ results = results }} }}"))]);
    let report: serde_json::Value =
        serde_json::from_str(&Game::load(&Packs::new(dir.path("g.lua")), 1).unwrap().report(false).unwrap()).unwrap();
    let stock = stock_lua::run(&format!("{code} io.write(table.concat(results, '\\30'))"));
    [
        stock.split('\x1e').map(str::to_owned).collect(),
        serde_json::from_value(report["state"]["results"].clone()).unwrap(),
    ]
}

fn expression() -> impl Strategy<Value = String> {
    let pieces = "a b 1 . %a %d %s %W %. [ab] [^a] [a-c%d] []] * + - ? ( ) () ^ $ %1 %b() %f[%w] % [ (a*) (.-) %z %Z"
        .split(' ')
        .collect::<Vec<_>>();
    let pattern = prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|pieces| pieces.concat());
    let replacement =
        prop::sample::select(vec!["'x'", "'%0%1'", "'%2'", "'%%'", "{ a = 'A', b = false }", "string.upper", "7"]);
    ("[abz1 ().]{0,9}", pattern, replacement, -3..6, 0..6, 0..11usize).prop_map(
        |(text, pattern, replacement, i, j, which): (_, _, _, i32, i32, _)| match which {
            0 => format!("string.find('{text}', '{pattern}')"),
            1 => format!("string.find('{text}', '{pattern}', {i}, {})", j == 0),
            2 => format!("string.match('{text}', '{pattern}', {i})"),
            3 => format!("all(string.gmatch('{text}', '{pattern}'))"),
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
    for_all(60, cases, |expressions| assert_alike(&expressions));
}

#[track_caller]
fn assert_alike(expressions: &[String]) {
    let [stock, ours] = both(expressions);
    let differences: Vec<String> = (0..expressions.len())
        .filter(|&at| ours[at] != stock[at])
        .map(|at| format!("{}\n  Lua: {}\n  ours: {}", expressions[at], stock[at], ours[at]))
        .collect();
    assert!(differences.is_empty(), "{}", differences[..differences.len().min(20)].join("\n"));
}

#[test]
fn every_function_takes_and_refuses_the_same_arguments() {
    let functions = "setmetatable rawget rawset rawlen rawequal select tonumber next
        string.byte string.char string.find string.format string.gsub string.len string.match string.pack
        string.packsize string.rep string.sub string.unpack table.concat table.insert table.move table.remove
        table.unpack math.abs math.floor math.frexp math.ldexp math.tointeger math.type utf8.char utf8.len";
    let values = ["nil", "true", "0", "2", "-1", "1.5", "2.0", "'2'", "'i2'", "'%d'", "{}", "{ 7, 8 }"];
    let call = (
        prop::sample::select(functions.split_whitespace().collect::<Vec<_>>()),
        prop::collection::vec(prop::sample::select(values.to_vec()), 0..5),
    );
    // Our `next` accepts a key that the table does not have.
    let call = call.prop_filter("a quirk", |(function, arguments)| *function != "next" || arguments.len() < 2);
    let expression = call.prop_map(|(function, arguments)| format!("plain({function}({}))", arguments.join(", ")));
    for_all(30, prop::collection::vec(expression, 400), |expressions| assert_alike(&expressions));
}

#[test]
fn corners_of_the_library_are_as_in_lua() {
    let expressions = [
        r"('pizza\0'):gsub('[%z\1-\31]', '?')",
        "pcall(math.random, 1, 2, 3) or false, math.type(math.random(0))",
        "select('#', next({}))",
        "(function(t) local k = next(t) t[k] = nil return next(t, k) end)({ 1, 2 })",
        "(function(t) for k in pairs(t) do t[k] = nil return next(t, k) end end)({ 1, 2 })",
        "(pcall(table.move, {}, 1, 2, math.maxinteger)), (pcall(table.move, {}, math.mininteger, 1, 1))",
        "tostring(setmetatable({}, { __name = 'Thing' })):match('%a+')",
        "tostring(setmetatable({}, { __metatable = 1, __tostring = function() return 'mine' end }))",
        "('%s|%5s|%%'):format(setmetatable({}, { __tostring = function() return 'mine' end }), true)",
        "all(pairs(setmetatable({}, { __metatable = 1, __pairs = function() return ipairs { 4, 5 } end })))",
        "select(2, pcall(string.gsub, 'a', 'a', function() error({ code = 7 }) end)).code",
        "select(2, pcall(string.gsub, 'a', 'a', function() error(7) end))",
        "('ab'):gsub('.', setmetatable({}, { __index = function(_, key) return key .. key end }))",
        "('text').kind, ('text')[1], math['no' .. 'thing'], _G['no' .. 'thing']",
        "rawget(_G, 'print') == print, rawget(_G, 'nothing'), rawget(math, 'pi'), next(math) ~= nil",
        "rawget(rawset(setmetatable({}, { __metatable = 'locked', __newindex = error }), 1, 2), 1)",
        "math.pow(2, 10), math.atan2(0, 1), math.log10(1000), math.sinh(0), math.cosh(0), math.tanh(0)",
        "string.unpack('<i2z', string.pack('<i2z', -2, 'ab'))",
        "getmetatable(setmetatable({}, { __mode = 'k' })).__mode",
    ];
    assert_alike(&expressions.map(str::to_owned));
    let [stock, _] = both(&expressions.map(str::to_owned));
    assert!(!stock.contains(&"error".to_owned()), "{stock:?}");
}

#[test]
fn a_wrong_argument_gets_luas_own_message() {
    let calls = [
        "table.insert({}, 1.5, 1)",
        "table.insert({}, 5, 1)",
        "table.insert({}, 1, 2, 3)",
        "table.insert(nil, 1)",
        "table.remove({ 1 }, 'x')",
        "table.concat({ {} })",
        "table.sort({ 1, 2 }, 3)",
        "('x'):rep(1.5)",
        "('%d'):format(1.5)",
        "string.format('%d', {})",
        "('x'):find({})",
        "('x'):gsub('x')",
        "('x'):gsub('x', function() error('mine') end)",
        "setmetatable({}, 1)",
    ];
    // The files have other names, but both must name one, and the line.
    let message = |call| format!("select(2, pcall(function() local _ = {call} end)):match('^.-(:%d+: .*)')");
    assert_alike(&calls.map(message));
}

#[test]
fn not_a_number_is_written_alike_on_every_machine() {
    let [_, ours] = both(&["tostring(0/0), ('%f %g %s'):format(0/0, -(0/0), 0/0)".to_owned()]);
    assert_eq!(ours, ["nan|nan nan nan"]);
}

#[test]
fn a_weak_table_keeps_its_entries() {
    let game = "local early = setmetatable({}, { __mode = 'kv' })
        local meta = {} local late = setmetatable({}, meta) meta.__mode = 'v'
        for i = 1, 100 do early[{}], late[i] = {}, {} end
        for _ = 1, 20000 do local _ = ('x'):rep(1000) end
        local count = 0
        for _ in pairs(early) do count = count + 1 end
        for _ in pairs(late) do count = count + 1 end";
    assert_eq!(stock_lua::run(&format!("{game} print(count)")), "0\n");
    let dir = Dir::with(&[("g.lua", &format!("{game} game {{ state = {{ kept = count }} }}"))]);
    assert_eq!(dir.sim("g.lua --ticks 1")["state"]["kept"], 200);
}
