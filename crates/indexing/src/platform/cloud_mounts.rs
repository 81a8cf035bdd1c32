//! Knows the cloud drives that are mounted on Linux. They mark no file as absent, and download each one that is opened.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A FUSE mount's type or source has one of these words if it is a cloud drive's.
#[rustfmt::skip]
const CLOUD_DRIVES: [&str; 14] = [
    "rclone", "onedriver", "onedrivefs", "ocamlfuse", "gcsf", "pcloud", "s3fs", "goofys", "gcsfuse", "mountpoint",
    "blobfuse", "blobfuse2", "seadrive", "dbxfs",
];
/// How long an answer is kept. The next mount may get the number of a device that has gone.
const KEPT: Duration = Duration::from_secs(1);

pub fn is_cloud_device(device: u64) -> bool {
    static KNOWN: Mutex<Option<HashMap<u64, (Instant, bool)>>> = Mutex::new(None);
    // No disk has the major number 0.
    if rustix::fs::major(device) != 0 {
        return false;
    }
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let known = known.get_or_insert_default();
    if let Some(&(_, is_cloud)) = known.get(&device).filter(|(asked, _)| asked.elapsed() < KEPT) {
        return is_cloud;
    }
    let mounts = std::fs::read("/proc/self/mountinfo").unwrap_or_default();
    let is_cloud = lists_as_cloud(&String::from_utf8_lossy(&mounts), &format!("0:{}", rustix::fs::minor(device)));
    known.insert(device, (Instant::now(), is_cloud));
    is_cloud
}

/// `mounts` is in the format of `/proc/self/mountinfo`.
fn lists_as_cloud(mounts: &str, device: &str) -> bool {
    let mount = mounts.lines().find(|mount| mount.split(' ').nth(2) == Some(device));
    let mut fields = mount.and_then(|mount| mount.split_once(" - ")).unwrap_or_default().1.split(' ');
    // A drive that gives no type of its own names itself as the source.
    let name = match fields.next() {
        Some("fuse") => fields.next(),
        kind => kind.and_then(|kind| kind.strip_prefix("fuse.")),
    };
    name.is_some_and(|name| name.to_lowercase().split(['.', '-', ':']).any(|word| CLOUD_DRIVES.contains(&word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloud_drives_are_told_from_disks_shares_and_other_fuse_mounts() {
        let kinds = [
            ("fuse.rclone gdrive:", true),
            ("fuse.google-drive-ocamlfuse google-drive-ocamlfuse", true),
            ("fuse pCloud.fs", true),
            ("fuse.onedriver onedriver", true),
            ("btrfs /dev/sda2", false),
            ("nfs4 rclone:/home", false),
            ("fuse.sshfs rclone:/", false),
            ("fuse.gocryptfs /home/ada/pcloud", false),
        ];
        let line = |(minor, (kind, _)): (usize, &(&str, bool))| format!("9 1 0:{minor} / /mnt/rclone rw - {kind} rw\n");
        let mounts: String = kinds.iter().enumerate().map(line).collect();
        for (minor, (kind, is_cloud)) in kinds.into_iter().enumerate() {
            assert_eq!(lists_as_cloud(&mounts, &format!("0:{minor}")), is_cloud, "{kind}");
        }
        assert!(!lists_as_cloud(&mounts, "0:99"));
    }
}
