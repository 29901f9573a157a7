//! The virtual registers of a function that is being read.

use rustc_hash::FxHashMap;
use wavefold_isa::{Reg, RegClass, RegFile, Target, VirtualId};

use super::header::Header;
use super::keywords::{physical_register, run_of};
use super::line::Line;
use super::scanner::Scanner;
use super::syntax::Virtual;
use crate::mir_source::FunctionSource;
use crate::{Function, SyntaxError};

/// Why an operand gives no register.
pub(super) enum Refusal {
    /// The MIR is wrong.
    Mistake(String),
    /// llc reads and prints it, but its verifier does not accept it.
    Invalid(String),
    /// The MIR may be right, but means something that is not modelled.
    NotModelled(String),
}

/// Gives each register a position, which is its number wherever that wastes little memory.
pub(super) struct Virtuals {
    /// Numbers below this are positions.
    dense: u32,
    positions: FxHashMap<String, VirtualId>,
    /// The class at each position, and whether it is modelled.
    classes: Vec<Option<(RegClass, bool)>>,
    known_classes: FxHashMap<String, (RegClass, bool)>,
    generic_types: FxHashMap<VirtualId, String>,
}

impl Virtuals {
    /// Finds every register and its class, since a use may come before the mention that has it.
    pub fn collect(header: &Header, code: &[(Line<'_>, &str)]) -> Result<Virtuals, SyntaxError> {
        let mentions: Vec<_> = code
            .iter()
            .flat_map(|(line, text)| Scanner::virtuals(*line, text).map(move |v| (line, v)))
            .collect();
        let limit = 256
            + header.registers.len()
            + code.iter().map(|(_, text)| text.len()).sum::<usize>() / 4;
        let numbers = mentions.iter().filter_map(|(_, mention)| mention.name.parse::<u32>().ok());
        let numbers = numbers.chain(header.registers.iter().map(|declared| declared.id));
        let dense =
            numbers.filter(|&number| (number as usize) < limit).max().map_or(0, |last| last + 1);
        let mut virtuals = Virtuals {
            dense,
            positions: FxHashMap::default(),
            classes: vec![None; dense as usize],
            known_classes: FxHashMap::default(),
            generic_types: FxHashMap::default(),
        };
        for declared in &header.registers {
            let id = virtuals
                .find_number(declared.id)
                .unwrap_or_else(|| virtuals.add(&declared.id.to_string()));
            virtuals.classify(id, &declared.class);
        }
        for (line, mention) in mentions {
            let id = virtuals.find(mention.name).unwrap_or_else(|| virtuals.add(mention.name));
            if let Some(earlier) = virtuals.classify(id, mention.class) {
                let message = format!("%{} already has the class `{earlier}`", mention.name);
                return Err(line.error(mention.class, message));
            }
            if !mention.generic_type.is_empty() {
                virtuals.generic_types.entry(id).or_insert_with(|| mention.generic_type.to_owned());
            }
        }
        Ok(virtuals)
    }

    fn add(&mut self, name: &str) -> VirtualId {
        let id = VirtualId(self.classes.len() as u32);
        self.classes.push(None);
        self.positions.insert(name.to_owned(), id);
        id
    }

    /// Returns the class that the register had, if that is another one.
    fn classify(&mut self, id: VirtualId, name: &str) -> Option<&str> {
        match &mut self.classes[id.0 as usize] {
            _ if name.is_empty() => None,
            Some((class, modelled)) => (*modelled && &*class.name != name).then_some(&*class.name),
            unset => {
                if !self.known_classes.contains_key(name) {
                    let class = RegClass::from_name(name)
                        .map_or_else(|| (stand_in(name), false), |class| (class, true));
                    self.known_classes.insert(name.to_owned(), class);
                }
                *unset = self.known_classes.get(name).cloned();
                None
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<VirtualId> {
        match name.parse() {
            Ok(number) if number < self.dense => Some(VirtualId(number)),
            _ => self.positions.get(name).copied(),
        }
    }

    fn find_number(&self, number: u32) -> Option<VirtualId> {
        if number < self.dense { Some(VirtualId(number)) } else { self.find(&number.to_string()) }
    }

    /// The whole register of this name, whatever its class.
    pub fn whole(&self, name: &str) -> Option<Reg> {
        let id = self.find(name)?;
        self.classes[id.0 as usize].as_ref().map(|(class, _)| Reg::whole(id, class))
    }

    pub fn resolve(&self, mention: Virtual<'_>) -> Result<Reg, Refusal> {
        let Virtual { name, part, .. } = mention;
        let classified =
            self.find(name).and_then(|id| Some((id, self.classes[id.0 as usize].as_ref()?)));
        let Some((id, (class, modelled))) = classified else {
            return Err(Refusal::Mistake(format!(
                "%{name} has no class; give it one, as in `%{name}:vgpr_32`"
            )));
        };
        if !modelled {
            return Err(Refusal::NotModelled(match &*class.name {
                "_" | "sgpr" | "vgpr" | "agpr" | "vcc" => {
                    "GlobalISel's generic MIR is not modelled".to_owned()
                }
                other => format!("the register class `{other}` is not modelled"),
            }));
        }
        let whole = Reg::whole(id, class);
        match run_of("sub", part) {
            _ if part.is_empty() => Ok(whole),
            Some((first, dwords)) if first + u16::from(dwords) <= whole.dwords.into() => {
                Ok(whole.part(first, dwords))
            }
            Some(_) => Err(Refusal::Invalid(format!("a `{}` has no `{part}`", class.name))),
            None => Err(Refusal::NotModelled(format!("the subregister `{part}` is not modelled"))),
        }
    }

    /// Hands the registers over to the function.
    pub fn finish(self, header: &Header, target: Target, function: &mut Function) {
        let source: &mut FunctionSource = &mut function.source;
        for declared in &header.registers {
            let Some(id) = self.find_number(declared.id) else { continue };
            source.listed.insert(id, declared.flags.clone());
            let hint = match declared.hint.split_at_checked(1) {
                Some(("%", name)) => self.whole(name),
                Some(("$", name)) => {
                    physical_register(name, target).and_then(|operand| operand.reg())
                }
                _ => None,
            };
            function.hints.extend(hint.map(|hint| (id, hint)));
        }
        source
            .pinned
            .extend(header.live_in_virtuals.iter().filter_map(|name| self.whole(name)?.virtual_id));
        let largest_number =
            self.positions.keys().filter_map(|name| name.parse::<u32>().ok()).max();
        source.fresh_numbers = (self.classes.len() as u32, largest_number.map_or(0, u64::from));
        source.names = self.positions.into_iter().map(|(name, id)| (id, name)).collect();
        source.generic_types = self.generic_types;
        let unused = stand_in("vgpr_32");
        function.virtuals = self
            .classes
            .into_iter()
            .map(|class| class.map_or_else(|| unused.clone(), |(class, _)| class))
            .collect();
    }
}

/// The class of a register that no modelled instruction mentions.
fn stand_in(name: &str) -> RegClass {
    RegClass { name: name.into(), file: RegFile::Vgpr, dwords: 1, alignment: 1 }
}
