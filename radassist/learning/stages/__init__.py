"""The cached stages of training, one module each."""
