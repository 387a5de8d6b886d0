"""The Train page's live diagram, and the controls on it."""
