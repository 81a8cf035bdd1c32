//! Looks for anything like letters in a picture, at a small share of the cost of OCR.
//!
//! Like Tesseract, it binarises with Otsu's threshold and takes connected components. Letters are components of one size,
//! with sharp contrast, that stand in a row. It errs towards finding them.

use image::GrayImage;

/// In pixels. Tesseract reads nothing smaller.
const MIN_HEIGHT: u32 = 6;
/// Of 255, between the mean of a component and that of the rest of its box. Shading that crosses the threshold has less.
const MIN_CONTRAST: u64 = 40;
/// Neighbouring letters differ by no more than this in their mean brightness.
const MAX_INK_CHANGE: u64 = 48;
/// So many in a row are a word.
const ROW_LETTERS: usize = 3;
/// A picture with more components is left to OCR, which bounds the time to compare them.
const MAX_COMPONENTS: usize = 4000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lettering {
    None,
    /// Clearly more of it runs across than down.
    Level,
    AnyWay,
}

/// The columns or rows from `start` to before `end`.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy)]
struct Component {
    across: Span,
    down: Span,
    pixels: u64,
    /// Summed over its pixels.
    brightness: u64,
}

/// Neighbouring pixels of a row that are all dark, or all light.
struct Run {
    columns: Span,
    dark: bool,
    component: usize,
}

pub(super) fn lettering(picture: &GrayImage) -> Lettering {
    let mut letters = components(picture, otsu_threshold(picture));
    letters.retain(|component| component.may_be_letter(picture));
    if letters.len() > MAX_COMPONENTS {
        return Lettering::AnyWay;
    }
    let level = letters_in_rows(letters.iter().map(|letter| (letter.across, letter.down, letter.ink())).collect());
    let sideways = letters_in_rows(letters.iter().map(|letter| (letter.down, letter.across, letter.ink())).collect());
    match (level, sideways) {
        (0, 0) => Lettering::None,
        _ if level > 2 * sideways => Lettering::Level,
        _ => Lettering::AnyWay,
    }
}

/// The brightest value that is dark.
fn otsu_threshold(picture: &GrayImage) -> u8 {
    let mut histogram = [0.0_f64; 256];
    // A prime step does not fall in with a pattern.
    for &value in picture.as_raw().iter().step_by(7) {
        histogram[usize::from(value)] += 1.0;
    }
    let moments = |values: std::ops::Range<usize>| {
        values.fold((0.0, 0.0), |(count, sum), value| (count + histogram[value], sum + histogram[value] * value as f64))
    };
    let variance = |threshold: &u8| {
        let (dark, dark_sum) = moments(0..usize::from(*threshold) + 1);
        let (light, light_sum) = moments(usize::from(*threshold) + 1..256);
        if dark * light == 0.0 { 0.0 } else { dark * light * (dark_sum / dark - light_sum / light).powi(2) }
    };
    (0..u8::MAX).max_by(|a, b| variance(a).total_cmp(&variance(b))).unwrap_or(0)
}

