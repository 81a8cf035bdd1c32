//! The fonts that show other characters than their codes say: in Symbol, "75 mg" is 75 μg.

/// Symbol's characters from the code 0x20 on, and from 0xa1 on.
const SYMBOL_LOW: &str =
    " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫";
/// Office adds this to a code, which puts it among Unicode's private characters.
const PRIVATE: u32 = 0xf000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SymbolFont {
    Symbol,
    Wingdings,
    Wingdings2,
    /// It has only ornaments.
    Other,
}

impl SymbolFont {
    /// `None` for a font of ordinary text.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.trim_matches([' ', '\'']).to_ascii_lowercase().as_str() {
            // OpenDocument numbers a font that it declares twice.
            "symbol" | "symbol1" | "symbol2" | "symbolmt" | "symbol mt" => Self::Symbol,
            "wingdings" | "wingdings1" => Self::Wingdings,
            "wingdings 2" => Self::Wingdings2,
            "wingdings 3" | "webdings" => Self::Other,
            _ => return None,
        })
    }

    /// What the font shows for `c`. An ornament gives a space.
    pub fn shown(self, c: char) -> char {
        let number = u32::from(c);
        let Ok(code @ 0x21..) = u8::try_from(number.checked_sub(PRIVATE).unwrap_or(number)) else {
            return if number == PRIVATE + 0x20 { ' ' } else { c };
        };
        match (self, code) {
            // LibreOffice shows the micro sign as it is.
            (Self::Symbol, _) if c == 'µ' => c,
            (Self::Symbol, ..0x7f) => SYMBOL_LOW.chars().nth(usize::from(code - 0x20)).unwrap_or(' '),
            (Self::Symbol, 0xa1..) => SYMBOL_HIGH.chars().nth(usize::from(code - 0xa1)).unwrap_or(' '),
            (Self::Wingdings, b'J') => '☺',
            (Self::Wingdings, b'L') => '☹',
            (Self::Wingdings, b'o' | b'p' | b'q' | b'r' | 0xa8) | (Self::Wingdings2, 0xa3) => '☐',
            (Self::Wingdings, b'x' | 0xfd) | (Self::Wingdings2, b'Q' | b'S' | b'T') => '☒',
            (Self::Wingdings, 0xfe) | (Self::Wingdings2, b'R') => '☑',
            (Self::Wingdings, 0xfb) | (Self::Wingdings2, b'O') => '✗',
            (Self::Wingdings, 0xfc) | (Self::Wingdings2, b'P') => '✓',
            (Self::Wingdings, 0xdf | 0xe7) => '←',
            (Self::Wingdings, 0xe0 | 0xe8) => '→',
            (Self::Wingdings, b'l' | b'n' | 0x9f | 0xa7) => '•',
            _ => ' ',
        }
    }

    pub fn text(self, text: &str) -> String {
        text.chars().map(|c| self.shown(c)).collect()
    }
}

/// A character that was inserted by its code in a font of any kind.
pub(crate) fn inserted(font: &str, code: u32) -> Option<char> {
    let c = char::from_u32(code)?;
    match SymbolFont::named(font) {
        Some(font) => Some(font.shown(c)),
        None if is_private(c) => char::from_u32(code - PRIVATE),
        None => Some(c),
    }
}

pub(crate) fn is_private(c: char) -> bool {
    (PRIVATE..PRIVATE + 0x100).contains(&c.into())
}

pub(crate) fn check_box(is_checked: bool) -> char {
    if is_checked { '☒' } else { '☐' }
}
