//! A session bus and a real keychain, GNOME's, that belong to one test.

use crate::window::SessionBus;
use crate::{Kindred, Running, until};

pub struct Keychain {
    _daemon: Running,
    _bus: SessionBus,
}

impl Keychain {
    pub fn start(kindred: &mut Kindred) -> Self {
        let bus = SessionBus::start(kindred);
        kindred.set_env("DBUS_SESSION_BUS_ADDRESS", &bus.address);
        let mut daemon = kindred.program("gnome-keyring-daemon");
        daemon.env_remove("GNOME_KEYRING_CONTROL").args(["--foreground", "--unlock", "--components=secrets"]);
        let daemon = Running::start(&mut daemon, b"password");
        until("the keychain", || Self::items(kindred).is_some());
        Self { _daemon: daemon, _bus: bus }
    }

    /// How many keys it holds, once it answers.
    pub fn items(kindred: &Kindred) -> Option<usize> {
        let mut ask = kindred.program("dbus-send");
        ask.args(["--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets/aliases/default"]);
        ask.args(["org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:Items"]);
        let answer = ask.output().ok().filter(|answer| answer.status.success())?;
        Some(String::from_utf8_lossy(&answer.stdout).matches("object path").count())
    }
}
