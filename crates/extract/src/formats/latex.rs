//! LaTeX: the prose and the headings, without comments and commands. Formulas stay as they are written.

use std::collections::HashMap;
use std::path::Path;

use kindred_types::part::{Kind, PageUnit, Place};

use crate::output::Output;
use crate::reader::{Reader, Safe, Signature, Storage};
use crate::{Problem, clean, decode, superscript};

pub(crate) const READER: Reader = Reader {
    name: "latex",
    version: 3,
    extensions: &["tex", "ltx", "latex"],
    safe_to_open: Safe::All,
    page_unit: PageUnit::Page,
    storage: Storage::Text,
    signature: Signature::None,
    read,
};

const HEADINGS: &[&str] = &["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle"];
/// Commands whose first argument is not text.
#[rustfmt::skip]
const SILENT: &[&str] = &[
    "label", "ref", "eqref", "pageref", "autoref", "cref", "Cref", "includegraphics", "input", "include", "index",
    "bibliography", "bibliographystyle", "bibitem", "vspace", "hspace", "usepackage", "documentclass", "pagestyle",
    "thispagestyle", "color", "textcolor", "colorbox", "cline", "cmidrule", "parbox", "makebox", "raisebox", "scalebox",
    "rotatebox", "foreignlanguage", "selectlanguage", "hyperlink", "hypertarget",
];
/// Commands whose first two arguments are not text.
const TWICE_SILENT: &[&str] = &["multicolumn", "multirow", "resizebox", "fcolorbox", "rule", "fontsize"];
/// Commands whose arguments are printed though they stand in the preamble.
#[rustfmt::skip]
const FRONT_MATTER: &[&str] = &[
    "author", "subtitle", "date", "institute", "affiliation", "affil", "keywords", "name", "firstname", "familyname",
    "address", "phone", "mobile", "email", "homepage", "social", "extrainfo", "quote", "position", "signature", "subject",
];
/// Commands that only leave room.
#[rustfmt::skip]
const SPACES: &[&str] = &[
    "\\", "and", "newline", "linebreak", "quad", "qquad", "enspace", "hfill", "dotfill", "hrulefill", "vfill", "tab",
];
/// Commands whose argument stands apart from the word before it.
const ASIDES: &[&str] = &["footnote", "footnotetext", "caption", "marginpar", "todo"];
/// A longer macro is code rather than a name, and would multiply the text.
const MACRO_BYTES: usize = 200;
/// Commands none of whose arguments is text.
const DEFINITIONS: &[&str] =
    &["newcommand", "renewcommand", "providecommand", "newenvironment", "setlength", "setcounter"];
const LISTINGS: &[&str] = &["verbatim", "lstlisting", "minted"];
const FORMULAS: &[&str] = &["equation", "align", "gather", "multline", "eqnarray", "displaymath"];
/// Environments whose arguments are a layout.
const LAYOUTS: &[&str] =
    &["tabular", "tabularx", "longtable", "minipage", "multicols", "thebibliography", "wrapfigure"];

fn read(path: &Path, output: &mut Output) -> Result<(), Problem> {
    let source = decode::bytes(&decode::load(path, decode::IN_MEMORY_BYTES)?).replace("\r\n", "\n").replace('\r', "\n");
    let mut scanner = Scanner::new(&source);
    scanner.in_preamble = source.contains(r"\begin{document}");
    scanner.run();
    scanner.parts.iter().for_each(|(kind, text, line)| output.part(*kind, text, &Place::on_line(*line)));
    Ok(())
}

/// A line of a BibTeX file as it is printed. There `%` starts no comment, and addresses are taken as they are written.
pub(super) fn bibtex_line(line: &str) -> String {
    let field = line.split('=').next().unwrap_or_default().trim().to_ascii_lowercase();
    if matches!(field.as_str(), "url" | "doi" | "file" | "eprint") {
        return line.replace(['{', '}', '\\'], "");
    }
    // The brace after an entry's type parts it from its key.
    let line = if field.starts_with('@') { line.replacen('{', " ", 1) } else { line.into() };
    let escaped = line.replace("\\%", "%").replace('%', "\\%");
    let mut scanner = Scanner { nested: true, ..Scanner::new(&escaped) };
    scanner.run();
    scanner.parts.into_iter().map(|(_, text, _)| text).collect::<Vec<_>>().join(" ")
}

struct Scanner<'a> {
    rest: &'a str,
    line: u32,
    in_preamble: bool,
    /// Inside an argument that is read by a scanner of its own, which starts no further one.
    nested: bool,
    /// For each open brace, whether it opened a command's argument.
    braces: Vec<bool>,
    /// A command or its argument has just ended.
    awaits_argument: bool,
    /// The text of the document's own macros that take no argument.
    macros: HashMap<&'a str, String>,
    /// Of the paragraph's links. They follow it, so that its sentences stay whole.
    addresses: Vec<String>,
    text: String,
    text_line: u32,
    parts: Vec<(Kind, String, u32)>,
}

