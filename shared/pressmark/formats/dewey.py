"""Dewey numbers as spreadsheets and keyboards leave them."""

import re
import unicodedata

_AS_NUMBER = re.compile(r"([0-9]{1,3})(?:[.,]([0-9]+))?")
_ROUNDING_ERROR = re.compile(r"(?:0{6}|9{6})\d{0,2}$")


def dewey_number(text: str) -> str:
    """004.6 from 4.6, 4,6, 4.5999999999999996 or full-width digits. Any other text stays as it is."""
    number = _AS_NUMBER.fullmatch(unicodedata.normalize("NFKC", text))
    if not number:
        return text
    whole, decimals = number[1], number[2] or ""
    if len(decimals) > 10 and _ROUNDING_ERROR.search(decimals):
        whole, _, decimals = f"{float(f'{whole}.{decimals}'):.12g}".partition(".")
    return whole.zfill(3) + (f".{decimals}" if decimals else "")
