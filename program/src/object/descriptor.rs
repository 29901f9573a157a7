//! The 64-byte kernel descriptor, which tells the hardware how to start a kernel's waves.

use crate::{EntryValue, ReadError};

/// A run of bits in the descriptor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field {
    /// The byte offset of the 32-bit word that holds it.
    word: usize,
    shift: u32,
    width: u32,
}

impl Field {
    pub const fn max(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }
}

const fn field(word: usize, shift: u32, width: u32) -> Field {
    Field { word, shift, width }
}

const RSRC3: usize = 44;
const RSRC1: usize = 48;
const RSRC2: usize = 52;
const PROPERTIES: usize = 56;

pub(crate) const LDS_BYTES: Field = field(0, 0, 32);
pub(crate) const SCRATCH_BYTES: Field = field(4, 0, 32);
pub(crate) const KERNARG_BYTES: Field = field(8, 0, 32);
pub(crate) const ACCUM_OFFSET: Field = field(RSRC3, 0, 6);
pub(crate) const TG_SPLIT: Field = field(RSRC3, 16, 1);
pub(crate) const VGPR_BLOCKS: Field = field(RSRC1, 0, 6);
pub(crate) const SGPR_BLOCKS: Field = field(RSRC1, 6, 4);
pub(crate) const ROUND_32: Field = field(RSRC1, 12, 2);
pub(crate) const ROUND_16_64: Field = field(RSRC1, 14, 2);
pub(crate) const DENORMALS_32: Field = field(RSRC1, 16, 2);
pub(crate) const DENORMALS_16_64: Field = field(RSRC1, 18, 2);
pub(crate) const DX10_CLAMP: Field = field(RSRC1, 21, 1);
pub(crate) const IEEE_MODE: Field = field(RSRC1, 23, 1);
pub(crate) const FP16_OVERFLOW: Field = field(RSRC1, 26, 1);
pub(crate) const PRIVATE_SEGMENT: Field = field(RSRC2, 0, 1);
pub(crate) const USER_SGPR_COUNT: Field = field(RSRC2, 1, 5);
pub(crate) const WORKGROUP_ID: [Field; 3] =
    [field(RSRC2, 7, 1), field(RSRC2, 8, 1), field(RSRC2, 9, 1)];
pub(crate) const WORKGROUP_INFO: Field = field(RSRC2, 10, 1);
pub(crate) const WORKITEM_IDS: Field = field(RSRC2, 11, 2);
pub(crate) const PRIVATE_SEGMENT_BUFFER: Field = field(PROPERTIES, 0, 1);
pub(crate) const DISPATCH_PTR: Field = field(PROPERTIES, 1, 1);
pub(crate) const QUEUE_PTR: Field = field(PROPERTIES, 2, 1);
pub(crate) const KERNARG_PTR: Field = field(PROPERTIES, 3, 1);
pub(crate) const DISPATCH_ID: Field = field(PROPERTIES, 4, 1);
pub(crate) const FLAT_SCRATCH_INIT: Field = field(PROPERTIES, 5, 1);
pub(crate) const PRIVATE_SEGMENT_SIZE: Field = field(PROPERTIES, 6, 1);
pub(crate) const DYNAMIC_STACK: Field = field(PROPERTIES, 11, 1);
pub(crate) const PRELOAD_LENGTH: Field = field(PROPERTIES, 16, 7);
pub(crate) const PRELOAD_OFFSET: Field = field(PROPERTIES, 23, 9);

/// The bit that enables one of the seven arithmetic exceptions.
pub(crate) const fn exception(index: u32) -> Field {
    field(RSRC2, 24 + index, 1)
}

/// The user SGPRs in the order that they are loaded, with the registers that each takes.
pub(crate) const USER_SGPRS: [(Field, EntryValue, u32); 7] = [
    (PRIVATE_SEGMENT_BUFFER, EntryValue::PrivateSegmentBuffer, 4),
    (DISPATCH_PTR, EntryValue::DispatchPointer, 2),
    (QUEUE_PTR, EntryValue::QueuePointer, 2),
    (KERNARG_PTR, EntryValue::KernargPointer, 2),
    (DISPATCH_ID, EntryValue::DispatchId, 2),
    (FLAT_SCRATCH_INIT, EntryValue::FlatScratchInit, 2),
    (PRIVATE_SEGMENT_SIZE, EntryValue::PrivateSegmentSize, 1),
];

/// The size of an `amd_kernel_code_t`.
pub(crate) const KERNEL_CODE_BYTES: usize = 256;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Descriptor(pub [u8; Descriptor::BYTES]);

impl Descriptor {
    pub const BYTES: usize = 64;
    /// Where the distance from the descriptor to the kernel's first instruction is kept.
    pub const ENTRY_OFFSET_AT: usize = 16;

    fn word(&self, at: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|i| self.0[at + i]))
    }

    pub fn get(&self, field: Field) -> u32 {
        self.word(field.word) >> field.shift & field.max()
    }

    pub fn has(&self, field: Field) -> bool {
        self.get(field) != 0
    }

    /// Sets a field to a value that is at most its [`Field::max`].
    pub fn set(&mut self, field: Field, value: u32) {
        let word = self.word(field.word) & !(field.max() << field.shift) | value << field.shift;
        self.0[field.word..][..4].copy_from_slice(&word.to_le_bytes());
    }

    /// What an `amd_kernel_code_t`, the header of a kernel in code object version 2, says.
    pub fn of_kernel_code(code: &[u8; KERNEL_CODE_BYTES]) -> Result<Descriptor, ReadError> {
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|i| code[at + i]));
        let properties = word(PROPERTIES);
        if properties >> 7 & 7 != 0 {
            return Err(ReadError::Unsupported("a kernel that enables `grid_workgroup_count`"));
        }
        let mut descriptor = Descriptor([0; Descriptor::BYTES]);
        // The entry's offset, the two resource words and the user SGPRs stand where they still do.
        for kept in [Self::ENTRY_OFFSET_AT..Self::ENTRY_OFFSET_AT + 8, RSRC1..PROPERTIES + 1] {
            descriptor.0[kept.clone()].copy_from_slice(&code[kept]);
        }
        descriptor.set(DYNAMIC_STACK, properties >> 20 & 1);
        for (field, at) in [(SCRATCH_BYTES, 60), (LDS_BYTES, 64), (KERNARG_BYTES, 72)] {
            descriptor.set(field, word(at));
        }
        Ok(descriptor)
    }

    /// The address of the first instruction, for a descriptor that lies at `address`.
    pub fn entry(&self, address: u64) -> u64 {
        let offset = std::array::from_fn(|i| self.0[Self::ENTRY_OFFSET_AT + i]);
        address.wrapping_add(u64::from_le_bytes(offset))
    }
}
