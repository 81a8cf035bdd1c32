//! `kindred`: the command line. Each command is a call into the library, and a way to print its answer.

mod args;
mod commands;
mod filters;
mod output;
mod progress;
mod worker;

use std::process::ExitCode;

use args::{Args, Command};
use kindred_library::types::files::remove_temporary_files;
use kindred_library::{
    Code, CtrlC, Error, Host, clean_up_when_interrupted, release_large_blocks_when_freed, share_heaps_between_threads,
};
use output::Output;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

fn main() -> ExitCode {
    let args = match Args::from_env() {
        Ok(args) => args,
        Err(wrong) => {
            let json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
            if json && wrong.use_stderr() {
                Output { json }.json_error(Code::Usage, wrong.render().to_string().trim());
            }
            wrong.exit()
        }
    };
    let level = if args.verbose { LevelFilter::DEBUG } else { LevelFilter::WARN };
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).without_time().with_target(false);
    tracing_subscriber::registry()
        .with(log.with_filter(Targets::new().with_target("kindred", level).with_target("llama.cpp", level)))
        .init();

    let output = Output { json: args.json };
    match run(args, output) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has seen enough of it.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) if error.downcast_ref::<Error>().is_some_and(|error| error.is(Code::ReaderLeft)) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let code = error.downcast_ref::<Error>().map_or(Code::Io, |error| error.code);
            eprintln!("kindred: {}", output::plain(&format!("{error:#}")));
            output.json_error(code, &format!("{error:#}"));
            ExitCode::from(if code == Code::Usage { 2 } else { 1 })
        }
    }
}

fn run(args: Args, output: Output) -> anyhow::Result<()> {
    if let Command::Worker { niceness } = args.command {
        return Ok(worker::serve(niceness)?);
    }
    let mut host = Host::from_env(std::env::current_exe()?)?;
    host.device = args.device.or(host.device);
    host.verbose = args.verbose;
    match args.command {
        Command::Serve { .. } | Command::Mcp { .. } => release_large_blocks_when_freed(),
        Command::Add { .. } | Command::Sync | Command::Watch => share_heaps_between_threads(),
        _ => {}
    }
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(4).enable_all().build()?;
    let runs_until_stopped = matches!(args.command, Command::Watch | Command::Serve { .. });
    let result = runtime.block_on(async {
        clean_up_when_interrupted(if runs_until_stopped { CtrlC::IsHandledByCaller } else { CtrlC::EndsTheProcess });
        commands::run(args.command, &commands::Context::new(host, args.library, output)).await
    });
    // A thread may still be waiting for standard input or the network.
    runtime.shutdown_timeout(std::time::Duration::from_millis(100));
    remove_temporary_files();
    result
}
