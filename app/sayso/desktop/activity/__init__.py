"""The Activity page: what agents did, and why each call passed."""
