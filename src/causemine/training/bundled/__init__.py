"""The bundled extractor in trainable form: its network, its loss, its export, and fine-tuning on new labels."""
