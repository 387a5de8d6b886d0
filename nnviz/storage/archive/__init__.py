"""Workspace files: a zip of one JSON manifest and the arrays that it refers to. docs/format.md describes them."""
