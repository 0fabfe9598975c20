"""The app around the views: each visitor's session, the menus, the component that draws them, and the server."""
