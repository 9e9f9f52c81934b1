"""From a study to a draft: gate, findings, sentences."""
