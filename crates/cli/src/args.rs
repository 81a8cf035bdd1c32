//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand, ValueEnum};
use kindred_library::Host;
use kindred_library::types::{Device, Mark, Mode, Pooling, ProfileOverrides, Rerank, SearchRequest, Sort};
use kindred_worker::WORKER_COMMAND;
use serde::de::DeserializeOwned;
use strum::VariantNames;

use crate::filters::FilterArguments;

/// Finds the passage you mean in your own documents, by meaning and by exact words.
#[derive(Parser)]
#[command(name = "kindred", version)]
pub struct Args {
    /// The library file [default: $KINDRED_LIBRARY, or library.db in your data folder]
    #[arg(long, global = true, value_name = "FILE", help_heading = "For every command")]
    pub library: Option<PathBuf>,
    /// Where models run [default: $KINDRED_DEVICE, or the library's setting]
    #[arg(long, global = true, ignore_case = true, help_heading = "For every command")]
    #[arg(value_parser = named::<Device>(Device::VARIANTS))]
    pub device: Option<Device>,
    /// Print one JSON value
    #[arg(long, global = true, help_heading = "For every command")]
    pub json: bool,
    /// Add llama.cpp's own log to standard error
    #[arg(long, global = true, help_heading = "For every command")]
    pub verbose: bool,
    #[command(subcommand)]
    pub command: Command,
}

