"""Download a SmolLM2 model and convert it for llama.cpp, with no torch: `make_gguf.py OUTPUT.gguf [MODEL [Q4_0]]`."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
TYPES = gguf.GGMLQuantizationType


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """NumPy has no bfloat16, but one is just the upper half of a float32."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.memmap(path, mode="r", offset=file.tell())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, and this script reads only BF16")
        start, end = entry["data_offsets"]
        yield name, (data[start:end].view("<u2").astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleave(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates each head's two halves against each other, and llama.cpp its adjacent rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = read_json(source / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def add_weights(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any], weight_type: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in read_tensors(source / "model.safetensors"):
        if heads := rotated.get(name.split(".")[-2]):
            weights = interleave(weights, heads)
        # The embeddings are also the output layer, which suffers most from rounding.
        kind = TYPES.F32 if weights.ndim == 1 else TYPES.Q8_0 if "embed_tokens" in name else TYPES[weight_type]
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)


def main(output: Path, repository: str = REPOSITORY, weight_type: str = "Q8_0") -> None:
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        source = Path(snapshot_download(repository, allow_patterns=FILES, local_dir=scratch))
        config = read_json(source / "config.json")
        writer = gguf.GGUFWriter(source / output.name, "llama")
        add_shape(writer, config)
        add_tokenizer(writer, source)
        add_weights(writer, source, config, weight_type)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        (source / output.name).replace(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
