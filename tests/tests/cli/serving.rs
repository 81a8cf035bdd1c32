//! `serve`: the routes, and who is let in.

use std::net::TcpStream;

use kindred_tests::answers::{assert_holds, list, number, text};
use kindred_tests::gguf::{QWEN3_EMBEDDER, unpacked};
use kindred_tests::models::{CROSS_ENCODER, MINILM, reference};
use kindred_tests::server::{Server, next_status};
use kindred_tests::texts::{ASKS_BICYCLE, BEES, BICYCLE, SOUP, paragraph};
use kindred_tests::vectors::{assert_near, cosine, vector};
use kindred_tests::{Kindred, until};
use serde_json::{Value, json};

fn floats_of_base64(encoded: &str) -> Vec<f64> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let group = |digits: &[u8]| {
        digits.iter().fold(0, |bits, &digit| bits << 6 | DIGITS.find(char::from(digit)).unwrap() as u32)
    };
    let bytes: Vec<u8> =
        encoded.as_bytes().chunks(4).flat_map(|digits| group(digits).to_be_bytes().into_iter().skip(1)).collect();
    bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float).into()).collect()
}

#[test]
fn embeddings_come_in_the_shapes_of_openai_and_llama_server() {
    let (kindred, rows) = (Kindred::with_minilm(), reference(MINILM));
    let server = Server::start(&kindred);
    let (fox, expected) = (&rows[1]["text"], vector(&rows[1]["embedding"]));

    let answer = server.ask("/v1/embeddings", &json!({ "model": MINILM, "input": ["test", fox] }));
    assert_eq!((&answer["model"], &answer["usage"]["prompt_tokens"]), (&json!(MINILM), &json!(15)));
    assert_eq!(list(&answer["data"]).iter().map(|item| &item["index"]).collect::<Vec<&Value>>(), [0, 1]);
    assert_near(&answer["data"][1]["embedding"], &expected, 0.998, "floats");

    let packed = server.ask("/v1/embeddings", &json!({ "input": fox, "encoding_format": "base64" }));
    assert!(cosine(&floats_of_base64(text(&packed["data"][0]["embedding"])), &expected) > 0.998);

    let wrapped = server.ask("/embedding", &json!({ "content": fox }));
    assert_eq!(list(&wrapped[0]["embedding"]).len(), 1);
    assert_near(&wrapped[0]["embedding"][0], &expected, 0.998, "llama-server's shape");

    assert_eq!(server.ask("/embeddings", &json!({ "content": fox })), wrapped);
    assert_eq!(server.ask("/embeddings", &json!({ "model": MINILM, "input": ["test", fox] })), answer);
}

#[test]
fn embeddings_come_in_ollamas_shape_by_its_names_and_are_cut_only_if_allowed() {
    let (kindred, rows) = (Kindred::with_tiny_model(), reference(MINILM));
    kindred.install(MINILM);
    let server = Server::start(&kindred);
    let request = json!({ "model": format!("{MINILM}:latest"), "input": ["test", rows[1]["text"]], "options": {} });
    let answer = server.ask("/api/embed", &request);
    assert_eq!((&answer["model"], &answer["prompt_eval_count"]), (&json!(MINILM), &json!(15)));
    assert_near(&answer["embeddings"][1], &vector(&rows[1]["embedding"]), 0.998, "Ollama's shape");

    let long = "a ".repeat(9000);
    assert_eq!(list(&server.ask("/api/embed", &json!({ "input": long }))["embeddings"][0]).len(), 64);
    server.ask("/api/embed", &json!({ "input": "a", "truncate": false }));
    let (status, answer) = server.post("/api/embed", &json!({ "input": ["a", long], "truncate": false }));
    assert_eq!(status, 400);
    assert_holds(text(&answer["error"]["message"]), "index 1 is past the token limit");
}

