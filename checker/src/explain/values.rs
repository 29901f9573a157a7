//! A value that differs in a register or in memory.

use wavefold_emulator::WaveId;
use wavefold_isa::ValueType;

use super::account::{Account, Thread, observed, value_at};
use super::fork::fork;
use super::names;
use crate::input::Generator;
use crate::judge::Spot;
use crate::number::lanes_of;
use crate::operands::data_sources;
use crate::pair::Pair;
use crate::report::{Behaviour, Location, Observed};
use crate::results::Slot;
use crate::run::{Outcome, Runner, Trial, Writer, last_writer};
use crate::side::{Both, Which};
use crate::trace::{self, Node, Origin, Trace};
use crate::word::Word;

pub(super) fn register(runner: &mut Runner, trial: Trial, slot: usize, lane: usize) -> Account {
    let pair = runner.pair;
    let traces = Both::from_fn(|which| trace::record(runner, trial.run(which), WaveId::default()));
    let origins = Both::from_fn(|which| traces[which].0.origin_of_result(slot, lane));
    let makers = Both::from_fn(|which| match origins[which].node {
        Node::Computed { site, dword, .. } | Node::Loaded { site, dword, .. } => {
            Some((site, dword))
        }
        _ => None,
    });
    let types = Both::from_fn(|which| {
        let (site, dword) = makers[which]?;
        Some((pair.code[which].inst(site).dst_slot(0, pair.code[which].target())?.ty, dword))
    });
    let (ty, dword) = types.before.or(types.after).unwrap_or((ValueType::I32, 0));
    let slots = traces.before.1.as_ref().map_or(&[][..], |outcome| &outcome.slots);
    // A 64-bit value is shown whole if both of its halves are results.
    let first = slot.saturating_sub((dword & 1).into());
    let whole = match slots.get(first..first + 2) {
        Some(&[Slot::Register(low), Slot::Register(high)])
            if ty.width() == 64 && low.part(1, 1) == high =>
        {
            Some(low.part(0, 2))
        }
        _ => None,
    };
    let spots = if whole.is_some() { first..first + 2 } else { slot..slot + 1 };
    let spots: Vec<Spot> = spots.map(|slot| Spot::Register { slot, lane }).collect();
    let mut sides = Both::from_fn(|which| {
        let ty = types[which].map_or(ty, |(ty, _)| ty);
        let behaviour = match (value_at(runner, trial, which, &spots, ty), origins[which]) {
            (
                Behaviour::Gives { number, unspecified: 0 },
                Origin { node: Node::Input(dword), lane: from },
            ) => {
                let is_elsewhere = from != lane && pair.interface.is_per_lane(dword);
                let (input, lane) =
                    (names::of_ports(pair, dword, 1), is_elsewhere.then_some(from as u32));
                Behaviour::Copies { number, input, lane }
            }
            (behaviour, _) => behaviour,
        };
        Observed {
            producer: makers[which].map(|it| pair.code[which].listed(it.0)),
            ..observed(behaviour)
        }
    });
    add_upstream(&mut sides, pair, Both::from_fn(|which| &traces[which].0), origins);
    let (result, is_vector) = match slots.get(slot) {
        Some(&(Slot::Register(reg) | Slot::LaneBits(reg))) => (
            Location::Register(pair.code.before.register_name(whole.unwrap_or(reg))),
            reg.file.is_vector(),
        ),
        Some(&Slot::Block(id)) => {
            (Location::Block(pair.code.before.side.function.block_number(id)), false)
        }
        _ => (Location::Scc, false),
    };
    let is_uniform = |outcome: &Outcome| {
        let lanes = outcome.registers.get(slot);
        lanes.is_none_or(|lanes| lanes_of(outcome.lanes).all(|other| lanes[other] == lanes[lane]))
    };
    let has_lanes = is_vector || !traces.before.1.iter().chain(&traces.after.1).all(is_uniform);
    Account {
        result,
        thread: Some(Thread { lane: has_lanes.then_some(lane), ..Thread::default() }),
        sides,
    }
}

pub(super) fn memory(
    runner: &mut Runner,
    generator: Generator,
    trial: Trial,
    word: Word,
) -> Account {
    let pair = runner.pair;
    let writers = Both::from_fn(|which| last_writer(runner, trial.run(which), word));
    let thread =
        writers.before.or(writers.after).map(|Writer { wave, lane, .. }| Thread { wave, lane });
    let stored = Both::from_fn(|which| Stored::by(runner, trial, which, writers[which]?));
    let ty = Which::BOTH.into_iter().find_map(|which| stored[which].as_ref()?.float_type());
    let ty = ty.unwrap_or_else(|| names::type_in_memory(pair, generator, word));
    let first = if ty.width() == 64 { Word { address: word.address & !7, ..word } } else { word };
    let spots: Vec<Spot> =
        (0..ty.width().div_ceil(32).min(2)).map(|it| Spot::Memory(first.plus(it.into()))).collect();
    let mut sides = Both::from_fn(|which| {
        let producer = writers[which].map(|it| pair.code[which].listed(it.site));
        let behaviour = match value_at(runner, trial, which, &spots, ty) {
            Behaviour::Gives { number, .. } if producer.is_none() => {
                Behaviour::LeavesUnwritten(number)
            }
            behaviour => behaviour,
        };
        Observed { producer, ..observed(behaviour) }
    });
    if let Both { before: Some(ours), after: Some(theirs) } = &stored
        && ours.bits != theirs.bits
    {
        let origins = Both { before: ours.origin, after: theirs.origin };
        add_upstream(&mut sides, pair, Both { before: &ours.trace, after: &theirs.trace }, origins);
    }
    Account { result: names::of_word(pair, trial.input, first), thread, sides }
}

/// The data of a store, the first time that a thread made it.
struct Stored {
    trace: Trace,
    bits: u64,
    origin: Origin,
}

impl Stored {
    fn by(runner: &mut Runner, trial: Trial, which: Which, writer: Writer) -> Option<Stored> {
        let data = data_sources(runner.pair.code[which].inst(writer.site)).start;
        let (trace, _) = trace::record(runner, trial.run(which), writer.wave);
        let lane = writer.lane.unwrap_or(0);
        let store =
            trace.events.iter().find(|it| it.site == writer.site && it.lanes >> lane & 1 != 0)?;
        let data = *store.sources.get(data)?;
        Some(Stored { bits: trace.bits(data, lane), origin: trace.origin(data, 0, lane), trace })
    }

    fn float_type(&self) -> Option<ValueType> {
        Some(self.trace.event(self.origin.node)?.result?.ty).filter(|ty| ty.is_float())
    }
}

/// Names the instructions at which two values part, unless they are the producers themselves.
fn add_upstream(
    sides: &mut Both<Observed>,
    pair: &Pair,
    traces: Both<&Trace>,
    origins: Both<Origin>,
) {
    let Some(sites) = fork(pair.code, traces, origins) else { return };
    for which in Which::BOTH {
        let listed = Some(pair.code[which].listed(sites[which]));
        sides[which].upstream =
            listed.filter(|listed| sides[which].producer.as_ref() != Some(listed));
    }
}
