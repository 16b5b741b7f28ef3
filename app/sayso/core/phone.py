"""Reaching the person on their phone."""

from sayso.core.values import Value


class PhoneSettings(Value):
    pass
