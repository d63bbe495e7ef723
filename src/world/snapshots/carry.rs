//! Carries a world over to another version of the scripts, by name.

use super::carry_tasks;
use super::defaults::is_as_declared;
use crate::content::map::CellRef;
use crate::content::{Carried, Content, Declare, Field, Holds, Layout, NONE, Schema};
use crate::heap::{Id, Item, Program, Reload};
use crate::world::level::camera::Cameras;
use crate::world::run::flow::SceneState;
use crate::world::run::spawners::{SpawnerState, Streak};
use crate::world::{Burst, Follow, Globals, Handle, InputNames, Music, Object, Slot, Snapshot, Table, Value, World};
use std::collections::BTreeSet;
use std::sync::Arc;

fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|known| known == name)
}

/// The `state` of one entity, or of the world, in the old version.
struct OldState<'a> {
    owner: Handle,
    layout: &'a Layout,
    values: &'a [Value],
}

struct Carrier<'a> {
    old: &'a Snapshot,
    content: &'a Content,
    /// The new number of each old type.
    kinds: Vec<usize>,
    /// What the boxed state fields keep, by the keys of their new slots, and those that take their new defaults.
    boxed: Vec<(Item, Item)>,
    at_defaults: Vec<Slot>,
}

impl Carrier<'_> {
    fn kind(&self, old: usize) -> usize {
        self.kinds.get(old).copied().unwrap_or(Handle::GONE)
    }

    fn handle(&self, old: Handle) -> Handle {
        let Some((cell, tile)) = old.cell_and_tile() else { return Handle::new(old.id(), self.kind(old.kind())) };
        match self.tile(cell, tile).filter(|_| old.kind() != Handle::GONE) {
            Some((cell, tile)) => Handle::of_tile(cell.number(), tile, cell.map.tiles[tile as usize].kind),
            None => Handle::new(old.id(), Handle::GONE),
        }
    }

    /// The bits of an [`Object`].
    fn object(&self, bits: u64) -> u64 {
        match Object::from_bits(bits) {
            Some(Object::Entity(handle)) => Object::Entity(self.handle(handle)).bits(),
            Some(Object::Group(handle, group)) => Object::Group(self.handle(handle), group).bits(),
            _ => bits,
        }
    }

    fn tasks(&self, world: &mut World) {
        let old = &self.old.world;
        world.tasks.last_id = old.tasks.last_id;
        for task in old.tasks.iter() {
            let owner = if task.owner == Handle::WORLD { task.owner } else { self.handle(task.owner) };
            if owner.kind() != Handle::GONE {
                world.tasks.add(carry_tasks::carried(task, owner, [&old.schema, &self.content.schema]));
            }
        }
    }

    /// A cell and a tile in the new version's maps.
    fn tile(&self, cell: u32, tile: u32) -> Option<(CellRef<'_>, u32)> {
        self.old.world.schema.maps.iter().find_map(|map| map.carry(cell, tile, &self.content.maps))
    }

    fn follow(&self, old: Follow) -> Option<Follow> {
        match old {
            Follow::Nothing => Some(old),
            Follow::Entity(handle) => Some(Follow::Entity(self.handle(handle))),
            Follow::Selector(selector) => {
                position(&self.content.schema.selectors, &self.old.world.schema.selectors[selector])
                    .map(Follow::Selector)
            }
        }
    }

    /// Call once the globals have been carried over.
    fn play_area(&self, world: &mut World) {
        let old = &self.old.world;
        let scene = |scene: Option<usize>| self.content.schema.renumber(Declare::Scene, &old.schema, scene?);
        world.globals.scene = scene(old.globals.scene);
        world.globals.next_scene = scene(old.globals.next_scene);
        world.globals.cameras = Cameras::new(&world.play_area(self.content).cameras);
        let old_cameras = old.globals.cameras.0.iter().zip(old.schema.zooms_of(old.globals.scene));
        let declared = &world.play_area(self.content).cameras;
        for ((camera, declared), (old, &old_zoom)) in world.globals.cameras.0.iter_mut().zip(declared).zip(old_cameras)
        {
            *camera = old.carried(old_zoom, declared);
            camera.follow = old.follow.and_then(|follow| self.follow(follow));
        }
        if let Some(transition) = &mut world.globals.transition {
            transition.from = None;
        }
        world.globals.tile_edits = Default::default();
        for (cell, tile) in old.globals.tile_edits.all().filter_map(|(cell, tile)| self.tile(cell, tile)) {
            world.set_tile(cell, tile);
        }
    }

    /// Call once the scene has been carried over. Scenes that were pushed on one that is gone go too.
    fn flow(&self, world: &mut World) {
        let old = &self.old.world;
        let schema = &self.content.schema;
        let scene = |scene: usize| schema.renumber(Declare::Scene, &old.schema, scene);
        let carried_state = |state: &SceneState, old_scene: Option<usize>| {
            let mut timeline = Vec::new();
            if let Some((old_scene, scene)) = old_scene.and_then(|old_scene| Some((old_scene, scene(old_scene)?))) {
                let shape = &schema.scene_timelines[scene];
                timeline.resize(shape.slots, 0.0);
                old.schema.scene_timelines[old_scene].carry(&state.timeline, shape, &mut timeline);
            }
            SceneState { timeline, ..*state }
        };
        let flow = &mut world.globals.flow;
        flow.requests.clear();
        flow.taps = 0;
        flow.spent = 0;
        flow.state = carried_state(&flow.state, old.scene_at(old.depth()));
        let mut kept = flow.pushed.len();
        for (depth, pushed) in flow.pushed.iter_mut().enumerate() {
            pushed.under = carried_state(&pushed.under, old.scene_at(depth));
            pushed.touching = self.pairs(&pushed.touching);
            pushed.cancelled = self.pairs(&pushed.cancelled);
            match scene(pushed.scene) {
                Some(scene) => pushed.scene = scene,
                None => kept = kept.min(depth),
            }
        }
        for burst in &old.bursts.all {
            if let Some(kind) = schema.renumber(Declare::Particles, &old.schema, burst.kind) {
                world.bursts.add(Burst { kind, ..*burst });
            }
        }
        while world.depth() > kept {
            world.pop_scene();
        }
    }

    fn pairs(&self, old: &[(Handle, Handle)]) -> Vec<(Handle, Handle)> {
        old.iter().map(|&(a, b)| (self.handle(a), self.handle(b))).collect()
    }

    /// What a state field keeps, with its item if it is boxed. `None` if it takes its new default.
    fn kept_state(&self, old: &OldState, layout: &Layout, field: usize) -> Option<(Value, Item)> {
        let declared = &layout.state[field];
        let old_field = old.layout.state_index(&declared.name)?;
        let value = old.values[old_field];
        let old_default = &old.layout.state[old_field].default;
        let has_new_default = *old_default != declared.default;
        if value != Value::BOXED {
            return (!has_new_default || value != Value::of_data(old_default)).then_some((value, Item::Nil));
        }
        let item = Slot { owner: old.owner, field: old_field }.item_in(&self.old.heap);
        let follows_new_default = has_new_default && is_as_declared(&self.old.heap, item, old_default);
        (item != Item::Nil && !follows_new_default).then_some((Value::BOXED, item))
    }

    fn state(&mut self, old: OldState, owner: Handle, layout: &Layout, values: &mut [Value]) {
        for (field, value) in values.iter_mut().enumerate() {
            let kept = self.kept_state(&old, layout, field);
            *value = match kept {
                Some((Value::Entity(handle), _)) => Value::Entity(self.handle(handle)),
                Some((value, _)) => value,
                None => Value::of_data(&layout.state[field].default),
            };
            let slot = Slot { owner, field };
            match kept {
                _ if *value != Value::BOXED => {}
                Some((_, item)) => self.boxed.push((Item::Int(slot.key()), item)),
                None => self.at_defaults.push(slot),
            }
        }
    }

    /// A field's value in the new version's numbers, or `None` if what it names is gone.
    fn renumbered(&self, field: Field, stored: f64) -> Option<f64> {
        match field.def().holds {
            _ if stored == NONE => Some(stored),
            Holds::Name(list) => {
                let name = &list.of(&self.old.world.schema)[stored as usize];
                position(list.of(&self.content.schema), name).map(|index| index as f64)
            }
            Holds::Entity => Some(self.handle(Handle(stored as u64)).0 as f64),
            _ => Some(stored),
        }
    }

    fn table(&mut self, old: &Table, kind: usize, table: &mut Table) {
        let layout = table.layout.clone();
        let with_columns: Vec<Field> =
            Field::ALL.iter().copied().filter(|&field| old.column(field).is_some()).collect();
        for old_row in old.living() {
            let old_handle = old.ids[old_row];
            let handle = self.handle(old_handle);
            let row = table.push(handle, old.born[old_row]);
            table.edit_row(row).flags[row] = old.flags[old_row];
            // A number that is still as the old version declared it becomes an integer, or not, with the new default.
            let as_declared = !(old.integers[old_row] ^ old.layout.integers);
            table.edit_row(row).integers[row] = old.integers[old_row] & !as_declared | layout.integers & as_declared;
            for &field in &with_columns {
                let stored = old.get(field, old_row);
                let Some(value) = self.renumbered(field, stored) else { continue };
                let follows_new_default = stored == old.layout.default_of(field) && value != layout.default_of(field);
                if !follows_new_default {
                    table.set(field, row, value);
                }
            }
            let sprite = table.sprite(row).and_then(|sprite| self.content.sprites.get(sprite));
            if !self.content.kinds[kind].has_pose(table.get(Field::Pose, row) as usize, sprite) {
                table.set(Field::Pose, row, layout.default_of(Field::Pose));
            }
            for point in old.trail(old_row).filter(|_| layout.trail_ticks > 0) {
                table.extend_trail(row, point);
            }
            let old_state = OldState { owner: old_handle, layout: &old.layout, values: old.state(old_row) };
            self.state(old_state, handle, &layout, table.state_mut(row));
            let slots = table.edit_row(row).timelines.of_mut(row);
            old.layout.timeline.carry(old.timelines.of(old_row), &layout.timeline, slots);
        }
    }

    /// Call once the tables have been carried over.
    fn globals(&mut self, world: &mut World) {
        let old = &self.old.world;
        let schema = &self.content.schema;
        let old_state = OldState { owner: Handle::WORLD, layout: &old.schema.game, values: &old.state };
        self.state(old_state, Handle::WORLD, &schema.game, &mut world.state);
        old.schema.game.timeline.carry(&old.timeline, &schema.game.timeline, &mut world.timeline);
        let song = old.globals.music.sound.and_then(|sound| schema.renumber(Declare::Sound, &old.schema, sound));
        world.globals = Globals {
            input: old.globals.input.carried(InputNames::of(&old.schema), schema),
            last_input: old.globals.last_input.carried(InputNames::of(&old.schema), schema),
            music: Music { sound: song, ..old.globals.music },
            rows: world.population(),
            values: world.tables.iter().map(|table| table.count() * table.values_per_row()).sum(),
            ..old.globals.clone()
        };
        world.overrides.is_unhurtable = old.overrides.is_unhurtable;
        // The workers of `check` each load the same scripts, so its numbers hold in all of them.
        world.overrides.check_state = old.overrides.check_state.clone();
        world.touching = self.pairs(&old.touching);
        world.cancelled = self.pairs(&old.cancelled);
        for touch in &mut world.globals.tagged_touches {
            touch.pair = (self.handle(touch.pair.0), self.handle(touch.pair.1));
        }
        world.globals.tagged_touches.sort_unstable();
    }

    fn spawners(&self, world: &mut World) {
        let old = &self.old.world;
        for (old_index, state) in old.spawners.iter().enumerate() {
            let Some(index) = self.content.schema.renumber(Declare::Spawner, &old.schema, old_index) else {
                continue;
            };
            world.spawners[index] = SpawnerState {
                alive: state.alive.iter().map(|&handle| self.handle(handle)).collect(),
                pruned: Default::default(),
                streak: Streak { kind: self.kind(state.streak.kind), ..state.streak },
                ..*state
            };
            if let Some(queue) = old.overrides.spawn_queues.get(&old_index) {
                world.overrides.spawn_queues.insert(index, queue.iter().map(|&kind| self.kind(kind)).collect());
            }
        }
    }
}

