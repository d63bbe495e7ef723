//! Hashes of a world: of all of it for replays, and of what matters to survival for the search.
//!
//! Stored replays hold these hashes, so what release e98b7b7 hashed, and in which order, must stay as it is. Whatever
//! is added to the world may enter the hash only while a game makes use of it.

use crate::collision::Vec2;
use crate::content::{Field, Hashing, Holds, NONE, TimelineShape, Tweened};
use crate::digest::Digest;
use crate::heap::{Heap, HeapHasher, Id, Item, Purpose};
use crate::world::level::camera::{Camera, Follow, Framing};
use crate::world::{Handle, Job, Object, Relevant, Request, Slot, Table, TaggedTouch, Task, TickInput, Value, World};
use std::sync::LazyLock;

/// How many fields the release had. It is mixed into the hash, so it does not grow with [`Field::COUNT`].
const RELEASED_FIELD_COUNT: usize = 35;

/// The fields that are always hashed, with their numbers and in that order.
static RELEASED_FIELDS: LazyLock<Vec<(usize, Field)>> = LazyLock::new(|| {
    let numbered = |&field: &Field| match field.def().hashing {
        Hashing::Released(number) => Some((usize::from(number), field)),
        _ => None,
    };
    let mut fields: Vec<_> = Field::ALL.iter().filter_map(numbered).collect();
    fields.sort_unstable();
    fields
});

impl World {
    /// Of one table in `state`. Equal hashes mean equal tables, but equal tables may have other hashes.
    pub fn hash_of_field(&self, heap: &Heap, slot: Slot) -> u64 {
        let words = Words { world: self, is_search_key: false };
        let mut digest = Digest::default();
        HeapHasher::new(heap, Purpose::Key)
            .add(slot.item_in(heap), &mut digest, &|item, digest| words.add_item(item, digest));
        digest.finish()
    }

    /// A search key of the game's own `state` and the scripts' locals alone.
    pub fn hash_of_state(&self, heap: &Heap, relevant: &Relevant) -> u64 {
        let mut hasher = Hasher::new(self, heap, Some(relevant));
        hasher.state(self.tables.len(), Handle::WORLD, &self.state);
        hasher.add_locals();
        hasher.digest.finish()
    }

    /// Of everything, or of what is `relevant`.
    pub fn hash(&self, heap: &Heap, relevant: Option<&Relevant>) -> u64 {
        let mut hasher = Hasher::new(self, heap, relevant);
        hasher.globals();
        for (kind, table) in self.tables.iter().enumerate() {
            if !table.ids.is_empty() && relevant.is_none_or(|relevant| relevant.kinds[kind]) {
                hasher.table(kind, table);
            }
        }
        for spawner in 0..self.spawners.len() {
            hasher.spawner(spawner);
        }
        hasher.contacts();
        for task in self.tasks.iter() {
            hasher.task(task);
        }
        if relevant.is_some() {
            hasher.add_locals();
        }
        hasher.digest.finish()
    }
}

/// Turns single values into the words of a hash.
#[derive(Clone, Copy)]
struct Words<'a> {
    world: &'a World,
    is_search_key: bool,
}

impl Words<'_> {
    /// A search key must not depend on how many entities have come and gone, so it knows them by their rows.
    fn entity(self, handle: Handle) -> u64 {
        if !self.is_search_key || handle.is_tile() {
            return handle.id();
        }
        self.world.find(handle).map_or(0, |entity| Handle::new(entity.row as u64 + 1, handle.kind()).0)
    }

    fn add_plain(self, value: Value, digest: &mut Digest) {
        let (tag, word) = match value {
            Value::Nil | Value::Boxed(_) => (0, 0),
            Value::Bool(value) => (1, u64::from(value)),
            Value::Int(value) => (2, value as u64),
            Value::Float(value) => (3, if value.is_nan() { 0 } else { value.to_bits() }),
            Value::Entity(handle) => (4, self.entity(handle)),
        };
        digest.word(tag);
        digest.word(word);
    }

    /// The ids of tasks count every function that a timeline has called, so they are known by their places.
    fn task(self, id: u64) -> u64 {
        self.world.tasks.place_of(id).map_or(0, |place| place as u64 + 1)
    }

    fn add_item(self, item: Item, digest: &mut Digest) {
        let value = match item {
            Item::Bool(flag) => Value::Bool(flag),
            Item::Int(number) => Value::Int(number),
            Item::Float(number) => Value::Float(number),
            Item::Handle(bits) => return self.add_object(bits, digest),
            _ => Value::Nil,
        };
        self.add_plain(value, digest);
    }

    fn add_object(self, bits: u64, digest: &mut Digest) {
        let word = match Object::from_bits(bits) {
            Some(Object::Entity(handle)) => return self.add_plain(Value::Entity(handle), digest),
            Some(Object::Group(handle, _)) => self.entity(handle),
            Some(Object::Task(id)) => self.task(id),
            _ => 0,
        };
        digest.word(!(bits % (1 << Object::TAG_BITS)));
        digest.word(word);
    }

    #[inline]
    fn add_field(self, holds: Holds, stored: f64, digest: &mut Digest) {
        match holds {
            _ if stored == NONE => digest.number(stored),
            Holds::Entity => digest.word(self.entity(Handle(stored as u64))),
            // By name, so that a mod which only adds names changes no hash.
            Holds::Name(list) if !self.is_search_key => {
                digest.bytes(list.of(&self.world.schema)[stored as usize].as_bytes());
            }
            _ => digest.number(stored),
        }
    }
}

