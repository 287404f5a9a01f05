"""The `llm` agent: a language model behind an OpenAI-compatible endpoint."""

from pastryzoo.agents.llm.agent import LlmAgent

# Pickles of release 0.1.0 look for it here.
__all__ = ["LlmAgent"]
