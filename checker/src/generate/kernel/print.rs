//! A kernel's statements as LLVM IR.

use std::collections::BTreeMap;

use super::tree::{FIRST_STATEMENT, Id, Kind, Operand, Phi, Statement, Value};

/// Defines the values of [`Value::initial`]. The work-group is one wave, and each lane has its own
/// elements of `%out`.
const PROLOGUE: &str = r#"(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %v2, i64 %v4, i32 %n) "amdgpu-flat-work-group-size"="1,64" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  %source = getelementptr i64, ptr addrspace(1) %in, i32 %lane
  %v5 = load i64, ptr addrspace(1) %source
  %low = trunc i64 %v5 to i32
  %v3 = xor i32 %low, %lane
  %bit = and i32 %n, 1
  %v0 = icmp eq i32 %bit, 0
  %bits = and i32 %v3, 2
  %v1 = icmp eq i32 %bits, 0
  %v6 = sitofp i32 %n to float
  %v7 = sitofp i32 %v3 to float
"#;

/// The definition of a kernel that has only the statements and `phi`s among `kept`.
pub(super) fn definition(
    name: &str,
    statements: &[Statement],
    kept: &BTreeMap<Id, &'static str>,
) -> String {
    let text = format!("define amdgpu_kernel void @{name}{PROLOGUE}");
    let mut printer = Printer { text, kept, block: "entry".to_owned() };
    printer.region(statements);
    printer.text + "  ret void\n}\n"
}

struct Printer<'a> {
    text: String,
    kept: &'a BTreeMap<Id, &'static str>,
    /// The label of the block that is being written.
    block: String,
}

impl Printer<'_> {
    fn region(&mut self, statements: &[Statement]) {
        for Statement { id, kind } in statements.iter().filter(|it| self.kept.contains_key(&it.id))
        {
            match kind {
                Kind::Compute { operation, name, operands } => {
                    let ty = operation.operands.last().map_or("", |ty| ty.name());
                    self.expand(
                        &operation.text.replace("$o", name).replace("$t", ty),
                        *id,
                        operands,
                    );
                }
                Kind::Store(value) => {
                    self.expand(value.ty.as_stored(), *id, &[Operand::Value(*value)]);
                    let at =
                        format!("$r.p = getelementptr i64, ptr addrspace(1) %own, i32 {}", 64 * id);
                    self.expand(&(at + "\nstore i64 $r, ptr addrspace(1) $r.p"), *id, &[]);
                }
                Kind::If { condition, arms, phis } => self.branch(*id, *condition, arms, phis),
                Kind::Loop { trips, phis, halves, exit } => {
                    self.repeat(*id, *trips, phis, halves, *exit);
                }
            }
        }
    }

    fn branch(&mut self, id: Id, condition: Value, arms: &[Vec<Statement>; 2], phis: &[Phi]) {
        let condition = self.name(condition);
        self.line(&format!("br i1 {condition}, label %then{id}, label %else{id}"));
        let ends = [("then", &arms[0]), ("else", &arms[1])].map(|(label, arm)| {
            self.start(format!("{label}{id}"));
            self.region(arm);
            self.line(&format!("br label %join{id}"));
            self.block.clone()
        });
        self.start(format!("join{id}"));
        self.phis(phis, &ends);
    }

    fn repeat(
        &mut self,
        id: Id,
        trips: Value,
        phis: &[Phi],
        halves: &[Vec<Statement>; 2],
        exit: Option<Value>,
    ) {
        let from = [self.block.clone(), format!("latch{id}")];
        self.line(&format!("%last{id} = and i32 {}, 3", self.name(trips)));
        self.line(&format!("br label %loop{id}"));
        self.start(format!("loop{id}"));
        self.line(&format!("%i{id} = phi i32 [ 0, %{} ], [ %next{id}, %latch{id} ]", from[0]));
        self.phis(phis, &from);
        self.region(&halves[0]);
        if let Some(exit) = exit {
            self.line(&format!("br i1 {}, label %done{id}, label %rest{id}", self.name(exit)));
            self.start(format!("rest{id}"));
        }
        self.region(&halves[1]);
        self.line(&format!("br label %latch{id}"));
        self.start(format!("latch{id}"));
        self.line(&format!("%next{id} = add i32 %i{id}, 1"));
        self.line(&format!("%again{id} = icmp ult i32 %i{id}, %last{id}"));
        self.line(&format!("br i1 %again{id}, label %loop{id}, label %done{id}"));
        self.start(format!("done{id}"));
    }

    fn phis(&mut self, phis: &[Phi], [first, second]: &[String; 2]) {
        for Phi { result, incoming } in
            phis.iter().filter(|it| self.kept.contains_key(&it.result.id))
        {
            let text = format!("$r = phi {} [ $0, %{first} ], [ $1, %{second} ]", result.ty.name());
            self.expand(&text, result.id, incoming);
        }
    }

    fn expand(&mut self, text: &str, result: Id, operands: &[Operand]) {
        let mut text = text.replace("$r", &format!("%v{result}"));
        for (index, operand) in operands.iter().enumerate() {
            let spelt = match *operand {
                Operand::Value(value) => self.name(value),
                Operand::Constant(constant) => constant.to_owned(),
            };
            text = text.replace(&format!("${index}"), &spelt);
        }
        text.lines().for_each(|line| self.line(line));
    }

    /// A value whose statement is left out is replaced by one of the prologue.
    fn name(&self, value: Value) -> String {
        let exists = value.id < FIRST_STATEMENT || self.kept.contains_key(&value.id);
        format!(
            "%v{}",
            if exists { value } else { Value::initial(value.ty, value.is_divergent) }.id
        )
    }

    fn start(&mut self, label: String) {
        self.text.extend([&label, ":\n"]);
        self.block = label;
    }

    fn line(&mut self, line: &str) {
        self.text.extend(["  ", line, "\n"]);
    }
}
