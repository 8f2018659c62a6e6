"""The pipeline: a request is matched, its claims are fused, and the answer is explained."""
