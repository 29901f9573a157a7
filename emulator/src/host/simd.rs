//! The few operations on 64 lanes that a compiler does not vectorize well by itself.

use std::array::from_fn;

use crate::ids::Lanes;

/// Proof that a set of vector instructions is there, and the operations that use them.
pub(crate) trait Simd: Copy {
    /// Sixteen f32, in the host's own vectors.
    type Floats: bytemuck::Pod;

    /// Sixteen i32, likewise.
    type Integers: bytemuck::Pod;

    #[inline(always)]
    fn integers(self, lanes: [i32; 16]) -> Self::Integers {
        bytemuck::cast(lanes)
    }

    /// The greater of `most` and `a + b`.
    #[inline(always)]
    fn max_of_sum(
        self,
        most: Self::Integers,
        a: Self::Integers,
        b: Self::Integers,
    ) -> Self::Integers {
        let [most, a, b]: [[i32; 16]; 3] = bytemuck::cast([most, a, b]);
        self.integers(from_fn(|i| most[i].max(a[i].wrapping_add(b[i]))))
    }

    /// Adds the product of three factors, cut toward zero. One that no i32 holds adds anything.
    #[inline(always)]
    fn add_truncated(self, sum: Self::Integers, factors: [Self::Floats; 3]) -> Self::Integers {
        let (sum, [a, b, c]): ([i32; 16], [[f32; 16]; 3]) =
            (bytemuck::cast(sum), bytemuck::cast(factors));
        self.integers(from_fn(|i| sum[i].wrapping_add((a[i] * b[i] * c[i]) as i32)))
    }

    /// `a × b + c`, fused.
    #[inline(always)]
    fn mul_add(self, a: [f32; 16], b: Self::Floats, c: Self::Floats) -> Self::Floats {
        let [b, c]: [[f32; 16]; 2] = bytemuck::cast([b, c]);
        bytemuck::cast::<[f32; 16], _>(from_fn(|i| a[i].mul_add(b[i], c[i])))
    }

    /// Writes the lanes of `value` that are in `mask`.
    #[inline(always)]
    fn blend(self, row: &mut Lanes, value: &Lanes, mask: u64) {
        let wanted = self.unpack(mask);
        for lane in 0..64 {
            row[lane] = value[lane] & wanted[lane] | row[lane] & !wanted[lane];
        }
    }

    /// A bit for each lane. Lanes must be all ones or zero.
    #[inline(always)]
    fn pack(self, lanes: &Lanes) -> u64 {
        let half = |lanes: &[u32]| (0..32).fold(0, |bits, lane| bits | lanes[lane] & 1 << lane);
        u64::from(half(&lanes[..32])) | u64::from(half(&lanes[32..])) << 32
    }

    /// All ones in the lanes of `mask`, and zero elsewhere.
    #[inline(always)]
    fn unpack(self, mask: u64) -> Lanes {
        const BITS: Lanes = {
            let mut bits = [0; 64];
            let mut lane = 0;
            while lane < 64 {
                bits[lane] = 1 << (lane % 32);
                lane += 1;
            }
            bits
        };
        let halves = [mask as u32, (mask >> 32) as u32];
        from_fn(|lane| if halves[lane / 32] & BITS[lane] != 0 { !0 } else { 0 })
    }

    /// Whether any lane has one of `bits`.
    #[inline(always)]
    fn any(self, lanes: &Lanes, bits: u32) -> bool {
        lanes.iter().fold(0, |all, lane| all | lane) & bits != 0
    }

    /// Whether any lane of `mask` has one of `bits`.
    #[inline(always)]
    fn any_in(self, lanes: &Lanes, bits: u32, mask: u64) -> bool {
        if mask == !0 {
            return self.any(lanes, bits);
        }
        let mut active = [0; 64];
        self.blend(&mut active, lanes, mask);
        self.any(&active, bits)
    }

    /// Whether any lane is a NaN as an f32.
    #[inline(always)]
    fn any_nan(self, lanes: &Lanes) -> bool {
        lanes.iter().fold(false, |any, &lane| any | f32::from_bits(lane).is_nan())
    }

    /// `a - b`, wrapping.
    #[inline(always)]
    fn minus(self, a: &Lanes, b: &Lanes) -> Lanes {
        self.lanes(|lane| a[lane].wrapping_sub(b[lane]))
    }

    /// Each value in sixteen lanes.
    #[inline(always)]
    fn quarters(self, [a, b, c, d]: [u32; 4]) -> Lanes {
        bytemuck::cast([[a; 16], [b; 16], [c; 16], [d; 16]])
    }

    /// For each lane, the dword at its byte offset, modulo 128, in the table of its quarter.
    #[inline(always)]
    fn pick(self, tables: &[[u32; 32]; 4], offsets: &Lanes) -> Lanes {
        self.lanes(|lane| tables[lane / 16][offsets[lane] as usize / 4 % 32])
    }

    /// A row for each dword of the lanes' tuples.
    #[inline(always)]
    fn unzip<const N: usize>(self, tuples: &[[u32; N]; 64]) -> [Lanes; N] {
        let mut rows = [[0; 64]; N];
        for (lane, tuple) in tuples.iter().enumerate() {
            for dword in 0..N {
                rows[dword][lane] = tuple[dword];
            }
        }
        rows
    }

    /// The reverse of `unzip`.
    #[inline(always)]
    fn zip<const N: usize>(self, rows: [&Lanes; N]) -> [[u32; N]; 64] {
        let mut tuples = [[0; N]; 64];
        for (lane, tuple) in tuples.iter_mut().enumerate() {
            for dword in 0..N {
                tuple[dword] = rows[dword][lane];
            }
        }
        tuples
    }

    /// `blend`, with a plain store when every lane is written.
    #[inline(always)]
    fn store(self, row: &mut Lanes, value: &Lanes, mask: u64) {
        if mask == !0 { *row = *value } else { self.blend(row, value, mask) }
    }

    /// The lanes in which `test` holds.
    #[inline(always)]
    fn lanes_where(self, test: impl Fn(usize) -> bool) -> u64 {
        self.pack(&self.lanes(|lane| if test(lane) { !0 } else { 0 }))
    }

    /// A value for each lane. Unlike `array::from_fn`, it is always inlined.
    #[inline(always)]
    fn lanes(self, value: impl Fn(usize) -> u32) -> Lanes {
        let mut lanes = [0; 64];
        for (lane, slot) in lanes.iter_mut().enumerate() {
            *slot = value(lane);
        }
        lanes
    }
}

/// Plain Rust, vectorized as far as the build's own target allows.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Simd for Portable {
    type Floats = [f32; 16];
    type Integers = [i32; 16];
}
