//! How SQLite stores ids, codes and kinds.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};

use crate::{Code, ContentId, DocumentId, FileId, ModelId, PassageId, PassageKind, SourceId, TextId, TrackedId};

macro_rules! stored_as_integer {
    ($($name:ident),*) => {$(
        impl ToSql for $name {
            fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(to)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }
    )*};
}

stored_as_integer!(SourceId, FileId, ContentId, DocumentId, PassageId, TextId, ModelId, TrackedId);

impl ToSql for Code {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        self.as_str().to_sql(to)
    }
}

impl FromSql for Code {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        // A later version may have stored a code that this one does not know.
        Ok(value.as_str()?.parse().unwrap_or(Self::Unreadable))
    }
}

impl FromSql for PassageKind {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let number = value.as_i64()?;
        usize::try_from(number).ok().and_then(Self::from_repr).ok_or(FromSqlError::OutOfRange(number))
    }
}
