"""The plugin that `cgframe new` writes."""
