"""Plays a game with the official Python client, and prints what it saw as JSON.

Usage: play.py URL, or play.py COMMAND ARGUMENT...
"""

import json
import sys

import anyio
from mcp import Client, StdioServerParameters


async def first_progress(client: Client) -> str | None:
    """Waits on an idle game, and cancels at the first progress notification."""
    messages: list[str | None] = []
    with anyio.CancelScope() as waiting:

        async def hear(
            _progress: float, _total: float | None, message: str | None
        ) -> None:
            messages.append(message)
            waiting.cancel()

        await client.call_tool("wait_for", {}, progress_callback=hear)
    return messages[0]


async def play(target: str, *arguments: str) -> dict[str, object]:
    server = (
        StdioServerParameters(command=target, args=list(arguments))
        if arguments
        else target
    )
    async with Client(server) as client:
        await client.list_tools()
        await client.call_tool("start_game", {"seed": 7})
        await client.call_tool("move_step", {"direction": "down"})
        refused = await client.call_tool("move_step", {"direction": "up"})
        progress = await first_progress(client)
        async with client.listen(
            resource_subscriptions=["snake://rooms/main"]
        ) as updates:
            await client.call_tool(
                "auto_path_find", {"stop_at_score": 100, "tick_ms": 0}
            )
            update = await anext(aiter(updates))
        end = (await client.call_tool("wait_for")).structured_content
        return {
            "revision": client.protocol_version,
            "refusal": refused.structured_content["error"]["code"],
            "progress": progress,
            "updated": update.uri,
            "ending": [end["score"], end["end_reason"]],
        }


if __name__ == "__main__":
    print(json.dumps(anyio.run(play, *sys.argv[1:])))
