"""Reading and writing: model files, links, tables, sequences and exports."""
