"""What a display shows: its elements, their tree, and how to find one of them again."""
