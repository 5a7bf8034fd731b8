"""Hardware buttons in a photo: where they are, and what they say."""
