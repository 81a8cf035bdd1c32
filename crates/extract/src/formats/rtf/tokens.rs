//! Cuts RTF into tokens.

/// Each is a control word with its number, its closing space and any binary data, an escaped character, or one byte.
pub(super) fn tokens(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match (rest, word_at(rest)) {
            (_, Some(("bin", Some(bytes @ 0..), length))) => length + bytes as usize,
            (_, Some((_, _, length))) => length,
            ([b'\\', b'\'', high, low, ..], _) if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 4,
            ([b'\\', ..], _) => 2,
            _ => 1,
        };
        rest.split_off(..length.min(rest.len())).filter(|token| !token.is_empty())
    })
}

/// The name and the number of a token that is a control word.
pub(super) fn control_word(token: &[u8]) -> Option<(&str, Option<i32>)> {
    word_at(token).map(|(name, number, _)| (name, number))
}

/// The byte of text that a token stands for.
pub(super) fn text_byte(token: &[u8]) -> Option<u8> {
    match token {
        [b'{' | b'}' | b'\r' | b'\n'] => None,
        [byte] | [b'\\', byte @ (b'\\' | b'{' | b'}')] => Some(*byte),
        [b'\\', b'\'', digits @ ..] => u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok(),
        _ => None,
    }
}

/// The name, the number and the length of the control word that starts `rtf`.
fn word_at(rtf: &[u8]) -> Option<(&str, Option<i32>, usize)> {
    let word = rtf.strip_prefix(b"\\")?;
    let (name, rest) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let name = str::from_utf8(name).ok().filter(|name| !name.is_empty())?;
    let sign = usize::from(matches!(rest, [b'-', b'0'..=b'9', ..]));
    let (number, rest) = rest.split_at(sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    let length = 1 + name.len() + number.len() + usize::from(rest.starts_with(b" "));
    Some((name, str::from_utf8(number).ok()?.parse().ok(), length))
}
