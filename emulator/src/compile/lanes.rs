//! The steps that move data between lanes, and those of matrix products.

use std::array::from_fn;

use wavefold_semantics::memory::transposed;
use wavefold_semantics::{LaneChoice, LanePattern, MatrixOperation, Operands};

use super::Compiler;
use crate::cause::Cause;
use crate::ids::Lanes;
use crate::machine::{Flow, Step};
use crate::state::{Location, RowId, ScalarId, each_lane};

fn addressed_lane(address: u32) -> usize {
    (address / 4 % 64) as usize
}

pub(super) fn gather(data: &Lanes, addresses: &Lanes, lanes: u64) -> Lanes {
    addresses.map(addressed_lane).map(|lane| if lanes >> lane & 1 != 0 { data[lane] } else { 0 })
}

pub(super) fn scatter(data: &Lanes, addresses: &Lanes, lanes: u64) -> Lanes {
    let mut sent = [0; 64];
    each_lane(lanes).for_each(|lane| sent[addressed_lane(addresses[lane])] = data[lane]);
    sent
}

impl Compiler<'_> {
    pub(super) fn read_lane(
        &mut self,
        to: ScalarId,
        from: Location,
        dwords: u32,
        lane: LaneChoice,
    ) {
        let from = self.vector(from, dwords);
        let (chooser, is_mask) = match lane {
            LaneChoice::FirstOf(lanes) => (lanes, true),
            LaneChoice::Numbered(number) => (self.scalar(number, 1), false),
        };
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            let lane = if is_mask {
                registers.pair(chooser).trailing_zeros()
            } else {
                registers.scalar(chooser)
            };
            for dword in 0..dwords {
                let value = registers.row(from.plus(dword))[lane as usize % 64];
                registers.set_scalar(to.plus(dword), value);
            }
        });
    }

    pub(super) fn write_lane(&mut self, to: RowId, from: Location, lane: Location) {
        let (from, lane) = (self.scalar(from, 1), self.scalar(lane, 1));
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            let (lane, value) = (registers.scalar(lane) as usize % 64, registers.scalar(from));
            registers.row_mut(to)[lane] = value;
        });
    }

    pub(super) fn require_uniform(&mut self, value: RowId, dwords: u32, lanes: ScalarId) {
        self.routine(move |core, step| {
            let (registers, lanes) = (&core.wave.registers, core.wave.registers.pair(lanes));
            let agrees = |dword: u32| {
                let row = registers.row(value.plus(dword));
                each_lane(lanes).all(|lane| row[lane] == row[lanes.trailing_zeros() as usize])
            };
            if (0..dwords).all(agrees) { Flow::Next } else { core.fault(step, Cause::Divergent) }
        });
    }

    pub(super) fn shuffle(
        &mut self,
        (to, fed): (RowId, ScalarId),
        from: Location,
        dwords: u32,
        pattern: LanePattern,
        lanes: ScalarId,
    ) {
        let found: [Option<usize>; 64] = from_fn(|lane| pattern.source(lane));
        let has_source = found.iter().rfold(0, |mask, it| mask << 1 | u64::from(it.is_some()));
        let (sources, from) = (found.map(|it| it.unwrap_or(0) as u8), self.vector(from, dwords));
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            let readable = match registers.pair(lanes) {
                u64::MAX => u64::MAX,
                lanes => sources.iter().rfold(0, |bits, &source| bits << 1 | lanes >> source & 1),
            };
            for dword in 0..dwords {
                let row = registers.row(from.plus(dword));
                let mut moved = sources.map(|source| row[usize::from(source % 64)]);
                each_lane(!(has_source & readable)).for_each(|lane| moved[lane] = 0);
                *registers.row_mut(to.plus(dword)) = moved;
            }
            registers.set_pair(fed, has_source & readable);
        });
    }

    pub(super) fn permute(
        &mut self,
        to: RowId,
        sources: [Location; 2],
        lanes: ScalarId,
        permute: impl Fn(&Lanes, &Lanes, u64) -> Lanes + Send + Sync + 'static,
    ) {
        let [data, addresses] = sources.map(|source| self.vector(source, 1));
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            *registers.row_mut(to) =
                permute(registers.row(data), registers.row(addresses), registers.pair(lanes));
        });
    }

    pub(super) fn transpose(&mut self, rows: RowId, element_bits: u8) {
        match element_bits {
            4 => self.transpose_as::<4, 2>(rows),
            6 => self.transpose_as::<6, 3>(rows),
            8 => self.transpose_as::<8, 2>(rows),
            _ => self.transpose_as::<16, 2>(rows),
        }
    }

    fn transpose_as<const BITS: usize, const DWORDS: usize>(&mut self, rows: RowId) {
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            let loaded = from_fn(|dword| *registers.row(rows.plus(dword as u32)));
            for (dword, row) in (0..).zip(transposed::<BITS, DWORDS>(&loaded)) {
                *registers.row_mut(rows.plus(dword)) = row;
            }
        });
    }

    pub(super) fn matrix(&mut self, matrix: &MatrixOperation) {
        let mut rows = [RowId::default(); 5];
        for (rows, &(value, dwords)) in rows.iter_mut().zip(&matrix.sources) {
            *rows = self.vector(value, dwords);
        }
        let step = crate::matrix::step(&matrix.product, rows, self.level, &mut self.code.products);
        self.push(Step { dst: matrix.result.0, ..step });
    }
}
