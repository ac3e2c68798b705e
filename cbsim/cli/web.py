"""`cbsim web`: start the page's server, and say where to find it."""

import io
import threading
import webbrowser

import click

from cbsim.advice.warmup.helpers import compiling_ahead
from cbsim.cli import shared
from cbsim.cli.usual import load_config, settings_sentence
from cbsim.games.registry import load_game
from cbsim.rules.numbers import read_count, read_threads

USUAL_PORT = 7052


@click.command("web")
@click.option(
    "--port", default=str(USUAL_PORT), metavar="N", help=f"Default: {USUAL_PORT}. With 0, any that is free."
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Default: this machine only. With 0.0.0.0, a phone on the same network can scan a QR code to join.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(port: str, host: str, no_browser: bool) -> None:
    """Open a page to analyse, play, review and practise on.

    \b
    Examples:
      cbsim web
      cbsim web --host 0.0.0.0
    """
    from cbsim.web.page_server import serve  # here, so that `cbsim --help` does not wait for it

    config = load_config()

    def ready(here: str, elsewhere: list[str]) -> None:
        if elsewhere:
            _show_qr_code(elsewhere[0])
            click.echo(f"On a phone on this network, scan that or open {' or '.join(elsewhere)}")
            click.echo("Anyone who has the token can use the page. It changes each time.")
        click.echo(f"The page is at {here}")
        click.echo("Ctrl-C stops it.", err=True)
        if any(config):
            shared.say(settings_sentence(config), dim=True)
        if not no_browser:  # on a thread, since some browsers keep their caller waiting
            threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()

    number, usual = read_count(port, "the port", 0, 65535), config.usual
    with compiling_ahead(
        load_game(usual.game, usual.rules_for(usual.game)), read_threads(None), every_game=True
    ):
        serve(host, number, ready, config)


def _show_qr_code(address: str) -> None:
    import segno

    drawing = io.StringIO()
    segno.make_qr(address).terminal(drawing, border=2, compact=True)
    for line in drawing.getvalue().splitlines():
        click.secho(line, fg="bright_white", bg="black")  # whatever the terminal's own colours
