//! Marked sources and keys go nowhere that the user did not name.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list};
use kindred_tests::remote::{Mock, Reply, Stalled, entries, rows};
use kindred_tests::server::Server;
use serde_json::Value;

const KEY: &str = "sk-7f3a9c1e5b";

fn marks(kindred: &Kindred) -> Vec<Value> {
    list(&kindred.status()["sources"]).iter().map(|source| source["local_only"].clone()).collect()
}

#[test]
fn no_text_of_a_marked_source_is_sent_though_an_open_one_has_it_too() {
    let kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let mock = Mock::honest(&server);
    kindred.run(&["remote", "add", &mock.url]);
    kindred.write("private/inner/note.txt", "A note in the inner folder.");
    kindred.run(&["add", "--local-only", "documents/private"]);
    kindred.run(&["add", "documents/private/inner"]);
    assert_eq!(marks(&kindred), [false, true, true]);

    let stalled = Stalled::start(&kindred, || {
        let secret = |_| "Confidential.".to_owned();
        entries(&kindred, "open", 0..30, secret);
        // The same passages, in files that are identical and in ones that are not.
        entries(&kindred, "private", 0..15, secret);
        entries(&kindred, "private", 15..30, |_| "Confidential.\n\n".to_owned());
        30 + entries(&kindred, "private/inner", 30..60, secret) + entries(&kindred, "open", 60..160, |_| String::new())
    });
    stalled.until_stored(0, 50);
    kindred_tests::eventually(
        "all open texts",
        || kindred.status()["pending"].take(),
        |left| left.as_u64() <= Some(100),
    );
    stalled.finish();
    assert!(!mock.has_seen("Confidential"));

    assert_holds(&kindred.run(&["status"]).stdout, "never leaves this computer");
    assert_holds(&kindred.fails(&["local-only", "--undo", "documents/private/inner"], "usage"), "inside another");
    assert_holds(&kindred.fails(&["local-only", "documents/open"], "not-found"), "add --local-only");
    kindred.run(&["remove", "documents/private"]);
    assert_eq!(marks(&kindred), [false, true]);
    kindred.run(&["local-only", "--undo", "documents/private/inner"]);
    kindred.run(&["local-only", "documents"]);
    assert_eq!(marks(&kindred), [true, true]);
    kindred.run(&["local-only", "--undo", "documents"]);
    assert_eq!(marks(&kindred), [false, false]);
}

#[test]
#[cfg(unix)]
fn the_servers_of_somebody_else_s_library_get_nothing_until_they_are_added_again() {
    let mut kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let mock = Mock::honest(&server);
    kindred.run(&["remote", "add", &mock.url]);
    for name in ["HOME", "XDG_DATA_HOME"] {
        kindred.set_env(name, kindred.path("another home"));
    }
    let asked = mock.requests().len();
    entries(&kindred, "new", 0..300, |_| String::new());
    kindred.sync();
    assert_eq!(mock.requests().len(), asked);
    assert_holds(&kindred.run(&["remote", "list"]).stdout, "(off)\n  It was not added by you");

    assert_eq!(kindred.json(&["remote", "add", &mock.url])["state"], "ready");
    Stalled::start(&kindred, || entries(&kindred, "newer", 300..340, |_| String::new())).until_stored(0, 10);
}

#[test]
fn a_key_reaches_no_library_log_or_other_host() {
    let mut kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let (upstream, elsewhere) = (server.client(), Mock::honest(&server));
    let location = format!("Location: {}/embeddings", elsewhere.url);
    let mock = Mock::start(move |request, earlier| match earlier {
        _ if !request.has_passages() => Reply::Rows(rows(&upstream, &request.texts)),
        0..4 => Reply::Raw([301, 302, 307, 308][earlier], location.clone(), String::new()),
        _ => Reply::Raw(401, "Server: mock".into(), format!(r#"{{"error": {{"message": "Bad key {KEY}"}}}}"#)),
    });
    assert_holds(&kindred.fails(&["remote", "add", &mock.url, "--key-env", "GPU_KEY"], "no-key"), "GPU_KEY is not set");
    assert_lacks(&kindred.fails(&["remote", "add", &mock.url, "--key-env", KEY], "usage"), KEY);
    kindred.set_env("GPU_KEY", KEY);
    let added = kindred.run(&["--verbose", "remote", "add", &mock.url, "--key-env", "GPU_KEY"]);

    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..200, |_| String::new()));
    let refused = stalled.until(0, |server| server["state"] == "no-key");
    let log = stalled.finish();
    assert_holds(&log, "follows no redirect");
    assert_lacks(&[added.stdout, added.stderr, log, refused.to_string()].concat(), KEY);
    assert!(!kindred.library_holds(KEY) && elsewhere.requests().is_empty());
    assert!(mock.requests().iter().all(|request| request.authorization == Some(format!("Bearer {KEY}"))));
}

#[test]
#[cfg(target_os = "linux")]
fn a_key_is_kept_in_the_keychain_for_as_long_as_its_server() {
    use kindred_tests::keychain::Keychain;

    let (mut kindred, workstation) = (Kindred::with_notes(), Kindred::with_notes());
    let server = Server::start(&workstation);
    let url = format!("http://127.0.0.1:{}/v1", server.port);
    let add = ["--json", "remote", "add", &url, "--key-stdin"];
    assert_holds(&kindred.feed(&add, &server.key).failed_with("no-key"), "environment variable instead");

    let _keychain = Keychain::start(&mut kindred);
    assert_holds(&kindred.feed(&add, "wrong\n").failed_with("no-key"), "401");
    assert_eq!(Keychain::items(&kindred), Some(0));
    for _ in 0..2 {
        assert_eq!(kindred.feed(&add, format!("{}\r\n", server.key)).ok().json()["key_in_keychain"], true);
    }
    Stalled::start(&kindred, || entries(&kindred, "new", 0..40, |_| String::new())).until_stored(0, 10);
    assert!(!kindred.library_holds(&server.key) && Keychain::items(&kindred) == Some(1));
    kindred.run(&["remote", "remove", &url]);
    assert_eq!(Keychain::items(&kindred), Some(0));
}
