"""What becomes of an uploaded picture."""

import multiprocessing
import random
import subprocess
import sys

import pytest
from PIL import Image, ImageCms

from tests.support.pictures import (
    BLUE,
    HEIC,
    RED,
    SVG,
    claiming,
    opened,
    phone_photo,
    plain,
    saved,
    shows,
)
from vttbridge import portraits
from vttbridge.model.answers import RefusedError
from vttbridge.portraits.encoding import encoded


def test_a_phone_photo_is_upright_and_says_nothing_of_where_it_was_taken():
    made = encoded(phone_photo())
    image = opened(made)
    assert (image.format, image.size) == ("WEBP", (256, 256))
    assert all(shows(image, x, 0.1, RED) and shows(image, x, 0.9, BLUE) for x in (0.1, 0.9))
    assert b"Home Street" not in made
    assert not {"exif", "xmp", "icc_profile"} & image.info.keys()


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF"])
def test_transparency_is_kept(kind):
    image = Image.new("RGBA", (64, 64))
    image.paste((*RED, 255), (32, 0, 64, 64))
    made = opened(encoded(saved(image, kind)))
    assert made.getpixel((20, 128))[3] == 0
    assert shows(made, 0.8, 0.5, (*RED, 255))


GREY = (128, 128, 128)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
UNUSUAL = {
    "one pixel": saved(Image.new("RGB", (1, 1), GREY)),
    "a thin strip": saved(Image.new("RGB", (5000, 1), GREY)),
    "16-bit grey": saved(Image.new("I;16", (9, 9), 128 * 257)),
    "print colours": saved(Image.new("CMYK", (9, 9), (127, 127, 127, 0)), "JPEG"),
    "a colour profile": saved(Image.new("RGB", (9, 9), GREY), icc_profile=SRGB),
    "a broken profile": saved(Image.new("RGB", (9, 9), GREY), icc_profile=b"nonsense"),
    "broken EXIF": saved(Image.new("RGB", (9, 9), GREY), "JPEG", exif=b"Exif\0\0nonsense"),
    "an animation": saved(
        Image.new("RGB", (9, 9), GREY), "GIF", save_all=True, append_images=[opened(plain())]
    ),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_an_unusual_picture_keeps_its_colour(name):
    made = opened(encoded(UNUSUAL[name]))
    assert shows(made, 0.5, 0.5, GREY)
    assert "icc_profile" not in made.info


def test_noise_is_shrunk_until_it_fits():
    noise = Image.frombytes("RGBA", (256, 256), random.Random(1).randbytes(256 * 256 * 4))
    assert len(encoded(saved(noise))) <= 32_000


BAD = {
    "HEIC": HEIC,
    "SVG": SVG,
    "not a picture": b"",
    "Choose a PNG": saved(opened(plain()), "TIFF"),
    "cut short": saved(Image.linear_gradient("L"))[:200],
    "50 megapixels": claiming(8000, 7000),
    "megapixels": claiming(60_000, 60_000),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_refusal_names_the_cause(cause):
    with pytest.raises(RefusedError) as refused:
        encoded(BAD[cause])
    assert cause in refused.value.refusal.message


def test_a_picture_that_takes_too_much_is_given_up(monkeypatch):
    monkeypatch.setattr(portraits, "MAX_MEMORY", 1)
    with pytest.raises(RefusedError) as refused:
        portraits.portrait_from(plain())
    assert refused.value.refusal.code == "limit"
    assert multiprocessing.active_children() == []


def test_the_server_itself_does_not_load_pillow():
    check = "import sys, vttbridge.server.process.app; sys.exit('PIL' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
