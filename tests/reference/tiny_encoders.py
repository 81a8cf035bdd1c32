#!/usr/bin/env python3
"""Write tiny RoBERTa and ModernBERT repositories with seeded weights, and what transformers computes with them.

They have the configurations and the kinds of tokenizer that the granite models have.

usage: tiny_encoders.py FOLDER
"""
import json
import sys
from pathlib import Path

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoModel, ModernBertConfig, PretrainedConfig, RobertaConfig

UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
LEAD, ENDING = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
O200K = "|".join([f"{LEAD}{UPPER}*{LOWER}+{ENDING}", f"{LEAD}{UPPER}+{LOWER}*{ENDING}", r"\p{N}{1,3}",
                  r" ?[^\s\p{L}\p{N}]+[\r\n/]*", r"\s*[\r\n]+", r"\s+(?!\S)", r"\s+"])
SHAPE = dict(vocab_size=560, hidden_size=64, num_attention_heads=2, intermediate_size=32, initializer_range=0.15)
IDS = dict(bos_token_id=0, pad_token_id=1, eos_token_id=2)

folder = Path(sys.argv[1])
listed = json.loads((folder / "texts.json").read_text())
texts = listed["english"] + listed["other"] + ["cafe\u0301   table    row 1234567 isn't camelCase"]


def tokenizer(words: pre_tokenizers.PreTokenizer, ignore_merges: bool = False, nfc: bool = False) -> Tokenizer:
    made = Tokenizer(models.BPE(ignore_merges=ignore_merges))
    made.pre_tokenizer = words
    made.train_from_iterator(texts, trainers.BpeTrainer(
        vocab_size=550, special_tokens=["<s>", "<pad>", "</s>"], initial_alphabet=pre_tokenizers.ByteLevel.alphabet()))
    made.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    if nfc:
        made.normalizer = normalizers.NFC()
        made.add_tokens(["    ", "   ", "  "])
    return made


def write(name: str, config: PretrainedConfig, words: Tokenizer) -> None:
    torch.manual_seed(1)
    model = AutoModel.from_config(config, attn_implementation="eager").eval()
    with torch.no_grad():
        for weights in model.parameters():
            weights.add_(torch.randn_like(weights) * 0.1 if weights.ndim == 1 else 0)
        model.bfloat16().save_pretrained(folder / name)
        words.save(str(folder / name / "tokenizer.json"), pretty=False)
        model = AutoModel.from_pretrained(folder / name, dtype=torch.float32, attn_implementation="eager")
        with open(folder / f"{name}.jsonl", "w") as rows:
            for text in texts:
                ids = words.encode(text).ids
                first = model(torch.tensor([ids])).last_hidden_state[0, 0]
                row = {"text": text, "tokens": len(ids), "embedding": [round(x, 3) for x in first.tolist()]}
                print(json.dumps(row, ensure_ascii=False), file=rows)


def modern(activation: str, **more: object) -> ModernBertConfig:
    return ModernBertConfig(num_hidden_layers=3, global_attn_every_n_layers=2, local_attention=16, cls_token_id=0,
                            sep_token_id=2, hidden_activation=activation, **SHAPE, **IDS, **more)


gpt2 = pre_tokenizers.ByteLevel(add_prefix_space=False)
o200k = pre_tokenizers.Sequence([pre_tokenizers.Split(Regex(O200K), "isolated"),
                                 pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)])
write("tiny-roberta", RobertaConfig(num_hidden_layers=2, max_position_embeddings=258, **SHAPE, **IDS), tokenizer(gpt2))
write("tiny-modernbert", modern("gelu"), tokenizer(gpt2, nfc=True))
write("tiny-modernbert-o200k", modern("silu", global_rope_theta=500.0, local_rope_theta=50.0), tokenizer(o200k, True))
