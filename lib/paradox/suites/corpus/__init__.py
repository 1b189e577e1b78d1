"""`paradox suite`: semi-natural and natural items from any English text, by the paper's pipeline."""