struct Hasher<'a> {
    world: &'a World,
    words: Words<'a>,
    relevant: Option<&'a Relevant>,
    heap: &'a Heap,
    items: HeapHasher<'a>,
    digest: Digest,
}

impl<'a> Hasher<'a> {
    fn new(world: &'a World, heap: &'a Heap, relevant: Option<&'a Relevant>) -> Self {
        let is_search_key = relevant.is_some();
        let items = HeapHasher::new(heap, if is_search_key { Purpose::Key } else { Purpose::Replay });
        Self { world, words: Words { world, is_search_key }, relevant, heap, items, digest: Digest::default() }
    }

    fn has_clock(&self) -> bool {
        self.relevant.is_none_or(|relevant| relevant.clock)
    }

    fn has_tick(&self) -> bool {
        self.relevant.is_none_or(|relevant| relevant.tick)
    }

    fn globals(&mut self) {
        let world = self.world;
        let globals = &world.globals;
        if self.has_tick() {
            self.digest.word(globals.tick.into());
        }
        if self.relevant.is_some_and(|relevant| relevant.clock) {
            self.digest.word(u64::from(world.clock()) << 32 | u64::from(world.overrides.check_state.played));
        }
        self.digest.word(u64::from(globals.over) | u64::from(world.overrides.is_unhurtable) << 1);
        if self.relevant.is_none_or(|relevant| relevant.buttons) {
            self.digest.word(globals.input.buttons);
        }
        self.digest.word(globals.random.state);
        if self.relevant.is_none() {
            self.digest.word(globals.last_input.buttons);
            self.digest.word(globals.spawned);
            self.digest.word(globals.contacts);
            self.digest.bytes(globals.music.sound.map_or(&[], |sound| world.schema.sounds[sound].as_bytes()));
        }
        if self.relevant.is_none_or(|relevant| relevant.score) {
            self.words.add_plain(globals.score, &mut self.digest);
        }
        self.state(world.tables.len(), Handle::WORLD, &world.state);
        self.timeline(&world.schema.game.timeline, &world.timeline);
        self.play_area();
        self.pointer_and_axes();
        self.flow();
    }

    /// No rule looks at those of the tick before, but for a menu at whether the pointer has moved.
    fn pointer_and_axes(&mut self) {
        let TickInput { pointer, axes, .. } = self.world.globals.input;
        if let Some([x, y]) = pointer.filter(|_| self.relevant.is_none_or(|relevant| relevant.pointer)) {
            self.digest.word(1 << 32 | u64::from(x) << 16 | u64::from(y));
        }
        for (axis, [x, y]) in (2..).zip(axes).filter(|(_, tilt)| *tilt != [0; 2] && self.relevant.is_none()) {
            self.digest.word(axis << 32 | u64::from(x as u16) << 16 | u64::from(y as u16));
        }
    }

    fn flow(&mut self) {
        let world = self.world;
        let flow = &world.globals.flow;
        let (has_clock, has_tick) = (self.has_clock(), self.has_tick());
        let times = [(flow.lag, has_tick), (flow.run_began, has_tick), (flow.state.began, has_clock)];
        let times = times.map(|(time, counts)| if counts { time.into() } else { 0 });
        if self.relevant.is_some() {
            self.digest.word(flow.state.scroll as u64);
        }
        let others =
            [flow.frozen.into(), flow.taps, flow.state.cursor as u64, flow.ending.is_some().into(), flow.spent];
        for (place, word) in (1..).zip(times.into_iter().chain(others)).filter(|&(_, word)| word != 0) {
            self.digest.word(place);
            self.digest.word(word);
        }
        self.scene_timeline(world.depth(), &flow.state.timeline);
        for request in &flow.requests {
            self.digest.bytes(match request {
                Request::Push(scene) => world.schema.scenes[*scene].as_bytes(),
                Request::Pop => b":pop",
                Request::Restart => b":restart",
            });
        }
        for (depth, pushed) in flow.pushed.iter().enumerate() {
            self.digest.bytes(world.schema.scenes[pushed.scene].as_bytes());
            self.digest.word(pushed.under.cursor as u64);
            self.digest.word(if has_clock { pushed.clock.into() } else { 0 });
            self.scene_timeline(depth, &pushed.under.timeline);
        }
    }

