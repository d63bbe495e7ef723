//! The functions and the file-level locals of one version of the scripts.

use crate::digest::Digest;
use crate::heap::bytecode::Function;
use crate::heap::item::Id;
use crate::heap::program::{File, Program};
use crate::heap::record::Body;
use rustc_hash::FxHashMap;

pub struct Listed<'a> {
    pub id: Id,
    pub file: &'a File,
    pub function: Function<'a>,
    /// Those that are written directly inside it.
    pub children: Vec<Id>,
    /// For each variable that it captures: the register of that among the file's own locals, if it is one of those.
    pub file_registers: Vec<Option<usize>>,
    /// For each function inside it, the registers that that captures.
    pub captured_registers: Vec<Vec<usize>>,
    /// Equal for functions that differ only in their lines.
    pub hash: u64,
}

pub struct FileLocal<'a> {
    pub file: &'a File,
    pub name: &'a [u8],
    pub id: Id,
}

pub struct Listing<'a> {
    pub program: &'a Program,
    /// By the ids of their code.
    pub functions: FxHashMap<Id, Listed<'a>>,
    /// The captured ones that are the only one of their name, in the order of their files and then of declaring.
    pub file_locals: Vec<FileLocal<'a>>,
    by_name: FxHashMap<(u64, &'a [u8]), Id>,
}

impl<'a> Listing<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut listing =
            Self { program, functions: FxHashMap::default(), file_locals: Vec::new(), by_name: FxHashMap::default() };
        for file in &program.files {
            if let Body::Code { chunk, .. } = &program.record(file.code).body {
                // The chunk's only variable is `_ENV`.
                listing.add(file, Function::read(&chunk.dump), vec![Some(0)], &mut file.code.0.clone());
            }
        }
        listing.find_file_locals();
        listing
    }

    fn add(
        &mut self,
        file: &'a File,
        mut function: Function<'a>,
        file_registers: Vec<Option<usize>>,
        next: &mut u32,
    ) -> Id {
        let id = Id(*next);
        *next += 1;
        let mut digest = Digest::default();
        function.add_to(&mut digest);
        let mut children = Vec::new();
        let mut captured_registers = Vec::new();
        for inner in std::mem::take(&mut function.inside) {
            let registers = inner.captured.iter().map(|captured| match captured.is_local {
                true => (id == file.code).then_some(captured.index),
                false => file_registers[captured.index],
            });
            let registers = registers.collect();
            let locals = inner.captured.iter().filter(|captured| captured.is_local);
            captured_registers.push(locals.map(|captured| captured.index).collect());
            let child = self.add(file, inner, registers, next);
            digest.word(self.functions[&child].hash);
            children.push(child);
        }
        let hash = digest.finish();
        self.functions.insert(id, Listed { id, file, function, children, file_registers, captured_registers, hash });
        id
    }

    fn find_file_locals(&mut self) {
        let mut found = Vec::new();
        self.program.loaded.records.each(&mut |placed| {
            let Body::Function { code, variables } = &placed.record().body else { return };
            let Some(listed) = self.functions.get(code) else { return };
            for (index, &id) in variables.iter().enumerate() {
                let local = FileLocal { file: listed.file, name: listed.function.captured[index].name, id };
                found.extend(listed.file_registers[index].map(|register| (register, local)));
            }
        });
        found.sort_by_key(|(register, local)| (local.file.code, *register, local.id));
        found.dedup_by_key(|(_, local)| local.id);
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        for (_, local) in &found {
            *counts.entry((local.file.name, local.name)).or_default() += 1;
        }
        let all = found.into_iter().map(|(_, local)| local);
        self.file_locals = all.filter(|local| counts[&(local.file.name, local.name)] == 1).collect();
        self.by_name = self.file_locals.iter().map(|local| ((local.file.name, local.name), local.id)).collect();
    }

    pub fn file_local(&self, file: u64, name: &[u8]) -> Option<Id> {
        self.by_name.get(&(file, name)).copied()
    }
}
