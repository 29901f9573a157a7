//! The ways in which an instruction reaches memory.

use crate::kernel::{Kernel, STACK_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Lds,
    Stack,
}

/// One way to address the byte whose offset is in `v2`.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub target: &'static str,
    pub space: Space,
    /// What mnemonics start with.
    pub family: &'static str,
    /// Prepares the address.
    setup: &'static str,
    /// The operands that stand before a store's data, and after it.
    pub address: [&'static str; 2],
}

const POINTER: &str = "v_mov_b32 v21, s3; v_or_b32 v20, s2, v2";
const POINTER_AHEAD: &str = "v_mov_b32 v21, s3; v_or_b32 v20, s2, v2; v_add_u32 v20, 100, v20";
const INTO_LDS: &str = "s_mov_b64 s[8:9], src_shared_base; v_mov_b32 v21, s9; v_mov_b32 v20, v2";
const INTO_STACK: &str = "s_mov_b64 s[8:9], src_private_base; v_mov_b32 v21, s9; v_mov_b32 v20, v2";
const BASE_BEHIND: &str = "s_sub_u32 s8, s2, 24; s_subb_u32 s9, s3, 0";

#[rustfmt::skip]
pub const KINDS: [Kind; 15] = {
    use Space::*;
    const fn kind(
        target: &'static str, space: Space, family: &'static str, setup: &'static str,
        address: [&'static str; 2],
    ) -> Kind {
        Kind { target, space, family, setup, address }
    }
    [
        kind("gfx803", Global, "flat", POINTER, ["v[20:21]", ""]),
        kind("gfx900", Global, "global", POINTER_AHEAD, ["v[20:21]", ", off offset:-100"]),
        kind("gfx900", Global, "global", "", ["v2", ", s[2:3]"]),
        kind("gfx942", Global, "global", BASE_BEHIND, ["v2", ", s[8:9] offset:24"]),
        kind("gfx900", Global, "buffer", "s_mov_b32 s6, 4096", ["", ", v2, s[4:7], 0 offen"]),
        kind("gfx950", Global, "buffer", "s_mov_b32 s6, 4120; s_sub_u32 s4, s4, 24; s_subb_u32 s5, s5, 0",
            ["", ", v2, s[4:7], 24 offen"]),
        kind("gfx803", Lds, "ds", "", ["v2", ""]),
        kind("gfx900", Lds, "ds", "v_add_u32 v20, -300, v2", ["v20", " offset:300"]),
        kind("gfx950", Lds, "ds", "", ["v2", ""]),
        kind("gfx900", Lds, "flat", INTO_LDS, ["v[20:21]", ""]),
        kind("gfx803", Stack, "buffer", "", ["", ", v2, s[12:15], 0 offen"]),
        kind("gfx900", Stack, "scratch", "", ["v2", ", off"]),
        kind("gfx942", Stack, "scratch", "s_mov_b32 s8, 12", ["v2", ", s8 offset:-12"]),
        kind("gfx942", Stack, "flat", INTO_STACK, ["v[20:21]", ""]),
        kind("gfx90a", Global, "flat", POINTER, ["v[20:21]", ""]),
    ]
};

impl Kind {
    pub fn load(&self, operation: &str, result: &str) -> String {
        let (Kind { family, address: [first, last], .. }, comma) = (self, self.comma());
        format!("{family}_{operation} {result}{comma}{first}{last}")
    }

    pub fn store(&self, operation: &str, data: &str) -> String {
        let (Kind { family, address: [first, last], .. }, comma) = (self, self.comma());
        format!("{family}_{operation} {first}{comma}{data}{last}")
    }

    fn comma(&self) -> &'static str {
        if self.address[0].is_empty() { "" } else { ", " }
    }

    /// Where a lane's offset is in the data buffer, which holds the stacks one after another.
    pub fn place(&self, lane: usize, offset: u32) -> usize {
        offset as usize + if self.space == Space::Stack { STACK_BYTES * lane } else { 0 }
    }

    /// Runs `instruction` in the lanes where `v3` is not zero. LDS or the stacks are filled from
    /// the data buffer before it, and copied back afterwards.
    pub fn kernel(&self, instruction: &str) -> Kernel {
        let (read, write) = match self.space {
            Space::Global => ("", ""),
            Space::Lds => ("ds_read_b32 v23, v22", "ds_write_b32 v22, v23"),
            Space::Stack if self.target == "gfx942" => {
                ("scratch_load_dword v23, off, off", "scratch_store_dword off, v23, off")
            }
            Space::Stack => (
                "buffer_load_dword v23, off, s[12:15], 0",
                "buffer_store_dword v23, off, s[12:15], 0",
            ),
        };
        let copy = |from: &str, to: &str| -> String {
            let offsets = (0..STACK_BYTES).step_by(4).filter(|_| self.space != Space::Global);
            offsets
                .map(|at| format!("{from} offset:{at}; s_waitcnt 0; {to} offset:{at};"))
                .collect()
        };
        let fill = copy("buffer_load_dword v23, v22, s[20:23], 0 offen", write);
        let drain = copy(read, "buffer_store_dword v23, v22, s[20:23], 0 offen");
        let code = format!(
            "s_mov_b64 s[20:21], s[2:3]; s_mov_b32 s22, -1; s_mov_b32 s23, 0x20000
            v_mul_u32_u24 v22, {STACK_BYTES}, v16; {fill} {}
            v_cmpx_ne_u32 vcc, 0, v3; {instruction}; s_waitcnt 0; s_mov_b64 exec, -1; {drain}",
            self.setup
        );
        Kernel::new(self.target, &code)
    }
}
