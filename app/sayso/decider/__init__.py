"""The decision model: job contracts, their policies, and the backends."""