#[test]
fn another_models_name_is_refused_but_by_llama_servers_routes() {
    let kindred = Kindred::with_tiny_model();
    let server = Server::start(&kindred);
    for route in ["/v1/embeddings", "/embeddings", "/api/embed"] {
        for own in [json!("tiny"), json!("TINY"), json!(""), json!(null)] {
            assert_eq!(server.ask(route, &json!({ "model": own, "input": "owl" }))["model"], "tiny");
        }
        for other in [json!("text-embedding-3-small"), json!(CROSS_ENCODER), json!(3)] {
            let (status, answer) = server.post(route, &json!({ "model": other, "input": "owl" }));
            assert_eq!(status, 404, "{route} {other}");
            assert_holds(text(&answer["error"]["message"]), "tiny");
        }
    }
    for route in ["/embedding", "/embeddings"] {
        server.ask(route, &json!({ "model": "text-embedding-3-small", "content": "owl" }));
    }
}

#[test]
fn a_vector_is_shortened_only_as_far_as_its_model_was_trained_for() {
    let kindred = Kindred::with_tiny_model();
    let server = Server::start(&kindred);
    let ask = |route: &str, dimensions: usize| server.post(route, &json!({ "input": "owl", "dimensions": dimensions }));
    for route in ["/v1/embeddings", "/api/embed"] {
        assert_eq!([32, 64].map(|dimensions| ask(route, dimensions).0), [400, 200], "{route}");
    }

    kindred.write(kindred.path("Qwen3-Embedding-0.6B-tiny.gguf"), unpacked(QWEN3_EMBEDDER));
    kindred.run(&["model", "use", "Qwen3-Embedding-0.6B-tiny.gguf"]);
    let [whole, half] = [64, 32].map(|dimensions| ask("/v1/embeddings", dimensions).1["data"][0]["embedding"].clone());
    assert_near(&half, &vector(&whole)[..32], 0.999, "32 dimensions");
    assert_eq!(ask("/v1/embeddings", 31).0, 400);
}

#[test]
fn input_type_chooses_the_prefix() {
    let kindred = Kindred::with_tiny_model();
    kindred.run(&["model", "use", "./tiny", "--query-prefix", "who ", "--document-prefix", "the old "]);
    let server = Server::start(&kindred);
    let plain = |input: &str| server.ask("/v1/embeddings", &json!({ "input": input }))["data"][0]["embedding"].clone();
    assert!(plain("owl") != plain("who owl") && plain("owl") != plain("the old owl"));
    for (input_type, meant) in [
        (json!("query"), "who owl"),
        (json!("search_query"), "who owl"),
        (json!("document"), "the old owl"),
        (json!("search_document"), "the old owl"),
        (json!("passage"), "the old owl"),
        (json!("clustering"), "owl"),
        (json!(null), "owl"),
    ] {
        let request = json!({ "input": "owl", "input_type": input_type });
        for (route, at) in
            [("/v1/embeddings", "/data/0/embedding"), ("/embedding", "/0/embedding/0"), ("/api/embed", "/embeddings/0")]
        {
            assert_eq!(server.ask(route, &request).pointer(at), Some(&plain(meant)), "{route} {input_type}");
        }
    }
}

#[test]
fn token_ids_are_refused_with_the_setting_that_makes_langchain_send_text() {
    let kindred = Kindred::with_tiny_model();
    let server = Server::start(&kindred);
    for ids in [json!([101, 102]), json!([[101, 102], [103]])] {
        let (status, answer) = server.post("/v1/embeddings", &json!({ "input": ids }));
        assert_eq!(status, 400);
        assert_holds(text(&answer["error"]["message"]), "check_embedding_ctx_length=False");
    }
}

