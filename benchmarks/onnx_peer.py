"""Embeds the JSON strings on standard input with all-MiniLM-L6-v2 in int8 on ONNX Runtime, for embedding.py."""

import json
import os
import sys
import time

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The faster of these counts.
BATCH_TOKENS = (256, 1024)

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = len(os.sched_getaffinity(0))
model = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx"), options)
tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
tokenizer.no_padding()
tokenizer.enable_truncation(256)
texts: list[str] = [json.loads(line) for line in sys.stdin]


def embed(batch_tokens: int) -> dict:
    started = time.perf_counter()
    sequences = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    # Texts of like length share a batch, so that little of it is padding.
    waiting = sorted(range(len(texts)), key=lambda index: -len(sequences[index]))
    vectors: dict[int, list[float]] = {}
    while waiting:
        width = len(sequences[waiting[0]])
        batch, waiting = waiting[: batch_tokens // width], waiting[batch_tokens // width :]
        ids = numpy.array([sequences[index] + [0] * (width - len(sequences[index])) for index in batch])
        mask = (ids != 0).astype(numpy.int64)
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)})[0]
        vectors.update(zip(batch, (states * mask[..., None].astype(numpy.float32)).sum(1).tolist()))
    return {"seconds": time.perf_counter() - started, "vectors": [vectors[index] for index in range(len(texts))]}


print(json.dumps(min(map(embed, BATCH_TOKENS), key=lambda run: run["seconds"])))
