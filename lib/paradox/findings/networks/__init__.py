"""The networks that the findings `tpdn` and `tre` train. They need PyTorch, so are imported only then."""
