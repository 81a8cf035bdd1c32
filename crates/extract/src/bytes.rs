//! The little-endian numbers of binary formats.

/// The number in the `width` bytes at `offset`.
pub(crate) fn number_at(bytes: &[u8], offset: usize, width: usize) -> Option<u64> {
    Some(bytes.get(offset..)?.get(..width)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

/// The 32-bit number at `offset`.
pub(crate) fn length_at(bytes: &[u8], offset: usize) -> Option<usize> {
    usize::try_from(number_at(bytes, offset, 4)?).ok()
}

/// The 16-bit number at `offset`.
pub(crate) fn short_at(bytes: &[u8], offset: usize) -> Option<u16> {
    number_at(bytes, offset, 2).map(|number| number as u16)
}

/// Takes a 32-bit length from the start of `rest`, and then that many bytes.
pub(crate) fn take_counted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = length_at(rest.split_off(..4)?, 0)?;
    rest.split_off(..length)
}

/// The seconds since 1970 of a time in Windows, which counts tenths of microseconds from 1601.
pub(crate) fn unix_seconds(ticks: u64) -> i64 {
    (ticks / 10_000_000) as i64 - 11_644_473_600
}