#[test]
fn callers_at_once_each_get_their_own_vectors() {
    let (kindred, long) = (Kindred::with_minilm(), paragraph(1));
    let (server, texts) = (Server::start(&kindred), ["test", BEES, SOUP, BICYCLE, &long]);
    let alone: Vec<Vec<f64>> =
        kindred.lines(&["embed"], &texts).iter().map(|line| vector(&line["embedding"])).collect();
    let call = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..5 {
            let picks: Vec<usize> = (0..random.usize(1..4)).map(|_| random.usize(..texts.len())).collect();
            let answer =
                server.ask("/embedding", &json!({ "input": Vec::from_iter(picks.iter().map(|&at| texts[at])) }));
            assert_eq!(list(&answer).len(), picks.len());
            for (item, at) in list(&answer).iter().zip(picks) {
                assert_near(&item["embedding"][0], &alone[at], 0.999, texts[at]);
            }
        }
    };
    std::thread::scope(|scope| (0..12).for_each(|seed| drop(scope.spawn(move || call(seed)))));
}

#[test]
fn search_and_rerank_answer_as_the_command_line_does() {
    let kindred = Kindred::with_notes();
    kindred.install(CROSS_ENCODER);
    let server = Server::start(&kindred);
    let found = |request: Value| kindred.names(&server.ask("/v1/search", &request));
    assert_eq!(found(json!({ "query": ASKS_BICYCLE, "limit": 3 })), kindred.found(ASKS_BICYCLE, &["--limit", "3"]));
    assert_eq!(found(json!({ "query": "queen leeks", "mode": "words", "type": "md" })), ["soup.md"]);
    kindred.write("ferry.txt", "The ferry leaves at noon.");
    kindred.sync();
    assert_eq!(found(json!({ "query": "boat timetable", "mode": "meaning" }))[0], "ferry.txt");

    let request = json!({ "query": "how long do leeks simmer", "documents": [BEES, BICYCLE, SOUP], "top_n": 2 });
    let ranked = server.ask("/v1/rerank", &request);
    assert_eq!((list(&ranked["results"]).len(), &ranked["results"][0]["index"]), (2, &json!(2)));
    assert!(number(&ranked["results"][0]["relevance_score"]) > 0.5);
    for route in ["/v2/rerank", "/rerank"] {
        assert_eq!(server.ask(route, &request), ranked, "{route}");
    }
}

#[test]
fn only_a_program_on_this_computer_with_the_key_is_let_in() {
    let mut kindred = Kindred::with_tiny_model();
    kindred.set_env("KINDRED_API_KEY", "the-key");
    let server = Server::start(&kindred);
    let ([host, _], key) = (server.own_headers(), "Authorization: Bearer the-key");
    for (request, headers, status) in [
        ("GET /health", &[host.as_str()][..], 200),
        ("GET /v1/models", &[&host, key], 200),
        ("GET /v1/models", &[&host], 401),
        ("GET /v1/models", &[&host, "Authorization: Bearer the-ke"], 401),
        ("GET /v1/models", &[&host, "Authorization: Bearer "], 401),
        ("POST /v1/search", &[&host], 401),
        ("POST /api/embed", &[&host], 401),
        ("GET /v1/models", &["Host: site.example", key], 403),
        ("GET /v1/models", &["Host: 127.0.0.1.site.example", key], 403),
        ("GET /v1/models", &[&host, key, "Origin: https://site.example"], 403),
        ("GET /v1/models", &[&host, key, "Origin: null"], 403),
    ] {
        assert_eq!(server.status_of(request, headers), status, "{request} {headers:?}");
    }
    if cfg!(target_os = "linux") {
        let listening = format!("0100007F:{:04X} 00000000:0000 0A", server.port);
        assert_holds(&std::fs::read_to_string("/proc/net/tcp").unwrap(), &listening);
    }
    assert_holds(&kindred.fails(&["serve", "--port", &server.port.to_string()], "port-in-use"), "choose another");
}

