"""The window around the pages: its menus, files, recovery, presenter and picture export."""
