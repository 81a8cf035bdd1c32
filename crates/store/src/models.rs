//! The model that a library is searched with, and the one that it is being re-embedded for.

use kindred_types::ModelId;

use crate::vectors::Form;
use crate::{Change, Result, Snapshot, Stamp};

/// The next model may fail on one in this many of the texts that the current one has embedded.
const TEXTS_A_FAILURE: u64 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Current,
    Next,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewModel {
    /// How the user named it.
    pub spec: String,
    /// Of its file. With the profile, this is what a vector space is.
    pub hash: [u8; 32],
    /// As JSON.
    pub profile: String,
    pub dimensions: u32,
    /// Of its file when that was last hashed.
    pub stamp: Stamp,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Model {
    pub id: ModelId,
    pub file: NewModel,
    pub vectors: i64,
    /// How many vectors were ever deleted.
    pub(crate) removed: i64,
}

/// A switch to a model that cannot cover the library.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FailedSwitch {
    pub from: Model,
    pub to: Model,
    /// The texts that would lose their vector, and what was recorded for one of them.
    pub failed: u64,
    pub failure: String,
}

impl Snapshot<'_> {
    pub fn model(&self, role: Role) -> Result<Option<Model>> {
        let sql =
            "SELECT id, spec, hash, profile, dimensions, size, modified, vectors, removed FROM models WHERE role = ?";
        self.row(sql, [role.as_ref()], |row| {
            let (id, spec, hash, profile, dimensions, size, modified, vectors, removed) = row.try_into()?;
            Ok(Model {
                id,
                file: NewModel { spec, hash, profile, dimensions, stamp: Stamp { size, modified } },
                vectors,
                removed,
            })
        })
    }

    /// The current model, then the next.
    pub fn models(&self) -> Result<Vec<Model>> {
        Ok([self.model(Role::Current)?, self.model(Role::Next)?].into_iter().flatten().collect())
    }

    pub fn failed_switch(&self) -> Result<Option<FailedSwitch>> {
        let (Some(from), Some(to)) = (self.model(Role::Current)?, self.model(Role::Next)?) else { return Ok(None) };
        let sql =
            "SELECT count(*), coalesce(min(failure), '') FROM pending n WHERE failure IS NOT NULL AND +model_id = ?
                   AND NOT EXISTS (SELECT 1 FROM pending WHERE text_id = n.text_id AND model_id = ?)";
        let (failed, failure): (u32, String) =
            self.row(sql, (to.id, from.id), |row| row.try_into())?.unwrap_or_default();
        let failed = u64::from(failed);
        Ok((failed * TEXTS_A_FAILURE > from.vectors as u64).then_some(FailedSwitch { from, to, failed, failure }))
    }
}

impl Change<'_> {
    /// Puts a model in a role, in place of the one that had it. Every text becomes pending for it.
    pub fn add_model(&self, role: Role, model: &NewModel) -> Result<()> {
        self.remove_model(role)?;
        let id = ModelId(self.insert(
            "INSERT INTO models (role, spec, hash, profile, dimensions, size, modified) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                role.as_ref(),
                &model.spec,
                model.hash,
                &model.profile,
                model.dimensions,
                model.stamp.size,
                model.stamp.modified,
            ),
        )?);
        self.create_vector_table(Form::Floats, id, model.dimensions as usize)?;
        self.execute("INSERT INTO pending SELECT id, ?, priority, NULL FROM texts WHERE priority IS NOT NULL", [id])
            .map(drop)
    }

    /// Records where the same file is now.
    pub fn relocate_model(&self, id: ModelId, spec: &str, stamp: Stamp) -> Result<()> {
        self.execute(
            "UPDATE models SET spec = ?, size = ?, modified = ? WHERE id = ?",
            (spec, stamp.size, stamp.modified, id),
        )
        .map(drop)
    }

    /// Records a model's new place and profile. The profile must give passages the vectors that they have.
    pub fn update_model(&self, id: ModelId, model: &NewModel) -> Result<()> {
        self.execute("UPDATE models SET profile = ? WHERE id = ?", (&model.profile, id))?;
        self.relocate_model(id, &model.spec, model.stamp)
    }

    /// Removes a model with its vectors.
    pub fn remove_model(&self, role: Role) -> Result<()> {
        if let Some(Model { id, .. }) = self.model(role)? {
            self.stop_zeroing_free_pages()?;
            for form in self.forms(id)? {
                self.connection.execute_batch(&format!("DROP TABLE {}", form.table(id)))?;
            }
            self.execute("DELETE FROM models WHERE id = ?", [id])?;
        }
        Ok(())
    }

    /// Removes the next model, if it is still this one.
    pub fn abandon_switch(&self, to: ModelId) -> Result<()> {
        if self.model(Role::Next)?.is_some_and(|next| next.id == to) { self.remove_model(Role::Next) } else { Ok(()) }
    }

    /// Makes the next model the current one, if it has covered the library, and returns whether it did.
    pub fn promote_model(&self) -> Result<bool> {
        if let Some(next) = self.model(Role::Next)?
            && self.pending_texts(next.id, 1)?.is_empty()
            && self.failed_switch()?.is_none()
        {
            self.remove_model(Role::Current)?;
            self.execute("UPDATE models SET role = 'current'", [])?;
            return Ok(true);
        }
        Ok(false)
    }
}
