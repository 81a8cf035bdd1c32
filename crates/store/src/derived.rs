//! What is worked out from a document when it is first needed, and goes when the document does.

use std::path::PathBuf;

use kindred_types::{DocumentId, Field, FileId, SourceId};

use crate::details::values_of;
use crate::scope::{TYPE, can_be_opened};
use crate::{Change, Result, Snapshot, paths};

/// A document's place on the map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
    pub cluster: u32,
    /// It was part of the projection. The others are placed beside these.
    pub landmark: bool,
}

/// A document with text, in the first file that holds it, of those that can be opened if there are any.
#[derive(Debug, Clone, PartialEq)]
pub struct Listed {
    pub document: DocumentId,
    pub file: FileId,
    pub source: SourceId,
    pub path: PathBuf,
    pub file_type: String,
    pub member: Option<String>,
    pub title: Option<String>,
    pub passages: u32,
    /// The number of files that hold it, and the hash of their bytes.
    pub files: u32,
    pub hash: [u8; 32],
    pub spot: Option<Spot>,
}

impl Snapshot<'_> {
    /// Every searchable document, in the order of their ids.
    pub fn listed_documents(&self) -> Result<Vec<Listed>> {
        let sql = format!(
            "SELECT d.id, f.id, f.source_id, f.path, {TYPE}, d.member, ({}), d.passages, c.files, c.hash,
                    m.x, m.y, m.cluster, m.landmark, min(iif(c.files = 1 OR {}, 0, 1) || f.path)
             FROM documents d CROSS JOIN contents c ON c.id = d.content_id CROSS JOIN files f ON f.content_id = c.id
             CROSS JOIN sources s ON s.id = f.source_id
             LEFT JOIN map m ON m.document_id = d.id WHERE d.passages > 0 GROUP BY d.id ORDER BY d.id",
            values_of(Field::Title),
            can_be_opened()
        );
        self.rows(&sql, [], |row| {
            let spot = |x: f32| {
                Ok::<Spot, rusqlite::Error>(Spot { x, y: row.get(11)?, cluster: row.get(12)?, landmark: row.get(13)? })
            };
            Ok(Listed {
                document: row.get(0)?,
                file: row.get(1)?,
                source: row.get(2)?,
                path: paths::column(row, 3)?,
                file_type: row.get(4)?,
                member: row.get(5)?,
                title: row.get(6)?,
                passages: row.get(7)?,
                files: row.get(8)?,
                hash: row.get(9)?,
                spot: row.get::<_, Option<f32>>(10)?.map(spot).transpose()?,
            })
        })
    }

    /// A sample of the hashes of the document's runs of words.
    pub fn signature(&self, document: DocumentId) -> Result<Option<Vec<u32>>> {
        self.row("SELECT hashes FROM signatures WHERE document_id = ?", [document], |row| {
            Ok(row.get_ref(0)?.as_blob()?.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
        })
    }
}

impl Change<'_> {
    /// Does nothing for a document that has gone meanwhile, like `set_spot`.
    pub fn set_signature(&self, document: DocumentId, hashes: &[u32]) -> Result<()> {
        let bytes: Vec<u8> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        self.execute("INSERT OR REPLACE INTO signatures SELECT id, ? FROM documents WHERE id = ?", (bytes, document))
            .map(drop)
    }

    pub fn set_spot(&self, document: DocumentId, spot: Spot) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO map SELECT id, ?, ?, ?, ? FROM documents WHERE id = ?";
        self.execute(sql, (spot.x, spot.y, spot.cluster, spot.landmark, document)).map(drop)
    }
}
