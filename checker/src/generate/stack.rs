//! A value that goes through the stack, by addresses that frame-index folding can simplify.

use wavefold_isa::{Form, Opcode, Operand, Reg, RegFile, ValueType, abi};
use wavefold_program::StackObject;

use super::builder::{Builder, plain};
use super::control::number;
use super::values::Want;

const OBJECT_BYTES: u32 = 32;

impl Builder {
    pub fn through_stack(&mut self) {
        let objects = &mut self.function.frame.objects;
        let object = Operand::FrameIndex(objects.len() as u32);
        objects.push(StackObject { size: OBJECT_BYTES, alignment: 4, fixed_offset: None });
        let offset = 4 * self.random.below(OBJECT_BYTES as usize / 4) as u8;
        let data = self.value(Want::VECTOR);
        self.access_stack(object, offset, Some(data));
        self.access_stack(object, offset, None);
    }

    /// Stores `data`, or loads if there is none. The offset is split between address and field.
    fn access_stack(&mut self, object: Operand, offset: u8, data: Option<Reg>) {
        let added = self.random.pick(&[0, offset, offset & 12]);
        let address = self.stack_address(object, added).into();
        let loaded = data.is_none().then(|| self.register(RegFile::Vgpr, 1, ValueType::I32));
        let stored = data.map_or(Operand::Off, Operand::from);
        let mut inst = if self.target.has_architected_flat_scratch() {
            let opcode = data.map_or(Opcode::SCRATCH_LOAD_DWORD, |_| Opcode::SCRATCH_STORE_DWORD);
            plain(opcode, loaded, [address, Operand::Off, stored])
        } else {
            let opcode = data.map_or(Opcode::BUFFER_LOAD_DWORD, |_| Opcode::BUFFER_STORE_DWORD);
            let descriptor =
                *self.function.frame.scratch_descriptor.insert(abi::SCRATCH_DESCRIPTOR);
            let mut inst = plain(opcode, loaded, [address, descriptor.into(), number(0), stored]);
            inst.modifiers.offen = true;
            inst
        };
        inst.modifiers.offset = (offset - added).into();
        self.emit(inst);
    }

    /// An address is no result, as the layout of a frame is the compiler's to choose.
    fn stack_address(&mut self, object: Operand, added: u8) -> Reg {
        let outer = self.scope.len();
        let address = if self.random.percent(40) {
            let mut scalar = self.compute(Opcode::S_MOV_B32, [object]);
            if added != 0 {
                scalar = self.compute(Opcode::S_ADD_I32, [scalar.into(), number(added)]);
                self.scc = None;
            }
            self.copy(scalar, RegFile::Vgpr)
        } else {
            let base = self.register(RegFile::Vgpr, 1, ValueType::I32);
            let mut inst = plain(Opcode::V_MOV_B32, [base], [object]);
            inst.form = Form::E32;
            self.emit(inst);
            let add = if self.target.has_add_no_carry() {
                Opcode::V_ADD_U32
            } else {
                Opcode::V_ADD_CO_U32
            };
            if added == 0 { base } else { self.compute(add, [number(added), base.into()]) }
        };
        self.scope.truncate(outer);
        address
    }
}