impl Args {
    /// In a search, `-word` is part of the query. A space before it keeps clap from taking it for flags.
    pub fn from_env() -> Result<Self, clap::Error> {
        let shielded = std::env::args_os().map(|arg| match arg.to_str() {
            Some(word) if word.starts_with('-') && !word.starts_with("--") && !matches!(word, "-h" | "-V") => {
                format!(" {word}").into()
            }
            _ => arg,
        });
        let search = Self::try_parse_from(shielded).ok().filter(|args| matches!(args.command, Command::Search { .. }));
        search.map_or_else(Self::try_parse, Ok)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Add files and folders as sources, and index them
    Add {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// The model for a new library
        #[arg(long)]
        model: Option<String>,
        /// Keep them private: no embedding server, assistant or other program gets their text
        #[arg(long)]
        local_only: bool,
    },
    /// Bring every source up to date
    Sync,
    /// Sync, then follow changes until stopped
    Watch,
    /// Forget sources and all their text. The files are not touched, and your quotes, notes, corrections and decided cells stay
    Remove {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Also delete your quotes, notes, corrections and decided cells of them. It works after they were removed, too
        #[arg(long)]
        with_my_work: bool,
    },
    /// Point a source to the place that it has moved to
    Relocate { from: PathBuf, to: PathBuf },
    /// Leave a file or folder out of its source, or set a source's patterns
    Exclude {
        path: PathBuf,
        /// Replace the patterns of the source at PATH with these, written as in .gitignore. Paths that were removed or
        /// excluded one by one stay out
        #[arg(long, num_args = 0.., value_name = "PATTERN")]
        patterns: Option<Vec<String>>,
        /// Also delete your quotes, notes, corrections and decided cells of it
        #[arg(long, conflicts_with = "patterns")]
        with_my_work: bool,
        /// Bring back a path that was removed or excluded from a source
        #[arg(long, conflicts_with_all = ["patterns", "with_my_work"])]
        undo: bool,
    },
    /// Read files that a rule leaves out, with their keys and passwords. Other programs can then get those too
    Include {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Search the library
    Search {
        /// Words, "an exact phrase", -without, word*, AND, OR, type:pdf, in:folder, after:2024-01-31, from:sender,
        /// author:moreau, title:tide, tag:coast, year:2020..2024, to:ada, modified:2024-01.
        /// Put a query with quotation marks or parentheses in single quotes
        #[arg(required = true)]
        query: Vec<String>,
        #[command(flatten)]
        flags: SearchFlags,
    },
    /// Find the documents that are like a file, in the library or not
    Similar {
        path: PathBuf,
        #[command(flatten)]
        flags: SearchFlags,
    },
    /// Ask questions of many documents at once, as a table
    #[command(subcommand)]
    Table(TableCommand),
    /// List identical files, versions of one document, and documents from one template
    Duplicates,
    /// Pair each paragraph of A with its counterpart in B
    Compare {
        a: PathBuf,
        b: PathBuf,
        /// Also write the changes to a .html file, or to a .docx as tracked changes
        #[arg(long, value_name = "FILE")]
        export: Option<PathBuf>,
        /// Replace that file if it exists
        #[arg(long, requires = "export")]
        force: bool,
    },
    /// Show counts, the model and the problems, or say why one file is or is not searched
    Status { path: Option<PathBuf> },
    /// Show a document's title, authors, date and tags, or correct them. The file is not touched
    Correct {
        path: PathBuf,
        /// A message, attachment or entry of the file, as a hit names it
        #[arg(long)]
        member: Option<String>,
        #[arg(long)]
        title: Option<String>,
        /// Once for each. An empty one says that it has none
        #[arg(long)]
        author: Option<Vec<String>>,
        /// 2024, 2024-01 or 2024-01-31
        #[arg(long)]
        date: Option<String>,
        /// Once for each. They replace the document's own
        #[arg(long)]
        tag: Option<Vec<String>>,
        /// The journal, conference or book that it appeared in
        #[arg(long)]
        venue: Option<String>,
        #[arg(long)]
        doi: Option<String>,
        /// Drop its corrections
        #[arg(long, conflicts_with_all = ["title", "author", "date", "tag", "venue", "doi"])]
        undo: bool,
    },
    /// Read files again: those named, or all that have a problem. For a folder, download its online-only files
    Retry { paths: Vec<PathBuf> },
    /// Embed all of long logs and tables of figures, of which otherwise only the start is found by meaning
    EmbedAll {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Read a locked file with the password on standard input. Its text is stored, and the password is not
    Unlock { path: PathBuf },
    /// Forget the text of files that were unlocked
    Lock {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Print the text that Kindred reads in a file
    #[command(override_usage = "kindred read [OPTIONS] <PATH>")]
    Read {
        /// The file to read
        #[arg(required_unless_present = "password")]
        path: Option<PathBuf>,
        /// `-`, or no value, takes it from standard input, which keeps it out of the shell's history
        #[arg(long, num_args = 0..=1, default_missing_value = "-")]
        password: Option<String>,
    },
    /// Verify the library file and its indexes
    Check,
    /// Write a copy of the library to a new file
    Backup { file: PathBuf },
    /// Make a damaged library again from its sources. The damaged file is kept until text next leaves the library
    Rebuild,
    /// Show the library's settings, or change them
    Settings {
        /// Such as limits.seconds=300 or ocr_languages=eng,deu
        #[arg(value_name = "NAME=VALUE")]
        changes: Vec<String>,
    },
    /// List, get, switch and remove models
    #[command(subcommand)]
    Model(ModelCommand),
    /// Add, list and remove embedding servers that share the indexing
    #[command(subcommand)]
    Remote(RemoteCommand),
    /// Keep sources private: no embedding server, assistant or other program gets their text
    LocalOnly {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Lift the mark
        #[arg(long)]
        undo: bool,
    },
    /// Write a vector for each line of standard input
    Embed {
        #[arg(long, default_value = Host::default_model())]
        model: String,
        /// Add the model's prefix for this kind of text
        #[arg(long = "as", value_name = "KIND")]
        purpose: Option<TextKind>,
        /// Each line is a JSON string
        #[arg(long)]
        jsonl: bool,
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Score how well each line of standard input answers a query
    Rerank {
        query: String,
        #[arg(long, default_value = Host::default_reranker())]
        model: String,
        /// Each line is a JSON string
        #[arg(long)]
        jsonl: bool,
    },
    /// Time a model on the CPU and each GPU
    Bench {
        /// By default the library's
        #[arg(long)]
        model: Option<String>,
    },
    /// Score search on a collection in BEIR's layout, or on a folder with `documents` and `questions.jsonl`
    Eval {
        folder: PathBuf,
        #[arg(long, default_value = Host::default_model())]
        model: String,
        /// The mode whose scores head the result. All three are scored
        #[arg(long, default_value = "hybrid", value_parser = named::<Mode>(Mode::VARIANTS))]
        mode: Mode,
        /// Score that mode with the reranker
        #[arg(long)]
        rerank: bool,
        /// Keep the indexed collection in this folder, for the next run
        #[arg(long, value_name = "FOLDER")]
        keep: Option<PathBuf>,
        /// In place of scores, write the features of each query's best passages to this file
        #[arg(long, value_name = "FILE")]
        features: Option<PathBuf>,
    },
    /// Serve embeddings, reranking and search over HTTP, to this computer only
    Serve {
        #[arg(long, default_value_t = kindred_http::DEFAULT_PORT, value_name = "N")]
        port: u16,
        /// Also give out unlocked files, and sources that never leave this computer
        #[arg(long)]
        include_private: bool,
    },
    /// Let an assistant search and read the library, over the Model Context Protocol
    Mcp {
        /// Keep to this source, or folder of one
        #[arg(long = "source", value_name = "PATH")]
        sources: Vec<PathBuf>,
        /// Also give out unlocked files, and sources that never leave this computer
        #[arg(long)]
        include_private: bool,
    },
    /// Write every passage, with its place and vector, as JSON Lines
    Export {
        #[command(flatten)]
        filters: FilterArguments,
        /// Also give out unlocked files, and sources that never leave this computer
        #[arg(long)]
        include_private: bool,
    },
    /// Report what this installation has, and the next step for whatever is missing
    Doctor,
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
    #[command(name = WORKER_COMMAND, hide = true)]
    Worker { niceness: u8 },
}

/// A row is a document, a column a question, and a cell the document's own words.
#[derive(Subcommand)]
pub enum TableCommand {
    /// Make or extend a table, fill it, and print it. A query or filters replace those that it had
    Run {
        name: String,
        /// Add a column. Once for each question
        #[arg(long, value_name = "QUESTION")]
        ask: Vec<String>,
        /// Take the documents that this search finds
        #[arg(long, allow_hyphen_values = true)]
        query: Option<String>,
        #[command(flatten)]
        filters: FilterArguments,
    },
    /// Decide a cell, or give it a note. The rest of its column learns from a decision
    #[command(group = clap::ArgGroup::new("edit").args(["quote", "absent", "undo", "note"]).required(true).multiple(true))]
    Confirm {
        name: String,
        path: PathBuf,
        /// A message, attachment or entry of the file, as a hit names it
        #[arg(long)]
        member: Option<String>,
        /// The cell's column
        #[arg(long, value_name = "QUESTION")]
        ask: String,
        /// The words of the document that answer it, whatever their spacing
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["absent", "undo"])]
        quote: Option<String>,
        /// The answer is not in this document
        #[arg(long, conflicts_with = "undo")]
        absent: bool,
        /// Take the decision back
        #[arg(long)]
        undo: bool,
        /// An empty one removes the note
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: Option<String>,
    },
    /// Fill a table, and write it to a .xlsx, .docx or .csv file
    Export {
        name: String,
        file: PathBuf,
        /// Replace that file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Show the tables and their questions
    List,
    /// Delete a table, with your decisions and notes in it
    Remove { name: String },
}

/// A MODEL is a name from the list, a Hugging Face repository or file, a .gguf file, or a folder of safetensors.
#[derive(Subcommand)]
pub enum ModelCommand {
    /// Show the catalogue and the models that are here
    List,
    /// Download and import a model
    Get { model: String },
    /// Switch the library to a model, and embed it again
    Use {
        model: String,
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Give up a switch that is under way
    Cancel,
    /// Delete Kindred's copy of a model
    Remove { model: String },
}

/// A URL is the base of an OpenAI-style API, such as http://workstation:8080/v1.
#[derive(Subcommand)]
pub enum RemoteCommand {
    /// Send passages' text to this server from now on, if it gives the library's own vectors
    Add {
        url: String,
        /// The server's name for the library's model, where it has several
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        /// The environment variable that holds its key
        #[arg(long, value_name = "VARIABLE")]
        key_env: Option<String>,
        /// Read its key from standard input, and keep it in the system's keychain
        #[arg(long, conflicts_with = "key_env")]
        key_stdin: bool,
        /// Send the key even by plain HTTP to another computer, where anyone on the network can read it
        #[arg(long)]
        allow_plain_http: bool,
    },
    /// Show each server's state and rate, as last seen
    List,
    /// Send no more text to a server
    Remove { url: String },
}

#[derive(clap::Args)]
pub struct SearchFlags {
    /// How many documents to show
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub limit: u32,
    #[arg(long, default_value = "hybrid", value_parser = named::<Mode>(Mode::VARIANTS))]
    pub mode: Mode,
    /// Refine the order with a reranker for the hits' language, and download it if it is not here. `search` uses one
    /// that is
    #[arg(long, overrides_with = "no_rerank")]
    pub rerank: bool,
    /// Do without the reranker
    #[arg(long)]
    pub no_rerank: bool,
    /// For a question, give the words of each top hit that answer it. The first use downloads a model of 326 MB
    #[arg(long)]
    pub answer: bool,
    /// How many passages of each document to give
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub passages: Option<u32>,
    /// Find more like this file of the library
    #[arg(long, value_name = "PATH")]
    like: Vec<String>,
    /// Leave this file out, and rank its like lower
    #[arg(long, value_name = "PATH")]
    unlike: Vec<String>,
    /// Give one hit for the mails of a thread
    #[arg(long)]
    threads: bool,
    /// `date` gives the newest of all matches first
    #[arg(long, default_value = "relevance", value_parser = named::<Sort>(Sort::VARIANTS))]
    sort: Sort,
    /// Give the parts of each passage's score
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    filters: FilterArguments,
}

impl SearchFlags {
    /// The request that these flags ask for, with an empty query.
    pub fn request(&self) -> SearchRequest {
        let Self { limit, mode, passages, explain, .. } = *self;
        let marks =
            |paths: &[String]| paths.iter().map(|path| Mark { path: path.clone(), ..Mark::default() }).collect();
        SearchRequest {
            limit: Some(limit),
            mode,
            rerank: if self.rerank { Rerank::On } else { Rerank::Off },
            passages,
            explain,
            threads: self.threads,
            sort: self.sort,
            like: marks(&self.like),
            unlike: marks(&self.unlike),
            filters: self.filters.0.clone(),
            ..SearchRequest::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "In place of the model's own")]
pub struct ProfileFlags {
    #[arg(long, value_parser = named::<Pooling>(&["mean", "cls", "last", "none"]))]
    pooling: Option<Pooling>,
    #[arg(long, value_name = "TEXT")]
    query_prefix: Option<String>,
    #[arg(long, value_name = "TEXT")]
    document_prefix: Option<String>,
    /// The most tokens that are read of one text
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(8..))]
    token_limit: Option<u32>,
}

impl From<ProfileFlags> for ProfileOverrides {
    fn from(flags: ProfileFlags) -> Self {
        Self {
            pooling: flags.pooling,
            query_prefix: flags.query_prefix,
            document_prefix: flags.document_prefix,
            token_limit: flags.token_limit,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TextKind {
    Query,
    Document,
}

/// Parses one of the library's enums by its names in JSON.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}
