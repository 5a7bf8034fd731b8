"""The UI kits: where they come from, and the markup of their controls."""

import base64
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from maeit.errors import InputError

PACKAGES = {"framework7": "7.1.5", "bootstrap": "5.3.3", "@materializecss/materialize": "1.2.2", "@mdi/font": "7.4.47"}
_ICON_SHEET = "@mdi/font/css/materialdesignicons.min.css"


@dataclass(frozen=True)
class Kit:
    """A style sheet and one format string per control."""

    sheet: str
    button: str
    field: str
    toggle: str
    check: str
    rows: str
    row: str
    card: str


FRAMEWORK7 = Kit(
    sheet="framework7/framework7-bundle.min.css",
    button='<a data-kind="button" class="button button-large button-fill {shape}">{text}</a>',
    field='<div class="list no-hairlines-md" style="margin:0"><ul><li class="item-content item-input">'
    '<div class="item-inner"><div class="item-input-wrap"><input data-kind="input" type="text" placeholder="{text}">'
    "</div></div></li></ul></div>",
    toggle='<label data-kind="toggle" class="toggle"><input type="checkbox" {on}><i class="toggle-icon"></i></label>',
    check='<label data-kind="toggle" class="checkbox"><input type="checkbox" {on}>'
    '<i class="icon-checkbox"></i></label>',
    rows='<div class="list {shape}" style="margin-top:0;margin-bottom:18px;font-size:1.05em"><ul>{rows}</ul></div>',
    row='<li data-kind="row" class="item-content">{lead}<div class="item-inner"><div class="item-title">{text}</div>'
    '<div class="item-after">{trail}</div></div></li>',
    card='<div data-kind="row" class="card" style="margin:0;overflow:hidden">{picture}'
    '<div class="card-content-padding">{text}</div></div>',
)
BOOTSTRAP = Kit(
    sheet="bootstrap/dist/css/bootstrap.min.css",
    button='<a data-kind="button" class="btn btn-primary d-block py-2 {shape}">{text}</a>',
    field='<input data-kind="input" class="form-control py-2" placeholder="{text}">',
    toggle='<div class="form-switch fs-4"><input data-kind="toggle" class="form-check-input" type="checkbox" {on}>'
    "</div>",
    check='<input data-kind="toggle" class="form-check-input fs-5" type="checkbox" {on}>',
    rows='<div class="list-group list-group-flush mb-3 {shape}">{rows}</div>',
    row='<div data-kind="row" class="list-group-item line py-3">{lead}<div class="grow">{text}</div>{trail}</div>',
    card='<div data-kind="row" class="card overflow-hidden">{picture}<div class="card-body">{text}</div></div>',
)
MATERIALIZE = Kit(
    sheet="@materializecss/materialize/dist/css/materialize.min.css",
    button='<a data-kind="button" class="btn {shape}" style="display:block;background:var(--accent)">{text}</a>',
    field='<input data-kind="input" type="text" style="color:inherit" placeholder="{text}">',
    toggle='<div data-kind="toggle" class="switch"><label><input type="checkbox" {on}><span class="lever"></span>'
    "</label></div>",
    check='<label data-kind="toggle"><input type="checkbox" class="filled-in" {on}><span></span></label>',
    rows='<div class="collection" style="border:0;margin:0 0 10px">{rows}</div>',
    row='<div data-kind="row" class="collection-item line" style="background:var(--card);border-color:#8883;'
    'padding:14px 16px">{lead}<div class="grow">{text}</div>{trail}</div>',
    card='<div data-kind="row" class="card" style="margin:0;background:var(--card)">{picture}'
    '<div class="card-content" style="padding:14px">{text}</div></div>',
)


def install(folder: Path) -> None:
    """Fetch the pinned packages into `folder`, unless an earlier run has."""
    wanted = [f"{name}@{version}" for name, version in PACKAGES.items()]
    receipt = folder / "installed.txt"
    if receipt.is_file() and receipt.read_text().split() == wanted:
        return
    npm = shutil.which("npm")
    if npm is None:
        raise InputError("npm is not on PATH; it fetches the UI kits that screens are built from")
    folder.mkdir(parents=True, exist_ok=True)
    command = [npm, "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund", *wanted]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(f"npm could not install the UI kits into {folder}: {done.stderr.strip()[-400:]}")
    receipt.write_text("\n".join(wanted))


def icon_names(folder: Path) -> list[str]:
    return re.findall(r"\.mdi-([a-z0-9-]+)::before", (folder / "node_modules" / _ICON_SHEET).read_text("utf-8"))


def style_sheet(folder: Path, kit: Kit) -> str:
    """The kit, the icon font and our own rules as one sheet that refers to no file."""
    modules = folder / "node_modules"
    font = base64.b64encode((modules / "@mdi/font/fonts/materialdesignicons-webfont.woff2").read_bytes()).decode()
    icons = (modules / _ICON_SHEET).read_text("utf-8")
    return "\n".join(
        [
            (modules / kit.sheet).read_text("utf-8"),
            f'@font-face{{font-family:"Material Design Icons";src:url(data:font/woff2;base64,{font})}}',
            re.sub(r"@font-face\{.*?\}", "", icons.lstrip("\ufeff")),
            Path(__file__).with_name("base.css").read_text("utf-8"),
        ]
    )
