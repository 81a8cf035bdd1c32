//! A document as the reader shows it.

use super::{Place, Span};

shared! {
    pub struct Outline {
        pub title: String,
        pub path: String,
        pub member: Option<String>,
        pub file_type: String,
        /// When its file was last modified, in seconds since 1970. Its own date is among its `details`.
        pub modified: i64,
        pub sender: Option<String>,
        pub details: crate::Details,
        pub view: View,
        /// Why the stored text is shown in place of the file.
        pub stale: Option<Stale>,
        /// The size of each page, where the view is `pages`. A picture has one page.
        pub pages: Vec<PageSize>,
        pub passage_count: u32,
        /// The passages that hold words of the query, in reading order.
        pub matches: Vec<Match>,
        /// Where the view is `pages`: each page that has text, with its first and last passage.
        #[serde(default)]
        pub page_passages: Vec<(u32, u32, u32)>,
        /// Of a Markdown note or a canvas.
        pub note: Option<crate::Note>,
        /// Of a mail that answers another, or is answered.
        pub conversation: Option<Conversation>,
        /// The app that keeps the file.
        pub app: Option<App>,
    }

    #[derive(Copy, Eq)]
    pub enum App {
        Zotero,
        Obsidian,
    }

    /// The other mails of a thread, oldest first. Of a long thread, only the nearest.
    pub struct Conversation {
        pub earlier: Vec<Message>,
        pub later: Vec<Message>,
        /// Of the mail itself, from 1.
        pub position: u32,
        pub count: u32,
    }

    pub struct Message {
        pub id: crate::DocumentRef,
        pub sender: Option<String>,
        /// Seconds since 1970.
        pub date: i64,
        /// Some of what its sender wrote: from the first passage that holds words of the query, or from the start.
        pub excerpt: Vec<Span>,
        /// That passage.
        pub at: Option<Match>,
    }

    /// An entry of a document's table of contents.
    pub struct Heading {
        pub text: String,
        /// From 1.
        pub level: u32,
        pub at: Match,
        /// Whether the passage opens with it. Otherwise only its page is known, and the passage is the first from there on.
        pub opens_passage: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum View {
        Pages,
        Text,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Stale {
        Offline,
        Changed,
    }

    /// In points, as displayed.
    #[derive(Copy)]
    pub struct PageSize {
        pub width: f32,
        pub height: f32,
    }

    #[derive(Copy)]
    pub struct Match {
        pub index: u32,
        pub page: Option<u32>,
    }

    /// Where a `kindred://` link leads.
    pub struct LinkTarget {
        pub id: crate::DocumentRef,
        pub path: String,
        /// Absent if the document no longer has the passage.
        pub passage: Option<Match>,
    }

    /// The passage to point out, and why.
    #[derive(Default)]
    pub struct Focus {
        pub query: String,
        /// The index of the passage.
        pub passage: Option<u32>,
        /// Marked in the passage, in place of the sentence that is nearest to the query.
        #[serde(default)]
        #[ts(optional)]
        pub quotation: Option<Quotation>,
    }

    /// The sentence that answers a question, cut around its short answer. Without one, all of it is `before`.
    pub struct Quotation {
        pub before: String,
        pub answer: String,
        pub after: String,
    }

    /// A passage of the stored text.
    pub struct TextPassage {
        pub index: u32,
        #[serde(flatten)]
        pub place: Place,
        /// The headings that open it.
        pub headings: Vec<Span>,
        /// Paragraphs are separated by an empty line, a table's rows by a line end and its cells by a tab.
        pub body: Vec<Span>,
        /// Tables, code and data keep their line ends and spacing.
        pub preformatted: bool,
        /// It goes on with the paragraph of the passage before.
        pub continues: bool,
        /// A reply repeats it from an earlier mail.
        #[serde(default)]
        pub quoted: bool,
    }

    /// A word on a page, in reading order. Its box is in fractions of the displayed page, from the top left.
    pub struct PageWord {
        /// With the space or line end that follows it.
        pub text: String,
        pub left: f32,
        pub top: f32,
        pub width: f32,
        pub height: f32,
        /// It lies in the focused passage.
        pub passage: bool,
        /// It is a word of the query.
        pub word: bool,
        /// It lies in the sentence that carries the query's meaning.
        pub meaning: bool,
        /// It lies in the short answer.
        pub answer: bool,
        /// It lies in a quote that the user has collected.
        pub collected: bool,
    }

    /// What `kindred read` prints.
    pub struct FileText {
        pub title: String,
        pub parts: Vec<TextPart>,
        /// What could not be read, where the rest could.
        pub problems: Vec<super::Problem>,
    }

    pub struct TextPart {
        pub text: String,
        pub member: Option<String>,
        #[serde(flatten)]
        pub place: Place,
    }
}
