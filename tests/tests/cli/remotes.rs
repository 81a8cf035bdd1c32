//! Servers are added only with the library's own vectors, and share the indexing.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, count, list, number};
use kindred_tests::loopback::closed_port;
use kindred_tests::models::{E5, MINILM};
use kindred_tests::remote::{Mock, Reply, Stalled, entries, rows};
use kindred_tests::server::Server;
use kindred_tests::texts::{ASKS_SOUP, prose};
use serde_json::json;

#[test]
fn two_servers_share_the_work_and_search_needs_neither() {
    let mut kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let (real, mock) = (format!("http://127.0.0.1:{}/v1", server.port), Mock::honest(&server));
    kindred.set_env("SERVER_KEY", &server.key);
    // Nothing listens there.
    kindred.set_env("ALL_PROXY", format!("http://127.0.0.1:{}", closed_port()));
    assert_holds(&kindred.run(&["remote", "add", &real, "--key-env", "SERVER_KEY"]).stderr, "sends the text");
    kindred.run(&["remote", "add", &mock.url]);
    kindred.run(&["remote", "add", &format!("{}/", mock.url), "--model", "mini"]);
    assert_eq!(list(&kindred.json(&["remote", "list"])["remotes"]).len(), 2);

    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..600, |_| String::new()));
    for place in 0..2 {
        let server = stalled.until_stored(place, 1);
        assert!(server["state"] == "ready" && number(&server["passages_a_second"]) > 0.0, "{server}");
    }
    stalled.finish();
    kindred.check();
    assert_holds(&kindred.run(&["status"]).stdout, &format!("Server   {real} (ready, "));
    assert_eq!(mock.requests().last().unwrap().model, "mini");

    drop(server);
    assert_eq!(kindred.found(ASKS_SOUP, &["--mode", "meaning"])[0], "soup.md");
    assert!(!mock.has_seen(ASKS_SOUP));
    kindred.run(&["remote", "remove", &mock.url]);
    kindred.fails(&["remote", "remove", &mock.url], "not-found");
    let added = entries(&kindred, "more", 600..700, |_| String::new());
    assert_eq!(kindred.sync().embedded, added);
    let remotes = &kindred.status()["remotes"];
    assert!(list(remotes).len() == 1 && remotes[0]["state"] == "unreachable", "{remotes}");
}

#[test]
fn a_server_with_another_model_or_no_answer_is_refused_by_the_librarys_model() {
    let (kindred, other) = (Kindred::with_minilm(), Kindred::without_model());
    other.install(E5);
    other.run(&["model", "use", E5]);
    let server = Server::start(&other);
    let narrow = Mock::start(|request, _| Reply::Rows(vec![json!({ "embedding": [1, 0] }); request.texts.len()]));
    let page = Mock::start(|_, _| Reply::Raw(200, "Content-Type: text/html".into(), "<html>Sign in</html>".into()));
    for (url, code, cause) in [
        (Mock::honest(&server).url, "other-model", "does not give the vectors"),
        (narrow.url, "other-model", "does not give the vectors"),
        (page.url, "remote-failed", "not a list of vectors"),
        (Mock::start(|_, _| Reply::status(404)).url, "remote-failed", "/v1"),
        (format!("http://127.0.0.1:{}/v1", server.port), "no-key", "401"),
        (format!("http://127.0.0.1:{}/v1", closed_port()), "remote-failed", "cannot be reached"),
    ] {
        let message = kindred.fails(&["remote", "add", &url], code);
        assert!(message.contains(cause) && message.contains(MINILM), "{message}");
    }
    assert_eq!(kindred.json(&["remote", "list"])["remotes"], json!([]));
}

#[test]
fn texts_that_a_server_would_cut_or_tokenise_otherwise_are_embedded_here() {
    let kindred = Kindred::with_notes();
    let server = Server::start(&kindred);
    let upstream = server.client();
    let mock = Mock::start(move |request, _| {
        let spoil = |text: &String| {
            let text = text.replace(|letter| ('가'..='힣').contains(&letter), "?").replace("[SEP]", "");
            Vec::from_iter(text.split(' ').take(60)).join(" ")
        };
        Reply::Rows(rows(&upstream, &Vec::from_iter(request.texts.iter().map(spoil))))
    });
    let added = kindred.json(&["remote", "add", &mock.url]);
    assert_eq!(added["embedded_here"], json!(["Korean", "more than 51 tokens"]));

    let endings =
        ["서울", "a [SEP] b", "ພາສາລາວ", &prose([7]).replace('.', " and so on,")[..400], "Москва, “café” at €5"];
    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..100, |at| endings[at as usize % 5].into()));
    stalled.until_stored(0, 5);
    stalled.finish();
    assert_eq!(endings.map(|ending| mock.has_seen(ending.trim())), [false, false, false, false, true]);
}

#[test]
fn servers_work_for_the_model_that_the_library_switches_to_with_its_prefix() {
    let (kindred, same, other) = (Kindred::with_notes(), Kindred::with_notes(), Kindred::without_model());
    [&kindred, &other].iter().for_each(|own| own.install(E5));
    other.run(&["model", "use", E5]);
    let servers = [Server::start(&same), Server::start(&other)];
    let [old, new] = servers.each_ref().map(Mock::honest);
    kindred.run(&["remote", "add", &old.url]);
    kindred.run(&["model", "use", E5]);
    kindred.run(&["remote", "add", &new.url]);

    let stalled = Stalled::start(&kindred, || entries(&kindred, "new", 0..60, |_| String::new()));
    assert_eq!(count(&stalled.until(0, |server| server["state"] == "other-model")["passages"]), 0);
    stalled.until_stored(1, 20);
    assert!(new.has_seen("passage: Entry") && !old.has_seen("Entry"));
}
