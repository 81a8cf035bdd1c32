//! `serve`: the library over HTTP, for other programs.

use anyhow::Result;
use kindred_http::Server;
use kindred_library::{Bounds, Host};
use serde_json::json;

use super::Context;

pub async fn run(context: &Context, port: u16, include_private: bool) -> Result<()> {
    let library = context.open()?;
    // The server reads no files, so it leaves a new library's choice of model to whoever does.
    let fetch = async {
        match library.model_name()? == Host::default_model() {
            true => context.host.get_model(Host::default_model()).await.map(drop),
            false => library.fetch_model().await,
        }
    };
    if let Err(error) = context.with_progress(fetch).await {
        eprintln!("Serving search by words alone. {error}");
    }
    let server = Server::bind(&library, Bounds { include_private, ..Bounds::default() }, port).await?;
    let view = server.view().clone();
    tokio::spawn(async move { view.warm_up().await });
    // A key that the user chose is not repeated into a log.
    let chosen = Server::chosen_key().is_some();
    let key = if chosen { "$KINDRED_API_KEY" } else { &server.key };
    let address = format!("http://{}", server.address);
    context.output.print(&json!({ "address": address, "key": key }), |_| {
        vec![format!("Serving on {address}. Stop with Ctrl+C."), format!("Key: {key}")]
    })?;
    tokio::select! {
        ended = server.run() => Ok(ended?),
        stopped = tokio::signal::ctrl_c() => Ok(stopped?),
    }
}