impl<'a> Scanner<'a> {
    fn new(rest: &'a str) -> Self {
        Self {
            rest,
            line: 1,
            in_preamble: false,
            nested: false,
            braces: Vec::new(),
            awaits_argument: false,
            macros: HashMap::new(),
            addresses: Vec::new(),
            text: String::new(),
            text_line: 1,
            parts: Vec::new(),
        }
    }

    fn run(&mut self) {
        while let Some(c) = self.rest.chars().next() {
            if self.text.is_empty() {
                self.text_line = self.line;
            }
            self.take(c.len_utf8());
            let awaited_argument = std::mem::take(&mut self.awaits_argument);
            match c {
                '%' => {
                    self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
                }
                '\n' if self.rest.trim_start_matches([' ', '\t']).starts_with('\n') => self.end_paragraph(),
                '\\' => self.command(),
                '$' => {
                    let end = if self.eat("$") { "$$" } else { "$" };
                    let formula = self.until(end);
                    self.text.push_str(formula);
                }
                '-' if self.eat("--") => self.text.push('—'),
                '-' if self.eat("-") => self.text.push('–'),
                '`' if self.eat("`") => self.text.push('“'),
                '\'' if self.eat("'") => self.text.push('”'),
                '{' => self.braces.push(awaited_argument),
                // The groups of "{B}{A}" are one word, but the arguments of "\cventry{2019}{Archivist}" are not.
                '}' => {
                    if self.braces.pop() == Some(true) && self.rest.starts_with(['{', '[']) {
                        self.text.push(' ');
                        self.arguments();
                    }
                }
                _ if c.is_whitespace() && self.text.is_empty() => {}
                '~' | '&' => self.text.push(' '),
                _ => self.text.push(c),
            }
        }
        self.end_paragraph();
    }

    fn command(&mut self) {
        let letters = self.rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        let name = self.take(if letters > 0 { letters } else { self.rest.ceil_char_boundary(1) });
        if letters > 0 {
            self.eat("*");
        }
        if let Some(mark) = accent(name) {
            self.eat(" ");
            let base = self.group('{', '}').unwrap_or_else(|| {
                // A dotless letter is a command itself, and so swallows the space after it.
                let dotless = self.eat("\\");
                let letter = self.take(self.rest.ceil_char_boundary(1));
                let _ = dotless && self.eat(" ");
                letter
            });
            self.text.push_str(base.trim_start_matches('\\').trim_end());
            return self.text.push(mark);
        }
        if let Some(letter) = letter(name) {
            self.eat(" ");
            return self.text.push(letter);
        }
        if let Some(text) = self.macros.get(name) {
            return self.text.push_str(text);
        }
        match name {
            "begin" => self.environment(),
            "end" | "par" => {
                self.group('{', '}');
                self.end_paragraph();
            }
            "item" => {
                self.end_paragraph();
                self.text_line = self.line;
                self.text.push_str("• ");
            }
            "title" if !self.nested => self.argument_as(Kind::Heading),
            "author" if !self.nested => self.argument_as(Kind::Prose),
            _ if FRONT_MATTER.contains(&name) && self.in_preamble => self.argument_as(Kind::Prose),
            _ if HEADINGS.contains(&name) && !self.nested => self.argument_as(Kind::Heading),
            _ if DEFINITIONS.contains(&name) => self.definition(name),
            _ if TWICE_SILENT.contains(&name) => {
                self.group('[', ']');
                self.group('{', '}');
                self.group('{', '}');
            }
            "href" => {
                let address = self.group('{', '}').map(|address| address.replace('\\', ""));
                self.addresses.extend(address);
            }
            _ if SILENT.contains(&name) || name.starts_with("cite") || (name == "thanks" && self.nested) => {
                while self.group('[', ']').is_some() {}
                self.group('{', '}');
                self.text.extend((name == "hspace").then_some(' '));
            }
            "(" | "[" => {
                let formula = self.until(if name == "(" { r"\)" } else { r"\]" });
                self.text.push_str(formula);
            }
            "textsuperscript" | "inst" => {
                let raised = self.group('{', '}').map(superscript::marked);
                self.text.extend(raised);
            }
            "url" => {
                let address = self.group('{', '}');
                self.text.extend(address);
            }
            "%" | "&" | "$" | "#" | "_" | "{" | "}" | "TeX" | "LaTeX" => self.text.push_str(name),
            _ if let Some(sign) = sign(name) => self.text.push(sign),
            "-" | "/" | "@" => {}
            _ if SPACES.contains(&name) || ASIDES.contains(&name) => {
                self.group('[', ']');
                self.text.push(' ');
            }
            _ if letters == 0 => self.text.push(' '),
            _ => self.arguments(),
        }
    }

    /// Passes a command's option, and has `run` read the groups that follow as its arguments.
    fn arguments(&mut self) {
        // "[Banach's theorem]" is text, unlike "[htbp]", "[H]" or "[Scale=2]".
        let is_text = |option: &&str| {
            option.starts_with(char::is_uppercase) && option.contains(char::is_lowercase) && !option.contains('=')
        };
        if let Some(option) = self.group('[', ']').filter(is_text).filter(|_| !self.nested) {
            let text = self.text_of(option);
            self.text.extend([" ", &text, " "]);
        }
        self.awaits_argument = true;
    }

