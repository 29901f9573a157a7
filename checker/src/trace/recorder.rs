//! The observer that makes a trace.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavefold_emulator::{Access, AccessKind, Lanes, Observer, Site, WaveId, WaveView};
use wavefold_isa::{Format, Inst, Opcode, Reg, ValueType};
use wavefold_program::analysis::{Location, Slot as Place, copied_from, is_copy, writes};
use wavefold_program::{AddressSpace, EntryValue};

use super::events::{Event, Load, Node, Row, Trace, TracedOperand};
use crate::code::Code;
use crate::input::constant;
use crate::interface::Entry;
use crate::number::lanes_of;
use crate::operands::data_sources;
use crate::pair::Pair;
use crate::results::Slot;
use crate::side::Which;
use crate::word::Word;

/// Past this many instructions, nothing more is followed.
const MOST_INSTRUCTIONS: usize = 20_000;
/// A loop's first rounds are as good as all of them.
const EVENTS_PER_SITE: u8 = 3;

/// A dword of a register; for a virtual one, with the position of its function.
type Holder = (usize, Location);

pub(super) struct Recorder<'a> {
    code: &'a Code<'a>,
    input_dwords: usize,
    is_kernel: bool,
    wave: WaveId,
    trace: Trace,
    instructions: usize,
    events_at: Vec<u8>,
    origins: FxHashMap<Holder, Row>,
    /// The origin of each dword that the wave has stored.
    stored: FxHashMap<(Word, u8), u32>,
    /// The address of a kernel's arguments.
    arguments: Option<u64>,
    /// Of the instruction that is running: EXEC, its event, and the origins of what it has loaded
    /// or, for a store, of nothing but how many dwords have gone.
    exec: u64,
    event: Option<u32>,
    transferred: SmallVec<[Row; 4]>,
}

