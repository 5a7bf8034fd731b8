import numpy as np
import PIL.Image
import pytest

from maeit import photo
from maeit.errors import InputError
from maeit.photo import read_photo

PIXELS = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)


def test_a_photo_is_turned_by_its_exif_tag(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(PIXELS).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(read_photo(tmp_path / "a.png"), np.rot90(PIXELS, -1))


@pytest.mark.parametrize(("mode", "value"), [("L", 128), ("I;16", 128 << 8), ("RGBA", (128, 128, 128, 255))])
def test_every_mode_comes_as_rgb(tmp_path, mode, value):
    PIL.Image.new(mode, (2, 1), value).save(tmp_path / "a.png")
    assert read_photo(tmp_path / "a.png").tolist() == [[[128] * 3] * 2]


@pytest.mark.parametrize(("kept", "cause"), [(0, "empty"), (3, "not an image"), (900, "truncated")])
def test_an_unreadable_photo_is_refused(tmp_path, kept, cause):
    path = tmp_path / "a.png"
    PIL.Image.fromarray(PIXELS).save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=f"a.png: .*{cause}"):
        read_photo(path)


def test_an_oversized_photo_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(photo, "MAX_PHOTO_PIXELS", 599)
    PIL.Image.fromarray(PIXELS).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="megapixels"):
        read_photo(tmp_path / "a.png")
