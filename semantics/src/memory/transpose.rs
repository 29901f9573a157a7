//! What a transposing read of LDS makes of the data that its lanes load.

/// A dword in each lane.
type Lanes = [u32; 64];

/// Each 16 lanes have loaded a matrix of 16 columns, row by row, with elements of `BITS` bits.
/// Gives each of them a column.
pub fn transposed<const BITS: usize, const DWORDS: usize>(
    loaded: &[Lanes; DWORDS],
) -> [Lanes; DWORDS] {
    let per_lane = 32 * DWORDS / BITS;
    let mut columns = [[0; 64]; DWORDS];
    for lane in 0..64 {
        let mut column = 0u128;
        for row in 0..per_lane {
            let index = 16 * row + lane % 16;
            let (from, bit) = ((lane & !15) + index / per_lane, index % per_lane * BITS);
            let next = if BITS == 6 { loaded[(bit + BITS - 1) / 32][from] } else { 0 };
            let pair = u64::from(next) << 32 | u64::from(loaded[bit / 32][from]);
            column |= u128::from(pair >> (bit % 32) & ((1 << BITS) - 1)) << (row * BITS);
        }
        for (dword, row) in columns.iter_mut().enumerate() {
            row[lane] = (column >> (32 * dword)) as u32;
        }
    }
    columns
}
