//! The local HTTP server, which runs while the library's setting says so.

use kindred_http::{DEFAULT_PORT, Server};
use kindred_library::types::Connections;
use kindred_library::{Bounds, Code, Library, Result};
use tauri::async_runtime::{JoinHandle, spawn};
use tokio::sync::Mutex;

#[derive(Default)]
pub struct Serving(Mutex<Option<Running>>);

struct Running {
    address: String,
    key: String,
    task: JoinHandle<std::io::Result<()>>,
}

impl Serving {
    /// Does nothing if it runs already.
    pub async fn start(&self, library: Library) -> Result<()> {
        let mut running = self.0.lock().await;
        if running.is_none() {
            // Another library's window may have the usual port. Settings shows the address.
            let server = match Server::bind(&library, Bounds::default(), DEFAULT_PORT).await {
                Err(error) if error.is(Code::PortInUse) => Server::bind(&library, Bounds::default(), 0).await,
                other => other,
            }?;
            *running = Some(Running {
                address: format!("http://{}", server.address),
                key: server.key.clone(),
                task: spawn(server.run()),
            });
        }
        Ok(())
    }

    pub async fn stop(&self) {
        if let Some(Running { task, .. }) = self.0.lock().await.take() {
            task.abort();
            task.await.ok();
        }
    }

    pub async fn connections(&self, library: &Library) -> Connections {
        let (address, key) =
            self.0.lock().await.as_ref().map(|running| (running.address.clone(), running.key.clone())).unzip();
        Connections { address, key, mcp_configuration: library.mcp_configuration() }
    }
}
