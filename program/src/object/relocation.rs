//! AMDGPU's ELF relocations.

use object::read::elf::{Crel, SectionHeader};
use object::{LittleEndian as LE, SymbolIndex, elf};

use crate::{Damage, ReadError};

/// One relocation of a table, in whichever form the table has them.
pub(super) struct Entry {
    pub offset: u64,
    pub kind: Relocation,
    pub symbol: SymbolIndex,
    /// `None` if the field itself holds it.
    pub addend: Option<i64>,
}

/// The relocations in a section, which has none unless it is a table of them.
pub(super) fn table(
    header: &elf::SectionHeader64<LE>,
    file: &[u8],
) -> Result<Vec<Entry>, ReadError> {
    let entry = |it: Crel, has_addend: bool| {
        let (kind, addend) =
            (Relocation::from_number(it.r_type.0)?, has_addend.then_some(it.r_addend));
        Ok(Entry { offset: it.r_offset, kind, symbol: SymbolIndex(it.r_sym as usize), addend })
    };
    if let Some((table, _)) = header.rela(LE, file)? {
        table.iter().map(|it| entry(Crel::from_rela(it, LE, false), true)).collect()
    } else if let Some((table, _)) = header.rel(LE, file)? {
        table.iter().map(|it| entry(Crel::from_rel(it, LE), false)).collect()
    } else if let Some((table, _)) = header.crel(LE, file)? {
        let has_addends = table.is_rela();
        table.map(|it| entry(it?, has_addends)).collect()
    } else if let Some(offsets) = header.relr(LE, file)? {
        let (kind, symbol) = (Relocation::Relative64, SymbolIndex(0));
        Ok(offsets.map(|offset| Entry { offset, kind, symbol, addend: Option::None }).collect())
    } else if let elf::SHT_ANDROID_REL | elf::SHT_ANDROID_RELA | elf::SHT_ANDROID_RELR =
        header.sh_type(LE)
    {
        Err(ReadError::Unsupported("a table of relocations in Android's packed form"))
    } else {
        Ok(Vec::new())
    }
}

/// A relocation type, with its number in ELF.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relocation {
    None = 0,
    Abs32Lo = 1,
    Abs32Hi = 2,
    Abs64 = 3,
    Rel32 = 4,
    Rel64 = 5,
    Abs32 = 6,
    GotPcRel = 7,
    GotPcRel32Lo = 8,
    GotPcRel32Hi = 9,
    Rel32Lo = 10,
    Rel32Hi = 11,
    Relative64 = 13,
    /// The offset of a branch, in words from the next instruction.
    Rel16 = 14,
}

use Relocation::*;

impl Relocation {
    const ALL: [Self; 14] = [
        None,
        Abs32Lo,
        Abs32Hi,
        Abs64,
        Rel32,
        Rel64,
        Abs32,
        GotPcRel,
        GotPcRel32Lo,
        GotPcRel32Hi,
        Rel32Lo,
        Rel32Hi,
        Relative64,
        Rel16,
    ];

    pub(super) fn from_number(number: u32) -> Result<Self, Damage> {
        let kind = Self::ALL.into_iter().find(|&kind| kind as u32 == number);
        kind.ok_or(Damage::UnknownRelocation(number))
    }

    /// Whether it refers to a table entry that holds the symbol's address, not to the symbol.
    pub(super) fn uses_got(self) -> bool {
        matches!(self, GotPcRel | GotPcRel32Lo | GotPcRel32Hi)
    }

    /// The size of its field in bytes.
    pub(crate) fn width(self) -> usize {
        match self {
            None => 0,
            Rel16 => 2,
            Abs64 | Rel64 | Relative64 => 8,
            _ => 4,
        }
    }

    /// The addend that the field at the start of `site` holds, where the table has none.
    pub(super) fn addend_in(self, site: &[u8]) -> Result<i64, Damage> {
        let addend = match self.width() {
            0 => Some(0),
            2 => site.first_chunk().map(|&words| 4 * i64::from(i16::from_le_bytes(words)) + 4),
            4 => site.first_chunk().map(|&bytes| i32::from_le_bytes(bytes).into()),
            _ => site.first_chunk().map(|&bytes| i64::from_le_bytes(bytes)),
        };
        addend.ok_or(Damage::StrayRelocation)
    }

    /// Makes the field at the start of `site`, whose address is `place`, refer to `target`.
    pub(crate) fn apply(self, site: &mut [u8], place: u64, target: u64) -> Result<(), Damage> {
        let distance = target.wrapping_sub(place);
        let value = match self {
            None | Abs32Lo | Abs32 | Abs64 | Relative64 => target,
            Abs32Hi => target >> 32,
            Rel32 | Rel32Lo | Rel64 | GotPcRel | GotPcRel32Lo => distance,
            Rel32Hi | GotPcRel32Hi => distance >> 32,
            Rel16 => {
                let words = i16::try_from((distance as i64).wrapping_sub(4) / 4);
                words.map_err(|_| Damage::BranchOutOfRange)? as u64
            }
        };
        let field = site.get_mut(..self.width()).ok_or(Damage::StrayRelocation)?;
        field.copy_from_slice(&value.to_le_bytes()[..self.width()]);
        Ok(())
    }
}
