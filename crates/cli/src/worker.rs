//! `kindred worker`, which runs native code for another process. Nothing else in the workspace links llama.cpp.

use std::io;
use std::sync::mpsc::Receiver;

use kindred_engine::{Engine, with_engine};
use kindred_worker::{Abilities, Replies, Reply, Request, connect_to_parent, pdfium_available, serve_file};

pub fn serve(niceness: u8) -> io::Result<()> {
    let (requests, mut replies) = connect_to_parent(niceness)?;
    while let Ok(request) = requests.recv() {
        match request {
            Request::File(request) => serve_file(request, &requests, &mut replies),
            Request::Abilities => replies.send(&Reply::Abilities(Abilities {
                build: kindred_engine::build(),
                gpus: kindred_engine::gpus(),
                pdfium: pdfium_available(),
            })),
            Request::Load(settings, placement) => {
                let served = with_engine(&settings, &placement, |engine| serve_model(engine, requests, &mut replies));
                if let Err(cause) = served {
                    replies.send(&Reply::Failed(cause));
                }
                return Ok(());
            }
            Request::Recalled(_) => return Err(io::Error::other("nothing is being read")),
            Request::Compute(_) => return Err(io::Error::other("no model is loaded")),
        }
    }
    Ok(())
}

fn serve_model(engine: &mut Engine, requests: Receiver<Request>, replies: &mut Replies) {
    replies.send(&Reply::Loaded(engine.info().clone(), engine.measured().cloned()));
    let jobs =
        requests.into_iter().map_while(|request| if let Request::Compute(job) = request { Some(job) } else { None });
    engine.serve(jobs, |output| replies.send(&output.map_or_else(Reply::Failed, Reply::Computed)));
}
