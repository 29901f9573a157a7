//! The registers that each wave of a kernel starts with.

use std::ops::Range;

use wavefold_program::Mode;

use super::{Dispatch, Preset};
use crate::executable::Executable;
use crate::ids::{Lanes, WaveId};
use crate::stack_setup::StackSetup;
use crate::state::{Location, RowId, ScalarId, Wave, address};

/// Everything about the start of a wave that is the same in every work-group.
pub(crate) struct WaveStarter {
    waves: Vec<WaveTemplate>,
    scalars: Vec<(ScalarId, u32)>,
    group_ids: Vec<(ScalarId, usize)>,
    group_info: Option<ScalarId>,
    wave_number: Option<ScalarId>,
    mode: Mode,
    stack: Range<u32>,
}

struct WaveTemplate {
    exec: u64,
    item_ids: Vec<(RowId, Lanes)>,
}

impl WaveStarter {
    pub(crate) fn new(executable: &Executable<'_>, dispatch: &Dispatch) -> WaveStarter {
        let function = executable.functions[0];
        let stack = StackSetup::for_kernel(executable.program, function);
        let items: u32 = dispatch.block.iter().product();
        let template = |first: u32| WaveTemplate {
            exec: !0 >> (64 - (items - first).min(64)),
            item_ids: Vec::new(),
        };
        let mut starter = WaveStarter {
            waves: (0..items).step_by(64).map(template).collect(),
            scalars: Vec::new(),
            group_ids: Vec::new(),
            group_info: None,
            wave_number: None,
            mode: function.mode,
            stack: stack.extent,
        };
        for (reg, preset) in executable.kernel_presets() {
            match (executable.code.storage.locate(0, reg), preset) {
                (Some(Location::Rows(row)), Preset::ItemId { axis, shift }) => {
                    starter.add_item_id(row, axis, shift, dispatch.block)
                }
                (Some(Location::Scalars(scalar)), _) => {
                    starter.add_scalar(scalar, preset, dispatch)
                }
                _ => {}
            }
        }
        starter
    }

    fn add_scalar(&mut self, scalar: ScalarId, preset: Preset, dispatch: &Dispatch) {
        match preset {
            Preset::Constant(bits) => self.scalars.push((scalar, bits)),
            Preset::Argument(offset) => {
                let bytes = dispatch.arguments.get(offset as usize..).and_then(<[u8]>::first_chunk);
                self.scalars.push((scalar, bytes.map_or(0, |&bytes| u32::from_le_bytes(bytes))));
            }
            Preset::HiddenArguments => {
                let address = address::KERNEL_ARGUMENTS + u64::from(dispatch.hidden_offset);
                self.scalars.push((scalar, address as u32));
            }
            Preset::GroupId(axis) => self.group_ids.push((scalar, axis.into())),
            Preset::GroupInfo => self.group_info = Some(scalar),
            Preset::WaveNumber => self.wave_number = Some(scalar),
            Preset::ItemId { .. } => {}
        }
    }

    fn add_item_id(&mut self, row: RowId, axis: u8, shift: u8, block: [u32; 3]) {
        let axis = usize::from(axis);
        let stride: u32 = block[..axis].iter().product();
        for (first, wave) in (0u32..).step_by(64).zip(&mut self.waves) {
            let known = wave.item_ids.iter().position(|&(known, _)| known == row);
            let at = known.unwrap_or_else(|| {
                wave.item_ids.push((row, [0; 64]));
                wave.item_ids.len() - 1
            });
            for (item, id) in (first..).zip(&mut wave.item_ids[at].1) {
                *id |= (item / stride % block[axis]) << (shift % 32);
            }
        }
    }

    pub(crate) fn wave_count(&self) -> u32 {
        self.waves.len() as u32
    }

    #[inline]
    pub(crate) fn start(&self, wave: &mut Wave, id: WaveId) {
        (wave.id, wave.mode, wave.stack.extent) = (id, self.mode, self.stack.clone());
        let (registers, template) = (&mut wave.registers, &self.waves[id.wave as usize]);
        registers.set_pair(ScalarId::EXEC, template.exec);
        for &(scalar, value) in &self.scalars {
            registers.set_scalar(scalar, value);
        }
        for &(scalar, axis) in &self.group_ids {
            registers.set_scalar(scalar, id.group[axis]);
        }
        if let Some(scalar) = self.group_info {
            registers.set_scalar(
                scalar,
                u32::from(id.wave == 0) << 31 | id.wave << 6 | self.wave_count(),
            );
        }
        if let Some(scalar) = self.wave_number {
            registers.set_scalar(scalar, id.wave);
        }
        for (row, ids) in &template.item_ids {
            *registers.row_mut(*row) = *ids;
        }
    }
}
