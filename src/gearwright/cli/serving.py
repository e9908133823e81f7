"""Commands that open the workshop in a browser."""

import io
import sys
import tempfile
import threading
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli import options
from gearwright.cli.discord_bot import started
from gearwright.cli.long_running import shorten_pauses, until_interrupted
from gearwright.cli.options import Option, command
from gearwright.cli.workshop_folder import folder_option, places
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.wording import plain

if TYPE_CHECKING:
    from gearwright.web.site import Site


def _server_options() -> list[Option]:
    port = "The port to listen on, if not 8347 or the next free one. 0 takes any."
    return [
        Option(["--lan"], is_flag=True, help="Let phones on your network join, by a QR code."),
        Option(["--port"], type=click.IntRange(0, 65535), metavar="N", help=port),
        Option(["--no-browser"], is_flag=True, help="Only print the links."),
    ]


@command(
    "serve",
    folder_option(),
    options.campaign_option(),
    Option(
        ["--public-url"],
        metavar="URL",
        help="The https:// address of a proxy or a tunnel on this machine, for players elsewhere.",
    ),
    Option(["--discord"], is_flag=True, help="Run the Discord bot too."),
    *_server_options(),
    examples=[
        "serve",
        "serve --lan --campaign steam.gearwright",
        "serve --folder games",
        "serve --public-url https://table.example.org",
    ],
)
def serve_command(folder: Path | None, campaign: str | None, discord: bool, **given: Any) -> None:
    """Open the workshop in a browser.

    It serves the campaigns in your data folder, and the one that --campaign names. It prints the
    game master's link, which is for you alone, and then the players' link.
    """
    folder, named = places(folder, campaign)
    with started(folder, named) if discord else nullcontext():
        _serve(folder, named, **given)


@command("demo", *_server_options(), examples=["demo", "demo --lan"])
def demo_command(**given: Any) -> None:
    """Try the workshop in a browser, on six example campaigns.

    They are made afresh each time, and thrown away when you stop.
    """
    from gearwright.commands.campaign import Campaign
    from gearwright.systems import SYSTEMS

    with tempfile.TemporaryDirectory(prefix="gearwright-demo-") as folder:
        for system in (*SYSTEMS, "forge"):
            Campaign.example(Path(folder, f"{system}.gearwright"), system=system).close()
        _serve(Path(folder), None, **given)


def _serve(
    folder: Path,
    named: Path | None,
    lan: bool,
    port: int | None,
    no_browser: bool,
    public_url: str | None = None,
) -> None:
    import webbrowser

    from gearwright.web import project_forecasts, server
    from gearwright.web.public_url import PublicUrl
    from gearwright.web.site import LOOPBACK, Site

    public = None if public_url is None else PublicUrl.typed(public_url)
    if public and lan:
        raise BadInput("Leave out --lan: phones on your network can use the public address too.")
    if public and port is None:
        # The next free port would leave the proxy pointing at some other program.
        port = server.USUAL_PORT
    addresses = server.lan_addresses() if lan else []
    if lan and not addresses:
        raise BadInput("This machine is on no local network. Join one, or leave out --lan.")
    with server.listening("0.0.0.0" if lan else LOOPBACK[0], port) as listener:
        site = Site(folder, named=named, lan=addresses, public=public)
        port = listener.getsockname()[1]
        ready = server.server_for(site)
        own = site.address(site.links.game_master, port, shared=False)
        click.echo(f"Game master: {own}")
        _print_players_links(site, port)
        if public:
            click.echo(f"Point your proxy or tunnel at http://{LOOPBACK[0]}:{port}.")
        elif not lan:
            click.echo("To let phones on your network in, start it with --lan.")
            click.echo("For players elsewhere, see --public-url, or 'gearwright discord'.")
        click.echo(f"Campaigns are kept in {plain(str(site.campaigns.folder))}. Ctrl+C stops.")
        if not no_browser:
            project_forecasts.warm_up()
            threading.Thread(target=webbrowser.open, args=(own,), daemon=True).start()
        shorten_pauses()
        # Uvicorn stops tidily and then raises the signal again, which must unwind, not kill.
        with until_interrupted():
            ready.run([listener])


def _print_players_links(site: "Site", port: int | None) -> None:
    import segno

    from gearwright.commands.campaign import Campaign

    links = []
    for file in [site.campaigns.named] if site.campaigns.named else site.campaigns.files().values():
        # The home page says what is wrong with a file that cannot be opened.
        with suppress(CampaignError), Campaign.open(file) as campaign:
            link = site.address(site.links.for_players(campaign).token, port)
            links.append((campaign.name, link, file.name))
    names = Counter(name for name, *_ in links)
    for name, link, filename in links:
        # An imported campaign has its original's name.
        which = f"{name} ({filename})" if names[name] > 1 else name
        click.echo(f"Players of {plain(which)}: {link}")
    for file in site.campaigns.conflicts():
        click.echo(
            f"A sync program made {plain(file.name)}, which may hold play that the campaign lacks. "
            "Open it with --campaign to see."
        )
    if not links:
        click.echo("Players: no campaign yet. Each gets a link, under More, then Players' links.")
    elif site.is_shared:
        code = io.StringIO()
        segno.make(links[0][1], micro=False).terminal(code, compact=True, border=2)
        click.echo(f"\nFor the players of {plain(links[0][0])} to scan:\n{code.getvalue()}")
    sys.stdout.flush()
