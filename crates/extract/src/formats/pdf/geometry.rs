//! Boxes on a page, in points from its top left corner as displayed.

use pdfium_render::prelude::*;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

/// The way in which text runs on the displayed page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Right,
    Down,
    Left,
    Up,
}

impl Flow {
    pub fn clockwise(quarter_turns: i32) -> Self {
        [Self::Right, Self::Down, Self::Left, Self::Up][quarter_turns.rem_euclid(4) as usize]
    }
}

impl Rect {
    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> f32 {
        (self.left + self.right) / 2.0
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Its width or height is negative where the boxes do not meet.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// Whether they share more than a rim.
    pub fn overlaps(self, other: Self) -> bool {
        self.shared_width(other) > 0.3 * self.width().min(other.width())
            && self.shared_height(other) > 0.5 * self.height().min(other.height())
    }

    /// The width that two boxes share. Negative: the gap between them.
    pub fn shared_width(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    pub fn shared_height(self, other: Self) -> f32 {
        self.bottom.min(other.bottom) - self.top.max(other.top)
    }

    /// The box as seen with the page turned so that `flow` runs to the right, and lines follow downwards.
    pub fn upright(self, flow: Flow) -> Self {
        let Self { left, top, right, bottom } = self;
        match flow {
            Flow::Right => self,
            Flow::Down => Self { left: top, top: -right, right: bottom, bottom: -left },
            Flow::Left => Self { left: -right, top: -bottom, right: -left, bottom: -top },
            Flow::Up => Self { left: -bottom, top: left, right: -top, bottom: right },
        }
    }
}

/// Maps a page's own coordinates to the displayed ones, with its rotation and crop box.
pub(super) struct Viewport {
    pub width: f32,
    pub height: f32,
    pub quarter_turns: i32,
    /// The displayed top left corner, in the page's coordinates.
    corner: (f32, f32),
}

impl Viewport {
    pub fn of(page: &PdfPage) -> Self {
        let quarter_turns = page.rotation().map_or(0, |rotation| (rotation.as_degrees() / 90.0) as i32);
        let width = page.width().value.max(1.0);
        let height = page.height().value.max(1.0);
        let corner = page.pixels_to_points(0, 0, &PdfRenderConfig::new().set_fixed_size(1000, 1000));
        Self { width, height, quarter_turns, corner: corner.map_or((0.0, height), |(x, y)| (x.value, y.value)) }
    }

    pub fn rect(&self, rect: PdfRect) -> Rect {
        let (x, y) = self.corner;
        let unturned = Rect {
            left: rect.left().value - x,
            top: y - rect.top().value,
            right: rect.right().value - x,
            bottom: y - rect.bottom().value,
        };
        unturned.upright(Flow::clockwise(-self.quarter_turns))
    }

    pub fn page(&self) -> Rect {
        Rect { left: 0.0, top: 0.0, right: self.width, bottom: self.height }
    }
}
