"""Translatable text. Every sentence that a user can see passes through this module."""

import gettext

# The catalogue in force. It is looked up at each use, so that it can be replaced while the program runs.
catalogue = gettext.NullTranslations()


def _(template: str, /, **values: object) -> str:
    """Translate now, then fill in the `{named}` values."""
    return catalogue.gettext(template).format(**values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a phrase whose wording depends on `{count}`."""
    return catalogue.ngettext(singular, plural, count).format(count=count, **values)


class Message:
    """A template and its values, translated only when shown with `str`."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return _(self.template, **self.values)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"
