//! The command line, as its users meet it.

mod assistants;
mod backups;
mod basics;
mod byte_pairs;
mod catalogues;
mod changes;
mod comparing;
mod dates;
mod described;
mod details;
mod doctor;
mod duplicates;
mod embedding;
mod evaluation;
mod exporting;
#[cfg(unix)]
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
#[cfg(unix)]
mod links;
mod mailboxes;
mod members;
#[cfg(target_os = "linux")]
mod mounts;
mod names;
mod naming;
mod offline;
mod operators;
mod optional_models;
mod passages;
mod paths;
mod privacy;
mod problems;
mod queries;
mod ranking;
mod ranking_gate;
#[cfg(unix)]
mod recognising;
mod references;
#[cfg(unix)]
mod remote_faults;
#[cfg(unix)]
mod remote_privacy;
#[cfg(unix)]
mod remotes;
mod secrets;
mod serving;
mod shared_folders;
mod sharing;
mod similar;
mod sources;
mod spellings;
mod switching;
#[cfg(unix)]
mod tables;
mod temporary_files;
#[cfg(target_os = "linux")]
mod tesseract;
mod threads;
mod together;
#[cfg(target_os = "linux")]
mod unwritable;
mod whole_queries;
#[cfg(windows)]
mod windows;
mod words_only;
mod workers;
mod wrong_models;
