//! Hazards that `after` adds. No trial shows them, as the emulator keeps no time.

use wavefold_sanitizer::{Inserted, added_hazards};

use crate::report::{FunctionReport, Verdict};
use crate::side::{Both, Side};

/// The report, but illegal if there are any. A difference in values still comes first.
pub(crate) fn refuse(
    mut report: FunctionReport,
    sides: Both<Side>,
    inserted: Inserted,
) -> FunctionReport {
    let [before, after] = [sides.before, sides.after].map(|side| (side.program, side.function));
    let findings = added_hazards(before, after, inserted);
    match report.verdict {
        _ if findings.is_empty() => report,
        Verdict::Different | Verdict::Illegal => {
            report.findings.extend(findings);
            report
        }
        _ => FunctionReport { findings, ..FunctionReport::new(&report.name, Verdict::Illegal) },
    }
}
