"""App screens for the studio: seeded pages built from real UI kits and photographed in headless Chromium."""

from maeit.studio.pages.render import render_pages

__all__ = ["render_pages"]
