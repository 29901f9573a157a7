//! A program's own data, and the addresses of its symbols.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use wavefold_program::limits::MAX_IMAGE_BYTES;
use wavefold_program::{AddressSpace, Function, Global, Program, ProgramKind, Relocation};
use wavefold_semantics::Symbols;

use crate::host::Window;
use crate::launch::LaunchError;
use crate::state::{Region, RegionName};

/// In MIR, each symbol gets a slot of the address space that depends on its name alone, so that
/// two versions of a program agree on it.
const FIRST_SLOT: u64 = 0x5000_0000_0000;
const SLOT_SIZE: u64 = 2 * MAX_IMAGE_BYTES;
const SLOTS: u64 = (Program::LOAD_ADDRESS - FIRST_SLOT) / SLOT_SIZE;

/// Bytes that the program brings along.
pub(crate) struct Data<'p> {
    pub name: &'p str,
    pub address: u64,
    pub bytes: Cow<'p, [u8]>,
    pub writable: bool,
    /// Its contents are defined elsewhere: zero in a run, and an input in a trial.
    pub is_external: bool,
}

impl Data<'_> {
    /// Its bytes, read-only.
    pub(crate) fn region(&self) -> Region<'_> {
        Region {
            address: self.address,
            window: Window::read_only(&self.bytes),
            name: RegionName::Data(self.name),
        }
    }
}

#[derive(Default)]
pub(crate) struct Image<'p> {
    addresses: FxHashMap<&'p str, u64>,
    slots: FxHashSet<u64>,
    /// By address.
    pub data: Vec<Data<'p>>,
    /// The bytes of LDS that the kernel and its globals take.
    pub lds_bytes: u64,
}

impl Symbols for Image<'_> {
    fn address_of(&self, symbol: &str) -> Option<u64> {
        self.addresses.get(symbol).copied()
    }

    fn pointer_to(&self, symbol: &str) -> Option<u64> {
        Some(self.address_of(symbol)? + SLOT_SIZE - 8)
    }
}

impl<'p> Image<'p> {
    pub(crate) fn of(
        program: &'p Program,
        functions: &[&'p Function],
    ) -> Result<Self, LaunchError> {
        let lds_bytes = functions[0].kernel.as_ref().map_or(0, |kernel| kernel.lds_bytes).into();
        let mut image = Image { lds_bytes, ..Image::default() };
        if program.kind == ProgramKind::Mir {
            image.lay_out(program, functions)?;
        } else {
            image.take_from_loader(program);
        }
        image.data.sort_by_key(|data| data.address);
        Ok(image)
    }

    fn take_from_loader(&mut self, program: &'p Program) {
        self.data.extend(program.segments.iter().map(|segment| Data {
            name: if segment.writable {
                "the program's variables"
            } else {
                "the program's constants"
            },
            address: segment.address,
            bytes: Cow::Borrowed(&segment.bytes),
            writable: segment.writable,
            is_external: false,
        }));
    }

    fn lay_out(
        &mut self,
        program: &'p Program,
        functions: &[&'p Function],
    ) -> Result<(), LaunchError> {
        let globals: FxHashMap<&str, &Global> =
            program.globals.iter().map(|global| (&*global.name, global)).collect();
        let symbols = || functions.iter().flat_map(|function| &function.symbols);
        let mut pending: Vec<&str> = functions.iter().map(|function| &*function.name).collect();
        pending.extend(symbols().map(|symbol| &*symbol.name));
        let mut used = Vec::new();
        while let Some(name) = pending.pop() {
            match globals.get(name) {
                _ if self.addresses.contains_key(name) => {}
                Some(global) if global.space == AddressSpace::Lds => used.push(*global),
                global => {
                    self.assign_slot(name)?;
                    used.extend(global);
                    pending.extend(
                        global
                            .iter()
                            .flat_map(|global| &global.pointers)
                            .map(|pointer| &*pointer.symbol),
                    );
                }
            }
        }
        // Dynamic LDS, which has no size, comes last.
        used.sort_by_key(|global| (global.size == 0, &global.name));
        used.dedup_by_key(|global| &global.name);
        if used.iter().fold(0u64, |total, global| total.saturating_add(global.size))
            > MAX_IMAGE_BYTES
        {
            return Err(LaunchError::DataTooLarge);
        }
        used.into_iter().for_each(|global| self.place(global));
        let through_table =
            |relocation| matches!(relocation, Relocation::GotLo | Relocation::GotHi);
        let names: FxHashSet<&str> = symbols()
            .filter(|symbol| through_table(symbol.relocation))
            .map(|symbol| &*symbol.name)
            .collect();
        for name in names {
            if let (Some(address), Some(target)) = (self.pointer_to(name), self.address_of(name)) {
                let bytes = target.to_le_bytes().to_vec().into();
                self.data.push(Data {
                    name: "the global offset table",
                    address,
                    bytes,
                    writable: false,
                    is_external: false,
                });
            }
        }
        Ok(())
    }

    fn assign_slot(&mut self, name: &'p str) -> Result<(), LaunchError> {
        if self.slots.len() as u64 >= SLOTS / 2 {
            return Err(LaunchError::DataTooLarge);
        }
        let mut slot = FxBuildHasher.hash_one(name) % SLOTS;
        while !self.slots.insert(slot) {
            slot = (slot + 1) % SLOTS;
        }
        self.addresses.insert(name, FIRST_SLOT + slot * SLOT_SIZE);
        Ok(())
    }

    fn place(&mut self, global: &'p Global) {
        if global.space == AddressSpace::Lds {
            let next = self.lds_bytes.next_multiple_of(global.alignment.clamp(1, 1 << 16));
            let address = global.address.unwrap_or(next);
            self.lds_bytes =
                self.lds_bytes.max(address.saturating_add(global.size)).min(u32::MAX.into());
            self.addresses.insert(&global.name, address);
            return;
        }
        let mut bytes = global.initializer.clone().unwrap_or_default();
        bytes.resize(global.size as usize, 0);
        for pointer in &global.pointers {
            let value =
                self.address_of(&pointer.symbol).unwrap_or(0).wrapping_add_signed(pointer.addend);
            if let Some(word) =
                bytes.get_mut(pointer.offset as usize..).and_then(|rest| rest.first_chunk_mut())
            {
                *word = value.to_le_bytes();
            }
        }
        self.data.push(Data {
            name: &global.name,
            address: self.addresses[&*global.name],
            bytes: bytes.into(),
            writable: global.writable,
            is_external: global.initializer.is_none(),
        });
    }
}
