"""The languages that can be analysed: those with a Snowball stemmer."""

import re

from pressmark.errors import InputError

# The stemmer's name first, then the ISO 639-2 codes and what speakers call the language.
_NAMES = {
    "ar": "arabic ara العربية",
    "ca": "catalan cat català",
    "cs": "czech ces cze čeština",
    "da": "danish dan dansk",
    "de": "german deu ger deutsch",
    "el": "greek ell gre ελληνικά",
    "en": "english eng",
    "eo": "esperanto epo",
    "es": "spanish spa español castellano",
    "et": "estonian est eesti",
    "eu": "basque eus baq euskara",
    "fa": "persian fas per فارسی",
    "fi": "finnish fin suomi",
    "fr": "french fra fre français",
    "ga": "irish gle gaeilge",
    "hi": "hindi hin हिन्दी",
    "hu": "hungarian hun magyar",
    "hy": "armenian hye arm հայերեն",
    "id": "indonesian ind",
    "it": "italian ita italiano",
    "lt": "lithuanian lit lietuvių",
    "ne": "nepali nep नेपाली",
    "nl": "dutch nld dut nederlands",
    "no": "norwegian nor nob nno nb nn norsk",
    "pl": "polish pol polski",
    "pt": "portuguese por português",
    "ro": "romanian ron rum română",
    "ru": "russian rus русский",
    "sr": "serbian srp српски",
    "st": "sesotho sot",
    "sv": "swedish swe svenska",
    "ta": "tamil tam தமிழ்",
    "tr": "turkish tur türkçe",
    "yi": "yiddish yid ייִדיש",
}

LANGUAGES = {code: names.split()[0] for code, names in _NAMES.items()}
"""Each ISO 639-1 code, with the name of its Snowball stemmer."""

_CODES = {name.casefold(): code for code, names in _NAMES.items() for name in (code, *names.split())}


def known_language(text: str) -> str | None:
    """The ISO 639-1 code for "eng", "en-GB" or "English"; None for a language that cannot be analysed."""
    return _CODES.get(re.split(r"[-_ (]", text.strip(), maxsplit=1)[0].casefold())


def language_code(text: str) -> str:
    if code := known_language(text):
        return code
    raise InputError(
        f"The language {text[:40]!r} is not supported. Use one of: {', '.join(LANGUAGES)}.", field="language"
    )
