"""Android's keyboard, as `adb shell input` knows it. Exported scripts carry a copy."""

import re

ANDROID_KEYS = {"back": 4, "home": 3, "recents": 187, "enter": 66}
"""The codes of the system keys."""
_TYPED_KEYS = {"\n": 66, "\t": 61}
_RUNS = re.compile(r"(?P<text>[ -$&-~]{1,200}%?|%)|(?P<keyevent>[\n\t])|(?P<other>[^ -~\n\t]+)")


def input_runs(text: str) -> list[tuple[str, str]]:
    """The text as arguments for `input text` and `input keyevent`, and the `other` runs, which `input` cannot type.

    `input text` takes printable ASCII and reads %s as a space, so a run ends after each % of the text's own.
    """
    return [
        (str(run.lastgroup), str(_TYPED_KEYS.get(run[0], run[0].replace(" ", "%s"))))
        for run in _RUNS.finditer(text.replace("\r\n", "\n"))
    ]
