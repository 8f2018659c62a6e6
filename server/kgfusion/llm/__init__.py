"""The optional LLM, behind any OpenAI-compatible endpoint. It is off unless the server is given one."""
