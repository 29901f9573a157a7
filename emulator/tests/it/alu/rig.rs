//! Runs one instruction on chosen values.

use wavefold_emulator::{
    Access, Executable, Lanes, Level, LowerOptions, Machine, Memory, Start, Trial, WaveView,
};
use wavefold_isa::{
    Arg, Form, Inst, Opcode, Operand, Reg, Slot, SourceModifiers, Target, Traits, ValueType,
};
use wavefold_program::{Block, Function, Mode, Program, ProgramKind};

/// The bits of each source. In a scalar instruction the last is SCC.
pub type Sources = [u64; 4];

/// One instruction, with a register of its own for each operand.
#[derive(Clone)]
pub struct Rig {
    pub inst: Inst,
    pub target: Target,
    pub mode: Mode,
    pub level: Level,
}

struct NoMemory;

impl Memory for NoMemory {
    fn read(&mut self, _: &Access<'_>, _: usize, _: &mut [u8]) {
        panic!("an ALU instruction read memory");
    }

    fn write(&mut self, _: &Access<'_>, _: usize, _: &[u8]) {
        panic!("an ALU instruction wrote memory");
    }
}

fn register(opcode: Opcode, slot: &Slot, position: u16) -> Reg {
    let position = slot.tied_to.map_or(position, |result| 5 + u16::from(result));
    match slot.ty {
        ValueType::LaneMask if position < 5 => Reg::VCC,
        ValueType::LaneMask => Reg::sgpr(80, 2),
        _ if opcode.info().format.is_scalar_alu() => Reg::sgpr(40 + 4 * position, slot.dwords),
        _ => Reg::vgpr(32 * position, slot.dwords),
    }
}

impl Rig {
    /// The opcode on the newest target that has it.
    pub fn new(opcode: Opcode) -> Rig {
        let newest = Target::ALL.iter().rfind(|&&target| opcode.on(target).is_some());
        Rig::on(opcode, *newest.unwrap())
    }

    pub fn on(opcode: Opcode, target: Target) -> Rig {
        let info = opcode.info();
        let forms = [Form::E64, Form::E32, Form::Only];
        let form = forms.into_iter().find(|&form| opcode.has_form(form, target)).unwrap();
        let source = |(position, slot): (u16, &Slot)| {
            let mut arg = match slot.ty {
                ValueType::Field => Arg::from(Operand::Number(0)),
                _ => register(opcode, slot, position).into(),
            };
            let halves = opcode.has(Traits::OP_SEL_HI) && !opcode.has(Traits::MIXED);
            arg.modifiers.set(SourceModifiers::OP_SEL_HI, halves);
            arg
        };
        let dsts = (5..).zip(info.dsts).map(|(at, slot)| register(opcode, slot, at).into());
        let inst = Inst::new(opcode, form, dsts, (0..).zip(info.srcs).map(source));
        Rig { inst, target, mode: Mode::default(), level: Level::best() }
    }

    pub fn in_mode(self, mode: Mode) -> Rig {
        Rig { mode, ..self }
    }

    /// Sets the `op_sel` bit of each source, and with bit 3 that of the destination.
    pub fn with_op_sel(mut self, bits: u8) -> Rig {
        for (at, source) in self.inst.srcs.iter_mut().enumerate() {
            source.modifiers.set(SourceModifiers::OP_SEL, bits >> at & 1 != 0);
        }
        self.inst.dsts[0].modifiers.set(SourceModifiers::OP_SEL, bits & 8 != 0);
        self
    }

