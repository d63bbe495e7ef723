//! On small games with titles, fades, pauses and restarts, `check` never contradicts trying every input.

use crate::check::NO_HURRY;
use crate::common::Dir;
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value as Json;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet, VecDeque};

const TICKS: u64 = 20;

/// A hero in one of two lanes, who needs a rest after each change. All that matters is in `state`.
const GAME: &str = "
local function begin(shields)
  return function(w)
    w.shields = shields
    if FADE == 0 then w:go('level') else w.fade, w.goes_on = FADE, true w:push('fade') end
  end
end
local function resume(w) w:pop() end
local function restart(w) w:restart() end
local function buy(w) w.shields, w.has_bought = w.shields + 1, true w:pop() end
local hard, easy = { 'Hard', begin(0) }, { 'Easy', begin(1) }

game { first = TITLE == 'none' and 'level' or 'title', size = { 160, 120 }, actions = { move = 'a', other = 'b' },
  state = { t = 0, lane = 0, rest = 0, shields = 0, fade = 0, goes_on = false, has_bought = false, is_dead = false } }
player 'hero' { hitboxes = { box(0, 0, 8, 8) } }
obstacle 'wall' { hitboxes = { box(0, 0, 8, 8) } }

scene 'title' (({
  none = {},
  key = { on_tick = function(w) if w:pressed('other') then begin(0)(w) end end },
  one_item = { menu = { hard } },
  easy_first = { menu = { easy, hard } },
  easy_last = { menu = { hard, easy } },
})[TITLE])
scene 'fade' { on_tick = function(w)
  w.fade = w.fade - 1
  if w.fade > 0 then return end
  if w.goes_on then w:go('level') else w:pop() end
  w.goes_on = false
end }
scene 'pause' (({
  menu = { menu = { { 'Resume', resume }, { 'Restart', restart } } },
  shop = { menu = { { 'Resume', resume }, { 'Buy', buy, when = function(w) return not w.has_bought end } } },
})[OTHER] or { on_tick = function(w) if w:pressed('other') then w:pop() end end })
scene 'retry' { menu = { { 'Again', restart } } }
scene 'screen' { on_tick = function(w) if w:pressed('move') then w:restart() end end }

scene 'level' {
  on_enter = function(w) w.t, w.lane, w.rest, w.is_dead = 0, 0, 0, false w:spawn('hero') end,
  on_tick = function(w)
    w.t, w.rest = w.t + 1, math.max(w.rest - 1, 0)
    if w:pressed('move') and w.rest == 0 then w.lane, w.rest = 1 - w.lane, 4 end
    w:first('hero'):teleport(0, 20 * w.lane)
    for wall in w:each('wall') do wall:remove() end
    if WALLS[w.t] then w:spawn('wall', { y = 20 * WALLS[w.t] }) return end
    if w.t == CUT then w.fade = 3 w:push('fade') return end
    if w:pressed('other') and OTHER == 'restart' then w:restart() end
    if w:pressed('other') and OTHER ~= 'restart' and OTHER ~= 'nothing' then w:push('pause') end
  end,
}
collide('hero', 'wall', { swept = false, on_hit = function(_, _, w)
  if w.shields > 0 then w.shields = w.shields - 1 return end
  w.is_dead = true
  if DEATH == 'over' then w:game_over() end
  if DEATH == 'restart' then w:restart() end
  if DEATH == 'retry' then w:push('retry') end
  if DEATH == 'screen' or DEATH == 'level' then w:go(DEATH) end
end })
goal 'far' { reach = function(w) return w.t == FAR and w.lane == 1 and not w.is_dead end, within = 200 }";

#[derive(Clone, Debug)]
struct Design {
    title: &'static str,
    /// What the second key does.
    other: &'static str,
    death: &'static str,
    fade: u32,
    /// The tick of a cut-scene, and that of the goal.
    cut: u64,
    far: u64,
    /// The lane that is blocked, by tick.
    walls: BTreeMap<u64, u8>,
}

fn designs() -> impl Strategy<Value = Design> {
    let title = select(vec!["none", "key", "one_item", "easy_first", "easy_last"]);
    let other = select(vec!["nothing", "restart", "toggle", "menu", "shop"]);
    let death = select(vec!["over", "over", "restart", "retry", "screen", "level"]);
    let walls = prop::collection::btree_map(2..TICKS - 3, 0..2u8, 4..9);
    (title, other, death, select(vec![0, 1, 14]), 0..2 * TICKS, 8..TICKS, walls)
        .prop_map(|(title, other, death, fade, cut, far, walls)| Design { title, other, death, fade, cut, far, walls })
}

impl Design {
    fn write(&self) -> Dir {
        let Self { title, other, death, fade, cut, far, walls } = self;
        let walls: String = walls.iter().map(|(tick, lane)| format!("[{tick}] = {lane}, ")).collect();
        let constants = format!(
            "local TITLE, OTHER, DEATH = '{title}', '{other}', '{death}'
             local FADE, CUT, FAR, WALLS = {fade}, {cut}, {far}, {{ {walls} }}"
        );
        Dir::with(&[("g.lua", &(constants + GAME))])
    }
}

