//! Why something is not searched.

use crate::Code;

shared! {
    pub struct Problem {
        /// Absent for an offline source.
        pub file: Option<i64>,
        pub path: String,
        pub member: Option<String>,
        pub code: Code,
        /// The cause and the next step.
        pub message: String,
    }

    /// The problems with one cause. Unsupported files make one group for each type.
    pub struct ProblemGroup {
        pub code: Code,
        /// The type that a group of unsupported files shares: `exe`, or the empty string for no extension.
        pub file_type: Option<String>,
        pub count: u64,
        /// The first of them, at most 200.
        pub problems: Vec<Problem>,
    }

    /// What one rule leaves out.
    pub struct LeftOut {
        /// In plain words: "hidden", "`*.log` in /home/ada/notes/.gitignore".
        pub rule: String,
        pub count: u64,
        /// What the user is offered for each entry.
        pub remedy: Option<Remedy>,
        /// The first of them, at most 200.
        pub entries: Vec<LeftOutEntry>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Remedy {
        /// Read the file with its secrets.
        Include,
        /// Add what the link leads to as a source.
        AddTarget,
    }

    pub struct LeftOutEntry {
        pub file: i64,
        pub path: String,
        pub member: Option<String>,
        /// The rest of the document is searched.
        pub in_part: bool,
        /// Where a link leads.
        pub target: Option<String>,
    }

    /// Everything that is not searched, largest group first.
    pub struct Unsearched {
        pub groups: Vec<ProblemGroup>,
        pub left_out: Vec<LeftOut>,
    }

    /// What the library knows of one path.
    pub struct PathStatus {
        pub path: String,
        pub searchable: bool,
        /// The rule that leaves it out.
        pub rule: Option<String>,
        pub problems: Vec<Problem>,
        pub message: String,
    }
}
