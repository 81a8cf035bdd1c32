//! A private D-Bus session, and a stand-in for a desktop's tray on it.

use std::io::Write;
use std::process::ChildStdin;

use serde_json::Value;

use super::desktop::PYTHON;
use crate::{Kindred, Running, eventually};

/// It names no services, so the bus starts no program of the machine's own desktop.
const CONFIGURATION: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"#;

pub struct SessionBus {
    pub address: String,
    _daemon: Running,
}

impl SessionBus {
    pub fn start(kindred: &Kindred) -> Self {
        let (mut command, file) =
            (kindred.program("dbus-daemon"), kindred.write(kindred.path("bus.xml"), CONFIGURATION));
        let daemon = Running::start(command.args(["--print-address", "--config-file"]).arg(file), b"").ending_gently();
        let address = eventually("the bus", || daemon.stdout(), |address| address.ends_with('\n'));
        Self { address: address.trim().to_owned(), _daemon: daemon }
    }
}

pub struct Tray {
    host: Running,
    labels: ChildStdin,
}

impl Tray {
    pub fn start(kindred: &Kindred, bus: &SessionBus) -> Self {
        let mut command = kindred.program(PYTHON);
        let (host, labels) = Running::converse(command.args(["-c", include_str!("tray.py"), &bus.address]));
        Self { host, labels }
    }

    /// Waits for an icon, and gives its `status`, `tooltip`, the `colours` in its picture and the labels of its `menu`.
    pub fn icon(&self) -> Value {
        let (said, _) =
            eventually("an icon", || (self.host.stdout(), self.host.stderr()), |said| said.0.ends_with('\n'));
        serde_json::from_str(&said).unwrap()
    }

    pub fn choose(&mut self, label: &str) {
        writeln!(self.labels, "{label}").unwrap();
    }
}
