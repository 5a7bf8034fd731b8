"""Checks rendered displays against a value that is one character off. None may pass.

    python scripts/false_passes.py [--count 500] [--seed 0] [--keep FOLDER]

Each display is also checked against its true value, because a reader that fails everything would pass the first test.
The fonts are the system's, found with fontconfig.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from maeit.arrays import Image
from maeit.geometry import homography, rectangle, size_of, warp
from maeit.text.checking import as_checks, check_lines, read_for

SIZE = (288, 128)
FAMILIES = re.compile("DejaVuS|Liberation|Roboto|OpenSans|Lato|Inter|Nimbus|Quicksand|Arial|Helvetica|Verdana")
LABELS = ("Driver", "Range", "Status", "Next stop", "Cabin", "Programme")
WORDS = ("On", "Off", "Locked", "Connected", "Ready", "Open", "Closed", "Charging", "Auto", "Heating", "Error")
DAMAGE = ("none", "slanted", "blurred", "shaken", "faint", "turned")


def fonts() -> list[str]:
    paths = subprocess.run(["fc-list", "-f", "%{file}\n", ":lang=en"], capture_output=True, text=True, check=True)
    return sorted(path for path in paths.stdout.splitlines() if FAMILIES.search(path) and "Hair" not in path)


def values(dice: random.Random) -> tuple[str, str]:
    """What is shown and what is expected: one has a character changed, added or dropped."""
    if dice.random() < 0.2:
        word, place = (word := dice.choice(WORDS)), dice.randrange(1, len(word))
        return word[:place] + dice.choice([c for c in "acehnortu" if c != word[place]]) + word[place + 1 :], word
    number, around = dice.choice(
        [
            (f"{dice.uniform(-20, 40):.1f}", "{} °C"),
            (f"{dice.uniform(1, 99):.1f}", "{}"),
            (str(dice.randint(10, 999)), dice.choice(["{} km", "{}%", "E{}"])),
            (f"{dice.randint(0, 23)}:{dice.randint(0, 59):02}", "{}"),
        ]
    )
    place = dice.choice([index for index, character in enumerate(number) if character.isdigit()])
    digit = dice.choice([other for other in "0123456789" if other != number[place]])
    changed = [number[:place] + digit + number[place + 1 :]] * 3
    others = [number.replace(".", ""), number.removeprefix("-"), "-" + number, "1" + number, number + "1"]
    other = dice.choice([one for one in changed + others if one != number and "-" not in one[1:]])
    shown, expected = dice.sample([number, other], 2)
    return around.format(shown), around.format(expected)


def display(dice: random.Random, value: str, font: str, damage: str) -> Image:
    noise, text_px = np.random.default_rng(dice.getrandbits(32)), dice.randint(16, 34)
    ground, ink = dice.sample([noise.uniform(0, 70, 3), noise.uniform(190, 255, 3)], 2)
    mask = PIL.Image.new("L", SIZE)
    draw = PIL.ImageDraw.Draw(mask)
    draw.text((40, 18), dice.choice(LABELS), 255, PIL.ImageFont.truetype(font, 20))
    draw.text((40, 62), value, 255, PIL.ImageFont.truetype(font, text_px))
    image = (ground + np.array(mask)[..., None] / 255 * (ink - ground)).astype(np.float32)
    if damage == "slanted":
        frame = rectangle(0, 0, *SIZE)
        image = warp(image, homography(frame, frame + noise.uniform(-16, 16, (4, 2))), SIZE, cv2.BORDER_REPLICATE)
    elif damage == "blurred":
        image = cv2.GaussianBlur(image, (0, 0), text_px * dice.uniform(0.05, 0.12))
    elif damage == "shaken":
        image = cv2.blur(image, dice.sample([1, round(text_px * dice.uniform(0.1, 0.3))], 2))
    elif damage == "faint":
        image = 110 + image * dice.uniform(0.08, 0.2) + np.linspace(0, 60, SIZE[0])[:, None]
    elif damage == "turned":
        image = np.rot90(image, dice.randint(1, 3))
    image = (image + noise.normal(0, 2, image.shape)).clip(0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="write the displays that were judged wrongly here")
    options = parser.parse_args()
    dice, choices, false_passes = random.Random(options.seed), fonts(), 0
    tried, right = Counter[str](), Counter[str]()
    for index in range(options.count):
        (shown, expected), damage = values(dice), DAMAGE[index % len(DAMAGE)]
        image = display(dice, shown, dice.choice(choices), damage)
        lines = read_for(image, as_checks([expected]))  # only the wrong value is in the lexicon, as in a real check
        wrong, true = check_lines(lines, size_of(image), [expected, shown])
        false_passes += wrong.passed
        tried[damage] += 1
        right[damage] += true.passed
        if wrong.passed or not true.passed:
            finding = f"FALSE PASS: {wrong.reason}" if wrong.passed else true.reason
            print(f"{index} ({damage}) shows {shown}: {finding}", file=sys.stderr)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                PIL.Image.fromarray(image).save(options.keep / f"{index}.png")
    shares = {damage: round(right[damage] / count, 3) for damage, count in tried.items()}
    print(json.dumps({"checks": options.count, "false_passes": false_passes, "true_value_passes": shares}))
    sys.exit(bool(false_passes))


if __name__ == "__main__":
    main()
