//! AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Simd;
use crate::ids::Lanes;

/// Exists only on a CPU with AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

/// Exists only on a CPU with AVX-512.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx2 {
    pub(super) fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn new() -> Avx2 {
        Avx2(())
    }

    /// All ones in each of eight lanes whose bit is set.
    #[inline(always)]
    fn spread(self, bits: u8) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let each = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
            _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(bits.into()), each), each)
        }
    }
}

impl Simd for Avx2 {
    type Floats = [__m256; 2];
    type Integers = [__m256i; 2];

    #[inline(always)]
    fn max_of_sum(self, most: [__m256i; 2], a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (low, high) = (_mm256_add_epi32(a[0], b[0]), _mm256_add_epi32(a[1], b[1]));
            [_mm256_max_epi32(most[0], low), _mm256_max_epi32(most[1], high)]
        }
    }

    #[inline(always)]
    fn add_truncated(self, sum: [__m256i; 2], [a, b, c]: [[__m256; 2]; 3]) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low = _mm256_cvttps_epi32(_mm256_mul_ps(_mm256_mul_ps(a[0], b[0]), c[0]));
            let high = _mm256_cvttps_epi32(_mm256_mul_ps(_mm256_mul_ps(a[1], b[1]), c[1]));
            [_mm256_add_epi32(sum[0], low), _mm256_add_epi32(sum[1], high)]
        }
    }

    #[inline(always)]
    fn mul_add(self, a: [f32; 16], b: [__m256; 2], c: [__m256; 2]) -> [__m256; 2] {
        let a: [__m256; 2] = cast(a);
        // SAFETY: `self` proves FMA.
        unsafe { [_mm256_fmadd_ps(a[0], b[0], c[0]), _mm256_fmadd_ps(a[1], b[1], c[1])] }
    }

    #[inline(always)]
    fn blend(self, row: &mut Lanes, value: &Lanes, mask: u64) {
        let (mut merged, value): ([__m256i; 8], [__m256i; 8]) = (cast(*row), cast(*value));
        for (part, bits) in mask.to_le_bytes().into_iter().enumerate() {
            // SAFETY: `self` proves AVX2.
            merged[part] =
                unsafe { _mm256_blendv_epi8(merged[part], value[part], self.spread(bits)) };
        }
        *row = cast(merged);
    }

    #[inline(always)]
    fn pack(self, lanes: &Lanes) -> u64 {
        let parts: [__m256; 8] = cast(*lanes);
        let mut mask = 0;
        for (part, lanes) in parts.into_iter().enumerate() {
            // SAFETY: `self` proves AVX2.
            mask |= (unsafe { _mm256_movemask_ps(lanes) } as u64) << (8 * part);
        }
        mask
    }

    #[inline(always)]
    fn unpack(self, mask: u64) -> Lanes {
        let mut parts: [__m256i; 8] = cast([0u32; 64]);
        for (part, bits) in mask.to_le_bytes().into_iter().enumerate() {
            parts[part] = self.spread(bits);
        }
        cast(parts)
    }

    #[inline(always)]
    fn any_nan(self, lanes: &Lanes) -> bool {
        let parts: [[__m256; 2]; 4] = cast(*lanes);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut all = _mm256_setzero_ps();
            for [a, b] in parts {
                all = _mm256_or_ps(all, _mm256_cmp_ps::<_CMP_UNORD_Q>(a, b));
            }
            _mm256_movemask_ps(all) != 0
        }
    }

    #[inline(always)]
    fn minus(self, a: &Lanes, b: &Lanes) -> Lanes {
        let (mut a, b): ([__m256i; 8], [__m256i; 8]) = (cast(*a), cast(*b));
        for part in 0..8 {
            // SAFETY: `self` proves AVX2.
            a[part] = unsafe { _mm256_sub_epi32(a[part], b[part]) };
        }
        cast(a)
    }

    #[inline(always)]
    fn any(self, lanes: &Lanes, bits: u32) -> bool {
        let parts: [__m256i; 8] = cast(*lanes);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut all = parts[0];
            for &part in &parts[1..] {
                all = _mm256_or_si256(all, part);
            }
            _mm256_testz_si256(all, _mm256_set1_epi32(bits as i32)) == 0
        }
    }

    #[inline(always)]
    fn pick(self, tables: &[[u32; 32]; 4], offsets: &Lanes) -> Lanes {
        let mut parts: [__m256i; 8] = cast(*offsets);
        for (part, offsets) in parts.iter_mut().enumerate() {
            let [a, b, c, d]: [__m256; 4] = cast(tables[part / 2]);
            // SAFETY: `self` proves AVX2.
            unsafe {
                let places = _mm256_srli_epi32::<2>(*offsets);
                let odd = cast(_mm256_slli_epi32::<26>(*offsets));
                let [a, b] =
                    [_mm256_permutevar8x32_ps(a, places), _mm256_permutevar8x32_ps(b, places)];
                let [c, d] =
                    [_mm256_permutevar8x32_ps(c, places), _mm256_permutevar8x32_ps(d, places)];
                let (low, high) = (_mm256_blendv_ps(a, b, odd), _mm256_blendv_ps(c, d, odd));
                *offsets =
                    cast(_mm256_blendv_ps(low, high, cast(_mm256_slli_epi32::<25>(*offsets))));
            }
        }
        cast(parts)
    }
}

