//! Carries a world over to another version of the scripts, by name.

use super::heap::{Heap, Item, Snapshot};
use super::{Handle, Slot, Table, Value, World};
use crate::content::{Content, Field, Layout, NONE, Schema};

fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|known| known == name)
}

impl Schema {
    /// The input bits of an older version, as this one numbers them.
    pub fn carry_input(&self, old: &[(String, usize)], held: u64) -> u64 {
        let bit = |action| self.actions.iter().position(|known| known == action).map_or(0, |bit| 1 << bit);
        old.iter()
            .enumerate()
            .take(64)
            .filter(|(index, _)| held >> index & 1 == 1)
            .map(|(_, action)| bit(action))
            .fold(0, |all, bit| all | bit)
    }
}

struct Carrier<'a> {
    old: &'a Snapshot,
    content: &'a Content,
    /// The new number of each old type.
    kinds: Vec<usize>,
    heap: Heap,
}

impl Carrier<'_> {
    fn handle(&self, old: Handle) -> Handle {
        Handle::new(old.id(), self.kinds.get(old.kind()).copied().unwrap_or(Handle::GONE))
    }

    fn state(
        &mut self,
        (old_owner, old_layout, old_values): (Handle, &Layout, &[Value]),
        (owner, layout, values): (Handle, &Layout, &mut [Value]),
    ) {
        for (field, declared) in layout.state.iter().enumerate() {
            let kept = old_layout.state_index(&declared.name).and_then(|old_field| {
                let old_default = &old_layout.state[old_field].default;
                let item = match old_values[old_field] {
                    Value::Boxed => *self.old.heap.roots.get(&Slot { owner: old_owner, field: old_field })?,
                    value => Item::Plain(value),
                };
                (*old_default == declared.default || !self.old.heap.equals(item, old_default)).then_some(item)
            });
            values[field] = match kept {
                Some(Item::Plain(Value::Entity(handle))) => Value::Entity(self.handle(handle)),
                Some(Item::Plain(value)) => value,
                Some(_) => Value::Boxed,
                None => Value::of_default(&declared.default),
            };
            if values[field] == Value::Boxed {
                self.heap.roots.insert(Slot { owner, field }, kept.unwrap_or(Item::Default));
            }
        }
    }

    /// A field's value in the new version's numbers, or `None` if it should take the new default.
    fn field(&self, old: &Table, kind: usize, field: Field, value: f64) -> Option<f64> {
        let (old_schema, schema) = (&self.old.world.schema, &self.content.schema);
        let renamed = |value: f64| match field.names(old_schema).zip(field.names(schema)) {
            Some((old_names, names)) if value != NONE => {
                position(names, &old_names[value as usize]).map(|index| index as f64)
            }
            _ if field == Field::Parent && value != NONE => Some(self.handle(Handle(value as u64)).0 as f64),
            _ => Some(value),
        };
        let old_default = old.layout.defaults[field as usize];
        let redeclared =
            value == old_default && renamed(old_default) != Some(schema.kinds[kind].defaults[field as usize]);
        if redeclared { None } else { renamed(value) }
    }

    fn table(&mut self, old: &Table, kind: usize, table: &mut Table) {
        let layout = table.layout.clone();
        let differs = |&field: &Field| old.column(field).is_some();
        let fields: Vec<Field> = Field::ALL.into_iter().filter(differs).collect();
        for old_row in old.living() {
            let handle = self.handle(old.ids[old_row]);
            let row = table.push(handle, old.born[old_row]);
            let changed = (old.layout.ints ^ layout.ints) & !(old.ints[old_row] ^ old.layout.ints);
            (table.flags[row], table.ints[row]) = (old.flags[old_row], old.ints[old_row] ^ changed);
            for &field in &fields {
                if let Some(value) = self.field(old, kind, field, old.get(field, old_row)) {
                    table.set(field, row, value);
                }
            }
            let sprite = table.sprite(row).and_then(|sprite| self.content.sprites.get(sprite));
            if !self.content.kinds[kind].has_pose(table.get(Field::Pose, row) as usize, sprite) {
                table.set(Field::Pose, row, layout.defaults[Field::Pose as usize]);
            }
            self.state((old.ids[old_row], &old.layout, old.state(old_row)), (handle, &layout, table.state_mut(row)));
            if old.layout.timeline == layout.timeline {
                table.timeline_mut(row).copy_from_slice(old.timeline(old_row));
            }
        }
    }
}

