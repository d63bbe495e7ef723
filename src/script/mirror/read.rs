//! From Lua to a heap.

use super::items::{item_of, take_changes, track};
use crate::heap::{Body, Chunk, Draft, Heap, Id, Item, LOADED, Program, Record, TEXTS, Table, YOUNG, order_of_key};
use crate::script::context::{Registry, Stack};
use crate::script::lua::{Kind, Pointer, Raw};
use std::sync::Arc;

const USUAL_ENTRIES: usize = 8;

/// The heap as it is now.
pub fn capture(stack: Stack) -> Heap {
    let mut heap = stack.context().heap.borrow_mut();
    if stack.has_changes() {
        let mut reader = Reader { stack, draft: heap.draft(), parts: [YOUNG, TEXTS], unread: Vec::new() };
        for (id, keys) in take_changes(stack) {
            reader.read_again(id, heap.record(id), keys);
        }
        *heap = reader.finish();
    }
    if heap.is_due_for_compaction() {
        *heap = compact(stack, &heap);
    }
    heap.clone()
}

/// Lets go of the garbage, and gives all else its new id.
fn compact(stack: Stack, heap: &Heap) -> Heap {
    let (compacted, new_ids) = heap.compacted();
    let mut kept = Vec::new();
    heap.compare(&Heap::before_play(heap.program()), &mut |id, _, _| {
        if id.part() >= TEXTS {
            let object = stack.unbind(id);
            kept.extend(new_ids.get(&id).map(|&id| (id, object)));
        }
    });
    for (id, object) in kept {
        stack.bind(id, object);
        track(object, &compacted.record(id).body);
    }
    compacted
}

struct Reader<'a> {
    stack: Stack<'a>,
    draft: Draft,
    /// Where new objects go, and where new strings go.
    parts: [usize; 2],
    /// The objects that have ids, and no records yet.
    unread: Vec<(Id, Pointer)>,
}

impl Reader<'_> {
    fn finish(mut self) -> Heap {
        while let Some((id, object)) = self.unread.pop() {
            let birth = if object.kind() == Kind::Text { 0 } else { object.birth() };
            let body = self.body(object);
            self.put(id, object, Record { birth, body });
        }
        self.draft.finish()
    }

    fn put(&mut self, id: Id, object: Pointer, record: Record) {
        track(object, &record.body);
        self.draft.put(id, record);
    }

    fn read_again(&mut self, id: Id, old: &Record, keys: Option<Vec<Raw>>) {
        let object = self.stack.bound(id);
        let body = match (keys, &old.body) {
            (Some(keys), Body::Table(table)) => {
                self.table(object, Some(table), keys.into_iter().map(|key| (key, object.get(key))))
            }
            _ => self.body(object),
        };
        self.put(id, object, Record { birth: old.birth, body });
    }

    fn item(&mut self, raw: Raw) -> Item {
        match (raw, item_of(raw)) {
            (Raw::Object(text), Item::Text(Id::NONE, hash)) => Item::Text(self.bind(text, self.parts[1]), hash),
            (Raw::Object(object), Item::Object(Id::NONE)) => Item::Object(self.bind(object, self.parts[0])),
            (_, item) => item,
        }
    }

    fn bind(&mut self, object: Pointer, part: usize) -> Id {
        let id = self.draft.new_id(part);
        self.stack.bind(id, object);
        self.unread.push((id, object));
        id
    }

    fn parts(&mut self, object: Pointer) -> Vec<Item> {
        self.stack.parts(object).map(|part| self.item(part)).collect()
    }

    fn body(&mut self, object: Pointer) -> Body {
        match object.kind() {
            Kind::Text => Body::Text(object.with_text(|bytes| bytes.into())),
            Kind::Table => self.table(object, None, object.entries()),
            Kind::Variable => Body::Variable(self.parts(object)[0]),
            Kind::Function => {
                let mut ids = self.parts(object).into_iter().filter_map(Item::object);
                Body::Function { code: ids.next().expect("a function has code"), variables: ids.collect() }
            }
            Kind::Native => Body::Native { address: object.native_address(), values: self.parts(object).into() },
            Kind::Code => Body::Code { chunk: Arc::new(Chunk::new(self.stack.dump(object))), index: 0 },
            Kind::Thread if object == self.stack.main_thread() => Body::MainThread,
            Kind::Thread => self.thread(object),
            Kind::Userdata => unreachable!("it is read as nil"),
        }
    }

    /// With `old`, the entries are only those that may differ from it.
    fn table(&mut self, table: Pointer, old: Option<&Table>, entries: impl Iterator<Item = (Raw, Raw)>) -> Body {
        let is_new = |item| matches!(item, Item::Object(Id::NONE) | Item::Text(Id::NONE, _));
        let mut read = Vec::with_capacity(USUAL_ENTRIES);
        let mut with_new_objects = Vec::new();
        for (key, value) in entries {
            let items = (item_of(key), item_of(value));
            if items.1 != Item::Nil && (is_new(items.0) || is_new(items.1)) {
                with_new_objects.push((key, value));
            } else {
                read.push(items);
            }
        }
        // Lua has its entries in another order in each run. Ids are given in a fixed one, so that two loads agree.
        with_new_objects.sort_by_cached_key(|&(key, _)| match (key, item_of(key)) {
            (Raw::Object(object), Item::Object(Id::NONE)) => (object.birth(), order_of_key(Item::Nil)),
            (_, key) => (0, order_of_key(key)),
        });
        read.extend(with_new_objects.into_iter().map(|(key, value)| (self.item(key), self.item(value))));
        read.retain(|&(key, _)| key != Item::Nil);
        let filled = match old {
            Some(old) => old.with(read),
            None => Table::of(read),
        };
        let (metatable, length) = table.head();
        Body::Table(Table { metatable: self.item(metatable), length, ..filled })
    }

    fn thread(&mut self, object: Pointer) -> Body {
        let (mut thread, captured) = object.calls();
        let mut values: Vec<Raw> = self.stack.parts(object).collect();
        for (place, variable) in captured {
            values.resize(values.len().max(place as usize + 1), Raw::Nil);
            values[place as usize] = Raw::Nil;
            thread.captured.extend(self.item(Raw::Object(variable)).object().map(|id| (place, id)));
        }
        thread.stack = values.into_iter().map(|value| self.item(value)).collect();
        Body::Thread(Box::new(thread))
    }
}