/// Both the dark and the light ones, by union-find over the runs of each row.
fn components(picture: &GrayImage, threshold: u8) -> Vec<Component> {
    let mut components: Vec<Component> = Vec::new();
    let mut parents: Vec<usize> = Vec::new();
    let mut above: Vec<Run> = Vec::new();
    for (row, y) in picture.as_raw().chunks(picture.width().max(1) as usize).zip(0..) {
        let mut runs: Vec<Run> = Vec::new();
        let mut passed = 0;
        for values in row.chunk_by(|a, b| (*a <= threshold) == (*b <= threshold)) {
            let start = runs.last().map_or(0, |run| run.columns.end);
            let columns = Span { start, end: start + values.len() as u32 };
            let dark = values[0] <= threshold;
            let piece = Component {
                across: columns,
                down: Span { start: y, end: y + 1 },
                pixels: values.len() as u64,
                brightness: sum(values),
            };
            passed += above[passed..].iter().take_while(|run| run.columns.end < start).count();
            let touching = above[passed..].iter().take_while(|run| run.columns.start <= columns.end);
            let mut joined = None;
            for run in touching.filter(|run| run.dark == dark) {
                let other = root(&mut parents, run.component);
                let own = *joined.get_or_insert(other);
                if other != own {
                    parents[other] = own;
                    components[own] = components[own].union(components[other]);
                }
            }
            match joined {
                Some(own) => components[own] = components[own].union(piece),
                None => {
                    parents.push(components.len());
                    components.push(piece);
                }
            }
            runs.push(Run { columns, dark, component: joined.unwrap_or(components.len() - 1) });
        }
        above = runs;
    }
    let roots = components.into_iter().enumerate().filter(|(index, _)| parents[*index] == *index);
    roots.map(|(_, component)| component).collect()
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

fn sum(values: &[u8]) -> u64 {
    values.iter().map(|&value| u64::from(value)).sum()
}

impl Span {
    fn len(self) -> u32 {
        self.end - self.start
    }

    fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn shared(self, other: Self) -> u32 {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }
}

impl Component {
    fn union(self, other: Self) -> Self {
        Self {
            across: self.across.union(other.across),
            down: self.down.union(other.down),
            pixels: self.pixels + other.pixels,
            brightness: self.brightness + other.brightness,
        }
    }

    fn ink(&self) -> u64 {
        self.brightness / self.pixels
    }

    fn may_be_letter(&self, picture: &GrayImage) -> bool {
        let (width, height) = picture.dimensions();
        let long_side = self.across.len().max(self.down.len());
        // With a border of one pixel, since a letter such as "l" fills its box.
        let columns = self.across.start.saturating_sub(1) as usize..width.min(self.across.end + 1) as usize;
        let rows = self.down.start.saturating_sub(1) as usize..height.min(self.down.end + 1) as usize;
        let area = (columns.len() * rows.len()) as u64;
        // A frame, a thread or the ground itself. Leaving them out also keeps the sums below linear.
        if long_side < MIN_HEIGHT || long_side > width.max(height) / 2 || self.pixels * 16 < area {
            return false;
        }
        let whole: u64 = rows.map(|y| sum(&picture.as_raw()[y * width as usize..][columns.clone()])).sum();
        let ground = (whole - self.brightness) / (area - self.pixels).max(1);
        ground.abs_diff(self.ink()) >= MIN_CONTRAST
    }
}

/// How many of the boxes end a row of `ROW_LETTERS`. Each is its span along the row, its span across that, and its ink.
fn letters_in_rows(mut boxes: Vec<(Span, Span, u64)>) -> usize {
    boxes.retain(|(_, height, _)| height.len() >= MIN_HEIGHT);
    boxes.sort_by_key(|(along, ..)| along.start);
    let mut row_lengths = vec![1; boxes.len()];
    for (index, &(along, height, ink)) in boxes.iter().enumerate() {
        let near = boxes[index + 1..].iter().take_while(|(next, ..)| next.start <= along.end + height.len());
        for (&(next_along, next_height, next_ink), next) in near.zip(index + 1..) {
            let short = height.len().min(next_height.len());
            let tall = height.len().max(next_height.len());
            let is_beside = along.shared(next_along) * 2 < along.len().min(next_along.len());
            let is_level = tall <= 2 * short && height.shared(next_height) * 10 >= short * 8;
            if is_beside && is_level && ink.abs_diff(next_ink) <= MAX_INK_CHANGE {
                row_lengths[next] = row_lengths[next].max(row_lengths[index] + 1);
            }
        }
    }
    row_lengths.into_iter().filter(|&length| length >= ROW_LETTERS).count()
}

#[cfg(test)]
mod tests {
    use image::Luma;
    use image::imageops::{invert, rotate90};

    use super::*;

    #[test]
    fn print_is_found_dark_or_light_and_shading_is_not() {
        let mut print = image::load_from_memory(include_bytes!("../../tests/fixtures/scan.png")).unwrap().into_luma8();
        assert_eq!(lettering(&print), Lettering::Level);
        assert_eq!(lettering(&rotate90(&print)), Lettering::AnyWay);
        invert(&mut print);
        assert_eq!(lettering(&print), Lettering::Level);

        let ripples = |x: u32, y: u32| Luma([(x / 4 + y / 8) as u8 + ((x / 6 + y / 9) % 2 * 12) as u8]);
        assert_eq!(lettering(&GrayImage::from_fn(600, 400, ripples)), Lettering::None);
        assert_eq!(lettering(&GrayImage::new(1, 1)), Lettering::None);
    }
}