fn lost_fields(old: &Layout, new: &Layout) -> Vec<String> {
    let gone = old.state.iter().filter(|field| new.state_index(&field.name).is_none());
    gone.map(|field| format!("dropped the field {}.{}", old.name, field.name)).collect()
}

/// What becomes of some positions in a changed timeline, in words. `title` says whose it is.
fn restarts<'a>(title: &str, old: &Layout, new: &Layout, positions: impl Iterator<Item = &'a [f64]>) -> Vec<String> {
    if old.timeline == new.timeline || old.timeline.slots == 0 || new.timeline.slots == 0 {
        return Vec::new();
    }
    let carry = |slots| old.timeline.carry(slots, &new.timeline, &mut vec![0.0; new.timeline.slots]);
    let outcomes: BTreeSet<Carried> = positions.map(carry).collect();
    let describe = |outcome| match outcome {
        Carried::Kept => None,
        Carried::PhaseRestarted(phase) => {
            Some(format!("the phase `{phase}` of {title} starts again: its steps changed"))
        }
        Carried::BranchesRestarted => Some(format!("the steps beside the phase of {title} start again")),
        Carried::Restarted => Some(format!("the timeline of {title} starts again: its steps changed")),
    };
    outcomes.into_iter().filter_map(describe).collect()
}

