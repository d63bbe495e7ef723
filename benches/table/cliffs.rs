//! Ordinary things that lie one step beside the fast scenes, each against what it should cost.

use crate::ticks::{TICKS, changed_scene, interpreted, race, scene, timed};
use crate::{Report, Run};
use moonbox::{Game, Packs, Session};

fn scene_with(name: &str, changes: &[(&str, &str)]) -> Run {
    interpreted(&Packs::new(changed_scene(name, changes).path()))
}

pub fn waiting(report: &mut Report) {
    let with_steps = |steps: u32| scene_with("waiting", &[("STEPS = 1", &format!("STEPS = {steps}"))]);
    let [plain, short, long] = race([&|| with_steps(0), &|| with_steps(1), &|| with_steps(500)]);
    report.compare("bullets that wait in a timeline", short.ms, "Moonbox, plain bullets", plain.ms).target(2.0);
    report.compare("the same, in one of 500 steps", long.ms, "Moonbox, plain bullets", plain.ms).target(2.0);

    let with_tasks = |task: &str| {
        let task = format!("TASK = {task}");
        let folder =
            changed_scene("waiting", &[("STEPS = 1", "STEPS = 0"), ("TASK = false", &task), ("20000", "10000")]);
        let mut game = Game::load(&Packs::new(folder.path()), 1).unwrap();
        // A timeline begins its wait in the first tick.
        game.step(0).unwrap();
        Run { ms: timed(TICKS, || game.step(0).unwrap()), count: 0 }
    };
    let [plain, in_timelines, started] =
        race([&|| with_tasks("false"), &|| with_tasks("'timeline'"), &|| with_tasks("'started'")]);
    let other = "Moonbox, plain bullets";
    report
        .compare("10,000 bullets whose timeline is a function that waits", in_timelines.ms, other, plain.ms)
        .target(2.0);
    report.compare("10,000 bullets with a started task that waits", started.ms, other, plain.ms).target(2.0);
}

pub fn small_tables(report: &mut Report) {
    let packs = Packs::new(scene("small_tables"));
    let with_history = || {
        let mut session = Session::open(packs.clone(), 1);
        Run { ms: timed(TICKS, || assert!(session.step(0))), count: 0 }
    };
    let [with, without] = race([&with_history, &|| interpreted(&packs)]);
    report.compare("2,000 small tables that change, with history", with.ms, "Moonbox, without", without.ms);
}

fn way(name: &str) -> Run {
    scene_with("steps", &[("WAY = \"set\"", &format!("WAY = \"{name}\""))])
}

pub fn steps(report: &mut Report) {
    for name in ["set", "aim", "tween"] {
        let mixed =
            || scene_with("steps", &[("WAY = \"set\"", &format!("WAY = \"{name}\"")), ("TYPES = 1", "TYPES = 2")]);
        let [volley, mixed, callback] = race([&|| way(name), &mixed, &|| way(&format!("{name}_callback"))]);
        let other = "Moonbox, an interpreted callback";
        report.compare(&format!("the step `{name}`, in a volley of 10,000"), volley.ms, other, callback.ms).target(0.2);
        report.compare(&format!("the step `{name}`, in two types by turns"), mixed.ms, other, callback.ms).target(0.2);
    }
}

pub fn contacts(report: &mut Report) {
    let with_hook = |hook: &str| scene_with("contacts", &[("HOOK = function() end", &format!("HOOK = {hook}"))]);
    let reading = |field: &str| with_hook(&format!("function(a, b, world, contact) return contact.{field} end"));
    let [callbacks, empty, began, normal, passed] = race([
        &|| way("empty_callback"),
        &|| with_hook("function(a, b, world) end"),
        &|| reading("began"),
        &|| reading("nx"),
        &|| with_hook("function(a, b, world, contact) return type(contact) end"),
    ]);
    let for_10_000 = |run: Run| run.ms * 10_000.0 * f64::from(TICKS) / run.count as f64;
    let other = "Moonbox, as many empty `on_tick`s";
    report.compare("10,000 contacts with an empty hook", for_10_000(empty), other, callbacks.ms).target(3.0);
    for (what, run) in
        [("reads `contact.began`", began), ("reads `contact.nx`", normal), ("passes the `contact` on", passed)]
    {
        let case = format!("the same, where it {what}");
        report.compare(&case, for_10_000(run), "Moonbox, the empty hook", for_10_000(empty)).target(2.0);
    }
}

