"""Guards a chatbot's reply: `python examples/guard_reply.py HOST:PORT "REPLY"`."""

import sys

from kgfusion.client import Client
from kgfusion.v1.verification_pb2 import VERDICT_REFUTED, VERDICT_SUPPORTED

with Client(sys.argv[1]) as client:
    reply = sys.argv[2]
    checked = client.verify(reply, min_probability=0.7)
    if checked.verdict == VERDICT_REFUTED:
        reply = checked.corrected
        checked = client.verify(reply, min_probability=0.7)
    print(reply if checked.verdict == VERDICT_SUPPORTED else "I could not confirm an answer from my sources.")