impl World {
    /// Which of this world's timelines would start again under another version, in words.
    pub(crate) fn restarts(&self, schema: &Schema) -> Vec<String> {
        let mut all = restarts("the game", &self.schema.game, &schema.game, std::iter::once(&self.timeline[..]));
        for (old_kind, table) in self.tables.iter().enumerate() {
            let name = &table.layout.name;
            let Some(kind) = schema.renumber(Declare::Entity, &self.schema, old_kind).filter(|_| table.count() > 0)
            else {
                continue;
            };
            let positions = table.living().map(|row| table.timelines.of(row));
            all.extend(restarts(&format!("`{name}`"), &table.layout, &schema.kinds[kind], positions));
        }
        all
    }

    /// What this world would lose under another version, in words.
    pub(crate) fn losses(&self, schema: &Schema) -> Vec<String> {
        let mut losses = lost_fields(&self.schema.game, &schema.game);
        let in_play = (0..=self.depth()).filter_map(|depth| self.scene_at(depth));
        for scene in in_play.filter(|&scene| schema.renumber(Declare::Scene, &self.schema, scene).is_none()) {
            losses.push(format!("left the scene `{}`: it is gone", self.schema.scenes[scene]));
        }
        for (old_kind, table) in self.tables.iter().enumerate().filter(|(_, table)| table.count() > 0) {
            let name = &table.layout.name;
            match schema.renumber(Declare::Entity, &self.schema, old_kind) {
                Some(kind) => losses.extend(lost_fields(&table.layout, &schema.kinds[kind])),
                None => losses.push(format!("removed {} live `{name}`: the type is gone", table.count())),
            }
        }
        losses
    }
}

