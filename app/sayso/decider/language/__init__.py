"""The embedded language models, each of which runs in a child process.

Importing this package loads only the standard library. The modules that need numpy,
onnxruntime, tokenizers or huggingface_hub are imported by the child processes alone.
"""

from sayso.decider.language.errors import ModelError, Reason
from sayso.decider.language.files import ENCODER, RERANKER, Source
from sayso.decider.language.model import LanguageModel

__all__ = ["ENCODER", "RERANKER", "LanguageModel", "ModelError", "Reason", "Source"]
