"""The values that a case is given when it runs: variables and secrets."""

import re

VARIABLE = re.compile(r"\$\{(\w+)\}")


def environment_name(kind: str, name: str) -> str:
    """Such as SECRET_PASSWORD: a name that every shell accepts."""
    plain = "".join(c if c.isascii() else f"_{ord(c):X}" for c in name)
    return f"{kind}_{re.sub(r'[^A-Z0-9]', '_', plain.upper())}"
