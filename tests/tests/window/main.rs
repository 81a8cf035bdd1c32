//! The real window, on a private X display.

#![cfg(target_os = "linux")]

mod accessibility;
mod answers;
mod browsing;
mod catalogues;
mod collections;
mod connections;
mod conversations;
mod desktop;
mod details;
mod filtering;
mod finding;
mod first_run;
mod frame;
mod handing_over;
mod hits;
mod instances;
mod keyboard;
mod marks;
mod models;
mod notes;
mod problems;
mod reading;
mod servers;
mod settings;
mod shared_folders;
mod similarity;
mod sources;
mod tables;
mod taking_away;
mod typing;
mod untrusted_text;
