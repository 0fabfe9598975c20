"""From what people saved or pasted to tables, sequences and models."""