impl Avx512 {
    pub(super) fn is_available() -> bool {
        Avx2::is_available()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq")]
    pub(crate) fn new() -> Avx512 {
        Avx512(())
    }
}

impl Simd for Avx512 {
    type Floats = __m512;
    type Integers = __m512i;

    #[inline(always)]
    fn max_of_sum(self, most: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_max_epi32(most, _mm512_add_epi32(a, b)) }
    }

    #[inline(always)]
    fn add_truncated(self, sum: __m512i, [a, b, c]: [__m512; 3]) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_add_epi32(sum, _mm512_cvttps_epi32(_mm512_mul_ps(_mm512_mul_ps(a, b), c))) }
    }

    #[inline(always)]
    fn mul_add(self, a: [f32; 16], b: __m512, c: __m512) -> __m512 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_fmadd_ps(cast(a), b, c) }
    }

    #[inline(always)]
    fn blend(self, row: &mut Lanes, value: &Lanes, mask: u64) {
        let (mut merged, value): ([__m512i; 4], [__m512i; 4]) = (cast(*row), cast(*value));
        for part in 0..4 {
            let bits = (mask >> (16 * part)) as u16;
            // SAFETY: `self` proves AVX-512.
            merged[part] = unsafe { _mm512_mask_blend_epi32(bits, merged[part], value[part]) };
        }
        *row = cast(merged);
    }

    #[inline(always)]
    fn pack(self, lanes: &Lanes) -> u64 {
        let [a, b, c, d]: [__m512i; 4] = cast(*lanes);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let low =
                _mm512_kunpackw(_mm512_movepi32_mask(b).into(), _mm512_movepi32_mask(a).into());
            let high =
                _mm512_kunpackw(_mm512_movepi32_mask(d).into(), _mm512_movepi32_mask(c).into());
            _mm512_kunpackd(high.into(), low.into())
        }
    }

    #[inline(always)]
    fn unpack(self, mask: u64) -> Lanes {
        let mut parts: [__m512i; 4] = cast([0u32; 64]);
        for (part, lanes) in parts.iter_mut().enumerate() {
            // SAFETY: `self` proves AVX-512.
            *lanes = unsafe { _mm512_movm_epi32((mask >> (16 * part)) as u16) };
        }
        cast(parts)
    }

    #[inline(always)]
    fn any_nan(self, lanes: &Lanes) -> bool {
        let [a, b, c, d]: [__m512; 4] = cast(*lanes);
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_cmpunord_ps_mask(a, b) | _mm512_cmpunord_ps_mask(c, d) != 0 }
    }

    #[inline(always)]
    fn minus(self, a: &Lanes, b: &Lanes) -> Lanes {
        let (mut a, b): ([__m512i; 4], [__m512i; 4]) = (cast(*a), cast(*b));
        for part in 0..4 {
            // SAFETY: `self` proves AVX-512.
            a[part] = unsafe { _mm512_sub_epi32(a[part], b[part]) };
        }
        cast(a)
    }

    #[inline(always)]
    fn any(self, lanes: &Lanes, bits: u32) -> bool {
        let [a, b, c, d]: [__m512i; 4] = cast(*lanes);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let all = _mm512_or_si512(_mm512_or_si512(a, b), _mm512_or_si512(c, d));
            _mm512_test_epi32_mask(all, _mm512_set1_epi32(bits as i32)) != 0
        }
    }

    #[inline(always)]
    fn pick(self, tables: &[[u32; 32]; 4], offsets: &Lanes) -> Lanes {
        let mut parts: [__m512i; 4] = cast(*offsets);
        for (offsets, &table) in parts.iter_mut().zip(tables) {
            let [low, high]: [__m512i; 2] = cast(table);
            // SAFETY: `self` proves AVX-512.
            *offsets =
                unsafe { _mm512_permutex2var_epi32(low, _mm512_srli_epi32::<2>(*offsets), high) };
        }
        cast(parts)
    }
}
