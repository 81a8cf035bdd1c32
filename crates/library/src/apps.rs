//! The addresses by which Zotero and Obsidian open a file that they keep.

use kindred_store::File;
use kindred_types::paths::{name_of, shown};
use kindred_types::{DocumentId, PassageId};
use url::form_urlencoded::byte_serialize;

use crate::reader::open;
use crate::types::{App, DocumentRef};
use crate::vault::obsidian_root;
use crate::{Code, Error, Library, Result};

/// Of the types that Kindred reads, those that Obsidian shows itself. It would hand any other to the desktop, to be run.
const SHOWN_BY_OBSIDIAN: [&str; 9] = ["md", "canvas", "pdf", "png", "jpg", "jpeg", "gif", "bmp", "webp"];

impl Library {
    pub(crate) fn app_of(&self, file: &File) -> Result<Option<App>> {
        let in_vault = SHOWN_BY_OBSIDIAN.contains(&extension(file).as_str()) && obsidian_root(&file.path).is_some();
        Ok(self.indexer.zotero_of(file)?.map(|_| App::Zotero).or(in_vault.then_some(App::Obsidian)))
    }

    /// It leads to the passage's page of a PDF in Zotero, and to its heading of a note in Obsidian.
    pub fn app_address(&self, id: DocumentRef, passage: Option<u32>) -> Result<String> {
        let ((file, document), passage) = self.read(|library| {
            let passage = passage.map(|index| library.passage(PassageId::new(DocumentId(id.document), index)));
            Ok((open(library, id)?, passage.transpose()?.flatten().unwrap_or_default()))
        })?;
        let address = match self.app_of(&file)? {
            Some(App::Zotero) => self.indexer.zotero_item(&file, document.member.as_deref())?.map(|item| {
                let item = Vec::from_iter(item.split('/').map(encoded)).join("/");
                match extension(&file).as_str() {
                    "pdf" => format!("zotero://open-pdf/{item}?page={}", passage.page.unwrap_or(1)),
                    _ => format!("zotero://select/{item}"),
                }
            }),
            Some(App::Obsidian) => {
                let heading = passage.heading.filter(|_| extension(&file) == "md");
                let place = heading.map(|heading| format!("#{}", heading.replace(['#', '|', '^'], " ")));
                Some(format!("obsidian://open?path={}", encoded(&(shown(&file.path) + &place.unwrap_or_default()))))
            }
            None => None,
        };
        address.ok_or_else(|| {
            let name = name_of(&file.path);
            Error::new(Code::NotFound, format!("Neither Zotero nor Obsidian has {name}. Open it in its own app."))
        })
    }
}

fn extension(file: &File) -> String {
    file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Obsidian takes a plus sign as it stands.
fn encoded(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