    /// Runs once for each start, a value of SCC and of some registers, and looks at the wave.
    pub fn run_each<T>(
        &self,
        starts: impl Iterator<Item = (bool, Vec<(Reg, Lanes)>)>,
        look: impl Fn(&WaveView<'_>) -> T,
    ) -> Vec<T> {
        let program = Program::new(self.target, ProgramKind::Assembly);
        let (mut function, mut block) = (Function::new("rig"), Block::default());
        block.insts.push(self.inst.clone());
        function.blocks.push(block);
        function.mode = self.mode;
        let mut options = LowerOptions::default();
        options.level = Some(self.level);
        options.observable = true;
        let executable = Executable::new(&program, &function, options).unwrap();
        let mut machine = Machine::new(&executable);
        let run = |(scc, registers): (bool, Vec<_>)| {
            let start = Start::Function { exec: !0, scc, registers: &registers };
            let outcome = machine.run(
                &Trial { start, draw: wavefold_emulator::Draw::strict_fill(0), fuel: 10 },
                &mut NoMemory,
                None,
            );
            outcome.unwrap_or_else(|error| panic!("{}: {error}", self.inst.opcode));
            look(&machine.waves().next().unwrap().1)
        };
        starts.map(run).collect()
    }

    /// The result and the flag for each set of sources. The destination starts as all ones.
    pub fn outcomes(&self, inputs: &[Sources]) -> Vec<(u64, bool)> {
        let scalar = self.inst.opcode.info().format.is_scalar_alu();
        let lanes = if scalar { 1 } else { 64 };
        let starts = inputs.chunks(lanes).map(|wave| (wave[0][3] & 1 != 0, self.registers(wave)));
        let waves = self.run_each(starts, |wave| self.results(wave, lanes));
        waves.into_iter().flatten().take(inputs.len()).collect()
    }

    pub fn values(&self, inputs: &[Sources]) -> Vec<u64> {
        self.outcomes(inputs).into_iter().map(|(value, _)| value).collect()
    }

    pub fn value(&self, sources: &[u64]) -> u64 {
        self.values(&[std::array::from_fn(|at| sources.get(at).copied().unwrap_or(0))])[0]
    }

    fn registers(&self, wave: &[Sources]) -> Vec<(Reg, Lanes)> {
        let results = self.inst.dsts.iter().filter_map(Arg::reg).flat_map(Reg::each_dword);
        let mut registers: Vec<_> = results.map(|reg| (reg, [!0; 64])).collect();
        for (at, source) in self.inst.srcs.iter().enumerate() {
            let Some(reg) = source.reg() else { continue };
            let mut lanes: [u64; 64] = std::array::from_fn(|lane| wave[lane % wave.len()][at]);
            if reg == Reg::VCC {
                lanes = [(0..64).map(|lane| (lanes[lane] & 1) << lane).sum(); 64];
            }
            let dword = |(part, reg): (u32, Reg)| {
                (reg, lanes.map(|bits| bits.rotate_right(32 * part) as u32))
            };
            registers.extend((0..).zip(reg.each_dword()).map(dword));
        }
        registers
    }

    fn results(&self, wave: &WaveView<'_>, lanes: usize) -> Vec<(u64, bool)> {
        let mut outcomes = vec![(0, wave.scc() && lanes == 1); lanes];
        for (result, slot) in self.inst.dsts.iter().zip(self.inst.opcode.info().dsts) {
            for (part, reg) in result.reg().unwrap().each_dword().take(2).enumerate() {
                let row = wave.lanes(reg).unwrap();
                for (lane, (value, flag)) in outcomes.iter_mut().enumerate() {
                    if slot.ty != ValueType::LaneMask {
                        *value |= u64::from(row[lane]) << (32 * part);
                    } else if lane / 32 == part {
                        *flag = row[0] >> (lane % 32) & 1 != 0;
                    }
                }
            }
        }
        outcomes
    }

    /// Fails on the first set of sources whose outcome `is_right` rejects.
    pub fn check(&self, inputs: &[Sources], is_right: impl Fn(Sources, u64, bool) -> bool) {
        let Rig { inst, target, mode, .. } = self;
        for (&sources, (value, flag)) in inputs.iter().zip(self.outcomes(inputs)) {
            assert!(
                is_right(sources, value, flag),
                "{} on {target}, MODE {:#x}, clamp {}: {sources:x?} gave {value:#x} and {flag}",
                inst.opcode,
                mode.0,
                inst.modifiers.clamp,
            );
        }
    }
}
