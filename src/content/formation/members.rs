//! Reads a formation's `members`, and measures what they cover.

use super::{Formation, Member};
use crate::collision::{Aabb, Vec2};
use crate::content::option_reader::OptionReader;
use crate::content::problems::Problems;
use crate::content::{Content, Declare, Field};
use crate::fault::Fault;
use crate::values::{Checked, Data, DataTable, DataValue, Problem};

/// What names the type of a formation's first member, if that much of it is right.
pub fn first_member(members: &Data) -> Option<&Data> {
    let member = members.list().ok()?.first()?;
    member.as_table().map_or(Some(member), |table| table.list.first())
}

pub fn read(members: &Data, content: &Content, problems: &Problems) -> Checked<Formation> {
    let list = members.list()?;
    if list.is_empty() {
        return Err(members.error("a formation needs a member"));
    }
    let members: Vec<Member> =
        list.iter().filter_map(|member| problems.ok(read_member(member, content, problems))).collect();
    for member in members.iter().filter(|member| content.kinds[member.kind].formation.is_some()) {
        let fault = Fault::new("a formation cannot be a member of a formation");
        problems.add(Problem { fault, place: member.place.clone() });
    }
    let whole = members.iter().map(|member| member.area(content)).reduce(Aabb::union).unwrap_or_default();
    Ok(Formation { members, size: whole.size() })
}

/// `{ "type", field = value }`, or only the type's name.
pub fn read_member(data: &Data, content: &Content, problems: &Problems) -> Checked<Member> {
    let (name, keys) = match data.as_table() {
        None => (data, Default::default()),
        Some(DataTable { list, keys, .. }) if list.len() == 1 => (&list[0], keys.clone()),
        Some(_) => {
            let fault = Fault::new("expected one type's name, and then its fields");
            return Err(data.problem(fault.with_help("write { \"cactus\", x = 40 }".to_owned())));
        }
    };
    let kind = content.schema.read(Declare::Entity, name)?;
    let fields =
        Data { value: DataValue::Table(DataTable { keys, ..DataTable::default() }), place: data.place.clone() };
    let options = OptionReader { content, problems, kind: Some(kind), is_fan: false }.read(&fields)?;
    Ok(Member { kind, options, place: data.place.clone() })
}

impl Member {
    /// What it covers, relative to the formation's position.
    fn area(&self, content: &Content) -> Aabb {
        let layout = &content.schema.kinds[self.kind];
        let declared = |field| self.options.fixed.get(field).unwrap_or(layout.default_of(field));
        let kind = &content.kinds[self.kind];
        let pose = declared(Field::Pose) as usize;
        let own = match kind.sprites.of(pose) {
            Some(sprite) => content.sprites[sprite].area,
            None => kind.set(pose, 0).map(|set| set.hitbox.extent()).unwrap_or_default(),
        };
        let [left, right] = match self.options.span_of(Field::X) {
            Some(span) => [span.low, span.high],
            None => [self.options.fixed.get(Field::X).unwrap_or(0.0); 2],
        };
        let y = declared(Field::Y);
        Aabb { min: own.min + Vec2::new(left, y), max: own.max + Vec2::new(right, y) }
    }
}