    /// Each part counts only where a game has made use of it.
    fn play_area(&mut self) {
        let globals = &self.world.globals;
        for scene in [globals.scene, globals.next_scene].into_iter().flatten() {
            self.digest.bytes(self.world.schema.scenes[scene].as_bytes());
        }
        if self.relevant.is_none_or(|relevant| relevant.camera) {
            globals.cameras.0.iter().for_each(|camera| self.camera(camera));
        }
        if let Some(ambient) = globals.ambient {
            self.digest.bytes(&ambient);
        }
        if globals.tile_edits.hash() != 0 {
            self.digest.word(globals.tile_edits.hash());
        }
    }

    fn camera(&mut self, camera: &Camera) {
        let Framing { position, zoom, .. } = camera.now;
        if position != Vec2::ZERO || zoom != 1.0 {
            for number in [position.x, position.y, zoom] {
                self.digest.number(number);
            }
        }
        match camera.follow {
            None => {}
            Some(Follow::Nothing) => self.digest.word(0),
            Some(Follow::Selector(selector)) => self.digest.bytes(self.world.schema.selectors[selector].as_bytes()),
            Some(Follow::Entity(handle)) => self.digest.word(self.words.entity(handle)),
        }
    }

    /// `index` is the owner's type, or for the world one past the last.
    fn state(&mut self, index: usize, owner: Handle, values: &[Value]) {
        let words = self.words;
        for (field, &value) in values.iter().enumerate() {
            if self.relevant.is_some_and(|relevant| !relevant.state[index][field]) {
                continue;
            }
            match value {
                Value::Boxed(_) => self.item(Slot { owner, field }.item_in(self.heap)),
                _ => words.add_plain(value, &mut self.digest),
            }
        }
    }

    fn item(&mut self, item: Item) {
        self.items.add(item, &mut self.digest, &|item, digest| self.words.add_item(item, digest));
    }

    /// How play has changed the locals and tables that the scripts made while loading.
    fn add_locals(&mut self) {
        self.items.add_loaded(&mut self.digest, &|item, digest| self.words.add_item(item, digest));
    }

    fn timeline(&mut self, shape: &TimelineShape, slots: &[f64]) {
        if !self.has_clock() {
            return;
        }
        let mut task_slots = shape.task_slots.iter().peekable();
        for (slot, &value) in slots.iter().enumerate() {
            if task_slots.next_if_eq(&&slot).is_none() {
                self.digest.number(value);
            }
        }
    }

    fn scene_timeline(&mut self, depth: usize, slots: &[f64]) {
        if let Some(scene) = self.world.scene_at(depth) {
            self.timeline(&self.world.schema.scene_timelines[scene], slots);
        }
    }

    fn task(&mut self, task: &Task) {
        self.digest.word(self.words.entity(task.owner));
        self.digest.word(task.wake.saturating_sub(self.world.clock_of(task)).into());
        self.digest.word(task.scene.map_or(0, |depth| u64::from(depth) + 1));
        match &task.job {
            Job::Sleep | Job::Ended => self.digest.word(0),
            Job::Until => self.digest.word(1),
            Job::Await(awaited) => self.digest.word(2 + self.words.task(*awaited)),
            Job::Tween(tweening, done) => {
                self.digest.word(!(u64::from(*done) << 8 | tweening.ease as u64));
                self.digest.number(tweening.ticks);
                for point in tweening.way.iter().flatten() {
                    self.digest.number(point.x);
                    self.digest.number(point.y);
                }
                for &(subject, [from, to]) in &tweening.tracks {
                    match subject {
                        Tweened::Field(field) => self.digest.bytes(field.name().as_bytes()),
                        Tweened::State(index) => self.digest.word(index as u64),
                        Tweened::Ambient => self.digest.bytes(b"ambient"),
                        Tweened::Score => self.digest.bytes(b"score"),
                    }
                    self.digest.number(from);
                    self.digest.number(to);
                }
            }
        }
        if self.relevant.is_some() {
            self.item(self.heap.root(Id::THREADS).get(Item::Int(task.id as i64)));
        }
    }

