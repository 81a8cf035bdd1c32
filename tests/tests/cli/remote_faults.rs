//! Whatever a server does, no work is lost, nothing stops, and no foreign vector is stored.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use kindred_tests::answers::{assert_holds, count, text};
use kindred_tests::remote::{Mock, Reply, Request, Stalled, entries, rows};
use kindred_tests::server::Server;
use kindred_tests::{Kindred, until};
use serde_json::{Value, json};

const PASSAGES: u64 = 160;

/// Indexes with a server that gives what `spoil` makes of the right rows, and has `watch` look on meanwhile.
fn index_with(
    spoil: impl Fn(Vec<Value>, &Request, usize) -> Reply + Send + Sync + 'static,
    watch: impl FnOnce(&Stalled, &Mock),
) -> (Value, Vec<Request>) {
    let kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let upstream = server.client();
    let mock = Mock::start(move |request, earlier| spoil(rows(&upstream, &request.texts), request, earlier));
    kindred.run(&["remote", "add", &mock.url]);
    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..PASSAGES, |_| String::new()));
    watch(&stalled, &mock);
    stalled.finish();
    (kindred.status()["remotes"][0].take(), mock.requests())
}

fn until_half_is_stored(stalled: &Stalled, _: &Mock) {
    stalled.until_stored(0, PASSAGES / 2);
}

fn until_refused(stalled: &Stalled, _: &Mock) {
    assert_holds(text(&stalled.until(0, |server| server["state"] == "other-model")["message"]), "MiniLM");
}

/// As near to the right vector as a fine-tuned or coarser copy of the model would give.
fn drift(row: &mut Value) {
    row["embedding"][0] = json!(row["embedding"][0].as_f64().unwrap() + 0.15);
}

#[test]
fn a_server_that_fails_in_every_way_is_probed_again_and_goes_on() {
    // Requests would otherwise grow with the server's speed, and could use up the passages before the last fault.
    const MOST_ROWS: usize = 4;
    let is_taken = |request: &Request| request.has_passages() && request.texts.len() <= MOST_ROWS;
    let taken = AtomicUsize::new(0);
    let spoil = move |mut rows: Vec<Value>, request: &Request, _| {
        if !is_taken(request) {
            return if request.has_passages() { Reply::status(413) } else { Reply::Rows(rows) };
        }
        match taken.fetch_add(1, Ordering::Relaxed) {
            0 => Reply::status(500),
            2 => Reply::HangUp,
            4 => Reply::Rows(rows.split_off(1)),
            6 => {
                let body = json!({ "data": rows }).to_string();
                Reply::Raw(
                    200,
                    "Server: mock".into(),
                    body.replacen("[0.", "[NaN,0.", 1).replacen("[-0.", "[NaN,0.", 1),
                )
            }
            8 => Reply::Endless,
            10 => Reply::status(503),
            _ => Reply::Rows(rows.into_iter().rev().collect()),
        }
    };
    let (_, requests) = index_with(spoil, |stalled, mock| {
        // So many are stored only by requests that come after the last fault.
        stalled.until_stored(0, PASSAGES / 4);
        assert!(mock.requests().iter().filter(|request| is_taken(request)).count() > 11);
    });
    assert!(requests.iter().skip_while(|request| !request.has_passages()).any(|request| !request.has_passages()));
}

#[test]
fn a_server_that_takes_few_texts_gets_few() {
    let refuse = |rows: Vec<Value>, _: &Request, _| if rows.len() > 5 { Reply::status(413) } else { Reply::Rows(rows) };
    let (server, requests) = index_with(refuse, until_half_is_stored);
    let refused = requests.iter().filter(|request| request.has_passages() && request.texts.len() > 5).count();
    assert!(server["state"] == "ready" && (1..12).contains(&refused), "{server}, {refused}");
}

#[test]
fn the_local_engine_takes_over_from_a_server_that_never_answers() {
    let hang = |rows, request: &Request, _| if request.has_passages() { Reply::Silence } else { Reply::Rows(rows) };
    let (server, _) = index_with(hang, |_, mock| until("a request", || mock.has_seen("Entry")));
    assert_eq!(count(&server["passages"]), 0);
}

#[test]
fn a_text_that_a_server_always_fails_on_does_not_keep_it_from_the_rest() {
    let choke = |rows, request: &Request, _| match request.texts.iter().any(|text| text.contains("Entry 77.")) {
        true => Reply::status(500),
        false => Reply::Rows(rows),
    };
    let (_, requests) = index_with(choke, |stalled, _| drop(stalled.until_stored(0, 15)));
    assert!(requests.iter().filter(|request| request.texts.iter().any(|text| text.contains("Entry 77."))).count() <= 3);
}

#[test]
fn retry_after_is_honoured_also_by_the_next_run() {
    let busy = |seconds: u64| Reply::Raw(429, format!("Retry-After: {seconds}"), String::new());
    let briefly = move |rows, request: &Request, earlier| match request.has_passages() && earlier < 2 {
        true => busy(2),
        false => Reply::Rows(rows),
    };
    let (_, requests) = index_with(briefly, until_half_is_stored);
    let times = Vec::from_iter(requests.iter().filter(|request| request.has_passages()).map(|request| request.at));
    assert!(times[2] - times[0] >= Duration::from_secs(2));

    let kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let upstream = server.client();
    let mock = Mock::start(move |request, _| match request.has_passages() {
        true => busy(3600),
        false => Reply::Rows(rows(&upstream, &request.texts)),
    });
    kindred.run(&["remote", "add", &mock.url]);
    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..40, |_| String::new()));
    stalled.until(0, |server| server["state"] == "busy");
    stalled.finish();
    let before = mock.requests().len();
    assert_eq!(entries(&kindred, "more", 40..140, |_| String::new()), kindred.sync().embedded);
    assert_eq!(mock.requests().len(), before);
}

#[test]
fn a_model_that_is_swapped_for_one_request_between_two_samples_is_caught() {
    let swap = |mut rows: Vec<Value>, request: &Request, earlier| {
        rows.iter_mut().filter(|_| request.has_passages() && earlier == 3).for_each(drift);
        Reply::Rows(rows)
    };
    index_with(swap, until_refused);
}

#[test]
fn a_cache_that_still_knows_the_probes_does_not_hide_a_swap() {
    let swap = |mut rows: Vec<Value>, request: &Request, _| {
        rows.iter_mut().zip(&request.texts).filter(|(_, text)| text.contains("Entry")).for_each(|(row, _)| drift(row));
        Reply::Rows(rows)
    };
    assert_eq!(count(&index_with(swap, until_refused).0["passages"]), 0);
}

#[test]
fn rows_in_another_order_than_their_indexes_say_are_caught() {
    let reverse = |mut rows: Vec<Value>, request: &Request, _| {
        if request.has_passages() {
            rows.reverse();
            rows.iter_mut().enumerate().for_each(|(index, row)| row["index"] = json!(index));
        }
        Reply::Rows(rows)
    };
    assert_eq!(count(&index_with(reverse, until_refused).0["passages"]), 0);
}
