"""The last lesson: a reader's table, the hypotheses on their points, and their weight rule."""
