"""Makes a pixel font of two letters, whose em is 8 pixels, as TrueType and as OpenType. It needs fontTools."""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

PIXEL = 128
ADVANCE = 4 * PIXEL
LETTERS = {
    ".notdef": (None, []),
    "space": (" ", []),
    "L": ("L", ["#..", "#..", "#..", "###"]),
    "sun": ("日", ["###", "#.#", "###", "#.#", "###"]),
}


def draw(rows: list[str], pen: TTGlyphPen | T2CharStringPen) -> None:
    for up, row in enumerate(reversed(rows)):
        for across in (index for index, cell in enumerate(row) if cell == "#"):
            left, bottom = across * PIXEL, up * PIXEL
            pen.moveTo((left, bottom))
            for corner in [(left, bottom + PIXEL), (left + PIXEL, bottom + PIXEL), (left + PIXEL, bottom)]:
                pen.lineTo(corner)
            pen.closePath()


def build(name: str, is_truetype: bool) -> None:
    builder = FontBuilder(8 * PIXEL, isTTF=is_truetype)
    builder.setupGlyphOrder(list(LETTERS))
    builder.setupCharacterMap({ord(letter): glyph for glyph, (letter, _) in LETTERS.items() if letter})
    outlines = {}
    for glyph, (_, rows) in LETTERS.items():
        pen = TTGlyphPen(None) if is_truetype else T2CharStringPen(ADVANCE, None)
        draw(rows, pen)
        outlines[glyph] = pen.glyph() if is_truetype else pen.getCharString()
    if is_truetype:
        builder.setupGlyf(outlines)
    else:
        builder.setupCFF("Blocks", {}, outlines, {})
    builder.setupHorizontalMetrics({glyph: (ADVANCE, 0) for glyph in LETTERS})
    builder.setupHorizontalHeader(ascent=6 * PIXEL, descent=-2 * PIXEL)
    builder.setupNameTable({"familyName": "Blocks", "styleName": "Regular"})
    builder.setupPost()
    builder.save(Path(__file__).with_name(name))


build("blocks.ttf", True)
build("blocks.otf", False)