    /// When an entity was spawned. Without the tick it goes by the clock of its scene, which a pause does not move.
    fn birth(&self, table: &Table, row: usize) -> u32 {
        let world = self.world;
        if self.has_tick() {
            return table.born[row];
        }
        if !self.has_clock() {
            return 0;
        }
        let clock = world.clock_at(world.depth_of(table.ids[row]));
        clock.wrapping_sub(world.globals.tick - table.born[row])
    }

    fn table(&mut self, kind: usize, table: &Table) {
        self.digest.bytes(table.layout.name.as_bytes());
        self.digest.word(table.ids.len() as u64);
        let is_animated = self.relevant.is_none_or(|relevant| relevant.animations[kind]);
        for &(number, field) in RELEASED_FIELDS.iter() {
            if is_animated || field != Field::PoseAge {
                self.released_field(table, field, number);
            }
        }
        self.later_fields(table);
        for (row, &handle) in table.ids.iter().enumerate() {
            if self.relevant.is_none() {
                self.digest.word(handle.id());
                self.digest.word(table.integers[row].into());
            }
            self.digest.word(u64::from(self.birth(table, row)) << 8 | u64::from(table.flags[row]));
            self.state(kind, handle, table.state(row));
            self.timeline(&table.layout.timeline, table.timelines.of(row));
            for point in table.trail(row) {
                self.digest.number(point.x);
                self.digest.number(point.y);
            }
        }
    }

    fn released_field(&mut self, table: &Table, field: Field, number: usize) {
        let holds = field.def().holds;
        let default = table.layout.default_of(field);
        if self.relevant.is_none() {
            self.words.add_field(holds, default, &mut self.digest);
        }
        // Whether a field has a column is history, not state, so only the values that differ count.
        for (row, &stored) in table.column(field).unwrap_or_default().iter().enumerate() {
            if stored != default {
                self.digest.word((row * RELEASED_FIELD_COUNT + number) as u64);
                self.words.add_field(holds, stored, &mut self.digest);
            }
        }
    }

    /// Each value that is not the engine's default. They are summed, so that the order of the fields does not matter.
    fn later_fields(&mut self, table: &Table) {
        let mut sum = 0u64;
        let counts = |field: &Field| match field.def().hashing {
            Hashing::WhenUsed => true,
            Hashing::OnlyInSearch => self.words.is_search_key,
            Hashing::Released(_) | Hashing::Never => false,
        };
        let later = Field::ALL.iter().copied().filter(counts);
        for field in later.filter(|&field| !table.is_unused(field)) {
            let def = field.def();
            let name =
                Digest::of(Digest::of(0, def.group.map_or("", |group| group.name()).as_bytes()), def.name.as_bytes());
            for row in (0..table.ids.len()).filter(|&row| table.get(field, row) != def.default) {
                let mut digest = Digest::default();
                digest.word(name);
                digest.word(row as u64);
                self.words.add_field(def.holds, table.get(field, row), &mut digest);
                sum = sum.wrapping_add(digest.finish());
            }
        }
        if sum != 0 {
            self.digest.word(sum);
        }
    }

    fn spawner(&mut self, index: usize) {
        let world = self.world;
        let state = &world.spawners[index];
        let queue = world.overrides.spawn_queues.get(&index);
        if state.last.is_none() && queue.is_none() {
            return;
        }
        self.digest.word(state.random.state);
        self.digest.word(state.last.unwrap_or(0).into());
        self.digest.word(state.streak.length as u64);
        self.digest.word(queue.map_or(0, |queue| queue.len() as u64 + 1));
        self.digest.bytes(world.schema.kinds.get(state.streak.kind).map_or(&[], |layout| layout.name.as_bytes()));
        for &handle in state.alive.iter().filter(|&&handle| world.find_living(handle).is_some()) {
            self.digest.word(self.words.entity(handle));
        }
    }

    /// They are summed, since the order in which contacts are found is not part of the world.
    fn contacts(&mut self) {
        let mut sum = 0u64;
        for &(a, b) in self.world.touching.iter().chain(&self.world.cancelled) {
            sum = sum.wrapping_add(Digest::of(self.words.entity(a), &self.words.entity(b).to_le_bytes()));
        }
        for &TaggedTouch { pair: (a, b), tags, has_begun } in &self.world.globals.tagged_touches {
            let first = Digest::of(tags ^ u64::from(has_begun), &self.words.entity(a).to_le_bytes());
            sum = sum.wrapping_add(Digest::of(first, &self.words.entity(b).to_le_bytes()));
        }
        self.digest.word(sum);
    }
}
