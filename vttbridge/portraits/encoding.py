"""A picture's pixels, and nothing else of it, as a small square."""

import io
import warnings
from contextlib import suppress

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from vttbridge.model.answers import RefusedError

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MAX_PIXELS = 51_000_000
"""A phone's "50 megapixels" are a little more than that."""
SIDE = 256
MAX_BYTES = 32_000
_CENTRE = (0.5, 0.25)
"""In a tall picture, the face is near the top."""
_CHOOSE = "Choose a PNG, JPEG, WebP or GIF."


def encoded(picture: bytes) -> bytes:
    try:
        square = _square(picture)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise RefusedError("limit", "The limit is 50 megapixels for a picture.") from None
    except UnidentifiedImageError:
        raise RefusedError("bad_picture", _unknown(picture)) from None
    except Exception:  # Pillow raises many kinds for a broken file.
        raise RefusedError("bad_picture", "That picture is damaged or cut short.") from None
    while True:
        square.save(out := io.BytesIO(), "WEBP", quality=85)
        if out.tell() <= MAX_BYTES:
            return out.getvalue()
        square = square.resize((square.width * 3 // 4,) * 2)


def _square(picture: bytes) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
        image: Image.Image = Image.open(io.BytesIO(picture), formats=FORMATS)
        # A JPEG can be decoded at a fraction of its size.
        image.draft(None, (SIDE * 2, SIDE * 2))
        ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    if image.mode == "I;16":
        image = image.point(lambda grey: grey / 257)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    square = ImageOps.fit(image, (SIDE, SIDE), Image.Resampling.LANCZOS, centering=_CENTRE)
    if profile:
        # Phones use wider colours than sRGB, which look dull once the profile is dropped.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(square, io.BytesIO(profile), srgb, inPlace=True)
    square.info.clear()
    return square


def _unknown(picture: bytes) -> str:
    start = picture[:2000]
    if start[4:8] == b"ftyp" and b"avif" in start[:32]:
        return f"That is an AVIF picture. {_CHOOSE}"
    if start[4:8] == b"ftyp" and start[8:11] in (b"hei", b"hev", b"mif", b"msf"):
        return "That is a HEIC photo, as iPhones take. Export it as a JPEG, or use a screenshot."
    if b"<svg" in start:
        return f"That is an SVG drawing. {_CHOOSE}"
    return f"That file is not a picture that can be used. {_CHOOSE}"
