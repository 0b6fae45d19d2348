//! How an input spells a number. With `places`, a value is a whole number of its last place.

pub fn write(text: &mut Vec<u8>, value: i128, places: u32) {
    let mut buffer = itoa::Buffer::new();
    let magnitude = value.unsigned_abs();
    let digits = match u64::try_from(magnitude) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(magnitude),
    };
    if value < 0 {
        text.push(b'-');
    }
    if places == 0 {
        return text.extend_from_slice(digits.as_bytes());
    }
    let places = places as usize;
    text.resize(text.len() + (places + 1).saturating_sub(digits.len()), b'0');
    text.extend_from_slice(digits.as_bytes());
    text.insert(text.len() - places, b'.');
}

pub fn show(value: i128, places: u32) -> String {
    let mut text = Vec::new();
    write(&mut text, value, places);
    text.into_iter().map(char::from).collect()
}

/// Takes up to `places` places, but no plus sign, leading zero or negative zero.
pub fn parse(token: &[u8], places: u32) -> Option<i128> {
    let (sign, digits) = token.strip_prefix(b"-").map_or((1, token), |digits| (-1, digits));
    let (whole, fraction) = match digits.iter().position(|&byte| byte == b'.') {
        Some(point) if point + 1 == digits.len() => return None,
        Some(point) => (&digits[..point], &digits[point + 1..]),
        None => (digits, &[][..]),
    };
    if matches!(whole, [] | [b'0', _, ..]) {
        return None;
    }
    let missing = places.checked_sub(u32::try_from(fraction.len()).ok()?)?;
    let value = whole.iter().chain(fraction).try_fold(0i128, |value, &digit| {
        let digit = char::from(digit).to_digit(10)?;
        value.checked_mul(10)?.checked_add(sign * i128::from(digit))
    })?;
    if sign < 0 && value == 0 { None } else { value.checked_mul(10i128.checked_pow(missing)?) }
}
