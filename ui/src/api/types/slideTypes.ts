// Generated from crates/extract/src/table.rs by scripts/test. Do not edit.

export const SLIDE_TYPES = ["pptx", "pptm", "ppsx", "ppsm", "potx", "ppt", "pps", "pot", "odp", "otp", "odg", "pages", "key", "numbers"];
