//! What LLVM's alias analyses may conclude from a function's memory operands.

use super::memory_operand::{MemoryOperand, PointerInfo};
use crate::ir::{Base, IntegerRange, IrFunction, Metadata, Nodes, entities};
use crate::{Function, Program};

/// Answers questions about the memory operands of one function.
pub struct AliasAnalysis<'p> {
    function: Option<&'p IrFunction>,
    module_nodes: &'p Metadata,
    /// The nodes that code generation has added, under `machineMetadataNodes`.
    own_nodes: Metadata,
}

impl<'p> AliasAnalysis<'p> {
    /// The analysis of `function`, with the IR of `program`.
    pub fn new(program: &'p Program, function: &Function) -> AliasAnalysis<'p> {
        let mut own_nodes = Metadata::default();
        let sections = function.source.sections.iter().flat_map(|sections| sections.iter());
        for (_, text) in sections.filter(|(key, _)| key == "machineMetadataNodes") {
            let quoted = text.split('\'').skip(1).step_by(2);
            quoted.for_each(|node| own_nodes.record(&entities(node).concat()));
        }
        let module = program.ir();
        let function = module.function(&function.name);
        AliasAnalysis { function, module_nodes: &module.metadata, own_nodes }
    }

    fn nodes(&self) -> Nodes<'_> {
        Nodes([&self.own_nodes, self.module_nodes])
    }

    /// Whether the program promises that the two never overlap: by their types, their scopes, or
    /// the objects that they are in.
    pub fn is_no_alias(&self, first: &MemoryOperand, second: &MemoryOperand) -> bool {
        let nodes = self.nodes();
        let excludes = |ours: &MemoryOperand, theirs: &MemoryOperand| {
            let lists = ours.noalias.zip(theirs.alias_scope);
            lists.is_some_and(|(noalias, scopes)| nodes.excludes_scopes(noalias, scopes))
        };
        let in_different_objects = || {
            let (ours, theirs) = (self.bases(first)?, self.bases(second)?);
            Some(ours.iter().all(|&a| theirs.iter().all(|&b| self.are_distinct(a, b))))
        };
        first.tbaa.zip(second.tbaa).is_some_and(|(a, b)| nodes.separates_types(a, b))
            || excludes(first, second)
            || excludes(second, first)
            || in_different_objects().unwrap_or(false)
    }

    /// Whether the program promises that nothing writes this memory.
    pub fn is_constant(&self, operand: &MemoryOperand) -> bool {
        !operand.stores
            && (operand.is_invariant
                || operand.is_in_constant_space()
                || operand.tbaa.is_some_and(|tag| self.nodes().is_immutable(tag)))
    }

    /// A loaded value is in one of these ranges, if there are any.
    pub fn ranges(&self, operand: &MemoryOperand) -> Vec<IntegerRange> {
        operand.range.map_or(Vec::new(), |node| self.nodes().ranges(node))
    }

    /// Whether the program promises that a flat access is not in this address space.
    pub fn excludes_address_space(&self, operand: &MemoryOperand, space: u32) -> bool {
        let ranges = operand.noalias_address_space.map(|node| self.nodes().ranges(node));
        ranges.into_iter().flatten().any(|range| range.contains(space.into()))
    }

    fn bases<'a>(&'a self, operand: &MemoryOperand<'a>) -> Option<Vec<Base<'a>>> {
        match operand.pointer {
            PointerInfo::Value(name) => self.function?.pointers.bases(name),
            PointerInfo::Global(name) => Some(vec![Base::Global(name)]),
            PointerInfo::Stack | PointerInfo::Unknown => None,
        }
    }

    fn are_distinct(&self, first: Base, second: Base) -> bool {
        let parameter = |base| match base {
            Base::Value(name) => self.function?.parameters.iter().find(|it| it.name == name),
            _ => None,
        };
        let is_own = |base| {
            matches!(base, Base::Alloca(_)) || parameter(base).is_some_and(|it| it.is_noalias)
        };
        let is_global = |base| matches!(base, Base::Global(_));
        let is_known = |base| is_own(base) || is_global(base) || parameter(base).is_some();
        first != second
            && (is_global(first) && is_global(second)
                || is_own(first) && is_known(second)
                || is_own(second) && is_known(first))
    }
}
