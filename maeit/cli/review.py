"""`maeit review`."""

from pathlib import Path

import click

from maeit.cli.terminal import say


@click.command()
@click.argument("case_or_folder", type=Path)
@click.option("--video", type=Path, metavar="FILE_OR_FOLDER", help="The recording, or the folder that a batch read.")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="On 127.0.0.1.  [default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def review(case_or_folder: Path, video: Path | None, port: int, no_browser: bool) -> None:
    """Check and correct a case, or a batch's cases, in the browser."""
    import threading
    import webbrowser

    from maeit.review import Library, ReviewServer

    library = Library(case_or_folder, video)
    with ReviewServer(library, port) as server:
        if not library.is_folder and (reason := library.editor(0).no_video):
            say(f"{reason} The page opens without the video.", err=True)
        say(server.url)
        say("Press Ctrl-C to stop.", err=True)
        if not no_browser:  # on its own thread, since starting some browsers returns only when they close
            threading.Thread(target=webbrowser.open, args=(server.one_time_url(),), daemon=True).start()
        warned: list[str] = []
        while True:
            try:
                server.serve_forever()
            except KeyboardInterrupt:
                if library.unsaved in ([], warned):
                    return
                warned = library.unsaved
                say(f"Not saved: {', '.join(warned)}. Save in the page, or press Ctrl-C again to lose that.", err=True)
