"""Runs CliffCompaction's engine over a conversation in ctxengine's shape, as Anthropic's messages.

Reads {"messages", "threshold", "fixedTokens"}. Writes, for each cut, the place of the reply that it came before,
the number of opening messages kept, the summary, and the place where the kept tail starts.
"""

import json
import sys

from cliffcompaction.config import Config
from cliffcompaction.dialects.anthropic import DIALECT
from cliffcompaction.engine import Engine, billable_chars


def block_of(block):
    kind = block["type"]
    if kind == "toolCall":
        return {"type": "tool_use", "id": block["id"], "name": block["name"], "input": block["arguments"]}
    if kind == "thinking":
        return {"type": kind, "thinking": block["thinking"], "signature": block.get("thinkingSignature", "")}
    if kind == "image":
        return {"type": kind, "source": {"type": "base64", "media_type": block["mimeType"], "data": block["data"]}}
    return {"type": "text", "text": block.get("text", "")}


def message_of(message):
    content = message.get("content", message.get("summary", ""))
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else [block_of(b) for b in content]
    if message["role"] == "toolResult":
        blocks = [{"type": "tool_result", "tool_use_id": message["toolCallId"], "content": blocks}]
    return {"role": "assistant" if message["role"] == "assistant" else "user", "content": blocks}


job = json.load(sys.stdin)
engine = Engine(Config(threshold_tokens=job["threshold"]))
system = "x" * (4 * job["fixedTokens"])
history, cuts, chars = [], [], len(system)
for place, message in enumerate(map(message_of, job["messages"])):
    # Under the threshold it changes nothing, and asking takes time in proportion to the history.
    if message["role"] == "assistant" and chars > 3.9 * job["threshold"]:
        request = engine.prepare({"system": system, "messages": history[:]}, DIALECT)
        chars = 4 * request.est_tokens_out
        if request.compacted:
            content = request.substituted[request.base_head]["content"]
            summary = content if isinstance(content, str) else content[0]["text"]
            cuts.append({"place": place, "head": request.base_head, "summary": summary, "tail": request.base_cut})
    history.append(message)
    chars += billable_chars(message) + 2
json.dump(cuts, sys.stdout)
