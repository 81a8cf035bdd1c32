//! The layers that office formats share: their two containers, their XML, and the tree of a word-processor file.

pub(crate) mod blocks;
pub(crate) mod chart;
pub(crate) mod compound;
pub(crate) mod element;
pub(crate) mod embedded;
pub(crate) mod links;
pub(crate) mod markup;
pub(crate) mod opendocument;
pub(crate) mod package;
pub(crate) mod pictures;
pub(crate) mod properties;
mod salvage;
pub(crate) mod sheet;
pub(crate) mod symbols;
