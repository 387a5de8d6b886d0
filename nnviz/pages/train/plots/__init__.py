"""The row of plots under the diagram."""
