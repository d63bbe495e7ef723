//! Delivers the tick's contacts: `before`, damage, `on_hit`, deaths.

use super::Game;
use crate::content::{Hook, PairHook};
use crate::fault::{Fault, FaultKind};
use crate::limits;
use crate::meter;
use crate::script::{Arg, ContactView};
use crate::values::{ContactUse, Scalar};
use crate::world::{Detail, Detector, Found, Handle, Hit, Overload, Reason, TaggedTouch};

/// One contact on its way to the scripts.
#[derive(Clone, Copy)]
struct Delivery<'a> {
    hit: &'a Hit,
    began: bool,
    /// As `a` sees it. `None` if no script can see its details.
    view: Option<ContactView<'a>>,
}

impl<'a> Delivery<'a> {
    #[inline]
    fn new(hit: &'a Hit, detail: Option<&'a Detail>, began: bool) -> Self {
        let view = detail.map(|detail| ContactView {
            contact: detail.contact,
            tags: [0, 1].map(|side| detail.tags[side].as_deref()),
            began,
            is_thin: detail.is_thin,
        });
        Self { hit, began, view }
    }
}

impl Game {
    pub(super) fn run_contacts(&self, detector: &mut Detector) -> Result<(), Fault> {
        self.script.begin_rule("a contact", None);
        let searched = detector.find(&mut self.world_mut(), &self.content);
        searched.map_err(|overload| self.too_many_contacts(overload))?;
        let found = &mut detector.found;
        let has_hits = !found.hits.is_empty();
        let mut dropped = Vec::new();
        let mut cancelled = std::mem::take(&mut found.cancelled);
        let mut tagged = Vec::new();
        for hit in &found.hits {
            let is_due = self.world().is_contact_due(&self.content, hit);
            if let Some(tags) = &self.content.pairs[hit.pair as usize].tags {
                if is_due {
                    let has_begun = self.offer(found, hit)? == Outcome::Begun;
                    tagged.push(TaggedTouch { pair: (hit.a, hit.b), tags: tags.key(), has_begun });
                }
            } else if !is_due {
                dropped.push(hit.entities());
            } else if self.offer(found, hit)? == Outcome::YetToBegin {
                cancelled.push(hit.entities());
            }
        }
        // A contact that never came must count as beginning when it does come.
        if !dropped.is_empty() {
            dropped.sort_unstable();
            found.touching.retain(|pair| dropped.binary_search(pair).is_err());
        }
        let mut world = self.world_mut();
        world.globals.contacts += found.touching.len() as u64;
        std::mem::swap(&mut world.touching, &mut found.touching);
        cancelled.sort_unstable();
        world.cancelled = cancelled;
        world.note_tagged_touches(tagged);
        // A callback may have moved or removed a parent.
        if has_hits {
            world.follow_parents(&self.content);
        }
        Ok(())
    }

    /// While players cannot be hurt: every two entities that met in the tick just played, even if one was spared.
    pub(crate) fn meetings(&self) -> Vec<(Handle, Handle)> {
        self.scratch.borrow().detector.found.hits.iter().map(Hit::entities).collect()
    }