impl<'a> Recorder<'a> {
    pub fn new(pair: &Pair<'a>, which: Which, wave: WaveId) -> Recorder<'a> {
        let code = &pair.code[which];
        let expected = code.insts.len().min(256);
        let mut rows = Vec::with_capacity(6 * expected);
        rows.push([0; 64]);
        let trace = Trace {
            events: Vec::with_capacity(expected),
            loads: Vec::new(),
            nodes: vec![Node::Unknown],
            rows,
            results: Vec::new(),
        };
        let mut recorder = Recorder {
            code,
            input_dwords: pair.interface.dwords(),
            is_kernel: pair.interface.is_kernel(),
            wave,
            trace,
            instructions: 0,
            events_at: vec![0; code.insts.len()],
            origins: FxHashMap::default(),
            stored: FxHashMap::default(),
            arguments: None,
            exec: 0,
            event: None,
            transferred: SmallVec::new(),
        };
        if let Entry::Function { ports, .. } = &pair.interface.entry {
            for (dword, port) in ports.iter().enumerate() {
                let row = recorder.node(Node::Input(dword));
                recorder.origins.insert((0, port.regs[which].into()), row);
            }
        }
        recorder
    }

    pub fn finish(mut self, results: &[Slot]) -> Trace {
        let origins = results.iter().map(|slot| match *slot {
            _ if self.instructions > MOST_INSTRUCTIONS => None,
            Slot::Register(reg) | Slot::LaneBits(reg) => self.origins.get(&(0, reg.into())),
            Slot::Scc => self.origins.get(&(0, Location::Scc)),
            Slot::Undefined | Slot::Block(_) => None,
        });
        self.trace.results = origins.map(|row| row.copied().unwrap_or_default()).collect();
        self.trace
    }

    fn follows(&self, wave: WaveId) -> bool {
        wave == self.wave && self.instructions <= MOST_INSTRUCTIONS
    }

    fn row(&mut self, lanes: Lanes) -> Row {
        self.trace.rows.push(lanes);
        Row(self.trace.rows.len() as u32 - 1)
    }

    /// A new node, as the origin of each of its lanes.
    fn node(&mut self, node: Node) -> Row {
        let first = 64 * self.trace.nodes.len() as u32;
        self.trace.nodes.push(node);
        self.row(std::array::from_fn(|lane| first + lane as u32))
    }

    fn holder(&self, site: Site, reg: Reg) -> Holder {
        (reg.virtual_id.map_or(0, |_| self.code.function_index(site)), reg.into())
    }

    fn origins_of(&self, site: Site, reg: Reg) -> Row {
        self.origins.get(&self.holder(site, reg)).copied().unwrap_or_default()
    }

    fn lanes(&self, row: Row) -> &Lanes {
        &self.trace.rows[row.0 as usize]
    }

    /// `old`, with the lanes of `mask` taken from `new`.
    fn blend(&mut self, old: Row, new: Row, mask: u64) -> Row {
        if mask == u64::MAX || old == Row::default() {
            return new;
        }
        let (old, new) = (self.lanes(old), self.lanes(new));
        self.row(std::array::from_fn(
            |lane| if mask >> lane & 1 != 0 { new[lane] } else { old[lane] },
        ))
    }

    fn assign(&mut self, site: Site, reg: Reg, new: Row, mask: u64) {
        let mask = if reg.file.is_vector() { mask } else { u64::MAX };
        let row = self.blend(self.origins_of(site, reg), new, mask);
        self.origins.insert(self.holder(site, reg), row);
    }

    fn input(&mut self, byte: u64) -> Row {
        match usize::try_from(byte / 4) {
            Ok(dword) if dword < self.input_dwords => self.node(Node::Input(dword)),
            _ => Row::default(),
        }
    }

    /// Finds a kernel's arguments, from the registers that it starts with.
    fn start(&mut self, wave: &WaveView) {
        for entry in self
            .code
            .side
            .function
            .entry_registers
            .iter()
            .filter(|_| self.is_kernel)
            .collect::<Vec<_>>()
        {
            match entry.value {
                EntryValue::KernargPointer => {
                    let half = |skip| Some(u64::from(wave.lanes(entry.reg.part(skip, 1))?[0]));
                    self.arguments = half(0).zip(half(1)).map(|(low, high)| low | high << 32);
                }
                EntryValue::PreloadedArguments(offset) => {
                    for (byte, reg) in (offset..).step_by(4).zip(entry.reg.each_dword()) {
                        let row = self.input(byte.into());
                        self.origins.insert((0, reg.into()), row);
                    }
                }
                _ => {}
            }
        }
    }

    fn register(&mut self, site: Site, reg: Reg, ty: ValueType, wave: &WaveView) -> TracedOperand {
        let mut value = TracedOperand {
            ty,
            is_wide: reg.dwords > 1,
            values: Default::default(),
            origins: Default::default(),
        };
        for (half, dword) in reg.each_dword().take(2).enumerate() {
            value.values[half] = wave.lanes(dword).map_or(Row::default(), |lanes| self.row(lanes));
            value.origins[half] = self.origins_of(site, dword);
        }
        value
    }

    fn source(&mut self, site: Site, inst: &Inst, index: usize, wave: &WaveView) -> TracedOperand {
        let target = self.code.target();
        let ty = inst.src_slot(index, target).map_or(ValueType::Bits, |slot| slot.ty);
        if let Some(reg) = inst.srcs[index].reg() {
            return self.register(site, reg, ty, wave);
        }
        let bits = constant(inst, index, target).unwrap_or(0);
        let row = |half: u32| if half == 0 { Row::default() } else { self.row([half; 64]) };
        let values = [bits as u32, (bits >> 32) as u32].map(row);
        TracedOperand { ty, is_wide: ty.width() == 64, values, origins: Default::default() }
    }

    fn copy(&mut self, site: Site, inst: &Inst, result: Reg, wave: &WaveView) {
        let rows: SmallVec<[Row; 4]> = (0..result.dwords)
            .map(|dword| match copied_from(inst, dword)[..] {
                [source] => self.origins_of(site, source),
                ref sources => self.merge(site, sources, result.part(dword.into(), 1), wave),
            })
            .collect();
        // A PHI is a copy in each block that leads to it, under the EXEC of that block.
        let mask = if inst.opcode == Opcode::PHI { u64::MAX } else { self.exec };
        result.each_dword().zip(rows).for_each(|(dword, row)| self.assign(site, dword, row, mask));
    }

    /// Each lane of a PHI is taken to come from a source that has its value.
    fn merge(&mut self, site: Site, sources: &[Reg], result: Reg, wave: &WaveView) -> Row {
        let mut row = self.origins_of(site, result);
        let Some(merged) = wave.lanes(result) else { return row };
        for &source in sources {
            let (Some(lanes), from) = (wave.lanes(source), self.origins_of(site, source)) else {
                continue;
            };
            let equal =
                (0..64).fold(0, |mask, lane| mask | u64::from(lanes[lane] == merged[lane]) << lane);
            if equal != 0 && from != Row::default() {
                row = self.blend(row, from, equal);
            }
        }
        row
    }

    /// Follows a value from one lane to the scalar unit or back. Returns whether `inst` does that.
    fn move_across(&mut self, site: Site, inst: &Inst, result: Reg, wave: &WaveView) -> bool {
        let opcode = inst.opcode.info().stands_for.unwrap_or(inst.opcode);
        let lane = match opcode {
            Opcode::V_READFIRSTLANE_B32 => Some(self.exec.trailing_zeros().into()),
            Opcode::V_READLANE_B32 | Opcode::V_WRITELANE_B32 => match inst.srcs[1].reg() {
                Some(reg) => wave.lanes(reg).map(|lanes| lanes[0].into()),
                None => constant(inst, 1, self.code.target()),
            },
            _ => None,
        };
        let Some((lane, source)) =
            lane.map(|lane: u64| lane as usize % 64).zip(inst.srcs.first().and_then(|it| it.reg()))
        else {
            return false;
        };
        let origin = self.lanes(self.origins_of(site, source))[lane];
        let row = self.row([origin; 64]);
        self.assign(site, result, row, 1 << lane);
        true
    }
}

/// Follows values into memory and out of it.
impl Recorder<'_> {
    fn load(&mut self, access: &Access) {
        let offset = self.arguments.map(|base| {
            access.addresses[access.lanes.trailing_zeros() as usize % 64].wrapping_sub(base)
        });
        let dwords = 0..access.bytes.div_ceil(4) as u8;
        if let Some(offset) =
            offset.filter(|&it| it < 1 << 16 && access.space == AddressSpace::Global)
        {
            for dword in dwords {
                let row = self.input(offset + 4 * u64::from(dword));
                self.transferred.push(row);
            }
            return;
        }
        let lane_of = |lane: usize| if access.scalar { 0 } else { lane };
        let words = Box::new(std::array::from_fn(|lane| Word::of(access, lane_of(lane))));
        let skips: [u8; 64] = std::array::from_fn(|lane| access.addresses[lane_of(lane)] as u8 & 3);
        let load = self.trace.loads.len() as u32;
        for dword in dwords {
            let row = self.node(Node::Loaded { site: access.site, load, dword });
            for lane in lanes_of(access.lanes).filter(|_| !access.scalar) {
                if let Some(&origin) =
                    self.stored.get(&(words[lane].plus(dword.into()), skips[lane]))
                {
                    self.trace.rows[row.0 as usize][lane] = origin;
                }
            }
            self.transferred.push(row);
        }
        self.trace.loads.push(Load { space: access.space, words });
    }

