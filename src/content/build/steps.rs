//! What is checked against all the rest, and so is added last: timelines, and the members of formations.

use super::kinds::DeclaredType;
use crate::content::phases::phase_names;
use crate::content::problems::Fields;
use crate::content::{Content, Timeline, formation, timeline};
use std::sync::Arc;

/// Timelines come last, because their steps are checked against all the rest.
pub(super) fn add_timelines(content: &mut Content, game: &Fields, scenes: &[Fields], types: &[DeclaredType]) {
    let compile = |owner, fields: &Fields| {
        fields.read("timeline", |data| timeline::compile(data, owner, content, fields.problems))
    };
    let of_game = compile(None, game);
    let of_scenes: Vec<_> = scenes.iter().map(|fields| compile(None, fields)).collect();
    for timeline in scenes.iter().filter_map(|fields| fields.get("timeline")) {
        if !phase_names(timeline).is_empty() {
            game.problems.add(timeline.error("a scene's timeline cannot have phases; make each a scene of its own"));
        }
    }
    let of_types: Vec<_> =
        types.iter().enumerate().map(|(kind, declared)| compile(Some(kind), &declared.fields)).collect();

    const UNSHARED: &str = "no world has been made from the schema yet";
    let shape =
        |timeline: &Option<Timeline>| timeline.as_ref().map(|timeline| timeline.shape.clone()).unwrap_or_default();
    let schema = Arc::get_mut(&mut content.schema).expect(UNSHARED);
    schema.game.timeline = shape(&of_game);
    content.game.timeline = of_game;
    for (scene, timeline) in content.scenes.iter_mut().zip(of_scenes) {
        schema.scene_timelines.push(shape(&timeline));
        scene.timeline = timeline;
    }
    for (kind, timeline) in of_types.into_iter().enumerate() {
        Arc::get_mut(&mut schema.kinds[kind]).expect(UNSHARED).timeline = shape(&timeline);
        content.kinds[kind].timeline = timeline;
    }
}

/// A formation's members are checked as steps are.
pub(super) fn add_members(content: &mut Content, types: &[DeclaredType]) {
    for (kind, DeclaredType { name, fields, .. }) in
        types.iter().enumerate().filter(|(_, declared)| declared.is_formation)
    {
        let problems = fields.problems;
        let Some(members) = fields.get("members") else {
            problems.add(fields.whole.error(format!("the formation `{name}` needs `members`")));
            continue;
        };
        if let Some(formation) = problems.ok(formation::read(members, content, problems)) {
            content.kinds[kind].formation = Some(formation);
        }
    }
}