    fn definition(&mut self, command: &str) {
        let groups = Vec::from_iter(std::iter::from_fn(|| self.group('{', '}').or_else(|| self.group('[', ']'))));
        if let [name, body] = groups[..]
            && command == "newcommand"
            && !self.nested
            && let Some(name) = name.strip_prefix('\\')
        {
            let text = self.text_of(body);
            self.macros.extend((!text.is_empty() && text.len() <= MACRO_BYTES).then_some((name, text)));
        }
    }

    /// The text of an argument, on one line.
    fn text_of(&mut self, source: &'a str) -> String {
        let mut inner = Scanner { nested: true, macros: std::mem::take(&mut self.macros), ..Scanner::new(source) };
        inner.run();
        self.macros = inner.macros;
        Vec::from_iter(inner.parts.into_iter().map(|(_, text, _)| text)).join(" ")
    }

    fn environment(&mut self) {
        self.end_paragraph();
        let name = self.group('{', '}').unwrap_or_default();
        match name.trim_end_matches('*') {
            "document" => self.in_preamble = false,
            plain if LISTINGS.contains(&plain) || FORMULAS.contains(&plain) => {
                self.group('[', ']');
                let line = self.line + u32::from(self.rest.starts_with('\n'));
                let code = self.until(&format!(r"\end{{{name}}}"));
                self.parts.push((Kind::Code, code.strip_prefix('\n').unwrap_or(code).into(), line));
            }
            "comment" | "tikzpicture" => drop(self.until(&format!(r"\end{{{name}}}"))),
            plain if LAYOUTS.contains(&plain) => {
                while self.group('{', '}').or_else(|| self.group('[', ']')).is_some() {}
            }
            _ => self.arguments(),
        }
    }

    /// Makes a part of a command's argument, even in the preamble.
    fn argument_as(&mut self, kind: Kind) {
        self.end_paragraph();
        let line = self.line;
        self.group('[', ']');
        let mut text = String::new();
        while let Some(argument) = self.group('{', '}') {
            text.extend([&self.text_of(argument), " "]);
            if kind == Kind::Heading {
                break;
            }
        }
        self.parts.push((kind, text, line));
    }

    fn end_paragraph(&mut self) {
        let text = clean::one_line(&std::mem::take(&mut self.text));
        if !self.in_preamble && text.contains(char::is_alphanumeric) {
            self.parts.push((Kind::Prose, text, self.text_line));
        }
        let addresses = std::mem::take(&mut self.addresses).join(" ");
        if !self.in_preamble && !addresses.is_empty() {
            self.parts.push((Kind::Prose, addresses, self.text_line));
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.line += taken.matches('\n').count() as u32;
        taken
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text) && !self.take(text.len()).is_empty()
    }

    /// What comes before `end`, or nothing if that never comes.
    fn until(&mut self, end: &str) -> &'a str {
        let reach = if end.len() > 2 { self.rest } else { self.near() };
        let taken = self.take(reach.find(end).unwrap_or(0));
        self.eat(end);
        taken
    }

    /// The content of the brackets that open here, if they do and close nearby.
    fn group(&mut self, open: char, close: char) -> Option<&'a str> {
        self.rest.strip_prefix(open)?;
        let mut depth = 0;
        let (end, _) = self.near().match_indices([open, close]).find(|(_, bracket)| {
            depth += if bracket.starts_with(open) { 1 } else { -1 };
            depth == 0
        })?;
        Some(&self.take(end + 1)[1..end])
    }

    /// As far as a closing mark is looked for, so that a file full of unclosed ones is still read in linear time.
    fn near(&self) -> &'a str {
        &self.rest[..self.rest.floor_char_boundary(4096)]
    }
}

fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "d" => '\u{323}',
        "b" => '\u{331}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        _ => return None,
    })
}

fn sign(command: &str) -> Option<char> {
    Some(match command {
        "dots" | "ldots" | "textellipsis" => '…',
        "pounds" | "textsterling" => '£',
        "euro" | "texteuro" => '€',
        "S" | "textsection" => '§',
        "textdegree" => '°',
        "textmu" => 'μ',
        "textpm" => '±',
        "texttimes" => '×',
        "textendash" => '–',
        "textemdash" => '—',
        "textbar" => '|',
        "slash" => '/',
        _ => return None,
    })
}

fn letter(command: &str) -> Option<char> {
    #[rustfmt::skip]
    const LETTERS: &[&str] = &[
        "ss", "ae", "AE", "oe", "OE", "aa", "AA", "o", "O", "l", "L", "i", "j", "dh", "DH", "th", "TH", "dj", "DJ", "ng", "NG",
    ];
    "ßæÆœŒåÅøØłŁijðÐþÞđĐŋŊ".chars().nth(LETTERS.iter().position(|name| *name == command)?)
}
