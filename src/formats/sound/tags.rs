//! Music players put tags around any kind of sound file. A decoder could take them, or a picture in them, for sound.

/// These are of the kind ID3v2.
pub fn without_leading_tags(mut bytes: &[u8]) -> &[u8] {
    const HEADER_BYTES: usize = 10;
    const HAS_FOOTER: u8 = 0x10;
    while let Some([b'I', b'D', b'3', _, _, flags, size @ ..]) = bytes.first_chunk::<HEADER_BYTES>() {
        // Each byte of the size holds seven bits.
        let body = size.iter().fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7f));
        let footer = if flags & HAS_FOOTER != 0 { HEADER_BYTES } else { 0 };
        let Some(rest) = bytes.get(HEADER_BYTES + body + footer..) else { break };
        bytes = rest;
    }
    bytes
}

/// These are an APE tag and then an ID3v1 tag, and either may be missing.
pub fn without_trailing_tags(bytes: &[u8]) -> &[u8] {
    const ID3V1_BYTES: usize = 128;
    let bytes = match bytes.split_last_chunk::<ID3V1_BYTES>() {
        Some((rest, tag)) if tag.starts_with(b"TAG") => rest,
        _ => bytes,
    };
    without_ape_tag(bytes).unwrap_or(bytes)
}

fn without_ape_tag(bytes: &[u8]) -> Option<&[u8]> {
    const FOOTER_BYTES: usize = 32;
    const HAS_HEADER: u32 = 1 << 31;
    let footer = bytes.last_chunk::<FOOTER_BYTES>()?.strip_prefix(b"APETAGEX")?;
    let ([_version, size, _count, flags, ..], _) = footer.as_chunks() else { return None };
    // The size counts the footer, but not the header that is just like it.
    let header = if u32::from_le_bytes(*flags) & HAS_HEADER != 0 { FOOTER_BYTES } else { 0 };
    let start = bytes.len().checked_sub(u32::from_le_bytes(*size) as usize)?.checked_sub(header)?;
    Some(&bytes[..start])
}
