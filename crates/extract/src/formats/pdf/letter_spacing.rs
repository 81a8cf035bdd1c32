//! Closes up words whose letters are set apart, as in "C O N T E N T S". Lengths are in font sizes.

use super::glyphs::Word;
use crate::wrapping::is_unspaced;

/// Fewer single letters in a row are initials, variables or short words.
const MIN_LETTERS: usize = 4;
/// Letters that are further apart are the cells of a table.
const MAX_TRACKING: f32 = 1.1;
/// A gap that is this much wider than those between the letters holds a space. Kerning changes a gap by less.
const SPACE: f32 = 0.16;

pub(super) fn close_up(words: Vec<Word>) -> Vec<Word> {
    if words.iter().filter(|word| is_letter(word)).count() < MIN_LETTERS - 1 {
        return words;
    }
    let runs = words.chunk_by(|a, b| is_piece(a) && is_piece(b) && gap(a, b) < 3.0 * MAX_TRACKING);
    runs.flat_map(|run| closed(run, run.len() == words.len()).unwrap_or_else(|| run.to_vec())).collect()
}

fn is_letter(word: &Word) -> bool {
    let mut letters = word.text.chars().filter(|c| c.is_alphabetic());
    letters.next().is_some_and(|c| !is_unspaced(c)) && letters.next().is_none() && is_piece(word)
}

/// A letter, or what a spaced line has besides: a digit, a sign, or two letters that kerning keeps together.
fn is_piece(word: &Word) -> bool {
    word.text.chars().nth(2).is_none()
}

fn gap(a: &Word, b: &Word) -> f32 {
    -a.rect.upright(a.style.flow).shared_width(b.rect.upright(a.style.flow)) / a.style.size
}

fn closed(run: &[Word], whole_line: bool) -> Option<Vec<Word>> {
    let letters = run.iter().filter(|word| is_letter(word) && !word.text.ends_with(['.', ',', ')'])).count();
    if letters + usize::from(whole_line) < MIN_LETTERS || letters * 2 <= run.len() {
        return None;
    }
    let gaps: Vec<f32> = run.windows(2).map(|pair| gap(&pair[0], &pair[1])).collect();
    let mut sorted = gaps.clone();
    sorted.sort_by(f32::total_cmp);
    let tracking = sorted[(sorted.len() - 1) / 2];
    let initial = |word: &Word| word.text.chars().next().map_or(0, u32::from);
    let alphabet = run.windows(2).all(|pair| initial(&pair[0]) + 1 == initial(&pair[1]));
    let formula = run.iter().any(|word| word.text.contains(['=', '+', '×', '<', '>', '∈', '−', '|', '{', '(']));
    if tracking > MAX_TRACKING || alphabet || formula {
        return None;
    }
    let mut words = vec![run[0].clone()];
    for (piece, gap) in run[1..].iter().zip(gaps) {
        match words.last_mut() {
            Some(word) if gap < tracking + SPACE => {
                word.text.push_str(&piece.text);
                word.rect = word.rect.union(piece.rect);
            }
            _ => words.push(piece.clone()),
        }
    }
    // "M x N x K" is no word in any case.
    let rises = |word: &Word| {
        word.text.chars().zip(word.text.chars().skip(1)).filter(|(a, b)| a.is_lowercase() && b.is_uppercase()).count()
    };
    words.iter().all(|word| rises(word) * 6 <= word.text.chars().count()).then_some(words)
}
