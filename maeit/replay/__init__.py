"""Carries a case out on a device, and says whether it passed."""