    fn store(&mut self, access: &Access) {
        let inst = self.code.inst(access.site);

        let data = inst
            .srcs
            .get(data_sources(inst))
            .unwrap_or(&[])
            .iter()
            .filter_map(|source| source.reg());
        let data = data.flat_map(Reg::each_dword).skip(self.transferred.len());
        for (dword, reg) in (0..access.bytes.div_ceil(4)).zip(data) {
            let row = self.origins_of(access.site, reg);
            for lane in lanes_of(access.lanes) {
                let place =
                    (Word::of(access, lane).plus(dword.into()), access.addresses[lane] as u8 & 3);
                self.stored.insert(place, self.lanes(row)[lane]);
            }
            self.transferred.push(row);
        }
    }
}

impl Observer for Recorder<'_> {
    fn before(&mut self, site: Site, wave: &WaveView<'_>) {
        self.instructions += usize::from(wave.id() == self.wave);
        if !self.follows(wave.id()) {
            return;
        }
        if self.instructions == 1 {
            self.start(wave);
        }
        (self.exec, self.event) = (wave.exec(), None);
        self.transferred.clear();
        let inst = self.code.inst(site);
        let computes = !inst.dsts.is_empty() || inst.opcode.info().format != Format::Sopp;
        let events = &mut self.events_at[site.index as usize];
        if computes
            && !inst.srcs.is_empty()
            && !is_copy(inst)
            && self.exec != 0
            && *events < EVENTS_PER_SITE
        {
            *events += 1;
            let sources = (0..inst.srcs.len().min(4))
                .map(|index| self.source(site, inst, index, wave))
                .collect();
            self.event = Some(self.trace.events.len() as u32);
            self.trace.events.push(Event { site, lanes: self.exec, sources, result: None });
        }
    }

    fn access(&mut self, access: &Access<'_>) {
        match access.kind {
            _ if !self.follows(access.wave) => {}
            AccessKind::Store => self.store(access),
            _ => self.load(access),
        }
    }

    fn after(&mut self, site: Site, wave: &WaveView<'_>) {
        if !self.follows(wave.id()) {
            return;
        }
        let inst = self.code.inst(site);
        if let Some(result) = inst.dsts.first().and_then(|it| it.reg()) {
            if is_copy(inst) {
                return self.copy(site, inst, result, wave);
            }
            if self.move_across(site, inst, result, wave) {
                return;
            }
            if let Some(event) = self.event {
                let ty =
                    inst.dst_slot(0, self.code.target()).map_or(ValueType::Bits, |slot| slot.ty);
                self.trace.events[event as usize].result =
                    Some(self.register(site, result, ty, wave));
            }
        }
        for write in writes(inst).filter(|write| write.location != Reg::EXEC.into()) {
            let is_main = write.slot == Place::Dst(0);
            let event = self.event.filter(|_| is_main);
            let Location::Reg(reg) = write.location else {
                let row = self.node(Node::Computed { site, event, dword: 0 });
                self.origins.insert((0, write.location), row);
                continue;
            };
            for (dword, reg) in (0..).zip(reg.each_dword()) {
                let loaded = self.transferred.get(usize::from(dword)).copied().filter(|_| is_main);
                let row =
                    loaded.unwrap_or_else(|| self.node(Node::Computed { site, event, dword }));
                self.assign(site, reg, row, self.exec);
            }
        }
    }
}
