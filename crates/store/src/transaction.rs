//! The two handles through which all SQL runs: one that reads, and one that also writes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use kindred_types::ModelId;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};

use crate::terms::WaitingTerms;
use crate::{Result, View};

pub struct Snapshot<'a> {
    pub(crate) connection: &'a Connection,
    /// The centre of each model's codes that was asked for, since every lookup of a vector needs it.
    pub(crate) centres: RefCell<HashMap<ModelId, Option<Rc<[f32]>>>>,
    /// `None` where it shows the whole library.
    pub(crate) view: Option<&'a View>,
}

pub struct Change<'a> {
    snapshot: Snapshot<'a>,
    pub(crate) waiting_terms: RefCell<WaitingTerms>,
}

impl<'a> Snapshot<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self { connection, centres: RefCell::default(), view: None }
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<Vec<T>>>()?)
    }

    pub(crate) fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    pub(crate) fn values<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.rows(sql, params, |row| row.get(0))
    }

    pub(crate) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.row(sql, params, |row| row.get(0))
    }

    /// The result of a count or a sum, where NULL is 0.
    pub(crate) fn count(&self, sql: &str, params: impl Params) -> Result<u64> {
        Ok(self.value::<Option<i64>>(sql, params)?.flatten().unwrap_or(0) as u64)
    }
}

impl<'a> Change<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self { snapshot: Snapshot::new(connection), waiting_terms: RefCell::default() }
    }

    /// Returns how many rows changed.
    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Until the end of this change, a page that is freed keeps its bytes, and so stays out of the log. Forgetting ends
    /// by leaving no free page.
    pub(crate) fn stop_zeroing_free_pages(&self) -> Result<()> {
        Ok(self.connection.execute_batch("PRAGMA secure_delete = FAST")?)
    }

    /// Returns the new row's id.
    pub(crate) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.connection.prepare_cached(sql)?.insert(params)?)
    }
}

impl<'a> Deref for Change<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

/// Runs `edit` in a transaction, which is committed if it succeeds. The outer error is the transaction's own.
pub(crate) fn commit<T, E>(
    connection: &mut Connection,
    edit: impl FnOnce(&Change) -> std::result::Result<T, E>,
) -> Result<std::result::Result<T, E>> {
    connection.execute_batch("PRAGMA secure_delete = ON")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let change = Change::new(&transaction);
    let outcome = edit(&change);
    if outcome.is_ok() {
        change.prepare_for_merging()?;
        change.flush_terms()?;
        transaction.commit()?;
    }
    Ok(outcome)
}

/// A list for `json_each`.
pub(crate) fn json_list<T: Into<serde_json::Value>>(items: impl IntoIterator<Item = T>) -> String {
    serde_json::Value::from_iter(items).to_string()
}