impl Snapshot {
    /// With notices of what could not go on in the new code.
    pub(crate) fn carried_to(&self, content: &Content, program: &Arc<Program>) -> (Self, Vec<String>) {
        let old = &self.world;
        let renumber = |kind| content.schema.renumber(Declare::Entity, &old.schema, kind).unwrap_or(Handle::GONE);
        let kinds = (0..old.schema.kind_names().len()).map(renumber).collect();
        let mut carrier = Carrier { old: self, content, kinds, boxed: Vec::new(), at_defaults: Vec::new() };

        let mut world = World::new(&content.schema, old.globals.seed);
        for (old_kind, table) in old.tables.iter().enumerate() {
            let kind = carrier.kind(old_kind);
            if kind != Handle::GONE {
                carrier.table(table, kind, &mut world.tables[kind]);
            }
        }
        carrier.globals(&mut world);
        carrier.play_area(&mut world);
        carrier.tasks(&mut world);
        carrier.flow(&mut world);
        carrier.spawners(&mut world);

        let reload = Reload::between(&self.heap, program);
        let mut notices = Vec::from_iter(world.settle_tasks(content, &self.heap, reload.as_ref()));
        let keys = world.tasks.iter().map(|task| Item::Int(task.id as i64));
        let threads = keys.map(|key| (key, self.heap.root(Id::THREADS).get(key)));
        let roots = [std::mem::take(&mut carrier.boxed), threads.filter(|&(_, thread)| thread != Item::Nil).collect()];
        let (heap, outdated) = self.heap.carried(reload.as_ref(), roots, &|bits| carrier.object(bits));
        notices.extend(outdated);
        (Self { world, heap, at_defaults: carrier.at_defaults }, notices)
    }
}
