"""Whether the person ordered what a call would do."""

from sayso.decider.orders.matching import order_for

__all__ = ["order_for"]
