"""A span labeller's parts, from a pretrained encoder or from its own file."""

from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import safetensors.torch
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer

from lexgraph.errors import LexgraphError
from lexgraph.label.model_file import NETWORK, read_model, stored_senses, write_model
from lexgraph.label.spans.features import Featuriser, Inventory
from lexgraph.label.spans.network import Network, device

# Weights mean nothing in another network or under other features: raise this with any change to either.
FORMAT_VERSION = 1
_MOST_PIECES = 256  # in one run of the encoder
# PyTorch's fused attention is slower on texts so short. Naming one also rules out a downloaded one.
_ATTENTION = "eager"
_SETTINGS_THAT_NAME_CODE = (
    "auto_map",
    "attn_implementation",
    "experts_implementation",
    "quantization_config",
)


class Encoder(NamedTuple):
    module: Any
    tokenizer: Tokenizer
    specials: list[list[int]]
    most_pieces: int


def pretrained(name: str) -> Encoder:
    """From a folder, or from Hugging Face. Code that comes with it is never run."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    place = str(Path(name).expanduser()) if name.startswith("~") else name
    torch.manual_seed(0)  # any weights that the file lacks are drawn at random
    try:
        wrapper = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False)
        module = transformers.AutoModel.from_pretrained(
            place, trust_remote_code=False, attn_implementation=_ATTENTION, dtype=torch.float32
        )
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise LexgraphError(f"cannot load the encoder {name}: {cause}") from error
    is_text = module.main_input_name == "input_ids" and wrapper is not None and wrapper.is_fast
    if module.config.is_encoder_decoder or not is_text:
        raise LexgraphError(f"{name} is no encoder of text; give one like BERT, RoBERTa or MiniLM")
    tokenizer = wrapper.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    probe = tokenizer.encode("a")
    own = [at for at, is_special in enumerate(probe.special_tokens_mask) if not is_special] or [1]
    # RoBERTa keeps two of its positions for itself.
    most = min(_MOST_PIECES, getattr(module.config, "max_position_embeddings", _MOST_PIECES) - 2)
    return Encoder(module, tokenizer, [probe.ids[: own[0]], probe.ids[own[-1] + 1 :]], most)


def _plain_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Without the encoder's path on this machine, and without what could make a library fetch code."""
    return {
        name: _plain_settings(value) if isinstance(value, dict) else value
        for name, value in settings.items()
        if not str(name).startswith("_") and name not in _SETTINGS_THAT_NAME_CODE
    }


def save(network: Network, featuriser: Featuriser, file: BinaryIO) -> None:
    inventory = featuriser.inventory._asdict() | {"senses": list(featuriser.inventory.senses.values())}
    header = {"inventory": inventory, "encoder": _plain_settings(network.encoder.config.to_dict())}
    weights = {
        name: (values.half() if values.is_floating_point() else values.clone()).cpu().contiguous()
        for name, values in network.state_dict().items()
    }
    members = {
        "tokenizer.json": featuriser.tokenizer.to_str().encode(),
        NETWORK: safetensors.torch.save(weights),
    }
    write_model(file, FORMAT_VERSION, header, members)


def load(path: Path) -> tuple[Network, Featuriser]:
    with read_model(path, FORMAT_VERSION) as (header, archive):
        inventory = Inventory(
            **header["inventory"] | {"senses": stored_senses(header["inventory"]["senses"])}
        )
        config = transformers.AutoConfig.for_model(**_plain_settings(header["encoder"]))
        encoder = transformers.AutoModel.from_config(  # type: ignore[no-untyped-call]
            config, trust_remote_code=False, attn_implementation=_ATTENTION, dtype=torch.float32
        )
        network = Network(encoder, inventory.sizes)
        weights, text = archive.read(NETWORK), archive.read("tokenizer.json").decode()
        try:
            network.load_state_dict(safetensors.torch.load(weights))
            tokenizer = Tokenizer.from_str(text)
        except Exception as error:  # which is all that the tokenizer's library raises
            raise ValueError(path) from error
    return network.to(device()), Featuriser(inventory, tokenizer)
