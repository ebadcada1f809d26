"""Form fields, their values in the page's text, signatures and XFA."""

import pytest

from pagebeam.records.document import FormField, Signature
from tests.pdf.pdfs import document, line, stream

RECT = "/Subtype/Widget/Rect[150 696 300 712]"
BOX = (150, 696, 300, 712)


def form(field, *, content=None, page="", catalog="", entries="", objects=None):
    """A page that reads `Vessel:`, with object 10 as its one field."""
    content = content or line("Vessel:") + line("Signed at sea", y=600)
    return document(
        catalog=f"/AcroForm<</Fields[10 0 R]{entries}>>{catalog}",
        page=page if "Annots" in page else f"/Annots[10 0 R]{page}",
        objects={10: f"<<{field}>>", 101: stream(content)} | (objects or {}),
    )


@pytest.mark.parametrize(
    ("field", "value", "shown"),
    [
        ("/FT/Tx/V(Sea Lark)", "Sea Lark", "Sea Lark "),
        ("/FT/Tx/V<feff004d00f600770065>", "Möwe", "Möwe "),
        ("/FT/Tx", None, ""),
        ("/FT/Tx/V(Sea Lark)/F 2", "Sea Lark", ""),
        ("/FT/Tx/V(secret)/Ff 8192", None, ""),
        ("/FT/Ch/V(k)/Opt[[(k)(Ketch)](Yawl)]", "k", "Ketch "),
        ("/FT/Btn/V/Yes/AS/Yes", "Yes", "☒ "),
        ("/FT/Btn/V/Off/AS/Off", "Off", ""),
    ],
)
def test_a_value_is_in_the_footer_and_where_the_reader_sees_it(read, field, value, shown):
    result = read(form(f"{RECT}/T(vessel){field}"))
    assert [(field.name, field.value, field.rect) for field in result.footer.form_fields] == [("vessel", value, BOX)]
    assert result.texts == [f"Vessel: {shown}Signed at sea"]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_value_keeps_its_place_on_a_turned_page(read, angle):
    result = read(form(f"{RECT}/T(vessel)/FT/Tx/V(Sea Lark)", page=f"/Rotate {angle}"))
    assert result.texts == ["Vessel: Sea Lark Signed at sea"]


def test_a_value_that_the_page_draws_too_appears_once(read):
    result = read(form(f"{RECT}/T(vessel)/FT/Tx/V(Sea Lark)", content=line("Vessel:") + line("Sea Lark", x=152)))
    assert result.texts == ["Vessel: Sea Lark"]


def test_names_are_joined_and_attributes_inherited(read):
    look = "/AP<</N<</%s 20 0 R/Off 20 0 R>>>>"
    objects = {
        11: "<</T(rig)/Parent 10 0 R/V/Sail/Kids[12 0 R 13 0 R]>>",
        12: f"<<{RECT}/Parent 11 0 R{look % 'Sail'}>>",
        13: f"<</Subtype/Widget/Rect[350 696 366 712]/Parent 11 0 R{look % 'Steam'}>>",
        14: "<</T(note)/Parent 10 0 R/FT/Tx/Ff 1/V(On no page)>>",
        20: stream(""),
    }
    result = read(form("/T(ship)/FT/Btn/Ff 32770/Kids[11 0 R 14 0 R]", page="/Annots[12 0 R 13 0 R]", objects=objects))
    assert result.footer.form_fields == [
        FormField("ship.note", "text", "On no page", read_only=True),
        FormField("ship.rig", "button", "Sail", required=True, options=["Sail", "Steam"], page_index=0, rect=BOX),
    ]
    assert result.texts[0].count("☒") == 1


def test_a_form_is_cut_at_the_stated_depth_and_at_a_loop(read):
    objects = {number: f"<</T(a)/Kids[{number + 1} 0 R 10 0 R]>>" for number in range(10, 20)}
    data = form("", page="/Annots[]", objects=objects)
    assert read(data, max_depth=3).verdict == ("ok", "LIMIT_EXCEEDED")
    assert read(data).verdict == ("ok",)


