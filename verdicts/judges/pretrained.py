"""What the judges that run a Hugging Face model in this process share."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers.utils import logging

from aggregation.text import shorten
from verdicts.judges.base import JudgeError, public_name


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


@contextmanager
def loading(model: str) -> Iterator[None]:
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        cause = shorten(" ".join(str(error).replace(model, public_name(model)).split()), 300)
        raise JudgeError(f"The model '{public_name(model)}' could not be loaded: {cause}") from None
