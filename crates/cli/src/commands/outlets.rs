//! `serve` and `export`: the library for other programs.

use std::io::BufWriter;

use anyhow::Result;
use kindred_http::Server;
use serde_json::json;

use super::Context;
use crate::output::counted;

pub async fn serve(context: &Context, port: u16) -> Result<()> {
    let library = context.open()?;
    if let Err(error) = context.with_progress(library.fetch_model()).await {
        eprintln!("Serving search by words alone. {error}");
    }
    let server = Server::bind(library.clone(), port).await?;
    tokio::spawn(async move { library.warm_up().await });
    // A key that the user chose is not repeated into a log.
    let chosen = std::env::var("KINDRED_API_KEY").is_ok_and(|chosen| chosen == server.key);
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

pub fn export(context: &Context) -> Result<()> {
    let library = context.open()?;
    library.export(&mut BufWriter::with_capacity(1 << 16, std::io::stdout()))?;
    let counts = library.overview()?.counts;
    if counts.pending + counts.unread > 0 {
        eprintln!(
            "Indexing is not finished: {} to read, {} to embed. Run `kindred sync` first.",
            counted(counts.unread, "file"),
            counted(counts.pending, "passage")
        );
    }
    Ok(())
}
