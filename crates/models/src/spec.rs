//! The ways in which a user can name a model.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::{Entry, Error, catalogue};

#[derive(Debug, Clone, PartialEq)]
pub enum Spec {
    Catalogue(&'static Entry),
    /// A Hugging Face repository, or one GGUF in it.
    Hub {
        repository: String,
        file: Option<String>,
    },
    File(PathBuf),
    /// A folder of safetensors.
    Folder(PathBuf),
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let name = text.trim().trim_start_matches("https://huggingface.co/").trim_start_matches("hf.co/");
        let name = name.split('?').next().unwrap_or(name).trim_end_matches('/');
        if let Some(entry) = Entry::named(name) {
            return Ok(Self::Catalogue(entry));
        }

        let path = Path::new(text);
        if path.exists() || path.is_absolute() {
            let path = std::path::absolute(path).map_err(Error::io(path))?;
            return Ok(if path.is_dir() { Self::Folder(path) } else { Self::File(path) });
        }

        let plain = |part: &&str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let parts: Vec<&str> = name.split('/').collect();
        let hub = |file: Option<String>| Self::Hub { repository: parts[..2].join("/"), file };
        match parts.as_slice() {
            _ if !parts.iter().all(plain) => Err(Error::Unknown(text.to_owned())),
            [_, _] if !is_gguf(name) => Ok(hub(None)),
            [_, _, "blob" | "resolve", "main", file @ ..] | [_, _, file @ ..] if is_gguf(name) && !file.is_empty() => {
                Ok(hub(Some(file.join("/"))))
            }
            _ => Err(Error::Unknown(text.to_owned())),
        }
    }

    /// A short name for people.
    pub fn name(&self) -> String {
        let path = match self {
            Self::Catalogue(entry) => return entry.name.clone(),
            Self::Hub { repository, file } => Path::new(file.as_ref().unwrap_or(repository)),
            Self::File(path) | Self::Folder(path) => path,
        };
        path.file_name().unwrap_or_default().to_string_lossy().trim_end_matches(".gguf").to_owned()
    }

    /// Its entry in the catalogue. A GGUF that the user downloaded is known by the entry's file name.
    pub fn entry(&self) -> Option<&'static Entry> {
        match self {
            Self::Catalogue(entry) => Some(entry),
            _ => {
                let name = self.name().to_lowercase();
                catalogue().iter().find(|entry| {
                    let rest = name.strip_prefix(&entry.name.to_lowercase());
                    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '.', '_']))
                })
            }
        }
    }
}

/// The form that `parse` reads back, from any working directory.
impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Catalogue(entry) => out.write_str(&entry.name),
            Self::Hub { repository, file: None } => out.write_str(repository),
            Self::Hub { repository, file: Some(file) } => write!(out, "{repository}/{file}"),
            Self::File(path) | Self::Folder(path) => path.display().fmt(out),
        }
    }
}

pub(crate) fn is_gguf(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".gguf")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_name_a_hub_file_is_the_same_model() {
        let wanted = Spec::Hub { repository: "ada/tiny".into(), file: Some("q8/tiny.gguf".into()) };
        for text in [
            "ada/tiny/q8/tiny.gguf",
            "hf.co/ada/tiny/blob/main/q8/tiny.gguf",
            "https://huggingface.co/ada/tiny/resolve/main/q8/tiny.gguf?download=true",
        ] {
            assert_eq!(Spec::parse(text).unwrap(), wanted);
        }
        assert_eq!(Spec::parse(&wanted.to_string()).unwrap(), wanted);
    }

    #[test]
    fn a_mistyped_path_is_not_sent_to_the_hub() {
        for text in ["model.gguf", "models/model.gguf", "../a/b/model.gguf", "./a/b", "nonsense", ""] {
            assert!(matches!(Spec::parse(text), Err(Error::Unknown(_))), "{text}");
        }
    }

    #[test]
    fn a_downloaded_gguf_is_known_to_the_catalogue() {
        let spec = Spec::File("/downloads/nomic-embed-text-v1.5.f16.gguf".into());
        assert_eq!(spec.entry().unwrap().query_prefix.as_deref(), Some("search_query: "));
        assert_eq!(Spec::File("/downloads/e5-small-v22.gguf".into()).entry(), None);
    }
}
