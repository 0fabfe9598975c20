"""The toolbar and the menus that every page has."""
