"""Just enough of Discord, on loopback, for the real program to log in and be asked things."""

import asyncio
import json
import os
import sys
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from itertools import count

from aiohttp import WSMsgType, web

from gearwright.hosting.discord_setup import TOKEN

GOOD_TOKEN = "made-up.for.the-mock"
APPLICATION, GUILD, CHANNEL = "11", "22", "33"
# discord.py would call Discord's own hosts unless both of these are set.
PROGRAM = """
import sys, discord, yarl
port = int(sys.argv.pop(1))
discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
from gearwright.__main__ import main
sys.exit(main())
"""


def user(number):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None}


def answer(body, status=200):
    # discord.py reads JSON only under exactly this content type.
    headers = {"Content-Type": "application/json"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class MockDiscord:
    def __init__(self):
        self.commands, self.registrations, self.posts = [], 0, []
        self.identified, self.socket, self.closed_with = asyncio.Queue(), None, None
        self.deferred, self.answers = {}, defaultdict(asyncio.Future)
        self._ids = count(1000)

    def message(self, content=""):
        return {
            "id": str(next(self._ids)), "channel_id": CHANNEL, "author": user(APPLICATION),
            "content": content, "timestamp": "2026-01-01T00:00:00+00:00", "type": 0,
            "edited_timestamp": None, "tts": False, "mention_everyone": False, "pinned": False,
            "mentions": [], "mention_roles": [], "attachments": [], "embeds": [],
        }  # fmt: skip

    async def api(self, request):
        kind, *path = request.match_info["path"].split("/")
        if request.content_type.startswith("multipart"):
            body = json.loads((await request.post())["payload_json"])
        else:
            body = await request.json() if request.can_read_body else {}
        if kind == "interactions":
            self.deferred[path[0]] = time.perf_counter()
            return answer({"interaction": {"id": path[0], "type": 2}})
        if kind == "webhooks":
            with suppress(asyncio.InvalidStateError):
                self.answers[path[1]].set_result(body.get("content", ""))
            return answer(self.message())
        if request.headers.get("Authorization") != f"Bot {GOOD_TOKEN}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        if kind == "channels":
            self.posts.append(body)
            return answer(self.message(body["content"]))
        if kind == "applications":
            if request.method == "PUT":
                self.commands, self.registrations = body, self.registrations + 1
            return answer(self.commands)
        application = {"name": "Gearwright", "description": "", "icon": None, "verify_key": ""}
        application |= {"bot_public": False, "bot_require_code_grant": False, "owner": user(1)}
        return answer(user(APPLICATION) | (application if kind == "oauth2" else {}))

    async def gateway(self, request):
        socket = self.socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for received in socket:
            sent = received.json() if received.type is WSMsgType.TEXT else {}
            if sent.get("op") == 1:
                await socket.send_json({"op": 11})
            elif sent.get("op") == 2:
                ready = {"user": user(APPLICATION), "guilds": [], "session_id": "1"}
                ready["resume_gateway_url"] = f"ws://127.0.0.1:{self.port}/gateway"
                await self.dispatch("READY", ready)
                self.identified.put_nowait(sent["d"])
        self.closed_with = socket.close_code
        return socket

    async def dispatch(self, event, data):
        await self.socket.send_json({"op": 0, "t": event, "s": next(self._ids), "d": data})

    async def slash(self, member, command, /, **options):
        """Gives the private answer, which is empty if the channel's message says it all."""
        number, (name, *inner) = str(next(self._ids)), command.split()
        given = [{"name": option, "type": 3, "value": value} for option, value in options.items()]
        given = [{"name": inner[0], "type": 1, "options": given}] if inner else given
        interaction = {
            "id": number, "token": number, "type": 2, "version": 1, "application_id": APPLICATION,
            "guild_id": GUILD, "attachment_size_limit": 2**20,
            "channel": {"id": CHANNEL, "type": 0, "name": "workshop", "position": 0},
            "member": {"user": user(member), "roles": [], "flags": 0, "joined_at": None},
            "data": {"id": "1", "name": name, "type": 1, "options": given},
        }  # fmt: skip
        await self.dispatch("INTERACTION_CREATE", interaction)
        return await asyncio.wait_for(self.answers[number], 120)

    @asynccontextmanager
    async def program(self, *arguments, token=GOOD_TOKEN):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", PROGRAM, str(self.port), *map(str, arguments)),
            env=os.environ | {TOKEN: token},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()


async def printed_until(process, words):
    lines = []
    while not lines or words not in lines[-1]:
        lines.append((await asyncio.wait_for(process.stdout.readline(), 120)).decode())
        assert lines[-1], "".join(lines)
    return "".join(lines)


@asynccontextmanager
async def mock_discord():
    mock, app = MockDiscord(), web.Application()
    app.add_routes([web.get("/gateway", mock.gateway), web.get("/gateway/", mock.gateway)])
    app.router.add_route("*", "/api/{path:.*}", mock.api)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    mock.port = runner.addresses[0][1]
    try:
        yield mock
    finally:
        await runner.cleanup()