#[test]
fn a_bad_request_gets_openais_error_and_the_server_goes_on() {
    let kindred = Kindred::with_tiny_model();
    let server = Server::start(&kindred);
    for (route, request, expected) in [
        ("/v1/embeddings", json!({}), 400),
        ("/v1/embeddings", json!({ "input": [] }), 400),
        ("/v1/embeddings", json!({ "input": ["a", 102] }), 400),
        ("/v1/embeddings", json!({ "input": "a", "input_type": "question" }), 400),
        ("/embeddings", json!({ "input": "a", "content": "b" }), 400),
        ("/api/embed", json!({ "prompt": "a" }), 400),
        ("/v1/embeddings", json!({ "input": "a", "dimensions": 65 }), 400),
        ("/v1/embeddings", json!({ "input": "a", "encoding_format": "morse" }), 400),
        ("/v1/embeddings", json!({ "input": vec!["a"; 5000] }), 413),
        ("/v1/search", json!({ "query": "a", "after": "yesterday" }), 400),
        ("/v1/search", json!(["a"]), 400),
        ("/v1/rerank", json!({ "query": "a", "documents": [1] }), 400),
        ("/v2/everything", json!({}), 404),
    ] {
        let (status, answer) = server.post(route, &request);
        assert_eq!((status, text(&answer["error"]["type"])), (expected, "invalid_request_error"), "{answer}");
        assert!(!text(&answer["error"]["message"]).is_empty());
    }
    let odd = server.ask("/v1/embeddings", &json!({ "input": ["", "\0", "a ".repeat(9000)] }));
    assert_eq!(list(&odd["data"]).iter().map(|item| &item["truncated"]).collect::<Vec<&Value>>(), [false, false, true]);
}

#[test]
fn too_much_is_refused_before_it_is_read() {
    let kindred = Kindred::with_tiny_model();
    let server = Server::start(&kindred);
    let [host, key] = server.own_headers();
    assert_eq!(server.status_of("POST /v1/embeddings", &[&host, &key, "Content-Length: 1000000000"]), 413);

    // Each caller that is let in is told to go on, and holds its place by sending nothing.
    let call = || server.send_head("POST /v1/embeddings", &[&host, &key, "Content-Length: 9", "Expect: 100-continue"]);
    let callers: Vec<TcpStream> = (0..200).map(|_| call()).take_while(|caller| next_status(caller) == 100).collect();
    assert!((1..200).contains(&callers.len()));
    assert_eq!(server.status_of("GET /v1/models", &[&host, &key]), 429);
    assert_eq!(server.status_of("GET /health", &[&host]), 200);
    drop(callers);
    until("room for a request", || server.status_of("GET /v1/models", &[&host, &key]) == 200);
}

#[test]
fn the_server_follows_a_switch_of_the_model() {
    let kindred = Kindred::with_tiny_model();
    kindred.install(MINILM);
    let server = Server::start(&kindred);
    let dimensions = || list(&server.ask("/embedding", &json!({ "input": "owl" }))[0]["embedding"][0]).len();
    assert_eq!(dimensions(), 64);
    kindred.run(&["model", "use", MINILM]);
    assert_eq!(dimensions(), 384);
}

#[test]
fn a_running_server_answers_as_a_fresh_search_does_while_files_change() {
    let (kindred, mut random) = (Kindred::with_tiny_model(), fastrand::Rng::with_seed(1));
    let words = ["heron", "herons", "stork", "ADR-7", "ADR 7", "marsh", "the"];
    let mut change = || {
        let (name, count) = (format!("{}.txt", random.u8(..8)), random.usize(..8));
        let text: Vec<&str> = (0..count).map(|_| random.choice(words).unwrap()).collect();
        kindred.write(name, text.join(" "));
    };
    change();
    kindred.add();
    let server = Server::start(&kindred);
    for _ in 0..12 {
        (0..2).for_each(|_| change());
        kindred.sync();
        for query in ["heron marsh", "ADR-7", "her*", "\"the stork\"", "stork -marsh"] {
            let running = server.ask("/v1/search", &json!({ "query": query, "mode": "words", "in": null }));
            assert_eq!(running, kindred.search(query, &["--mode", "words"]), "{query}");
        }
    }
    assert!(list(&server.ask("/v1/search", &json!({ "query": "heron", "types": ["pdf"] }))["results"]).is_empty());
}
