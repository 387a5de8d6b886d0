"""How bytes become text."""

import codecs
import locale
import re

from nnviz.errors import InputError

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# A short table does not tell these apart, so they are the user's choice. Guessing among them garbles m² and °C.
CODE_PAGES = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gbk": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "cp949": "Korean (Windows-949)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
# Python counts these among its text encodings, but no table is saved in them.
_NOT_FOR_FILES = {"idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape", "utf-7"}
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_SHOWN = 120  # characters of a line, by which to choose an encoding


def encoding_of(data: bytes) -> str | None:
    """The name of the codec that most likely wrote these bytes, or None if they are not text."""
    import chardet

    # Old programs pad a file with zeros or end it with Ctrl+Z, which are no part of its text.
    found = chardet.detect(
        data,
        max_bytes=max(len(data.rstrip(b"\0\x1a")), 1),
        include_encodings=["ascii", *UNICODE, "cp1252", locale.getencoding()],
        compat_names=False,
    )["encoding"]
    return "utf-8" if found == "ascii" else found


def codec_named(name: str) -> str:
    """Python's own name for a value of `data.encoding`."""
    try:
        codec = codecs.lookup(name).name
        if codec not in _NOT_FOR_FILES:
            "a".encode(codec)  # which a codec that is not for text, such as base64, refuses
            return codec
    except (LookupError, ValueError):
        pass
    raise InputError(
        f"data.encoding is {name[:40]!r}, which is not a text encoding. "
        "Use auto, or a name such as utf-8, cp1250, cp1251, gbk or shift_jis."
    )


def title_of(codec: str) -> str:
    return CODE_PAGES.get(codec, codec)


def decoded_as(data: bytes, codec: str) -> str:
    try:
        return data.decode(codec)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Line {line:,} is not {codec} text. Set data.encoding to another encoding.") from None


def code_page_readings(data: bytes) -> list[tuple[str, str, str]]:
    """Each usual code page that fits: its codec, its title, and how it reads the first line that is not ASCII."""
    first = _NOT_ASCII.search(data)
    place = first.start() if first else 0
    start = max(data.rfind(b"\n", 0, place) + 1, data.rfind(b"\r", 0, place) + 1)
    if place - start > _SHOWN // 2:
        start = place - _SHOWN // 2
    # The list is made while the user waits, so a long file is judged by a part.
    part, readings = data[start : start + 200_000], []
    for codec, title in CODE_PAGES.items():
        try:
            text = codecs.getincrementaldecoder(codec)().decode(part, final=start + len(part) == len(data))
        except UnicodeError:
            continue
        readings.append((codec, title, re.split("[\r\n]", text[:_SHOWN])[0]))
    return readings
