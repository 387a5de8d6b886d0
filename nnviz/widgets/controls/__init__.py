"""Buttons, boxes and the other controls that the pages share."""
