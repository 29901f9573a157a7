//! LLVM's register classes: what their names mean, and how they relate.

use crate::{RegClass, RegFile, Target};

// The groups of registers in which scalar classes of one size differ.
const M0: u8 = 1;
const EXEC_LO: u8 = 1 << 1;
const EXEC_HI: u8 = 1 << 2;
const NULL: u8 = 1 << 3;
/// VCC, the trap temporaries and the like.
const OTHER_SPECIAL: u8 = 1 << 4;
/// Every numbered register; a class such as `ccr_sgpr_64` has only some.
const NUMBERED: u8 = 1 << 5;

/// The sizes that LLVM has classes for.
const SIZES: [u8; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

impl RegClass {
    /// The class that MIR calls `name`, if its registers are whole dwords of one kind.
    pub fn from_name(name: &str) -> Option<RegClass> {
        let (file, bits) = match name {
            "vreg_1" => (RegFile::Sgpr, 64),
            "m0_class" => (RegFile::Sgpr, 32),
            _ => {
                let plain = ["gfx_", "ccr_", "pseudo_"]
                    .into_iter()
                    .fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
                let mut words = plain.split('_');
                let file = match words.next()? {
                    "sgpr" | "sreg" | "ttmp" => RegFile::Sgpr,
                    "vgpr" | "vreg" => RegFile::Vgpr,
                    "agpr" | "areg" => RegFile::Agpr,
                    "av" => RegFile::VgprOrAgpr,
                    _ => return None,
                };
                (file, words.next()?.parse::<u32>().ok()?)
            }
        };
        let dwords = SIZES.into_iter().find(|&dwords| u32::from(dwords) * 32 == bits)?;
        let alignment = match file {
            RegFile::Sgpr => dwords.next_power_of_two().min(4),
            _ => 1 + u8::from(name.contains("_align2")),
        };
        Some(RegClass { name: name.into(), file, dwords, alignment })
    }

    /// The class that LLVM gives a new value of this size, aligned as the target demands.
    pub fn of(file: RegFile, dwords: u8, target: Target) -> Option<RegClass> {
        RegClass::general(file, dwords, target.aligns_vector_tuples())
    }

    fn general(file: RegFile, dwords: u8, even: bool) -> Option<RegClass> {
        let prefix = match (file, dwords) {
            (RegFile::Sgpr, 1 | 2) => "sreg",
            (RegFile::Sgpr, _) => "sgpr",
            (RegFile::Vgpr, 1) => "vgpr",
            (RegFile::Vgpr, _) => "vreg",
            (RegFile::Agpr, 1) => "agpr",
            (RegFile::Agpr, _) => "areg",
            (RegFile::VgprOrAgpr, _) => "av",
        };
        let suffix = if even && file.is_vector() && dwords > 1 { "_align2" } else { "" };
        RegClass::from_name(&format!("{prefix}_{}{suffix}", u32::from(dwords) * 32))
    }

    /// Whether this is `vreg_1`: a Boolean in each lane, which a later pass makes a lane mask.
    pub fn is_lane_boolean(&self) -> bool {
        &*self.name == "vreg_1"
    }

    /// Whether every register of this class is in `other`.
    pub fn is_subclass_of(&self, other: &RegClass) -> bool {
        let within_file =
            self.file == other.file || (other.file == RegFile::VgprOrAgpr && self.file.is_vector());
        self == other
            || (within_file
                && self.dwords == other.dwords
                && self.alignment >= other.alignment
                && !self.is_lane_boolean()
                && other.members() & NUMBERED != 0
                && self.members() & !other.members() == 0)
    }

    /// The largest class whose registers are in both.
    pub fn common_subclass(&self, other: &RegClass) -> Option<RegClass> {
        let in_both = |class: &RegClass| class.is_subclass_of(self) && class.is_subclass_of(other);
        if let Some(smaller) = [self, other].into_iter().find(|class| in_both(class)) {
            return Some(smaller.clone());
        }
        if self.file.is_vector() {
            return RegClass::general(self.file.min(other.file), self.dwords, true).filter(in_both);
        }
        ["sreg_32_xexec_hi_and_sreg_32_xm0", "sreg_32_xm0_xexec"]
            .into_iter()
            .filter_map(RegClass::from_name)
            .find(in_both)
    }

    /// The class of the subregister of `dwords` that starts at dword `first`, if there is one.
    pub fn of_part(&self, first: u16, dwords: u8) -> Option<RegClass> {
        if (first, dwords) == (0, self.dwords) {
            return Some(self.clone());
        }
        if first + u16::from(dwords) > u16::from(self.dwords) || self.is_lane_boolean() {
            return None;
        }
        if self.file.is_vector() {
            return RegClass::general(
                self.file,
                dwords,
                self.alignment > 1 && first.is_multiple_of(2),
            );
        }
        let name = match (dwords, self.members()) {
            (1, members) if members & EXEC_LO != 0 => "sreg_32_xm0".to_owned(),
            (1, members) if members & OTHER_SPECIAL != 0 => "sreg_32_xm0_xexec".to_owned(),
            (2, members) if members & OTHER_SPECIAL != 0 => "sreg_64_xexec".to_owned(),
            _ => format!("sgpr_{}", u32::from(dwords) * 32),
        };
        RegClass::from_name(&name).filter(|part| first.is_multiple_of(part.alignment.into()))
    }

    fn members(&self) -> u8 {
        let name = &*self.name;
        if name == "sreg_32_xexec_hi_and_sreg_32_xm0" {
            return NUMBERED | OTHER_SPECIAL | NULL | EXEC_LO;
        }
        let mut words = name.split('_');
        let mut members = match (words.next(), self.dwords) {
            (Some("sreg"), 1) => NUMBERED | OTHER_SPECIAL | NULL | EXEC_LO | EXEC_HI | M0,
            (Some("sreg"), 2) => NUMBERED | OTHER_SPECIAL | NULL | EXEC_LO | EXEC_HI,
            (Some("sreg"), _) => NUMBERED | OTHER_SPECIAL | NULL,
            (Some("sgpr" | "vgpr" | "vreg" | "agpr" | "areg" | "av"), _) => NUMBERED,
            (Some("m0"), _) => M0,
            (Some("ttmp" | "pseudo"), _) => OTHER_SPECIAL,
            _ => 0,
        };
        for word in words.skip(1) {
            members = match word {
                "align2" => members,
                "xm0" => members & !M0,
                "xnull" => members & !NULL,
                "xexec" => members & !(EXEC_LO | EXEC_HI),
                "hi" => members | EXEC_LO,
                _ => members & !NUMBERED,
            };
        }
        if self.is_lane_boolean() { 0 } else { members }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class(name: &str) -> RegClass {
        RegClass::from_name(name).unwrap()
    }

    #[test]
    fn a_name_gives_file_size_and_alignment() {
        let facts = |name| RegClass::from_name(name).map(|c| (c.file, c.dwords, c.alignment));
        assert_eq!(facts("sreg_64_xexec_xnull"), Some((RegFile::Sgpr, 2, 2)));
        assert_eq!(facts("sgpr_96"), Some((RegFile::Sgpr, 3, 4)));
        assert_eq!(facts("gfx_ccr_sgpr_64"), Some((RegFile::Sgpr, 2, 2)));
        assert_eq!(facts("av_128_align2"), Some((RegFile::VgprOrAgpr, 4, 2)));
        assert_eq!(facts("areg_1024"), Some((RegFile::Agpr, 32, 1)));
        for refused in ["vgpr_16", "vs_32", "vgpr", "_", "vreg_416"] {
            assert_eq!(facts(refused), None);
        }
    }

    #[test]
    fn common_subclasses() {
        for (a, b, both) in [
            ("sreg_32", "sgpr_32", Some("sgpr_32")),
            ("sreg_32_xm0", "sreg_32_xexec", Some("sreg_32_xm0_xexec")),
            ("sreg_32_xm0", "sreg_32_xexec_hi", Some("sreg_32_xexec_hi_and_sreg_32_xm0")),
            ("sreg_64_xexec", "sreg_64_xexec_xnull", Some("sreg_64_xexec_xnull")),
            ("sreg_64", "ccr_sgpr_64", Some("ccr_sgpr_64")),
            ("av_64_align2", "vreg_64", Some("vreg_64_align2")),
            ("av_32", "agpr_32", Some("agpr_32")),
            ("vreg_64", "areg_64", None),
            ("vgpr_32", "sreg_32", None),
            ("vreg_1", "sreg_64", None),
        ] {
            assert_eq!(class(a).common_subclass(&class(b)), both.map(class), "{a} and {b}");
            assert_eq!(class(b).common_subclass(&class(a)), both.map(class), "{b} and {a}");
        }
    }

    #[test]
    fn parts_keep_only_the_alignment_that_they_have() {
        assert_eq!(class("vreg_128_align2").of_part(2, 2), Some(class("vreg_64_align2")));
        assert_eq!(class("vreg_128_align2").of_part(1, 2), Some(class("vreg_64")));
        assert_eq!(class("sgpr_128").of_part(2, 2), Some(class("sgpr_64")));
        assert_eq!(class("sgpr_128").of_part(1, 2), None);
        assert_eq!(class("vreg_64").of_part(2, 1), None);
    }
}