pub fn types(report: &mut Report) {
    let folder = |job: &str, types: u32| {
        let changes = [("TYPES = 200", format!("TYPES = {types}")), ("JOB = \"each\"", format!("JOB = \"{job}\""))];
        changed_scene("types", &changes.each_ref().map(|(from, to)| (*from, to.as_str())))
    };
    let other = "Moonbox, one type";
    for job in ["each", "collide"] {
        let [many, one] = [200, 1].map(|types| folder(job, types));
        let [many, one] = race([&|| interpreted(&Packs::new(many.path())), &|| interpreted(&Packs::new(one.path()))]);
        assert_eq!(many.count, one.count, "the contacts must be the same");
        report.compare(&format!("`{job}` with 200 types"), many.ms, other, one.ms).target(2.0);
    }
    let [many, one] = [200, 1].map(|types| folder("collide", types));
    let load = |path| Run { ms: timed(10, || drop(Game::load(&Packs::new(path), 1).unwrap())), count: 0 };
    let [many, one] = race([&|| load(many.path()), &|| load(one.path())]);
    report.compare("loading and starting with 200 types", many.ms, other, one.ms).target(2.0);
}

pub fn growth(report: &mut Report) {
    const MEASURED_TICKS: u32 = 20;
    for (job, case) in [
        ("spawner", "a spawner that has brought 20,000"),
        ("chain", "a chain of 20,000 removals"),
        ("attachments", "80,000 attachments"),
        ("next", "emptying 20,000 keys with `next`"),
    ] {
        let of_size = |size: u32| {
            let changes = [format!("SIZE = {size}"), format!("JOB = \"{job}\"")];
            let folder = changed_scene("growth", &[("SIZE = 2000", &changes[0]), ("JOB = \"spawner\"", &changes[1])]);
            let mut game = Game::load(&Packs::new(folder.path()), 1).unwrap();
            timed(if job == "spawner" { size } else { 2 }, || game.step(0).unwrap());
            Run { ms: timed(MEASURED_TICKS, || game.step(0).unwrap()), count: 0 }
        };
        let [large, small] = race([&|| of_size(20_000), &|| of_size(2_000)]);
        report.compare(case, large.ms, "Moonbox, a tenth of that", small.ms).target(13.0);
    }
}

pub fn nearest(report: &mut Report) {
    for (job, case) in [("heap", "in a heap"), ("eat", "with removals")] {
        let of_size = |count: u32| {
            let changes = [format!("COUNT = {count}"), format!("JOB = \"{job}\"")];
            let folder = changed_scene("nearest", &[("COUNT = 1000", &changes[0]), ("JOB = \"heap\"", &changes[1])]);
            let mut game = Game::load(&Packs::new(folder.path()), 1).unwrap();
            Run { ms: timed(10, || game.step(0).unwrap()), count: 0 }
        };
        let [large, small] = race([&|| of_size(10_000), &|| of_size(1_000)]);
        report
            .compare(&format!("`nearest` {case}, 10,000 entities"), large.ms, "Moonbox, a tenth of that", small.ms)
            .target(15.0);
    }
}

pub fn trails(report: &mut Report) {
    let [long, short] = race([&|| scene_with("trails", &[]), &|| scene_with("trails", &[("600", "60")])]);
    report.compare("2,000 trails of 600 ticks", long.ms, "Moonbox, a tenth as long", short.ms).target(2.0);
}