    fn is_cancelled(&self, delivery: Delivery) -> Result<bool, Fault> {
        for &hook in &self.content.pairs[delivery.hit.pair as usize].before {
            let cancels = |answer: Scalar| matches!(answer, Scalar::Bool(false));
            let ask = |args: &[Arg]| self.script.call_and_read(hook.callback, args, cancels);
            if self.with_arguments(delivery, hook, ask).transpose()? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Asks `before` about a contact whose response is yet to be made. One that it cancels is noted in `found`.
    pub(super) fn allows_response(&self, hit: &Hit, detail: &Detail, found: &mut Found) -> Result<bool, Fault> {
        let (were_apart, is_first) = self.world_mut().history_of(hit);
        let is_cancelled = self.is_cancelled(Delivery::new(hit, Some(detail), were_apart))?;
        if is_cancelled {
            found.touching.push(hit.entities());
            found.cancelled.extend(is_first.then(|| hit.entities()));
        }
        Ok(!is_cancelled)
    }

    /// Delivers a contact, unless a `before` cancels it.
    fn offer(&self, found: &Found, hit: &Hit) -> Result<Outcome, Fault> {
        let pair = &self.content.pairs[hit.pair as usize];
        let mut world = self.world_mut();
        let pierces = |entity| world.strikes_only_at_first(entity);
        let does_history_matter =
            pair.contact_use != ContactUse::None || !pair.before.is_empty() || hit.sides().into_iter().any(pierces);
        let (were_apart, is_first) = match &pair.tags {
            Some(tags) => world.history_of_tagged(hit, tags.key()),
            None if does_history_matter => world.history_of(hit),
            None => (true, true),
        };
        drop(world);
        let is_yet_to_ask = !pair.before.is_empty() && !pair.has_response();
        if is_yet_to_ask && self.is_cancelled(Delivery::new(hit, found.detail(hit), were_apart))? {
            return Ok(if is_first { Outcome::YetToBegin } else { Outcome::Begun });
        }
        self.deliver(Delivery::new(hit, found.detail(hit), is_first))?;
        Ok(Outcome::Begun)
    }

    fn deliver(&self, delivery: Delivery) -> Result<(), Fault> {
        let Delivery { hit, began, .. } = delivery;
        let [a, b] = hit.sides();
        if self.script.is_traced() {
            self.script.begin_rule("the `damage` of a contact", Some(self.content.pairs[hit.pair as usize].place.pos));
        }
        let is_a_spent = self.world_mut().strike(&self.content, a, b, began);
        let strikes_back = self.content.pairs[hit.pair as usize].tags.is_none();
        let is_b_spent = strikes_back && self.world_mut().strike(&self.content, b, a, began);
        for &hook in &self.content.pairs[hit.pair as usize].on_hit {
            self.tell(delivery, hook)?;
        }
        let (older, newer) = hit.entities();
        for handle in [older, newer] {
            for &callback in self.content.kinds[handle.kind()].hooks(Hook::Hit) {
                self.tell(delivery, PairHook { callback, is_swapped: handle == hit.b })?;
            }
        }
        self.finish_deaths(Some([hit.a, hit.b]))?;
        if is_a_spent {
            self.world_mut().remove(&self.content, a, Reason::Spent);
        }
        if is_b_spent {
            self.world_mut().remove(&self.content, b, Reason::Spent);
        }
        Ok(())
    }

    /// Has `call` call a hook, with the two in the hook's own order. `None` if the hook is not to hear of the contact.
    #[inline(always)]
    fn with_arguments<T>(&self, delivery: Delivery, hook: PairHook, call: impl FnOnce(&[Arg]) -> T) -> Option<T> {
        let Delivery { hit, began, view } = delivery;
        let [own, other] = if hook.is_swapped { [hit.b, hit.a] } else { [hit.a, hit.b] };
        self.script.hint(hit.sides()[usize::from(hook.is_swapped)]);
        let seen;
        let contact = match hook.callback.contact_use {
            ContactUse::None => return Some(call(&[Arg::Entity(own), Arg::Entity(other), Arg::World])),
            ContactUse::ReadsBegan => Arg::Began(began),
            contact_use => {
                seen = if hook.is_swapped { view?.flipped() } else { view? };
                Arg::Contact { view: &seen, may_be_kept: contact_use == ContactUse::Any }
            }
        };
        Some(call(&[Arg::Entity(own), Arg::Entity(other), Arg::World, contact]))
    }

    #[inline]
    fn tell(&self, delivery: Delivery, hook: PairHook) -> Result<(), Fault> {
        self.with_arguments(delivery, hook, |args| self.script.call(hook.callback, args)).unwrap_or(Ok(()))
    }

    pub(super) fn too_many_contacts(&self, overload: Overload) -> Fault {
        let pair = &self.content.pairs[overload.pair];
        let world = self.world();
        let most_numerous = |kinds: &[usize]| {
            let kind = kinds.iter().copied().max_by_key(|&kind| world.tables[kind].count()).unwrap_or(0);
            if self.content.kinds[kind].is_tile {
                return "tiles".to_owned();
            }
            format!("{} `{}`", world.tables[kind].count(), self.content.kinds[kind].name)
        };
        let message = format!(
            "too many contacts between {} and {}: a tick may have {}, and must find them in time",
            most_numerous(&pair.a),
            most_numerous(pair.other()),
            limits::CONTACTS
        );
        let kind = if meter::is_spent() { FaultKind::Time } else { FaultKind::Limit };
        let fault = Fault::new(message).of_kind(kind).with_help("are they all in one spot?".to_owned());
        self.script.blame(fault, &pair.place)
    }
}

/// For damage, a contact begins only once one has been delivered.
#[derive(PartialEq)]
enum Outcome {
    Begun,
    YetToBegin,
}