def test_a_signature_is_reported_and_not_checked(read):
    signed = "/Name(Harbour office)/M(D:20220506070809Z)/Reason(Approved)/Location(Quay)/SubFilter/ETSI.CAdES.detached"
    result = read(form(f"{RECT}/T(seal)/FT/Sig/V<<{signed}/ByteRange[0 10 20 30]/Contents<00>>>"))
    facts = "seal", "Harbour office", "2022-05-06T07:08:09+00:00", "Approved", "Quay", "ETSI.CAdES.detached"
    assert result.footer.signatures == [Signature("not_checked", *facts, [0, 10, 20, 30])]
    assert read(form(f"{RECT}/T(seal)/FT/Sig")).footer.signatures == []


def test_an_xfa_only_form_says_what_it_is(read):
    xfa = {"entries": "/XFA 20 0 R", "objects": {20: stream("<xdp/>")}}
    field = f"{RECT}/T(vessel)/FT/Tx"
    dynamic, static = read(form(field, catalog="/NeedsRendering true", **xfa)), read(form(field, **xfa))
    assert (dynamic.verdict, static.verdict) == (("partial", "XFA_ONLY"), ("ok",))
    assert static.header.metadata.contains_xfa


@pytest.mark.parametrize("states", [("0", "1"), ("a", "b")])
def test_a_button_with_options_gives_the_chosen_one(read, states):
    objects = {11 + at: f"<<{RECT}/Parent 10 0 R/AP<</N<</{state} 20 0 R>>>>>>" for at, state in enumerate(states)}
    field = f"/T(rig)/FT/Btn/Ff 32768/V/{states[1]}/Opt[(Sail)<feff004d00f600770065>]/Kids[11 0 R 12 0 R]"
    result = read(form(field, page="/Annots[11 0 R 12 0 R]", objects=objects | {20: stream("")}))
    assert [(field.value, field.options) for field in result.footer.form_fields] == [("Möwe", ["Sail", "Möwe"])]
    assert result.texts[0].count("☒") == 1


@pytest.mark.parametrize(
    ("layer", "settings", "is_shown"),
    [
        ("30 0 R", "", True),
        ("30 0 R", "/OFF[30 0 R]", False),
        ("30 0 R", "/BaseState/OFF", False),
        ("30 0 R", "/BaseState/OFF/ON[30 0 R]", True),
        ("<</Type/OCMD/OCGs[30 0 R 31 0 R]>>", "/OFF[30 0 R]", True),
        ("<</Type/OCMD/OCGs[30 0 R 31 0 R]/P/AllOn>>", "/OFF[30 0 R]", False),
        ("<</Type/OCMD/OCGs 30 0 R/P/AllOff>>", "/OFF[30 0 R]", True),
    ],
)
def test_a_value_or_a_stamp_in_a_layer_shows_if_the_layer_is_on(read, layer, settings, is_shown):
    look = stream(line("Paid", 2, 4), "/Subtype/Form/BBox[0 0 90 20]/Resources<</Font<</F1 3 0 R>>>>")
    data = form(
        f"{RECT}/T(vessel)/FT/Tx/V(Sea Lark)/OC {layer}",
        page=f"/Annots[10 0 R<</Subtype/Stamp/Rect[72 400 162 420]/AP<</N 20 0 R>>/OC {layer}>>]",
        catalog=f"/OCProperties<</OCGs[30 0 R 31 0 R]/D<<{settings}>>>>",
        objects={20: look, 30: "<</Type/OCG/Name(Office)>>", 31: "<</Type/OCG/Name(Quay)>>"},
    )
    assert read(data).texts == ["Vessel: Sea Lark Signed at sea Paid" if is_shown else "Vessel: Signed at sea"]
