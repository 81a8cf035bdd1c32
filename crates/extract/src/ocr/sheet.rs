//! Makes paragraphs of the words that an engine finds on one sheet.

use crate::Word;
use crate::wrapping::{self, Vocabulary};

/// Tesseract finds "words" in any photograph, but is seldom this sure of them. Print scores over 80, poor typing 60.
const MIN_CONFIDENCE: f32 = 45.0;

pub(super) struct Sheet {
    /// In the unit of the boxes that it is given.
    width: f32,
    height: f32,
    paragraphs: Vec<Paragraph>,
}

#[derive(Default)]
struct Paragraph {
    lines: Vec<Vec<Word>>,
    letters: f32,
    /// Summed over the letters.
    confidence: f32,
}

impl Sheet {
    pub fn new(width: f32, height: f32) -> Self {
        Self { width: width.max(1.0), height: height.max(1.0), paragraphs: Vec::new() }
    }

    pub fn begin_paragraph(&mut self) {
        self.paragraphs.push(Paragraph::default());
    }

    pub fn begin_line(&mut self) {
        self.paragraphs.last_mut().into_iter().for_each(|last| last.lines.push(Vec::new()));
    }

    /// For an engine that finds lines and no paragraphs. A line goes on with the one before if it lies just below it.
    #[cfg(any(windows, target_os = "macos", test))]
    pub fn add_line(&mut self, words: Vec<Word>, confidence: f32) {
        let Some(first) = words.first() else { return };
        let above = self.paragraphs.last().and_then(|paragraph| paragraph.lines.last()?.first());
        let step = above.map(|above| first.top / self.height - above.top);
        let tallest = words.iter().map(|word| word.height / self.height).fold(0.0, f32::max);
        // Lines of print are 1.2 to 1.7 times the height of their letters apart.
        if !step.is_some_and(|step| (0.0..2.0 * tallest).contains(&step)) {
            self.begin_paragraph();
        }
        self.begin_line();
        words.into_iter().for_each(|word| self.add(word, confidence));
    }

    /// `confidence` is from 0 to 100.
    pub fn add(&mut self, mut word: Word, confidence: f32) {
        let Some(paragraph) = self.paragraphs.last_mut().filter(|_| !word.text.is_empty()) else { return };
        let letters = word.text.chars().filter(|c| c.is_alphanumeric()).count() as f32;
        paragraph.letters += letters;
        paragraph.confidence += confidence * letters;
        word.left /= self.width;
        word.width /= self.width;
        word.top /= self.height;
        word.height /= self.height;
        if let Some(line) = paragraph.lines.last_mut() {
            line.push(word);
        }
    }

    pub fn letters(&self) -> f32 {
        self.paragraphs.iter().map(|paragraph| paragraph.letters).sum()
    }

    /// The mean over its letters.
    pub fn confidence(&self) -> f32 {
        self.paragraphs.iter().map(|paragraph| paragraph.confidence).sum::<f32>() / self.letters().max(1.0)
    }

    /// Each with the white space that follows it.
    pub fn words(self) -> Vec<Word> {
        let mut vocabulary = Vocabulary::default();
        let lines = self.paragraphs.iter().flat_map(|paragraph| &paragraph.lines);
        vocabulary.learn(lines.flatten().map(|word| word.text.as_str()));
        let is_text = |found: &Paragraph| found.letters > 1.0 && found.confidence >= MIN_CONFIDENCE * found.letters;
        let mut words = Vec::new();
        for paragraph in self.paragraphs.into_iter().filter(is_text) {
            let mut rest = paragraph.lines.into_iter().flat_map(|line| line.into_iter().enumerate()).peekable();
            while let Some((_, mut word)) = rest.next() {
                match rest.peek() {
                    Some((0, next)) => vocabulary.join(&mut word.text, &next.text),
                    Some((_, next)) if wrapping::needs_space(&word.text, &next.text) => word.text.push(' '),
                    Some(_) => {}
                    None => word.text.push('\n'),
                }
                words.push(word);
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_form_a_paragraph_until_a_gap_or_the_next_column() {
        let mut sheet = Sheet::new(1000.0, 1000.0);
        let lines = [("The tenant", 100.0), ("may leave.", 126.0), ("Rent", 200.0), ("Second column", 100.0)];
        for (line, top) in lines {
            let word = |text: &str| Word { text: text.into(), left: 50.0, top, width: 80.0, height: 20.0 };
            sheet.add_line(line.split(' ').map(word).collect(), 90.0);
        }
        let words = sheet.words();
        assert_eq!(
            String::from_iter(words.iter().map(|word| &*word.text)),
            "The tenant may leave.\nRent\nSecond column\n"
        );
        assert_eq!((words[0].left, words[0].top), (0.05, 0.1));
    }
}
