//! The command line, as its users meet it.

#![cfg(target_os = "linux")]

mod assistants;
mod backups;
mod basics;
mod byte_pairs;
mod changes;
mod comparing;
mod doctor;
mod duplicates;
mod embedding;
mod evaluation;
mod exporting;
mod failed_writes;
mod filters;
mod first_model;
mod forgetting;
mod gpu;
mod growth;
mod histories;
mod importing;
mod large_library;
mod left_out;
mod library_file;
mod mailboxes;
mod members;
mod mounts;
mod names;
mod offline;
mod passages;
mod problems;
mod queries;
mod ranking;
mod ranking_gate;
mod recognising;
mod references;
mod serving;
mod sharing;
mod similar;
mod sources;
mod switching;
mod together;
mod unwritable;
mod words_only;
mod workers;
mod wrong_models;
