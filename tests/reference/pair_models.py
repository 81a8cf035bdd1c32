#!/usr/bin/env python3
"""Write what transformers computes (float32) with the models that read a query together with a text.

They are the answer model, the multilingual reranker, and three tiny ones with seeded weights: a BERT for answers, and
tiny-modernbert with each kind of scoring head. Run tiny_encoders.py first.

usage: pair_models.py FOLDER
"""
import json
import sys
from pathlib import Path

import torch
from sentence_transformers.models import Dense, LayerNorm, Pooling
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import (AutoModel, AutoModelForQuestionAnswering, AutoModelForSequenceClassification, AutoTokenizer,
                          BertConfig, PreTrainedModel)

QUESTIONS = [
    ("Which law governs it?", "This Agreement is governed by the laws of England and Wales, and its courts decide."),
    ("How long does it last?", "The duties of the Recipient end three (3) years after the Effective Date."),
    ("What does dessert cost?", "Hokkaidō’s café serves crème brûlée — €4.50! The 東京 office moved 🐘 last spring."),
    ("Who signed the lease?", "Bake the bread for forty minutes."),
]

folder = Path(sys.argv[1])
listed = json.loads((folder / "texts.json").read_text())
torch.manual_seed(1)
torch.set_grad_enabled(False)


def write(name: str, rows: list[dict]) -> None:
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 2) for value in values.tolist()]


def stir(model: torch.nn.Module) -> None:
    """Norms and biases start as ones and zeros, which would hide a mistake with them."""
    for weights in model.parameters():
        weights.add_(torch.randn_like(weights) * 0.1 if weights.ndim == 1 else 0)


def write_answers(name: str, model: PreTrainedModel, words: Tokenizer) -> None:
    rows = []
    for question, text in QUESTIONS:
        pair = words.encode(question, text)
        types = torch.tensor([pair.type_ids]) * (model.config.type_vocab_size > 1)
        output = model(torch.tensor([pair.ids]), token_type_ids=types)
        start, end = output.start_logits[0], output.end_logits[0]
        in_text = torch.tensor([sequence == 1 for sequence in pair.sequence_ids])
        rows.append({"question": question, "text": text, "no_answer": round(float(start[0] + end[0]), 2),
                     "start": rounded(start[in_text]), "end": rounded(end[in_text])})
    write(name, rows)


def write_scores(name: str, query: str, logits: list[torch.Tensor]) -> None:
    write(name, [{"query": query, "document": document, "score": round(float(logit.sigmoid()), 4)}
                 for document, logit in zip(listed["documents"], logits)])


def real_models() -> None:
    name = "deepset/tinyroberta-squad2"
    words = AutoTokenizer.from_pretrained(name).backend_tokenizer
    write_answers(name.split("/")[1], AutoModelForQuestionAnswering.from_pretrained(name), words)

    name = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    model, tokenizer = AutoModelForSequenceClassification.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    query = listed["other"][0]
    logits = [model(**tokenizer(query, text, return_tensors="pt")).logits for text in listed["documents"]]
    write_scores(name.split("/")[1], query, logits)


def tiny_answer_model() -> None:
    name = "tiny-bert-answers"
    words = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    words.normalizer = normalizers.BertNormalizer()
    words.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(vocab_size=160, special_tokens=["[PAD]", "[UNK]", "[CLS]", "[SEP]"])
    words.train_from_iterator([" ".join(pair) for pair in QUESTIONS], trainer)
    words.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    model = AutoModelForQuestionAnswering.from_config(BertConfig(
        vocab_size=160, hidden_size=64, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32,
        max_position_embeddings=96, initializer_range=0.15))
    stir(model)
    model.bfloat16().save_pretrained(folder / name)
    words.save(str(folder / name / "tokenizer.json"), pretty=False)
    write_answers(name, model.float().eval(), words)


def tiny_rerankers() -> None:
    """Their folders hold only the files that differ from tiny-modernbert's."""
    encoder = folder / "tiny-modernbert"
    words = Tokenizer.from_file(str(encoder / "tokenizer.json"))
    query = words.encode(listed["query"]).ids
    pairs = [torch.tensor([query + words.encode(text).ids[1:]]) for text in listed["documents"]]

    name = "tiny-modernbert-modules"
    model = AutoModel.from_pretrained(encoder, dtype=torch.float32, attn_implementation="eager")
    head = torch.nn.Sequential(Pooling(64, "cls"), Dense(64, 64, bias=False, activation_function=torch.nn.GELU()),
                               LayerNorm(64), Dense(64, 1, activation_function=torch.nn.Identity()))
    stir(head)
    head[3].linear.weight.mul_(3)
    modules = [{"path": "", "type": "sentence_transformers.models.Transformer"}]
    for number, module in enumerate(head, start=1):
        path = f"{number}_{type(module).__name__}"
        (folder / name / path).mkdir(parents=True, exist_ok=True)
        module.save(str(folder / name / path))
        modules.append({"path": path, "type": f"sentence_transformers.models.{type(module).__name__}"})
    (folder / name / "modules.json").write_text(json.dumps(modules) + "\n")
    features = [{"token_embeddings": model(ids).last_hidden_state, "attention_mask": torch.ones_like(ids)} for ids in pairs]
    write_scores(name, listed["query"], [head(each)["sentence_embedding"] for each in features])

    name = "tiny-modernbert-classifier"
    model = AutoModelForSequenceClassification.from_pretrained(
        encoder, num_labels=1, classifier_pooling="mean", dtype=torch.float32, attn_implementation="eager")
    stir(model.head)
    stir(model.classifier)
    model.bfloat16().save_pretrained(folder / name)
    model = AutoModelForSequenceClassification.from_pretrained(folder / name, dtype=torch.float32, attn_implementation="eager")
    write_scores(name, listed["query"], [model(ids).logits for ids in pairs])


tiny_answer_model()
tiny_rerankers()
real_models()