/// Reads all that exists once the scripts have loaded.
pub struct LoadReader<'a>(Reader<'a>);

impl<'a> LoadReader<'a> {
    pub fn new(stack: Stack<'a>) -> Self {
        Self(Reader { stack, draft: Heap::default().draft(), parts: [LOADED; 2], unread: Vec::new() })
    }

    /// Adds the code of a file, and gives the id of the chunk itself. Call it before anything else is added.
    pub fn add_file(&mut self, chunk_function: Pointer) -> Id {
        let Reader { stack, draft, .. } = &mut self.0;
        let outermost = stack.code_of(chunk_function);
        let chunk = Arc::new(Chunk::new(stack.dump(outermost)));
        for (code, index) in stack.with_all_inside(outermost).into_iter().zip(0..) {
            let id = draft.new_id(LOADED);
            stack.bind(id, code);
            draft.put(id, Record { birth: 0, body: Body::Code { chunk: chunk.clone(), index } });
        }
        outermost.id()
    }

    pub fn add(&mut self, value: Raw) -> Item {
        self.0.item(value)
    }

    /// `describe` is given a heap with all that the added values lead to.
    pub fn finish(self, describe: impl FnOnce(&Heap) -> Program) -> Arc<Program> {
        let stack = self.0.stack;
        let loaded = self.0.finish();
        let program = Arc::new(describe(&loaded));
        Heap::default().compare(&loaded, &mut |id, _, record| {
            if id.part() == LOADED && record.is_some_and(|record| record.body.table().is_some()) {
                stack.bound(id).forget_order();
            }
        });
        for (&id, &path) in &program.paths {
            stack.bound(id).set_path(path);
        }
        for (id, table) in [(Id::STATE, Registry::Boxed), (Id::THREADS, Registry::Threads)] {
            let table = stack.registry_table(table);
            stack.bind(id, table);
            table.track(0);
        }
        let heap = Heap::before_play(&program);
        stack.skip_births_to(heap.births());
        stack.context().heap.replace(heap);
        program
    }
}
