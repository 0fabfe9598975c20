"""Numbers as shown, documents as data, and their HTML, LaTeX and Markdown writers."""