#[derive(Clone, Copy, Default, Debug)]
struct Answers {
    is_survivable: bool,
    is_reachable: bool,
}

/// What a faulty search might do, to show that it would be noticed.
#[derive(Clone, Copy, PartialEq)]
enum Slip {
    None,
    WaitsInThePause,
    SurvivesARestart,
    TakesFirstItems,
}

/// What tells two moments apart, besides the world's `state` and scene.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Unseen {
    held: u64,
    is_on_second_item: bool,
    has_restarted: bool,
}

fn try_every_input(design: &Design, dir: &Dir, slip: Slip) -> Answers {
    let mut game = Game::load(&Packs::new(dir.path("g.lua")), 1).unwrap();
    let [first, second, down, select] =
        ["move", "other", "menu_down", "menu_select"].map(|it| game.action(it, 1).unwrap());
    let in_menus = if slip == Slip::TakesFirstItems { vec![0, select] } else { vec![0, select, down] };
    let keys = [0, first, second, first | second];
    let inputs: Vec<u64> = in_menus.iter().flat_map(|deed| keys.map(|keys| deed | keys)).collect();
    let report = |game: &Game| serde_json::from_str::<Json>(&game.report(false).unwrap()).unwrap();

    let mut answers = Answers::default();
    let mut known = HashSet::new();
    let mut queue = VecDeque::from([(game.snapshot().unwrap(), report(&game), Unseen::default())]);
    while let Some((snapshot, before, unseen)) = queue.pop_front() {
        for &held in &inputs {
            game.restore(&snapshot).unwrap();
            game.step(held).unwrap();
            let now = report(&game);
            let (state, t) = (&now["state"], now["state"]["t"].as_u64().unwrap());
            let has_restarted = unseen.has_restarted || t < before["state"]["t"].as_u64().unwrap();
            let has_moved_down = held & !unseen.held & down != 0;
            let is_on_second_item = now["scene"] == before["scene"] && unseen.is_on_second_item != has_moved_down;
            answers.is_reachable |= t == design.far && state["lane"] == 1 && state["is_dead"] == false;
            answers.is_survivable |= t == TICKS && !has_restarted;
            answers.is_survivable |= slip == Slip::WaitsInThePause && now["scene"] == "pause";
            answers.is_survivable |= slip == Slip::SurvivesARestart && has_restarted;
            let unseen = Unseen { held, is_on_second_item, has_restarted };
            if !game.is_over() && t < TICKS && known.insert((format!("{state} {}", now["scene"]), unseen)) {
                queue.push_back((game.snapshot().unwrap(), now, unseen));
            }
        }
    }
    answers
}

fn verdicts_of_check(dir: &Dir) -> [String; 2] {
    let report = dir.run(&format!("check g.lua --ticks {TICKS} --seeds 1 --json {NO_HURRY}")).json();
    [&report["survival"], &report["goals"][0]].map(|part| part["verdict"].as_str().unwrap().to_owned())
}

impl Answers {
    fn verdicts(self) -> [&'static str; 2] {
        let survival = if self.is_survivable { "survivable" } else { "impossible" };
        [survival, if self.is_reachable { "reached" } else { "unreachable" }]
    }

    fn contradict(self, verdicts: [&str; 2]) -> bool {
        verdicts.into_iter().zip(self.verdicts()).any(|(said, truth)| said != truth && said != "unknown")
    }
}

#[test]
fn no_verdict_contradicts_trying_every_input() {
    let counts = RefCell::new(BTreeMap::<String, u32>::new());
    for_all(30, designs(), |design| {
        let dir = design.write();
        let truth = try_every_input(&design, &dir, Slip::None);
        let verdicts = verdicts_of_check(&dir);
        assert!(!truth.contradict([&verdicts[0], &verdicts[1]]), "{verdicts:?}, but {truth:?}");
        for verdict in verdicts {
            *counts.borrow_mut().entry(verdict).or_default() += 1;
        }
    });
    // Saying `unknown` to everything would contradict nothing.
    let mut counts = counts.into_inner();
    let unknown = counts.remove("unknown").unwrap_or(0);
    assert!(counts.len() == 4 && counts.values().sum::<u32>() > 4 * unknown, "{counts:?}, and {unknown} unknown");
}

#[test]
fn the_same_check_finds_a_search_that_waits_restarts_or_skips_an_item() {
    let walls = BTreeMap::from([(3, 0), (4, 1), (5, 0)]);
    let design = Design { title: "none", other: "toggle", death: "over", fade: 1, cut: 0, far: 12, walls };
    let cases = [
        (Slip::WaitsInThePause, design.clone()),
        (Slip::SurvivesARestart, Design { other: "restart", ..design.clone() }),
        (Slip::TakesFirstItems, Design { title: "easy_last", ..design }),
    ];
    for (slip, design) in cases {
        let dir = design.write();
        let truth = try_every_input(&design, &dir, Slip::None);
        assert!(truth.contradict(try_every_input(&design, &dir, slip).verdicts()), "{design:?}");
        assert_eq!(verdicts_of_check(&dir), truth.verdicts(), "{design:?}");
    }
}
