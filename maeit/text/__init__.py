"""Reads text with the networks that come with RapidOCR."""
