"""Makes fonts that need shaping. Each glyph is a bar, and its height tells which. It needs fontTools."""

from pathlib import Path

from fontTools import varLib
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont

PIXEL = 128
HERE = Path(__file__).parent
# The character of each glyph, if it has one, and its height in pixels. The em is 8.
GLYPHS = {
    ".notdef": (None, 0),
    "space": (" ", 0),
    "A": ("A", 1),
    "V": ("V", 2),
    "one": ("1", 3),
    "alef": ("א", 4),
    "bet": ("ב", 5),
    "beh": ("ب", 1),
    "beh.init": (None, 2),
    "beh.medi": (None, 3),
    "beh.fina": (None, 4),
    "a.kana": ("あ", 5),
    "stop": ("。", 6),
}
FEATURES = """
languagesystem DFLT dflt; languagesystem latn dflt; languagesystem arab dflt;
feature kern { pos A V -128; } kern;
feature init { sub beh by beh.init; } init;
feature medi { sub beh by beh.medi; } medi;
feature fina { sub beh by beh.fina; } fina;
"""


def bar(width: int, height: int):
    pen = TTGlyphPen(None)
    if height:
        pen.moveTo((0, 0))
        for corner in [(0, height * PIXEL), (width * PIXEL, height * PIXEL), (width * PIXEL, 0)]:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def build(width: int) -> TTFont:
    """Each bar is this wide, and advances by two pixels more."""
    builder = FontBuilder(8 * PIXEL, isTTF=True)
    builder.setupGlyphOrder(list(GLYPHS))
    builder.setupCharacterMap({ord(letter): name for name, (letter, _) in GLYPHS.items() if letter})
    builder.setupGlyf({name: bar(width, height) for name, (_, height) in GLYPHS.items()})
    builder.setupHorizontalMetrics({name: ((width + 2) * PIXEL, 0) for name in GLYPHS})
    builder.setupHorizontalHeader(ascent=6 * PIXEL, descent=-2 * PIXEL)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.addOpenTypeFeatures(FEATURES)
    return builder.font


def variable() -> TTFont:
    """Its default is its thinnest."""
    space = DesignSpaceDocument()
    space.addAxisDescriptor(name="weight", tag="wght", minimum=100, default=100, maximum=700)
    for weight, width in [(100, 1), (700, 3)]:
        space.addSourceDescriptor(font=build(width), location={"weight": weight})
    return varLib.build(space)[0]


def symbol() -> TTFont:
    font = build(1)
    table = font["cmap"].tables[0]
    table.platformID, table.platEncID, table.cmap = 3, 0, {0xF041: "A"}
    font["cmap"].tables = [table]
    return font


build(1).save(HERE / "bars.ttf")
variable().save(HERE / "bars-variable.ttf")
symbol().save(HERE / "bars-symbol.ttf")
collection = TTCollection()
collection.fonts = [build(1), build(3)]
collection.save(HERE / "bars.ttc")
