"""Hide passwords and tokens in text that is shown or stored.

Errors, notes, the log, the run table and the report each pass their text through `masked`, so the code that writes a
message need not.
"""

import re

MASK = "<hidden>"

# These names mean a secret wherever they are given a value. A folder such as /api_key=1/ is a partition.
_SECRET_NAME = (
    r"(?<![\w/\\])\w*(?:password|passwd|passphrase|pwd|accountkey|sharedaccess(?:key|signature)"
    r"|(?:api|access|secret|private|encryption)_?key|(?:access|api|auth|bearer|motherduck|sas|session)_?token"
    r"|client_?secret)"
)
# These names also suit ordinary columns, so they mean a secret only where no column could stand.
_COMMON_NAME = r"\b(?:token|secret|pass)"
_QUOTED = r"""(?:\\*')+[^']*'(?:\\*')*|"[^"]*"|\{[^}]*\}"""
_UNQUOTED = r"(?:[^\s']|'')"
# A value may be quoted, end at a semicolon as in ODBC, or end at a space. One that SQL computes is not in the text.
_VALUE = rf"(?!'\s*\|\|\s*\w|\s|$)(?:{_QUOTED}|[^;'=\n]+(?=;)|{_UNQUOTED}){_UNQUOTED}*"

# In each pattern the first group is kept, and the rest of the match is the secret.
_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Match the password in scheme://user:password@host, but not a port.
        r"(://[^\s/:']*:)(?!\d{1,5}(?:[/\s']|$))(?:\S*(?=@[\w\[/%])|[^'@\n]*(?=@))",
        # Match the password in user:password@host, without a scheme or after a Path has merged the slashes.
        r"((?<![\w.-])[\w.-]+:)[^\s/\\':]+(?=@[\w.-]+(?:[/(]|:\d))",
        # Match a token that stands in the place of a URL's user.
        r"(\bhttps?://)[^\s/:@']+(?=@)",
        # Match a secret parameter in a URL's query.
        r"""([?&](?=[\w.-]*(?:pass|pwd|secret|token|sig|key|credential|auth|jwt)|code=)[\w.-]+=)[^\s&'"]+""",
        # Match a setting in a connection string, or a named argument of a function.
        rf"((?<![?&]){_SECRET_NAME}\s*(?:=>|:=|=|['\"]\s*:)\s*){_VALUE}",
        rf"((?:;\s*|(?<=\w)=[^\s=]+ +|\bmd:){_COMMON_NAME}=)(?!'){_VALUE}",
        rf"({_COMMON_NAME}\s*(?:=>|:=)\s*){_VALUE}",
        # Match an option of ATTACH or CREATE SECRET, and the bearer token of an HTTP header.
        rf"([(,]\s*(?:{_SECRET_NAME}|{_COMMON_NAME})\s+)(?=\\?'){_VALUE}",
        r"""(['":] ?Bearer +)[\w.~+/=-]{12,}""",
    )
]


def masked(text: str) -> str:
    """Replace each secret in the text with a mask.

    >>> masked("postgresql://shop:tiger@host/db"), masked("host=db password=tiger user=shop")
    ('postgresql://shop:<hidden>@host/db', 'host=db password=<hidden> user=shop')
    """
    for secret in _SECRETS:
        text = secret.sub(rf"\1{MASK}", text)
    return text


def lacks_secret(stored: object) -> bool:
    """Return whether a stored source or option had a secret masked, and so cannot be run again."""
    return isinstance(stored, str) and MASK in stored