impl World {
    /// What this world would lose under another version, in words.
    pub(crate) fn losses(&self, schema: &Schema) -> Vec<String> {
        let fields = |old: &Layout, new: &Layout| {
            let gone = old.state.iter().filter(|field| new.state_index(&field.name).is_none());
            gone.map(|field| format!("dropped the field {}.{}", old.name, field.name)).collect::<Vec<_>>()
        };
        let mut losses = fields(&self.schema.game, &schema.game);
        for table in self.tables.iter().filter(|table| table.count() > 0) {
            match position(schema.kind_names(), &table.layout.name) {
                Some(kind) => losses.extend(fields(&table.layout, &schema.kinds[kind])),
                None => {
                    losses.push(format!("removed {} live `{}`: the type is gone", table.count(), table.layout.name))
                }
            }
        }
        losses
    }
}

impl Snapshot {
    pub(crate) fn carried_to(&self, content: &Content) -> Self {
        let (old, schema) = (&self.world, &content.schema);
        let renumber = |layout: &Layout| position(schema.kind_names(), &layout.name).unwrap_or(Handle::GONE);
        let kinds = old.schema.kinds.iter().map(|layout| renumber(layout)).collect();
        let heap = Heap { roots: Default::default(), texts: self.heap.texts.clone(), tables: self.heap.tables.clone() };
        let mut carrier = Carrier { old: self, content, kinds, heap };

        let mut world = World::new(schema, old.globals.seed);
        for (table, kind) in old.tables.iter().zip(carrier.kinds.clone()).filter(|&(_, kind)| kind != Handle::GONE) {
            carrier.table(table, kind, &mut world.tables[kind]);
        }
        carrier.state((Handle::WORLD, &old.schema.game, &old.state), (Handle::WORLD, &schema.game, &mut world.state));
        if old.schema.game.timeline == schema.game.timeline {
            world.timeline.clone_from(&old.timeline);
        }
        world.globals = super::Globals {
            held: schema.carry_input(&old.schema.actions, old.globals.held),
            held_before: schema.carry_input(&old.schema.actions, old.globals.held_before),
            music: old.globals.music.and_then(|sound| position(&schema.sounds, &old.schema.sounds[sound])),
            rows: world.population(),
            values: world.tables.iter().map(|table| table.count() * table.values_per_row()).sum(),
            ..old.globals.clone()
        };
        for (name, state) in old.schema.spawners.iter().zip(&old.spawners) {
            let Some(index) = position(&schema.spawners, name) else { continue };
            let kind = |kind: usize| carrier.kinds.get(kind).copied().unwrap_or(Handle::GONE);
            world.spawners[index] = super::SpawnerState {
                alive: state.alive.iter().map(|&handle| carrier.handle(handle)).collect(),
                streak: (kind(state.streak.0), state.streak.1),
                script: state.script.as_ref().map(|script| script.iter().map(|&old| kind(old)).collect()),
                ..state.clone()
            };
        }
        let carried =
            |pairs: &[(Handle, Handle)]| pairs.iter().map(|&(a, b)| (carrier.handle(a), carrier.handle(b))).collect();
        (world.touching, world.cancelled) = (carried(&old.touching), carried(&old.cancelled));
        let mut heap = std::mem::take(&mut carrier.heap);
        heap.for_each_handle(|handle| carrier.handle(handle));
        Self { world, heap }
    }
}
