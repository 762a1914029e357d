"""Pictures to upload, and what a portrait shows."""

import base64
import io
import struct
import zlib

from PIL import Image

RED, BLUE = (220, 30, 30), (30, 30, 220)
HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200)
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def plain(colour=RED):
    return saved(Image.new("RGB", (40, 40), colour))


def phone_photo():
    """12 megapixels, stored on its side with where it was taken. Upright, red is above blue."""
    image = Image.new("RGB", (4000, 3000), BLUE)
    image.paste(RED, (0, 0, 2000, 3000))
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "12 Home Street"
    return saved(image, "JPEG", exif=exif, comment="12 Home Street")


def claiming(width, height):
    """A tiny PNG whose header gives this size."""
    png = plain()
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def opened(data):
    return Image.open(io.BytesIO(base64.b64decode(data) if isinstance(data, str) else data))


def shows(image, across, down, colour):
    """Whether that place, in fractions of the side, is about this colour."""
    found = image.getpixel((int(across * image.width), int(down * image.height)))
    return all(abs(a - b) < 12 for a, b in zip(found, colour, strict=False))
